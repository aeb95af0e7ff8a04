"""A block of a table in ball arithmetic, column by column and at one precision.

Each subexpression is an array over just the axes that it uses, computed only where it is wanted.
Domains are checked in the order in which `Point` checks them. Whatever is not certain here is
left alone, for the careful evaluation of that cell.
"""

import operator
from collections.abc import Callable, Mapping
from functools import cached_property, partial, reduce
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx, fmpq
from numpy.typing import NDArray

from verisci.errors import InputError, UndecidedError
from verisci.numeric.arithmetic import ONE, Near
from verisci.numeric.axes import value_of
from verisci.numeric.balls import ARB
from verisci.numeric.grid import Block
from verisci.numeric.point import Point
from verisci.numeric.tables.quantile import quick_quantile
from verisci.numeric.tables.store import STORE, Array
from verisci.symbolic.functions import FUNCTIONS, requirement
from verisci.symbolic.tree import RELATIONS, Expr, conjuncts, node, number

Mask: TypeAlias = NDArray[np.bool_]
Cells: TypeAlias = NDArray[np.object_]

_UNKNOWN = arb("nan")
_LONGEST_EXACT_BITS = 20_000
_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
}
# Each relation and its denial. Between balls, either is true only when it is certain.
_TESTS = {
    "<": (operator.lt, operator.ge),
    "<=": (operator.le, operator.gt),
    ">": (operator.gt, operator.le),
    ">=": (operator.ge, operator.lt),
    "==": (operator.eq, operator.ne),
    "!=": (operator.ne, operator.eq),
}
_TRUE, _FALSE = 1, -1


class FirstPass:
    """`table` tells one table from another, and `definitions` gives each name as a tree over the
    block's axes. Use it at one working precision.
    """

    def __init__(self, table: object, block: Block, definitions: Mapping[str, Expr]) -> None:
        self.table, self.block, self.definitions = table, block, definitions
        self._columns: dict[Expr, Array] = {}
        self._plain_trees: dict[Expr, Expr] = {}
        self._checked: dict[Expr, Mask] = {}
        self._faults: list[Mask] = []

    @cached_property
    def _quantile(self) -> Callable[[Any], Any]:
        return quick_quantile()

    def evaluate(self, tree: Expr, wanted: Mask) -> tuple[Cells, Mask, list[Mask]]:
        """The values; where they certainly exist; and sets of cells that fail for one reason."""
        self._checked, self._faults = {}, []
        defined = self._check(tree, wanted)
        values = self._values(self._plain(tree), defined)
        return np.broadcast_to(values, wanted.shape), defined, self._faults

    def _check(self, tree: Expr, rows: Mask) -> Mask:
        """Those of the rows at which the tree certainly has a value."""
        seen = self._checked.get(tree, np.False_)
        if not tree.args or not (rows & ~seen).any():
            return rows
        if tree.op == "piecewise":
            branches = self._branches(tree, rows, self._check)
            rows = reduce(operator.or_, [self._check(*branch) for branch in branches])
        else:
            for arg in tree.args[2:] if tree.op == "call" else tree.args:
                rows = self._check(arg, rows)
            for condition in conjuncts(requirement(tree)):
                rows, broken = self._decide(condition, rows, self._check)
                if broken.any():
                    self._faults.append(broken)
            if tree.op == "call":
                rows = self._check(tree.args[0], rows)
        self._checked[tree] = seen | rows
        return rows

    def _branches(
        self, tree: Expr, rows: Mask, check: Callable[[Expr, Mask], Mask]
    ) -> list[tuple[Expr, Mask]]:
        branches = []
        for value, condition in zip(tree.args[::2], tree.args[1::2], strict=False):
            taken, rows = self._decide(condition, rows, check)
            branches.append((value, taken))
        return [*branches, (tree.args[-1], rows)]

    def _decide(
        self, condition: Expr, rows: Mask, check: Callable[[Expr, Mask], Mask]
    ) -> tuple[Mask, Mask]:
        """Where the condition certainly holds, and where it certainly fails."""
        if condition.op in ("and", "or"):
            settled = np.zeros_like(rows)
            for part in condition.args:
                yes, no = self._decide(part, rows, check)
                rows, more = (yes, no) if condition.op == "and" else (no, yes)
                settled |= more
            return (rows, settled) if condition.op == "and" else (settled, rows)
        for arg in condition.args:
            rows = check(arg, rows)
        truth = self._values(self._plain(condition), rows)
        return rows & (truth == _TRUE), rows & (truth == _FALSE)

    def _plain(self, tree: Expr) -> Expr:
        """A tree over the axes with the same value, no formulas, and fewer digits cancelling."""
        found = self._plain_trees.get(tree)
        if found is None:
            if tree.op == "var" and tree.value not in self.block.entries:
                found = self._plain(self.definitions[tree.value])
            elif tree.op == "call":
                found = self._plain(tree.args[0])
            else:
                found = _steadier(tree.with_args(map(self._plain, tree.args)))
            self._plain_trees[tree] = found
        return found

    def _values(self, tree: Expr, wanted: Mask) -> NDArray[Any]:
        """A plain tree's array, filled in at least where wanted; it must have a value there."""
        column = self._columns.get(tree)
        if column is None:
            column = self._columns[tree] = STORE.array(self.table, self.block, tree, ctx.prec)
        unused = tuple(axis for axis, size in enumerate(column.done.shape) if size == 1)
        needed = wanted.any(unused, keepdims=True) & ~column.done
        if not needed.any():
            return column.values
        if tree.op == "piecewise":
            column.values[needed] = _UNKNOWN
            for branch, taken in self._branches(tree, needed, lambda _, rows: rows):
                np.copyto(column.values, self._values(branch, taken), where=taken)
                column.bits = max(column.bits, self._columns[branch].bits)
        else:
            results, bits = self._compute(tree, needed)
            column.values[needed] = np.fromiter(results, column.values.dtype, len(results))
            column.bits = max(column.bits, bits)
        column.done |= needed
        return column.values

    def _compute(self, tree: Expr, needed: Mask) -> tuple[list[Any], int]:
        op = tree.op
        if op == "var":
            entries = self.block.entries[tree.value][1]
            values = [value_of(entries[i]) for i in np.flatnonzero(needed).tolist()]
            return _measured([_constant(v) if type(v) is Expr else v for v in values])
        if not tree.args:
            return _measured([_constant(tree)])
        operands = [
            np.broadcast_to(self._values(arg, needed), needed.shape)[needed].tolist()
            for arg in tree.args
        ]
        if op == "compare":
            return _compared(tree, *operands), 0
        if op == "integer":
            return [0 if type(x) is arb else _TRUE if x.q == 1 else _FALSE for x in operands[0]], 0
        sizes = [self._columns[arg].bits for arg in tree.args]
        if op in _OPERATORS:
            if sum(sizes) > _LONGEST_EXACT_BITS:
                return list(map(_OPERATORS[op], map(arb, operands[0]), *operands[1:])), 0
            return list(map(_OPERATORS[op], *operands)), sum(sizes) + 1 if all(sizes) else 0
        if op == "Phi_inv":
            quick = zip(operands[0], map(self._quantile, operands[0]), strict=True)
            return _measured([_carefully(op, p) if z is None else z for p, z in quick])
        return _measured(list(map(_QUICK.get(op) or partial(_carefully, op), *operands)))


def _steadier(tree: Expr) -> Expr:
    """1 - Φ(x) is Φ(-x), and Φ⁻¹(1 - p) is -Φ⁻¹(p)."""
    one = number(1)
    if tree.op == "sub" and tree.args[0] is one and tree.args[1].op == "Phi":
        return node("Phi", -tree.args[1].args[0])
    if tree.op == "Phi_inv" and tree.args[0].op == "sub" and tree.args[0].args[0] is one:
        return -node("Phi_inv", tree.args[0].args[1])
    return tree


def _compared(tree: Expr, lefts: list[Any], rights: list[Any]) -> list[int]:
    if tree.args[0] is tree.args[1]:
        return [_TRUE if 0 in RELATIONS[tree.value] else _FALSE] * len(lefts)
    holds, fails = _TESTS[tree.value]
    return [
        _TRUE if holds(x, y) else _FALSE if fails(x, y) else 0
        for x, y in zip(lefts, rights, strict=True)
    ]


def _measured(values: list[Any]) -> tuple[list[Any], int]:
    """With the length of the longest rational, which is 0 only if there is none."""
    return values, max([x.height_bits() for x in values if type(x) is fmpq], default=0)


def _constant(tree: Expr) -> Any:
    try:
        value = Point(ARB, {}).value(tree)
    except (InputError, UndecidedError):
        return _UNKNOWN
    return ARB.ball(value) if type(value) is Near else value


def _carefully(op: str, *operands: Any) -> Any:
    if not all(type(x) is fmpq or x.is_finite() for x in operands):
        return _UNKNOWN
    try:
        value = ARB.apply(op, *operands) if op in FUNCTIONS else reduce(getattr(ARB, op), operands)
    except (InputError, UndecidedError):
        return _UNKNOWN
    return ARB.ball(value) if type(value) is Near else value


def _larger(x: Any, y: Any, *more: Any) -> Any:
    if not more and (x > y or x < y):
        return x if x > y else y
    return _carefully("max", x, y, *more)


_QUICK: dict[str, Callable[..., Any]] = {
    "log": lambda x: arb(x).log() if type(x) is arb or x != ONE else x - x,
    "sqrt": lambda x: x.sqrt() if type(x) is arb else _carefully("sqrt", x),
    "max": _larger,
}
