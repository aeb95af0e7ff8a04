"""The fast pass: plain float64, which only marks the points where it may have lost digits."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from verisci.numeric.floats.frames import (
    Frame,
    everywhere,
    plain_constant,
    plain_operation,
)
from verisci.numeric.floats.wide import TINY, Array
from verisci.symbolic.tree import CONDITION_OPS, Expr, walk

# A step that magnifies its operands' relative error by more than this is looked at again.
_MAGNIFIES = 256.0
Test = Callable[..., Array]


def _least(x: Array) -> Array:
    """One reduction is cheaper than a mask, and usually shows that no mask is needed."""
    return x.min() if x.ndim else x


def _most(x: Array) -> Array:
    return x.max() if x.ndim else x


def _cancels(result: Array, x: Array, _: Array) -> Array:
    return np.abs(result) * _MAGNIFIES < np.abs(x)


def _sum_cancels(result: Array, x: Array, y: Array) -> Array:
    return np.False_ if _least(x) >= 0 and _least(y) >= 0 else _cancels(result, x, y)


def _cancels_past_one(result: Array, x: Array, y: Array) -> Array:
    return (
        np.False_
        if _least(x) > -_MAGNIFIES and _most(x) < _MAGNIFIES
        else _cancels(np.abs(result) + 1, x, y)
    )


def _near_zero(result: Array, _: Array) -> Array:
    return np.False_ if _least(result) > 1 / _MAGNIFIES else np.abs(result) < 1 / _MAGNIFIES


def _near_root(result: Array, x: Array) -> Array:
    return _cancels(result, x, x)


_SENSITIVE: dict[str, Test] = {
    "add": _sum_cancels,
    "sub": _cancels,
    "log": _near_zero,
    "log1p": lambda result, _: result < -5,
    "loggamma": _near_zero,
    "acosh": lambda result, _: result < 1 / 16,
    "asin": lambda result, _: np.abs(result) > 1.56,
    "sin": _near_root,
    "cos": _near_root,
    "tan": lambda result, x: _near_root(result, x) | _near_root(1 / result, x),
    "gamma": lambda _, x: (x < 0) | (x > 50),
    "Phi_inv": lambda result, x: _near_zero(result, x) | (result > 2.7),
}
_SUMS = ("add", "sub")
# These pass on their operand's absolute error, so cancelling down to a small operand is harmless.
_ABSOLUTE = frozenset({"exp", "Phi", "erfc", "cosh"})
# These can underflow, or have no value, without raising a floating-point flag.
_VANISHING = frozenset({"exp", "Phi", "erfc", "gamma", "pow"})
_SILENT = frozenset({"Phi_inv", "erfinv", "gamma", "loggamma"})


class Step(NamedTuple):
    operation: Callable[..., Array]
    loses_digits: Test | None
    floor: float  # a result smaller than this may have been spoilt by underflow
    silent: bool


class Plan:
    """What to compute and to watch for at each node of a value and of its validity condition."""

    def __init__(self, value: Expr, validity: Expr) -> None:
        self.value, self.validity = value, validity
        parts = walk(value, validity)
        constants = {p: plain_constant(p) for p in parts if p.op in ("num", "pi", "e")}
        self.constants = {p: c for p, c in constants.items() if not np.isnan(c)}
        tests, floors = _tests(value), _floors(parts)
        self.steps = {
            p: Step(plain_operation(p.op), tests.get(p), floors.get(p, 0), p.op in _SILENT)
            for p in parts
            if p.args and p.op != "piecewise" and p.op not in CONDITION_OPS
        }


def _tests(value: Expr) -> dict[Expr, Test]:
    """A test for each step whose rounded operands could spoil the value."""
    tests, relative, absolute = {}, {value}, set[Expr]()
    for part in reversed(walk(value)):
        if part.op in CONDITION_OPS or not (part in relative or part in absolute):
            continue
        linear = part.op in (*_SUMS, "neg", "min", "max") and part not in relative
        (absolute if part.op in _ABSOLUTE or linear else relative).update(part.args)
        if all(map(is_exact, part.args)):
            continue
        if part in relative and part.op in _SENSITIVE:
            tests[part] = _SENSITIVE[part.op]
        elif part.op in _SUMS:
            tests[part] = _cancels_past_one
    return tests


def _floors(parts: list[Expr]) -> dict[Expr, float]:
    """An underflow is harmless in the value itself, and in a term of a sum that is far larger."""
    floors = {}
    for part in parts:
        for arg in part.args:
            if arg.op in _VANISHING and not _is_square(arg):
                floors[part if part.op in _SUMS else arg] = TINY * 2**53
    return floors


def is_exact(x: Expr) -> bool:
    if x.op != "num":
        return x.op == "var"
    return bool(np.isfinite(near := plain_constant(x)) and x.value == float(near))


def _is_square(x: Expr) -> bool:
    """Unlike other powers, it raises the flag when it underflows."""
    return x.op == "pow" and x.args[1].op == "num" and x.args[1].value == 2


class FirstPass(Frame):
    """Collects the flat positions at which digits may have `cancelled` or a step `left_range`."""

    def __init__(self, plan: Plan, inputs: Mapping[Expr, Array], shape: tuple[int, ...]) -> None:
        super().__init__({**plan.constants, **inputs}, shape)
        self.plan = plan
        self.cancelled: list[Array] = []
        self.left_range: list[Array] = []
        self._flags: list[str] = []

    def run(self) -> Array:
        with np.errstate(all="call", call=lambda kind, _: self._flags.append(kind)):
            result = self.value(self.plan.value)
            valid = self.value(self.plan.validity)
        if not everywhere(valid):
            self.left_range.append(self.positions(~valid))
        return result

    def operate(self, tree: Expr, args: list[Array]) -> Array:
        if not args:
            self.left_range.append(self.positions(np.True_))
            return plain_constant(tree)
        operation, loses_digits, floor, silent = self.plan.steps[tree]
        self._flags.clear()
        result = reduce(operation, args) if len(args) > 1 else operation(args[0])
        if self._flags and tree is not self.plan.value:
            floor = floor or TINY
        if (
            self._flags
            or (floor and not _least(result) >= floor)
            or (silent and not np.isfinite(result.sum()))
        ):
            self.left_range.append(self.positions(~np.isfinite(result) | (np.abs(result) < floor)))
        if loses_digits is not None:
            lost = loses_digits(result, *args)
            if lost.any() if lost.ndim else lost:
                self.cancelled.append(self.positions(lost))
        return result
