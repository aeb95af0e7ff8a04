"""Slow, plain computations from the sets' definitions, sharing no code with the product."""

import numpy as np
from scipy import integrate, optimize
from scipy.special import ndtr, ndtri
from scipy.stats import binom


def bounds(x, t, u, sides):
    if (x if sides == 1 else abs(x)) < t:
        return 0.0, 0.0
    return (max(x - u, 0.0), np.inf) if sides == 1 else (x - u, x + u)


def expectation(f, theta, t, u, sides):
    """E f(L, U) for X ~ N(theta, 1), by quadrature between the integrand's jumps."""
    cuts = [p for p in (t, -t, u, -u, theta - u, theta + u) if abs(p - theta) < 10]

    def integrand(x):
        return f(*bounds(x, t, u, sides)) * np.exp(-((x - theta) ** 2) / 2) / np.sqrt(2 * np.pi)

    return integrate.quad(integrand, theta - 10, theta + 10, points=cuts, epsabs=1e-13)[0]


def covered(theta, t, u, sides):
    return expectation(lambda low, high: low <= theta <= high, theta, t, u, sides)


def distance(theta, t, u):
    c = np.maximum(t, u)
    density = np.exp(-((theta - c) ** 2) / 2) / np.sqrt(2 * np.pi)
    return theta - ((theta - u) * ndtr(theta - c) + density)


def supremum(f, least):
    grid = least + np.linspace(0, 40, 801)
    best = grid[np.argmax([f(x) for x in grid])]
    near = max(least, best - 0.05), best + 0.05
    found = optimize.minimize_scalar(lambda x: -f(x), bounds=near, options={"xatol": 1e-9})
    return max(f(best), -found.fun)


def counted_rule(method, d, alpha):
    """The threshold, and the margin for each number selected from 0 to d."""
    sizes = np.maximum(np.arange(d + 1), 1)
    if method == "plugin":
        return np.sqrt(2 * np.log(d)), -ndtri(alpha / sizes)

    def quantile(n):
        return np.sqrt(
            2 * np.log(2 * n / (alpha / 2) / (2 * np.sqrt(np.pi * np.log(2 * n / alpha))))
        )

    return quantile(d), quantile(2 * 2.0 ** (np.floor(np.log2(sizes)) + 1))


def counted_coverage(t, margins, k, theta):
    d = len(margins) - 1
    j = np.arange(d - k + 1)
    inside = ndtr(margins[k + j])
    null = np.maximum(inside - ndtr(t), 0) / ndtr(-t)
    signal = np.maximum(inside - ndtr(t - theta), 0)
    return np.sum(binom.pmf(j, d - k, ndtr(-t)) * null**j * signal**k)


def counted_distance(t, margins, theta, others):
    """For one mean, given the other d - 1."""
    chances = np.ones(1)
    for mean in others:
        chances = np.convolve(chances, [ndtr(t - mean), ndtr(mean - t)])
    return lambda mean=theta: chances @ distance(mean, t, margins[1:])


def best_risk(d, s, snr, alpha, delta, sides, points=300):
    """The least risk of a valid rule, over a grid of thresholds."""

    def margin(t):
        def gap(u):
            missed = max(0, ndtr(min(u, t - snr)) - ndtr(max(-u, -t - snr)))
            signal = ndtr(u) - ndtr(t - snr) if sides == 1 else 2 * ndtr(u) - 1 - missed
            return max(signal, 0) ** s * (1 - sides * ndtr(-max(t, u))) ** (d - s) - (1 - alpha)

        return optimize.brentq(gap, -3 if sides == 1 else 0, 12) if gap(12) > 0 else np.inf

    def risk(t):
        u = margin(t)
        if sides == 2 or u >= t:
            return sides * u
        return distance(snr + np.linspace(0, 12, 2400), t, u).max()

    lowest = ndtri(delta if sides == 1 else (1 + delta) / 2)
    return {t: risk(t) for t in np.linspace(lowest, max(lowest, snr + 2), points)}
