"""Changes of variable: to lose a variable, a quantile, a floor or a period."""

from collections.abc import Iterator
from itertools import combinations

from flint import arb, fmpq

from verisci.prove.kernel.boxes import Span, span_around
from verisci.prove.kernel.region import Region
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.meeting import given_facts
from verisci.prove.search.plans import Budget, Plan, size
from verisci.prove.search.reshaping import name
from verisci.prove.search.samples import Sample, counterexample, samples, seen_side
from verisci.prove.search.solving import factors, roots
from verisci.symbolic.algebra.factoring import primitive
from verisci.symbolic.algebra.forms import (
    HALF,
    NULL,
    PI,
    ZERO,
    Atom,
    Form,
    atom,
    symbol,
    term,
)
from verisci.symbolic.algebra.work import AlgebraError

_MOST_NAMES = 8
_ALGEBRAIC = ("var", "max", "if")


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


def by_log_scale(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Where log x is what matters, the far range is too long to cut in x."""
    for x in goal.form.variables if len(goal.form.variables) == 1 else ():
        logarithm = atom("log", symbol(x))
        if any(logarithm in arg.atoms for a in goal.form.all_atoms for arg in a.args):
            side = sum(goal.region.sign(logarithm.form))
            if side and (plan := _renamed(goal, logarithm.form * side, x, budget)):
                yield plan


def by_divisor(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Make a variable of a divisor such as the log odds, on which the turning points depend."""
    divisors = [f for f, e in factors(goal.form) if e < 0 and {a.op for a in f.atoms} == {"log"}]
    for f in divisors if len(goal.form.variables) == 2 else ():
        side = sum(goal.region.sign(f)) if len(f.variables) == 1 else 0
        if side and (plan := _renamed(goal, f * side, min(f.variables), budget)):
            yield plan


def by_fewer_variables(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """The gap may depend on two variables only through one expression, such as their ratio."""
    region, names = goal.region, sorted(goal.form.variables)
    inner = [arg for a in goal.form.all_atoms for arg in a.args if len(arg.variables) > 1]
    inner += [fact.form for fact in given_facts(goal) if len(fact.form.variables & {*names}) > 1]
    meanings = [primitive(arg - arg.coefficient(()))[1] for arg in inner if size(arg) < 24]
    for x, y in combinations(names, 2) if len(names) <= 4 else ():
        if 0 not in region.sign(symbol(y)):
            meanings.append(region.algebra.divide(symbol(x), symbol(y)))
        elif 0 not in region.sign(symbol(x)):
            meanings.append(region.algebra.divide(symbol(y), symbol(x)))
    for meaning in (m for m in dict.fromkeys(meanings) if _is_level(goal, m)):
        meaning *= seen_side(region, meaning) or 1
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


def by_straightening(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Make a function's argument a variable, so that the other variables can move without it."""
    functions = [a for a in goal.form.all_atoms if a.op not in ("exp", "base") and a.args]
    mixed = [a.args[0] for a in functions if len(a.variables) == 2 and size(a.args[0]) < 8]
    for meaning in list(dict.fromkeys(mixed))[:2] if len(goal.form.variables) == 2 else ():
        for x in sorted(meaning.variables):
            if (plan := _renamed(goal, meaning, x, budget)) and plan.last:
                after = [a for a in plan.last.goal.form.all_atoms if a.op != "base" and a.args]
                if sum(len(a.variables) > 1 and a.op != "exp" for a in after) <= len(mixed):
                    yield plan


def _is_level(goal: Goal, meaning: Form) -> bool:
    """Whether the ratios of the terms seem to stay put along a level line of `meaning`."""
    x, y = sorted(meaning.variables)[:2]
    if not meaning.variables <= goal.form.variables:
        return False
    for sample in samples(goal.region, goal.form)[:2]:
        step = arb(2) ** -40
        moved = [Sample({**sample.point, z: sample.point[z] + step}) for z in (x, y)]
        along_x, along_y = (s.value(meaning) - sample.value(meaning) for s in moved)
        level = {x: sample.point[x] + along_y, y: sample.point[y] - along_x}
        after = Sample({**sample.point, **level})
        rates = [after.value(part) / sample.value(part) - 1 for part in _halves(goal.form)]
        scale = (abs(along_x) + abs(along_y)) * 2.0**-20
        gap = after.value(goal.form) - sample.value(goal.form)
        if abs(rates[0] - rates[1]) > scale and abs(gap) > scale:
            return False
    return True


def _halves(form: Form) -> list[Form]:
    return [Form([(m, c) for m, c in form.terms if c * side > 0]) for side in (1, -1)]


def by_whole_parts(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Write a variable under a floor as a whole part and a fraction."""
    for a in goal.form.all_atoms:
        if (
            a.op == "floor"
            and len(a.variables) == 1
            and not goal.region.spans[min(a.variables)].integer
        ):
            plan = _split_at_floor(goal, min(a.variables), a.args[0], budget)
            yield from [plan] if plan else []
            return


def _split_at_floor(goal: Goal, x: str, u: Form, budget: Budget) -> Plan | None:
    region, shift = goal.region, goal.region.algebra.rewrite(u, {symbol(x).atoms[0]: ZERO})
    period = region.algebra.divide(symbol(x), u - shift)
    if period.variables or region.enclose(atom("floor", u).form).signs == NULL:
        return None
    plan = name(goal, atom("floor", u).form, budget)
    if plan.last is not None:
        (k,) = plan.last.goal.region.spans.keys() - region.spans.keys()
        t, share = region.fresh_name("u"), Span(fmpq(0), fmpq(1), False, True)
        new = (symbol(k) + symbol(t) - shift) * period
        plan.then("substitute", symbol(x), t, u - symbol(k), new, share)
    return plan


def by_naming(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """An atom that holds all the uses of some variable can stand in for it."""
    form = goal.form
    tied = frozenset().union(*[fact.form.variables for fact in given_facts(goal)])
    for a in reversed(form.all_atoms):
        if a.args and len(form.variables) > 1 and _own_variables(form, a) - tied:
            yield name(goal, a.form, budget)
            return


def _own_variables(form: Form, a: Atom) -> frozenset[str]:
    """Those that the form has only inside the atom."""
    outside = {b for b in form.atoms if b != a}
    for b in reversed(form.all_atoms):
        if b in outside:
            outside.update(c for arg in b.args for c in arg.atoms if c != a)
    return a.variables - {b.value for b in outside if b.op == "var"}


def by_naming_all(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """The goal may be one of algebra alone, whatever values its functions take."""
    plan, count = Plan(goal, budget), 0
    atoms = [a for a in reversed(goal.form.all_atoms) if a.variables and a.op not in _ALGEBRAIC]
    for a in atoms[:_MOST_NAMES] if len(goal.form.variables) > 1 else ():
        leaf = plan.last
        if leaf is None:
            break
        if a in leaf.goal.form.all_atoms:
            trial = name(leaf.goal, a.form, budget)
            if trial.last is None or counterexample(trial.last.goal) is None:
                leaf.adopt(trial)
                count += 1
    if count:
        yield plan


def by_naming_any(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """The goal may hold whatever value an atom takes in its range."""
    atoms = [a for a in reversed(goal.form.all_atoms) if a.args and a.variables and a.op != "base"]
    for a in atoms[:4]:
        yield name(goal, a.form, budget)


def by_period(goal: Goal, budget: Budget) -> Iterator[Plan]:
    """Write x as a whole number of periods and a share of one."""
    region = goal.region
    for x in sorted(goal.form.variables):
        waves = [a.args[0] for a in goal.form.all_atoms if a.op in ("sin", "cos")]
        rates = [(m, c) for u in waves for m, c in u.terms if (symbol(x).atoms[0], 1) in m]
        if not rates or region.spans[x].bounded or any(m != rates[0][0] for m, _ in rates):
            continue
        unit = fmpq()
        for _, c in rates:
            unit = unit.gcd(c)
        turns = region.algebra.divide(term(unit, rates[0][0]) * HALF, PI)
        if plan := _split_at_floor(goal, x, turns, budget):
            yield plan
