"""Cut a region along the curves where the slope in one variable is 0."""

from collections.abc import Iterator
from itertools import islice

from verisci.prove.kernel.rules import Goal
from verisci.prove.search.meeting import between
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.samples import Sample, samples, seen_signs
from verisci.prove.search.slopes import by_monotonicity, scaled_slopes
from verisci.prove.search.solving import roots
from verisci.symbolic.algebra.forms import (
    HALF,
    NONPOSITIVE,
    NONZERO,
    NULL,
    ONE,
    ZERO,
    Form,
    lift,
    symbol,
)
from verisci.symbolic.algebra.work import AlgebraError

_ZEROS_SEEN, _CLEARLY, _LONGEST_CURVE = 3, 2**40, 40


def by_turning_points(goal: Goal, budget: Budget) -> Iterator[Plan]:
    tried: list[Form] = []
    for x, curves in turning_curves(goal):
        for root in curves:
            if (gap := symbol(x) - root) not in tried:
                tried.append(gap)
                try:
                    if plan := _sloping_away(_cut_along(goal, x, root, budget), x):
                        yield plan
                    yield _cut_along(goal, x, root, budget)
                except AlgebraError:
                    continue


def turning_curves(goal: Goal, *, unscaled: bool = False) -> Iterator[tuple[str, list[Form]]]:
    for x, inside, by, slope in scaled_slopes(goal) if len(goal.form.variables) > 1 else ():
        if (by == ONE or not unscaled) and seen_signs(inside, slope) >= NONZERO:
            others = [symbol(y) for y in sorted(goal.form.variables - {x})]
            guesses = [ZERO, ONE, lift(HALF)]
            guesses += [f for y in others for f in (y, -y, 1 - y, y * 2, y * -2, y * HALF)]
            points = samples(inside, goal.form)[2:18]
            guesses = [guess for guess in guesses if _is_zero_at(points, slope, x, guess)]
            found = dict.fromkeys(guesses + roots(slope, x, inside.algebra))
            short = (root for root in found if size(root) < _LONGEST_CURVE)
            yield x, [root for root in short if seen_signs(inside, symbol(x) - root) >= NONZERO]


def _is_zero_at(points: list[Sample], form: Form, x: str, guess: Form) -> bool:
    """A point shows nothing where the form has no value, or its digits have all cancelled."""
    zeros = 0
    for at in points:
        value = Sample({**at.point, x: at.value(guess)}).value(form)
        if value > 0 or value < 0:
            return False
        zeros += abs(value) * _CLEARLY < abs(at.value(form))
        if zeros == _ZEROS_SEEN:
            return True
    return False


def _sloping_away(plan: Plan, x: str) -> Plan | None:
    """Go straight on to the slope on each side of a cut, where it keeps one sign."""
    before, is_changed = plan.goal.form.variables - {x}, False
    for leaf in list(plan.leaves()):
        new = leaf.goal.form.variables - before
        if len(new) == 1 and before <= leaf.goal.form.variables and not plan.surcharge:
            for found in islice(by_monotonicity(leaf.goal, plan.budget, min(new)), 1):
                leaf.adopt(found)
                is_changed = True
    return plan if is_changed else None


def _cut_along(goal: Goal, x: str, root: Form, budget: Budget) -> Plan:
    gap = symbol(x) - root
    plan = Plan(goal, budget).apply("cases", gap, NONPOSITIVE)
    plan.surcharge = 2 * any(a.op not in ("var", "base") and a.variables for a in root.all_atoms)
    for leaf in list(plan.leaves()) if root.rational is None else ():
        signs = leaf.goal.region.sign(gap)
        if len(signs - NULL) == 1 and x in leaf.goal.form.variables:
            bound, side = (root, 0 not in signs), sum(signs)
            found = list(between(leaf.goal, x, bound, side, budget))
            found.sort(key=lambda plan: plan.step is not None and plan.step[0] != "cases")
            leaf.adopt(found[-1])
    return plan
