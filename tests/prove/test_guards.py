"""Each condition on which a step rests is asked for, and each step refuses what it cannot do."""

import pytest
from flint import arb, fmpq

from verisci import Catalogue
from verisci.numeric.precision import working_precision
from verisci.prove.kernel import Rejected, Statement, reading, taylor
from verisci.prove.kernel.boxes import Box, Span
from verisci.prove.kernel.calculus import conditions
from verisci.prove.kernel.expansion import Expansion
from verisci.prove.kernel.limits import Limits
from verisci.prove.kernel.region import Fact, Region
from verisci.prove.kernel.rules import RULES, Goal
from verisci.prove.search import QUICK, search
from verisci.symbolic.algebra.forms import atom, symbol
from verisci.symbolic.algebra.trees import from_tree
from verisci.symbolic.algebra.work import AlgebraError
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import RELATIONS

GT, GE, EQ, LE, NE = (frozenset(RELATIONS[r]) for r in (">", ">=", "==", "<=", "!="))
X, UNIT = symbol("x"), Span(fmpq(0), fmpq(1), False, False)
WIDE = Span(fmpq(-1), fmpq(2), False, False)


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def form_in(region, text):
    return from_tree(parse_expression(text, free=True), region.algebra)


def at(**point):
    return Box({x: Span(fmpq(v), fmpq(v), False, False) for x, v in point.items()})


def all_hold(needs, **point):
    return all(at(**point).enclose(form).signs <= signs for form, signs in needs)


@pytest.mark.parametrize(
    ("text", "x", "has_value", "is_smooth"),
    [
        ("log(x)", 0, False, False),
        ("loggamma(x)", 0, False, False),
        ("Phi_inv(x)", 0, False, False),
        ("Phi_inv(x)", 1, False, False),
        ("asin(x)", 1, True, False),
        ("asin(x)", -1, True, False),
        ("sqrt(x)", 0, True, False),
        ("1/sqrt(x)", 0, False, False),
        ("exp(1/x)", 0, False, False),
        ("x^2 + log(x + 1) + asin(x)", 0, True, True),
    ],
)
def test_conditions_at_the_edge_of_a_domain(text, x, has_value, is_smooth):
    form = form_in(Region({"x": WIDE}), text)
    assert all_hold(conditions(form), x=x) == has_value
    assert all_hold(conditions(form, "x"), x=x) == is_smooth


@pytest.mark.parametrize(
    ("text", "rule", "arguments"),
    [
        ("x - 1", "cases", ("1/x", GT)),
        ("x - 1", "lemma", ("1/x^2", GT)),
        ("x - 1", "add", ("1/x^2", GE, GE)),
        ("x - 1", "compare", ("1/x^2", "exp", fmpq(1))),
        ("1/x^2 - 1", "minimum", ("x",)),
        ("x*atan(1/x)", "concave", ("x",)),
    ],
)
def test_a_rule_asks_that_what_it_uses_has_a_value(text, rule, arguments):
    region = Region({"x": WIDE})
    values = [form_in(region, v) if isinstance(v, str) and "/" in v else v for v in arguments]
    asked = RULES[rule](Goal(region, form_in(region, text), GE), *values)
    assert any(goal.form.atoms == X.atoms and goal.signs in (NE, GT) for goal in asked)


WHOLE = Span(fmpq(0), None, False, True, True)


@pytest.mark.parametrize(
    ("span", "signs", "rule", "arguments"),
    [
        (UNIT, GE, "refute", (0, GE)),
        (UNIT, GE, "compare", (X, "power", fmpq(0))),
        (UNIT, GE, "substitute", (X, "y", X, symbol("y"), Span())),
        (UNIT, GE, "substitute", (X, "t", symbol("t"), symbol("t"), Span())),
        (UNIT, GE, "substitute", (X, "t", X, X, Span())),
        (UNIT, GE, "monotone", ("x", 0, GE, GE)),
        (UNIT._replace(hi=fmpq(0)), GE, "monotone", ("x", -1, GE, GE)),
        (UNIT, NE, "concave", ("x",)),
        (UNIT, EQ, "minimum", ("x",)),
        (WHOLE, GE, "induction", ("x", LE)),
        (WHOLE._replace(lo=None), GE, "induction", ("x", GE)),
        (WHOLE._replace(lo=fmpq(1, 2)), GE, "induction", ("x", GE)),
        (WHOLE._replace(lo_open=True), GE, "induction", ("x", GE)),
        (WHOLE, GE, "expand", ("x", 0)),
        (UNIT, GE, "bisect", (3, 128, [None])),
        (UNIT, GE, "bisect", (0, 128, [None])),
        (UNIT, GE, "bisect", (2, 128, [None, None])),
    ],
)
def test_a_rule_refuses_arguments_outside_its_theorem(span, signs, rule, arguments):
    region = Region({"x": span, "y": UNIT}, [Fact(X - symbol("y"), GE)])
    with pytest.raises(AlgebraError):
        RULES[rule](Goal(region, X + 1, signs), *arguments)


def test_strip_needs_one_function_and_knows_which_way_it_runs():
    region = Region({"x": Span(fmpq(0)), "y": Span(fmpq(0))})
    y = symbol("y")

    def stripped(first, second):
        return RULES["strip"](Goal(region, first.form - second.form, GT), first.form, second.form)

    for order, gap in ((1, X - y), (2, y - X), (3, X - y)):
        (goal,) = stripped(atom("psi", X, value=order), atom("psi", y, value=order))
        assert goal.form == gap
    for first, second in (
        (atom("log", X), atom("atan", y)),
        (atom("psi", X, value=0), atom("psi", y, value=0)),
    ):
        with pytest.raises(AlgebraError):
            stripped(first, second)


def test_induction_asks_for_the_first_value_and_for_the_difference():
    region = Region({"x": WHOLE})
    goal = Goal(region, form_in(region, "(x - 3)^2 + 1"), GE)
    (step,) = RULES["induction"](goal, "x", GE)
    assert step.form == form_in(region, "2*x - 5")


def test_a_substitution_keeps_the_point_at_which_a_fraction_is_zero():
    region = Region({"x": WIDE})
    whole = form_in(region, "floor(x)")
    goal = Goal(region, X - whole, GT)
    assert RULES["substitute"](goal, whole, "k", whole, symbol("k"), Span())


@pytest.mark.parametrize(
    "claim",
    [
        "piecewise(1, x > 0, 0*log(x)) >= 0",
        "piecewise(0*log(x - 1/2), x > 0, 1) >= 0",
        "piecewise(1, 1/x > 0, 2) >= 0",
        "piecewise(1, x > 1/2, 2, x < -1/2, 0/x) >= 0",
        "bare >= 0",
        "piecewise(bare, x > -1/2, 1) >= 0",
        "outer >= 0",
    ],
)
def test_a_part_with_no_value_is_seen_in_every_branch_and_formula(claim):
    formulas = Catalogue(["x"])
    formulas.define("bare", "0*log(x)", ["x"])
    formulas.define("guarded", "1", ["x in (0, inf)"])
    formulas.define("outer", "piecewise(guarded, x > -1/2, 1)", ["x"])
    assert search(Statement.parse(claim, ["x in [-1, 1]"], (), formulas), QUICK).certificate is None
    assert search(Statement.parse(claim, ["x in [0.6, 1]"], (), formulas), QUICK).certificate


@pytest.mark.parametrize(
    ("text", "lo", "hi"),
    [
        ("abs(x)", -1, 1),
        ("piecewise(x, x > 0, 1)", -1, 1),
        ("piecewise(x, x > 0, 1)", 0, 0),
        ("floor(x)", -1, 1),
        ("sqrt(x)", 0, 0),
        ("x^(1/3)", -2, -1),
        ("1/x", -1, 1),
        ("log(x)", -1, 1),
        ("asin(x)", 1, 1),
        ("Phi_inv(x)", 0, 1),
        ("loggamma(x)", -1, 1),
    ],
)
def test_there_is_no_series_across_a_corner_or_a_pole(text, lo, hi):
    form = form_in(Region({"x": Span()}), text)
    with pytest.raises(taylor.NotSmooth):
        taylor.coefficients(form, {"x": arb(lo).union(arb(hi))}, {"x": arb(1)}, 3)


@pytest.mark.parametrize(
    ("function", "lo", "hi"),
    [(("quantile", None), 0.25, 0.3125), (("psi", 0), 1.25, 1.75), (("psi", 2), 1.25, 1.75)],
)
def test_a_series_over_a_ball_holds_those_at_its_points(function, lo, hi):
    form, unit = atom(function[0], X, value=function[1]).form, {"x": arb(1)}
    whole = taylor.coefficients(form, {"x": arb(lo).union(arb(hi))}, unit, 3)
    for x in (lo, (lo + hi) / 2, hi):
        found = taylor.coefficients(form, {"x": arb(x)}, unit, 3)
        value = at(x=fmpq(*x.as_integer_ratio())).enclose(form)
        assert found[0].overlaps(value.lo.union(value.hi))
        assert all(map(arb.overlaps, whole, found))


@pytest.mark.parametrize(
    "text",
    [
        "1/(x*sin(x) + 1)",
        "sqrt(1 - x)",
        "log(1 - x)",
        "atan(x - 20)",
        "log(1 - 9/x)",
        "loggamma(1 - x)",
    ],
)
def test_an_expansion_is_refused_where_its_series_need_not_hold(text):
    form = form_in(Region({"x": Span()}), text)
    with pytest.raises(AlgebraError):
        Expansion(Region({"x": Span(fmpq(8), None, False)}), "x", 3).of(form)


def test_the_tail_is_expanded_on_the_negative_side_too():
    expansion = Expansion(Region({"x": Span(fmpq(8), None, False)}), "x", 3)
    series = expansion.of(atom("tail", -X).form)
    found = Box(expansion.region.spans | at(x=9).spans).enclose(series)
    assert 0.999 < found.lo <= found.hi < 1.001


def test_only_positive_factors_are_scales():
    region = Region({"x": Span(fmpq(8), None, False)})
    goal = Goal(region, form_in(region, "log(x/100) + 1/x"), GT)
    assert RULES["expand"](goal, "x", 3)
    assert RULES["expand"](goal._replace(form=atom("log", X * fmpq(1, 100)).form), "x", 3)


@pytest.mark.parametrize(
    "text",
    [
        "t/Phi(-1/t)",
        "Phi(-sin(1/t))",
        "t/sin(1/t)",
        "t*gamma(1/t)",
        "t*loggamma(1/t)^2/log(t)^2*t - 2",
        "loggamma(t) + (1 - t)*log(t)/2",
    ],
)
def test_a_limit_that_is_not_zero_is_not_taken_for_it(text):
    region = Region({"t": Span(fmpq(0), fmpq(1, 1000))})
    found = Limits(region, "t").of(form_in(region, text))
    assert found is None or found


def test_a_function_is_small_or_near_its_series_only_on_the_right_side():
    region = Region({"t": Span(fmpq(0), fmpq(1, 1000))})
    t, far = symbol("t"), form_in(region, "1/t")
    assert Limits(region, "t").of(atom("tail", far).form * far) == X * 0
    assert Limits(region, "t").of(atom("tail", -far).form * far) == 1
    assert Limits(region, "t").of(atom("mills", -far).form * t) in (None, 1)
    assert Limits(region, "t").of(atom("psi", t + 1, value=0).form) == X * 0


@pytest.mark.parametrize("text", ["1/(y + t)", "log(y + t)", "(sqrt(y^2 + t) - abs(y))/t"])
def test_a_limit_needs_the_function_to_be_continuous_there(text):
    region = Region({"t": Span(fmpq(0), fmpq(1, 1000)), "y": Span(fmpq(0), None, False)})
    limits = Limits(region, "t")
    assert limits.of(form_in(region, text)) is not None
    assert all_hold(limits.needs, y=1, t=fmpq(1, 2000))
    assert not all_hold(limits.needs, y=0, t=fmpq(1, 2000))


@pytest.mark.parametrize(
    ("read", "value"),
    [
        (reading.read_span, ["{", "0", "1", ")"]),
        (reading.read_span, ["(", "0", "1", "}"]),
        (reading.read_span, ["[", "1", "1", "]"]),
        (reading.Reader, [["var", "x", []], ["psi", -1, [[["1", [[0, "1"]]]]]]]),
        (reading.Reader, [["var", "x", []], ["exp", None, [[["1", [[0, "1" * 30_000]]]]]]]),
        *[
            (lambda record: reading.read_definition("f", record), {"domain": "1 > 0"} | rest)
            for rest in (
                {"parameters": ["e"], "value": "1"},
                {"parameters": ["a b"], "value": "1"},
                {"parameters": []},
            )
        ],
    ],
)
def test_a_malformed_value_is_rejected(read, value):
    with pytest.raises(Rejected):
        read(value)


def test_an_infinite_end_is_open_however_it_is_written():
    assert reading.read_span(["[", None, None, "]"]) == Span()
