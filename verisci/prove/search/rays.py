"""A gap in several variables that closes at one point: follow each ray from there.

No box around such a point is ever positive. But with y = xw, the first derivative in x that does
not vanish at x = 0 is positive on a whole sector, which boxes can show.
"""

from collections.abc import Iterator
from itertools import islice

from flint import fmpq

from verisci.prove.kernel.boxes import Span, span_around
from verisci.prove.kernel.calculus import is_regular
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.bisection import Effort, bisect
from verisci.prove.search.conditions import without_facts
from verisci.prove.search.plans import Budget, Plan, Point, Refuted
from verisci.prove.search.samples import Sample, counterexample
from verisci.prove.search.zeros import isolated_zeros, on_grid, values_of
from verisci.symbolic.algebra.forms import NONNEGATIVE, NULL, POSITIVE, symbol
from verisci.symbolic.algebra.work import AlgebraError

_RADII = (fmpq(1, 4), fmpq(1, 16), fmpq(1, 128))
_MOST_VARIABLES, _MOST_DERIVATIVES = 3, 6
_SHARE = Span(fmpq(0), fmpq(1), True, False)
_SECTOR, _SURROUNDINGS = Effort(60, 6), Effort(1500, 16)


def by_rays_in_a_box(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Here the rest is only bisection, so it is worth trying early."""
    spans = [goal.region.spans[x] for x in goal.form.variables]
    if all(not span.lo_open and not span.hi_open for span in spans):
        yield from by_rays(goal, budget)


def by_rays(goal: Goal, budget: Budget) -> Iterator[Plan]:
    names, spans = goal.form.variables, goal.region.spans
    if not 1 < len(names) <= _MOST_VARIABLES or goal.signs - NULL != POSITIVE:
        return
    if any(spans[x].integer or not is_regular(goal.form, x) for x in names):
        return
    for centre in islice(isolated_zeros(goal), 1):
        for radius in _RADII:
            plan = Plan(goal, budget)
            core = _cut_around(plan, centre, radius)
            try:
                if core is None or _from_origin(_moved_to_origin(core, centre)):
                    break
            except (AlgebraError, Refuted):
                continue
        else:
            return
        for leaf in list(plan.leaves()):
            is_bounded = all(leaf.goal.region.spans[x].bounded for x in names)
            if is_bounded and (boxes := bisect(leaf.goal, budget, _SURROUNDINGS)):
                leaf.adopt(boxes)
        yield plan


def _cut_around(plan: Plan, centre: Point, radius: fmpq) -> Plan | None:
    """The open goal on the small box, unless that is evident."""
    core: Plan | None = plan
    for x, value in values_of(centre).items():
        for side in (1, -1):
            cut = on_grid(value, radius / 8) + side * radius
            if core and core.goal.region.spans[x].cut(cut, frozenset({side})):
                parts = core.apply("cases", (cut - symbol(x)) * side, NONNEGATIVE).parts
                inner = (p for p in parts if (cut - p.goal.region.spans[x].inner) * side > 0)
                core = next(inner, None)
    return core


def _moved_to_origin(plan: Plan, centre: Point) -> Plan:
    for x in [x for x, value in centre.items() if value]:
        if (leaf := plan.last) is not None:
            region, shifted = leaf.goal.region, symbol(x) - centre[x]
            t, reach = region.fresh_name("u"), span_around(region.enclose(shifted))
            leaf.apply("substitute", symbol(x), t, shifted, symbol(t) + centre[x], reach)
    return without_facts(plan)


def _from_origin(plan: Plan) -> bool:
    """Give each variable one strict sign, and then close each orthant."""
    for leaf in list(plan.leaves()):
        region, names = leaf.goal.region, sorted(leaf.goal.form.variables)
        x = next((x for x in names if len(region.sign(symbol(x))) > 1), None)
        if x is not None:
            side = max(region.sign(symbol(x)) - NULL)
            is_closed = _from_origin(leaf.apply("cases", symbol(x) * side, POSITIVE))
        else:
            is_closed = bool(names) and _in_sectors(leaf, names)
        if not is_closed:
            return False
    return True


def _in_sectors(plan: Plan, contenders: list[str]) -> bool:
    """Split by which variable is the largest in size, and measure the others in it."""
    if len(contenders) == 1:
        return all(_along_rays(leaf, contenders[0]) for leaf in list(plan.leaves()))
    x, y, *rest = contenders
    region = plan.goal.region
    side = {z: sum(region.sign(symbol(z))) for z in (x, y)}
    lead = symbol(x) * side[x] - symbol(y) * side[y]
    for part in plan.apply("cases", lead, NONNEGATIVE).parts:
        large, small = (x, y) if part.goal.region.sign(lead) <= NONNEGATIVE else (y, x)
        t, unit = region.fresh_name("w"), symbol(large) * (side[x] * side[y])
        share = region.algebra.divide(symbol(small), unit)
        without_facts(part.apply("substitute", symbol(small), t, share, symbol(t) * unit, _SHARE))
        if not all(_in_sectors(leaf, [large, *rest]) for leaf in list(part.leaves())):
            return False
    return True


def _along_rays(plan: Plan, x: str, derivatives: int = _MOST_DERIVATIVES) -> bool:
    goal = plan.goal
    if counterexample(goal) is not None:
        return False
    anywhere = {y: fmpq(37, 100 + i) for i, y in enumerate(goal.region.spans)}
    at_origin = Sample(anywhere | {x: fmpq(0)})
    if x in goal.form.variables and derivatives and at_origin.sign(goal.form) in (0, None):
        plan.apply("monotone", x, -sum(goal.region.sign(symbol(x))), NONNEGATIVE, POSITIVE)
        return all(_along_rays(leaf, x, derivatives - 1) for leaf in list(plan.leaves()))
    if boxes := bisect(goal, plan.budget, _SECTOR):
        plan.adopt(boxes)
    return bool(boxes)
