"""Intervals by their ends, which may be open or infinite. Arb is asked only about points.

Each operation encloses its results at the points where it has one, and ignores the others.
"""

from __future__ import annotations

from collections.abc import Callable
from math import factorial
from typing import NamedTuple

from flint import arb, fmpq

from verisci.symbolic.algebra.forms import Exponent, Signs, rational

INF, MINUS_INF, NOUGHT = arb("inf"), arb("-inf"), arb(0)


class Interval(NamedTuple):
    """The ends are exact."""

    lo: arb
    hi: arb
    lo_open: bool = False
    hi_open: bool = False

    @property
    def signs(self) -> Signs:
        has_zero = (self.lo < 0 or (self.lo == 0 and not self.lo_open)) and (
            self.hi > 0 or (self.hi == 0 and not self.hi_open)
        )
        return frozenset([-1] * (self.lo < 0) + [0] * has_zero + [1] * (self.hi > 0))

    @property
    def bounded(self) -> bool:
        return bool(self.lo.is_finite() and self.hi.is_finite())

    def negated(self) -> Interval:
        return Interval(
            self.hi.neg(exact=True), self.lo.neg(exact=True), self.hi_open, self.lo_open
        )

    def plus(self, other: Interval) -> Interval:
        return Interval(
            _below(self.lo + other.lo),
            _above(self.hi + other.hi),
            self.lo_open or other.lo_open,
            self.hi_open or other.hi_open,
        )

    def times(self, other: Interval) -> Interval:
        a, b = self, other
        if a.lo < 0:
            negative = a.negated().meet(FROM_ZERO).times(b).negated()
            return negative.hull(a.meet(FROM_ZERO).times(b)) if a.hi > 0 else negative
        if b.lo < 0:
            return b.times(a)
        if a.hi == 0 or b.hi == 0:
            return Interval(NOUGHT, NOUGHT)
        touches_zero = (a.lo == 0 and not a.lo_open) or (b.lo == 0 and not b.lo_open)
        lo_open = (a.lo_open or b.lo_open) and not touches_zero
        return Interval((a.lo * b.lo).lower(), _above(a.hi * b.hi), lo_open, a.hi_open or b.hi_open)

    def hull(self, other: Interval) -> Interval:
        low = self if (self.lo, self.lo_open) < (other.lo, other.lo_open) else other
        high = self if (self.hi, other.hi_open) > (other.hi, self.hi_open) else other
        return Interval(low.lo, high.hi, low.lo_open, high.hi_open)

    def meet(self, other: Interval) -> Interval:
        """The intersection; or, if there is none, `other`, which encloses it as well."""
        low = self if (self.lo, self.lo_open) > (other.lo, other.lo_open) else other
        high = self if (self.hi, other.hi_open) < (other.hi, self.hi_open) else other
        if low.lo > high.hi or (low.lo == high.hi and (low.lo_open or high.hi_open)):
            return other
        return Interval(low.lo, high.hi, low.lo_open, high.hi_open)

    def power(self, e: Exponent) -> Interval:
        if e == 1:
            return self
        if e.denominator == 1 and self.lo < 0:
            mirrored = self.negated().meet(FROM_ZERO).power(e)
            mirrored = mirrored.negated() if e % 2 else mirrored
            return mirrored.hull(self.meet(FROM_ZERO).power(e)) if self.hi > 0 else mirrored
        scope = FROM_ZERO if e > 0 else ABOVE_ZERO
        return self.image(lambda x: power(x, e), scope, scope, rising=e > 0)

    def image(
        self, f: Callable[[arb], arb], domain: Interval, values: Interval, *, rising: bool = True
    ) -> Interval:
        """Under a strictly monotone function that maps `domain` into `values`."""
        x = self.meet(domain)
        ends = [(x.lo, x.lo_open, domain.lo), (x.hi, x.hi_open, domain.hi)]
        (a, a_open, a_edge), (b, b_open, b_edge) = ends if rising else ends[::-1]
        lo = values.lo if a == a_edge else _below(f(a))
        hi = values.hi if b == b_edge else _above(f(b))
        return Interval(lo, hi, a_open, b_open).meet(values)


def _below(x: arb) -> arb:
    return x.lower() if x.is_finite() else MINUS_INF


def _above(x: arb) -> arb:
    return x.upper() if x.is_finite() else INF


def around(ball: arb) -> Interval:
    return Interval(_below(ball), _above(ball))


REALS = Interval(MINUS_INF, INF, True, True)
FROM_ZERO, ABOVE_ZERO = Interval(NOUGHT, INF, False, True), Interval(NOUGHT, INF, True, True)
UNIT, SIGNED_UNIT = Interval(NOUGHT, arb(1), True, True), Interval(arb(-1), arb(1))


def power(x: arb, e: Exponent) -> arb:
    """An exact exponent keeps roots such as √4 exact, but is slow when it is long."""
    q = rational(e)
    return x ** (q if q.height_bits() < 64 else arb(q))


def tail(x: arb) -> arb:
    return (x / arb(2).sqrt()).erfc() / 2


def quantile(p: arb) -> arb:
    return (2 * p).erfcinv() * arb(2).sqrt()


def mills(x: arb) -> arb:
    if x > 8:
        return (x * x / 2).hypgeom_u(arb(0.5), arb(0.5)) / arb(2).sqrt()
    return tail(x) * (x * x / 2).exp() * (2 * arb.pi()).sqrt()


def psi(x: arb, order: int) -> arb:
    if order < 2:
        return x.digamma() if order else x.lgamma()
    return arb(order).zeta(x) * ((-1) ** order * factorial(order - 1))


def psi_image(u: Interval, order: int) -> Interval:
    def f(x: arb) -> arb:
        return psi(x, order)

    if order == 1:
        return u.image(f, ABOVE_ZERO, REALS)
    if order:
        values = ABOVE_ZERO.negated() if order % 2 else ABOVE_ZERO
        return u.image(f, ABOVE_ZERO, values, rising=bool(order % 2))
    # log Γ falls to −0.12148… at 1.4616…, and then rises.
    values = Interval(arb(-0.1215), INF, True, True)
    falling, rising = u.image(f, ABOVE_ZERO, values, rising=False), u.image(f, ABOVE_ZERO, values)
    if u.hi < 1.4616 or u.lo > 1.4617:
        return falling if u.hi < 1.4616 else rising
    return Interval(values.lo, max(falling.hi, rising.hi))


def wave(u: Interval, op: str, *, in_half_turns: bool = False) -> Interval:
    """The sine or cosine of u, or of πu."""
    if not u.bounded:
        return SIGNED_UNIT
    first, last = (around(getattr(x, op + "_pi" * in_half_turns)()) for x in (u.lo, u.hi))
    result = Interval(*first[:2], u.lo_open, u.lo_open).hull(
        Interval(*last[:2], u.hi_open, u.hi_open)
    )
    unit = arb(1) if in_half_turns else arb.pi()
    for extreme, phase in ((1, 0), (-1, 1)):
        start, end = ((x / unit - phase - fmpq(op == "sin", 2)) / 2 for x in (u.lo, u.hi))
        # Each whole number strictly between these is a crest, or a trough.
        if not start.lower().floor() + 1 >= end.upper():
            result = result.hull(Interval(arb(extreme), arb(extreme)))
    return result.meet(SIGNED_UNIT)


def floor(u: Interval) -> Interval:
    return Interval(_below(u.lo.floor()), _above(u.hi.ceil() - 1 if u.hi_open else u.hi.floor()))


def maximum(a: Interval, b: Interval) -> Interval:
    low = a if (a.lo, a.lo_open) > (b.lo, b.lo_open) else b
    return a.hull(b)._replace(lo=low.lo, lo_open=low.lo_open)


def general_power(base: Interval, exponent: Interval) -> Interval:
    size = MONOTONE["exp"](exponent.times(MONOTONE["log"](maximum(base, base.negated()))))
    for value, sign in ((0, 1), (1, 0)):
        if 0 in base.signs and sign in exponent.signs:
            size = size.hull(around(arb(value)))
    return size.hull(size.negated()) if base.lo < 0 else size


def _angles(*, is_open: bool) -> Interval:
    right = (arb.pi() / 2).upper()
    return Interval(-right, right, is_open, is_open)


MONOTONE: dict[str, Callable[[Interval], Interval]] = {
    "base": lambda u: u,
    "exp": lambda u: u.image(arb.exp, REALS, ABOVE_ZERO),
    "log": lambda u: u.image(arb.log, ABOVE_ZERO, REALS),
    "atan": lambda u: u.image(arb.atan, REALS, _angles(is_open=True)),
    "asin": lambda u: u.image(arb.asin, SIGNED_UNIT, _angles(is_open=False)),
    "tail": lambda u: u.image(tail, REALS, UNIT, rising=False),
    "quantile": lambda u: u.image(quantile, UNIT, REALS, rising=False),
    "mills": lambda u: u.image(mills, REALS, ABOVE_ZERO, rising=False),
}
