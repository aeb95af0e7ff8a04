"""The rules of proof. Each turns a goal into the goals that are enough for it.

A goal says: at every point of the region where the form has a value, its sign is one of these.
The arguments of a rule come from a certificate, so no rule takes them on trust.
"""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel import expansion, taylor
from verisci.prove.kernel.boxes import Box, Span
from verisci.prove.kernel.calculus import Condition, conditions, derivative, domain
from verisci.prove.kernel.limits import Limits
from verisci.prove.kernel.region import Fact, Region, product_signs, region_of, sum_signs
from verisci.symbolic.algebra.angles import expand_angles
from verisci.symbolic.algebra.forms import (
    ANY_SIGN,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    POSITIVE,
    Form,
    Signs,
    atom,
    exponent_of,
    lift,
    symbol,
    term,
)
from verisci.symbolic.algebra.work import AlgebraError

MAX_ORDER, MAX_PRECISION = 24, 8192
Cuts = list[tuple[str, fmpq] | None]
_TRENDS = {"log": 1, "atan": 1, "asin": 1, "tail": -1, "quantile": -1, "mills": -1}


class Goal(NamedTuple):
    region: Region
    form: Form
    signs: Signs


def goals(region: Region | None, *claims: Condition) -> list[Goal]:
    """Those of the claims that are not evident. In an empty region, all are."""
    found = []
    for form, signs in claims:
        if region is not None and not region.sign(form) <= signs:
            form = region.normal(form)
            if signs <= NONPOSITIVE and signs != NULL:
                form, signs = -form, product_signs(signs, NEGATIVE)
            if not region.sign(form) <= signs:
                found.append(Goal(region, form, signs))
    return found


def _check(holds: bool, reason: str) -> None:
    if not holds:
        raise AlgebraError(reason)


def _defined(goal: Goal, *forms: Form) -> list[Goal]:
    """That the forms have a value wherever the goal's form has one."""
    is_plain = not any(a.op in ("if", "pow", "gamma") for a in goal.form.all_atoms)
    known = conditions(goal.form) if is_plain else []
    needed = dict.fromkeys(c for form in forms for c in conditions(form) if c not in known)
    return goals(goal.region, *needed)


def cases(goal: Goal, form: Form, signs: Signs) -> list[Goal]:
    parts = [goal.region.assume(Fact(form, s)) for s in (signs, ANY_SIGN - signs)]
    return _defined(goal, form) + [g for part in parts for g in _within(part, goal)]


def _within(region: Region | None, goal: Goal) -> list[Goal]:
    return goals(region, (goal.form, goal.signs))


def lemma(goal: Goal, form: Form, signs: Signs) -> list[Goal]:
    knowing = goal.region.assume(Fact(form, signs, is_lemma=True))
    return _defined(goal, form) + goals(goal.region, (form, signs)) + _within(knowing, goal)


def forget(goal: Goal, dropped: list[int]) -> list[Goal]:
    facts = [fact for index, fact in enumerate(goal.region.facts) if index not in dropped]
    return _within(Region(goal.region.spans, facts), goal)


def refute(goal: Goal, index: int, signs: Signs) -> list[Goal]:
    """The region is empty: one fact fails wherever the others hold."""
    facts = list(goal.region.facts)
    _check(0 <= index < len(facts), "there is no such fact")
    fact = facts.pop(index)
    _check(signs.isdisjoint(fact.signs), "the signs do not contradict the fact")
    return goals(Region(goal.region.spans, facts), (fact.form, signs))


def factor(goal: Goal) -> list[Goal]:
    """Drop the factors whose sign is evident."""
    side, core = goal.region.core(goal.form)
    return goals(goal.region, (core, product_signs(goal.signs, side)))


def scale(goal: Goal, by: Form) -> list[Goal]:
    return _defined(goal, by) + goals(goal.region, (by, POSITIVE), (goal.form * by, goal.signs))


def add(goal: Goal, part: Form, signs: Signs, rest_signs: Signs) -> list[Goal]:
    _check(sum_signs(signs, rest_signs) <= goal.signs, "the signs of the parts do not add up")
    return _defined(goal, part) + goals(goal.region, (part, signs), (goal.form - part, rest_signs))


def compare(goal: Goal, left: Form, function: str, q: fmpq) -> list[Goal]:
    """The form is left − right. Apply one strictly monotone function to both."""
    algebra, sides = goal.region.algebra, (left, left - goal.form)
    if function == "power":
        _check(q > 0, "the power must be positive")
        needed = [(side, NONNEGATIVE) for side in sides]
        a, b = (algebra.power(side, exponent_of(q)) for side in sides)
    else:
        _check(function in ("exp", "log", "tail", "quantile"), "the function is not monotone")
        needed = [c for side in sides for c in domain(function, (side,))]
        a, b = (algebra.apply(function, side) for side in sides)
    gap = b - a if function in ("tail", "quantile") else a - b
    return _defined(goal, left) + goals(goal.region, *needed, (gap, goal.signs))


def strip(goal: Goal, first: Form, second: Form) -> list[Goal]:
    """The form is f(a) − f(b), for a strictly monotone function f."""
    a, b = first.lone_atom, second.lone_atom
    if a is None or b is None or (a.op, a.value) != (b.op, b.value):
        raise AlgebraError("the two terms must apply one function")
    trend = (-1) ** (a.value + 1) if a.op == "psi" and a.value else _TRENDS.get(a.op, 0)
    _check(trend != 0 and goal.form == first - second, "the form is not such a difference")
    return goals(goal.region, ((a.args[0] - b.args[0]) * trend, goal.signs))


def substitute(goal: Goal, old: Form, t: str, meaning: Form, new: Form, span: Span) -> list[Goal]:
    """Let t = meaning. Then the atom `old` equals `new`, a form in t, which takes its place."""
    region, target = goal.region, old.lone_atom
    if target is None or t in region.spans or t in meaning.variables:
        raise AlgebraError("a substitution needs an atom and a new name")

    def undone(form: Form) -> Form:
        return region.algebra.rewrite(form, {symbol(t).atoms[0]: meaning})

    needed = [(undone(c), signs) for c, signs in [*conditions(new), (new - old, NULL)]]
    needed += [(meaning - end, signs) for end, signs in span.ends]
    spans = {**region.spans, t: span._replace(integer=region.algebra.is_whole(meaning))}
    facts = list(region.facts)
    if target.op == "var":
        _check(target.value not in new.variables, "the old variable must disappear")
        facts += [Fact(old - end, signs) for end, signs in spans.pop(target.value).ends]
    elif target.op == "floor":
        fraction = target.args[0] - old
        facts += [Fact(fraction, NONNEGATIVE), Fact(1 - fraction, POSITIVE)]
    plain, change = Region(spans).algebra, {target: new}
    after = region_of(spans, [f._replace(form=plain.rewrite(f.form, change)) for f in facts])
    rest = after and goals(after, (after.algebra.rewrite(goal.form, change), goal.signs))
    return _defined(goal, old, meaning) + goals(region, *needed) + (rest or [])


def angles(goal: Goal) -> list[Goal]:
    return goals(goal.region, (expand_angles(goal.form, goal.region.algebra), goal.signs))


def mills(goal: Goal) -> list[Goal]:
    """Write each Q(u) as φ(u) times the Mills ratio."""
    algebra, tails = goal.region.algebra, [a for a in goal.form.all_atoms if a.op == "tail"]
    change = {a: algebra.density(a.args[0]) * atom("mills", a.args[0]).form for a in tails}
    return goals(goal.region, (algebra.rewrite(goal.form, change), goal.signs))


def recurrence(goal: Goal) -> list[Goal]:
    """Use Γ(u + 1) = uΓ(u) to bring arguments that differ by whole numbers together."""
    algebra = goal.region.algebra
    change = {a: algebra.shifted(a) for a in goal.form.all_atoms if a.op == "psi"}
    return goals(goal.region, (algebra.rewrite(goal.form, change), goal.signs))


def expand(goal: Goal, x: str, order: int) -> list[Goal]:
    _check(0 < order <= MAX_ORDER, "the order is out of range")
    region, form = expansion.expand(goal.region, goal.form, x, order)
    return goals(region, (form, goal.signs))


class _Line:
    """The goal's form as x runs over the inside of its span, whatever the facts say of x."""

    def __init__(self, goal: Goal, x: str) -> None:
        self.form, self.x, self.span = goal.form, x, goal.region.spans[x]
        _check(not self.span.is_point, "the variable is fixed")
        self.spans = {y: span for y, span in goal.region.spans.items() if y != x}
        self.facts = [fact for fact in goal.region.facts if x not in fact.form.variables]
        self.inside = Region({**self.spans, x: Span(self.span.lo, self.span.hi)}, self.facts)
        self.slope = derivative(self.form, x, self.inside.algebra)
        self.smooth = goals(self.inside, *conditions(self.form, x))

    def is_open(self, side: int) -> bool:
        return self.span.lo_open if side < 0 else self.span.hi_open

    def end(self, side: int, signs: Signs) -> list[Goal]:
        """That the limit at the lower (−1) or upper (1) end has one of these signs."""
        lo, hi = self.span.lo, self.span.hi
        end, other = (lo, hi) if side < 0 else (hi, lo)
        t = self.inside.fresh_name("t")
        reach = 1 / (1 + abs(other or fmpq())) if lo is None or hi is None else hi - lo
        near = Region({**self.spans, t: Span(fmpq(0), min(reach, fmpq(1)) / 2**20)}, self.facts)
        path = term(side, [(symbol(t).atoms[0], -1)]) if end is None else end - symbol(t) * side
        limits = Limits(near, t)
        value = limits.of(near.algebra.rewrite(self.form, {symbol(self.x).atoms[0]: path}))
        if value is None:
            raise AlgebraError("the limit is not known")
        far = Region(self.spans, self.facts)
        claims = [*dict.fromkeys(limits.needs), (lift(value), signs)]
        return [g for c in claims for g in goals(near if t in c[0].variables else far, c)]


def monotone(goal: Goal, x: str, side: int, at_end: Signs, inward: Signs) -> list[Goal]:
    """By the mean value theorem, from the limit at one end and the slope away from it."""
    _check(side in (1, -1), "the side must be 1 or -1")
    line = _Line(goal, x)
    reached = sum_signs(at_end, inward) | (frozenset() if line.is_open(side) else at_end)
    _check(reached <= goal.signs, "the signs at the end and of the slope are not enough")
    return line.smooth + line.end(side, at_end) + goals(line.inside, (line.slope * -side, inward))


def minimum(goal: Goal, x: str) -> list[Goal]:
    """A least value is at an end, or where the slope is 0 and the curvature is at least 0."""
    _check(goal.signs in (POSITIVE, NONNEGATIVE), "the goal must be a lower bound")
    line = _Line(goal, x)
    curvature = derivative(line.slope, x, line.inside.algebra)
    facts = [*line.facts, Fact(line.slope, NULL), Fact(curvature, NONNEGATIVE)]
    ends = [line.end(side, NONNEGATIVE if line.is_open(side) else goal.signs) for side in (-1, 1)]
    smooth = line.smooth + goals(line.inside, *conditions(line.slope, x))
    return smooth + ends[0] + ends[1] + _within(region_of(line.inside.spans, facts), goal)


def concave(goal: Goal, x: str) -> list[Goal]:
    _check(goal.signs in (POSITIVE, NONNEGATIVE), "the goal must be a lower bound")
    line = _Line(goal, x)
    curvature = derivative(line.slope, x, line.inside.algebra)
    rest = goals(line.inside, *conditions(line.slope, x), (curvature, NONPOSITIVE))
    return line.smooth + line.end(-1, goal.signs) + line.end(1, goal.signs) + rest


def induction(goal: Goal, x: str, step: Signs) -> list[Goal]:
    """From the least value of an integer variable upwards, whatever the facts say of it."""
    spans, first = goal.region.spans, goal.region.spans[x].lo
    if first is None or first.q != 1 or spans[x].lo_open or not spans[x].integer:
        raise AlgebraError("the variable must be an integer with a least value")
    _check(sum_signs(goal.signs, step) <= goal.signs, "the sign of the step is not enough")
    facts = [fact for fact in goal.region.facts if x not in fact.form.variables]
    region = Region({**spans, x: spans[x]._replace(hi=None, hi_open=True)}, facts)
    start, following = (
        region.algebra.rewrite(goal.form, {symbol(x).atoms[0]: value})
        for value in (lift(first), symbol(x) + 1)
    )
    return goals(region, *conditions(goal.form), (start, goal.signs), (following - goal.form, step))


def bisect(goal: Goal, order: int, bits: int, cuts: Cuts) -> list[Goal]:
    """`cuts` is a binary tree in preorder: a variable and a point, or None for a box that holds."""
    _check(0 < order <= MAX_ORDER and order % 2 == 0, "the order must be even and in range")
    _check(32 <= bits <= MAX_PRECISION, "the precision is out of range")
    pending = [goal.region.spans]
    with working_precision(bits):
        for cut in cuts:
            _check(bool(pending), "there are more cuts than boxes")
            spans = pending.pop()
            if cut is None:
                _check(holds_on(goal, spans, order), "the bound fails on a box")
            else:
                pending += halves(spans, *cut)[::-1]
    _check(not pending, "a box is left over")
    return []


def halves(spans: dict[str, Span], x: str, point: fmpq) -> list[dict[str, Span]]:
    parts = [spans[x].cut(point, signs) for signs in (NONPOSITIVE, POSITIVE)]
    return [{**spans, x: part} for part in parts if part is not None]


def holds_on(
    goal: Goal, spans: dict[str, Span], order: int, spreads: dict[str, arb] | None = None
) -> bool:
    """Whether the goal holds on a box, or a fact fails all over it."""
    box, facts = Box(spans), [fact for fact in goal.region.facts if not fact.is_lemma]
    for form, signs in [goal[1:], *[(fact.form, ANY_SIGN - fact.signs) for fact in facts]]:
        ends = {x: (spans[x].lo, spans[x].hi) for x in sorted(form.variables)}
        if all(spans[x].bounded for x in ends):
            sides = (form if side > 0 else -form for side in sorted(signs - NULL))
            if any(
                taylor.is_positive(side, ends, order, {} if spreads is None else spreads)
                for side in sides
            ):
                return True
        if box.enclose(form).signs <= signs:
            return True
    return False


RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__: rule
    for rule in (
        *(cases, lemma, forget, refute, factor, scale, add, compare, strip, substitute),
        *(angles, mills, recurrence),
        *(expand, monotone, minimum, concave, induction, bisect),
    )
}
