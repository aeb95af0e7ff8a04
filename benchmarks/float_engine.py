"""The float64 engine on a million points, against careful code written by hand."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.harness import Comparison, best_time
from verisci import formulas

POINTS = 1_000_000


def kappa_star(s, delta, alpha_prime):
    return ndtri(delta) - ndtri(alpha_prime / s)


def u_hat(d, s, snr, alpha, alpha_prime, delta):
    missed, level = ndtri(alpha_prime / s), alpha - alpha_prime
    low = ndtri(level / d)
    high = snr >= np.maximum(ndtri(delta), -low) - missed
    return -np.where(high, ndtri((level - (d - s) * ndtr(-snr - missed)) / s), low)


def support_bound(s, snr, delta):
    return -np.expm1(-s * np.log1p(ndtr(ndtri(delta) - snr)))


def kappa_bar(d, s, alpha, alpha_prime):
    def quantile(ratio, factor):
        return np.sqrt(2 * np.log(factor * ratio / (2 * np.sqrt(np.pi * np.log(ratio)))))

    return quantile((d - s) / (alpha - alpha_prime), 2) + quantile(s / alpha_prime, 1)


def g_ts(d, A, rho, sigma):
    ratio, odds = rho / sigma, (d - A) / A
    power = np.log(odds) + ratio**2 / 2
    D = (power + np.log1p(np.sqrt(-np.expm1(-2 * power)))) / ratio
    return 2 * odds * ndtr(-D) + ndtr(D - ratio) - ndtr(-D - ratio)


def tail_upper(y):
    return math.sqrt(2 / math.pi) * np.exp(-(y**2) / 2) / (y + np.sqrt(y**2 + 8 / math.pi))


def draw() -> dict[str, np.ndarray]:
    uniform = np.random.default_rng(0).uniform
    s, alpha = np.floor(10 ** uniform(0, 4, POINTS)), 10 ** uniform(-6, -1, POINTS)
    x = {"s": s, "d": s * np.ceil(10 ** uniform(0.5, 5, POINTS)), "A": s, "alpha": alpha}
    x |= {"alpha_prime": alpha * uniform(0.1, 0.9, POINTS), "delta": uniform(0.5, 0.99, POINTS)}
    x["snr"] = kappa_star(s, x["delta"], x["alpha_prime"]) + uniform(0.01, 8, POINTS)
    x["rho"] = x["y"] = uniform(1, 20, POINTS)
    return x | {"sigma": uniform(0.5, 2, POINTS)}


def comparisons() -> Iterator[Comparison]:
    drawn = draw()
    for by_hand in (kappa_star, u_hat, support_bound, kappa_bar, g_ts, tail_upper):
        formula = getattr(formulas, by_hand.__name__)
        x = {name: drawn[name] for name in formula.parameter_names}
        np.testing.assert_allclose(formula(**x), by_hand(**x), rtol=1e-9)
        ours, theirs = (best_time(lambda f=f, x=x: f(**x), 7) for f in (formula, by_hand))
        task = f"`{formula.name}` in float64 on 1e6 points"
        yield Comparison(task, "hand-written scipy.special", ours, theirs, 1 / 1.2)
