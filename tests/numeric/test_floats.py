import numpy as np
import pytest

from verisci import DomainError, InputError, formulas
from verisci.numeric import floats
from verisci.numeric.binding import exact_tree
from verisci.numeric.evaluate import rounded
from verisci.numeric.floats import FloatFunction
from verisci.symbolic.parser import parse_expression


def exactly(tree, **point):
    return float(rounded(tree, {k: exact_tree(k, v) for k, v in point.items()}).text)


@pytest.fixture
def no_balls(monkeypatch):
    """Show that float64 gets there by itself."""
    monkeypatch.delattr(floats, "rounded")


SMALL, TAIL = np.geomspace(1e-290, 0.3, 25), np.linspace(0.1, 25, 25)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("Phi_inv(1 - x)", SMALL),
        ("Phi_inv((1 + x)/2)", SMALL),
        ("Phi_inv(Phi(x))", TAIL),
        ("1 - 1/(1 + x)^1000", SMALL),
        ("1 - (1 - x)^(1/7)", SMALL),
        ("1 - 1/(1 + x)", SMALL),
        ("sqrt(4 + x) - 2", SMALL),
        ("log(1 + x) + (exp(x) - 1)", SMALL),
        ("acosh(1 + x)", SMALL),
        ("(1 - cos(x))/x + (cosh(x) - 1)/x", SMALL),
        ("Phi(x) - 1/2", SMALL),
        ("Phi(7 + x) - Phi(7 - x)", SMALL),
        ("Phi(x + 1) - Phi(x)", TAIL),
        ("log(Phi(x)) * (1 - tanh(x))", TAIL),
        ("log1p(-Phi(x)) + log1p(expm1(-x))", TAIL),
        ("(1 - erf(x)) + (2 - erfc(-x)) + (1 + erf(-x))", TAIL),
        ("log(3*exp(x^3)) + log(2/exp(x^3))/2 + acosh(2*exp(x^3))", TAIL),
        ("log(Phi(-x^2)) + log(erfc(x^2)) + log(cosh(x^3)) + log(sinh(x^3))/4", TAIL + 1),
        ("Phi_inv(x^3) + log(expm1(x^2)) + log(log1p(x^2))", SMALL),
        ("sqrt(x^2 + x^3) + (x^-4)^(-1/4)", SMALL),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_rewrites_and_the_wide_range_keep_the_digits(text, points, request):
    tree = parse_expression(text, ["x"])
    expected = [exactly(tree, x=x) for x in points]
    request.getfixturevalue("no_balls")
    np.testing.assert_allclose(FloatFunction(tree)(x=points), expected, rtol=1e-12)


@pytest.mark.parametrize(
    "text",
    [
        "(x - sin(x))/x^3",
        "(exp(x) - 1 - x)/x^2",
        "sqrt(1/x^2 + 1) - 1/x",
        "exp(1/x^2)*erfc(1/x)",
        "exp(loggamma(1/x + 1) - loggamma(1/x))",
        "log(sin(x)/x)",
    ],
)
def test_cancellation_that_no_rule_removes_is_caught(text):
    tree, points = parse_expression(text, ["x"]), np.geomspace(1e-30, 0.5, 60)
    expected = [exactly(tree, x=x) for x in points]
    np.testing.assert_allclose(FloatFunction(tree)(x=points), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [
        ("sin(x) - x + x^3/6 - x^5/120", 0.05, 1),
        ("log(1 + x) - x + x^2/2 - x^3/3", 0.003, 0.1),
        ("(1 - Phi(x))/phi(x) - 1/x + 1/x^3 - 3/x^5", 3, 40),
        ("phi(x)/(1 - Phi(x)) - x", 3, 40),
        ("exp(loggamma(x + 1) - loggamma(x + 1/2))/sqrt(x) - 1", 5, 100),
        ("exp(x*(x + 1/3))/exp(x*(x + 1/7))*exp(-4*x/21) - 0.99", 5, 40),
        ("(x + 1/3)^200/(x + 1/7)^200 - 1", 100, 1000),
        ("Phi_inv(Phi(x)) - x/2", 100, 1000),
    ],
)
@pytest.mark.parametrize("copies", [1, 100], ids=["point by point", "by extremes"])
def test_mild_losses_in_a_row_add_up(text, least, most, copies):
    tree, points = parse_expression(text, ["x"]), np.geomspace(least, most, 45)
    expected = [exactly(tree, x=x) for x in points]
    found = FloatFunction(tree)(x=np.tile(points, (copies, 1)))
    np.testing.assert_allclose(found[-1], expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "point"),
    [
        ("g_ts", {"d": 1000, "A": 10, "rho": 50, "sigma": 1}),
        ("g_ts", {"d": 1e300, "A": 1, "rho": 45, "sigma": 1}),
        ("support_bound", {"s": 100, "snr": 30, "delta": 0.7}),
        ("support_bound", {"s": 1e200, "snr": 41, "delta": 0.7}),
        ("Delta_ts", {"snr": 3, "delta": 1e-200}),
        ("R", {"rho": 36, "sigma": 1}),
        ("u_sidak_ts", {"d": 1e30, "alpha": 1e-9}),
        (
            "u_hat",
            {"d": 1e300, "s": 5, "snr": 90, "alpha": 1e-90, "alpha_prime": 1e-91, "delta": 0.7},
        ),
    ],
)
def test_far_tails_of_the_catalogue(name, point, request):
    formula = formulas.catalogue[name]
    expected = exactly(formula.use(), **point)
    request.getfixturevalue("no_balls")
    assert formula(**point) == pytest.approx(expected, rel=1e-12, abs=0)


def test_a_floor_at_a_whole_number_is_exact():
    powers = 2.0 ** np.arange(1, 45)
    assert np.array_equal(formulas.s_rounded(size=powers), 2 * powers)
    assert np.array_equal(formulas.s_rounded(size=powers - 1), powers)


def test_large_broadcasts_match_single_points():
    d, snr = np.geomspace(1e3, 1e307, 300).round()[:, None], np.linspace(9, 60, 700)
    whole = formulas.u_hat(d=d, s=100, snr=snr, alpha=1e-9)
    assert whole.shape == (300, 700)
    for i, j in [(0, 0), (0, 699), (150, 350), (299, 0), (299, 699), (298, 500)]:
        single = formulas.u_hat.evaluate(d=d[i, 0], s=100, snr=snr[j], alpha=1e-9)
        assert whole[i, j] == pytest.approx(float(single), rel=1e-12)
    assert formulas.kappa_star(s=[]).shape == (0,)
    assert isinstance(formulas.kappa_star(s=100), float)


def test_a_cutoff_computed_in_floats_meets_its_own_hypothesis():
    s = np.arange(1, 200)
    assert np.isfinite(formulas.u_hat(d=1000, s=s, snr=formulas.kappa_star(s=s))).all()


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ({"s": [10, 0]}, DomainError, "position 1: kappa_star needs s >= 1"),
        ({"s": [[1, 2], [2.5, 3]]}, DomainError, "position 1, 0: .* whole number"),
        ({"s": 10, "alpha": 1.5}, DomainError, "alpha < 1"),
        ({"s": [1, np.nan]}, InputError, "nan at position 1"),
        ({"s": 10**400}, InputError, "too large for float64"),
        ({"s": "ten"}, InputError, "real numbers"),
        ({"s": [1, 2], "delta": [0.5, 0.6, 0.7]}, InputError, "do not broadcast"),
        ({"s": 10, "delt": 0.5}, InputError, "did you mean delta"),
        ({}, InputError, "missing s"),
    ],
)
def test_bad_input_names_its_cause(values, error, message):
    with pytest.raises(error, match=message):
        formulas.kappa_star(**values)


@pytest.mark.parametrize(
    "text",
    [
        "exp(-1/x)",
        "0*log(x)",
        "max(1, sqrt(x - 1))",
        "x/x",
        "1/x - 1/x",
        "piecewise(1, 1/x > 0, 2)",
        "Phi(Phi_inv(x))",
        "log(x)^0",
        "loggamma(x - 1/2)",
    ],
)
def test_a_step_with_no_value_is_not_hidden_by_later_steps(text):
    with pytest.raises(DomainError, match="position 1"):
        FloatFunction(parse_expression(text, ["x"]))(x=[0.5 if "Phi" in text else 2, 0])
