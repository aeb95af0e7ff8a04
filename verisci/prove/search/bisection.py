"""Cut a box until the kernel accepts every piece."""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel.boxes import BITS, Span
from verisci.prove.kernel.expansion import REMAINDER
from verisci.prove.kernel.rules import Cuts, Goal, halves, holds_on
from verisci.prove.search.plans import Budget, Plan, Refuted, size
from verisci.prove.search.samples import Sample
from verisci.prove.search.solving import simplest

ORDER = 12
_LONGEST_STRIDE = fmpq(2) ** 64
Spans = dict[str, Span]


class Effort(NamedTuple):
    boxes: int
    depth: int  # the most cuts in one variable on the way to a box
    bits: int = BITS
    order: int = ORDER


def cut_point(span: Span) -> fmpq:
    """A short number near the middle, on a logarithmic scale where the span is wide."""
    lo, hi = span.lo, span.hi
    if (lo is None or lo < 0) and (hi is None or hi > 0) and not span.bounded:
        return fmpq()
    if hi is not None and hi <= 0:
        return -cut_point(Span(-hi, None if lo is None else -lo)) - fmpq(span.integer, 2)
    assert lo is not None
    if hi is None:
        return max(lo * min(lo, _LONGEST_STRIDE), 4 * lo, fmpq(1))
    if lo > 0 and hi > 16 * lo:
        return fmpq(2) ** ((_bits(lo) + _bits(hi)) // 2)
    if span.integer:
        return (lo + hi) / 2
    return simplest((9 * lo + 7 * hi) / 16, (7 * lo + 9 * hi) / 16)


def _bits(value: fmpq) -> int:
    return int(value.p.bit_length() - value.q.bit_length())


def moving(goal: Goal) -> list[str]:
    """The variables of the form, and those that the given facts tie to them."""
    names = goal.form.variables
    facts = [fact.form.variables for fact in goal.region.facts if not fact.is_lemma]
    for _ in facts:
        names = names.union(*[tied for tied in facts if tied & names or not goal.form.variables])
    return sorted(x for x in names if not x.startswith(REMAINDER))


def bisect(
    goal: Goal, budget: Budget, effort: Effort, watch: Callable[[Spans], bool] = lambda _: False
) -> Plan | None:
    """`watch` sees every eighth box on a way down, and may end the attempt."""
    names, cost = moving(goal), 6 + size(goal.form) * (effort.bits // 128) ** 2 // 16
    facts = tuple(fact for fact in goal.region.facts if not fact.is_lemma)
    cuts: Cuts = []
    pending = [(goal.region.spans, 0)]
    with working_precision(effort.bits):
        while pending:
            spans, depth = pending.pop()
            budget.spend(cost)
            spreads: dict[str, arb] = {}
            if holds_on(goal, spans, effort.order, spreads):
                cuts.append(None)
                continue
            middle = Sample({x: inside(span) for x, span in spans.items()})
            if middle.sign(goal.form) not in (None, *goal.signs) and middle.meets(facts):
                raise Refuted(middle.exact)
            wide = [x for x in names if not spans[x].is_point]
            if (not wide or depth % 8 == 7) and watch(spans):
                return None
            if not wide or depth >= effort.depth * len(names) or len(cuts) > 2 * effort.boxes:
                return None
            blurred = [] if facts else [x for x in wide if x in spreads]
            x = max(blurred, key=spreads.__getitem__) if blurred else wide[depth % len(wide)]
            point = cut_point(spans[x])
            cuts.append((x, point))
            pending += [(half, depth + 1) for half in reversed(halves(spans, x, point))]
    return Plan(goal, budget).apply("bisect", effort.order, effort.bits, cuts)


def inside(span: Span) -> fmpq:
    return fmpq(span.inner.floor()) if span.integer else span.inner
