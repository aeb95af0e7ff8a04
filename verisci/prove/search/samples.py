"""Guess signs from values at fixed points, so that no work goes into goals that are false."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice

from flint import arb, fmpq

from verisci.prove.kernel import intervals
from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.region import Fact, Region
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.plans import Point
from verisci.symbolic.algebra.forms import NULL, Atom, Form, Signs, lift
from verisci.symbolic.algebra.work import meter, remembered

_NAN = arb("nan")
_SHARES = [fmpq(n, 1000) for n in (370, 780, 100, 900, 500, 230, 610, 20, 980, 1, 999, 440, 690)]
_SHARES += [fmpq(1, 2**20), 1 - fmpq(1, 2**20)]
_STEPS = [fmpq(n, 100) for n in (80, 310, 20, 900, 130, 100, 45, 3, 200, 500, 2300, 10_000, 165)]
_STEPS += [fmpq(1, 1000), fmpq(1000), fmpq(1, 2**20), fmpq(10**6), fmpq(10**18)]
POINTS, TRIES = 48, 300
_FUNCTIONS: dict[str, Callable[..., arb]] = {
    **{op: getattr(arb, op) for op in ("exp", "log", "sin", "cos", "atan", "asin", "gamma")},
    **{op: getattr(intervals, op) for op in ("tail", "quantile", "mills")},
    "base": lambda u: u,
    "floor": arb.floor,
    "max": arb.max,
    "pow": lambda a, b: a**b,
    "pi": arb.pi,
}


class Sample:
    """A point, and the values found there. A form with no value there gives NaN."""

    def __init__(self, point: Mapping[str, fmpq | arb]) -> None:
        self.point = point
        self._values: dict[Atom, arb] = {}

    def value(self, form: Form) -> arb:
        meter.get()(2 * len(form.terms))
        result = arb(0)
        for monomial, c in form.terms:
            product = arb(c)
            for a, e in monomial:
                if a not in self._values:
                    self._values[a] = self._atom(a)
                product *= self._values[a] if e == 1 else intervals.power(self._values[a], e)
            result += product
        return result

    def _atom(self, a: Atom) -> arb:
        if a.op == "var":
            return arb(self.point[a.value])
        if a.op == "if":
            sign = self.sign(a.args[0])
            return _NAN if sign is None else self.value(a.args[1 if sign in a.value else 2])
        args = [self.value(arg) for arg in a.args]
        if not all(arg.is_finite() for arg in args):
            return _NAN
        if a.op == "psi":
            return intervals.psi(args[0], a.value) if args[0] > 0 else _NAN
        return _FUNCTIONS[a.op](*args)

    def sign(self, form: Form) -> int | None:
        """None where it is not certain."""
        value = self.value(form)
        return 1 if value > 0 else -1 if value < 0 else 0 if value == 0 else None

    def meets(self, facts: Iterable[Fact]) -> bool:
        return all(self.sign(fact.form) in fact.signs for fact in facts)

    @property
    def exact(self) -> Point:
        return {x: lift(value) for x, value in self.point.items()}


def _grid(span: Span) -> list[fmpq]:
    lo, hi = span.lo, span.hi
    if lo is not None and hi is not None:
        values = [lo + (hi - lo) * share for share in _SHARES]
        if hi - lo > 100:
            values += [max(lo, fmpq()) + step for step in _STEPS[:10]]
    elif lo is None and hi is None:
        values = [step * side for step in _STEPS[:-1] for side in (1, -1)] + [fmpq()]
    else:
        values = [hi - step if lo is None else lo + step for step in _STEPS]
    values += [end for end, _ in span.ends]
    if span.integer:
        values = [fmpq(value.ceil()) for value in values]
    return [v for i, v in enumerate(values) if v not in values[:i] and span.cut(v, NULL)]


@remembered
def _samples(spans: tuple[tuple[str, Span], ...], facts: tuple[Fact, ...]) -> list[Sample]:
    if facts:
        return list(islice((s for s in _samples(spans, ()) if s.meets(facts)), POINTS))
    meter.get()(TRIES * len(spans) // 2 if len(spans) > 1 else 20)
    grids = [(x, _grid(span)) for x, span in spans]
    state, seen, found = 1, set(), []
    for count in range(len(grids[0][1]) if len(grids) == 1 else TRIES if grids else 1):
        picks = []
        for _, grid in grids:
            state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
            # The last values of a grid are its ends, so the first points are corners.
            pick = count if len(grids) == 1 else -1 - count if count < 2 else state >> 33
            picks.append(pick % len(grid))
        if tuple(picks) not in seen:
            seen.add(tuple(picks))
            found.append(Sample({x: grid[i] for (x, grid), i in zip(grids, picks, strict=True)}))
    return found


def samples(region: Region, form: Form) -> list[Sample]:
    facts = tuple(fact for fact in region.facts if not fact.is_lemma)
    names = form.variables.union(*[fact.form.variables for fact in facts])
    return _samples(tuple((x, region.spans[x]) for x in sorted(names)), facts)[:POINTS]


def _signs(region: Region, form: Form) -> Iterator[tuple[Sample, int]]:
    for sample in samples(region, form):
        if (sign := sample.sign(form)) is not None:
            yield sample, sign


def seen_signs(region: Region, form: Form) -> Signs:
    """The certain signs at the samples, as far as the first two that are opposite."""
    found: set[int] = set()
    for _, sign in _signs(region, form):
        found.add(sign)
        if 1 in found and -1 in found:
            break
    return frozenset(found)


def seen_side(region: Region, form: Form) -> int:
    """1 or −1 if the form is seen only on that side of 0, else 0."""
    known = region.sign(form) - NULL
    return sum(known if len(known) < 2 else seen_signs(region, form))


def counterexample(goal: Goal) -> Point | None:
    wrong = (s for s, sign in _signs(goal.region, goal.form) if sign not in goal.signs)
    return next((sample.exact for sample in wrong), None)
