"""Follow a valley in several variables at once, by Newton's method on finite differences."""

from itertools import combinations

from flint import arb, arb_mat, fmpq

from verisci.numeric.sampler.scales import Mark, decade, rational
from verisci.prove.refute.axis import Axis
from verisci.prove.refute.closed_forms import closed_form
from verisci.prove.refute.probe import Probe, Spot

_TEN = fmpq(10)
_STEP = _TEN**-30
_ACCURACY = 260
_MOST_ITERATIONS, _MOST_DAMPINGS = 40, 14
_MOST_VARIABLES = 8
_LONGEST_BITS = 900


class Descent:
    """Minimises one field of the probe's reading. Each variable is measured in its own unit."""

    def __init__(self, probe: Probe, field: int) -> None:
        self.probe, self.field = probe, field

    def value(self, spot: Spot) -> arb | None:
        reading = self.probe.read(spot, _ACCURACY)
        return None if reading is None else reading[self.field]

    def run(self, spot: Spot) -> Spot:
        face = self.probe.face
        axes = [Axis(face, r, spot) for r in face.ranges if not r.integer][:_MOST_VARIABLES]
        first = value = self.value(spot)
        if first is None or value is None:
            return spot
        for _ in range(_MOST_ITERATIONS):
            if any(mark.size.height_bits() > _LONGEST_BITS for mark in spot.values()):
                break
            moved = self._step(axes, spot, value) if value > 0 else None
            if moved is None:
                break
            before, (spot, value) = value, moved
            if value * 10_001 > before * 10_000 or value * 10**150 < first:
                break
        if value * 10**40 <= first:
            guesses = {name: closed_form(mark.size, face.claim) for name, mark in spot.items()}
            self.probe.read({name: guesses[name] or mark for name, mark in spot.items()})
        return spot

    def _step(self, axes: list[Axis], spot: Spot, value: arb) -> tuple[Spot, arb] | None:
        def shifted(*moves: tuple[Axis, fmpq]) -> arb | None:
            marks = {axis.name: Mark.of(spot[axis.name].size + by) for axis, by in moves}
            return self.value({**spot, **marks})

        # A variable at a border cannot go both ways, and stays there.
        free = []
        for axis in axes:
            unit = _unit(axis, spot[axis.name].size)
            up, down = (shifted((axis, side * unit * _STEP)) for side in (1, -1))
            if up is not None and down is not None:
                free.append((axis, unit, up, down))
        size = len(free)
        gradient = arb_mat(size, 1, [(down - up) / (2 * _STEP) for *_, up, down in free])
        hessian = arb_mat(size, size)
        for i, (*_, up, down) in enumerate(free):
            hessian[i, i] = (up - 2 * value + down) / _STEP**2
        for (i, first), (j, second) in combinations(enumerate(free), 2):
            both = shifted((first[0], first[1] * _STEP), (second[0], second[1] * _STEP))
            if both is not None:
                hessian[i, j] = hessian[j, i] = (both - first[2] - second[2] + value) / _STEP**2

        damping = sum((abs(entry) for entry in gradient.entries()), arb(0)) / 64
        for attempt in range(_MOST_DAMPINGS if damping > 0 else 0):
            ridge = damping * 4**attempt if attempt else 0
            try:
                direction = (hessian + ridge).mid().solve(gradient.mid(), algorithm="approx")
            except ZeroDivisionError:
                continue
            steps = [
                (axis, unit * rational(length))
                for (axis, unit, *_), length in zip(free, direction.entries(), strict=True)
                if 1e-200 < abs(length) < 1e6
            ]
            # At a flat minimum, or on a slope, Newton's step falls short.
            best = None
            for stretch in (1, 3, 30):
                trial = {a.name: _moved(a, spot[a.name].size, stretch * by) for a, by in steps}
                reached = self.value({**spot, **trial})
                if reached is None or not reached < value:
                    break
                best, value = {**spot, **trial}, reached
            if best:
                return best, value
        return None


def _unit(axis: Axis, size: fmpq) -> fmpq:
    distance = axis.distance(size) or axis.cell.width or fmpq(1)
    return _TEN ** decade(abs(distance))


def _moved(axis: Axis, size: fmpq, step: fmpq) -> Mark:
    """Stop at a closed end, and just short of an open one."""
    end = axis.cell.high if step > 0 else axis.cell.low
    if end is not None and not axis.cell.inside(size + step) and end.size != size:
        if end.closed:
            return end
        step = (end.size - size) * fmpq(999, 1000)
    grain = _TEN ** (decade(abs(step)) - 30)
    return axis.at(((size + step) / grain).floor() * grain)
