"""The fast pass: plain float64, which only marks the points where it may have lost digits."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from verisci.numeric.floats.frames import (
    Frame,
    everywhere,
    out_of_range,
    plain_constant,
    plain_operation,
)
from verisci.numeric.floats.wide import TINY, Array
from verisci.symbolic.tree import Expr, walk

# A step that magnifies its operands' relative error by more than this is looked at again.
_MAGNIFIES = 256.0
Test = Callable[..., Array]


def _cancels(result: Array, x: Array, _: Array) -> Array:
    return np.abs(result) * _MAGNIFIES < np.abs(x)


def _cancels_past_one(result: Array, x: Array, y: Array) -> Array:
    return np.False_ if np.abs(x).max() < _MAGNIFIES else _cancels(np.abs(result) + 1, x, y)


def _near_zero(result: Array, _: Array) -> Array:
    return np.abs(result) < 1 / _MAGNIFIES


def _near_root(result: Array, x: Array) -> Array:
    return _cancels(result, x, x)


_SENSITIVE: dict[str, Test] = {
    "add": _cancels,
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
# These pass on their operand's absolute error, so cancelling down to a small operand is harmless.
_ABSOLUTE = frozenset({"exp", "Phi", "erfc", "cosh"})
# These can underflow, or have no value, without raising a floating-point flag.
_VANISHING = frozenset({"exp", "Phi", "erfc", "gamma", "pow"})
_SILENT = frozenset({"Phi_inv", "erfinv", "gamma", "loggamma"})


class Step(NamedTuple):
    operation: Callable[..., Array]
    loses_digits: Test | None
    may_vanish: bool
    silent: bool


class Plan:
    """What to compute and to watch for at each node of a value and of its validity condition."""

    def __init__(self, value: Expr, validity: Expr) -> None:
        self.value, self.validity = value, validity
        parts = walk(value, validity)
        constants = {p: plain_constant(p) for p in parts if p.op in ("num", "pi", "e")}
        self.constants = {p: c for p, c in constants.items() if not np.isnan(c)}
        relative, absolute = {value}, set()
        for part in reversed(parts):
            if part.op in ("compare", "integer") or not (part in relative or part in absolute):
                continue
            linear = part.op in ("add", "sub", "neg", "min", "max") and part not in relative
            (absolute if part.op in _ABSOLUTE or linear else relative).update(part.args)
        self.steps = {}
        for part in parts:
            if part.args and part.op not in ("piecewise", "compare", "integer", "and", "or"):
                test = _SENSITIVE.get(part.op) if part in relative else None
                if test is None and part in absolute and part.op in ("add", "sub"):
                    test = _cancels_past_one
                if all(map(is_exact, part.args)) or (part.op == "add" and _is_positive(part)):
                    test = None
                # A square raises the flag; and if the value itself underflows, so be it.
                vanishes = part.op in _VANISHING and part is not value and not _is_square(part)
                self.steps[part] = Step(
                    plain_operation(part.op), test, vanishes, part.op in _SILENT
                )


def is_exact(x: Expr) -> bool:
    if x.op != "num":
        return x.op == "var"
    return bool(np.isfinite(near := plain_constant(x)) and x.value == float(near))


def _is_square(x: Expr) -> bool:
    return x.op == "pow" and x.args[1].op == "num" and x.args[1].value == 2


def _is_positive(x: Expr, depth: int = 4) -> bool:
    """Whether x plainly cannot be negative."""
    if x.op in ("add", "mul", "div") and depth:
        return all(_is_positive(arg, depth - 1) for arg in x.args)
    plainly = x.op in ("pi", "e", "exp", "sqrt", "abs", "Phi", "erfc", "cosh")
    return plainly or _is_square(x) or (x.op == "num" and x.value >= 0)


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
        operation, loses_digits, may_vanish, silent = self.plan.steps[tree]
        self._flags.clear()
        result = reduce(operation, args) if len(args) > 1 else operation(args[0])
        if self._flags or (may_vanish and not everywhere(result >= TINY)):
            suspect = ~np.isfinite(result) if tree is self.plan.value else out_of_range(result)
            self.left_range.append(self.positions(suspect))
        elif silent and not everywhere(finite := np.isfinite(result)):
            self.left_range.append(self.positions(~finite))
        if loses_digits is not None:
            lost = loses_digits(result, *args)
            if lost.any() if lost.ndim else lost:
                self.cancelled.append(self.positions(lost))
        return result
