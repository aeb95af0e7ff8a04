"""The float64 routine of each function."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from verisci.symbolic.functions import FUNCTIONS


@cache
def ufunc(name: str) -> Callable[..., Any]:
    """From numpy where it has one, since scipy.special is slow to import."""
    if name == "phi":
        return lambda x: np.exp(-0.5 * np.square(x)) / math.sqrt(2 * math.pi)
    spelt = FUNCTIONS[name].name_in("numpy") if name in FUNCTIONS else name
    if hasattr(np, spelt):
        return getattr(np, spelt)  # type: ignore[no-any-return]
    import scipy.special

    return getattr(scipy.special, spelt)  # type: ignore[no-any-return]
