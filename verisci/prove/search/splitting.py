"""Split a goal into easier ones: by terms, by the ends of a range, or by boxes."""

from collections.abc import Callable, Iterator
from itertools import combinations

from flint import fmpq

from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.region import Region
from verisci.prove.kernel.rules import Goal, holds_on
from verisci.prove.search.bisection import Effort, bisect, inside, moving
from verisci.prove.search.meeting import given_facts
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.reshaping import added, on_side
from verisci.prove.search.samples import counterexample, samples
from verisci.prove.search.solving import collect
from verisci.symbolic.algebra.forms import (
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    POSITIVE,
    Form,
    symbol,
    term,
    total,
)

_MOST_SPLITS = 4


def is_plausible_part(goal: Goal, part: Form) -> bool:
    rest = goal.form - part
    pieces = (Goal(goal.region, piece, NONNEGATIVE) for piece in sorted([part, rest], key=size))
    return bool(part and rest) and all(counterexample(g) is None for g in pieces)


def _parts(goal: Goal) -> Iterator[Form]:
    form = goal.form
    terms = [term(c, monomial) for monomial, c in form.terms]
    for a in reversed(form.atoms):
        yield form - collect(form, a).get(0, Form())
    for x in sorted(form.variables):
        yield total(t for t in terms if x in t.variables)
    yield total(t for t in terms if goal.region.sign(t) <= NONNEGATIVE and t.variables)
    if len(terms) <= 8:
        yield from (a + b for a, b in combinations(terms, 2))
    if len(terms) <= 16:
        yield from terms


def by_terms(goal: Goal, budget: Budget) -> Iterator[Plan]:
    found: list[Form] = []
    for part in dict.fromkeys(_parts(goal)) if goal.signs - NULL == POSITIVE else ():
        if goal.form - part not in found and is_plausible_part(goal, part):
            found.append(part)
            yield from added(goal, part, budget)
            if len(found) == _MOST_SPLITS:
                return


def by_first_integers(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """What holds of whole numbers may fail between the first few."""
    for x in moving(goal):
        span = goal.region.spans[x]
        if span.integer and span.lo is not None:
            relaxed = Region(
                {**goal.region.spans, x: span._replace(integer=False)}, goal.region.facts
            )
            is_short = span.hi is not None and span.hi - span.lo < 4
            if is_short or counterexample(goal._replace(region=relaxed)) is not None:
                yield Plan(goal, budget).apply("cases", symbol(x) - span.lo, POSITIVE)


def by_ends(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Take a closed end by itself, or cut a range at 0 or 1."""
    for x in sorted(goal.form.variables) if len(goal.form.variables) > 1 else ():
        span = goal.region.spans[x]
        for end, signs in span.ends:
            if 0 in signs:
                yield Plan(goal, budget).apply("cases", symbol(x) - end, signs - NULL)
        for point in (fmpq(0), fmpq(1)):
            if (span.lo is None or span.lo < point) and (span.hi is None or point < span.hi):
                yield Plan(goal, budget).apply("cases", symbol(x) - point, NONPOSITIVE)
                break


def by_boxes(
    effort: Effort, *, only_if_bounded: bool = False, even_if_tight: bool = False
) -> Callable[[Goal, Budget], Iterator[Plan]]:
    def tactic(goal: Goal, budget: Budget) -> Iterator[Plan]:
        if len(goal.form.variables) == 1 and not given_facts(goal):
            return
        if only_if_bounded and not all(goal.region.spans[x].bounded for x in moving(goal)):
            return
        if (even_if_tight or (_holds_far_out(goal) and not _looks_tight(goal))) and (
            plan := bisect(goal, budget, effort)
        ):
            yield plan

    return tactic


def _holds_far_out(goal: Goal) -> bool:
    """No number of cuts helps if intervals fail on the last, unbounded piece."""
    spans = goal.region.spans
    middle = {x: Span(inside(s), inside(s), False, False) for x, s in spans.items()}
    for x in sorted(goal.form.variables):
        for end, side in ((spans[x].lo, -1), (spans[x].hi, 1)):
            far = spans[x].cut(
                (abs(spans[x].inner) + 1) * side * 2**16, on_side(side, strict=False)
            )
            if end is None and far and not holds_on(goal, middle | {x: far}, 2):
                return False
    return True


def _looks_tight(goal: Goal) -> bool:
    values = [sample.value(goal.form) for sample in samples(goal.region, goal.form)]
    sizes = sorted(abs(value).mid() for value in values if value.is_finite())
    return bool(sizes) and not sizes[0] * 10_000 > sizes[len(sizes) // 2]
