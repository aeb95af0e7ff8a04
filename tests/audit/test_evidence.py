import math
import shlex
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verisci
from verisci import Formula, InputError
from verisci.audit import (
    Agrees,
    Computed,
    Counterexample,
    Inequality,
    Limit,
    Repair,
    Search,
    Table,
    Threshold,
    Trial,
    searching,
)
from verisci.audit.crossing import least_from

POSITIVE = "x in (0, inf)"


@pytest.mark.parametrize(
    ("claim", "options", "verdict"),
    [
        ("log(x) <= x - 1", {"over": POSITIVE}, "proved"),
        ("log(x) < x - 1", {"over": POSITIVE}, "refuted"),
        ("log(x) <= x", {"over": "x in [0, 1]"}, "undefined"),
        ("x < 0", {"over": POSITIVE, "given": "x < -1"}, "vacuous"),
        ("x < 2", {"over": ["x in (0, 1)", "y in (x + 1, 1)"]}, "vacuous"),
        ("pi < 22/7", {}, "proved"),
        ("pi > 22/7", {}, "refuted"),
        ("x < 1", {"let": {"x": 0}, "given": "x > 1"}, "vacuous"),
        ("x + y == 0.3", {"let": {"x": 0.1, "y": "2*x"}}, "proved"),
    ],
)
def test_inequality(examine, claim, options, verdict):
    assert examine(claim, **options).verdict == verdict


def test_a_suggested_witness_must_meet_the_hypotheses(examine):
    assert examine("x^2 >= x", over="x in [1, inf)", at={"x": "1/2"}).verdict == "proved"
    assert examine("x^2 >= x", over=POSITIVE, at={"x": "1/3"}).witness == {"x": "1/3"}


def test_a_value_must_lie_in_the_range_that_it_replaces(examine):
    with pytest.raises(InputError, match="outside its range"):
        examine(Inequality("x > 0", let={"x": -1}), over=POSITIVE)
    inner = Inequality("y > 0", over="y in (-1, 1)", given="x < 9", let={"x": "y"})
    assert examine(inner, over=POSITIVE).verdict == "proved"


def test_the_command_reproduces_the_failure(examine, cli):
    half = Formula("half", "x/2", [POSITIVE])
    found = examine("-x > half - kappa_star", over=POSITIVE, formulas=[half], let=LEVELS)
    assert cli(*shlex.split(found.command)[1:], "--json").json["verdict"] == "refuted"


LEVELS = {"s": 100, "delta": 0.7, "alpha_prime": 0.025}


def test_a_search_never_proves_and_reports_its_cases(examine):
    found = examine(Search("x^2 + 1 > x"), over=POSITIVE, given="x < 5")
    details = found.findings[0].details
    assert found.verdict == "supported"
    assert 30 < details["met"] <= details["cases"]
    assert float(details["margin"]) == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("x < 1e100", "refuted"),
        ("x > 1e-100", "refuted"),
        ("sqrt(x - 1) >= 0", "undefined"),
        ("log(x^2) == 2*log(x)", "supported"),
        ("log(x^2) == 2*log(x) + 1e-200", "refuted"),
    ],
)
def test_search(examine, claim, verdict):
    assert examine(Search(claim), over=POSITIVE).verdict == verdict


def test_a_search_with_no_case_is_undecided(examine):
    assert examine(Search("x < 0", cases=6), over=POSITIVE, given="x < 0").verdict == "undecided"


def test_a_failure_that_mpmath_does_not_confirm_is_undecided(examine, monkeypatch):
    holds = searching.holds
    monkeypatch.setattr(
        searching, "holds", lambda c, p, engine="ball", **k: engine == "mpmath" or holds(c, p, **k)
    )
    assert examine("x < 1", over=POSITIVE).verdict == "undecided"
    assert examine(Search("x < 1"), over=POSITIVE).verdict == "undecided"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("(1 + 1/n)^n == e", "supported"),
        ("1 + 9/sqrt(log(n)) <= 1", "supported"),
        ("1 + (7 - log(log(n)))/log(n) == 1", "supported"),
        ("log(log(n)) == inf", "supported"),
        ("2 - 1/log(n) < inf", "supported"),
        ("1.05 + 1/sqrt(log(n)) <= 1", "undecided"),
        ("0.99 + 1/log(n) == 1", "undecided"),
        ("1.0001 >= 1.0002", "undecided"),
        ("log(log(n))/100 <= 1", "undecided"),
        ("2 - 1/log(n) == inf", "undecided"),
        ("log(log(n)) < inf", "undecided"),
        ("log(-n) == 0", "undecided"),
    ],
)
def test_a_limit_is_never_proved_or_refuted(examine, claim, verdict):
    assert examine(Limit(claim, paths={})).verdict == verdict


def test_a_limit_says_from_where_it_holds_and_how_far_off_it_is(examine):
    (found,) = examine(Limit("50/log(x) <= 1", paths={"x": "n"}), at={"x": 100}).findings
    assert found.exhibit.rows[0][1] == "holds from n = 5.2e21"
    assert "At x = 100 the value is 10.86" in found.summary


def test_a_path_that_breaks_the_hypotheses_shows_nothing(examine):
    assert examine(Limit("1/x == 0", paths={"x": "n"}), given="x < 9").verdict == "undecided"


@pytest.mark.parametrize(
    ("claim", "span", "start"),
    [
        ("x^2 > 2", "x in [0, inf)", "1.415"),
        ("x^2 > 2", "x in [0, 1e5]", "1.415"),
        ("x > -3.00001", "x in [-9, inf)", "-3"),
        ("(x - 3)*(x - 70) > 0", "x in integers [1, inf)", "71"),
        ("log(x) > 1000", "x in [1, inf)", "1.971e434"),
    ],
)
def test_threshold(examine, claim, span, start):
    found = examine(Threshold(claim, span), note="{{threshold}}")
    assert (found.verdict, found.note) == ("proved", start)


def test_a_threshold_out_of_reach_is_undecided(examine):
    found = examine(Threshold("log(log(x)) > 9", "x in [2, inf)"), note="{{threshold}}")
    assert (found.verdict, found.note) == ("undecided", "(not found)")


def test_sizes_past_the_engines_limits_are_left_out(examine):
    threshold = Threshold("gamma(n + 1) > 3^n", "n in integers [1, inf)", effort=None)
    assert examine(threshold).findings[0].details == {"threshold": "7"}
    assert examine(Limit("n*gamma(n)/gamma(n + 1) == 1")).verdict == "supported"


@given(st.fractions(-999, 999, max_denominator=10**6).filter(lambda x: abs(x) > 1e-6))
def test_a_crossing_is_rounded_up(edge):
    found = least_from(lambda x: x >= edge, [Fraction(x) for x in (-1000, -1, 7, 1000)], 4)
    assert 0 <= found - edge < abs(edge) / 999


def test_a_route_supports_or_leaves_open(examine):
    options = {"over": "x in [1, 2]"}
    assert examine(Agrees("exp(x)", lambda x: math.exp(x)), **options).verdict == "supported"
    assert examine(Agrees("exp(x)", lambda x: 2.718**x), **options).verdict == "undecided"
    assert examine(Agrees("exp(x)", lambda x: math.nan), **options).verdict == "undecided"


def test_a_trial_gets_its_variables_and_can_refute(examine):
    def bounded(rng, n):
        assert rng.random(n).sum() <= 9

    assert examine(Trial(bounded), over="n in integers [1, 9]").verdict == "supported"
    assert examine(Trial(bounded), over="n in integers [99, 99]").witness == {
        "n": "99",
        "seed": "0",
    }


def test_a_counterexample_needs_every_fact_proved(examine):
    def verdict(*facts):
        return examine(Counterexample("Why.", *facts, let={"y": "x + 1"}), over=POSITIVE).verdict

    assert verdict("y > 1", "y > x") == "refuted"
    assert verdict("y > 1", "y > 2") == verdict(Search("y > 1")) == "undecided"


def test_checks_can_refute_but_never_prove(examine):
    options = {"over": POSITIVE}
    assert examine(checks="x > 0", **options).verdict == "supported"
    assert examine("x > 0", checks=Search("x > 0"), **options).verdict == "proved"
    assert examine("x > 0", Search("x > 0"), **options).verdict == "supported"
    assert examine("x > 0", checks="x > 1", **options).verdict == "refuted"
    assert examine(Table("", {"Root": "sqrt(x)"}, rows=[{"x": 2}])).verdict == "undecided"


def test_a_computed_quantity_is_searched_with_both_engines(examine):
    engines = set()

    def root(digits, engine, n):
        engines.add(engine)
        with mpmath.workdps(digits + 5):
            return mpmath.sqrt(int(n))

    options = {"formulas": [Computed("root", root, ["n in integers [1, inf)"])]}
    options["over"] = "n in integers [1, 1000]"
    assert examine("root(n=4*n) >= 2*root", **options).verdict == "supported"
    assert examine("root < 30", **options).verdict == "refuted"
    assert engines == {"ball", "mpmath"}


def test_prose_has_computed_figures_only_while_the_verdict_is_as_recorded(examine):
    options = {"over": POSITIVE, "at": {"x": 2}, "note": "${{x}}$ is {{sqrt(x) | 6}}"}
    assert examine("x > 0", expect="proved", **options).note == "${{x}}$ is 1.41421"
    assert examine("x > 1", expect="proved", **options).note == ""


def test_a_repair_inherits_the_claim():
    claim = verisci.Claim("a", "", "x^2 >= x", over=POSITIVE, repair=Repair("", given="x >= 1"))
    audit = verisci.run_audit(claim, timeout=None, workers=1)
    assert [(c.id, c.verdict) for c in audit.claims] == [("a", "refuted"), ("a-repaired", "proved")]


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("(-1)^n == 1", "undecided"),
        ("cos(pi*n/2) == 1", "undecided"),
        ("n - 2*floor(n/2) == 0", "undecided"),
        ("n*(-1)^n == inf", "undecided"),
        ("n*(1 - (-1)^n) < inf", "undecided"),
        ("(-1)^n <= 1", "supported"),
        ("(-1)^n/n == 0", "supported"),
        ("sin(n)/n == 0", "supported"),
    ],
)
def test_a_limit_is_not_judged_at_even_sizes_alone(examine, claim, verdict):
    assert examine(Limit(claim)).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "over", "verdict"),
    [
        ("cos(x) != x", "x in (0, 1)", "undecided"),
        ("cos(x) != x", "x in (1, 2)", "supported"),
        ("n^2 != 30", "n in integers [1, 9]", "supported"),
    ],
)
def test_sides_that_cross_are_not_supported_as_unequal(examine, claim, over, verdict):
    assert examine(Search(claim), over=over).verdict == verdict


@pytest.mark.parametrize(
    ("test", "verdict"),
    [
        (lambda rng, x: x > 2, "refuted"),
        (lambda rng, x: (rng.random(3) > 2).all(), "refuted"),
        (lambda rng, x: x < 2, "supported"),
    ],
)
def test_a_trial_may_return_its_answer(examine, test, verdict):
    assert examine(Trial(test), over="x in (0, 1)").verdict == verdict


def test_a_trial_that_would_never_run_is_refused():
    def test(rng):
        yield

    with pytest.raises(InputError, match="never run"):
        Trial(test)


def test_no_route_agrees_with_a_value_that_overflows(examine):
    assert examine(Agrees("exp(x)", lambda x: 1.0), over="x in [800, 900]").verdict == "undecided"
