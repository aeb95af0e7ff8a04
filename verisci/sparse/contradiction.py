"""Whether the data rule out the parameter space that a set assumes."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from verisci.errors import InputError
from verisci.numeric.binding import exact_tree
from verisci.sparse.arrays import vector_of
from verisci.sparse.calibration import calibrate
from verisci.sparse.engine import float_of
from verisci.sparse.fitted import ConfidenceSet
from verisci.sparse.sets import scale_of


def contradiction(fit: ConfidenceSet, x: ArrayLike, sigma: Any = None) -> str | None:
    """How the data contradict the assumptions of `fit`, or None if they do not.

    They do if the set, or the `bonferroni-ts` set of the same data, holds no point of the assumed
    space. Each misses the true means at most α of the time, so a false alarm has chance at most 2α.
    """
    data, given = vector_of(x, "x"), fit.parameters
    if data.shape != fit.shape:
        raise InputError(f"x has shape {data.shape}, but the set was fitted to {fit.shape}")
    if fit.sides == 2 and "snr" not in given:
        return None
    scores = data / scale_of(given.get("sigma") if sigma is None else sigma, data.shape)
    df = given.get("df", math.inf)
    widest = calibrate("bonferroni-ts", fit.d, df=df, alpha=given["alpha"]).rule.margin()
    for name, margin, among in (
        ("bonferroni-ts", widest, scores),
        (fit.method, fit.margin, scores[fit.indices]),
    ):
        own_lower_bounds = fit.sides == 1 and name == fit.method
        found = among[(among if own_lower_bounds else np.abs(among)) > margin]
        if len(found) > given.get("s", math.inf):
            return f"{_intervals(found, name, 'exclude')} 0, more than s = {given['s']:,}"
        if own_lower_bounds:
            continue
        if fit.sides == 1 and len(negative := found[found < 0]):
            return f"{_intervals(negative, name, 'lie')} below 0, but no mean should be negative"
        snr = float_of(exact_tree("snr", given.get("snr", 0)), {})
        if len(weak := found[np.abs(found) < _least_signal_score(df, snr, margin)]):
            return (
                f"{_intervals(weak, name, 'lie')} wholly between 0 and ±{snr:g} standard errors, "
                "where no mean should be"
            )
    return None


def _least_signal_score(df: float, snr: float, margin: float) -> float:
    if df == math.inf:
        return snr - margin
    from verisci.sparse.student import least_signal_score

    return least_signal_score(df, snr, margin)


def _intervals(found: Any, name: str, verb: str) -> str:
    if len(found) == 1:
        return f"1 {name} interval {verb}s"
    return f"{len(found):,} {name} intervals {verb}"
