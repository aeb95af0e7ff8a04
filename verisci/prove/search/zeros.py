"""Guess the exact point at which a gap closes. Whatever uses a guess is checked by the kernel."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, product

from flint import arb, arb_mat, fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel.boxes import BITS, Box, Span, span_around
from verisci.prove.kernel.calculus import derivative
from verisci.prove.kernel.rules import Goal
from verisci.prove.search.plans import Point
from verisci.prove.search.samples import Sample, samples
from verisci.prove.search.solving import simplest
from verisci.symbolic.algebra.forms import HALF, PI, Form, atom, lift, symbol
from verisci.symbolic.algebra.normal import Algebra
from verisci.symbolic.algebra.work import AlgebraError

_STARTS, _NEWTON_STEPS = 3, 12
_SETTLED = fmpq(1, 2**40)


def simple_constants(span: Span, algebra: Algebra) -> Iterator[Form]:
    """Those in a narrow span that are simple fractions, or are so under a common function."""
    v, side = symbol("v"), 1 if span.inner > 0 else -1
    views: list[tuple[Form, Callable[[Form], Form]]] = [
        (v, lambda r: r),
        (algebra.divide(v, PI), lambda r: r * PI),
        (v * PI, lambda r: algebra.divide(r, PI)),
        (v * v, lambda r: algebra.power(r, HALF) * side),
        (atom("exp", v).form, lambda r: algebra.apply("log", r)),
        (atom("log", v * side).form, lambda r: algebra.apply("exp", r) * side),
    ]
    for view, back in views if not span.integer else views[:1]:
        lo, hi = (span if view == v else span_around(Box({"v": span}).enclose(view)))[:2]
        if lo is not None and hi is not None:
            r = simplest(lo, hi)
            if span.is_point or (hi - lo) * r.q**2 < fmpq(1, 4):
                with suppress(AlgebraError):
                    yield back(lift(r))


def vanishes(form: Form, point: Point) -> bool:
    with working_precision(4 * BITS):
        return Sample(values_of(point)).sign(form) in (0, None)


def values_of(point: Point) -> dict[str, arb]:
    return {x: Sample({}).value(value) for x, value in point.items()}


def isolated_zeros(goal: Goal) -> Iterator[Point]:
    """Points of the closed box where the form seems to be 0, and to be positive all around."""
    spans = {x: goal.region.spans[x] for x in sorted(goal.form.variables)}
    landmarks = [_landmarks(span) for span in spans.values()]
    corners = (dict(zip(spans, map(lift, at), strict=True)) for at in product(*landmarks))
    for point in chain(corners, _minima(goal, spans)):
        value = Sample(values_of(point)).value(goal.form)
        if abs(value) < _SETTLED and 0 in value and _rises_all_around(goal.form, point, spans):
            yield point


def _landmarks(span: Span) -> list[fmpq]:
    plain = [p for p in (fmpq(0), fmpq(1)) if _holds(span, arb(p))]
    return list(dict.fromkeys(plain + [end for end, _ in span.ends]))


def _holds(span: Span, value: arb) -> bool:
    return not any(value < end if 1 in signs else value > end for end, signs in span.ends)


def _rises_all_around(form: Form, point: Point, spans: dict[str, Span]) -> bool:
    """Tried along the axes and the diagonals, where a curve of zeros is most likely to lie."""
    with working_precision(2 * BITS):
        centre = values_of(point)
        for direction in product((0, 1, -1), repeat=len(centre)):
            near = {x: centre[x] + fmpq(k, 2**12) for x, k in zip(centre, direction, strict=True)}
            is_inside = any(direction) and all(_holds(spans[x], near[x]) for x in near)
            if is_inside and not Sample(near).value(form) > 0:
                return False
    return True


def _minima(goal: Goal, spans: dict[str, Span]) -> Iterator[Point]:
    """By Newton's method from the lowest samples."""
    form, algebra = goal.form, goal.region.algebra
    slopes = [derivative(form, x, algebra) for x in spans]
    bends = [derivative(slope, x, algebra) for slope in slopes for x in spans]
    known = [s for s in samples(goal.region, form) if s.value(form).is_finite()]
    for start in sorted(known, key=lambda s: s.value(form).mid())[:_STARTS]:
        found = _descend({x: fmpq(start.point[x]) for x in spans}, slopes, bends)
        if found and all(_holds(spans[x], arb(found[x])) for x in spans):
            narrow = [Span(value - _SETTLED, value + _SETTLED) for value in found.values()]
            guesses = [sorted(simple_constants(s, algebra), key=_length) for s in narrow]
            if all(guesses):
                yield {x: constants[0] for x, constants in zip(spans, guesses, strict=True)}


def _length(constant: Form) -> int:
    return len(str(constant))


def on_grid(value: arb, unit: fmpq) -> fmpq:
    return (value / unit + 0.5).mid().floor().unique_fmpz() * unit


def _descend(
    point: dict[str, fmpq], slopes: list[Form], bends: list[Form]
) -> dict[str, fmpq] | None:
    n = len(point)
    for _ in range(_NEWTON_STEPS):
        at = Sample(point)
        gradient, hessian = ([at.value(f).mid() for f in forms] for forms in (slopes, bends))
        try:
            step = arb_mat(n, n, hessian).solve(arb_mat(n, 1, gradient)).entries()
        except ZeroDivisionError:
            return None
        if not all(abs(length) < 16 for length in step):
            return None
        point = {x: on_grid(point[x] - by, _SETTLED**2) for x, by in zip(point, step, strict=True)}
        if all(abs(length) < _SETTLED for length in step):
            return point
    return None
