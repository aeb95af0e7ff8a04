import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from verisci import InputError, confidence_set, exact, simulate
from verisci.sparse.methods import METHODS
from verisci.sparse.noise import Noise
from verisci.sparse.proportion import binomial_interval

SPACE = {"s": 4, "snr": 3.6, "alpha": 0.3}


@pytest.mark.parametrize("theta", [[3.6] * 4 + [0] * 16, [0, 9, 0, 3, 5, 0], [0, -5, 4, 0, 0]])
def test_it_agrees_with_confidence_set_draw_for_draw(theta):
    theta, reps = np.array(theta, float), 400
    support = theta != 0
    x = theta + Noise(seed=7).block(0, reps, len(theta))
    where = {"d": 20} if len(theta) == 20 else {"theta": theta}
    for row in simulate(METHODS, **SPACE, **where, reps=reps, seed=7):
        fit = confidence_set(x, row["method"], **SPACE, support=support, allow_invalid=True)
        spans = ((theta if fit.sides == 1 else fit.upper) - fit.lower)[:, support].mean(axis=1)
        assert row["coverage"] == fit.contains(theta).mean()
        assert row["size"] == fit.size.mean()
        assert row["fpr"] == fit.selected[:, ~support].mean()
        assert (row["distance"], row["distance_se"]) == approx((spans.mean(), stats.sem(spans)))


@settings(max_examples=10)
@given(
    d=st.integers(9, 40),
    s=st.integers(4, 8),
    k=st.integers(0, 8),
    snr=st.sampled_from([1, 3, 4.5, 6, 9]),
    alpha=st.sampled_from([0.01, 0.2]),
)
def test_it_agrees_with_the_exact_values(**setting):
    """Each check has a false-alarm rate of about 1e-8, and there are under 500."""
    reps = 5000
    for found, true in zip(
        simulate(METHODS, **setting, reps=reps), exact(METHODS, **setting), strict=True
    ):
        for name, trials in ("coverage", reps), ("fpr", reps * (setting["d"] - setting["k"])):
            assert stats.binomtest(round(found[name] * trials), trials, true[name]).pvalue > 1e-8
        for name in ("size", "distance")[: 1 + bool(setting["k"])]:
            # The second term allows for events too rare to show in the standard error.
            assert found[name] == approx(true[name], abs=6 * found[f"{name}_se"] + 20 / reps)


def test_a_seed_fixes_the_numbers_whatever_the_workers_and_other_rows():
    setting = {"d": 3000, "s": 5, "reps": 800}
    alone = simulate("plugin", **setting, snr=5, workers=1)
    assert alone == simulate("plugin", **setting, snr=5, workers=2)
    with ThreadPoolExecutor(2) as executor:
        among = simulate("hat", "plugin", **setting, snr=[9, 5], executor=executor)
    assert alone[0].items() <= among[3].items()
    assert alone[0]["size"] != simulate("plugin", **setting, snr=5, seed=1, workers=1)[0]["size"]


def test_the_interval_and_errors_span_blocks():
    (row,) = simulate("hat", d=5, s=2, snr=2, reps=40_000, workers=1)
    covered = round(row["coverage"] * 40_000)
    interval = stats.binomtest(covered, 40_000).proportion_ci()
    assert (row["coverage_low"], row["coverage_high"]) == approx(tuple(interval))
    assert row["coverage_se"] == approx(stats.sem(np.arange(40_000) < covered))


@pytest.mark.parametrize("runs", [1, 2, 7, 500, 10**4, 10**7])
def test_the_binomial_interval_is_scipys(runs):
    for k in {0, 1, 2, runs // 20, runs // 2, runs - 1, runs} - {runs + 1}:
        low = stats.beta.ppf(0.025, k, runs - k + 1) if k else 0
        high = stats.beta.isf(0.025, k + 1, runs - k) if k < runs else 1
        assert binomial_interval(k, runs) == approx((low, high), rel=1e-12 + 1e-14 * runs, abs=0)


def test_memory_does_not_grow_with_the_runs():
    def peak(reps):
        tracemalloc.start()
        simulate("hat", d=4, s=2, snr=5, reps=reps, workers=1)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    peak(10)
    assert peak(500_000) < 1.2 * peak(50_000)


LAGS = np.abs(np.subtract.outer(range(6), range(6)))


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ((0.6, None, None), np.where(LAGS, 0.6, 1)),
        ((-0.2, None, None), np.where(LAGS, -0.2, 1)),
        ((None, -0.8, None), (-0.8) ** LAGS),
        ((None, None, 4 * 0.5**LAGS), 0.5**LAGS),
    ],
)
def test_noise_has_the_correlation_asked_for(kind, expected):
    noise = Noise.of(0, *kind).block(0, 40_000, 6)
    assert noise.T @ noise / 40_000 == approx(expected, abs=6 * (2 / 40_000) ** 0.5)


def test_only_robust_methods_are_guaranteed_under_correlation():
    hat, sharp = simulate("hat", "sharp", d=50, s=5, snr=5, reps=4000, ar1=0.7)
    assert (hat["guaranteed"], sharp["guaranteed"]) == (True, False)
    assert 4000 * (1 - hat["coverage"]) < stats.binom.isf(1e-8, 4000, 0.05)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"reps": 0}, "reps must"),
        ({"seed": -1}, "seed must"),
        ({"ar1": 1.5}, "from -1 to 1"),
        ({"equicorrelated": -0.9}, "at least -1/2"),
        ({"ar1": 0.1, "equicorrelated": 0.1}, "only one"),
        ({"covariance": np.eye(2)}, "2 rows, but d = 3"),
        ({"covariance": 2 * np.eye(3) - 1}, "semidefinite"),
        ({"covariance": np.tri(3)}, "symmetric"),
        ({"d": 1e30}, "use exact"),
        ({"theta": [1, 0]}, "theta has d = 2"),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises(InputError, match=message):
        simulate("hat", **{"d": 3, "s": 1, "snr": 5} | changes)
