"""Estimated standard errors. Each statistical test has a false-alarm rate under 1e-6."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from verisci import InputError, confidence_set
from verisci.sparse.contradiction import contradiction

RUNS, D, S = 10_000, 40, 10


def draw(df, snr):
    rng = np.random.default_rng(3)
    theta = np.r_[np.tile([snr, -snr], S // 2), np.zeros(D - S)]
    errors = np.sqrt(rng.chisquare(df, (RUNS, D)) / df)
    return theta, theta + rng.standard_normal((RUNS, D)), errors


@pytest.mark.parametrize(
    ("method", "df", "snr"),
    [("hat-ts", 5, 6), ("hat-ts", 5, 25), ("hat-ts", 30, 10), ("bonferroni-ts", 3, 2)],
)
def test_coverage_holds_and_is_not_wasteful(method, df, snr):
    theta, x, errors = draw(df, snr)
    fit = confidence_set(x, method, s=S, snr=snr, sigma=errors, df=df)
    misses = RUNS - fit.contains(theta).sum()
    assert stats.binom.ppf(1e-7, RUNS, 0.02) < misses < stats.binom.isf(1e-7, RUNS, 0.05)
    if method == "hat-ts":
        nulls = fit.selected[:, S:]
        assert nulls.sum() < stats.binom.isf(1e-7, nulls.size, 0.3)


def test_false_alarms_of_the_contradiction_test_are_rare():
    _, x, errors = draw(5, 25)
    fits = (
        (confidence_set(v, s=S, snr=25, sigma=e, df=5), v, e)
        for v, e in zip(x[:300], errors, strict=False)
    )
    assert sum(bool(contradiction(*fit)) for fit in fits) < stats.binom.isf(1e-6, 300, 0.1)


@pytest.mark.parametrize(
    ("df", "snr", "alpha"), [(2, 30, 0.05), (30, 12, 1e-9), (30, 500, 0.05), (1e6, 9, 0.05)]
)
def test_the_threshold_misses_a_signal_as_often_as_allowed(df, snr, alpha):
    threshold = confidence_set(np.zeros(D), s=S, snr=snr, df=df, alpha=alpha).threshold
    scale = stats.chi(df, scale=df**-0.5)
    grid = np.linspace(scale.ppf(1e-30), scale.isf(1e-30), 40_001)
    missed = integrate.simpson(stats.norm.cdf(threshold * grid - snr) * scale.pdf(grid), x=grid)
    assert missed == approx(alpha / (4 * S), rel=1e-6, abs=0)


def test_many_degrees_of_freedom_give_the_normal_rule():
    known, estimated = (confidence_set(np.zeros(D), s=S, snr=8, df=df) for df in ("inf", 1e8))
    assert (estimated.threshold, estimated.margin) == approx((known.threshold, known.margin), 1e-5)


def test_the_cutoff_named_is_enough():
    with pytest.raises(InputError, match="below the cutoff") as refusal:
        confidence_set(np.zeros(D), s=S, snr=4.1, df=4)
    needed = float(re.search(r"snr >= ([\d.]+)", str(refusal.value))[1])
    assert confidence_set(np.zeros(D), s=S, snr=needed, df=4).guaranteed
