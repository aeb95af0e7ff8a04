"""The numpy sets, run on drawn data and held against exact values."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import verisci

RUNS = 3000
# The chance that one comparison fails by bad luck.
FALSE_ALARM = 1e-10


def assert_frequency(events: Any, least: float, most: float, what: str) -> None:
    """That independent events have a chance in [least, most], by an exact binomial test."""
    from scipy.special import bdtr, bdtrc

    count, runs = int(np.sum(events)), np.size(events)
    too_few = bdtr(count, runs, least) < FALSE_ALARM / 2
    too_many = count > 0 and bdtrc(count - 1, runs, most) < FALSE_ALARM / 2
    if too_few or too_many:
        raise AssertionError(f"{what} happened in {count} of {runs} runs.")


def _means(rng: Generator, method: str, d: int, s: int, snr: float) -> Any:
    """Up to s signals in units of σ, some at the least size allowed and some above it."""
    sizes = snr + rng.exponential(2, d) * rng.integers(2, size=d)
    signs = rng.choice([-1, 1], d) if method.endswith("-ts") else 1
    return np.where(rng.permutation(d) < max(rng.integers(s + 1, size=2)), signs * sizes, 0)


def independent(method: str) -> Callable[..., None]:
    def test(
        rng: Generator,
        d: int,
        s: int,
        snr: float,
        sigma: float,
        alpha: float,
        alpha_prime: float,
        delta: float,
    ) -> None:
        """The numpy set, on means of mixed sizes and (for two sides) signs, keeps both levels
        and matches its exact coverage and false positive rate."""
        levels: dict[str, Any] = {"alpha": alpha, "alpha_prime": alpha_prime, "delta": delta}
        theta = _means(rng, method, d, s, snr)
        data = sigma * rng.normal(theta, size=(RUNS, d))
        fit = verisci.confidence_set(data, method, s=s, snr=snr, sigma=sigma, **levels)
        exact = verisci.Behaviour(method, theta=theta, s=s, snr=snr, **levels)
        for what, events, quantity, level in (
            ("A miss", ~fit.contains(sigma * theta), "noncoverage", alpha),
            ("A false positive", fit.selected[:, theta == 0], "fpr", 1 - delta),
        ):
            assert_frequency(events, exact.value(quantity), exact.value(quantity), what)
            assert_frequency(events, 0, level, what)

    return test


def correlated(
    rng: Generator, d: int, s: int, snr: float, alpha: float, alpha_prime: float, delta: float
) -> None:
    """The numpy set keeps both levels under equicorrelated, negatively correlated,
    autoregressive and randomly correlated noise."""
    theta = _means(rng, "hat", d, s, snr)
    lags = abs(np.subtract.outer(np.arange(d), np.arange(d)))
    loadings = rng.normal(size=(d, 2))
    loadings *= 0.99 / np.linalg.norm(loadings, axis=1, keepdims=True)
    for off_diagonal in (0.8, -0.99 / (d - 1), (-0.9) ** lags, loadings @ loadings.T):
        root = np.linalg.cholesky(np.where(lags == 0, 1, off_diagonal))
        data = theta + np.einsum("rj,ij->ri", rng.normal(size=(RUNS, d)), root)
        fit = verisci.confidence_set(
            data, "hat", s=s, snr=snr, alpha=alpha, alpha_prime=alpha_prime, delta=delta
        )
        assert_frequency(~fit.contains(theta), 0, alpha, "A miss")
        assert_frequency(fit.selected[:, np.argmin(theta)], 0, 1 - delta, "A false positive")
