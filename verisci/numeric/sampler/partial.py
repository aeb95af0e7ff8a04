"""A point whose variables are given values one at a time."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from flint import fmpq

from verisci.errors import InputError, UndecidedError
from verisci.numeric.arithmetic import Near
from verisci.numeric.balls import ARB
from verisci.numeric.evaluate import settle
from verisci.numeric.point import Point
from verisci.numeric.sampler.scales import Mark, rational
from verisci.symbolic.tree import Expr, substitute

T = TypeVar("T")
BITS = 128
_MAX_BITS = 1024
_PLAIN_BITS = 200


class Partial:
    """Each question gets None where it has no answer, or none that comes cheaply.

    Use it at a working precision of BITS.
    """

    def __init__(self) -> None:
        self.values: dict[str, Expr] = {}
        self._point = Point(ARB, self.values)

    def extended(self, name: str, value: Expr) -> "Partial":
        longer = Partial()
        longer.values.update(self.values)
        longer.values[name] = value
        longer._point.known.update(self._point.known)
        longer._point.truths.update(self._point.truths)
        return longer

    def meets(self, conditions: Iterable[Expr]) -> bool:
        return all(self._holds(condition) for condition in conditions)

    def order(self, relation: Expr) -> int | None:
        return self._ask(lambda at: at.order(*relation.args), relation)

    def mark(self, tree: Expr, *, closed: bool = True) -> Mark | None:
        found = self._ask(lambda at: _size(at, tree), tree)
        if found is None:
            return None
        size, exact = found
        if exact and tree.op not in ("num", "var") and size.height_bits() <= _PLAIN_BITS:
            return Mark(Mark.of(size).tree, size, True, closed)
        constant = self.values[tree.value] if tree.op == "var" else substitute(tree, self.values)
        return Mark(constant, size, exact, closed)

    def _holds(self, condition: Expr) -> bool | None:
        return self._ask(lambda at: at.holds(condition), condition)

    def _ask(self, question: Callable[[Point], T], tree: Expr) -> T | None:
        try:
            try:
                return question(self._point)
            except UndecidedError:
                return settle(question, tree, self.values, bits=2 * BITS, max_bits=_MAX_BITS)
        except (InputError, UndecidedError):
            return None


def _size(at: Point, tree: Expr) -> tuple[fmpq, bool]:
    value = at.value(tree)
    if type(value) is fmpq:
        return value, True
    centre, ball = value if isinstance(value, Near) else (fmpq(0), value)
    if ball.rel_accuracy_bits() >= 100:
        return centre + rational(ball), False
    if at.settle(tree):
        return _size(at, tree)
    raise UndecidedError("a bound is not known closely enough")
