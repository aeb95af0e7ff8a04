"""Turn a few whole-number choices into a round value of an interval, on one of several scales."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq, fmpz

from verisci.errors import InputError, LimitError
from verisci.symbolic.tree import Expr, number

# choose(n) is a whole number from 0 to n - 1. Smaller choices give plainer values.
Choose: TypeAlias = Callable[[int], int]

MAX_DECADES = 100_000
_TEN = fmpq(10)
_DIGITS = (1, 1, 1, 2, 2, 3, 6, 15)
_LONGEST_DECIMAL = 24
_CLOSEST_TO_IRRATIONAL = 60
_PLACES, _FINE = 101, 10**15


@dataclass(frozen=True)
class Reach:
    """Values go out to 10^decades, and as close as 10^-decades to an end.

    With `doubles`, each is the shortest decimal of a float64, and integers stay within 1e15.
    """

    decades: int
    doubles: bool = False

    def __post_init__(self) -> None:
        most = 300 if self.doubles else MAX_DECADES
        if not isinstance(self.decades, int) or not 1 <= self.decades <= most:
            raise InputError(f"the reach must be a whole number of decades from 1 to {most:,}")


DOUBLE, FAR = Reach(300, doubles=True), Reach(2000)


class Mark(NamedTuple):
    """A constant tree and its `size`, which is its value if `exact` and else very close to it."""

    tree: Expr
    size: fmpq
    exact: bool = True
    closed: bool = True

    @classmethod
    def of(cls, value: fmpq) -> "Mark":
        return cls(number(Fraction(int(value.p), int(value.q))), value)


class Choices(NamedTuple):
    """Every value takes the same choices, so that changing one leaves the rest in their roles."""

    kind: int
    side: int
    variant: int
    scale: int
    place: int
    digits: int
    fine: int

    @classmethod
    def make(cls, choose: Choose, retry: int) -> "Choices":
        """Retries are shifted, or a source that always gives 0 would repeat its failure."""
        counts = (24, 2, 120, 6, _PLACES, len(_DIGITS), _FINE)
        shifts = (7, 1, 1, 1, 37, 0, 0)
        return cls(*((choose(n) + retry * k) % n for n, k in zip(counts, shifts, strict=True)))

    @property
    def fraction(self) -> fmpq:
        """In [0, 1)."""
        return fmpq(self.place * _FINE + self.fine, _PLACES * _FINE)


def rational(ball: arb) -> fmpq:
    """The centre of a ball."""
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent) > 8 * MAX_DECADES:
        raise LimitError("a bound is too large or too small to draw a value beside it")
    return mantissa * fmpq(2) ** int(exponent)


def between(low: fmpq, high: fmpq, fraction: fmpq) -> fmpq:
    """So far from one positive number to another on a log scale."""
    return low * rational((arb(high / low).log() * fraction).exp())


def decade(size: fmpq) -> int:
    """The exponent of the leading digit of a positive number."""
    guess = (size.p.bit_length() - size.q.bit_length()) * 30102999566 // 10**11
    power = _TEN**guess
    return int(guess - 1 if size < power else guess + 1 if size >= 10 * power else guess)


def _nearest(size: fmpq, unit: fmpq) -> fmpq:
    return (size / unit + fmpq(1, 2)).floor() * unit


def as_double(size: fmpq, step: int = 0) -> Mark:
    """The nearest float64, or its neighbour on one side, as its shortest decimal."""
    if not abs(size) < fmpz(10) ** 308:
        raise LimitError("a value is too large for float64")
    nearest = int(size.p) / int(size.q)
    if step:
        nearest = math.nextafter(nearest, step * math.inf)
    return Mark.of(fmpq(*Fraction(repr(nearest)).as_integer_ratio()))


@dataclass(frozen=True)
class Interval:
    """An end that is None is infinite. Use it at a working precision of at least 100 bits."""

    low: Mark | None
    high: Mark | None
    integer: bool
    reach: Reach

    def inside(self, size: fmpq) -> bool:
        return all(
            end is None or side * (size - end.size) > 0 or (end.closed and size == end.size)
            for end, side in ((self.low, 1), (self.high, -1))
        )

    @property
    def width(self) -> fmpq | None:
        return self.high.size - self.low.size if self.low and self.high else None

    def ordinary(self, choices: Choices, typical: tuple[fmpq, fmpq] | None = None) -> Mark:
        """A value of everyday size."""
        if typical:
            low = max(typical[0], self.low.size) if self.low else typical[0]
            high = min(typical[1], self.high.size) if self.high else typical[1]
            if 0 < low < high:
                target = between(low, high, choices.fraction)
                return self._rounded(target, min(target, high - low), choices)
            if low < high:
                return self._rounded(low + (high - low) * choices.fraction, high - low, choices)
        anchor, side = self._base(choices)
        room = self._room(anchor, side)
        if room is not None and (room <= 100 or choices.scale > 3):
            share = choices.fraction + fmpq(1, 2)
            return self.offset(anchor, side, room * (share - share.floor()), choices)
        unit = max(fmpq(1), abs(anchor.size) if choices.scale % 2 else 0)
        most = (10, 10, 100, 1000, fmpq(1, 10), fmpq(1, 100))[choices.scale]
        offset = unit * between(fmpq(1), fmpq(most), choices.fraction)
        return self.offset(anchor, side, offset, choices)

    def toward_end(self, choices: Choices) -> Mark:
        """At or near an end, or far out where there is none."""
        end, inward = (self.high, -1) if choices.side else (self.low, 1)
        if end is not None:
            if end.closed and choices.variant % 3 == 0:
                return self.at(end, inward)
            if self.reach.doubles and end.size and choices.variant % 12 == 0:
                return as_double(end.size, inward)
            return self.beside(end, inward, choices)
        anchor = self.low or self.high or Mark.of(fmpq(0))
        decades = self.reach.decades
        if self.integer and self.reach.doubles:
            decades = min(decades, 15)
        offset = _power(choices, decades)
        if offset < abs(anchor.size) and not self.reach.doubles:
            offset *= abs(anchor.size)
        return self.offset(anchor, -inward, offset, choices)

    def at(self, mark: Mark, side: int) -> Mark:
        """The mark itself if it can be drawn, else the nearest value to that side."""
        if self.integer:
            return Mark.of(fmpq(mark.size.ceil() if side > 0 else mark.size.floor()))
        if not self.reach.doubles:
            return mark
        nearest = as_double(mark.size)
        return nearest if side * (nearest.size - mark.size) >= 0 else as_double(mark.size, side)

    def beside(self, anchor: Mark, side: int, choices: Choices) -> Mark:
        """To one side of the anchor, at a distance drawn on a log or a log-log scale."""
        room, size = self._room(anchor, side), abs(anchor.size)
        if room == 0:
            return self.at(anchor, side)
        if self.integer:
            most = room if room and choices.scale > 3 else fmpq(4 if choices.scale < 2 else 30)
            whole = between(fmpq(1), max(most, fmpq(1)), choices.fraction)
            return self.offset(anchor, side, whole, choices)
        start = size if size and choices.variant % 2 else fmpq(1)
        if room is not None:
            start = room if choices.variant % 4 == 2 else min(start, room)
        decades = self.reach.decades
        if size and self.reach.doubles:
            decades = min(decades, 17)
        elif not anchor.exact:
            decades = min(decades, _CLOSEST_TO_IRRATIONAL)
        offset = start / _power(choices, decades)
        if self.reach.doubles:
            offset = max(offset, min(start, _TEN**-self.reach.decades))
        return self.offset(anchor, side, offset, choices)

    def middle(self, low: fmpq, high: fmpq) -> fmpq:
        """A round value near the middle of two, on a log scale if they are far apart."""
        if low < 0 < high:
            return fmpq(0)
        if high <= 0:
            return -self.middle(-high, -low)
        target = between(low, high, fmpq(50, 101)) if 0 < 4 * low < high else (low + high) / 2
        places = decade(min(target, high - low) / 4)
        return _nearest(target, _TEN ** (max(places, 0) if self.integer else places))

    def _base(self, choices: Choices) -> tuple[Mark, int]:
        """The plainest place to start from, and the way in."""
        if (not self.low or self.low.size < 0) and (not self.high or self.high.size > 0):
            return Mark.of(fmpq(0)), -1 if choices.side else 1
        if self.low and self.low.size >= 0:
            return self.low, 1
        assert self.high
        return self.high, -1

    def _room(self, anchor: Mark, side: int) -> fmpq | None:
        end = self.high if side > 0 else self.low
        return None if end is None else abs(end.size - anchor.size)

    def offset(self, anchor: Mark, side: int, offset: fmpq, choices: Choices) -> Mark:
        """About so far to one side of the anchor."""
        room = self._room(anchor, side)
        if room and offset > room:
            offset = room / 2
        target = anchor.size + side * offset
        if self.reach.doubles or abs(anchor.size) < offset * _TEN**_LONGEST_DECIMAL:
            found = self._rounded(target, offset, choices)
            if self.reach.doubles and not self.integer and side * (found.size - anchor.size) <= 0:
                return as_double(anchor.size, side)
            return found
        # "1 - 1e-400" is easier to read than its digits.
        step = Mark.of(_nearest(offset, self._unit(offset, choices)))
        tree = anchor.tree + step.tree if side > 0 else anchor.tree - step.tree
        return Mark(tree, anchor.size + side * step.size, anchor.exact)

    def _unit(self, spread: fmpq, choices: Choices) -> fmpq:
        places = decade(spread) + 1 - _DIGITS[choices.digits]
        return _TEN ** (max(places, 0) if self.integer else places)

    def _rounded(self, target: fmpq, spread: fmpq, choices: Choices) -> Mark:
        """The target to a few digits of `spread`, or to more where those would leave the range."""
        unit, value = self._unit(spread, choices) if spread else fmpq(1), target
        for _ in range(_LONGEST_DECIMAL):
            nearest = _nearest(target, unit)
            other = nearest + unit if nearest <= target else nearest - unit
            value = nearest if self.inside(nearest) else other
            if self.inside(value) or (self.integer and unit == 1):
                break
            unit /= 10
        return as_double(value) if self.reach.doubles else Mark.of(value)


def _power(choices: Choices, decades: int) -> fmpq:
    """From 1 to 10^decades: its exponent is uniform up to some limit, or itself log-uniform."""
    limit = min(decades, (3, 8, 20, 40, decades, decades)[choices.scale])
    if choices.scale == 4:
        exponent = between(fmpq(1), fmpq(limit), choices.fraction)
    else:
        exponent = limit * choices.fraction
    whole = exponent.floor()
    return _TEN ** int(whole) * between(fmpq(1), _TEN, exponent - whole)
