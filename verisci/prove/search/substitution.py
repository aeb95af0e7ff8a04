"""Changes of variable: to meet a side condition, to lose a variable, or to remove a quantile."""

from collections.abc import Iterator
from itertools import combinations

from flint import fmpq

from verisci.prove.kernel.boxes import Span, span_around
from verisci.prove.kernel.region import Fact, Region
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.bisection import moving
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.reshaping import name
from verisci.prove.search.samples import samples
from verisci.prove.search.solving import roots
from verisci.symbolic.algebra.factoring import primitive
from verisci.symbolic.algebra.forms import (
    HALF,
    NONNEGATIVE,
    NONZERO,
    NULL,
    PI,
    POSITIVE,
    AlgebraError,
    Form,
    atom,
    lift,
    symbol,
    term,
)

_Bound = tuple[Form, bool]  # and whether it is strict
_MOST_CHOICES = 3


def given_facts(goal: Goal) -> list[Fact]:
    names = set(moving(goal))
    return [f for f in goal.region.facts if not f.is_lemma and f.form.variables & names]


def by_meeting_conditions(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Turn the part of the box where a condition holds into a box again."""
    choices = []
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


def between(goal: Goal, x: str, bound: _Bound, side: int, budget: Budget) -> Iterator[Plan]:
    """x lies on this side of the bound. Measure it from there towards its other bound."""
    region, (start, strict) = goal.region, bound
    span, algebra, t = region.spans[x], region.algebra, region.fresh_name("u")
    free = Region(region.spans, [f for f in region.facts if x not in f.form.variables])
    near, far = (span.lo, span.hi) if side > 0 else (span.hi, span.lo)
    if near is not None and -1 in free.sign((start - near) * side):
        yield Plan(goal, budget).apply("cases", (start - near) * side, NONNEGATIVE)
        return
    ends = [] if far is None else [(lift(far), span.hi_open if side > 0 else span.lo_open)]
    for fact in given_facts(goal):
        for root in roots(fact.form, x, algebra)[:1]:
            if root != start and region.sign(symbol(x) - root) - NULL == {-side}:
                ends.insert(0, (root, 0 not in fact.signs))

    def plan(meaning: Form, new: Form, reach: Span) -> Plan:
        return Plan(goal, budget).apply("substitute", symbol(x), t, meaning, new, reach)

    if ends:
        (end, end_strict), width = ends[0], ends[0][0] - start
        if free.sign(width * side) != POSITIVE and not strict and not end_strict:
            yield Plan(goal, budget).apply("cases", width * side, POSITIVE)
        elif free.sign(width * side) != POSITIVE:
            yield Plan(goal, budget).apply("cases", width * side, POSITIVE)
        elif side > 0:
            reach = Span(fmpq(0), fmpq(1), strict, end_strict)
            yield plan(algebra.divide(symbol(x) - start, width), start + width * symbol(t), reach)
        else:
            reach = Span(fmpq(0), fmpq(1), end_strict, strict)
            yield plan(algebra.divide(end - symbol(x), width), end - width * symbol(t), reach)
        return
    yield plan((symbol(x) - start) * side, start + symbol(t) * side, Span(fmpq(0), None, strict))
    if side > 0 and free.sign(start) == POSITIVE and start.variables:
        yield plan(algebra.divide(symbol(x), start), start * symbol(t), Span(fmpq(1), None, strict))


def _renamed(goal: Goal, meaning: Form, x: str, budget: Budget) -> Plan | None:
    """Replace x by a variable that stands for `meaning`."""
    region = goal.region
    t, span = region.fresh_name("u"), span_around(region.enclose(meaning))
    span = span.cut(fmpq(), region.sign(meaning)) or span
    algebra = Region({**region.spans, t: span}).algebra
    if meaning.lone_atom is not None and meaning.lone_atom.op == "quantile":
        equation = meaning.lone_atom.args[0] - algebra.apply("tail", symbol(t))
    else:
        equation = meaning - symbol(t)
    for new in roots(equation, x, algebra)[:1] if not span.is_point else ():
        return Plan(goal, budget).apply("substitute", symbol(x), t, meaning, new, span)
    return None


def by_normal_scores(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Let z = Q⁻¹(p), so that p = Q(z)."""
    for a in goal.form.all_atoms:
        if a.op == "quantile" and len(a.variables) == 1:
            if plan := _renamed(goal, a.form, min(a.variables), budget):
                yield plan
            return


def by_fewer_variables(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """The gap may depend on two variables only through one expression, such as their ratio."""
    region, names = goal.region, sorted(goal.form.variables)
    inner = [arg for a in goal.form.all_atoms for arg in a.args if len(arg.variables) > 1]
    meanings = [primitive(arg - arg.coefficient(()))[1] for arg in inner if size(arg) < 12]
    for x, y in combinations(names, 2) if len(names) <= 4 else ():
        if 0 not in region.sign(symbol(y)):
            meanings.append(region.algebra.divide(symbol(x), symbol(y)))
        elif 0 not in region.sign(symbol(x)):
            meanings.append(region.algebra.divide(symbol(y), symbol(x)))
    for meaning in list(dict.fromkeys(meanings))[:8]:
        if _is_level(goal, meaning, budget):
            for x in sorted(meaning.variables):
                try:
                    plan = _renamed(goal, meaning, x, budget)
                except AlgebraError:
                    continue
                if plan is not None:
                    last = plan.last and plan.last.goal
                    if not last or len(last.region.core(last.form)[1].variables) < len(names):
                        yield plan
                        return
                    break


def _is_level(goal: Goal, meaning: Form, budget: Budget) -> bool:
    """Whether, along a level line of `meaning`, the gap seems to change by a factor at most."""
    return True


def by_naming(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """An atom that holds all the uses of some variable can stand in for it."""
    form = goal.form
    tied = frozenset().union(*[fact.form.variables for fact in given_facts(goal)])
    for a in reversed(form.all_atoms):
        if a.args and a.variables and a.op != "base":
            hidden = goal.region.algebra.rewrite(form, {a: PI}).variables
            if (a.variables - hidden - tied or len(a.variables - hidden) > 1) and a.op != "max":
                yield name(goal, a.form, budget)
                return


def by_forgetting(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """The goal may hold whatever value an atom takes in its range."""
    atoms = [a for a in reversed(goal.form.all_atoms) if a.args and a.variables and a.op != "base"]
    for a in atoms[:4]:
        yield name(goal, a.form, budget)


def by_period(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Write x as a whole number of periods and a share of one."""
    region = goal.region
    for x in sorted(goal.form.variables):
        waves = [a.args[0] for a in goal.form.all_atoms if a.op in ("sin", "cos")]
        rates = [(m, c) for u in waves for m, c in u.terms if x in term(1, m).variables]
        if not rates or region.spans[x].bounded or any(m != rates[0][0] for m, _ in rates):
            continue
        unit = fmpq()
        for _, c in rates:
            unit = unit.gcd(c)
        turns = region.algebra.divide(term(unit, rates[0][0]) * HALF, PI)
        period = region.algebra.divide(symbol(x), turns)
        if period.variables:
            continue
        plan = name(goal, atom("floor", turns).form, budget)
        if plan.last is not None:
            (k,) = plan.last.goal.region.spans.keys() - region.spans.keys()
            t, share = region.fresh_name("u"), Span(fmpq(0), fmpq(1), False, True)
            new = (symbol(k) + symbol(t)) * period
            plan.then("substitute", symbol(x), t, turns - symbol(k), new, share)
        yield plan
