"""Read what an implementation returned, and say where two answers differ."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from verisci.errors import excerpt
from verisci.testing.set_cases import Answer, Floats, Mask


class Fault(Exception):
    """What is wrong with one answer."""


def read_answer(returned: Any, d: int, sides: int | None = None) -> Answer:
    """Copies of the three arrays, if they have the shape of a sparse confidence set."""
    parts = []
    for name, part in zip(Answer._fields, _three_parts(returned), strict=True):
        try:
            array = np.array(part)
        except (TypeError, ValueError):
            raise Fault(f"{name} is {excerpt(repr(part))}, not an array") from None
        if array.shape != (d,):
            raise Fault(f"{name} has shape {array.shape}, but x has shape {(d,)}")
        if array.dtype.kind not in ("b" if name == "selected" else "fiu"):
            wanted = "booleans" if name == "selected" else "numbers"
            raise Fault(f"{name} must hold {wanted}, but is {excerpt(repr(array.tolist()), 60)}")
        parts.append(array if name == "selected" else array.astype(float, copy=False))
    answer = Answer(*parts)
    selected, lower, upper = answer
    rules = [
        (~(lower <= upper), "a bound is NaN, or the lower exceeds the upper"),
        (~selected & ((lower != 0) | (upper != 0)), "an entry not selected must have bounds 0"),
    ]
    if sides == 1:
        rules += [
            (lower < 0, "a one-sided lower bound is never negative"),
            (selected & (upper != np.inf), "a one-sided interval has upper bound +inf"),
        ]
    for broken, rule in rules:
        if broken.any():
            raise Fault(f"{rule}, but entry {(j := broken.argmax())} is {entry(answer, int(j))}")
    return answer


def _three_parts(returned: Any) -> list[Any]:
    if isinstance(returned, Mapping) and returned.keys() >= set(Answer._fields):
        return [returned[name] for name in Answer._fields]
    if all(hasattr(returned, name) for name in Answer._fields):
        return [getattr(returned, name) for name in Answer._fields]
    if isinstance(returned, tuple | list) and len(returned) == 3:
        return list(returned)
    raise Fault(f"expected selected, lower and upper, but got {excerpt(repr(returned))}")


def entry(answer: Answer, index: int) -> str:
    state = "selected" if answer.selected[index] else "not selected"
    return f"{state} with [{float(answer.lower[index])!r}, {float(answer.upper[index])!r}]"


def first_difference(got: Answer, wanted: Answer, allowed: Floats | float) -> int | None:
    """A difference in selection comes before any in the bounds, which it may have caused."""
    wrong: Mask = got.selected != wanted.selected
    if not wrong.any():
        with np.errstate(invalid="ignore"):
            for ours, theirs in zip(got[1:], wanted[1:], strict=True):
                wrong |= (ours != theirs) & ~(np.abs(ours - theirs) <= allowed)
    return int(wrong.argmax()) if wrong.any() else None
