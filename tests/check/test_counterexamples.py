import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.checking import LEMMA_16_SHARPENED, NEAR_MISSES
from verisci.errors import DomainError
from verisci.numeric.evaluate import holds
from verisci.prove.kernel import Statement
from verisci.prove.refute import Hunt, find_inhabitant, witness
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import all_of

# The benchmark runs these too.
SLOW = {"tiny-chang", "tiny-simplex", "window-rotated"}
ROWS = [json.loads(line) for line in NEAR_MISSES.read_text().splitlines()]


def hunted(claim, over, conditions=(), work=500_000):
    statement = Statement.parse(claim, over, conditions)
    return statement, Hunt(statement.claim, statement.ranges, statement.conditions).run(work)


def as_printed(found):
    return {name: str(value) for name, value in found.values.items()}


def test_a_least_value_with_most_variables_at_their_ends():
    claim = "-a*f^3 + 3*a*f*g^2 - c*g^3 + 3*c*g*f^2 - b*e^3 + 3*b*e*h^2 - d*h^3 + 3*d*h*e^2"
    ends = "[-0.1, 0.4] [0.4, 1] [-0.7, -0.4] [-0.7, 0.4] [0.1, 0.2] [-0.1, 0.2] [-0.3, 1.1]"
    ranges = re.findall(r"\[.*?\]", f"{ends} [-1.1, -0.3]")
    over = [f"{x} in {span}" for x, span in zip("abcdefgh", ranges, strict=True)]
    _, found = hunted(f"{claim} >= -0.7871027", over, work=700_000)
    assert found.verdict == "refuted"


@pytest.mark.parametrize("row", [r for r in ROWS if r["id"] not in SLOW], ids=lambda r: r["id"])
def test_a_near_miss_fails_at_its_witness_as_printed(row):
    statement, found = hunted(row["claim"], row["for"], row["given"])
    point = {name: parse_expression(text) for name, text in as_printed(found).items()}
    region = all_of([*(r.condition for r in statement.ranges), *statement.conditions])
    assert holds(region, point, "mpmath")
    if row["id"].startswith("undefined"):
        assert found.verdict == "undefined"
        with pytest.raises(DomainError):
            holds(statement.claim, point, "mpmath")
    else:
        assert found.verdict == "refuted"
        assert not holds(statement.claim, point, "mpmath")


@pytest.mark.parametrize(("claim", "over"), LEMMA_16_SHARPENED)
def test_lemma_16_fails_with_sharper_constants(claim, over):
    assert hunted(claim, [over])[1].verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "over", "expected"),
    [
        ("x^2 < 7", "x in [0, inf)", "3"),
        ("log(x) < x/e", "x in (0, inf)", "e"),
        ("x^3*(1 - x)^4 < 6912/823543", "x in (0, 1)", "3/7"),
        ("1/(x^2 - 2)^2 > 0", "x in [0, 2]", "sqrt(2)"),
        ("1/(1 - x) < 1e90", "x in (0, 1)", "1 - 1e-90"),
    ],
)
def test_the_witness_is_plain(claim, over, expected):
    assert as_printed(hunted(claim, [over])[1]) == {"x": expected}


@pytest.mark.parametrize(
    ("claim", "over", "conditions"),
    [
        ("log(x) <= x/e", ["x in (0, inf)"], []),
        ("sin(x) < 1", ["x in [0, pi/2)"], []),
        ("1/x > 0", ["x in (0, 1]"], []),
        ("(n - 1/2)^2 >= 1/4", ["n in integers (-inf, inf)"], []),
        ("x < y", ["x in [0, 1]", "y in [0, 1]"], ["x < y"]),
        ("sqrt(x) >= 0", ["x in [-1, 1]"], ["log(x) < 5"]),
        ("sin(x)^2 + cos(x)^2 == 1", ["x in (-inf, inf)"], []),
    ],
)
def test_a_claim_that_fails_only_outside_its_region_has_no_witness(claim, over, conditions):
    assert hunted(claim, over, conditions, work=30_000)[1] is None


@settings(max_examples=15)
@given(
    st.sampled_from(["x^3 + x", "x + atan(x)", "x*exp(x)", "x + log1p(x)", "x + Phi(x)"]),
    st.integers(1, 10**6),
    st.integers(10, 60),
)
def test_a_planted_dip_is_found(rising, level, depth):
    claim = f"cosh({rising} - 1 - {level}/997) >= 1 + 1e-{depth}"
    assert hunted(claim, ["x in (0, inf)"])[1].verdict == "refuted"


def test_a_witness_that_mpmath_does_not_confirm_is_withheld(monkeypatch):
    def disagreeing(condition, values, engine, max_bits):
        return engine == "mpmath" or holds(condition, values, engine, max_bits=max_bits)

    monkeypatch.setattr(witness, "holds", disagreeing)
    statement = Statement.parse("x < 1", ["x in [0, 1]"])
    hunt = Hunt(statement.claim, statement.ranges, ())
    assert hunt.run(5000) is None
    assert as_printed(hunt.unconfirmed) == {"x": "1"}


@pytest.mark.parametrize(
    "conditions",
    [["x^2 + y^2 == 1"], ["(x - cos(y))^2 + (y - x^3)^2 < 1e-20"], ["x*y == 1/3", "x > 2*y"]],
)
def test_a_point_is_found_in_a_thin_region(conditions):
    statement = Statement.parse("x < 9", ["x in (0, 1)", "y in (0, 1)"], conditions)
    point = find_inhabitant(statement.ranges, statement.conditions, 500_000, None)
    assert holds(all_of(statement.conditions), point)
