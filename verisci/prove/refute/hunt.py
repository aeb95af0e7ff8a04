"""The order in which a counterexample is looked for: cheap places first, then ever finer."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, islice
from random import Random
from typing import TypeAlias

from verisci.errors import InputError, LimitError, UndecidedError
from verisci.numeric.evaluate import holds
from verisci.numeric.precision import working_precision
from verisci.prove.refute.axis import Axis
from verisci.prove.refute.face import Face
from verisci.prove.refute.line import Line
from verisci.prove.refute.newton import Descent
from verisci.prove.refute.probe import Exhausted, Found, Meter, Probe, Spot
from verisci.prove.refute.simplest import simplest
from verisci.prove.refute.starts import (
    inner_values,
    limit_lines,
    special_spots,
    special_values,
    spot_at,
    tightest,
)
from verisci.prove.refute.witness import Witness, is_confirmed
from verisci.symbolic.ranges import Range
from verisci.symbolic.tree import Expr, all_of, compare, conjuncts

Task: TypeAlias = Callable[[], object]

_BITS = 400
_FINEST_LEVEL = 7
_MOST_FACES = 24
# Each reading beyond this size needs so many bits that lines from there are rarely worth it.
_MODERATE_BITS = 400
_DRAW_COST = 150
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}


class Hunt:
    """A search that can be resumed. Without a deadline it does the same on every machine."""

    def __init__(self, claim: Expr, ranges: Iterable[Range], conditions: Iterable[Expr]) -> None:
        self.whole = Face(claim, tuple(ranges), tuple(conditions))
        self.meter, self._random = Meter(), Random(0)
        # A point that the ball engine found to fail, but mpmath could not.
        self.unconfirmed: Witness | None = None
        self._faces = self.whole.solved()
        self._urgent: deque[Task] = deque()
        self._planned = self._plan()

    def suggest(self, values: Mapping[str, Expr]) -> None:
        """Look at and around this point next."""
        for face in self._faces:
            if all(r.name in values for r in face.ranges):
                own = {r.name: values[r.name] for r in face.ranges}
                probes = self._probes(face, conjuncts(face.claim))
                self._urgent.appendleft(partial(probes[0].read_values, own))
                self._urgent += [partial(self._around, probe, own) for probe in probes]

    def run(self, work: float, deadline: float | None = None) -> Witness | None:
        """Go on for so many units of work. A witness is certified, and confirmed by mpmath."""
        self.meter.limit, self.meter.deadline = self.meter.work + work, deadline
        with working_precision(_BITS):
            while task := self._urgent.popleft() if self._urgent else next(self._planned, None):
                try:
                    self.meter.spend(1)
                    task()
                except Exhausted:
                    self._urgent.append(task)
                    break
                except (LimitError, ZeroDivisionError):  # A degenerate guess loses only itself.
                    continue
                except Found as found:
                    if witness := self._reportable(found):
                        return witness
        return None

    def _reportable(self, found: Found) -> Witness | None:
        whole = self.whole
        plainest = simplest(found.witness, whole, found.face, self.meter.deadline)
        for witness in (plainest, found.witness):
            if is_confirmed(witness, whole.claim, whole.region):
                return witness._replace(
                    values={r.name: witness.values[r.name] for r in whole.ranges}
                )
        self.unconfirmed = plainest
        self.meter.work += 100_000
        return None

    def _probes(self, face: Face, guides: Iterable[Expr]) -> list[Probe]:
        return [Probe(self.whole, face, guide, self.meter) for guide in guides]

    def _plan(self) -> Iterator[Task]:
        """The plainest points; then the claim's gaps, its guides and its inner faces in turn."""
        gaps = [p for face in self._faces for p in self._probes(face, conjuncts(face.claim))]
        for probe in gaps[:: len(conjuncts(self.whole.claim))]:
            for spot in islice(special_spots(probe.face, Axis.plain), 40):
                yield partial(probe.read, spot)
        guides = (probe for face in self._faces for probe in self._probes(face, face.guides))
        groups = gaps, guides, self._inner_probes()
        yield from self._in_turn(self._in_turn(map(self._tasks, group)) for group in groups)

    def _inner_probes(self) -> Iterator[Probe]:
        faces = list(self._faces)
        for position, face in enumerate(faces):
            if position >= len(self._faces):
                yield from self._probes(face, conjuncts(face.claim))
            faces += islice(face.inner_faces(), _MOST_FACES - len(faces))

    def _in_turn(self, streams: Iterable[Iterator[Task]]) -> Iterator[Task]:
        """Always from the stream that has had the least work."""
        spent = dict.fromkeys(streams, 0.0)
        while spent:
            stream, before = min(spent, key=spent.__getitem__), self.meter.work
            if task := next(stream, None):
                yield task
                spent[stream] += self.meter.work - before
            else:
                del spent[stream]

    def _tasks(self, probe: Probe) -> Iterator[Task]:
        face = probe.face
        if not face.ranges:
            yield partial(probe.read, {})
        elif len(face.ranges) == 1:
            line = Line(probe, Axis(face, face.ranges[0], {}), {})
            for level in range(_FINEST_LEVEL + 1):
                yield partial(line.search, level)
                if face.conditions:
                    yield partial(self._around_a_draw, probe)
                if level == 1:
                    yield line.try_extremes
                    yield partial(line.search, far=True)
            yield partial(line.search, 2, far=True)
        else:
            yield partial(self._corners, probe)
            starts = special_spots(face, inner_values)
            limits = limit_lines(probe)
            for turn in count():
                if turn:
                    yield from (line.search for line in islice(limits, 2))
                yield from [partial(self._sweep, probe)] * (2 * len(face.ranges) - 4)
                start = next(starts, None) if turn % 3 == 0 else None
                yield partial(self._explore, probe, start, turn)

    def _corners(self, probe: Probe) -> None:
        """Combinations of special values, and then the best of them for each variable in turn."""
        face = probe.face
        spots = list(islice(special_spots(face, special_values), 100))
        for focus in face.foci() if spots else ():
            probe.read_values({name: mark.tree for name, mark in spots[0].items()} | focus)
        self._sweep(probe, tightest(probe, spots, 0))

    def _sweep(self, probe: Probe, start: Spot | None = None) -> None:
        """In many variables, the least gap tends to have most of them at an end."""
        if (best := start or self._draw(probe.face)) is None:
            return
        for allowed in 2 * probe.face.ranges:
            axis = Axis(probe.face, allowed, best)
            marks = axis.plain() if start else axis.anchors
            moved = [{**best, axis.name: mark} for mark in marks]
            best = tightest(probe, [best, *moved], 0) or best
        if len(best) > 2:
            Descent(probe, 0).run(best)

    def _explore(self, probe: Probe, spot: Spot | None, turn: int) -> None:
        """From a start, or the best of a few draws: Newton's method and a line in each variable."""
        field = self._random.randrange(2)
        if spot is None or probe.read(spot) is None:
            drawn = [self._draw(probe.face) for _ in range((1, 1, 3, 12)[turn % 4])]
            if (spot := tightest(probe, filter(None, drawn), field)) is None:
                return
        if turn % 2 or probe.guide not in probe.links:
            spot = Descent(probe, field).run(spot)
        order = self._random.sample(probe.face.ranges, len(probe.face.ranges))
        for allowed in [*order, order[0]]:
            line = Line(probe, Axis(probe.face, allowed, spot), spot)
            samples, dips = line.search(far=turn % 16 == 15)
            if turn % 8 == 2:
                line.try_extremes()
            # The least gap is often at an extreme where both sides vanish, so dips get their turn.
            choices = self._random.choice((dips, dips or samples, [*samples, *dips]))
            moderate = (s for s in choices if s.mark.size.height_bits() < _MODERATE_BITS)
            ranked = [
                (s.reading[field], s.mark) for s in moderate if s.reading and s.reading.gap > 0
            ]
            if ranked:
                spot = {**spot, allowed.name: min(ranked, key=lambda pair: pair[0])[1]}
        Descent(probe, field).run(spot)

    def _draw(self, face: Face) -> Spot | None:
        self.meter.spend(_DRAW_COST * len(face.ranges))
        values = face.sampler.draw(self._random.randrange)
        return None if values is None else spot_at(values)

    def _around_a_draw(self, probe: Probe) -> None:
        """The sampler finds stretches that the conditions leave too narrow for a grid."""
        if spot := self._draw(probe.face):
            self._around(probe, {name: mark.tree for name, mark in spot.items()})

    def _around(self, probe: Probe, values: Mapping[str, Expr]) -> None:
        if (spot := spot_at(values)) is None:
            return
        for allowed in probe.face.ranges:
            axis = Axis(probe.face, allowed, spot)
            axis.centre_on(spot[allowed.name])
            Line(probe, axis, spot).search()
        if len(spot) > 1:
            Descent(probe, 0).run(spot)


def find_inhabitant(
    ranges: Sequence[Range], conditions: Sequence[Expr], work: float, deadline: float | None
) -> Mapping[str, Expr] | None:
    """A point that certainly lies in the ranges and meets the conditions."""
    whole = Face(all_of([]), tuple(ranges), tuple(conditions))
    for face in whole.solved():
        for values in map(face.lift, face.sampler.points(3)):
            try:
                if holds(whole.region, values, max_bits=4096):
                    return values
            except (InputError, UndecidedError):
                continue
    # A counterexample to the opposite of a condition meets it.
    links = conjuncts(all_of(conditions))
    for link in links if work else ():
        opposite = compare(link.args[0], _OPPOSITES[link.value], link.args[1])
        # Saying that both sides have a value keeps the hunt from stopping where one has none.
        defined = [compare(side, "==", side) for side in link.args]
        hunt = Hunt(opposite, ranges, [*(other for other in links if other is not link), *defined])
        if (found := hunt.run(work / len(links), deadline)) and found.verdict == "refuted":
            return found.values
    return None
