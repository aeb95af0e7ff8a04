"""Lose one of two variables by a whole chain of derivatives, planned ahead of the search."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise

from verisci.prove.kernel.rules import Goal
from verisci.prove.search.comparing import by_squaring
from verisci.prove.search.meeting import between, by_meeting_conditions, given_facts
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.samples import samples, seen_signs
from verisci.prove.search.slopes import by_concavity, by_monotonicity
from verisci.prove.search.turning import turning_curves
from verisci.symbolic.algebra.forms import (
    NEGATIVE,
    NONPOSITIVE,
    Form,
    symbol,
)
from verisci.symbolic.algebra.work import AlgebraError

_MOST_DERIVATIVES, _LONGEST_GAP = 3, 200


def by_strips(goal: Goal, budget: Budget, least: int = 2) -> Iterator[Plan]:
    """Cut along every curve at once, and look ahead until each strip has lost a variable."""
    if len(goal.form.variables) != 2 or given_facts(goal):
        return
    for x, curves in turning_curves(goal, unscaled=True):
        for at in samples(goal.region, goal.form)[-1:]:
            curves.sort(key=lambda root: at.value(root).mid())
        gaps = (seen_signs(goal.region, a - b) for a, b in pairwise(curves))
        if len(curves) >= least and all(signs == NEGATIVE for signs in gaps):
            plan = Plan(goal, budget)
            with suppress(AlgebraError):
                if _cut_along_all(plan, x, curves):
                    yield plan


def by_looking_ahead(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """A chain of derivatives grows before it shrinks, so the best-first order seldom finds it."""
    if len(goal.form.variables) != 2:
        return
    starts = by_meeting_conditions(goal, budget) if given_facts(goal) else [Plan(goal, budget)]
    for plan in sorted(starts, key=lambda plan: plan.surcharge):
        names = sorted(plan.last.goal.form.variables) if plan.last else []
        if plan.last and any(_follow(plan.last, x) for x in names) and plan.step:
            yield plan
    yield from by_strips(goal, budget, 1)


def _cut_along_all(plan: Plan, x: str, curves: list[Form], floor: Form | None = None) -> bool:
    """The plan's goal lies above the `floor`, and the curves are in rising order."""
    if x not in plan.goal.form.variables:
        return True
    if not curves:
        return _cross(plan, x, [(floor, 1)])
    gap = symbol(x) - curves[0]
    return all(
        _cross(part, x, [(floor, 1), (curves[0], -1)])
        if part.goal.region.sign(gap) <= NONPOSITIVE
        else _cut_along_all(part, x, curves[1:], curves[0])
        for part in plan.apply("cases", gap, NONPOSITIVE).parts
    )


def _cross(plan: Plan, x: str, walls: list[tuple[Form | None, int]]) -> bool:
    """Make the strip between two curves a box, and go across it, or else along it."""
    curved = [(wall, side) for wall, side in walls if wall and wall.rational is None]
    if not curved:
        return _follow(plan, x)
    (wall, side), goal = curved[0], plan.goal
    for box in between(goal, x, (wall, side > 0), side, plan.budget):
        names = sorted(box.last.goal.form.variables) if box.last else []
        names.sort(key=lambda y: y in goal.region.spans)
        if box.last is None or (x not in names and any(_follow(box.last, y) for y in names)):
            plan.adopt(box)
            return True
    return False


def _follow(plan: Plan, x: str, derivatives: int = _MOST_DERIVATIVES) -> bool:
    """Keep to one variable while its slope or curvature keeps a sign, until the rest is easy."""
    goal = plan.goal
    core = goal.region.core(goal.form)[1]
    is_polynomial = all(a.op == "var" or not a.variables for a in core.atoms)
    if len(core.variables) < 2 or len(core.terms) < 3 or is_polynomial:
        return True
    if derivatives and x in core.variables and size(core) < _LONGEST_GAP:
        ways = [tactic(goal, plan.budget, x) for tactic in (by_monotonicity, by_concavity)]
        ways.insert(0, by_squaring(goal, plan.budget))
        # A scale that suits one step often spoils the next.
        for found in sorted(chain.from_iterable(ways), key=_is_scaled)[:2]:
            if all(_follow(leaf, x, derivatives - 1) for leaf in list(found.leaves())):
                plan.adopt(found)
                return True
    return False


def _is_scaled(plan: Plan) -> bool:
    return plan.step is not None and plan.step[0] == "scale"
