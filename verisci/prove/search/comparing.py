"""Bring a function alone to one side, and undo it on both."""

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from verisci.prove.kernel.region import product_signs
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.reshaping import added
from verisci.prove.search.samples import seen_side
from verisci.prove.search.solving import INVERSES, collect
from verisci.symbolic.algebra.forms import (
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    ONE,
    ZERO,
    Atom,
    Form,
    Monomial,
    term,
    total,
)


def by_mills_ratio(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Worth it where the Gaussian factor then divides out, or comes out of a logarithm."""
    tails = [a for a in goal.form.atoms if a.op == "tail" and a.variables]
    logged = [a.args[0].lone_atom for a in goal.form.all_atoms if a.op == "log"]
    if any(a and a.op == "tail" and -1 not in goal.region.sign(a.args[0]) for a in logged):
        yield Plan(goal, budget).apply("mills")
    elif len(tails) == 1 and goal.region.enclose(tails[0].args[0]).lo.is_finite():
        plan = Plan(goal, budget).apply("mills")
        if plan.last is None or len(_by_growth(plan.last.goal.form)) == 1:
            yield plan


def by_any_mills_ratio(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """The Gaussian factor may simplify, as it does at the root of a logarithm."""
    tails = [a for a in goal.form.atoms if a.op == "tail" and a.variables]
    if tails and all(goal.region.sign(a.args[0]) <= NONNEGATIVE for a in tails):
        yield Plan(goal, budget).apply("mills")


def by_stripping(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """The gap is f(a) − f(b)."""
    if len(goal.form.terms) == 2 == len(goal.form.atoms):
        a, b = goal.form.atoms
        if a.op == b.op and (c := goal.form.coefficient(((a, 1),))):
            plan = Plan(goal, budget)
            if abs(c) != 1:
                plan.apply("scale", ONE * (1 / abs(c)))
            yield plan.then("strip", *((a.form, b.form) if c > 0 else (b.form, a.form)))


def _by_growth(form: Form) -> list[Form]:
    """The terms, grouped by their exponential factor."""
    groups: dict[Monomial, list[Form]] = {}
    for monomial, c in form.terms:
        growth = tuple((a, e) for a, e in monomial if a.op == "exp" and a.variables)
        groups.setdefault(growth, []).append(term(c, monomial))
    return [total(group) for group in groups.values()]


def _compared(
    goal: Goal, a: Form, b: Form, function: str, q: fmpq, budget: Budget
) -> Iterator[Plan]:
    """The form is a + b, and the function needs its arguments on the right of 0."""
    sides = [seen_side(goal.region, part) for part in (a, b)]
    if sides in ([1, -1], [-1, 1]):
        yield Plan(goal, budget).apply("compare", a if sides[0] > 0 else b, function, q)
    elif sides == [1, 1] and goal.signs != NULL:
        yield from added(goal, a, budget)
    elif 0 in sides:
        changing = [part for part, side in zip((a, b), sides, strict=True) if not side]
        plan = Plan(goal, budget).apply("cases", min(changing, key=size), NONNEGATIVE)
        for leaf in list(plan.leaves()) if len(changing) == 1 else ():
            if leaf.goal.form == goal.form and seen_side(leaf.goal.region, changing[0]):
                for found in islice(_compared(leaf.goal, a, b, function, q, budget), 1):
                    leaf.adopt(found)
        yield plan


def by_logarithms(goal: Goal, budget: Budget) -> Iterator[Plan]:
    groups = _by_growth(goal.form)
    if len(groups) == 2:
        yield from _compared(goal, groups[0], groups[1], "log", fmpq(1), budget)


def by_logarithms_of_powers(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Gamma functions and variable powers are nearly always easier as logarithms."""
    exponents = [a.args[0] for a in goal.form.atoms if a.op == "exp" and a.variables]
    is_power = any(b.op in ("log", "psi") and b.variables for u in exponents for b in u.atoms)
    groups = _by_growth(goal.form)
    if len(groups) == 2 and (is_power or len(goal.form.terms) == 2):
        signs = product_signs(*[goal.region.sign(group) for group in groups])
        if signs == NONPOSITIVE - NULL:
            yield from by_logarithms(goal, budget)


def by_logarithm_of_a_bound(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """One exponential against a sum of simpler ones, as in a bound on a generating function."""
    groups = _by_growth(goal.form) if len(goal.form.variables) > 1 else []
    if len(groups) > 2:
        *others, bound = sorted(groups, key=lambda group: size(_exponentials(group)))
        sides = {seen_side(goal.region, group) for group in others}
        if sides == {-seen_side(goal.region, bound)} != {0}:
            yield from _compared(goal, bound, total(others), "log", fmpq(1), budget)


def _exponentials(group: Form) -> Form:
    return term(1, [(a, e) for a, e in group.terms[0][0] if a.op == "exp"])


def by_squaring_both(goal: Goal, budget: Budget) -> Iterator[Plan]:
    roots = [[a for a, e in m if e.denominator > 1 and a.op != "exp"] for m, _ in goal.form.terms]
    others = {a for a in goal.form.atoms if a.variables and a.args}.difference(*roots)
    if len(roots) == 2 and not others:
        yield from by_squaring(goal, budget)


def by_squaring(goal: Goal, budget: Budget) -> Iterator[Plan]:
    for a in reversed(goal.form.atoms):
        by_power = collect(goal.form, a)
        broken = [e for e in by_power if e.denominator != 1]
        if len(broken) == 1 and a.op != "exp" and (a.variables or not goal.form.variables):
            root = by_power[broken[0]] * term(1, [(a, broken[0])])
            if broken[0].denominator <= 6 and root != goal.form:
                q = fmpq(broken[0].denominator)
                yield from _compared(goal, root, goal.form - root, "power", q, budget)
                return


def _inverted(goal: Goal, a: Atom, budget: Budget) -> Iterator[Plan]:
    """Bring the atom alone to one side, and apply its inverse."""
    by_power = collect(goal.form, a)
    if set(by_power) <= {0, 1} and (side := seen_side(goal.region, by_power[1])):
        plan, by = Plan(goal, budget), goal.region.algebra.power(by_power[1] * side, -1)
        if by != ONE:
            plan.apply("scale", by)
        left = a.form if side > 0 else by_power.get(0, ZERO) * by
        yield plan.then("compare", left, INVERSES[a.op], fmpq(1))


def by_inverse_quantile(goal: Goal, budget: Budget) -> Iterator[Plan]:
    quantiles = [a for a in goal.form.all_atoms if a.op == "quantile" and a.variables]
    if quantiles and (len(quantiles) == 1 or len(goal.form.terms) == 2):
        inner = [arg for a in goal.form.atoms for arg in a.args]
        if not any(quantiles[-1] in arg.all_atoms for arg in inner):
            yield from _inverted(goal, quantiles[-1], budget)


def by_inverses(goal: Goal, budget: Budget) -> Iterator[Plan]:
    form = goal.form
    varying = [a for a in form.atoms if a.variables or not form.variables]
    tails = [a for a in varying if a.op == "tail"]
    has_quantile = any(a.op == "quantile" for a in form.all_atoms)
    if (
        len(tails) == 2 == len(varying)
        or (len(tails) == 1 and has_quantile)
        or varying == tails[:1]
    ):
        yield from _inverted(goal, tails[-1], budget) if tails else ()
    logs = [a for a in varying if a.op == "log"]
    if logs and len(varying) <= len(logs) + (len(logs) == 1) and not _is_nested(logs):
        yield from islice(_exponentiated(goal, logs, budget), 1)


def by_exponentiating_a_fact(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """A claim that needs a ≥ 1 often goes on to need log a ≥ 0."""
    logs = [a for a in goal.form.atoms if a.variables]
    is_known = any(fact.form.variables == goal.form.variables for fact in goal.region.facts)
    if is_known and len(logs) > 1 and all(a.op == "log" for a in logs):
        yield from (plan for plan in _exponentiated(goal, logs, budget) if plan.last is None)


def _exponentiated(goal: Goal, logs: list[Atom], budget: Budget) -> Iterator[Plan]:
    units = sorted(abs(goal.form.coefficient(((a, 1),))) for a in logs)
    for unit in dict.fromkeys([units[0], units[-1]]) if 0 < units[-1] <= 6 * units[0] else ():
        plan = Plan(goal, budget)
        if unit != 1:
            plan.apply("scale", ONE * (1 / unit))
        yield plan.then("compare", ZERO, "exp", fmpq(1))


def _is_nested(logs: list[Atom]) -> bool:
    return len(logs) > 2 and any(b.op == "log" for a in logs for b in a.args[0].all_atoms)
