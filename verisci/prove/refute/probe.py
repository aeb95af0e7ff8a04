"""Read how nearly a relation fails at a point, and count the work that takes."""

import time
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from flint import arb, fmpq

from verisci.errors import InputError, UndecidedError
from verisci.numeric.balls import ARB
from verisci.numeric.point import Point, UndefinedError
from verisci.numeric.precision import working_precision
from verisci.numeric.sampler.scales import Mark
from verisci.prove.refute.face import Face
from verisci.prove.refute.witness import Witness, certify
from verisci.symbolic.tree import Expr, conjuncts, walk

Spot: TypeAlias = Mapping[str, Mark]

_FIRST_BITS, _MOST_BITS = 128, 8192
# Longer numbers are rounded, since exact arithmetic on them is slow.
_LONGEST_EXACT = 1200
_ALGEBRA_COST = 60
# After so many in a row the sides are likely identical, and more bits are wasted.
_MANY_TIES = 20


class Found(Exception):
    def __init__(self, witness: Witness, face: Face) -> None:
        self.witness, self.face = witness, face


class Exhausted(Exception):
    """The budget or the time has run out."""


class Meter:
    """A unit of work is about one operation at low precision."""

    def __init__(self) -> None:
        self.work = self.limit = 0.0
        self.deadline: float | None = None

    def spend(self, work: float) -> None:
        if self.work > self.limit or (self.deadline and time.monotonic() > self.deadline):
            raise Exhausted
        self.work += work


class Reading(NamedTuple):
    """How far from failing: in itself, and as a share of the size of the terms. 0 is a tie."""

    gap: arb
    share: arb


class Probe:
    """Measures `guide`, and raises Found wherever it sees the claim fail on the way."""

    def __init__(self, whole: Face, face: Face, guide: Expr, meter: Meter) -> None:
        self.whole, self.face, self.guide, self.meter = whole, face, guide, meter
        self.links = conjuncts(face.claim)
        self.terms = [term for side in guide.args for term in _terms(side)]
        parts = walk(face.claim, face.region)
        self.size, self._ties = len(parts), 0
        self.constant_bits = max((_bits(part) for part in parts if part.op == "num"), default=0)

    def read(self, spot: Spot, accuracy: int = 40) -> Reading | None:
        """None outside the region, or where there is no telling."""
        return self.read_values({name: mark.tree for name, mark in spot.items()}, accuracy)

    def read_values(self, values: Mapping[str, Expr], accuracy: int = 40) -> Reading | None:
        leaves = [leaf for tree in values.values() for leaf in (tree, *tree.args)]
        lengths = {leaf: _bits(leaf) for leaf in leaves if leaf.op == "num"}
        longest = max(lengths.values(), default=0)
        long = {
            leaf: fmpq(*leaf.value.as_integer_ratio())
            for leaf, length in lengths.items()
            if length > _LONGEST_EXACT
        }
        bits, reading = max(_FIRST_BITS, accuracy + 64), None
        ceiling = min(_MOST_BITS, 400 + accuracy + 6 * longest + 2 * self.constant_bits)
        if self._ties > _MANY_TIES:
            ceiling = min(ceiling, 400 + accuracy + 2 * self.constant_bits)
        while True:
            self.meter.spend(self.size * (1 + bits / 256 + (bits / 1536) ** 2) + longest / 300)
            try:
                with working_precision(bits):
                    at = _point(values, long)
                    if not self._admits(at):
                        return None
                    reading, fails = self._measure(at)
                if fails:
                    return self._examine(values, longest, ceiling)
                if reading.gap.rel_accuracy_bits() >= accuracy and reading.gap > 0:
                    self._ties = 0
                    return Reading(reading.gap.mid(), reading.share.mid())
            except UndefinedError:
                return self._examine(values, longest, ceiling)
            except InputError:
                return None
            except UndecidedError:
                reading = None
            if bits >= ceiling or (reading is not None and reading.gap == 0):
                break
            bits = min(4 * bits, ceiling)
        self._ties += 1
        is_plain = longest <= max(40, self.constant_bits)
        if is_plain and (reading is None or self.guide.value not in ("<=", ">=", "==")):
            self._examine(values, longest, ceiling)
        return Reading(arb(0), arb(0)) if reading is not None and longest < 600 else None

    def _admits(self, at: Point) -> bool:
        """A point too close to a border to place is let in, until it is examined."""
        for condition in conjuncts(self.face.region):
            try:
                if not at.holds(condition):
                    return False
            except UndecidedError:
                continue
            except UndefinedError:
                return False
        return True

    def _measure(self, at: Point) -> tuple[Reading, bool]:
        gaps = {link: _gap(at, link) for link in dict.fromkeys((*self.links, self.guide))}
        fails = any(
            gaps[link] < 0 or (gaps[link] == 0 and "=" not in link.value) for link in self.links
        )
        scale = sum(abs(ARB.ball(at.value(term))) for term in self.terms)
        scale = scale * scale if self.guide.value == "!=" else scale
        gap = gaps[self.guide]
        return Reading(gap, gap / scale if scale > 0 else gap), fails

    def _examine(self, values: Mapping[str, Expr], longest: int, bits: int) -> Reading | None:
        self.meter.spend(self.size * (_ALGEBRA_COST + longest / 100))
        whole = self.whole
        if found := certify(whole.claim, whole.region, self.face.lift(values), max_bits=8 * bits):
            raise Found(found, self.face)
        return None


def _point(values: Mapping[str, Expr], long: Mapping[Expr, fmpq]) -> Point:
    at = Point(ARB, {})
    at.values = values
    at.known.update({tree: arb(size) for tree, size in long.items()})
    return at


def _gap(at: Point, link: Expr) -> arb:
    """Negative where the relation fails. It is smooth, so that parabolas fit it."""
    left, right = link.args
    excess = ARB.ball(ARB.sub(at.value(left), at.value(right)))
    if link.value == "!=":
        return excess * excess
    return -abs(excess) if link.value == "==" else excess if ">" in link.value else -excess


def _terms(side: Expr, depth: int = 4) -> list[Expr]:
    if side.op in ("add", "sub", "neg") and depth:
        return [term for arg in side.args for term in _terms(arg, depth - 1)]
    return [side]


def _bits(leaf: Expr) -> int:
    return int(max(leaf.value.numerator.bit_length(), leaf.value.denominator.bit_length()))
