"""The sets and main formulas as a careful user would write them, without verisci.

The planted bugs are edits to this file's text.
"""

import numpy as np
from numpy import exp, expm1, log, log1p, pi, sqrt
from scipy.special import log_ndtr, ndtr, ndtri


def upper_quantile(p):
    return -ndtri(p)


def central(delta):
    return -ndtri((1 - delta) / 2)


def correction(n, level):
    return 2 * sqrt(pi * log(n / level))


def rough_quantile(factor, n, level):
    return sqrt(2 * log(factor * n / (level * correction(n, level))))


def one_sided(x, selected, margin, sigma):
    lower = np.where(selected, np.maximum(x - margin * sigma, 0), 0.0)
    return selected, lower, np.where(selected, np.inf, 0.0)


def two_sided(x, selected, margin, sigma):
    reach = margin * sigma
    return selected, np.where(selected, x - reach, 0.0), np.where(selected, x + reach, 0.0)


def Delta(snr, delta):
    return ndtr(ndtri(delta) - snr)


def Delta_ts(snr, delta):
    return ndtr(central(delta) - snr) - ndtr(-central(delta) - snr)


def support_bound(s, snr, delta):
    return -expm1(-s * log1p(Delta(snr, delta)))


def kappa_lower(s, c, delta):
    return ndtri(delta) - ndtri(c / s)


def kappa_star(s, alpha_prime, delta):
    return ndtri(delta) - ndtri(alpha_prime / s)


def phi_star(s, alpha_prime, delta):
    return central(delta) - ndtri(alpha_prime / (2 * s))


def kappa_hat(d, s, alpha, alpha_prime):
    return upper_quantile((alpha - alpha_prime) / d) + upper_quantile(alpha_prime / s)


def phi_hat(d, s, alpha, alpha_prime):
    return kappa_hat(2 * d, 2 * s, alpha, alpha_prime)


def kappa_bar(d, s, alpha, alpha_prime):
    return rough_quantile(2, d - s, alpha - alpha_prime) + rough_quantile(1, s, alpha_prime)


def phi_bar(d, s, alpha, alpha_prime):
    return kappa_bar(2 * d, 2 * s, alpha, alpha_prime)


def t_hat(s, snr, alpha_prime, delta):
    return max(ndtri(alpha_prime / s) + snr, ndtri(delta))


def u_hat(d, s, snr, alpha, alpha_prime, delta):
    level = alpha - alpha_prime
    if snr < max(kappa_star(s, alpha_prime, delta), kappa_hat(d, s, alpha, alpha_prime)):
        return upper_quantile(level / d)
    false_positives = (d - s) * ndtr(-snr - ndtri(alpha_prime / s))
    return upper_quantile((level - false_positives) / s)


def u_hat_ts(d, s, snr, alpha, alpha_prime, delta):
    spare = alpha - alpha_prime
    if snr < max(phi_star(s, alpha_prime, delta), phi_hat(d, s, alpha, alpha_prime)):
        return upper_quantile(spare / (2 * d))
    spent = 2 * (d - s) * ndtr(-snr - ndtri(alpha_prime / (2 * s)))
    return upper_quantile((spare - spent) / (2 * s))


def u_sidak_ts(d, alpha):
    return upper_quantile(-expm1(log1p(-alpha) / d) / 2)


def g(d, A, rho, sigma):
    r, odds = rho / sigma, (d - A) / A
    return exp(log(odds) + log_ndtr(-r / 2 - log(odds) / r)) + ndtr(-r / 2 + log(odds) / r)


def R(rho, sigma):
    ratio = 4 * (sigma / rho) ** 2
    shrinkage = ratio / (sqrt(1 + ratio) + 1) ** 2
    return sigma * exp(-((rho / sigma) ** 2) / 2) / sqrt(2 * pi) * shrinkage


def G(d, A, rho, m, sigma):
    excess = A * max(g(d, A, rho, sigma) - (m + R(rho, sigma)) / rho, 0)
    return excess / (1 + excess)


def D(d, A, rho, sigma):
    power = log((d - A) / A) + (rho / sigma) ** 2 / 2
    return sigma / rho * (power + log1p(sqrt(-expm1(-2 * power))))


def g_ts(d, A, rho, sigma):
    edge, r = D(d, A, rho, sigma), rho / sigma
    return 2 * (d - A) / A * ndtr(-edge) + (ndtr(edge - r) - ndtr(-edge - r))


def tail_upper(y):
    return sqrt(2 / pi) * exp(-(y**2) / 2) / (y + sqrt(y**2 + 8 / pi))


def quantile_lower(t):
    return sqrt(max(2 * log(t) - log(log(t)) - log(16 * pi), 0))


def hat(x, *, s, snr, sigma, alpha, alpha_prime, delta):
    chosen = x / sigma >= t_hat(s, snr, alpha_prime, delta)
    return one_sided(x, chosen, u_hat(len(x), s, snr, alpha, alpha_prime, delta), sigma)


def hat_ts(x, *, s, snr, sigma, alpha, alpha_prime, delta):
    kept = np.abs(x) / sigma >= max(ndtri(alpha_prime / (2 * s)) + snr, central(delta))
    return two_sided(x, kept, u_hat_ts(len(x), s, snr, alpha, alpha_prime, delta), sigma)


def bar(x, *, s, snr, sigma, alpha, alpha_prime, delta):
    d, rest = len(x), alpha - alpha_prime
    if snr < kappa_bar(d, s, alpha, alpha_prime):
        t, u = ndtri(delta), rough_quantile(1, d, rest)
    else:
        t, u = rough_quantile(2, d - s, rest), rough_quantile(2, s, rest)
    return one_sided(x, x >= t * sigma, u, sigma)


def bar_ts(x, *, s, snr, sigma, alpha, alpha_prime, delta):
    d, rest = len(x), alpha - alpha_prime
    if snr < phi_bar(d, s, alpha, alpha_prime):
        t, u = central(delta), rough_quantile(1, 2 * d, rest)
    else:
        t, u = rough_quantile(2, 2 * (d - s), rest), rough_quantile(2, 2 * s, rest)
    return two_sided(x, np.abs(x) >= t * sigma, u, sigma)


def adaptive(x, *, sigma, alpha, alpha_prime):
    found = x / sigma >= rough_quantile(2, len(x), alpha - alpha_prime)
    s_hat = 2 ** max(int(found.sum()), 1).bit_length()
    return one_sided(x, found, rough_quantile(2, 2 * s_hat, alpha - alpha_prime), sigma)


def plugin(x, *, sigma, alpha):
    picked = x / sigma > sqrt(2 * log(len(x)))
    return one_sided(x, picked, upper_quantile(alpha / max(int(picked.sum()), 1)), sigma)


def oracle(x, *, support, sigma, alpha):
    return one_sided(x, support, upper_quantile(alpha / support.sum()), sigma)


def bonferroni(x, *, sigma, alpha):
    return one_sided(x, np.ones(len(x), bool), upper_quantile(alpha / len(x)), sigma)


def bonferroni_ts(x, *, sigma, alpha):
    return two_sided(x, np.ones(len(x), bool), upper_quantile(alpha / (2 * len(x))), sigma)


def sidak_ts(x, *, sigma, alpha):
    return two_sided(x, np.ones(len(x), bool), u_sidak_ts(len(x), alpha), sigma)


def sharp(x, *, s, snr, sigma, alpha, delta):
    low, short = _calibrated("sharp", x, s=s, snr=snr, alpha=alpha, delta=delta)
    return one_sided(x, x / sigma >= low, short, sigma)


def sharp_ts(x, *, s, snr, sigma, alpha, delta):
    low, short = _calibrated("sharp-ts", x, s=s, snr=snr, alpha=alpha, delta=delta)
    return two_sided(x, np.abs(x) / sigma >= low, short, sigma)


def _calibrated(method, x, **setting):
    """These two rules are defined by verisci's search, so a user would take them from it."""
    from verisci import confidence_set

    fit = confidence_set(x, method, **setting)
    return fit.threshold, fit.margin
