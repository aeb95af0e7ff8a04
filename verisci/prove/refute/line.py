"""Search along one variable: scan a grid, then close in on each dip."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from flint import arb, fmpq

from verisci.numeric.sampler.scales import Mark, decade, rational
from verisci.prove.refute.axis import Axis
from verisci.prove.refute.closed_forms import closed_form
from verisci.prove.refute.probe import Probe, Reading, Spot
from verisci.symbolic.tree import Expr, node

_TEN = fmpq(10)
_MOST_STEPS = 300
_FLAT = arb(1) + arb(2) ** -24


class Sample(NamedTuple):
    mark: Mark
    reading: Reading | None


class Measure(NamedTuple):
    """What to minimise: one field of the reading, over a trend exp(slope·(x - origin))."""

    field: int
    slope: arb | None = None
    origin: fmpq = fmpq(0)

    def of(self, sample: Sample) -> arb | None:
        if sample.reading is None:
            return None
        value = sample.reading[self.field]
        if self.slope is None:
            return value
        return (value / (self.slope * (sample.mark.size - self.origin)).exp()).mid()


class Line:
    def __init__(self, probe: Probe, axis: Axis, spot: Spot) -> None:
        self.probe, self.axis, self.spot = probe, axis, spot

    def sample(self, mark: Mark) -> Sample:
        return Sample(mark, self.probe.read({**self.spot, self.axis.name: mark}))

    def search(self, level: int = 0, *, far: bool = False) -> tuple[list[Sample], list[Sample]]:
        """The samples of the grid, and the bottom of each dip."""
        grid = self.axis.grid(level, far=far)
        self.probe.meter.spend(10 * len(grid))
        # Plain values first: they are cheaper, and make better witnesses.
        order = sorted(range(len(grid)), key=lambda i: grid[i].size.height_bits())
        taken = {i: self.sample(grid[i]) for i in order}
        samples = [taken[i] for i in range(len(grid))]
        # Beside an anchor the grid already has every scale, so a tie there needs no closing in.
        anchors = [anchor.size for anchor in self.axis.anchors]
        ties = {i for i, s in taken.items() if s.reading and s.reading.gap == 0}
        order = [i for i in order if not (i in ties and grid[i].size in anchors)]
        dips = [(i, measure) for i in order if (measure := _dip(samples, i)) is not None]
        return samples, [self._close_in(samples[i - 1 : i + 2], m) for i, m in dips[: 4 << level]]

    def try_extremes(self) -> None:
        """Far out and hard by each anchor: first decimals, then values too long to write out."""
        axis, fixed = self.axis, {name: mark.tree for name, mark in self.spot.items()}
        for huge, tiny in _extremes()[: 2 if axis.integer else None]:
            values = [huge] * (not axis.cell.high) + [-huge] * (not axis.cell.low)
            for anchor in () if axis.integer else axis.anchors:
                if anchor.exact:
                    sides = [anchor.tree + tiny, anchor.tree - tiny]
                    values += sides if anchor.size else [tiny, -tiny]
            for value in values:
                self.probe.read_values({**fixed, axis.name: value})

    def _close_in(self, bracket: list[Sample], measure: Measure) -> Sample:
        """Brent's method, until the least value is plainly positive or its place is pinned down."""
        low, best, high = bracket
        seen = [(v, s.mark.size) for s in bracket if (v := measure.of(s)) is not None]
        steps = [high.mark.size - low.mark.size] * 2
        fineness = _TEN ** -(42 + min(self.probe.constant_bits // 6, 600))
        for turn in range(_MOST_STEPS):
            a, x, b = low.mark.size, best.mark.size, high.mark.size
            tolerance = fineness * min(steps[0], self.axis.distance(x) or steps[0])
            if b - a < tolerance:
                break
            logs = self.axis.decades(a, x, b)
            if turn > 2 and _is_safe(logs or [a, x, b], [low, best, high], measure):
                return best
            seen = sorted(seen, key=lambda pair: pair[0])[:3]
            if logs:
                sides = [(a, x), (x, b)][:: 1 if 2 * logs[1] > logs[0] + logs[2] else -1]
                mark = self.axis.middle(*sides[0]) or self.axis.middle(*sides[1])
            else:
                mark = self._next(a, x, b, _vertex(seen), steps[-2] / 2, tolerance)
            if mark is None:
                return best
            steps.append(abs(mark.size - x))
            new = self.sample(mark)
            value = measure.of(new)
            if value is not None:
                seen.append((value, mark.size))
            if value is not None and value < measure.of(best):
                low, best, high = (best, new, high) if mark.size > x else (low, new, best)
            else:
                low, high = (low, new) if mark.size > x else (new, high)
        exact = closed_form(best.mark.size, self.probe.face.claim)
        found = self.sample(exact) if exact else best
        return found if found.reading else best

    def _next(
        self, a: fmpq, x: fmpq, b: fmpq, step: fmpq | None, longest: fmpq, tolerance: fmpq
    ) -> Mark | None:
        wide, narrow = ((x, b), (a, x)) if b - x > x - a else ((a, x), (x, b))
        if step is not None and abs(step) < tolerance / 4:
            # The parabola has converged, so draw the far side in fast.
            step, longest = (wide[0] + wide[1] - 2 * x) / 300, b - a
        if step is not None and abs(step) < longest:
            unit = _TEN ** (decade(abs(step)) - 12)
            mark = self.axis.at(((x + step) / unit).floor() * unit)
            if a < mark.size < b and mark.size != x:
                return mark
        return self.axis.middle(*wide) or self.axis.middle(*narrow)


@cache
def _extremes() -> list[tuple[Expr, Expr]]:
    decimals = [(Mark.of(_TEN**k).tree, Mark.of(_TEN**-k).tree) for k in (5000, 100_000)]
    return decimals + [(node("exp", 10**k), node("exp", -(10**k))) for k in (9, 30, 100, 900)]


def _dip(samples: list[Sample], i: int) -> Measure | None:
    """A measure by which this sample is lower than both of its neighbours."""
    if not 0 < i < len(samples) - 1 or samples[i].reading is None:
        return None
    for measure in filter(None, (Measure(1), Measure(0), _detrended(samples, i))):
        left, value, right = map(measure.of, samples[i - 1 : i + 2])
        assert value is not None
        known = [side for side in (left, right) if side is not None]
        if all(value <= side for side in known) and any(value * _FLAT < side for side in known):
            return measure
    return None


def _detrended(samples: list[Sample], i: int) -> Measure | None:
    """A steep trend can hide a dip, which then shows as the sharpest bend in log(gap)."""
    window = samples[max(0, i - 2) : i + 3]
    gaps = [sample.reading.gap for sample in window if sample.reading]
    if len(gaps) < 5 or not all(gap > 0 for gap in gaps):
        return None
    places = [sample.mark.size for sample in window]
    widths = [b - a for a, b in pairwise(places)]
    if max(widths) > 1000 * min(widths):
        return None
    slopes = [(b / a).log() / width for (a, b), width in zip(pairwise(gaps), widths, strict=True)]
    before, bend, after = (b - a for a, b in pairwise(slopes))
    if not (bend > before and bend > after and bend * (widths[1] + widths[2]) > 1):
        return None
    return Measure(0, ((slopes[1] + slopes[2]) / 2).mid(), places[2])


def _is_safe(places: list[fmpq], bracket: list[Sample], measure: Measure) -> bool:
    """Whether a convex function through these samples would stay well above 0."""
    (a, x, b), (left, value, right) = places, map(measure.of, bracket)
    assert value is not None
    if x in (a, b):  # On a logarithmic scale, two places may round alike.
        return False
    sides = ((left, (b - x) / (x - a)), (right, (x - a) / (b - x)))
    return all(16 * (side - value) * ratio < value for side, ratio in sides if side is not None)


def _vertex(seen: list[tuple[arb, fmpq]]) -> fmpq | None:
    """The step from the first point to the bottom of the parabola through all three."""
    if len(seen) < 3:
        return None
    (value, x), *others = seen
    (first, p), (second, q) = [((y - value) / (place - x), place - x) for y, place in others]
    curvature = (first - second) / (p - q)
    return rational((p - first / curvature) / 2) if curvature > 0 else None
