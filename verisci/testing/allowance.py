"""The certified value of a formula, and how far from it careful float64 code may land.

Careful code holds each step to a small relative error in its distance from the nearest of -1, 0, 1
and 2, and loses what underflows. Those errors, and the same in each real input, are carried through
the formula as written. So ill conditioning is excused, but forming 1 - p is not.
"""

import math
import sys
from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from verisci.errors import InputError, UndecidedError
from verisci.numeric.arithmetic import Value
from verisci.numeric.balls import ARB
from verisci.numeric.evaluate import settle
from verisci.numeric.point import Point
from verisci.symbolic.functions import FUNCTIONS, requirement
from verisci.symbolic.tree import Expr, node, number

STEP_ERROR = 1e-13
_EXACT, _UNDERFLOW = arb(0), arb(sys.float_info.min)
# Past these, whether plain arithmetic overflows depends on how it is arranged.
_SMALLEST, _LARGEST = arb(1e-303), arb(1e303)
_ANCHORS = (fmpq(-1), fmpq(1), fmpq(2))
_ARITHMETIC = frozenset({"mul", "div", "pow"})


class Reference(NamedTuple):
    """`value` is the float64 nearest the truth, and is the truth itself if `exact`."""

    value: float
    allowed: float
    exact: bool = False


class _Unfair(Exception):
    """Rounding alone could take careful code out of the domain, or out of float64."""


def reference(
    tree: Expr, values: Mapping[str, float], step_error: float = STEP_ERROR, *, binary: bool = False
) -> Reference | None:
    """None where the tree has no value or float64 code cannot be held to one.

    A float means its shortest decimal, or with `binary` its exact value. An int has no error.
    """
    exact = {name: number(Fraction(x if binary else repr(x))) for name, x in values.items()}
    whole = {name for name, x in values.items() if isinstance(x, int)}

    def question(at: Point) -> Reference:
        value = at.value(tree)
        error = _Errors(at, whole, arb(step_error)).of(tree) + step_error * _size(value)
        if not _size(value) + error < _LARGEST:
            raise _Unfair
        if at.settled is not None:
            at.settle(tree)
        nearest, is_exact = _nearest_double(at.value(tree))
        return Reference(nearest, _rounded_up(float(error.upper())), is_exact)

    try:
        return settle(question, tree, exact, bits=128, max_bits=1024)
    except (_Unfair, InputError, UndecidedError):
        return None


def is_clear(condition: Expr, values: Mapping[str, float]) -> bool:
    """Whether careful code is sure to decide the condition rightly."""
    truth = reference(node("piecewise", 1, condition, 0), values)
    return truth is not None and truth.allowed < 1


def _rounded_up(bound: float) -> float:
    """To four bits, so that no case depends on the last bits of a bound."""
    mantissa, exponent = math.frexp(bound)
    return math.ldexp(math.ceil(mantissa * 16), exponent - 4)


def _size(value: Value) -> arb:
    return ARB.ball(value).abs_upper()


def _nearest_double(value: Value) -> tuple[float, bool]:
    if isinstance(value, fmpq):
        nearest = int(value.p) / int(value.q)
        return nearest, fmpq(*nearest.as_integer_ratio()) == value
    ball = ARB.ball(value)
    if ball.abs_upper() < arb((1, -1076)):
        return 0.0, False
    if ball.rel_accuracy_bits() > 60:
        ends = (end.man_exp() for end in (ball.lower(), ball.upper()))
        low, high = (float(int(digits) * Fraction(2) ** int(power)) for digits, power in ends)
        if low == high:
            return low, False
    raise UndecidedError("the nearest float64 is not known")


class _Errors:
    def __init__(self, at: Point, whole: Collection[str], step_error: arb) -> None:
        self._at, self._whole, self._step_error = at, frozenset(whole), step_error
        self._known: dict[Expr, arb] = {}
        self._doubts: dict[Expr, bool] = {}

    def of(self, tree: Expr) -> arb:
        if tree not in self._known:
            error = self._compute(tree).abs_upper()
            if not error.is_finite():
                raise _Unfair
            self._known[tree] = error
        return self._known[tree]

    def _compute(self, tree: Expr) -> arb:
        op, value = tree.op, self._at.value(tree)
        if op == "num" and tree.value.denominator.bit_count() == 1:
            return _EXACT
        if not tree.args:
            return _EXACT if tree.value in self._whole else self._step_error * _size(value)
        if op == "piecewise":
            return self._branches(tree)
        if self._doubtful(requirement(tree)):
            raise _Unfair
        if op in ("call", "neg", "abs"):
            return self.of(tree.args[0])
        if op in ("floor", "ceil") and tree.variables <= self._whole:
            return _EXACT
        if op in ("floor", "ceil", "min", "max"):
            return self._inherited(tree)
        size = _size(value)
        if op in _ARITHMETIC and self._leaves_range(tree, size):
            raise _Unfair
        distance = size if size < 0.5 else min(_size(ARB.sub(value, x)) for x in _ANCHORS)
        own = self._step_error * distance
        return self._inherited(tree) + own + (_EXACT if size.is_zero() else _UNDERFLOW)

    def _leaves_range(self, tree: Expr, size: arb) -> bool:
        """Whether a product of numbers within the range of float64 lies outside it."""
        if tree.op == "pow" and tree.args[1].variables:
            return False
        sizes = [_size(self._at.value(arg)) for arg in tree.args]
        return not _SMALLEST < size < _LARGEST and all(_SMALLEST < s < _LARGEST for s in sizes)

    def _inherited(self, tree: Expr) -> arb:
        """How far the operands' errors can move the result."""
        op, value = tree.op, self._at.value(tree)
        operands = [self._at.value(arg) for arg in tree.args]
        errors = [self.of(arg) for arg in tree.args]
        if op in ("add", "sub"):
            return errors[0] + errors[1]
        if op == "mul":
            return errors[0] * (_size(operands[1]) + errors[1]) + errors[1] * _size(operands[0])
        if op == "div":
            least = ARB.ball(operands[1]).abs_lower() - errors[1]
            return (errors[0] + _size(value) * errors[1]) / least
        if op in ("min", "max"):
            gaps = [ARB.ball(ARB.sub(operand, value)).abs_lower() for operand in operands]
            return sum((e for e, gap in zip(errors, gaps, strict=True) if not gap > e), _EXACT)
        total = _EXACT
        for index, error in enumerate(errors):
            if error.is_zero():
                continue
            if op in ("sin", "cos"):
                return error
            change = _EXACT
            for shift in (error, -error):
                moved = [ARB.add(x, shift) if i == index else x for i, x in enumerate(operands)]
                result = ARB.apply(op, moved[0]) if op in FUNCTIONS else ARB.pow(*moved)
                change = change.max(_size(ARB.sub(result, value)))
            total += change
        return total

    def _branches(self, tree: Expr) -> arb:
        """Where rounding could choose another branch, that branch is allowed too."""
        value, error = self._at.value(tree), _EXACT
        for branch, test in zip(tree.args[::2], [*tree.args[1::2], None], strict=True):
            doubtful = test is not None and self._doubtful(test)
            if test is None or doubtful or self._at.holds(test):
                gap = ARB.sub(self._at.value(branch), value)
                taken = self._at.value(branch) is value
                error = error.max(self.of(branch) + (_EXACT if taken else _size(gap)))
                if not doubtful:
                    break
        return error

    def _doubtful(self, condition: Expr) -> bool:
        """Whether rounding could change the truth of a condition."""
        if condition not in self._doubts:
            self._doubts[condition] = self._decide_doubt(condition)
        return self._doubts[condition]

    def _decide_doubt(self, condition: Expr) -> bool:
        op, parts = condition.op, condition.args
        if op in ("and", "or"):
            doubted = False
            for part in parts:
                if self._doubtful(part):
                    doubted = True
                elif self._at.holds(part) == (op == "or"):
                    return False
            return doubted
        if op == "integer" or condition.variables <= self._whole:
            return False
        if not any(part.args for part in parts):
            return False
        error = sum(map(self.of, parts), _EXACT)
        gap = ARB.ball(ARB.sub(*map(self._at.value, parts))).abs_lower()
        return not (error.is_zero() or gap > error)
