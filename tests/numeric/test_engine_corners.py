"""Paths of the engines that everyday inputs pass by."""

from fractions import Fraction

import pytest
from flint import fmpq

from verisci import DomainError
from verisci.numeric.balls import enclose
from verisci.numeric.evaluate import rounded, sign
from verisci.numeric.floats import FloatFunction
from verisci.numeric.rounding import Rounding
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import number


def tree(text):
    return parse_expression(text, free=True)


@pytest.mark.parametrize(
    ("text", "point"),
    [
        # Widths at which each term of the series for a narrow slice of the density counts.
        *(
            ("Phi(x + y) - Phi(x - y)", {"x": x, "y": y})
            for x, y in [(0.5, 0.08), (5, 0.02), (-3, 1e-3)]
        ),
        # Terms that cancel outright.
        ("(1e30*x + y) - 1e30*x", {"x": 1.1, "y": 0.3}),
        ("(1 - 1) + x*(log(y - y + 1) + 2)", {"x": 1.5, "y": 0.3}),
        ("(x + 1 - 1) - x", {"x": 0.3}),
        ("x + acosh(1) + log(1)", {"x": 0.3}),
        ("Phi_inv(2*(1/4 + x) - 2*x)", {"x": 0.3}),
        # A constant that float64 rounds, where that rounding is magnified.
        ("x*log(1.0000000001) + x*sin(3.14159265358979)", {"x": 2.5}),
        # A step that is subnormal, or underflows, on the way to an ordinary value.
        ("(x*y)^0.3", {"x": 1.2345e-160, "y": 1.7e-161}),
        ("exp(-x)*y", {"x": 740.5, "y": 1e300}),
        ("Phi(-x)*y", {"x": 38.2, "y": 1e300}),
        ("y/erfc(x)", {"x": 27.1, "y": 1e-300}),
        ("(erfc(x) + 1e-320*y)*1e300", {"x": 27.1, "y": 0.5}),
    ],
)
def test_float64_agrees_with_the_balls(text, point):
    values = {name: number(Fraction(x)) for name, x in point.items()}
    truth = float(rounded(tree(text), values).text)
    assert FloatFunction(tree(text))(**point) == pytest.approx(truth, rel=1e-12, abs=0)


def test_a_rational_is_enclosed_exactly():
    assert type(enclose(tree("1/3 + 0*pi"), {}, 64)) is fmpq
    assert enclose(tree("1/3 + pi*0"), {}, 64) == fmpq(1, 3)


@pytest.mark.parametrize("engine", ["ball", "mpmath"])
def test_zero_times_an_inexact_value_is_zero(engine):
    assert sign(tree("0*erf(2) + sin(1)*0"), engine=engine) == 0


@pytest.mark.parametrize(("text", "shown"), [("3e9", "3e+9"), ("-2.6e-30", "-3e-30")])
def test_one_digit_has_no_point(text, shown):
    assert rounded(tree(text), rounding=Rounding(1)).text == shown


@pytest.mark.parametrize(("text", "need"), [("(-2)^pi", "positive base"), ("gamma(-3)", "poles")])
def test_a_domain_error_names_what_is_needed(text, need):
    with pytest.raises(DomainError, match=need):
        rounded(tree(text))


@pytest.mark.parametrize("engine", ["ball", "mpmath"])
@pytest.mark.parametrize("name", ["max", "min"])
def test_the_extreme_of_values_that_cannot_be_told_apart(name, engine):
    value = rounded(tree(f"{name}(erf(1), 1 - erfc(1))"), rounding=Rounding(10), engine=engine)
    assert value.text == "0.8427007929"
