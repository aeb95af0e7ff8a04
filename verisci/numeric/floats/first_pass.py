"""The fast pass: plain float64, which only marks the points where it may have lost digits."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import reduce
from operator import ge, gt, le, lt
from typing import NamedTuple

import numpy as np

from verisci.numeric.floats.frames import Frame, everywhere, plain_constant, plain_operation
from verisci.numeric.floats.losses import MOST_LOSS, allowances, loss_of, step_loss
from verisci.numeric.floats.wide import TINY, Array
from verisci.symbolic.tree import CONDITION_OPS, Expr, walk

_SUMS = ("add", "sub")
_WORST: dict[Callable[..., Array], Callable[..., Array]] = {gt: np.min, ge: np.min}
_WORST |= {lt: np.max, le: np.max}
# These can underflow, or have no value, without raising a floating-point flag.
_VANISHING = frozenset({"exp", "Phi", "erfc", "gamma", "pow"})
_SILENT = frozenset({"Phi_inv", "erfinv", "gamma", "loggamma"})


class Step(NamedTuple):
    operation: Callable[..., Array]
    floor: float  # a result smaller than this may have been spoilt by underflow
    silent: bool


class Plan:
    """What to compute and to watch for at each node of a value and of its validity condition."""

    def __init__(self, value: Expr, validity: Expr) -> None:
        self.value, self.validity, self.loss = value, validity, loss_of(value)
        self.allowances = allowances(self.loss)
        parts = walk(value, validity, self.loss)
        constants = {p: plain_constant(p) for p in parts if p.op in ("num", "pi", "e")}
        self.constants = {p: c for p, c in constants.items() if not np.isnan(c)}
        uses = Counter([value, validity, self.loss, *[arg for p in parts for arg in p.args]])
        self.spent = {p: [a for a in p.args if a.args and uses[a] == 1] for p in parts}
        floors = _floors(walk(value, validity))
        self.steps = {
            p: Step(plain_operation(p.op), floors.get(p, 0), p.op in _SILENT)
            for p in parts
            if p.args and p.op not in ("piecewise", "loss", *CONDITION_OPS)
        }


def _floors(parts: list[Expr]) -> dict[Expr, float]:
    """An underflow is harmless in the value itself, and in a term of a sum that is far larger."""
    floors = {}
    for part in parts:
        for arg in part.args:
            if arg.op in _VANISHING and not _is_square(arg):
                floors[part if part.op in _SUMS else arg] = TINY * 2**53
    return floors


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
        with np.errstate(all="ignore"):
            loss = self.value(self.plan.loss)
        if not loss.max() <= MOST_LOSS:
            self.cancelled.append(self.positions(~(loss <= MOST_LOSS)))
        return result

    def compare(self, relation: Callable[..., Array], x: Array, y: Array) -> Array:
        """Most comparisons check a domain, and one reduction shows that they hold throughout."""
        if x.ndim and not y.ndim and relation in _WORST and relation(_WORST[relation](x), y):
            return np.True_
        return relation(x, y)

    def operate(self, tree: Expr, args: list[Array]) -> Array:
        if not args:
            self.left_range.append(self.positions(np.True_))
            return plain_constant(tree)
        # Memory that is freed is used again while it is still in the processor's cache.
        for arg in self.plan.spent[tree]:
            self.known.pop(arg, None)
        if tree.op == "loss":
            return step_loss(tree.args[0].op, self.plan.allowances[tree], *args)
        operation, floor, silent = self.plan.steps[tree]
        self._flags.clear()
        result = reduce(operation, args) if len(args) > 1 else operation(args[0])
        if self._flags and tree is not self.plan.value:
            floor = floor or TINY
        if (
            self._flags
            or (floor and not result.min() >= floor)
            or (silent and not np.isfinite(result.sum()))
        ):
            self.left_range.append(self.positions(~np.isfinite(result) | (np.abs(result) < floor)))
        return result
