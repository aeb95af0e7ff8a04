import os
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

from verisci.errors import InputError
from verisci.formulas import catalogue
from verisci.numeric.evaluate import holds, sign
from verisci.numeric.sampler import DOUBLE, FAR, Reach, Sampler
from verisci.symbolic.parser import parse_condition, parse_expression, parse_ranges
from verisci.symbolic.tree import all_of, node, variable


def sampler(over, given=(), branches=(), **options):
    ranges = parse_ranges(over)
    names = [r.name for r in ranges]
    conditions = [parse_condition(text, names) for text in given]
    trees = [parse_expression(text, names) for text in branches]
    everything = all_of([*(r.condition for r in ranges), *conditions])
    return Sampler(ranges, conditions, trees, **options), everything


def somewhere(points, text):
    condition = parse_condition(text, points[0], catalogue)
    return any(holds(condition, point) for point in points)


POSITIVE = ["x in (0, inf)", "y in (0, inf)", "z in (0, inf)"]


@pytest.mark.parametrize(
    ("over", "given"),
    [
        (POSITIVE, ["x + y + z <= 1e-6"]),
        (POSITIVE, ["x*y*z == 1"]),
        (POSITIVE, ["x*y + y*z + z*x == 3"]),
        (POSITIVE, ["1e50 < x < y < z < 2e50"]),
        (["x in (-inf, inf)", "y in (-inf, inf)"], ["x^2 + y^2 <= 1"]),
        (["x in (0, inf)"], ["x*exp(x) >= 1000", "x + log(x) < 7"]),
        (["k in integers [0, n]", "n in integers (1, inf)"], ["2*k != n"]),
        (["x in (pi, pi + 1e-20)"], []),
        (["x in (-inf, -1e-400]"], []),
        (["x in [1/3, 1/3]"], []),
    ],
)
def test_points_meet_the_conditions_with_little_filtering(over, given):
    source, everything = sampler(over, given)
    choose = Random(0).randrange
    points = list(filter(None, (source.draw(choose) for _ in range(20))))
    assert len(points) >= 15
    moved = list(filter(None, (source.nearby(point, choose) for point in points)))
    assert len(moved) >= 8
    assert all(holds(everything, point) for point in points + moved)


def test_it_reaches_ends_and_branch_points():
    points = list(
        sampler(["x in [-2, inf)"], branches=["1/(3*x - 1) + abs(x - pi)"])[0].points(600)
    )
    for place in [
        "x == -2",
        "-2 < x < -2 + 1e-100",
        "x > 1e1000",
        "x == 1/3",
        "x == pi",
        "3 < x < 9",
    ]:
        assert somewhere(points, place), place
    assert somewhere(points, "pi < x < pi + 1e-12")
    assert somewhere(points, "pi - 1e-12 < x < pi")


def test_it_lands_exactly_on_the_cutoffs_of_a_formula():
    u_hat = catalogue["u_hat"]
    source = Sampler(u_hat.parameters, [u_hat.conditions, u_hat.hypotheses], [u_hat.body])
    points = list(source.points(120))
    assert len(points) == 120
    assert any(str(point["snr"]).startswith("kappa_star(") for point in points)
    assert any(point["snr"].op == "max" for point in points)
    assert somewhere(points, "s == d")
    plainest = {name: str(value) for name, value in source.draw(lambda _: 0).items()}
    assert (plainest["d"], plainest["alpha"], plainest["alpha_prime"]) == ("10", "0.05", "0.025")


def test_doubles_are_shortest_decimals_of_floats():
    source, everything = sampler(
        ["p in (0, 1)", "x in (pi, inf)", "n in integers [1, inf)"], reach=DOUBLE
    )
    points = list(source.points(300))
    for point in points:
        assert all(Fraction(repr(float(v.value))) == v.value for v in point.values())
        assert point["n"].value <= 2**53
        assert holds(everything, point)
    assert somewhere(points, "p < 1e-200")
    assert somewhere(points, "p > 1 - 1e-15")


def test_a_multiple_that_must_be_whole_is_not_left_to_chance():
    whole = node("integer", 2 * variable("x"))
    points = list(Sampler(parse_ranges(["x in (0, 50)"]), [whole]).points(100))
    assert {point["x"].value % 1 for point in points} == {0, Fraction(1, 2)}
    assert len(points) > 20


@pytest.mark.parametrize("given", [["x > 2"], ["1 < 0"], ["sin(x) > 2"], ["log(x - 5) < 0"]])
def test_an_empty_region_gives_no_point(given):
    assert list(sampler(["x in (0, 1)"], given)[0].points(3)) == []


def test_reach_is_kept_and_checked():
    points = sampler(["x in (0, inf)"], reach=Reach(5))[0].points(200)
    assert all(sign(point["x"] - 10**5) <= 0 < sign(point["x"] * 10**6 - 1) for point in points)
    assert FAR.decades > 1000
    with pytest.raises(InputError, match="decades"):
        Reach(400, doubles=True)
    with pytest.raises(InputError, match="y has no range"):
        Sampler(parse_ranges(["x in (0, 1)"]), [parse_condition("x < y", "xy")])


def test_the_points_do_not_depend_on_hash_order_and_need_no_heavy_library():
    script = """
import sys
from verisci.numeric.sampler import Sampler
from verisci.symbolic.parser import parse_condition, parse_ranges
ranges = parse_ranges(["a in (0, 1)", "b in (0, inf)", "c in integers [1, inf)"])
print(list(Sampler(ranges, [parse_condition("a*b < log(c)", "abc")]).points(40)))
assert not {"hypothesis", "numpy", "sympy"} & set(sys.modules)
"""
    runs = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    }
    assert len(runs) == 1
