"""Open and closed ends, and branches: what random points compared with some slack cannot see."""

import math
import operator
from fractions import Fraction
from itertools import combinations, product

import pytest
from flint import arb, fmpq

from verisci.numeric.balls import enclose
from verisci.numeric.precision import working_precision
from verisci.prove.kernel import intervals, taylor
from verisci.prove.kernel.boxes import Box, Span
from verisci.prove.kernel.expansion import Expansion
from verisci.prove.kernel.intervals import Interval
from verisci.prove.kernel.limits import Limits
from verisci.prove.kernel.region import Region
from verisci.symbolic.algebra.trees import from_tree
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import number

# Sums, products and powers of these are exact in float64 and in Arb.
GRID = [n / 2 for n in range(-5, 6)]


def holds(interval, x):
    return (interval.lo < x or (interval.lo == x and not interval.lo_open)) and (
        x < interval.hi or (interval.hi == x and not interval.hi_open)
    )


INTERVALS = [
    Interval(arb(lo), arb(hi), *opens)
    for lo, hi in combinations([-2, -1, 0, 2], 2)
    for opens in product([False, True], repeat=2)
] + [Interval(arb(x), arb(x)) for x in (-1, 0, 1)]
SAMPLED = [(u, [x for x in GRID if holds(u, x)]) for u in INTERVALS]


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


@pytest.mark.parametrize(
    ("bound", "exact"),
    [
        (Interval.plus, operator.add),
        (Interval.times, operator.mul),
        (intervals.maximum, max),
        (Interval.hull, lambda x, y: x),
        (Interval.hull, lambda x, y: y),
        (Interval.meet, lambda x, y: x if x == y else None),
    ],
)
def test_every_value_reached_is_inside_with_open_ends_respected(bound, exact):
    for (u, xs), (v, ys) in product(SAMPLED, repeat=2):
        result = bound(u, v)
        for value in {exact(x, y) for x in xs for y in ys} - {None}:
            assert holds(result, value), (u, v, value)


@pytest.mark.parametrize(
    ("bound", "exact"),
    [
        (Interval.negated, operator.neg),
        (intervals.floor, math.floor),
        (lambda u: u.power(2), lambda x: x**2),
        (lambda u: u.power(3), lambda x: x**3),
    ],
)
def test_the_same_for_one_operand(bound, exact):
    for u, xs in SAMPLED:
        assert u.signs == {(x > 0) - (x < 0) for x in xs}
        assert all(holds(bound(u), exact(x)) for x in xs), u


def test_the_floor_stops_short_of_an_open_whole_end():
    assert intervals.floor(Interval(arb(0), arb(2), False, True)).hi == 1


@pytest.mark.parametrize(
    ("relation", "x", "expected"),
    [("<", 1, [1, 2]), ("<", 3, [27, 27]), (">=", 1, [1, 3]), (">=", 3, [9, 6])],
)
def test_a_series_follows_the_branch_that_holds(relation, x, expected):
    tree = parse_expression(f"piecewise(x^2, x {relation} 2, x^3)", "x")
    form = from_tree(tree, Region({"x": Span()}).algebra)
    assert taylor.coefficients(form, {"x": arb(x)}, {"x": arb(1)}, 2) == expected


def test_a_whole_power_of_a_negative_sum_can_be_expanded():
    region = Region({"x": Span(fmpq(8), None, False)})
    expansion = Expansion(region, "x", 4)
    series = expansion.of(from_tree(parse_expression("1/(log(x) - x)", "x"), region.algebra))
    at = Box(expansion.region.spans | {"x": Span(fmpq(200), fmpq(200), False, False)})
    found = at.enclose(series)
    assert found.lo < 1 / (math.log(200) - 200) < found.hi < found.lo + 1e-5


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"floor", "ceil"}))
def test_the_series_of_each_function_has_its_slope_and_curvature(name):
    x, step = fmpq(13 if name == "acosh" else 3, 10), fmpq(1, 10**8)
    tree = parse_expression(f"{name}(x)", "x")
    points = [number(Fraction(str(x + k * step))) for k in (-1, 0, 1)]
    before, here, after = (arb(enclose(tree, {"x": point}, 128)) for point in points)
    expected = [here, (after - before) / (2 * step), (after - 2 * here + before) / (2 * step**2)]
    form = from_tree(tree, Region({"x": Span()}).algebra)
    found = taylor.coefficients(form, {"x": arb(x)}, {"x": arb(1)}, 3)
    assert all(abs(a - b) < 1e-12 for a, b in zip(found, expected, strict=True))


def test_an_absolute_value_is_never_enclosed_below_zero():
    region = Region({"x": Span(fmpq(-1), fmpq(2), False, False)})
    form = from_tree(parse_expression("abs(x)", "x"), region.algebra)
    assert Box(region.spans).enclose(form).lo == 0


@pytest.mark.parametrize("text", ["t*log(t)/log(y + t)", "t*sin(1/t)/log(y + t)"])
def test_a_limit_needs_its_other_factors_to_stay_bounded(text):
    """At y = 1 the denominator vanishes with t, and the limit is not 0."""
    region = Region({"t": Span(fmpq(0), fmpq(1, 1000)), "y": Span(fmpq(0))})
    limits = Limits(region, "t")
    assert limits.of(from_tree(parse_expression(text, "ty"), region.algebra)) is not None
    for y, met in ((1, False), (2, True)):
        at = Box({"y": Span(fmpq(y), fmpq(y), False, False)})
        assert all(at.enclose(form).signs <= signs for form, signs in limits.needs) == met
