"""Goals that are polynomials in one of their variables."""

from collections.abc import Iterator
from math import comb

from flint import fmpq

from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.conditions import without_facts
from verisci.prove.search.meeting import given_facts
from verisci.prove.search.plans import Budget, Plan
from verisci.prove.search.reshaping import added
from verisci.prove.search.samples import counterexample, seen_side
from verisci.prove.search.solving import collect
from verisci.prove.search.splitting import is_plausible_part
from verisci.symbolic.algebra.forms import NONNEGATIVE, NULL, POSITIVE, ZERO, Form, symbol, total

MAX_DEGREE = 8
_MOST_ORDERINGS = 2


def _polynomials(goal: Goal) -> Iterator[tuple[str, list[Form]]]:
    """Each variable in which the gap is a polynomial and not linear, with the coefficients."""
    form = goal.form
    is_wanted = len(form.variables) > 1 and goal.signs - NULL == POSITIVE
    for x in sorted(form.variables) if is_wanted else ():
        if not any(x in a.variables and a.args for a in form.atoms):
            by_power = collect(form, symbol(x).atoms[0])
            if set(by_power) <= set(range(MAX_DEGREE + 1)) and max(by_power) > 1:
                yield x, [by_power.get(k, ZERO) for k in range(int(max(by_power)) + 1)]


def by_completing_the_square(goal: Goal, budget: Budget) -> Iterator[Plan]:
    for x, coefficients in _polynomials(goal):
        if len(coefficients) == 3 and seen_side(goal.region, coefficients[2]) > 0:
            root = symbol(x) * coefficients[2] * 2 + coefficients[1]
            square = goal.region.algebra.divide(root * root, coefficients[2] * 4)
            if is_plausible_part(goal, square):
                yield from added(goal, square, budget)
                return


def by_bernstein_terms(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Write the gap in the products (x − lo)ᵏ(hi − x)ⁿ⁻ᵏ, and take each by itself."""
    algebra = goal.region.algebra
    for x, coefficients in _polynomials(goal) if goal.signs == NONNEGATIVE else ():
        lo, hi, n = *goal.region.spans[x][:2], len(coefficients) - 1
        if lo is None or hi is None:
            continue
        shifted = [
            total(c * (comb(i, j) * lo ** (i - j)) for i, c in enumerate(coefficients) if i >= j)
            for j in range(n + 1)
        ]
        weights = [
            total(shifted[j] * (comb(n - j, k - j) * (hi - lo) ** (j - n)) for j in range(k + 1))
            for k in range(n + 1)
        ]
        if all(counterexample(goal._replace(form=weight)) is None for weight in weights):
            plan = Plan(goal, budget)
            for k, weight in [item for item in enumerate(weights) if item[1]][:-1]:
                basis = algebra.power(symbol(x) - lo, k) * algebra.power(-symbol(x) + hi, n - k)
                plan.then("add", weight * basis, NONNEGATIVE, NONNEGATIVE)
            yield from [plan] if plan.step else []
            return


def by_differences(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Order the variables and measure each from the next below, until no term is negative."""
    names, region = sorted(goal.form.variables), goal.region
    is_polynomial = all(a.op == "var" for a in goal.form.atoms)
    is_orthant = all(region.spans[x][:2] == (0, None) for x in names)
    if is_polynomial and is_orthant and 2 < len(names) <= 4 and goal.signs == NONNEGATIVE:
        plan = Plan(goal, budget)
        if not given_facts(goal) and _order(plan, names, [], _MOST_ORDERINGS):
            yield plan


def _order(plan: Plan, rivals: list[str], excesses: list[str], rounds: int) -> bool:
    """Write the larger of two rivals as the smaller and an excess; then order the excesses."""
    region, names = plan.goal.region, sorted(plan.goal.form.variables)
    if len(names) < 3:
        return True
    if len(rivals) < 2:
        if excesses:
            return _order(plan, excesses, [], rounds)
        return rounds > 1 and _order(plan, names, [], rounds - 1)
    x, y, *rest = rivals
    t, gap = region.fresh_name("u"), symbol(y) - symbol(x)
    for part in plan.apply("cases", gap, NONNEGATIVE).parts:
        small, large = (y, x) if -1 in part.goal.region.sign(gap) else (x, y)
        meaning, new = symbol(large) - symbol(small), symbol(t) + symbol(small)
        part.apply("substitute", symbol(large), t, meaning, new, Span(fmpq(), None, False))
        leaf = without_facts(part).last
        if leaf and not _order(leaf, [small, *rest], [*excesses, t], rounds):
            return False
    return True
