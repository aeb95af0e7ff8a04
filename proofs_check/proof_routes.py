"""Optima and integrals computed from their definitions, for comparison with closed forms."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

_REACH = 12.0  # standard deviations, past which the normal law has no mass in float64 sums
_CELLS = 400


def density(x: float, mean: float = 0.0, sigma: float = 1.0) -> float:
    return math.exp(-(((x - mean) / sigma) ** 2) / 2) / (sigma * math.sqrt(2 * math.pi))


def integral(function: Callable[[float], float], *points: float) -> float:
    """From the least of the points to the greatest, in pieces that end at each."""
    from scipy.integrate import quad

    pieces = pairwise(sorted(points))
    return float(sum(quad(function, a, b, epsabs=1e-13, limit=200)[0] for a, b in pieces))


def normal_mean(
    function: Callable[[float], float], mean: float, *breaks: float, sigma: float = 1.0
) -> float:
    """E f(X) for X ~ N(mean, σ²), where f is smooth between the breaks."""
    ends = (mean - _REACH * sigma, mean + _REACH * sigma)
    return integral(lambda x: function(x) * density(x, mean, sigma), *ends, mean, *breaks)


def lower_limit(x: float, threshold: float, margin: float) -> float:
    return max(x - margin, 0.0) if x >= threshold else 0.0


def mean_shortfall(theta: float, threshold: float, margin: float) -> float:
    """Quadrature of θ − L against the normal density."""
    return normal_mean(
        lambda x: theta - lower_limit(x, threshold, margin), theta, threshold, margin
    )


def least_miss(delta: float, *means: float) -> float:
    """The least chance of missing an even mixture of signals, over all tests of size 1 − δ.

    A linear programme chooses the chance of selection in each cell of a grid.
    """
    from scipy.optimize import linprog
    from scipy.special import ndtr

    edges = np.concatenate([[-np.inf], np.linspace(-3, 3, _CELLS), [np.inf]])
    null = np.diff(ndtr(edges))
    signal = np.mean([np.diff(ndtr(edges - mean)) for mean in means], axis=0)
    best = linprog(-signal, A_ub=[null], b_ub=[1 - delta], bounds=(0, 1))
    return float(1 + best.fun)


def least_weighted_error(odds: float, sigma: float, *means: float) -> float:
    """The least of odds·E₀(1 − T) + E T over all tests T, with E an even mixture of signals.

    At each x a test pays one of two densities, so the least is the integral of the smaller.
    """
    reach = max(map(abs, means)) + _REACH * sigma
    x = np.linspace(-reach, reach, 40_001)
    null, *signals = (np.exp(-(((x - mean) / sigma) ** 2) / 2) for mean in (0, *means))
    smaller = np.minimum(odds * null, np.mean(signals, axis=0))
    return float(np.trapezoid(smaller, x)) / (sigma * math.sqrt(2 * math.pi))
