"""Steps that restate a goal: cases, factors and identities."""

from collections.abc import Iterator
from itertools import combinations
from math import inf

from flint import fmpq

from verisci.prove.kernel.boxes import Span, span_around
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.samples import samples, seen_side, seen_signs
from verisci.prove.search.solving import factors
from verisci.symbolic.algebra.forms import (
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Form,
    Signs,
    symbol,
)


def on_side(side: int, *, strict: bool) -> Signs:
    return frozenset({side} if strict else {side, 0})


def by_relation(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Reduce ≠ to one side; and ≥ 0 to > −1 for a whole number, or to = if no gap is seen."""
    seen = seen_signs(goal.region, goal.form)
    if goal.signs == NONZERO and len(seen) == 1:
        yield Plan(goal, budget).apply("lemma", goal.form, seen)
    elif (
        goal.signs == NONNEGATIVE and goal.region.algebra.is_whole(goal.form) and goal.region.facts
    ):
        yield Plan(goal, budget).apply("lemma", goal.form + 1, POSITIVE)
    elif goal.signs == NONNEGATIVE and seen <= NULL and goal.form.variables:
        found = samples(goal.region, goal.form)
        if found and any(s.value(goal.form).is_finite() for s in found):
            yield Plan(goal, budget).apply("lemma", goal.form, NULL)


def by_branches(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Remove the innermost corner or jump."""
    return branches_of(goal, goal.form, budget)


def branches_of(goal: Goal, form: Form, budget: Budget) -> Iterator[Plan]:
    for a in form.all_atoms:
        if a.op == "max":
            yield from split_on(goal, a.args[0] - a.args[1], NONNEGATIVE, budget, strict=False)
        elif a.op == "if":
            yield from split_on(goal, a.args[0], frozenset(a.value), budget)
        elif a.op in ("pow", "gamma") and 1 in goal.region.sign(a.args[0]):
            yield from split_on(goal, a.args[0], POSITIVE, budget)
        elif a.op == "pow" and goal.region.sign(a.args[0]) == NULL:
            yield from split_on(goal, a.args[1], POSITIVE, budget)
        elif a.op == "floor":
            yield name(goal, a.form, budget)
        else:
            continue
        return


def split_on(
    goal: Goal, test: Form, signs: Signs, budget: Budget, *, strict: bool = True
) -> Iterator[Plan]:
    """One case may be empty, and then a lemma says so more simply."""
    seen = seen_signs(goal.region, test)
    if side := 0 if strict and 0 in seen else sum(seen):
        is_strict = strict and (side in signs) != (0 in signs)
        yield Plan(goal, budget).apply("lemma", test, on_side(side, strict=is_strict))
    plan = Plan(goal, budget).apply("cases", test, signs)
    plan.surcharge = abs(side)
    yield plan


def name(goal: Goal, old: Form, budget: Budget, plan: Plan | None = None) -> Plan:
    """Treat an atom as a variable, keeping only its range."""
    t, span = goal.region.fresh_name("w"), span_around(goal.region.enclose(old))
    signs = goal.region.sign(old)
    span = span.cut(fmpq(), signs) or span
    if span.is_point:
        span = Span()
    return (plan or Plan(goal, budget)).then("substitute", old, t, old, symbol(t), span)


def by_dropping_factors(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Where that shortens the form."""
    if _core_size(goal) <= size(goal.form) + 2:
        yield Plan(goal, budget).apply("factor")


def by_clearing_denominators(goal: Goal, budget: Budget) -> Iterator[Plan]:
    if _core_size(goal) < 40 + 6 * size(goal.form):
        yield Plan(goal, budget).apply("factor")


def _core_size(goal: Goal) -> float:
    """Infinite if the core is no different, or has an unsettled denominator in it."""
    if any(e < 0 and len(goal.region.sign(f) - NULL) > 1 for f, e in factors(goal.form)):
        return inf
    core = goal.region.core(goal.form)[1]
    return inf if [m for m, _ in core.terms] == [m for m, _ in goal.form.terms] else size(core)


def by_factors(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Settle the sign of one factor; those that are settled drop out."""
    region, strict = goal.region, 0 not in goal.signs
    signs = {f: region.sign(f) - (NULL if e < 0 else frozenset()) for f, e in factors(goal.form)}
    parts = [(f, e) for f, e in factors(goal.form) if len(signs[f]) > 1]
    if len(parts) < 2 and all(e == 1 for _, e in parts):
        return
    parts = [(f, e) for f, e in parts if strict or goal.signs == NULL or signs[f] >= NONZERO]
    parts.sort(key=lambda part: (part[1] > 0, size(part[0])))
    if goal.signs == NULL:
        vanishing = [f for f, e in parts if e > 0 and seen_signs(region, f) <= NULL]
        yield from (Plan(goal, budget).apply("lemma", f, NULL) for f in vanishing[:1])
        return
    for part, e in parts:
        if e % 2 == 0 and not strict:
            continue
        if side := seen_side(region, part):
            yield Plan(goal, budget).apply("lemma", part, on_side(side, strict=strict or e < 0))
        if not side or len(parts) > 1:
            yield Plan(goal, budget).apply("cases", part, POSITIVE)
        return


def by_recurrence(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Where two arguments of the gamma function differ by a whole number."""
    gammas = [a for a in goal.form.all_atoms if a.op == "psi" and a.variables]
    gaps = [
        (a.args[0] - b.args[0]).rational for a, b in combinations(gammas, 2) if a.value == b.value
    ]
    if any(gap is not None and gap.q == 1 for gap in gaps):
        plan = Plan(goal, budget).apply("recurrence")
        if plan.last is None or plan.last.goal.form != goal.form:
            yield plan


def by_angles(goal: Goal, budget: Budget) -> Iterator[Plan]:
    if any(a.op in ("sin", "cos") for a in goal.form.all_atoms):
        plan = Plan(goal, budget).apply("angles")
        if plan.last is None or plan.last.goal.form != goal.form:
            yield plan


def added(goal: Goal, part: Form, budget: Budget) -> Iterator[Plan]:
    """The form is this part and the rest, neither of them negative."""
    options = [(NONNEGATIVE, goal.signs), (goal.signs, NONNEGATIVE)]
    for signs in dict.fromkeys(options):
        yield Plan(goal, budget).apply("add", part, *signs)


def by_both_sides(goal: Goal, budget: Budget) -> Iterator[Plan]:
    if goal.signs == NULL:
        yield (
            Plan(goal, budget)
            .apply("lemma", goal.form, NONNEGATIVE)
            .then("lemma", goal.form, NONPOSITIVE)
        )
