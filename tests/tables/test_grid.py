from fractions import Fraction

import numpy as np
import pytest

from verisci.errors import InputError, LimitError
from verisci.formulas import catalogue
from verisci.numeric.grid import Grid, plain


def values(name, given):
    return [point[name].value for point in Grid({name: given}, catalogue, [name])]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("0.1:0.3:0.1", "0.1 0.2 0.3"),
        ("1:3", "1 2 3"),
        ("1:2:0.4", "1 1.4 1.8"),
        ("3:1:-1, 10, 1/3", "3 2 1 10 1/3"),
        ("max(1, 2),min(3,4)", "2 3"),
        ("1e-3:1e-1:x10", "0.001 0.01 0.1"),
        ("-8:-1:x1/2", "-8 -4 -2 -1"),
        ("1:100:log5", "1 3.16228 10 31.6228 100"),
        ([0.1, 2, Fraction(1, 3), "1e-400"], "0.1 2 1/3 1e-400"),
        (np.array([0.05, 1e-20]), "0.05 1e-20"),
        (np.array([0.1], np.float32), "0.1"),
        (range(10, 0, -4), "10 6 2"),
        (np.float64(0.7), "0.7"),
    ],
)
def test_values_are_exact(given, expected):
    assert values("x", given) == [Fraction(text) for text in expected.split()]


def test_log_spaced_counts_are_distinct_whole_numbers():
    assert values("s", "1:10:log12") == [1, 2, 3, 4, 5, 7, 8, 10]


def test_a_range_may_have_irrational_ends():
    found = [plain(point["x"]) for point in Grid({"x": "0:pi:pi/2"}, catalogue, ["x"])]
    assert found == [0, np.pi / 2, np.pi]


def test_order_ties_and_defaults():
    grid = Grid({"s": "d/100,d/10", "d": "100,200", "alpha": 0.1}, catalogue, ["alpha_prime"])
    assert grid.names == ["s", "d", "alpha", "alpha_prime"]
    assert [tuple(map(plain, point.values())) for point in grid] == [
        (s, d, 0.1, 0.05) for s, d in ((1, 100), (2, 200), (10, 100), (20, 200))
    ]


@pytest.mark.parametrize("most", [1, 2, 5, 7, 12, 35, 1000])
def test_blocks_hold_every_row_once_and_in_order(most):
    grid = Grid({"x": "1:3", "y": "1:2,3,4:5", "z": "1:7"}, catalogue, "xyz")
    rows = []
    for block in grid.blocks(most):
        assert np.prod(block.shape) <= most
        rows += [tuple(map(plain, block.trees("xyz", i).values())) for i in np.ndindex(block.shape)]
    assert rows == [(x + 1, y + 1, z + 1) for x, y, z in np.ndindex(3, 5, 7)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"d": "10,000"}, "a comma separates values"),
        ({"alpha": "0,05"}, "a comma separates values"),
        ({"d": "1,,2"}, "empty value"),
        ({"d": []}, "no values"),
        ({"d": "5:1"}, "is empty"),
        ({"d": "1:5:0"}, "step of 0"),
        ({"d": "1:2:3:4"}, "START:STOP"),
        ({"d": "0:10:log5"}, "cannot be 0"),
        ({"d": "1:10:x1/2"}, "leads from START"),
        ({"d": 5, "s": "1:d"}, "uses another parameter"),
        ({"d": "s", "s": "d"}, "depend on each other"),
        ({"d": "1/0"}, "in the value of d"),
        ({"alpah": 1}, "did you mean alpha"),
        ({"d": float("nan")}, "finite"),
    ],
)
def test_bad_values(given, message):
    with pytest.raises(InputError, match=message):
        Grid(given, catalogue)


@pytest.mark.parametrize(
    ("given", "size"),
    [
        ({"d": "1:1e5", "s": "1:1e4"}, "1,000,000,000 rows"),
        ({"d": "1:1e5000"}, "about 1e5000 rows"),
        ({"d": range(10**30)}, "about 1e30 rows"),
        ({"snr": "1:2:x1.0000001"}, "too many digits"),
        ({"snr": "1:2:log1000000"}, "1,000,000 points"),
    ],
)
def test_too_large_a_grid_is_refused_with_its_size(given, size):
    with pytest.raises(LimitError, match=size):
        Grid(given, catalogue)
