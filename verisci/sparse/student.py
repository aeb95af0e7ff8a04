"""The two-sided rules when each standard error is estimated, on `df` degrees of freedom.

A coordinate's error over its standard error is Student's t, and its score is noncentral t with the
mean in true standard errors. The union bounds of Theorem 11 carry over with those distributions.
"""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from scipy.special import nctdtr, stdtr, stdtrit

from verisci.errors import InputError
from verisci.sparse.methods import Method
from verisci.sparse.rule import Rule
from verisci.sparse.search import boundary
from verisci.sparse.validity import round_up

# The noncentral t is slow and unreliable far out. A rule for this snr is valid at any higher one.
_HIGHEST_SNR = 1e4
_LEAST_TAIL = 1e-100


def student_rule(method: Method, df: float, given: Mapping[str, Any]) -> tuple[Rule, float | None]:
    """The rule and, if snr is below its cutoff, the snr that would do."""
    d, alpha = given["d"], given["alpha"]
    if method.threshold is None:
        return Rule(method, None, _quantile(df, alpha / (2 * d))), None
    s, snr = given["s"], min(given["snr"], _HIGHEST_SNR)
    level, miss = alpha - given["alpha_prime"], given["alpha_prime"] / (2 * s)
    lowest, margin = _quantile(df, (1 - given["delta"]) / 2), _quantile(df, level / (2 * d))
    _check_tail(miss)
    excess = partial(_excess, df, miss)
    if excess(lowest, snr) > 0:
        if excess(lowest, _HIGHEST_SNR) > 0:
            raise InputError(f"with df = {df:g}, no practical snr will do; use bonferroni-ts")
        needed = boundary(lambda mean: excess(lowest, mean), _HIGHEST_SNR, snr, 1e-9)
        return Rule(method, lowest, margin), round_up(needed, 9)
    threshold = boundary(lambda t: excess(t, snr), lowest, lowest + 2 * snr, 1e-13 * snr)
    if threshold >= margin:
        margin = _quantile(df, (level - 2 * (d - s) * float(stdtr(df, -threshold))) / (2 * s))
    return Rule(method, threshold, margin), None


def least_signal_score(df: float, snr: float, margin: float) -> float:
    """The counterpart of snr − margin: a signal falls below it as rarely as t below −margin."""
    snr, excess = min(snr, _HIGHEST_SNR), partial(_excess, df, float(stdtr(df, -margin)))
    return 0.0 if excess(0, snr) > 0 else boundary(lambda t: excess(t, snr), 0, 2 * snr, 1e-9)


def _excess(df: float, allowed: float, score: float, mean: float) -> float:
    """At most 0 where the chance of falling below a score is at most that allowed."""
    chance = float(nctdtr(df, mean, score))
    # Where scipy has no value, the chance is far too small or the score far too high.
    return math.log(max(chance, 1e-300) / allowed) if chance >= 0 else score - mean


def _quantile(df: float, tail: float) -> float:
    _check_tail(tail)
    quantile = -float(stdtrit(df, tail))
    if not math.isclose(stdtr(df, -quantile), tail, rel_tol=1e-8):
        raise InputError(f"Student's t with df = {df:g} has no usable quantile at {tail:.3g}")
    return quantile


def _check_tail(tail: float) -> None:
    if tail < _LEAST_TAIL:
        raise InputError(f"with a finite df, each level must be over {_LEAST_TAIL}; raise alpha")
