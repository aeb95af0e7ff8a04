from fractions import Fraction

import pytest

from verisci.errors import DomainError, UndecidedError
from verisci.numeric.balls import enclose
from verisci.symbolic.algebra import exact_value
from verisci.symbolic.parser import parse_expression


def ball_sign(tree):
    try:
        value = enclose(tree, {}, 128)
    except (DomainError, UndecidedError):
        return None
    return 1 if value > 0 else -1 if value < 0 else None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sqrt(2)^2-2", 0),
        ("sqrt(8)-2*sqrt(2)", 0),
        ("sqrt(pi)/2-1/sqrt(4/pi)", 0),
        ("1/(1+sqrt(2))-sqrt(2)", -1),
        ("sqrt((1-pi)^2)-pi", -1),
        ("log(exp(1))-1", 0),
        ("log(4)-2*log(2)", 0),
        ("log(1e-400)/log(10)", -400),
        ("exp(log(3))", 3),
        ("8^(1/3)", 2),
        ("2^pi*2^(1-pi)", 2),
        ("sin(pi)", 0),
        ("cos(pi/3)", Fraction(1, 2)),
        ("sin(-7*pi/6)", Fraction(1, 2)),
        ("sin(1)^2+cos(1)^2", 1),
        ("sin(2)-2*sin(1)*cos(1)", 0),
        ("tan(atan(3))", 3),
        ("atan(1)-pi/4", 0),
        ("asin(-1/2)/pi", Fraction(-1, 6)),
        ("cosh(2)^2-sinh(2)^2", 1),
        ("gamma(1/2)^2-pi", 0),
        ("gamma(-1/2)/sqrt(pi)", -2),
        ("gamma(4/3)/gamma(1/3)", Fraction(1, 3)),
        ("phi(0)-1/sqrt(2*pi)", 0),
        ("Phi(Phi_inv(0.3))", Fraction(3, 10)),
        ("Phi_inv(0.025)+Phi_inv(0.975)", 0),
        ("Phi(1)+Phi(-1)", 1),
        ("erf(1/sqrt(2))-2*Phi(1)", -1),
        ("Phi_inv(1-(1-Phi(-Phi_inv(1/7)+Phi_inv(1/9)-Phi_inv(1/9))))+Phi_inv(1/7)", 0),
        ("max(pi, e)-abs(-pi)", 0),
        ("piecewise(1/0, sqrt(2)^2 < 2, 5)", 5),
        ("floor(log(8)/log(2))", 3),
        ("sqrt(2)", None),
        ("exp(1e-200)-1", None),
        ("9^9^9^9", None),
        ("(1+pi)^1000000", None),
        ("(1+pi+e+log(2)+log(3)+sin(1)+sin(2))^24", None),
        ("gamma(10^30)", None),
    ],
)
def test_exact_value(text, value):
    assert exact_value(parse_expression(text), ball_sign) == value
