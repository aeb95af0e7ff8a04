import pickle
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import norm

from verisci import InputError, confidence_set, formulas
from verisci.sparse.contradiction import contradiction
from verisci.sparse.methods import METHODS

SPACE = {"s": 4, "snr": 8}
THETA = np.r_[[8.0, 9, 10, 20], np.zeros(96)]
X = THETA + np.random.default_rng(1).standard_normal(100)


def fit(x, method, **changes):
    return confidence_set(x, method, **SPACE | changes, support=range(4), allow_invalid=True)


def test_hat_is_the_papers_set():
    found = confidence_set(3 * X, "hat", s=4, snr=4, sigma=3)
    selected = norm.ppf(0.025 / 4) + 4 <= X
    lower = 3 * np.maximum(X - norm.ppf(1 - 0.025 / 100), 0)
    assert (found.selected == selected).all()
    assert found.lower == approx(np.where(selected, lower, 0))
    assert (found.upper == np.where(selected, np.inf, 0)).all()
    assert found.intervals[:, 0] == approx(lower[selected])
    assert found.contains(3 * THETA) is True
    assert found.contains(np.zeros(100)) is False


def test_the_default_is_two_sided_and_says_what_it_guarantees():
    found = confidence_set(-X, **SPACE)
    assert found.method == "hat-ts"
    assert found.guaranteed
    assert found.intervals == approx(-X[:4, None] + np.array([-1, 1]) * found.margin)
    assert "at least 95%" in found.guarantee
    assert "any correlation" in found.guarantee
    assert "4 of 100 selected, 4 of them exclude 0" in repr(found)
    assert "No guarantee" in confidence_set(X, "adaptive").guarantee
    assert "No guarantee" in fit(X, "hat", snr=1).guarantee


@pytest.mark.parametrize("method", METHODS)
def test_a_batch_is_its_vectors(method):
    rng = np.random.default_rng(2)
    sigma = rng.uniform(0.5, 2, 100)
    batch = (THETA * rng.integers(0, 2, (3, 2, 100)) + rng.standard_normal((3, 2, 100))) * sigma
    together = fit(np.asfortranarray(batch), method, sigma=sigma)
    for place in np.ndindex(3, 2):
        alone = fit(batch[place] / sigma, method)
        assert (together.selected[place] == alone.selected).all()
        assert together.lower[place] == approx(alone.lower * sigma)
        assert together.upper[place] == approx(alone.upper * sigma)
        assert together.size[place] == alone.size
        assert together.contains(THETA * sigma)[place] == alone.contains(THETA)
    assert fit(np.empty((0, 100)), method).intervals.shape == (0, 2)


def test_kinds_of_input(tmp_path):
    whole = np.round(X)
    np.save(tmp_path / "x.npy", whole)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    series = pd.Series(whole, index=np.arange(100)[::-1])
    kinds = whole.tolist(), whole.astype(np.int8), whole.astype("f4"), whole.astype(">f8"), mapped
    expected = fit(whole, "hat-ts").intervals
    for x in (*kinds, series, series.astype("Int64"), np.ma.array(whole), np.repeat(whole, 2)[::2]):
        assert (fit(x, "hat-ts").intervals == expected).all()


def test_float32_is_compared_at_full_precision():
    for snr in range(8, 16):
        threshold = fit(X, "hat", snr=snr).threshold
        x = np.full(100, threshold, np.float32)
        assert fit(x, "hat", snr=snr).selected[0] == (float(x[0]) >= threshold)


@pytest.mark.parametrize("method", ["hat", "bonferroni-ts", "oracle"])
def test_later_changes_to_the_input_do_not_reach_the_set(method):
    x, sigma = X.copy(), np.ones(100)
    found = fit(x, method, sigma=sigma)
    x[:], sigma[:] = 0, 9
    assert (pickle.loads(pickle.dumps(found)).lower == fit(X, method).lower).all()


@pytest.mark.parametrize("method", ["adaptive", "plugin"])
def test_nothing_or_everything_selected(method):
    assert confidence_set(np.zeros(64), method).contains(np.zeros(64))
    assert confidence_set(np.zeros(1), method).size == 0
    assert np.isfinite(confidence_set(np.full(64, 50), method).lower).all()


def test_oracle_takes_a_mask_or_indices():
    expected = confidence_set(X, "oracle", support=THETA != 0)
    assert expected.margin == approx(norm.isf(0.05 / 4))
    for support in [3, 1, 0, 2], {0, 1, 2, 3}, np.nonzero(THETA):
        assert (confidence_set(X, "oracle", support=support).lower == expected.lower).all()
    assert confidence_set(X, "oracle", support=[]).contains(np.zeros(100))


def test_snr_at_a_cutoff_is_accepted():
    for s in range(1, 30):
        assert confidence_set(X, "hat", s=s, snr=formulas.kappa_star(s=s)).guaranteed
    assert confidence_set(X, s=4, snr="phi_star", delta=0.999999).guaranteed


@pytest.mark.parametrize(
    ("method", "snr"), [("hat", 3), ("bar", 4), ("bar", 7.65), ("adaptive", 7), ("sharp-ts", 4)]
)
def test_a_refusal_names_an_snr_that_would_do(method, snr):
    x = np.zeros(1000)
    with pytest.raises(InputError, match="needs snr") as refusal:
        confidence_set(x, method, s=100, snr=snr)
    needed = float(re.search(r"snr >= ([\d.]+)", str(refusal.value))[1])
    assert confidence_set(x, method, s=100, snr=needed).valid
    with pytest.raises(InputError):
        confidence_set(x, method, s=100, snr=needed - 2e-5)
    assert confidence_set(x, method, s=100, snr=snr, allow_invalid=True).valid is False


@pytest.mark.parametrize(
    ("x", "changes", "message"),
    [
        ([5, np.nan, 0, 0], {}, r"x\[1\] is NaN"),
        ([[0] * 4, [0, 0, -np.inf, 0]], {"method": "hat"}, r"x\[1, 2\] is -infinity"),
        ([0, 0, 0, None], {"method": "sidak-ts"}, r"x\[3\] is NaN"),
        (np.ma.array(X, mask=np.arange(100) == 7), {}, r"x\[7\] is masked"),
        (["1"] * 4, {}, "real numbers"),
        (X * 1j, {}, "complex"),
        ([[1, 2], [3]], {}, "array of numbers"),
        (pd.DataFrame({"z": X}), {"method": "sidak-ts"}, "pass the column"),
        ([], {}, "must be a vector"),
        (X, {"s": 101}, "s must be at most d"),
        (X, {"s": 2.5}, "whole number"),
        (X, {"snr": None}, "missing snr"),
        (X, {"snr": np.inf}, "finite"),
        (X, {"alpha": 1}, "alpha must"),
        (X, {"alpha_prime": 0.05}, "less than alpha"),
        (X, {"sigma": 0}, "sigma must be positive"),
        (X, {"sigma": np.ones(99)}, "shape"),
        (X, {"method": "hta"}, "did you mean hat"),
        (X, {"method": "plugin"}, "worst-case coverage of 0.8"),
        (X, {"method": "bar", "s": 100}, "bar has no value here.*use hat"),
        (X, {"method": "oracle"}, "needs support"),
        (X, {"method": "oracle", "support": [100]}, "between 0 and 99"),
        (X, {"method": "oracle", "support": (THETA != 0).astype(int)}, "make it boolean"),
        (X, {"method": "oracle", "support": range(5)}, "more than s"),
        (X, {"method": "sharp-ts", "df": 30}, "needs known standard errors"),
        (X, {"df": 0}, "df must be"),
    ],
)
def test_bad_input(x, changes, message):
    with pytest.raises(InputError, match=message):
        confidence_set(x, **SPACE | changes)


def test_memory_is_a_small_share_of_the_input():
    x = np.zeros(2_000_000, np.float32)
    x[[5, 1_999_999]] = 20
    confidence_set(x, s=4, snr=12)
    tracemalloc.start()
    found = confidence_set(x, s=4, snr=12)
    assert len(found.intervals) == 2
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.indices.tolist() == [5, 1_999_999]
    assert peak < x.nbytes / 4


@pytest.mark.parametrize("df", [np.inf, 30])
def test_contradictions(df):
    def verdict(x, method="hat-ts", **space):
        return contradiction(confidence_set(x, method, **space, df=df), x)

    assert verdict(X, **SPACE) is None
    assert "4 bonferroni-ts intervals exclude 0, more than s = 3" in verdict(X, s=3, snr=8)
    assert "3 bonferroni-ts intervals lie wholly between" in verdict(X, s=4, snr=18)
    assert verdict(X, "bonferroni-ts") is None
    if df == np.inf:
        assert "lie below 0" in verdict(-X, "hat", **SPACE)
        assert verdict(X, "hat", **SPACE) is None


def test_validity_too_close_to_call_counts_as_not_shown():
    assert confidence_set([1.0], "plugin", s=1, snr=1000, allow_invalid=True).valid is False
    with pytest.raises(InputError, match="No snr will do"):
        confidence_set([1.0], "plugin", s=1, snr=1000)
