"""Boxes with rational corners, and the range of a form over a box."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from flint import arb, fmpq

from verisci.prove.kernel import intervals
from verisci.prove.kernel.intervals import INF, MINUS_INF, MONOTONE, REALS, Interval, around
from verisci.symbolic.algebra.forms import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    PI,
    POSITIVE,
    Atom,
    Form,
    Monomial,
    Signs,
    term,
)
from verisci.symbolic.algebra.work import meter

BITS = 128
_ROUNDED_BITS, _LARGEST_BITS = 24, 4096
_ONE = Interval(arb(1), arb(1))


class Span(NamedTuple):
    """The range of one variable. An end that is None is infinite, and open."""

    lo: fmpq | None = None
    hi: fmpq | None = None
    lo_open: bool = True
    hi_open: bool = True
    integer: bool = False

    @property
    def is_point(self) -> bool:
        return self.lo is not None and self.lo == self.hi

    @property
    def bounded(self) -> bool:
        return self.lo is not None and self.hi is not None

    @property
    def interval(self) -> Interval:
        lo = MINUS_INF if self.lo is None else arb(self.lo).lower()
        hi = INF if self.hi is None else arb(self.hi).upper()
        return Interval(lo, hi, self.lo_open, self.hi_open)

    @property
    def inner(self) -> fmpq:
        if self.lo is None:
            return fmpq() if self.hi is None else self.hi - 1
        return self.lo + 1 if self.hi is None else (self.lo + self.hi) / 2

    @property
    def ends(self) -> list[tuple[fmpq, Signs]]:
        """Each finite end, with the signs of the variable less that end."""
        lower = (self.lo, POSITIVE if self.lo_open else NONNEGATIVE)
        upper = (self.hi, NEGATIVE if self.hi_open else NONPOSITIVE)
        return [end for end in (lower, upper) if end[0] is not None]

    def cut(self, point: fmpq, signs: Signs) -> Span | None:
        """Encloses the part where the variable less the point has these signs. None if empty."""
        lo, hi, lo_open, hi_open, integer = self
        strict = 0 not in signs
        if lo == point or (-1 not in signs and (lo is None or point > lo)):
            lo, lo_open = point, strict or (lo == point and lo_open)
        if hi == point or (1 not in signs and (hi is None or point < hi)):
            hi, hi_open = point, strict or (hi == point and hi_open)
        if integer and lo is not None:
            lo, lo_open = fmpq(lo.floor() + 1 if lo_open else lo.ceil()), False
        if integer and hi is not None:
            hi, hi_open = fmpq(hi.ceil() - 1 if hi_open else hi.floor()), False
        if lo is not None and hi is not None and (lo > hi or (lo == hi and (lo_open or hi_open))):
            return None
        return Span(lo, hi, lo_open, hi_open, integer)


def span_around(values: Interval) -> Span:
    """With ends that are short fractions."""
    lo, hi = _rounded_down(values.lo), _rounded_down(values.hi.neg(exact=True))
    hi = None if hi is None else -hi
    return Span(lo, hi, lo is None or values.lo_open, hi is None or values.hi_open)


def _rounded_down(x: arb) -> fmpq | None:
    if not x.is_finite():
        return fmpq(2) ** _LARGEST_BITS if x > 0 else None
    mantissa, exponent = map(int, x.man_exp())
    size = mantissa.bit_length() + exponent
    if abs(size) > _LARGEST_BITS:
        limit = fmpq(2) ** _LARGEST_BITS
        return (limit if x > 0 else None) if size > 0 else (fmpq() if x > 0 else -1 / limit)
    dropped = max(mantissa.bit_length() - _ROUNDED_BITS, 0)
    return (mantissa >> dropped) * fmpq(2) ** (exponent + dropped)


class Box:
    """Use one box at one working precision."""

    def __init__(self, spans: Mapping[str, Span]) -> None:
        self.spans = dict(spans)
        self._ranges: dict[Atom, Interval] = {}

    def enclose(self, form: Form) -> Interval:
        """Holds the form's value at each point of the box where it has one."""
        meter.get()(3 * len(form.terms))
        result = None
        for monomial, c in form.terms:
            part = self.enclose_monomial(monomial)
            if abs(c) != 1:
                part = part.times(around(arb(abs(c))))
            part = part.negated() if c < 0 else part
            result = part if result is None else result.plus(part)
        return around(arb(0)) if result is None else result

    def enclose_monomial(self, monomial: Monomial) -> Interval:
        product = _ONE
        for a, e in monomial:
            if a not in self._ranges:
                self._ranges[a] = self.enclose_atom(a)
            part = self._ranges[a].power(e)
            product = part if product is _ONE else product.times(part)
        return product

    def enclose_atom(self, a: Atom) -> Interval:
        if a.op == "var":
            return self.spans[a.value].interval
        if a.op == "pi":
            return around(arb.pi())
        if a.op in ("sin", "cos") and _is_multiple_of_pi(a.args[0]):
            turns = self.enclose(a.args[0] * term(1, [(PI.atoms[0], -1)]))
            return intervals.wave(turns, a.op, in_half_turns=True)
        u, *others = [self.enclose(arg) for arg in a.args]
        if a.op in MONOTONE:
            return MONOTONE[a.op](u)
        if a.op in ("sin", "cos"):
            return intervals.wave(u, a.op)
        if a.op == "psi":
            return intervals.psi_image(u, a.value)
        if a.op == "floor":
            return intervals.floor(u)
        if a.op == "max":
            larger = intervals.maximum(u, others[0])
            return larger if a.args[0] + a.args[1] else larger.meet(intervals.FROM_ZERO)
        if a.op == "pow":
            return intervals.general_power(u, others[0])
        if a.op == "if":
            if u.signs.isdisjoint(a.value):
                return others[1]
            return others[0] if u.signs.issubset(a.value) else others[0].hull(others[1])
        return around(u.lo.union(u.hi).gamma()) if a.op == "gamma" and u.bounded else REALS


def _is_multiple_of_pi(form: Form) -> bool:
    return all((PI.atoms[0], 1) in monomial for monomial, _ in form.terms)
