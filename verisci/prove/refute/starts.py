"""Points from which to start a search in several variables."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice, permutations

from verisci.numeric.sampler.partial import Partial
from verisci.numeric.sampler.scales import Mark
from verisci.prove.refute.axis import Axis
from verisci.prove.refute.face import Face
from verisci.prove.refute.line import Line
from verisci.prove.refute.probe import Probe, Spot
from verisci.symbolic.tree import Expr


def spot_at(values: Mapping[str, Expr]) -> Spot | None:
    marks = {name: mark for name, tree in values.items() if (mark := Partial().mark(tree))}
    return marks if len(marks) == len(values) else None


def limit_lines(probe: Probe) -> Iterator[Line]:
    """A sharp constant is often met only in a limit of one variable, at the right other one."""
    face = probe.face
    for spot in islice(special_spots(face, inner_values), 1):
        for first, second in permutations(face.ranges, 2):
            for mark in Axis(face, first, spot).limits():
                moved = {**spot, first.name: mark}
                yield Line(probe, Axis(face, second, moved), moved)


def tightest(probe: Probe, spots: Iterable[Spot], field: int) -> Spot | None:
    read = [(reading[field], spot) for spot in spots if (reading := probe.read(spot))]
    return min(read, key=lambda pair: pair[0])[1] if read else None


def special_values(axis: Axis) -> list[Mark]:
    return [*axis.anchors, *axis.landmarks()]


def inner_values(axis: Axis) -> list[Mark]:
    ends = [end.size for end in (axis.cell.low, axis.cell.high) if end]
    middle = axis.middle(*ends) if len(ends) == 2 and ends[0] < ends[1] else None
    inner = [mark for mark in axis.plain() if mark.size and mark.size not in ends]
    return [*inner[:2], *filter(None, [middle]), *special_values(axis)]


def special_spots(face: Face, values: Callable[[Axis], list[Mark]]) -> Iterator[Spot]:
    """Combinations of each variable's listed values, the earliest in the lists first."""
    ranges = sorted(face.ranges, key=lambda r: len(r.condition.variables))
    pending: deque[tuple[Spot, list[Mark] | None]] = deque([({}, None)])
    while pending:
        spot, marks = pending.popleft()
        if len(spot) == len(ranges):
            yield spot
            continue
        allowed = ranges[len(spot)]
        if marks is None:
            axis = Axis(face, allowed, spot)
            marks = values(axis) or axis.grid(0)[::8]
        if marks:
            pending.appendleft(({**spot, allowed.name: marks[0]}, None))
            pending.append((spot, marks[1:]))
