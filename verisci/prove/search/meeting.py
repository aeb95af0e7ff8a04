"""Changes of variable after which a side condition holds of itself."""

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.region import Fact, Region
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.bisection import moving
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.samples import samples
from verisci.prove.search.solving import roots
from verisci.symbolic.algebra.forms import (
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    ZERO,
    Form,
    lift,
    symbol,
    term,
)
from verisci.symbolic.algebra.work import AlgebraError

_Bound = tuple[Form, bool]  # and whether it is strict
_MOST_CHOICES = 3


def given_facts(goal: Goal) -> list[Fact]:
    names = set(moving(goal))
    return [f for f in goal.region.facts if not f.is_lemma and f.form.variables & names]


def by_equalities(goal: Goal, budget: Budget) -> Iterator[Plan]:
    if any(fact.signs == NULL for fact in given_facts(goal)):
        yield from islice(by_meeting_conditions(goal, budget), 2)


def by_meeting_conditions(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Turn the part of the box where a condition holds into a box again."""
    choices: list[tuple[tuple[int, ...], Fact, str, Form]] = []
    for fact in given_facts(goal):
        for x in sorted(fact.form.variables):
            for root in roots(fact.form, x, goal.region.algebra)[:2]:
                others = sum(x in f.form.variables for f in goal.region.facts if not f.is_lemma)
                buried = sum(x in a.variables for a in goal.form.all_atoms if a.args)
                is_linear = all(x not in a.variables or not a.args for a in fact.form.atoms)
                rank = (fact.signs != NULL, not is_linear, len(goal.region.spans[x].ends))
                choices.append(((*rank, others, buried, size(root), len(choices)), fact, x, root))
    for _, fact, x, root in sorted(choices)[:_MOST_CHOICES]:
        try:
            yield from from_root(goal, fact, x, root, budget)
        except AlgebraError:
            continue


def from_root(goal: Goal, fact: Fact, x: str, root: Form, budget: Budget) -> Iterator[Plan]:
    region, gap = goal.region, symbol(x) - root
    if fact.signs == NULL:
        t = region.fresh_name("u")
        plan = Plan(goal, budget)
        if region.sign(gap) != NULL:
            plan.apply("lemma", gap, NULL)
        yield plan.then("substitute", symbol(x), t, gap, root + symbol(t), Span())
        return
    if fact.signs == NONZERO:
        yield Plan(goal, budget).apply("cases", fact.form, POSITIVE)
        return
    side = _side_of(region, fact, gap)
    if not side:
        yield Plan(goal, budget).apply("cases", gap, NONNEGATIVE)
        return
    if root.rational is not None:
        yield Plan(goal, budget).apply("lemma", gap * side, POSITIVE | (fact.signs & NULL))
        return
    yield from between(goal, x, (root, 0 not in fact.signs), side, budget)


def _side_of(region: Region, fact: Fact, gap: Form) -> int:
    """The sign of the gap where the fact holds, or 0 if it has both."""
    if len(known := region.sign(gap) - NULL) == 1:
        return min(known)
    found = set()
    for sample in samples(Region(region.spans), fact.form):
        a, b = sample.sign(fact.form), sample.sign(gap)
        if a and b:
            found.add(b if a in fact.signs else -b)
    return sum(found)


def _tangles(plan: Plan) -> bool:
    """Whether exponentials or waves of sums became those of products, which do not separate."""

    def has_products(form: Form) -> bool:
        inner = [a.args[0] for a in form.all_atoms if a.op in ("exp", "sin", "cos") and a.variables]
        return not inner or any(len(term(1, m).variables) > 1 for u in inner for m, _ in u.terms)

    return bool(plan.last and has_products(plan.last.goal.form) > has_products(plan.goal.form))


def between(goal: Goal, x: str, bound: _Bound, side: int, budget: Budget) -> Iterator[Plan]:
    """x lies on this side of the bound. Measure it from there towards its other bound."""
    region, (start, strict) = goal.region, bound
    span, algebra, t = region.spans[x], region.algebra, region.fresh_name("u")
    free = Region(region.spans, [f for f in region.facts if x not in f.form.variables])
    near, far = (span.lo, span.hi) if side > 0 else (span.hi, span.lo)
    is_split = len(goal.form.variables) < 3  # with more, an exact box is seldom worth the cases
    is_nearer = near is None or -1 not in free.sign((start - near) * side)
    ends = [] if far is None else [(lift(far), span.hi_open if side > 0 else span.lo_open)]
    for fact in given_facts(goal):
        for root in roots(fact.form, x, algebra)[:1]:
            if root != start and region.sign(symbol(x) - root) - NULL == {-side}:
                ends.insert(0, (root, 0 not in fact.signs))

    def plan(meaning: Form, new: Form, reach: Span) -> Plan:
        made = Plan(goal, budget).apply("substitute", symbol(x), t, meaning, new, reach)
        made.surcharge = 2 * _tangles(made)
        return made

    width, end_strict = (ends[0][0] - start, ends[0][1]) if ends else (ZERO, True)
    if is_nearer and free.sign(width * side) == POSITIVE:
        share = symbol(t) if side > 0 else 1 - symbol(t)
        meaning = algebra.divide(symbol(x) - start, width)
        reach = Span(fmpq(0), fmpq(1), *(strict, end_strict)[::side])
        yield plan(meaning if side > 0 else 1 - meaning, start + width * share, reach)
        return
    if not ends or not is_split:
        reach = Span(fmpq(0), None, strict)
        yield plan((symbol(x) - start) * side, start + symbol(t) * side, reach)
    if not ends and side > 0 and free.sign(start) == POSITIVE and start.variables:
        ratio = plan(
            algebra.divide(symbol(x), start), start * symbol(t), Span(fmpq(1), None, strict)
        )
        ratio.surcharge = max(ratio.surcharge, 2 * span.integer)
        yield ratio
    if ends or not is_nearer:
        test = width if is_nearer or near is None else start - near
        split = Plan(goal, budget).apply("cases", test * side, POSITIVE)
        split.surcharge = not is_split
        yield split
