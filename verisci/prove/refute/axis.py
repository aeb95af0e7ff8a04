"""The values to try for one variable while the others stay as they are."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise

from flint import arb, fmpq

from verisci.numeric.sampler.partial import Partial
from verisci.numeric.sampler.scales import FAR, Interval, Mark, decade, rational
from verisci.numeric.sampler.solving import solve
from verisci.prove.refute.face import Face
from verisci.prove.refute.probe import Spot
from verisci.symbolic.ranges import Range
from verisci.symbolic.tree import PI, E, Expr, number, substitute, walk

_TEN = fmpq(10)
_PLAIN = [number(Fraction(text)) for text in ("0", "1", "-1", "1/2", "2", "-1/2", "-2", "3", "10")]
_FAMOUS = [PI / 2, PI, E, PI / 4, 1 / E, -PI / 2, -PI]
_EVERYDAY = (2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500)
_DECADES = (1, 2, 3, 4, 6, 9, 13, 20, 30, 50, 100, 300, 1000)
_FAR_DECADES = (2000, 5000, 20_000, 100_000)
_MOST_ANCHORS, _MOST_CONSTANTS = 8, 12
_CLOSEST_TO_IRRATIONAL = _TEN**-60
_MOST_TURNS = 10**18
_DEEP = _TEN**33
_LONGEST_DECIMAL = _TEN**24


class Axis:
    """Scales are measured from `anchors`: the ends, 0, and the claim's borders."""

    def __init__(self, face: Face, allowed: Range, spot: Spot) -> None:
        self.face, self.name, self.integer = face, allowed.name, allowed.integer
        self._others = Partial()
        self._others.values.update({k: mark.tree for k, mark in spot.items() if k != self.name})
        low = self._mark(allowed.lower, closed=not allowed.lower_open)
        high = self._mark(allowed.upper, closed=not allowed.upper_open)
        self.cell = Interval(low, high, self.integer, FAR)
        ends = [end for end in (low, high) if end]
        inner = self._marks([number(0), *self._roots(face.borders)])[:_MOST_ANCHORS]
        self.anchors = _in_order([*ends, *inner])

    def centre_on(self, mark: Mark) -> None:
        self.anchors = _in_order([*self.anchors, *self._allowed([mark])])

    def _mark(self, tree: Expr | None, *, closed: bool = True) -> Mark | None:
        if tree is None or not tree.variables <= self._others.values.keys():
            return None
        return self._others.mark(tree, closed=closed)

    def _marks(self, trees: Iterable[Expr]) -> list[Mark]:
        return self._allowed(filter(None, map(self._mark, dict.fromkeys(trees))))

    def _allowed(self, marks: Iterable[Mark]) -> list[Mark]:
        if self.integer:
            marks = [self.cell.at(mark, side) for mark in marks for side in (1, -1)]
        distinct: dict[fmpq, Mark] = {}
        for mark in marks:
            if self.cell.inside(mark.size):
                distinct.setdefault(mark.size, mark)
        return list(distinct.values())

    def _roots(self, equations: list[Expr]) -> list[Expr]:
        held = (equation for equation in equations if self.name in equation.variables)
        return [root for equation in held for root in _solutions(equation, self.name)]

    def plain(self) -> list[Mark]:
        """The values that anyone would try first."""
        return self._allowed([*self._marks(_PLAIN[:5]), *self.anchors, *self._marks(_PLAIN[5:])])

    def landmarks(self) -> list[Mark]:
        """The values that the claim itself points to."""
        constants = constants_in(self.face.claim)
        relatives = [kin for c in constants for kin in (c, -c, 1 / c)]
        return self._marks([*self._roots(self.face.centres), *relatives, *_FAMOUS])

    def grid(self, level: int, *, far: bool = False) -> list[Mark]:
        """Even, log and log-log steps from each anchor; each level has twice as many."""
        marks = [*self.plain(), *self.landmarks(), *self._quarter_turns()]
        outer = [] if self.cell.low else [None], [] if self.cell.high else [None]
        for low, high in pairwise([*outer[0], *self.anchors, *outer[1]]):
            marks += self._stretch(low, high, far)
        marks = _in_order(self._allowed(marks))
        for _ in range(level):
            middles = (self.middle(a.size, b.size) for a, b in pairwise(marks))
            marks = _in_order([*marks, *filter(None, middles)])
        return marks

    def _quarter_turns(self) -> Iterator[Mark]:
        """The whole numbers at which an angle comes nearest to a crest, a trough or a zero."""
        waves = [p for p in walk(self.face.claim) if p.op in ("sin", "cos", "tan")]
        angles = dict.fromkeys(p.args[0] for p in waves if self.name in p.variables)
        for angle in list(angles)[:2] if self.integer else ():
            first, second = (substitute(angle, {self.name: number(n)}) for n in (0, 1))
            if period := self._mark(PI / 2 / (second - first)):
                # The numerators of its continued fraction's convergents.
                rest, before, last = abs(period.size), 0, 1
                while last < _MOST_TURNS:
                    before, last = last, int(rest.floor()) * last + before
                    yield from (Mark.of(fmpq(times * last)) for times in (1, 3, -1))
                    if rest.q == 1:
                        break
                    rest = 1 / (rest - rest.floor())

    def _stretch(self, low: Mark | None, high: Mark | None, far: bool) -> Iterator[Mark]:
        width = high.size - low.size if low and high else None
        if low and width:
            unit = _TEN ** (decade(width) - 2)
            for i in range(1, 12):
                yield self.at((((low.size + width * fmpq(i, 12)) / unit).floor()) * unit)
        scale = _TEN ** min(0, decade(width)) if width else fmpq(1)
        for anchor, side in ((low, 1), (high, -1)):
            for rung in _rungs(far) if anchor else ():
                assert anchor
                if width is not None and 8 * rung * scale > width:
                    break
                if rung * scale > 1000 * abs(anchor.size) >= 1:
                    yield Mark.of(side * rung)
                elif rung >= 1 or not (self.integer or _too_close(anchor, rung)):
                    yield beside(anchor, side * rung * scale)

    def nearest_anchor(self, size: fmpq) -> Mark:
        place = bisect_right(self.anchors, size, key=lambda anchor: anchor.size)
        neighbours = self.anchors[max(0, place - 1) : place + 1] or [Mark.of(fmpq(0))]
        return min(neighbours, key=lambda anchor: abs(anchor.size - size))

    def limits(self) -> list[Mark]:
        """A value deep in each limit that the variable can approach."""
        small = [beside(a, side / _DEEP) for a in self.anchors for side in (1, -1)]
        return self._allowed([*small * (not self.integer), Mark.of(_DEEP), Mark.of(-_DEEP)])

    def distance(self, size: fmpq) -> fmpq:
        return abs(size - self.nearest_anchor(size).size)

    def decades(self, *sizes: fmpq) -> list[fmpq] | None:
        """Rising sizes on a log scale from the nearest anchor, if they span over a decade of it."""
        origin = self.nearest_anchor(sizes[len(sizes) // 2]).size
        first, last = sizes[0] - origin, sizes[-1] - origin
        if first * last <= 0 or max(abs(first), abs(last)) < 10 * min(abs(first), abs(last)):
            return None
        return [
            rational(arb(abs(size - origin)).log() * (1 if first > 0 else -1)) for size in sizes
        ]

    def at(self, size: fmpq) -> Mark:
        if self.integer:
            return Mark.of(fmpq((size + fmpq(1, 2)).floor()))
        anchor = self.nearest_anchor(size)
        return beside(anchor, size - anchor.size) if size != anchor.size else anchor

    def middle(self, low: fmpq, high: fmpq) -> Mark | None:
        """A round value between two, halfway on the scale that suits them."""
        origin = self.nearest_anchor((low + high) / 2)
        ends = low - origin.size, high - origin.size
        near, distant = sorted(map(abs, ends))
        if near and distant > 4 * near and ends[0] * ends[1] > 0:
            mark = self.at(origin.size + self.cell.middle(*ends))
        else:
            unit = _TEN ** decade((high - low) / 20)
            base = origin.size if origin.size.height_bits() < 64 or distant < 1 / _TEN**20 else 0
            mark = self.at(base + (((low + high) / 2 - base) / unit).floor() * unit)
        return mark if low < mark.size < high else None


def beside(anchor: Mark, offset: fmpq) -> Mark:
    """Written from the anchor where it is very close, as in 1 - 1e-400."""
    if anchor.exact and abs(anchor.size) < abs(offset) * _LONGEST_DECIMAL:
        return Mark.of(anchor.size + offset)
    if not anchor.exact and (anchor.size + offset).height_bits() < offset.height_bits():
        return Mark.of(anchor.size + offset)
    step = Mark.of(abs(offset)).tree
    tree = anchor.tree + step if offset > 0 else anchor.tree - step
    return Mark(tree, anchor.size + offset, anchor.exact)


def constants_in(claim: Expr) -> list[Expr]:
    """The largest constant parts, the least usual first."""
    parts = [arg for part in walk(claim) if part.variables for arg in part.args]
    found = [p for p in dict.fromkeys(parts) if not p.variables and p not in _PLAIN]
    return [p for p in found if p.op not in ("compare", "and", "or", "integer")][-_MOST_CONSTANTS:]


def _too_close(anchor: Mark, offset: fmpq) -> bool:
    return not anchor.exact and bool(offset < _CLOSEST_TO_IRRATIONAL)


def _in_order(marks: Iterable[Mark]) -> list[Mark]:
    ordered = sorted(marks, key=lambda mark: mark.size)
    return [mark for i, mark in enumerate(ordered) if not i or mark.size != ordered[i - 1].size]


@cache
def _rungs(far: bool) -> list[fmpq]:
    decades = _DECADES + _FAR_DECADES if far else _DECADES
    powers = [_TEN ** (sign * k) for k in decades for sign in (1, -1)]
    return sorted({*powers, fmpq(3, 100), *(fmpq(tenths, 10) for tenths in _EVERYDAY)})


@lru_cache(maxsize=1024)
def _solutions(equation: Expr, name: str) -> tuple[Expr, ...]:
    solution = solve(equation, name, ())
    return solution.roots if solution else ()
