"""Arithmetic that stays exact while it can, over the balls of any engine.

A value is an exact `fmpq`, a ball, or a `Near`: an exact centre plus a small ball. The last keeps
Φ(700) apart from 1, so that 1 - Φ(700) costs no more precision than Φ(-700).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq, fmpz

from verisci.errors import LimitError, UndecidedError

# An arb, or anything with its operators; `<` and `>` are true only when certain.
Ball: TypeAlias = Any

ZERO, HALF, ONE, TWO = fmpq(0), fmpq(1, 2), fmpq(1), fmpq(2)
SMALL = fmpq(1, 1024)
MAX_EXACT_BITS = 1 << 22
MAX_EXPONENTIAL_ARGUMENT = fmpq(fmpz(10) ** 1000)


class Near(NamedTuple):
    centre: fmpq
    offset: Ball


# An fmpq, a Near or a Ball.
Value: TypeAlias = Any


class Arithmetic(ABC):
    """Subclasses supply the balls. Operands are taken to lie in each operation's domain."""

    # How far past the first precision a search may go: with costly functions, and without.
    spare_bits: tuple[int, int]

    @abstractmethod
    def precision(self, bits: int) -> AbstractContextManager[None]: ...

    @abstractmethod
    def from_rational(self, value: fmpq) -> Ball: ...

    @abstractmethod
    def pi(self) -> Ball: ...

    @abstractmethod
    def primitive(self, name: str, x: Ball) -> Ball:
        """A function of the language other than the normal ones, or erfinv or erfcinv."""

    @abstractmethod
    def midpoint(self, x: Ball) -> tuple[int, int]:
        """The ball's centre, as a mantissa and a binary exponent."""

    @abstractmethod
    def unique_floor(self, x: Ball) -> fmpz | None:
        """The floor, if it is the same throughout the ball."""

    def ball(self, x: Value) -> Ball:
        if type(x) is fmpq:
            return self.from_rational(x)
        return x.offset + self.from_rational(x.centre) if type(x) is Near else x

    def sign(self, x: Value) -> int | None:
        x = x.centre if type(x) is Near else x
        return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None

    def is_small(self, x: Value) -> bool:
        return bool(abs(x if type(x) is not Near else self.ball(x)) < SMALL)

    def near(self, centre: fmpq, offset: Ball) -> Value:
        if not centre:
            return offset
        rounded = self.from_rational(centre)
        if abs(offset) * 1024 < abs(rounded) and centre.height_bits() <= MAX_EXACT_BITS:
            return Near(centre, offset)
        return rounded + offset

    def exact(self, x: fmpq) -> Value:
        return x if x.height_bits() <= MAX_EXACT_BITS else self.from_rational(x)

    def neg(self, x: Value) -> Value:
        return Near(-x.centre, -x.offset) if type(x) is Near else -x

    def add(self, x: Value, y: Value) -> Value:
        if type(y) is fmpq:
            x, y = y, x
        if type(y) is fmpq:
            return self.exact(x + y)
        centre, offset = y if type(y) is Near else (ZERO, y)
        if type(x) is fmpq:
            return self.near(centre + x, offset)
        if type(x) is Near:
            return self.near(centre + x.centre, offset + x.offset)
        return self.near(centre, offset + x)

    def sub(self, x: Value, y: Value) -> Value:
        return self.add(x, self.neg(y))

    def mul(self, x: Value, y: Value) -> Value:
        if type(y) is fmpq:
            x, y = y, x
        if type(y) is fmpq:
            return self.exact(x * y)
        if type(x) is fmpq and not x:
            return ZERO
        if type(y) is Near and type(x) is fmpq:
            return self.near(x * y.centre, self.ball(x) * y.offset)
        if type(y) is Near and type(x) is Near:
            offset = self.ball(x.centre) * y.offset + x.offset * self.ball(y)
            return self.near(x.centre * y.centre, offset)
        return self.ball(x) * self.ball(y)

    def div(self, x: Value, y: Value) -> Value:
        if type(y) is Near:
            inverse = 1 / y.centre
            return self.mul(x, self.near(inverse, -y.offset * self.ball(inverse) / self.ball(y)))
        return self.mul(x, (ONE if type(y) is fmpq else self.ball(ONE)) / y)

    def pow(self, base: Value, exponent: Value) -> Value:
        whole = int(exponent.p) if type(exponent) is fmpq and exponent.q == 1 else None
        if whole is not None and type(base) is fmpq:
            if base.height_bits() * abs(whole) <= MAX_EXACT_BITS:
                return base**whole
        elif whole is not None and abs(whole) <= 64:
            result = ONE
            for bit in f"{abs(whole):b}":
                result = self.mul(result, result)
                result = self.mul(result, base) if bit == "1" else result
            return result if whole >= 0 else self.div(ONE, result)
        sign = self.sign(base)
        if sign == 0 and self.sign(exponent) is not None:
            return ZERO if self.sign(exponent) else ONE
        if not sign or (sign < 0 and whole is None):
            raise UndecidedError("the sign of the base of a power is not known")
        size = self.exp(self.mul(exponent, self.log(self.abs(base))))
        return self.neg(size) if sign < 0 and whole is not None and whole % 2 else size

    def abs(self, x: Value) -> Value:
        sign = self.sign(x)
        return abs(x) if sign is None else self.neg(x) if sign < 0 else x

    def max(self, x: Value, y: Value) -> Value:
        sign = self.sign(self.sub(x, y))
        if sign is not None:
            return x if sign > 0 else y
        x, y = self.ball(x), self.ball(y)
        return (x + y + abs(x - y)) / 2

    def min(self, x: Value, y: Value) -> Value:
        return self.neg(self.max(self.neg(x), self.neg(y)))

    def floor(self, x: Value) -> Value:
        if type(x) is fmpq:
            return fmpq(x.floor())
        if type(x) is Near and x.centre.q == 1 and abs(x.offset) < 1:
            sign = self.sign(x.offset)
            whole = None if sign is None else x.centre - int(sign < 0)
        else:
            whole = self.unique_floor(self.ball(x))
        if whole is None:
            raise UndecidedError("a value lies too close to a whole number")
        return fmpq(whole)

    def ceil(self, x: Value) -> Value:
        return -self.floor(self.neg(x))

    def exp(self, x: Value) -> Value:
        if self.is_small(x):
            return self.add(ONE, self.plain("expm1", x))
        return self.plain("exp", x)

    def expm1(self, x: Value) -> Value:
        return self.sub(self.exp(x), ONE) if self.ball(x) < -1 else self.plain("expm1", x)

    def log(self, x: Value) -> Value:
        excess = self.sub(x, ONE)
        return self.plain("log1p", excess) if self.is_small(excess) else self.plain("log", x)

    def log1p(self, x: Value) -> Value:
        return self.log(self.add(ONE, x))

    def sqrt(self, x: Value) -> Value:
        if type(x) is fmpq and x.p.is_square() and x.q.is_square():
            return x.sqrt()
        root, excess = self.plain("sqrt", x), self.sub(x, ONE)
        return self.add(ONE, self.div(excess, root + 1)) if self.is_small(excess) else root

    def acosh(self, x: Value) -> Value:
        excess = self.sub(x, ONE)
        if not self.is_small(excess):
            return self.plain("acosh", x)
        return self.log(self.add(x, self.sqrt(self.mul(excess, self.add(x, ONE)))))

    def asin(self, x: Value) -> Value:
        shortfall = self.sub(ONE, self.abs(x))
        if not self.is_small(shortfall):
            return self.plain("asin", x)
        angle = self.plain("asin", self.sqrt(self.mul(HALF, shortfall)))
        return self.mul(fmpq(self.sign(x)), self.sub(self.pi() / 2, self.mul(TWO, angle)))

    def cos(self, x: Value) -> Value:
        return self._even("cos", "sin", -TWO, x)

    def cosh(self, x: Value) -> Value:
        return self._even("cosh", "sinh", TWO, x)

    def _even(self, name: str, partner: str, scale: fmpq, x: Value) -> Value:
        if not self.is_small(x):
            return self.plain(name, x)
        half = self.plain(partner, self.mul(x, HALF))
        return self.add(ONE, self.mul(scale, self.mul(half, half)))

    def tanh(self, x: Value) -> Value:
        if not self.ball(self.abs(x)) > 4:
            return self.plain("tanh", x)
        tail = self.exp(self.mul(-TWO, self.abs(x)))
        return self.mul(fmpq(self.sign(x)), self.div(self.sub(ONE, tail), self.add(ONE, tail)))

    def erf(self, x: Value) -> Value:
        return self.sub(ONE, self.erfc(x)) if abs(self.ball(x)) > 2 else self.plain("erf", x)

    def erfc(self, x: Value) -> Value:
        if self.is_small(x):
            return self.sub(ONE, self.plain("erf", x))
        if self.sign(x) == -1:
            return self.sub(TWO, self.plain("erfc", self.neg(x)))
        return self.plain("erfc", x)

    def Phi(self, x: Value) -> Value:
        return self.mul(HALF, self.erfc(self.div(x, -self.plain("sqrt", TWO))))

    def phi(self, x: Value) -> Value:
        return self.div(self.exp(self.mul(-HALF, self.mul(x, x))), self.sqrt(2 * self.pi()))

    def Phi_inv(self, p: Value) -> Value:
        twice, root = self.mul(TWO, p), self.plain("sqrt", TWO)
        rough = self.ball(twice)
        if rough < HALF:
            return -root * self.primitive("erfcinv", rough)
        if rough > 3 * HALF:
            return root * self.plain("erfcinv", self.sub(TWO, twice))
        return self.mul(root, self.plain("erfinv", self.sub(twice, ONE)))

    def gamma(self, x: Value) -> Value:
        if type(x) is fmpq and x.q == 1 and x < 10_000:
            return fmpq(fmpz.fac_ui(int(x.p) - 1))
        return self.plain("gamma", x)

    def plain(self, name: str, x: Value) -> Value:
        """The engine's own function, with no rearranging."""
        if type(x) is fmpq and x in _ZEROS.get(name, ()):
            return ZERO
        ball = self.ball(x)
        if name in _EXPONENTIAL and _EXPONENTIAL[name](ball) > MAX_EXPONENTIAL_ARGUMENT:
            raise LimitError("a power is past the limit: its logarithm may be at most ±1e1000")
        return self.primitive(name, ball)

    def apply(self, name: str, x: Value) -> Value:
        """Any function of the language."""
        method = getattr(self, name, None)
        return method(x) if method else self.plain(name, x)


_ODD = ("sin", "tan", "asin", "atan", "sinh", "tanh", "erf", "erfinv")
_ZEROS = {"loggamma": (1, 2), **dict.fromkeys((*_ODD, "expm1", "log1p"), (0,))}
_EXPONENTIAL: dict[str, Callable[[Ball], Ball]] = {
    **dict.fromkeys(("exp", "expm1"), lambda x: x),
    **dict.fromkeys(("sinh", "cosh", "gamma"), abs),
}
