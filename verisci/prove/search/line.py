"""One variable: expand at the ends and at the points where the gap closes, and bisect between."""

from collections.abc import Iterator
from contextlib import suppress

from flint import arb, fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel.boxes import BITS, Span, span_around
from verisci.prove.kernel.calculus import derivative
from verisci.prove.kernel.expansion import REMAINDER, Expansion
from verisci.prove.kernel.rules import Goal, holds_on
from verisci.prove.search.bisection import ORDER, Effort, Spans, bisect
from verisci.prove.search.plans import Budget, Plan, Refuted
from verisci.prove.search.samples import Sample
from verisci.prove.search.solving import roots
from verisci.prove.search.substitution import by_period
from verisci.prove.search.zeros import simple_constants, vanishes
from verisci.symbolic.algebra.forms import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    ONE,
    POSITIVE,
    Form,
    atom,
    lift,
    symbol,
)
from verisci.symbolic.algebra.work import AlgebraError

_ORDERS = (3, 5, 8, 12, 18)
_CLOSENESS = (3, 6, 12, 32, 128, 512, 2000)  # an end's own piece is 2^-k of the way to the other
_MOST_EXPANSIONS, _WIDE = 10, 2**24
_SIMPLE_POINTS = [fmpq(0), fmpq(1), fmpq(1, 2), fmpq(-1)]


def along_line(goal: Goal, budget: Budget) -> Iterator[Plan]:
    if len(goal.form.variables) != 1:
        return
    (x,) = goal.form.variables
    span = goal.region.spans[x]
    if not span.bounded and _is_periodic(goal.form, x):
        yield from by_period(goal, budget)
    for point in _SIMPLE_POINTS if not span.integer else ():
        if _is_inside(span, point) and vanishes(goal.form, {x: lift(point)}):
            yield Plan(goal, budget).apply("cases", symbol(x) - point, NONPOSITIVE)
            return
    if span.lo is None and span.hi is None:
        yield Plan(goal, budget).apply("cases", symbol(x), NONPOSITIVE)
        return
    for side in (-1, 1):
        if _is_troubled(goal, x, side):
            yield from _at_end(goal, x, side, budget)
            return
    lo, hi = span.lo, span.hi
    is_slow = atom("log", symbol(x)) in goal.form.all_atoms
    if is_slow and hi is not None and hi > _WIDE and _is_inside(span, fmpq(1)):
        yield Plan(goal, budget).apply("cases", symbol(x) - 1, NONPOSITIVE)
    elif is_slow and lo is not None and hi is not None and 0 < lo * _WIDE < hi:
        t, logarithm = goal.region.fresh_name("u"), goal.region.algebra.apply("log", symbol(x))
        new, reach = atom("exp", symbol(t)).form, span_around(goal.region.enclose(logarithm))
        yield Plan(goal, budget).apply("substitute", symbol(x), t, logarithm, new, reach)
    yield from _between_ends(goal, x, budget, Effort(300, 100, _bits_for(span)))


def along_line_finely(goal: Goal, budget: Budget) -> Iterator[Plan]:
    for x in goal.form.variables if len(goal.form.variables) == 1 else ():
        if not any(_is_troubled(goal, x, side) for side in (-1, 1)):
            effort = Effort(4000, 600, 2 * _bits_for(goal.region.spans[x]), 16)
            yield from _between_ends(goal, x, budget, effort)


def _is_periodic(form: Form, x: str) -> bool:
    outside = [a for a in form.atoms if x in a.variables and a.op not in ("sin", "cos")]
    return all(a.args and all(_is_periodic(arg, x) for arg in a.args) for a in outside)


def _is_inside(span: Span, point: fmpq) -> bool:
    return span._replace(lo_open=True, hi_open=True, integer=False).cut(point, NULL) is not None


def _near(span: Span, side: int, closeness: int) -> fmpq:
    end, other = (span.lo, span.hi) if side < 0 else (span.hi, span.lo)
    if end is None:
        other = other or fmpq()
        return side * fmpq(2) ** (
            closeness + max(int((other * side).floor()), 0).bit_length() // 2 * 2
        )
    reach = fmpq(1) if other is None else min(abs(end - other), fmpq(1))
    return end - side * fmpq(2) ** (1 - closeness - int((1 / reach).ceil()).bit_length())


def _is_troubled(goal: Goal, x: str, side: int) -> bool:
    span = goal.region.spans[x]
    for closeness in (8, 40):
        piece = span.cut(_near(span, side, closeness), NONNEGATIVE if side > 0 else NONPOSITIVE)
        if piece is None or holds_on(goal, {**goal.region.spans, x: piece}, ORDER):
            return False
    end = span.lo if side < 0 else span.hi
    if end is None:
        return True
    # A gap that is merely small at the end is left to bisection.
    with working_precision(_bits_for(span)):
        return not Sample({x: end}).value(goal.form) > 0


def _at_end(goal: Goal, x: str, side: int, budget: Budget) -> Iterator[Plan]:
    span = goal.region.spans[x]
    end = span.lo if side < 0 else span.hi
    if end is not None and span.integer:
        yield Plan(goal, budget).apply("cases", (symbol(x) - end) * side, NEGATIVE)
        return
    orders, closeness = list(_ORDERS), list(_CLOSENESS)
    for _ in range(_MOST_EXPANSIONS):
        if not orders or not closeness:
            return
        cut = _near(span, side, closeness[0])
        plan = Plan(goal, budget).apply("cases", (symbol(x) - cut) * side, NEGATIVE)
        piece = _part(plan, x, cut, side)
        try:
            rest = None if piece is None else _expanded(piece, x, side, end, orders[0])
        except AlgebraError:
            closeness.pop(0)
            continue
        if rest is None:
            yield plan
            return
        lead = _leading_part(*rest)
        signs = rest[0].region.sign(lead)
        is_vague = any(name.startswith(REMAINDER) for name in lead.variables)
        if signs == NEGATIVE:
            _refute_near(goal, x, side)
            return
        if rest[1] in lead.variables and not is_vague and signs != POSITIVE:
            if _closes_by_period(next(p for p in plan.leaves() if p.goal is rest[0])):
                yield plan
                return
            del closeness[0], closeness[2:]
        elif signs == POSITIVE:
            closeness.pop(0)
        else:
            orders.pop(0)


def _refute_near(goal: Goal, x: str, side: int) -> None:
    facts = [fact for fact in goal.region.facts if not fact.is_lemma]
    for closeness in _CLOSENESS if all(fact.form.variables == {x} for fact in facts) else ():
        with working_precision(BITS + 8 * closeness):
            sample = Sample({x: _near(goal.region.spans[x], side, closeness)})
            if sample.sign(goal.form) == -1 and sample.meets(facts):
                raise Refuted(sample.exact)


def _closes_by_period(leaf: Plan) -> bool:
    """What is left oscillates, so bisect one period."""
    for found in by_period(leaf.goal, leaf.budget):
        for part in list(found.leaves()):
            if (boxes := bisect(part.goal, leaf.budget, Effort(200, 10))) is None:
                return False
            part.adopt(boxes)
        leaf.adopt(found)
        return True
    return False


def _part(plan: Plan, x: str, cut: fmpq, side: int) -> Plan | None:
    """The open goal on this side of the cut, if there is one in which x still varies."""
    for leaf in plan.leaves():
        if (leaf.goal.region.spans[x].inner - cut) * side > 0 and x in leaf.goal.form.variables:
            return leaf
    return None


def _expanded(
    piece: Plan, x: str, side: int, end: fmpq | None, order: int
) -> tuple[Goal, str] | None:
    """Expand in a variable that grows towards the end. Returns what is left, and that variable."""
    region, y = piece.goal.region, x
    span = region.spans[x]
    if end is not None and span.cut(end, NULL):
        piece.apply("cases", (symbol(x) - end) * side, NONNEGATIVE)
        if piece.last is None or x not in piece.last.goal.form.variables:
            return None
    if end is not None or side < 0:
        y, cut = region.fresh_name("y"), span.hi if side < 0 else span.lo
        assert cut is not None
        if end is None:
            meaning, new, start = -symbol(x), -symbol(y), -cut
        else:
            meaning = region.algebra.power((end - symbol(x)) * side, -1)
            new, start = end - region.algebra.power(symbol(y), -1) * side, 1 / abs(end - cut)
        piece.then("substitute", symbol(x), y, meaning, new, Span(start, None, False))
    main = piece.last
    if main is None or y not in main.goal.form.variables:
        return None
    left = main.apply("expand", y, order).last
    return None if left is None else (left.goal, y)


def _leading_part(goal: Goal, y: str) -> Form:
    groups = Expansion(goal.region, y, 1).groups(goal.form)
    return groups[0][2] if groups else -ONE


def _bits_for(span: Span) -> int:
    """Near an end where the gap closes, most of the digits cancel."""
    height = max([int(end.height_bits()) for end, _ in span.ends], default=0)
    return BITS if height < 12 else min(BITS + 8 * height, 4096)


def _between_ends(goal: Goal, x: str, budget: Budget, effort: Effort) -> Iterator[Plan]:
    span = goal.region.spans[x]
    tight: list[Form] = []

    def is_new(point: Form) -> bool:
        return span.integer or point.rational is None or _is_inside(span, point.rational)

    def finds_zero(spans: Spans) -> bool:
        tight.extend(
            c for c in _candidates(goal, x, spans[x]) if is_new(c) and vanishes(goal.form, {x: c})
        )
        return bool(tight)

    if plan := bisect(goal, budget, effort, finds_zero):
        yield plan
    for point in tight[:1]:
        plan, shifted = Plan(goal, budget), symbol(x) - point
        if point.rational is not None:
            yield plan.apply(
                "cases", shifted, NEGATIVE if point.rational == span.hi else NONPOSITIVE
            )
        else:
            t = goal.region.fresh_name("u")
            reach = span_around(goal.region.enclose(shifted))
            yield plan.apply("substitute", symbol(x), t, shifted, symbol(t) + point, reach)


def _candidates(goal: Goal, x: str, span: Span) -> Iterator[Form]:
    """Simple constants in a narrow span."""
    if not span.bounded:
        return
    algebra = goal.region.algebra
    yield from simple_constants(span, algebra)
    with suppress(AlgebraError):
        inner = [a.args[0] for a in goal.form.all_atoms if a.op == "base"]
        for form in [derivative(goal.form, x, algebra), goal.form, *inner]:
            for root in roots(form, x, algebra) if not span.integer else ():
                if arb(span.lo) <= Sample({}).value(root) <= arb(span.hi):
                    yield root
