"""The sampler: each variable is drawn within the bounds that those before it leave."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from random import Random

from flint import fmpq

from verisci.errors import InputError, LimitError
from verisci.numeric.precision import working_precision
from verisci.numeric.sampler.partial import BITS, Partial
from verisci.numeric.sampler.planning import Bound, Landmark, Step, plan
from verisci.numeric.sampler.scales import FAR, Choices, Choose, Interval, Mark, Reach, between
from verisci.symbolic.definition import Parameter
from verisci.symbolic.ranges import Range
from verisci.symbolic.tree import Expr, number

# Of the 24 kinds of choice, how many go to ends and branch points. Each point draws one of
# these, so that some points are ordinary throughout and some extreme throughout.
_BOLDNESS = (3, 8, 8, 14, 22)
_RESTARTS, _TRIES, _HALVINGS = 8, 5, 64
_PLAIN = Choices(0, 0, 0, 0, 50, 0, 0)
_PROBES = [
    _PLAIN._replace(side=side, variant=1, scale=scale, place=place)
    for side in (0, 1)
    for scale, place in ((0, 20), (0, 60), (1, 70), (3, 99))
]
_ALWAYS_SPECIAL = (number(0), number(1), number(-1))


class Sampler:
    """Draws points of the variables' ranges at which the conditions have a value and hold.

    A variable given as a `Parameter` is drawn mostly from its typical bounds, and often at its
    default. Values fall at and beside the places where `branches` switch or lose their value.
    """

    def __init__(
        self,
        variables: Iterable[Range | Parameter],
        conditions: Iterable[Expr] = (),
        branches: Iterable[Expr] = (),
        *,
        reach: Reach = FAR,
        typical: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        declared, conditions = list(variables), list(conditions)
        ranges = [v.range if isinstance(v, Parameter) else v for v in declared]
        parameters = [v for v in declared if isinstance(v, Parameter)]
        self.names, self.reach = tuple(r.name for r in ranges), reach
        for condition in [*conditions, *(r.condition for r in ranges)]:
            if unknown := sorted(condition.variables.difference(self.names)):
                raise InputError(f"{unknown[0]} has no range")
        self._steps, self._constant = plan(ranges, conditions, list(branches))
        self._defaults = {p.name: p.default_tree for p in parameters}
        bounds = {p.name: p.typical for p in parameters if p.typical} | dict(typical or {})
        self._typical = {name: tuple(Fraction(str(x)) for x in b) for name, b in bounds.items()}

    def draw(self, choose: Choose) -> dict[str, Expr] | None:
        """A constant tree for each variable, or None if a few tries found no point."""
        with working_precision(BITS):
            for restart in range(_RESTARTS if Partial().meets(self._constant) else 0):
                boldness = max(_BOLDNESS[choose(len(_BOLDNESS))], 2 * restart)
                at: Partial | None = Partial()
                for step in self._steps:
                    at = at and self._advance(at, step, choose, boldness, restart=restart)
                if at:
                    return {name: at.values[name] for name in self.names}
        return None

    def points(self, tries: int, seed: int = 0) -> Iterator[dict[str, Expr]]:
        """The distinct points that so many draws give."""
        choose, seen = Random(seed).randrange, set()
        for _ in range(tries):
            point = self.draw(choose)
            if point is not None and (key := tuple(point.values())) not in seen:
                seen.add(key)
                yield point

    def nearby(self, point: Mapping[str, Expr], choose: Choose) -> dict[str, Expr] | None:
        """The point with one variable moved, and those drawn again that then break a condition."""
        if not self._steps:
            return None
        moved = self._steps[choose(len(self._steps))]
        at: Partial | None = Partial()
        with working_precision(BITS):
            for step in self._steps:
                assert at
                kept = at.extended(step.name, point[step.name])
                if step is moved:
                    at = self._advance(at, step, choose, 0, at.mark(point[step.name]))
                else:
                    at = kept if kept.meets(step.conditions) else self._advance(at, step, choose, 8)
                if at is None:
                    return None
        assert at
        return {name: at.values[name] for name in self.names}

    def _advance(
        self,
        at: Partial,
        step: Step,
        choose: Choose,
        boldness: int,
        start: Mark | None = None,
        restart: int = 0,
    ) -> Partial | None:
        whole = self._interval(at, step)
        if whole.width is not None and whole.width < 0:
            return None
        cells = [whole]
        for attempt in range(_TRIES):
            choices = Choices.make(choose, attempt + restart)
            cell = cells[choices.variant % len(cells)]
            try:
                if start and cell.inside(start.size):
                    mark = _moved(cell, start, choices)
                else:
                    mark = self._pick(at, step, cell, choices, boldness + 4 * attempt)
                longer = at.extended(step.name, mark.tree)
                if step.snap and (snapped := longer.mark(step.snap)):
                    longer = at.extended(step.name, cell.at(snapped, 1).tree)
                if longer.meets(step.conditions):
                    return longer
                if attempt == 0 and step.cuts:
                    cells = _open_cells(at, step, whole) or cells
            except LimitError:
                continue
        return None

    def _interval(self, at: Partial, step: Step) -> Interval:
        low, high = _tightest(at, step.lowers, 1), _tightest(at, step.uppers, -1)
        return _whole_ends(Interval(low, high, step.integer, self.reach))

    def _pick(
        self, at: Partial, step: Step, cell: Interval, choices: Choices, boldness: int
    ) -> Mark:
        if cell.width == 0:
            assert cell.low
            return cell.at(cell.low, 1)
        side = 1 if choices.side else -1
        if choices.kind >= 24 - boldness - 5 * bool(step.switches):
            if choices.kind < 24 - boldness or choices.kind % 2:
                mark = _special(at, step, cell, choices)
                if mark and choices.variant % 3 == 0:
                    return cell.at(mark, side)
                if mark:
                    return cell.beside(mark, side, choices)
            return cell.toward_end(choices)
        default = self._defaults.get(step.name) if choices.kind < 4 else None
        if default and (mark := at.mark(default)) and cell.inside(mark.size):
            return cell.at(mark, 1)
        bounds = [fmpq(*x.as_integer_ratio()) for x in self._typical.get(step.name, ())]
        return cell.ordinary(choices, (bounds[0], bounds[1]) if bounds else None)


def _tightest(at: Partial, bounds: list[Bound], side: int) -> Mark | None:
    marks = filter(None, (at.mark(bound.tree, closed=bound.closed) for bound in bounds))
    return max(marks, key=lambda mark: (side * mark.size, not mark.closed), default=None)


def _whole_ends(cell: Interval) -> Interval:
    """An interval of integers, with its ends moved in to the first and the last."""

    def inward(end: Mark | None, side: int) -> Mark | None:
        if end is None or (end.exact and end.closed and end.size.q == 1):
            return end
        return Mark.of(fmpq(side * ((side * end.size).floor() + 1)))

    if not cell.integer:
        return cell
    return replace(cell, low=inward(cell.low, 1), high=inward(cell.high, -1))


def _moved(cell: Interval, start: Mark, choices: Choices) -> Mark:
    """A step of any size, from far below the value's own to several times it."""
    side = 1 if choices.side else -1
    if choices.kind % 3 == 0:
        return cell.beside(start, side, choices._replace(scale=choices.scale % 4))
    end = cell.low if choices.kind % 3 == 1 else cell.high
    anchor = end or Mark.of(fmpq(0))
    distance = start.size - anchor.size
    if not distance:
        return cell.beside(start, side, choices)
    factor = between(fmpq(1), fmpq((2, 2, 2, 10, 10, 10**6)[choices.scale]), choices.fraction)
    finer = choices._replace(digits=max(choices.digits, 4))
    return cell.offset(anchor, 1 if distance > 0 else -1, abs(distance) * factor**side, finer)


def _special(at: Partial, step: Step, cell: Interval, choices: Choices) -> Mark | None:
    """A branch point inside the interval."""
    landmarks = step.switches
    if not landmarks or choices.kind % 4 == 3:
        fixed = [Landmark(value, value) for value in _ALWAYS_SPECIAL]
        landmarks = [*step.switches, *step.cuts, *step.edges, *fixed]
    for turn in range(min(len(landmarks), 4)):
        landmark = landmarks[(choices.variant // 3 + choices.fine + turn) % len(landmarks)]
        if landmark.root or not turn:
            marks = [m for m in _locate(at, step, cell, landmark) if cell.inside(m.size)]
            if marks:
                return marks[choices.place % len(marks)]
    return None


def _locate(at: Partial, step: Step, cell: Interval, landmark: Landmark) -> list[Mark]:
    if landmark.root:
        mark = at.mark(landmark.root)
        return [mark] if mark else []

    def order(size: fmpq) -> int | None:
        return at.extended(step.name, Mark.of(size).tree).order(landmark.relation)

    probes = sorted({cell.ordinary(_PLAIN).size, *(cell.toward_end(c).size for c in _PROBES)})
    signs = [(size, sign) for size in probes if (sign := order(size)) is not None]
    found: list[Mark] = []
    for (low, low_sign), (high, high_sign) in pairwise(signs):
        if low_sign != high_sign and len(found) < 2:
            for _ in range(_HALVINGS if low_sign and high_sign else 0):
                middle = cell.middle(low, high)
                sign = order(middle) if low < middle < high else None
                if not sign:
                    low = low if sign is None else middle
                    break
                low, high = (middle, high) if sign == low_sign else (low, middle)
            found.append(Mark.of(low if high_sign else high))
    return found


def _open_cells(at: Partial, step: Step, whole: Interval) -> list[Interval]:
    """The stretches between cuts, or failing that the cuts, where a trial value is allowed."""
    located = (mark for cut in step.cuts for mark in _locate(at, step, whole, cut))
    distinct = {mark.size: mark for mark in located if whole.inside(mark.size)}
    cuts = [distinct[size] for size in sorted(distinct)]

    def allowed(mark: Mark) -> bool:
        return at.extended(step.name, mark.tree).meets(step.conditions)

    cuts = [cut._replace(closed=allowed(cut)) for cut in cuts]
    ends = pairwise([whole.low, *cuts, whole.high])
    cells = [_whole_ends(replace(whole, low=low, high=high)) for low, high in ends]
    cells = [c for c in cells if (c.width is None or c.width >= 0) and allowed(c.ordinary(_PLAIN))]
    return cells or [replace(whole, low=cut, high=cut) for cut in cuts if cut.closed]
