"""Evaluate a rewritten tree on arrays. Each branch of a piecewise sees only its own points."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from verisci.numeric.floats import wide
from verisci.numeric.floats.wide import Array
from verisci.symbolic.tree import Expr
from verisci.symbolic.ufuncs import ufunc

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPARISONS |= {"==": operator.eq, "!=": operator.ne}
_ARITHMETIC: dict[str, Callable[..., Array]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": operator.pow,
    "max": np.maximum,
    "min": np.minimum,
}
_CONSTANTS = {"pi": math.pi, "e": math.e}


def plain_operation(name: str) -> Callable[..., Array]:
    return _ARITHMETIC.get(name) or ufunc(name)


def plain_constant(tree: Expr) -> Array:
    """NaN for a number that does not fit."""
    if tree.op != "num":
        return np.float64(_CONSTANTS[tree.op])
    numerator, denominator = tree.value.as_integer_ratio()
    fits = abs(numerator.bit_length() - denominator.bit_length()) < 1020
    return np.float64(numerator / denominator if fits else math.nan)


def everywhere(truth: Array) -> bool:
    return bool(truth.all() if truth.ndim else truth)


class Frame:
    """The values of subtrees on a block of points, or on the part of it that takes a branch."""

    def __init__(self, known: Mapping[Expr, Array], shape: tuple[int, ...]) -> None:
        self.known, self.shape = dict(known), shape
        self._parent: Frame | None = None
        self._index: Array = None
        self._branches: dict[Expr, list[Frame]] = {}

    def value(self, tree: Expr) -> Array:
        found = self.known.get(tree)
        if found is None:
            found = self._inherited(tree)
            if found is None:
                found = self._compute(tree)
            self.known[tree] = found
        return found

    def _inherited(self, tree: Expr) -> Array:
        parent = self._parent
        if parent is None:
            return None
        found = parent.known.get(tree)
        if found is None:
            found = parent._inherited(tree)
        if found is None or not found.ndim:
            return found
        return np.broadcast_to(found, parent.shape).reshape(-1).take(self._index)

    def _compute(self, tree: Expr) -> Array:
        op = tree.op
        if op == "piecewise":
            return self._piecewise(tree.args)
        args = list(map(self.value, tree.args))
        if op == "compare":
            return self.compare(_COMPARISONS[tree.value], *args)
        if op in ("and", "or"):
            failing = [arg for arg in args if not everywhere(arg)]
            if not failing or (op == "or" and len(failing) < len(args)):
                return np.True_
            return reduce(operator.and_ if op == "and" else operator.or_, failing)
        if op == "integer":
            whole = self.as_float(args[0])
            return np.rint(whole) == whole
        return self.operate(tree, args)

    def _piecewise(self, args: tuple[Expr, ...]) -> Array:
        if len(args) == 1:
            return self.value(args[0])
        truth = self.value(args[1])
        if everywhere(truth):
            return self.value(args[0])
        if not truth.any():
            return self._piecewise(args[2:])
        if args[1] not in self._branches:
            truth = np.broadcast_to(truth, self.shape)
            self._branches[args[1]] = [self._child(np.flatnonzero(t)) for t in (truth, ~truth)]
        then, otherwise = self._branches[args[1]]
        first, rest = then.value(args[0]), otherwise._piecewise(args[2:])
        result = np.empty(math.prod(self.shape), np.result_type(first, rest))
        result[then._index], result[otherwise._index] = first, rest
        return result.reshape(self.shape)

    def _child(self, index: Array) -> Frame:
        child = object.__new__(type(self))
        vars(child).update(vars(self))
        Frame.__init__(child, {}, index.shape)
        child._parent, child._index = self, index
        return child

    def positions(self, mask: Array) -> Array:
        """The flat positions, in the whole block, of the points where the mask holds."""
        found = np.flatnonzero(np.broadcast_to(mask, self.shape))
        frame = self
        while frame._parent is not None:
            found, frame = frame._index[found], frame._parent
        return found

    def as_float(self, x: Array) -> Array:
        return x

    def compare(self, relation: Callable[[Any, Any], Array], x: Array, y: Array) -> Array:
        return relation(x, y)

    def operate(self, tree: Expr, args: list[Array]) -> Array:
        if not args:
            return plain_constant(tree)
        operation = plain_operation(tree.op)
        return reduce(operation, args) if len(args) > 1 else operation(args[0])


class WideFrame(Frame):
    """The same in the numbers of `wide`. `lost` marks the points where a step had no value."""

    lost: Array

    def as_float(self, x: Array) -> Array:
        return wide.unpack(x)

    def compare(self, relation: Callable[[Any, Any], Array], x: Array, y: Array) -> Array:
        gap = wide.sub(x, y).real
        self.lost[self.positions(np.isnan(gap))] = True
        return relation(gap, 0)

    def operate(self, tree: Expr, args: list[Array]) -> Array:
        if not args:
            return (
                wide.from_rational(tree.value)
                if tree.op == "num"
                else wide.pack(plain_constant(tree))
            )
        operation = wide.operation(tree.op)
        return reduce(operation, args) if len(args) > 1 else operation(args[0])
