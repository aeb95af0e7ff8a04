"""Spans and facts against every point of a grid: none is lost, and ends are as sharp as stated."""

from itertools import combinations, product

import pytest
from flint import arb, fmpq

from verisci.numeric.balls import enclose
from verisci.numeric.precision import working_precision
from verisci.prove.kernel import intervals
from verisci.prove.kernel.boxes import Box, Span, span_around
from verisci.prove.kernel.intervals import Interval
from verisci.prove.kernel.region import Fact, Region
from verisci.symbolic.algebra.trees import from_tree
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import RELATIONS

SIGNS = [frozenset(signs) for signs in RELATIONS.values()]
GRID = [fmpq(n, 4) for n in range(-12, 13)]
SPANS = [
    Span(lo, hi, lo is None or lo_open, hi is None or hi_open)
    for lo, hi in product([None, fmpq(-2), fmpq(-1, 2)], [fmpq(1), fmpq(3, 2), None])
    for lo_open, hi_open in product([False, True], repeat=2)
]


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def sign(value):
    return (value > 0) - (value < 0)


def points_of(span):
    inside = (x for x in GRID if span and all(sign(x - end) in side for end, side in span.ends))
    return [x for x in inside if x.q == 1 or not span.integer]


def form_in(region, text):
    return from_tree(parse_expression(text, free=True), region.algebra)


def value_at(point, form):
    return Box({x: Span(v, v, False, False) for x, v in point.items()}).enclose(form)


@pytest.mark.parametrize("integer", [False, True])
def test_a_cut_keeps_just_the_points_with_those_signs(integer):
    for span, point, signs in product(SPANS, GRID[2:-2:2], SIGNS):
        span = span._replace(integer=integer)
        wanted = [x for x in points_of(span) if sign(x - point) in signs]
        cut = span.cut(point, signs)
        assert [x for x in points_of(cut) if x != point or signs != {-1, 1}] == wanted
        assert (cut is None) == (not wanted) or (signs == {-1, 1} and points_of(cut) == [point])


def test_a_span_and_its_interval_enclose_each_other():
    for span in SPANS:
        assert span_around(span.interval) == span
    interval = Span(fmpq(1, 3), fmpq(2, 3)).interval
    with working_precision(512):
        assert interval.lo < fmpq(1, 3) and interval.hi > fmpq(2, 3)


@pytest.mark.parametrize("text", ["x*y", "exp(x)", "log(x)", "asin(x/x)", "1/x + y", "Phi(x)"])
def test_ends_are_rounded_outwards(text):
    long = fmpq(2**127 - 1, 2**127)
    region = Region(dict.fromkeys("xy", Span(long, long, False, False)))
    found = region.enclose(form_in(Region(dict.fromkeys("xy", Span())), text))
    at = dict.fromkeys("xy", parse_expression(str(long)))
    truth = enclose(parse_expression(text, "xy"), at, 512)
    with working_precision(512):
        assert found.lo <= truth <= found.hi


def test_the_ends_of_asin_and_atan_lie_beyond_a_right_angle():
    found = [intervals.MONOTONE[op](intervals.REALS) for op in ("asin", "atan")]
    with working_precision(512):
        assert all(-u.lo > arb.pi() / 2 < u.hi for u in found)


@pytest.mark.parametrize(("lo_open", "hi_open"), [*product([False, True], repeat=2)])
def test_a_wave_reaches_an_end_just_if_its_argument_does(lo_open, hi_open):
    quarter = Interval(arb(0), arb(0.5), lo_open, hi_open)
    assert intervals.wave(quarter, "sin", in_half_turns=True)[2:] == (lo_open, hi_open)
    assert intervals.wave(quarter, "cos", in_half_turns=True)[2:] == (hi_open, lo_open)


@pytest.mark.parametrize(
    "text", ["sin(x + pi*y)", "cos(x)", "gamma(x/10 - 25/2)", "x*y - x - y", "x^2*exp(-x)"]
)
def test_ranges_hold_the_values_on_the_grid(text):
    for span in SPANS[:16:3]:
        region = Region({"x": span, "y": Span(fmpq(0), fmpq(1, 4), False, False)})
        form = form_in(region, text)
        whole, signs = region.enclose(form), region.sign(form)
        for x, y in product(points_of(span), [fmpq(0), fmpq(1, 4)]):
            value = value_at({"x": x, "y": y}, form)
            assert value.hi >= whole.lo and value.lo <= whole.hi
            assert value.signs & signs


@pytest.mark.parametrize(
    ("text", "start"), [("(x - 9)*exp(-x)", 1), ("x^3*exp(-x)", 1), ("log(x)/x", fmpq(1, 2))]
)
def test_a_product_that_still_rises_is_not_bounded_by_its_first_value(text, start):
    region = Region({"x": Span(fmpq(start), None, False)})
    whole = region.enclose(form := form_in(region, text))
    for x in (start, 3, 10):
        value = value_at({"x": fmpq(x)}, form)
        assert whole.lo <= value.hi and value.lo <= whole.hi


FACTS = ["x - y", "x + 2*y - 1", "x*y", "x - max(y, 1)", "max(x, y) - 1", "x - y^2", "x^2 - 1"]


@pytest.mark.parametrize("integer", [False, True])
@pytest.mark.parametrize("text", FACTS)
def test_a_fact_loses_no_point_and_implies_no_false_sign(text, integer):
    spans = {"x": Span(integer=integer), "y": Span(fmpq(-1), fmpq(2), False, False, integer)}
    plain = Region(spans)
    form = form_in(plain, text)
    others = [form_in(plain, other) for other in (*FACTS, "x - 1", f"{text} - 1", f"{text} + 1")]
    points = [{"x": x, "y": y} for x, y in product(*map(points_of, spans.values()))]
    points = [point for point in points if all(v.q <= 2 for v in point.values())]
    for signs in SIGNS:
        region = plain.assume(Fact(form, signs))
        for point in [p for p in points if value_at(p, form).signs <= signs]:
            assert all(point[x] in points_of(region.spans[x]) for x in point), (signs, point)
            for other, allowed, *_ in [*region.facts, *[(f, region.sign(f)) for f in others]]:
                assert value_at(point, other).signs <= allowed, (signs, point, other)


def test_a_whole_number_that_is_positive_is_at_least_one():
    plain = Region(dict.fromkeys("xy", Span(integer=True)))
    for signs, text, expected in (({1}, "x - y - 1", {0, 1}), ({-1}, "x - y + 1", {-1, 0})):
        region = plain.assume(Fact(form_in(plain, "x - y"), frozenset(signs)))
        assert region.sign(form_in(plain, text)) == expected


def test_sums_and_products_close_an_end_only_if_they_reach_it():
    ends = [
        Interval(arb(lo), arb(hi), *opens)
        for lo, hi in combinations([0, 1, 2], 2)
        for opens in product([False, True], repeat=2)
    ]
    for u, v in product(ends, repeat=2):
        xs, ys = (points_of(span_around(w)) for w in (u, v))
        for found, values in (
            (u.plus(v), {x + y for x in xs for y in ys}),
            (u.times(v), {x * y for x in xs for y in ys}),
            (intervals.maximum(u, v), {max(x, y) for x in xs for y in ys}),
        ):
            assert {end for end, side in span_around(found).ends if 0 in side} <= values, (u, v)
