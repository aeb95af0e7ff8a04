"""Correct rounding to decimal: digits are given only when the whole ball rounds to them."""

import math
from dataclasses import dataclass
from decimal import Context
from functools import lru_cache
from typing import Any, Literal

from flint import fmpq, fmpz

from verisci.errors import InputError, LimitError, UndecidedError
from verisci.numeric.arithmetic import HALF, Arithmetic, Value
from verisci.numeric.precision import bits_for

MAX_DIGITS = 10_000
DEFAULT_DIGITS = 20
_GUARD_BITS = 40
_TEN = fmpq(10)
_SMALLEST_PLAIN = -5

Direction = Literal["nearest", "up", "down"]


@dataclass(frozen=True)
class Rounded:
    """`whole` × 10^`scale`, and the unrounded value as a mantissa and a binary exponent."""

    whole: fmpz
    scale: int
    binary: tuple[int, int]
    fixed: bool = False

    @property
    def text(self) -> str:
        return decimal_text(self.whole, self.scale, fixed=self.fixed)

    @property
    def short(self) -> str:
        """The text without trailing zeros."""
        mantissa, e, exponent = self.text.partition("e")
        return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent

    @property
    def mpf(self) -> Any:
        """An ordinary mpmath number with every bit, whatever mpmath's precision is set to."""
        import mpmath

        return mpmath.mp.make_mpf(mpmath.libmp.from_man_exp(*self.binary))


@dataclass(frozen=True)
class Rounding:
    """To `digits` significant digits or, if `fixed`, decimal places. Ties go to even."""

    digits: int = DEFAULT_DIGITS
    direction: Direction = "nearest"
    fixed: bool = False

    def __post_init__(self) -> None:
        what, least = ("decimals", 0) if self.fixed else ("digits", 1)
        if not hasattr(self.digits, "__index__") or self.digits < least:
            raise InputError(f"{what} must be a whole number of at least {least}")
        if self.digits > MAX_DIGITS:
            raise LimitError(f"{what} is past the limit of {MAX_DIGITS:,}")
        if self.direction not in ("nearest", "up", "down"):
            raise InputError(f"round nearest, up or down, not {self.direction!r}")
        object.__setattr__(self, "digits", int(self.digits))

    @property
    def bits(self) -> int:
        """The precision to try first."""
        return bits_for(self.digits) + _GUARD_BITS

    def apply(self, arithmetic: Arithmetic, value: Value) -> Rounded:
        """Use inside the arithmetic's precision. UndecidedError if the ball is too wide."""
        sign = arithmetic.sign(value)
        binary = arithmetic.midpoint(arithmetic.ball(value))
        leading = _least_decimal_exponent(binary[0].bit_length() + binary[1]) if sign else 0
        if self.fixed:
            if leading > MAX_DIGITS:
                raise LimitError(f"the value has over {MAX_DIGITS:,} digits before the point")
            scale = -self.digits
            return Rounded(
                self._whole(arithmetic, _shift(arithmetic, value, scale)), scale, binary, True
            )
        if sign == 0:
            return Rounded(fmpz(0), 0, binary)
        # The exponent was read off the midpoint, which is sound only for a narrow ball.
        ball = arithmetic.ball(value)
        if sign is None or not ball / ball > HALF:
            raise UndecidedError("the value cannot be told apart from 0")
        limit, scale = _power_of_ten(self.digits), leading - self.digits + 1
        while True:
            scaled = _shift(arithmetic, value, scale)
            if not abs(arithmetic.ball(scaled)) > limit:
                whole = self._whole(arithmetic, scaled)
                if abs(whole) < limit:
                    return Rounded(whole, scale, binary)
                if abs(whole) == limit:
                    return Rounded(whole // 10, scale + 1, binary)
            scale += 1

    def _whole(self, arithmetic: Arithmetic, scaled: Value) -> fmpz:
        try:
            if self.direction == "up":
                return arithmetic.ceil(scaled).p
            if self.direction == "down":
                return arithmetic.floor(scaled).p
            raised = arithmetic.add(scaled, HALF)
            whole = arithmetic.floor(raised).p
            is_tie = arithmetic.ceil(raised) == whole
            return whole - whole % 2 if is_tie else whole
        except UndecidedError:
            raise UndecidedError("the value lies too close to a rounding boundary") from None


def decimal_text(whole: fmpz, scale: int, *, fixed: bool = False) -> str:
    """`whole` × 10^`scale` with all of its digits; in scientific form if very large or small."""
    sign, digits = "-" if whole < 0 else "", str(abs(whole))
    leading = scale + len(digits) - 1
    if not fixed and (scale > 0 or leading < _SMALLEST_PLAIN):
        point = "." if digits[1:] else ""
        return f"{sign}{digits[0]}{point}{digits[1:]}e{'+' if leading > 0 else ''}{fmpz(leading)}"
    if not scale:
        return sign + digits
    digits = digits.zfill(1 - scale)
    return f"{sign}{digits[:scale]}.{digits[scale:]}"


@lru_cache(maxsize=256)
def _power_of_ten(exponent: int) -> fmpq:
    return _TEN**exponent


def _shift(arithmetic: Arithmetic, value: Value, scale: int) -> Value:
    """value / 10^scale."""
    if abs(scale) <= 2 * MAX_DIGITS:
        return arithmetic.mul(value, _power_of_ten(-scale))
    if type(value) is fmpq:
        return value / _TEN**scale
    if scale < 0:
        return arithmetic.mul(value, arithmetic.pow(_TEN, fmpq(-scale)))
    return arithmetic.div(value, arithmetic.pow(_TEN, fmpq(scale)))


def _least_decimal_exponent(bit_length: int) -> int:
    """At most floor(log10 x), for any x over half of a number with this many bits."""
    if abs(bit_length) < 1 << 40:
        return math.floor((bit_length - 2) * math.log10(2) - 0.01)
    context = Context(prec=bit_length.bit_length() // 3 + 10)
    return math.floor(context.multiply(context.log10(2), bit_length - 2)) - 1
