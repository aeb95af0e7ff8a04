"""Open and closed ends, and branches: what random points compared with some slack cannot see."""

import math
import operator
from itertools import combinations, product

import pytest
from flint import arb, fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel import intervals, taylor
from verisci.prove.kernel.boxes import Box, Span
from verisci.prove.kernel.expansion import Expansion
from verisci.prove.kernel.intervals import Interval
from verisci.prove.kernel.region import Region
from verisci.symbolic.algebra.trees import from_tree
from verisci.symbolic.parser import parse_expression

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
    ("enclose", "exact"),
    [
        (Interval.plus, operator.add),
        (Interval.times, operator.mul),
        (intervals.maximum, max),
        (Interval.hull, lambda x, y: x),
        (Interval.hull, lambda x, y: y),
        (Interval.meet, lambda x, y: x if x == y else None),
    ],
)
def test_every_value_reached_is_inside_with_open_ends_respected(enclose, exact):
    for (u, xs), (v, ys) in product(SAMPLED, repeat=2):
        result = enclose(u, v)
        for value in {exact(x, y) for x in xs for y in ys} - {None}:
            assert holds(result, value), (u, v, value)


@pytest.mark.parametrize(
    ("enclose", "exact"),
    [
        (Interval.negated, operator.neg),
        (intervals.floor, math.floor),
        (lambda u: u.power(fmpq(2)), lambda x: x**2),
        (lambda u: u.power(fmpq(3)), lambda x: x**3),
    ],
)
def test_the_same_for_one_operand(enclose, exact):
    for u, xs in SAMPLED:
        assert u.signs == {(x > 0) - (x < 0) for x in xs}
        assert all(holds(enclose(u), exact(x)) for x in xs), u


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
