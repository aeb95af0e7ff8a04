"""Realistic bugs, each planted by one edit to the text of a correct implementation."""

# ruff: noqa: E501

from pathlib import Path
from typing import NamedTuple

from verisci.sparse.methods import METHODS
from verisci.testing import check_confidence_set, check_formula

SOURCE = Path(__file__).with_name("careful.py").read_text(encoding="utf-8")


class Bug(NamedTuple):
    target: str
    kind: str
    old: str
    new: str

    def planted(self):
        assert SOURCE.count(self.old) == 1, f"{self.old!r} must occur once"
        return implementation(self.target, SOURCE.replace(self.old, self.new))


def implementation(target, source=SOURCE):
    names = {}
    exec(source, names)
    return names[target.replace("-", "_")]


def check(function, target, **options):
    run = check_confidence_set if target in METHODS else check_formula
    return run(function, target, **options)


_MARGIN = "x - margin * sigma, 0), 0.0)"
_HAT_SELECTS = "chosen = x / sigma >= t_hat(s, snr, alpha_prime, delta)"
_HAT_MARGIN = "u_hat(len(x), s, snr, alpha, alpha_prime, delta)"
_HAT_SWITCH = "max(kappa_star(s, alpha_prime, delta), kappa_hat(d, s, alpha, alpha_prime))"
_S_HAT = "max(int(found.sum()), 1).bit_length()"
_QUANTILE = "return -ndtri(p)"
_CACHE = 'globals().setdefault("memo", {}).setdefault((len(x), s, snr, alpha, delta), %s)'

# fmt: off
BUGS = [Bug(*row) for row in [
    ("hat", "α for α′", "chosen = x / sigma >= t_hat(s, snr, alpha_prime", "chosen = x / sigma >= t_hat(s, snr, alpha"),
    ("hat", "d for d − s", "false_positives = (d - s)", "false_positives = d"),
    ("hat", "α/2 for α − α′", "level = alpha - alpha_prime", "level = alpha / 2"),
    ("hat", "a lost positive part", "np.maximum(x - margin * sigma, 0)", "x - margin * sigma"),
    ("hat", "σ² for σ", _MARGIN, "x - margin * sigma**2, 0), 0.0)"),
    ("hat", "snr taken as a", "chosen = x / sigma >= t_hat(s, snr,", "chosen = x / sigma >= t_hat(s, snr / sigma,"),
    ("hat", "no high-SNR branch", _HAT_SWITCH, "np.inf"),
    ("hat", "no floor on the threshold", "max(ndtri(alpha_prime / s) + snr, ndtri(delta))", "ndtri(alpha_prime / s) + snr"),
    ("hat", "a margin off by 1e-6", _HAT_MARGIN, _HAT_MARGIN + " + 1e-6"),
    ("hat", "a threshold off by 1e-7", _HAT_SELECTS, _HAT_SELECTS + " - 1e-7"),
    ("hat", "a switch off by 0.1%", _HAT_SWITCH, "1.001 * " + _HAT_SWITCH),
    ("hat", "a quantile that cancels", _QUANTILE, "return ndtri(1 - p)"),
    ("hat", "1 − η cancels", "ndtr(-snr - ndtri(alpha_prime / s))", "(1 - ndtr(snr + ndtri(alpha_prime / s)))"),
    ("hat", "> for ≥", "chosen = x / sigma >=", "chosen = x / sigma >"),
    ("hat", "|x| for x", "chosen = x / sigma", "chosen = np.abs(x) / sigma"),
    ("hat", "the input is changed", _HAT_SELECTS, "x /= sigma; y = x; x = x * sigma; " + _HAT_SELECTS),
    ("hat", "bounds on entries not selected", "np.where(selected, np.inf, 0.0)", "np.full(len(x), np.inf)"),
    ("hat", "at most s selected", _HAT_SELECTS, _HAT_SELECTS + "; chosen[np.argsort(-x)[s:]] = False"),
    ("hat", "a cache that forgets α′", _HAT_MARGIN, _CACHE % _HAT_MARGIN),
    ("hat", "a floor on σ", _HAT_SELECTS, "sigma = max(sigma, 1e-12); " + _HAT_SELECTS),
    ("hat", "d − s kept from 0", "false_positives = (d - s)", "false_positives = max(d - s, 1)"),
    ("hat", "a scalar at d = 1", "return selected, lower,", "return selected, lower.squeeze(),"),
    ("hat", "a last block dropped", _HAT_SELECTS, _HAT_SELECTS + "; chosen[65536:] = False"),
    ("hat-ts", "a lost factor 2 at low SNR", "spare / (2 * d)", "spare / d"),
    ("hat-ts", "a lost factor 2 at high SNR", "spent = 2 * (d - s)", "spent = (d - s)"),
    ("hat-ts", "a lost absolute value", "kept = np.abs(x)", "kept = x"),
    ("hat-ts", "the one-sided floor", "+ snr, central(delta))", "+ snr, ndtri(delta))"),
    ("hat-ts", "the one-sided switch", "phi_hat(d, s, alpha, alpha_prime)):\n        return", "kappa_hat(d, s, alpha, alpha_prime) + 1):\n        return"),
    ("hat-ts", "bounds cut at 0", "x - reach, 0.0)", "np.where(x > 0, np.maximum(x - reach, 0), x - reach), 0.0)"),
    ("hat-ts", "float32 bounds", "np.where(selected, x + reach, 0.0)", "np.where(selected, x + reach, 0.0).astype('f4')"),
    ("hat-ts", "NaN where not selected", "x + reach, 0.0)", "x + reach, np.nan)"),
    ("bar", "d for d − s", "t, u = rough_quantile(2, d - s, rest)", "t, u = rough_quantile(2, d, rest)"),
    ("bar", "d for d − s in the switch", "return rough_quantile(2, d - s,", "return rough_quantile(2, d,"),
    ("bar", "a lost factor 2", "rough_quantile(2, s, rest)", "rough_quantile(1, s, rest)"),
    ("bar", "δ held at its default", "t, u = ndtri(delta)", "t, u = ndtri(0.7)"),
    ("bar", "> for ≥", "x, x >= t * sigma", "x, x > t * sigma"),
    ("bar", "3.14159 for π", "sqrt(pi * log(n / level))", "sqrt(3.14159 * log(n / level))"),
    ("bar-ts", "the one-sided switch", "snr < phi_bar(", "snr < kappa_bar("),
    ("bar-ts", "C of d for C of 2d", "rough_quantile(1, 2 * d, rest)", "rough_quantile(2, d, rest)"),
    ("adaptive", "ŝ rounded up, not past", _S_HAT, "max(int(found.sum()) - 1, 1).bit_length()"),
    ("adaptive", "ŝ rounded down", _S_HAT, f"({_S_HAT} - 1)"),
    ("adaptive", "ŝ capped at 256", _S_HAT, f"min({_S_HAT}, 8)"),
    ("adaptive", "log of 0 selected", _S_HAT, "(int(np.log2(found.sum())) + 1)"),
    ("adaptive", "ŝ for 2ŝ", "rough_quantile(2, 2 * s_hat,", "rough_quantile(4, s_hat,"),
    ("plugin", "d for the number selected", "alpha / max(int(picked.sum()), 1)", "alpha / len(x)"),
    ("plugin", "division by 0 selected", "max(int(picked.sum()), 1)", "int(picked.sum())"),
    ("oracle", "d for s", "alpha / support.sum()", "alpha / len(support)"),
    ("oracle", "the support filtered by sign", "one_sided(x, support,", "one_sided(x, support & (x > 0),"),
    ("bonferroni", "a clamped tail", _QUANTILE, "return -ndtri(max(p, 1e-16))"),
    ("bonferroni", "indices for a mask", "return selected, lower,", "return np.flatnonzero(selected), lower,"),
    ("bonferroni-ts", "a lost factor 2", "alpha / (2 * len(x))", "alpha / len(x)"),
    ("sidak-ts", "a power that cancels", "-expm1(log1p(-alpha) / d)", "(1 - (1 - alpha) ** (1 / d))"),
    ("sharp", "a margin off by 1e-6", "x / sigma >= low, short,", "x / sigma >= low, short - 1e-6,"),
    ("sharp-ts", "a lost σ", "np.abs(x) / sigma >= low", "np.abs(x) >= low"),
    ("Delta", "a tail that cancels", "ndtr(ndtri(delta) - snr)", "1 - ndtr(snr - ndtri(delta))"),
    ("Delta_ts", "two upper tails", "ndtr(central(delta) - snr) - ndtr(-central(delta) - snr)", "ndtr(central(delta) + snr) - ndtr(snr - central(delta))"),
    ("support_bound", "a power that cancels", "-expm1(-s * log1p(Delta(snr, delta)))", "1 - (1 + Delta(snr, delta)) ** -s"),
    ("kappa_lower", "whole-number division", "ndtri(c / s)", "ndtri(1 / (s // c))"),
    ("kappa_star", "a quantile that cancels", "- ndtri(alpha_prime / s)\n\n\ndef phi_star", "+ ndtri(1 - alpha_prime / s)\n\n\ndef phi_star"),
    ("kappa_star", "s in 32 bits", "- ndtri(alpha_prime / s)\n\n\ndef phi_star", "- ndtri(alpha_prime / min(s, 2**31 - 1))\n\n\ndef phi_star"),
    ("phi_star", "a lost factor 2", "central(delta) - ndtri(alpha_prime / (2 * s))", "central(delta) - ndtri(alpha_prime / s)"),
    ("kappa_hat", "a clamped tail", _QUANTILE, "return -ndtri(max(p, 1e-100))"),
    ("kappa_hat", "rounded to 10 places", _QUANTILE, "return round(-ndtri(p), 10)"),
    ("kappa_bar", "log₁₀ for log", "log(n / level))", "np.log10(n / level))"),
    ("t_hat", "a missing branch", "max(ndtri(alpha_prime / s) + snr, ndtri(delta))", "ndtri(alpha_prime / s) + snr"),
    ("u_hat", "a switch off by 1e-6", _HAT_SWITCH, "1e-6 + " + _HAT_SWITCH),
    ("u_hat", "d − s kept from 0", "false_positives = (d - s)", "false_positives = max(d - s, 1)"),
    ("u_hat_ts", "d for d − s", "spent = 2 * (d - s)", "spent = 2 * d"),
    ("g", "σ² for σ", "r, odds = rho / sigma,", "r, odds = rho / sigma**2,"),
    ("R", "a lost σ", "return sigma * exp(", "return exp("),
    ("G", "a lost positive part", "max(g(d, A, rho, sigma) - (m + R(rho, sigma)) / rho, 0)", "(g(d, A, rho, sigma) - (m + R(rho, sigma)) / rho)"),
    ("G", "R left out", "(m + R(rho, sigma))", "m"),
    ("D", "an exponential that overflows", "(power + log1p(sqrt(-expm1(-2 * power))))", "np.arccosh(exp(power))"),
    ("g_ts", "two upper tails", "(ndtr(edge - r) - ndtr(-edge - r))", "(ndtr(r + edge) - ndtr(r - edge))"),
    ("tail_upper", "2.5465 for 8/π", "8 / pi", "2.5465"),
    ("tail_upper", "0 from y = 30", "return sqrt(2 / pi)", "return (y < 30) * sqrt(2 / pi)"),
    ("quantile_lower", "a lost positive part", "max(2 * log(t) - log(log(t)) - log(16 * pi), 0)", "2 * log(t) - log(log(t)) - log(16 * pi)"),
]]
# fmt: on
TARGETS = list(dict.fromkeys(bug.target for bug in BUGS))
