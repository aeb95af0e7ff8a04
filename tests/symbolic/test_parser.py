import pickle
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verisci import InputError, LimitError
from verisci.formulas import catalogue
from verisci.numeric.evaluate import rounded, sign
from verisci.symbolic.latex import to_latex
from verisci.symbolic.parser import parse_condition, parse_expression, parse_range, parse_ranges
from verisci.symbolic.text import number_text, to_text
from verisci.symbolic.tree import PI, E, node, number, substitute, variable

x = variable("x")


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("-x^2", -(x**2)),
        ("-2^2", -(number(2) ** 2)),
        ("2^x^3", 2 ** (x**3)),
        ("2**-x", 2**-x),
        ("1 + x^2", 1 + x**2),
        ("1/2*x", number(1) / 2 * x),
        ("1 - x - 2", (1 - x) - 2),
        ("x/x", x / x),
        ("0.05", number(Fraction(1, 20))),
        ("1e-400", number(Fraction(1, 10**400))),
        ("2×π − Φ(x)", 2 * PI - node("Phi", x)),
        ("9" * 5000, number(10**5000 - 1)),
    ],
    ids=range(12),
)
def test_text_is_read_exactly_and_nothing_is_simplified(text, tree):
    assert parse_expression(text, ["x"]) is tree


@pytest.mark.parametrize("name", ["E", "S", "N", "R", "g", "gamma", "lambda", "e", "pi"])
def test_a_name_with_a_range_is_a_variable(name):
    assert parse_expression(name, [name], catalogue) is variable(name)


def test_a_variable_does_not_capture_a_constant_inside_a_formula():
    shadowed = variable("e") + E + variable("pi") * PI
    reread = parse_expression(to_text(shadowed), ["e", "pi"])
    at = {"e": number(1), "pi": number(2)}
    assert rounded(reread, at).text == rounded(shadowed, at).text


def test_a_formula_binds_parameters_by_name_or_as_given():
    given_twice = parse_expression("tail_upper(y=2*x)", ["x"], catalogue)
    by_name = parse_expression("tail_upper", ["y"], catalogue)
    assert substitute(by_name, {"y": 2 * x}) is given_twice
    assert parse_expression("tail_upper(2*x)", ["x"], catalogue) is given_twice


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("len('abc')", "not part of the expression language"),
        ("__import__", "not part of the expression language"),
        ("2x", r"\* for a product"),
        ("f(1)", "not a function"),
        ("ln(x)", "write log"),
        ("sqr(x)", "did you mean sqrt"),
        ("(x", r"expected '\)'"),
        ("", "expected a number"),
        ("exp(x, 1)", "one argument"),
        ("max(x)", "two or more"),
        ("piecewise(1, x < 0)", "otherwise"),
        ("y", "y has no range or value"),
        ("kappa_star", "needs a range or value for s, alpha_prime, delta"),
        ("tail_upper(yy=x)", "did you mean y"),
        ("tail_upper(y=x, y=1)", "twice"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_expression(text, ["x"], catalogue)


@pytest.mark.parametrize(
    "text",
    ["(" * 500 + "1" + ")" * 500, "-" * 500 + "1", "1+" * 400 + "1", "1e99999999", "1" * 300_000],
    ids=range(5),
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        parse_expression(text)


def test_the_deepest_tree_allowed_evaluates_prints_and_pickles():
    tree = parse_expression("sqrt(2)+" * 248 + "1")
    assert sign(tree) == 1
    assert parse_expression(to_text(tree)) is tree
    assert to_latex(tree).count("sqrt") == 248
    assert pickle.loads(pickle.dumps(tree)) is tree


def test_a_chain_is_a_conjunction():
    assert parse_condition("0 < x <= 1", ["x"]) is parse_condition("0 < x and x ≤ 1", ["x"])
    with pytest.raises(InputError, match="write =="):
        parse_condition("x = 1", ["x"])


@pytest.mark.parametrize("text", ["x in (0, 1]", "n in integers [1, inf)", "x in (-inf, pi/2)"])
def test_a_range_prints_as_typed(text):
    assert str(parse_range(text)) == text


@pytest.mark.parametrize(
    "texts", [["x in (inf, 0)"], ["x in (0, x)"], ["x (0, 1)"], ["x in (0, 1)", "x in (1, 2)"]]
)
def test_bad_ranges_are_refused(texts):
    with pytest.raises(InputError):
        parse_ranges(texts)


@given(st.fractions(), st.integers(-30, 30))
def test_a_printed_number_is_exact(fraction, power):
    value = fraction * Fraction(10) ** power
    assert sign(parse_expression(number_text(value)) - value) == 0


def _grow(trees):
    binary = st.builds(
        node, st.sampled_from(["add", "sub", "mul", "div", "pow", "max"]), trees, trees
    )
    return binary | trees.filter(lambda t: t.op != "num").map(lambda t: -t)


@given(st.recursive(st.sampled_from([x, PI, number(2), number(-3), number(Fraction(1, 4))]), _grow))
def test_printing_keeps_the_structure(tree):
    assert parse_expression(to_text(tree), ["x"]) is tree


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("x - (1 - x)", r"x - \left(1 - x\right)"),
        ("(-x)^2", r"{\left(-x\right)}^{2}"),
        ("x*(-2)", r"x\, \left(-2\right)"),
        ("2*3", r"2 \cdot 3"),
        ("max(x, 0)", r"\left(x\right)_{+}"),
        ("my_long_name + lambda_1", r"\mathrm{my\_long\_name} + \lambda_{1}"),
    ],
)
def test_latex_keeps_the_meaning(text, latex):
    assert to_latex(parse_expression(text, free=True)) == latex
