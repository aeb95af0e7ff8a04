"""What the sums and suprema need of an engine, beyond its arithmetic."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import count
from typing import TypeVar

from flint import arb, fmpq

from verisci.errors import UndecidedError
from verisci.numeric.arithmetic import Arithmetic, Ball, Value
from verisci.numeric.balls import ARB
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import Values, settle
from verisci.numeric.point import Point
from verisci.symbolic.tree import Expr, inline, variable

T = TypeVar("T")
FIRST_BITS = 96
_SPARE_BITS = 28
_MAX_BITS = 6144
_BELOW_FLOATS = arb((1, -1080))

_without_guards = lru_cache(maxsize=256)(inline)
_variable = lru_cache(maxsize=64)(variable)


class Engine:
    """An arithmetic at one precision. Sums and searches stop at the relative `tolerance`."""

    def __init__(self, arithmetic: Arithmetic, bits: int, catalogue: Catalogue) -> None:
        self.arithmetic, self.bits, self.catalogue = arithmetic, bits, catalogue
        self.zero, self.one = arithmetic.ball(fmpq(0)), arithmetic.ball(fmpq(1))

    @cached_property
    def tolerance(self) -> Ball:
        return self.power_of_half(self.bits - _SPARE_BITS)

    def power_of_half(self, exponent: int) -> Ball:
        return self.arithmetic.ball(fmpq(1, 1 << exponent))

    def formula(self, name: str, **arguments: Value) -> Value:
        """A formula at computed values, which the caller knows to lie in its domain."""
        at = Point(self.arithmetic, {})
        at.known = {_variable(name): value for name, value in arguments.items()}
        return at.value(_without_guards(self.catalogue[name].body))

    def between(self, low: Ball, high: Ball) -> Ball:
        """A ball that holds both and all between. Each engine's ball takes a centre and radius."""
        return (low + high + (high - low) * type(self.one)(0, 1)) / 2

    def centre(self, x: Ball) -> fmpq:
        """An exact point near a ball, to `bits` binary places."""
        mantissa, exponent = self.arithmetic.midpoint(x)
        places = exponent + self.bits
        return fmpq(mantissa << places if places > 0 else mantissa >> -places, 1 << self.bits)


def ask(
    question: Callable[[Point, Engine], T],
    tree: Expr,
    values: Values,
    catalogue: Catalogue,
    engine: str = "ball",
    bits: int = FIRST_BITS,
) -> T:
    """`settle`, for a question that also needs to know how far to carry its sums."""
    attempts = count()

    def attempt(at: Point) -> T:
        return question(at, Engine(at.arithmetic, bits << next(attempts), catalogue))

    return settle(attempt, tree, values, engine, bits, max_bits=_MAX_BITS)


def to_float(value: Value) -> float:
    """A value of the ball engine as a float, if the ball is narrow enough to fix one."""
    ball = ARB.ball(value)
    if ball.rel_accuracy_bits() >= 58:
        return float(ball)
    if abs(ball) < _BELOW_FLOATS:
        return 0.0
    raise UndecidedError("the value is not known to the precision of a float")


def float_of(tree: Expr, values: Values) -> float:
    return settle(lambda at: to_float(at.value(tree)), tree, values)
