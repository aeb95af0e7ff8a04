"""The ball engine: Arb, whose every result encloses the truth."""

from collections.abc import Mapping

from flint import arb, fmpq, fmpz

from verisci.numeric.arithmetic import Arithmetic
from verisci.numeric.point import Point
from verisci.numeric.precision import working_precision
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.tree import Expr

_METHODS = {name: function.name_in("arb") for name, function in FUNCTIONS.items()}


class ArbArithmetic(Arithmetic):
    spare_bits = (40_000, 1 << 20)

    def precision(self, bits: int) -> working_precision:
        return working_precision(bits)

    def from_rational(self, value: fmpq) -> arb:
        return arb(value)

    def pi(self) -> arb:
        return arb.pi()

    def primitive(self, name: str, x: arb) -> arb:
        if name == "erfc" and x > 1000:
            # Out here Arb's own bound for an inexact argument swamps the value.
            return x.lower().erfc().union(x.upper().erfc())
        if name in ("expm1", "sinh", "tanh") and abs(x) < _NEGLIGIBLE:
            # Arb gives these only 28 bits when the exponent itself is huge.
            return x + arb(0, x.abs_upper() ** 2)
        return getattr(x, _METHODS.get(name, name))()

    def midpoint(self, x: arb) -> tuple[int, int]:
        mantissa, exponent = x.mid().man_exp()
        return int(mantissa), int(exponent)

    def unique_floor(self, x: arb) -> fmpz | None:
        # An exact power of two may be far too long to write out.
        if not abs(x) < _LONGEST_INTEGER:
            return None
        return x.floor().unique_fmpz()


_LONGEST_INTEGER = arb((1, 1 << 22))
_NEGLIGIBLE = arb((1, -1 << 30))
ARB = ArbArithmetic()


def enclose(tree: Expr, values: Mapping[str, Expr], bits: int) -> fmpq | arb:
    """The exact value or a ball around it, in one pass; UndecidedError if `bits` are too few."""
    with working_precision(bits):
        value = Point(ARB, values).value(tree)
        return value if type(value) is fmpq else ARB.ball(value)
