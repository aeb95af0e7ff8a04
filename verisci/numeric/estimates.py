"""The mpmath engine: each number carries an estimate of its error, which shows cancellation.

No Arb routine is used, so this engine is an independent check on the other. Its errors are
generous estimates and not proofs.
"""

from __future__ import annotations

from typing import Any

from flint import fmpq, fmpz
from mpmath import MPContext

from verisci.errors import UndecidedError
from verisci.numeric.arithmetic import Arithmetic
from verisci.numeric.precision import working_precision
from verisci.symbolic import normal
from verisci.symbolic.functions import FUNCTIONS

mp = MPContext()
# Past this, exp(-x) and erfc(x) are only bounded: their exponents would take long to compute.
_FAR_TAIL = mp.ldexp(1, 3400)


def _imprecise() -> UndecidedError:
    return UndecidedError("too many digits cancel")


class Estimate:
    """A value and a bound on its error, with the operators of a ball."""

    __slots__ = ("error", "value")

    def __init__(self, value: Any, inherited: Any = 0) -> None:
        self.value = value
        self.error = inherited + mp.ldexp(abs(value), 4 - mp.prec)

    @staticmethod
    def of(x: Estimate | fmpq | int) -> Estimate:
        if isinstance(x, Estimate):
            return x
        return Estimate(_rounded(x) if isinstance(x, int) else _rounded(x.p) / _rounded(x.q))

    def __neg__(self) -> Estimate:
        return Estimate(-self.value, self.error)

    def __abs__(self) -> Estimate:
        return Estimate(abs(self.value), self.error)

    def __add__(self, other: Any) -> Estimate:
        other = Estimate.of(other)
        return Estimate(self.value + other.value, self.error + other.error)

    def __sub__(self, other: Any) -> Estimate:
        return self + -Estimate.of(other)

    def __mul__(self, other: Any) -> Estimate:
        other = Estimate.of(other)
        spread = abs(self.value) * other.error + (abs(other.value) + other.error) * self.error
        return Estimate(self.value * other.value, spread)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Estimate:
        other = Estimate.of(other)
        least = abs(other.value) - other.error
        if least <= 0:
            raise _imprecise()
        quotient = self.value / other.value
        return Estimate(quotient, (self.error + abs(quotient) * other.error) / least)

    def __gt__(self, other: Any) -> bool:
        other = Estimate.of(other)
        return bool(self.value - other.value > self.error + other.error)

    def __lt__(self, other: Any) -> bool:
        return Estimate.of(other) > self

    def __eq__(self, other: object) -> bool:
        return not self.error and bool(self.value == other)

    def is_finite(self) -> bool:
        return bool(mp.isfinite(self.value) and mp.isfinite(self.error))


def _rounded(whole: fmpz | int) -> Any:
    """Cut the low bits first: mpmath strips a long run of zero bits in quadratic time."""
    spare = max(0, whole.bit_length() - mp.prec - 8)
    return mp.mpf((int(whole >> spare), spare))


class MpmathArithmetic(Arithmetic):
    spare_bits = (8_000, 40_000)

    def precision(self, bits: int) -> working_precision:
        return working_precision(bits, mp)

    def from_rational(self, value: fmpq) -> Estimate:
        return Estimate.of(value)

    def pi(self) -> Estimate:
        return Estimate(+mp.pi)

    def primitive(self, name: str, x: Estimate) -> Estimate:
        if name in ("erfinv", "erfcinv"):
            return _inverse(name, x)
        if (name == "exp" and x < 0) or (name == "erfc" and x > 0):
            if abs(x.value) - x.error > _FAR_TAIL:
                return Estimate(mp.zero, mp.exp(-_FAR_TAIL))
        elif FUNCTIONS[name].oscillating and x.error > 2**-10:
            raise _imprecise()
        if name not in ("log", "sqrt", "acosh", "atan", "loggamma") and x.error > _FAR_TAIL:
            raise _imprecise()
        low, value, high = (_real(name, x.value + step * x.error) for step in (-1, 0, 1))
        return Estimate(value, 2 * max(abs(low - value), abs(high - value)))

    def midpoint(self, x: Estimate) -> tuple[int, int]:
        negative, mantissa, exponent, _ = x.value._mpf_
        return -int(mantissa) if negative else int(mantissa), int(exponent)

    def unique_floor(self, x: Estimate) -> fmpz | None:
        if x.error >= 1:
            return None
        low, high = mp.floor(x.value - x.error), mp.floor(x.value + x.error)
        return fmpz(int(low)) if low == high else None


def _real(name: str, x: Any) -> Any:
    try:
        if name == "erfc":
            return normal.erfc(mp, x)
        result = getattr(mp, FUNCTIONS[name].name_in("mpmath"))(x)
    except ValueError:  # a pole of gamma
        raise _imprecise() from None
    if not isinstance(result, mp.mpf) or not mp.isfinite(result):
        raise _imprecise()
    return result


def _inverse(name: str, y: Estimate) -> Estimate:
    """Newton's method is slow, so the error comes from the slope and not from two more runs."""
    if name == "erfinv":
        if not abs(y) < fmpq(3, 4):
            raise _imprecise()
        return Estimate(normal.erfinv(mp, y.value), 2 * y.error)
    if not y.value > 4 * y.error:
        raise _imprecise()
    x = normal.erfcinv(mp, y.value)
    # erfc(x) < exp(-x²)/(x√π) bounds the slope by 1/(2xy).
    return Estimate(x, y.error / (y.value * x))


MPMATH = MpmathArithmetic()
