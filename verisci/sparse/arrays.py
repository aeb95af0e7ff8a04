"""Read what users pass as data, and say where it is wrong."""

from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from verisci.errors import InputError, excerpt

Floats = NDArray[np.float64]


def array_of(data: Any, name: str) -> NDArray[Any]:
    """Real numbers, not copied if they are an array already. They may still be NaN or infinite."""
    if hasattr(data, "mask") and isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        raise InputError(f"{_place(name, np.ma.getmaskarray(data))} is masked; drop or fill it")
    try:
        array = np.asarray(data)
        if array.dtype.kind == "O" and not any(isinstance(x, str | bytes) for x in array.flat):
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be an array of numbers: {excerpt(str(error))}") from None
    if array.dtype.kind not in "fiu":
        kind = {"b": "booleans", "c": "complex numbers"}.get(array.dtype.kind, "text or objects")
        raise InputError(f"{name} must hold real numbers, not {kind}")
    return array


def finite_array_of(data: Any, name: str) -> Floats:
    array = array_of(data, name).astype(float, copy=False)
    if not np.isfinite(array).all():
        refuse_non_finite(array, name)
    return array


def vector_of(data: Any, name: str) -> Floats:
    array = finite_array_of(data, name)
    if array.ndim != 1 or not array.size:
        raise InputError(f"{name} must be one vector of means, but has shape {array.shape}")
    return array


def refuse_non_finite(array: NDArray[Any], name: str) -> NoReturn:
    refuse(array, ~np.isfinite(array.astype(float, copy=False)), name, "finite")


def refuse(array: NDArray[Any], wrong: NDArray[np.bool_], name: str, need: str) -> NoReturn:
    others = np.count_nonzero(wrong) - 1
    more = f", and {others:,} more {'is' if others == 1 else 'are'} not" if others else ""
    value = str(array.flat[int(np.argmax(wrong))]).replace("nan", "NaN").replace("inf", "infinity")
    raise InputError(f"{name} must be {need}, but {_place(name, wrong)} is {value}{more}")


def _place(name: str, wrong: NDArray[np.bool_]) -> str:
    position = np.unravel_index(np.argmax(wrong), wrong.shape)
    return f"{name}[{', '.join(map(str, position))}]" if position else name
