import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from latex2mathml.converter import convert

from verisci import Catalogue, DomainError, Formula, InputError, Parameter, formulas


def test_a_formula_in_sympy_or_in_text_is_the_same():
    x = sympy.Symbol("x")
    in_sympy = Formula("f", sympy.log(1 + x) / x + 0.1, ["x in (0, inf)"])
    in_text = Formula("f", "log(1 + x)/x + 0.1", "x in (0, inf)")
    assert mpmath.nstr(in_sympy.evaluate(40, x=3), 40) == mpmath.nstr(in_text.evaluate(40, x=3), 40)
    assert in_sympy(x=1e-30) == in_text(x=1e-30) == 1.1


def test_formulas_build_on_each_other():
    own = Catalogue([Parameter("p", "(0, 1)", default="0.05")])
    z = own.define("z", "Phi_inv(1 - p)", hypotheses="p < 1/2")
    width = own.define("width", 2 * z.at(p=sympy.Symbol("p") / 2))
    assert own.define("again", "2*z(p=p/2)")() == width() == pytest.approx(3.919927969080108)
    with pytest.raises(DomainError, match="p < 1/2"):
        z.evaluate(p=0.75)
    assert z.unrestricted(p=0.75) < 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("exp", "x", "x"), "cannot be the name"),
        (("f", "x + y", "x"), "y has no range"),
        (("f", sympy.Symbol("y"), "x"), "declare"),
        (("f", sympy.zeta(sympy.Symbol("x")), "x"), "zeta is not part"),
        (("f", sympy.Symbol("x") > 0, "x"), "not a value"),
    ],
)
def test_bad_formulas_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Formula(*arguments)


@pytest.mark.parametrize(
    "level",
    [
        0.05,
        "0.05",
        "1/20",
        Fraction(1, 20),
        Decimal("0.05"),
        np.float64(0.05),
        np.float32(0.05),
        sympy.Rational(1, 20),
    ],
)
def test_every_spelling_of_a_decimal_is_exact(level):
    value = formulas.u_oracle.evaluate(digits=21, s=np.int64(1), alpha=level)
    assert mpmath.nstr(value, 21) == "1.64485362695147271486"


@pytest.mark.parametrize("bad", [float("nan"), mpmath.inf, [1, 2], None, True, 1j])
def test_evaluate_takes_one_finite_number(bad):
    with pytest.raises(InputError, match="one finite number"):
        formulas.kappa_star.evaluate(s=bad)


def test_the_sympy_expression_is_usable():
    expr, at = (
        formulas.kappa_star.expr,
        {"s": 100, "alpha_prime": sympy.Rational(1, 40), "delta": sympy.Rational(7, 10)},
    )
    expected = formulas.kappa_star(s=100)
    assert float(expr.subs(at)) == pytest.approx(expected)
    for modules, number in (("mpmath", mpmath.mpf), ("numpy", np.float64)):
        function = sympy.lambdify(sympy.symbols(list(at)), expr, modules)
        assert float(function(*(number(float(v)) for v in at.values()))) == pytest.approx(expected)
    slope = formulas.kappa_star(s=101) - formulas.kappa_star(s=99)
    assert float(expr.diff(sympy.Symbol("s")).subs(at)) == pytest.approx(slope / 2, rel=1e-3)


@pytest.mark.parametrize("name", formulas.catalogue)
def test_each_formula_is_documented_and_typesets(name):
    formula = formulas.catalogue[name]
    assert formula.ref
    assert formula.summary
    assert "\\" not in convert(formula.latex)


def test_a_formula_survives_pickling():
    formulas.u_hat(d=1000, s=100, snr=9)
    copy = pickle.loads(pickle.dumps(formulas.u_hat))
    assert copy(d=1000, s=100, snr=9) == formulas.u_hat(d=1000, s=100, snr=9)
    assert copy.catalogue is formulas.catalogue
