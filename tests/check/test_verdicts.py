import pickle
from dataclasses import replace

import mpmath
import pytest

import verisci
from verisci.prove import decide as deciding
from verisci.prove import limited
from verisci.prove.decide import decide
from verisci.prove.kernel import Statement
from verisci.prove.refute import Hunt
from verisci.prove.search import search

UNIT = ["x in [0, 1]"]


def decided(claim, over=(), given=(), effort="quick"):
    return decide(Statement.parse(claim, over, given), effort=effort)


@pytest.mark.parametrize(
    ("over", "given"),
    [
        (UNIT, ["x > 2"]),
        (["x in [2, 1]"], []),
        (["x in (1, 1)"], []),
        (["x in integers (0, 1)"], []),
        (UNIT, ["exp(x) < x"]),
        (UNIT, ["1 > 2"]),
    ],
)
@pytest.mark.parametrize("claim", ["x < 9", "x > 9"])
def test_an_empty_region_is_vacuous(claim, over, given):
    result = decided(claim, over, given)
    assert (result.verdict, result.certificate) == ("vacuous", None)


def test_there_is_no_proof_until_a_point_is_known_to_meet_the_conditions():
    result = decided(
        "n > 0", ["n in integers [2, inf)", "m in integers [1, inf)"], ["n^2 == 2*m^2"]
    )
    assert result.verdict in ("vacuous", "undecided")


def test_a_certificate_that_the_kernel_rejects_proves_nothing(monkeypatch):
    other = search(Statement.parse("x < 2", UNIT))
    monkeypatch.setattr(deciding, "search", lambda *_: other)
    result = decided("x < 3", UNIT)
    assert result.verdict == "undecided"
    assert "another claim" in result.reason


def test_a_failing_proof_search_does_not_stop_the_hunt(monkeypatch):
    monkeypatch.setattr(deciding, "search", lambda *_: 1 / 0)
    assert decided("(x - cos(x))^2 > 1e-20", UNIT).verdict == "refuted"


def test_a_hunt_goes_on_where_two_places_round_alike():
    claim = Statement.parse("x^2 + y^2 >= sin(x*y) + x^3*y/4", ["x in [-1, 1]", "y in [-1, 1]"])
    assert Hunt(claim.claim, claim.ranges, claim.conditions).run(200_000) is None


def test_a_fault_under_a_time_limit_is_undecided(monkeypatch):
    monkeypatch.setattr(limited, "call_with_limit", lambda *_: 1 / 0)
    result = verisci.check("x < 2", over=UNIT)
    assert (result.verdict, "ZeroDivisionError" in result.reason) == ("undecided", True)


def test_counted_work_gives_the_same_result_each_time():
    claim = "x*y <= exp(x) + y*log(y) - 1.000001*y", ["x in [0.3, 0.9]", "y in (0, inf)"]
    first, second = (replace(decided(*claim, effort="standard"), seconds=0) for _ in range(2))
    assert first == second
    assert first.verdict == "refuted"


def test_the_false_link_of_a_chain_is_named_with_its_sides():
    result = verisci.check("0 <= x^2 < x + 6", "x in [0, 3]")
    assert (result.verdict, result.witness) == ("refuted", {"x": "3"})
    assert result.sides == ("x^2 < x + 6", "9", "9", "0")
    assert not result


def test_the_python_example():
    mpmath.mp.dps, before = 5, mpmath.mp.dps
    try:
        result = verisci.check("Phi(-y) <= exp(-y^2/2)/2", over=["y in [0, inf)"])
    finally:
        mpmath.mp.dps = before
    assert result
    assert "Goal" in result.explain()
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_result_is_text_in_a_notebook():
    result = verisci.check("x <1", "x in [0,\r1]")
    assert "x &lt;1" in result._repr_html_()
    assert repr(result).splitlines()[:2] == ["refuted: x <1", "  for           x in [0, 1]"]


def test_own_formulas_take_the_place_of_the_papers():
    square = verisci.Formula("g", "x^2", ["x"])
    assert verisci.check("g(x=y) <= 4", "y in [0, 2]", formulas=[square])
    with pytest.raises(verisci.InputError, match="kappa_star"):
        verisci.check("kappa_star > 0", formulas=[square])


def test_the_time_limit_gives_undecided():
    assert verisci.check("x < 2", UNIT, timeout=1e-6).verdict == "undecided"


@pytest.mark.parametrize(
    "arguments",
    [
        {"claim": 3},
        {"over": {"x": (0, 1)}},
        {"over": [("x", 0, 1)]},
        {"over": "x=1/0"},
        {"over": "x=1], ["},
        {"given": 4},
        {"timeout": 0},
        {"timeout": float("nan")},
        {"timeout": "3"},
        {"formulas": "g"},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(verisci.InputError):
        verisci.check(**{"claim": "x < 2", "over": UNIT} | arguments)
