"""Fit a confidence set to one vector of estimates, or to a batch of them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verisci.errors import InputError
from verisci.sparse.arrays import Floats, array_of, refuse, refuse_non_finite
from verisci.sparse.calibration import calibrate
from verisci.sparse.fitted import ConfidenceSet
from verisci.sparse.methods import Method, method_named
from verisci.sparse.rule import Rule

# Values handled at a time: each block is read from memory once, and then from the cache.
_BLOCK = 1 << 16


def confidence_set(
    x: ArrayLike,
    method: str | Method = "hat-ts",
    *,
    s: Any = None,
    snr: Any = None,
    sigma: Any = None,
    alpha: Any = None,
    alpha_prime: Any = None,
    delta: Any = None,
    support: ArrayLike | None = None,
    df: Any = math.inf,
    allow_invalid: bool = False,
) -> ConfidenceSet:
    """A set that covers all d means at once, from estimates `x` of shape (..., d).

    At most `s` means are not 0, and each of those is at least `snr` standard errors from 0.
    `sigma` is the standard error (1 by default), or one for each coordinate; `df` is its degrees
    of freedom if it is estimated. `alpha` is the non-coverage allowed (0.05), `alpha_prime` the
    part of it for missing a signal (alpha/2), and `delta` the true negative rate (0.7). `oracle`
    takes the `support`, as a mask or as indices from 0.

    A method that would not have its coverage is an InputError, unless `allow_invalid` is set.
    """
    data = array_of(x, "x")
    if not data.ndim or not data.shape[-1]:
        raise InputError(f"x must be a vector or a batch of vectors, but has shape {data.shape}")
    if hasattr(x, "columns") and data.shape[-1] == 1:
        raise InputError("x is a table of one column, so each row would be a set; pass the column")
    d, scale = data.shape[-1], scale_of(sigma, data.shape)
    known = None
    if method_named(method).needs_support:
        known = _support_of(support, d)
        s = max(1, len(known)) if s is None else s
    levels = {"alpha": alpha, "alpha_prime": alpha_prime, "delta": delta}
    calibration = calibrate(method, d, allow_invalid, df, s=s, snr=snr, **levels)
    flat = data.reshape(-1) if data.flags.c_contiguous or data.ndim == 1 else data.flat
    if calibration.rule.threshold is not None:
        indices = _select(calibration.rule, data, flat, scale)
    elif not np.isfinite(data).all():
        refuse_non_finite(data, "x")
    elif known is None:
        everything = np.array(data, float, order="C").reshape(-1)
        scales = scale if isinstance(scale, float) else scale.flatten()
        return ConfidenceSet(calibration, data.shape, None, everything, scales)
    elif len(known) > calibration.parameters["s"]:
        raise InputError(f"the support has {len(known)} coordinates, more than s; leave s out")
    else:
        indices = (np.arange(0, data.size, d)[:, None] + known).reshape(-1)
    scales = scale if isinstance(scale, float) else scale.flat[indices]
    return ConfidenceSet(calibration, data.shape, indices, flat[indices].astype(float), scales)


def _select(rule: Rule, data: NDArray[Any], flat: Any, scale: float | Floats) -> NDArray[np.intp]:
    """The flat indices selected, with no temporary array as large as the data."""
    scales: Any = scale
    if not isinstance(scale, float):
        scales = scale.reshape(-1) if scale.flags.c_contiguous else scale.flat
    found = []
    for start in range(0, data.size, _BLOCK):
        block = flat[start : start + _BLOCK].astype(float, copy=False)
        if not np.isfinite(block).all():
            refuse_non_finite(data, "x")
        sigma = scale if isinstance(scale, float) else scales[start : start + _BLOCK]
        chosen = rule.selects(block, sigma).nonzero()[0]
        found.append(chosen + start if start else chosen)
    return found[0] if len(found) == 1 else np.concatenate([np.empty(0, np.intp), *found])


def scale_of(sigma: Any, shape: tuple[int, ...]) -> float | Floats:
    """One positive float, or a view of positive floats with the data's shape."""
    if sigma is None:
        return 1.0
    if type(sigma) in (int, float) and 0 < sigma < 1e300:
        return float(sigma)
    if isinstance(sigma, str):
        from verisci.sparse.setting import plain_values, setting_of

        sigma = plain_values(setting_of({"sigma": sigma}, ()))["sigma"]
    scale = array_of(sigma, "sigma").astype(float, copy=False)
    if scale.size and not (scale.min() > 0 and scale.max() < math.inf):
        refuse(scale, ~((scale > 0) & (scale < math.inf)), "sigma", "positive and finite")
    try:
        return np.broadcast_to(scale, shape) if scale.ndim else float(scale)
    except ValueError:
        raise InputError(
            f"sigma has shape {scale.shape} and x has {shape}; give one value, or one a coordinate"
        ) from None


def _support_of(support: ArrayLike | None, d: int) -> NDArray[np.intp]:
    """Sorted indices."""
    if support is None:
        raise InputError("oracle needs support=, a boolean mask or the indices of the signals")
    need = f"support must be a boolean mask of length {d}, or whole-number indices"
    try:
        given = np.asarray(list(support) if isinstance(support, set | frozenset) else support)
    except ValueError:
        raise InputError(need) from None
    if given.dtype == bool and given.shape == (d,):
        return np.flatnonzero(given)
    if given.ndim == 2 and isinstance(support, tuple) and len(support) == 1:
        given = given[0]  # as np.nonzero gives it
    if given.ndim != 1 or (given.size and given.dtype.kind not in "iu"):
        raise InputError(need)
    if (outside := (given < 0) | (given >= d)).any():
        refuse(given, outside, "support", f"between 0 and {d - 1}")
    indices = np.unique(given).astype(np.intp)
    if len(indices) < len(given):
        raise InputError("support repeats an index; if it is a mask of 0 and 1, make it boolean")
    return indices
