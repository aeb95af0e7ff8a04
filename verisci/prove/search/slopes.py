"""Lose a variable by monotonicity or concavity in it."""

from collections.abc import Iterator

from flint import fmpq

from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.calculus import derivative, is_regular
from verisci.prove.kernel.region import Region
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.meeting import given_facts
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.samples import counterexample, seen_side, seen_signs
from verisci.prove.search.solving import collect
from verisci.symbolic.algebra.factoring import together
from verisci.symbolic.algebra.forms import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    ONE,
    POSITIVE,
    Form,
    Signs,
    term,
)
from verisci.symbolic.algebra.work import AlgebraError


def _inside(region: Region, x: str) -> Region:
    span = region.spans[x]
    facts = [fact for fact in region.facts if x not in fact.form.variables]
    return Region({**region.spans, x: Span(span.lo, span.hi)}, facts)


def _directions(goal: Goal, only: str) -> Iterator[tuple[str, Region]]:
    """The variables in which the goal seems to hold all along, the least buried first."""
    form = goal.form
    depth = {x: sum(x in a.variables for a in form.all_atoms) for x in form.variables}
    for x in sorted(depth, key=lambda x: (depth[x], x)):
        if only in ("", x) and is_regular(form, x):
            inside = _inside(goal.region, x)
            is_wider = len(inside.facts) < len(goal.region.facts) or goal.region.spans[x].integer
            weak = Goal(inside, form, goal.signs | NULL)
            if not is_wider or counterexample(weak) is None:
                yield x, inside


def _scales(goal: Goal, x: str, inside: Region) -> Iterator[Form]:
    """Positive factors that give a function a constant coefficient, so its slope is simple."""
    found = []
    for a in reversed(goal.form.atoms):
        if x in a.variables and a.op in ("log", "tail", "atan", "asin", "psi", "quantile"):
            by_power = collect(goal.form, a)
            found.append(by_power[max(by_power)])
    if all(x not in c.variables for c in found):
        yield ONE
    found += [term(1, [p for p in m if p[0].op == "exp"]) for m, _ in goal.form.terms]
    for c in list(dict.fromkeys(c for c in found if x in c.variables))[:3]:
        if side := seen_side(inside, c):
            yield inside.algebra.power(c * side, -1)
    if any(x in c.variables for c in found[: len(found) - len(goal.form.terms)]):
        yield ONE


def scaled_slopes(goal: Goal, only: str = "") -> Iterator[tuple[str, Region, Form, Form]]:
    for x, inside in _directions(goal, only):
        seen: list[Form] = []
        for by in _scales(goal, x, inside):
            shape = Form([(m, fmpq(1)) for m, _ in by.terms])
            if shape not in seen:
                seen.append(shape)
                yield x, inside, by, derivative(goal.form * by, x, inside.algebra)


def _scaled(goal: Goal, by: Form, budget: Budget) -> Plan:
    plan = Plan(goal, budget)
    return plan if by == ONE else plan.apply("scale", by)


def by_plain_monotonicity(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Where the sign of the slope is evident, and no condition ties the variable."""
    tied = frozenset().union(*[fact.form.variables for fact in given_facts(goal)])
    is_lower_bound = goal.signs in (POSITIVE, NONNEGATIVE) and len(goal.form.variables) > 1
    for x in sorted(goal.form.variables - tied) if is_lower_bound else ():
        if is_regular(goal.form, x):
            inside = _inside(goal.region, x)
            signs = inside.sign(derivative(goal.form, x, inside.algebra))
            if sum(signs) and (plans := list(_monotone(goal, x, ONE, signs, budget))):
                yield from plans
                return


def by_monotonicity(goal: Goal, budget: Budget, only: str = "") -> Iterator[Plan]:
    slopes = scaled_slopes(goal, only) if goal.signs != NONZERO else ()
    found = [(x, by, slope, seen_signs(inside, slope)) for x, inside, by, slope in slopes]
    steady = [item for item in found if not item[3] >= NONZERO]
    for x, by, _, seen in sorted(steady, key=lambda item: _functions_in(item[2])):
        yield from _monotone(goal, x, by, seen, budget)


def _functions_in(form: Form) -> int:
    return sum(a.op not in ("var", "base") for a in together(form)[1].all_atoms if a.variables)


def _monotone(goal: Goal, x: str, by: Form, slope: Signs, budget: Budget) -> Iterator[Plan]:
    span = goal.region.spans[x]
    for side in [-sum(slope)] if sum(slope) else [-1, 1]:
        options = [(goal.signs, NONNEGATIVE if sum(slope) else NULL)]
        is_open = span.lo_open if side < 0 else span.hi_open
        if goal.signs == POSITIVE and is_open and slope in (POSITIVE, NEGATIVE):
            options.insert(0, (NONNEGATIVE, POSITIVE))
        for at_end, inward in options:
            try:
                yield _scaled(goal, by, budget).then("monotone", x, side, at_end, inward)
            except AlgebraError:
                break


def by_induction(goal: Goal, budget: Budget) -> Iterator[Plan]:
    for x in sorted(goal.form.variables):
        span = goal.region.spans[x]
        if span.integer and span.lo is not None and goal.signs != NONZERO:
            step = NULL if goal.signs == NULL else NONNEGATIVE
            plan = Plan(goal, budget).apply("induction", x, step)
            has_gamma = any(a.op == "psi" and x in a.variables for a in goal.form.atoms)
            plan.surcharge = 0 if has_gamma else 2
            yield plan.then("recurrence") if has_gamma else plan


def by_factorials(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """A step of induction turns each log Γ into logarithms."""
    has_gamma = any(a.op == "psi" and a.variables for a in goal.form.atoms)
    if has_gamma and len(goal.form.variables) > 1 and not given_facts(goal):
        yield from by_induction(goal, budget)


def by_concavity(goal: Goal, budget: Budget, only: str = "") -> Iterator[Plan]:
    for x, inside, by, slope in scaled_slopes(goal, only) if 1 in goal.signs else ():
        if 1 not in seen_signs(inside, derivative(slope, x, inside.algebra)):
            rules = ["concave", "minimum"] if goal.signs == POSITIVE else ["concave"]
            for rule in rules:
                try:
                    yield _scaled(goal, by, budget).then(rule, x)
                except AlgebraError:
                    break


def by_minimum(goal: Goal, budget: Budget) -> Iterator[Plan]:
    for x, _, by, slope in scaled_slopes(goal) if 1 in goal.signs else ():
        if size(slope) < 60:
            try:
                yield _scaled(goal, by, budget).then("minimum", x)
            except AlgebraError:
                continue
