"""The ball and mpmath engines, against each other and against plain mpmath."""

import random
from concurrent.futures import ThreadPoolExecutor
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

import flint
import mpmath
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verisci import DomainError, InputError, LimitError, UndecidedError, formulas
from verisci.numeric.balls import ARB, enclose
from verisci.numeric.evaluate import holds, rounded
from verisci.numeric.rounding import Rounding
from verisci.numeric.sampler import Reach, Sampler
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.parser import parse_condition, parse_expression
from verisci.symbolic.tree import PI, fold, node, number

engines = pytest.mark.parametrize("engine", ["ball", "mpmath"])


def value(text, digits=20, engine="ball", **options):
    return rounded(parse_expression(text), {}, Rounding(digits, **options), engine).text


@engines
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Phi_inv(1-1e-17)", "8.493793224109598"),
        ("Phi_inv(1-1e-400)", "42.81022720661134"),
        ("Phi(-40)", "3.65589354091503e-350"),
        ("Phi(11)-Phi(10)", "7.619661958e-24"),
        ("Phi_inv(1-0.05)", "1.64485362695147271486"),
        ("Phi_inv(0.25)", "-0.6744897501960817432022270145413071853869044150498618957"),
        ("log1p(-Phi(-37.1))", "-1.404711966310696247681142207151227670729285465471168614e-301"),
        ("-log(Phi(-500))/log(10)", "54289.90829958215408889720810963482183558329619173133943"),
        ("exp(1e-200)-1", "1.0000e-200"),
        ("Phi_inv(Phi(1e6)) - 999999", "1.000000000"),
        ("(1+1e-100000)^1e100000", "2.718281828459045"),
        ("(1 - cos(1e-90000))*1e180000", "0.50000"),
        ("(sqrt(1+1e-90000) - 1)*1e90000", "0.50000"),
        ("acosh(1+2e-90000)*1e45000", "2.0000"),
        ("log(1 - tanh(1e6))", "-1999999.307"),
        ("log(expm1(Phi(-1e20)))", "-5.000000000e+39"),
        ("(1e-30 - sin(1e-30))*6e90", "1.000000000"),
        ("(-2)^101/2^101", "-1.000"),
        ("(-pi)^101/pi^101", "-1.000"),
        ("asin(-1)/pi", "-0.5000"),
        ("(pi/2 - asin(1 - 2e-200))*1e100", "2.000"),
        ("10^10^10", "1.00e+10000000000"),
    ],
)
def test_hard_values(text, expected, engine):
    assert value(text, len(Decimal(expected).as_tuple().digits), engine) == expected


@engines
@pytest.mark.parametrize(
    "text",
    [
        "1/3 - 1/3",
        "sin(pi)",
        "sqrt(sqrt(2)^2 - 2)",
        "Phi_inv(0.025) + Phi_inv(0.975)",
        "floor(log(8)/log(2)) - 3",
        "max(-pi, 0)",
        "loggamma(2) + log(1) + acosh(1) + Phi_inv(1/2)",
        "0^pi + 0^0 - 1",
        "piecewise(1/0, 2 < sqrt(4), 0)",
    ],
)
def test_exact_zeros(text, engine):
    assert value(text, engine=engine) == "0"


@engines
@pytest.mark.parametrize(
    "text",
    [
        "1/0",
        "0*log(0)",
        "sqrt(-1e-999)",
        "tan(pi/2)",
        "gamma(-2)",
        "(-8)^(1/3)",
        "0^-1",
        "Phi_inv(1)",
        "asin(1+1e-99)",
        "acosh(1-1e-99)",
        "log1p(-1)",
        "loggamma(0)",
        "(-1)^pi",
    ],
)
def test_points_outside_a_domain_have_no_value(text, engine):
    with pytest.raises(DomainError, match="needs"):
        value(text, engine=engine)


def test_an_unproved_zero_is_undecided():
    with pytest.raises(UndecidedError, match="told apart from 0"):
        value("atan(1/2) + atan(1/3) - pi/4")


@engines
def test_a_tower_is_refused(engine):
    with pytest.raises(LimitError):
        value("9^9^9^9", engine=engine)


@pytest.mark.parametrize("digits", [0, -1, 2.5, 10_001])
def test_digits_are_checked(digits):
    with pytest.raises(InputError, match="digits"):
        Rounding(digits)


MODES = {"nearest": ROUND_HALF_EVEN, "up": ROUND_CEILING, "down": ROUND_FLOOR}


@given(
    st.integers(-2000, 2000) | st.sampled_from([995, 999, 9995, -9995, 1000, 1005]),
    st.sampled_from([1, 2, 3, 7, 8]),
    st.integers(-40, 40),
    st.integers(1, 6),
    st.sampled_from(sorted(MODES)),
    st.sampled_from(["", "+", "-"]),
)
@settings(max_examples=400)
def test_rounding_agrees_with_the_decimal_module(top, bottom, power, digits, direction, nudge):
    text, wide = f"{top}/{bottom}*1e{power}", Context(prec=200)
    exact = wide.divide(Decimal(top).scaleb(power), bottom)
    if nudge:
        text += f"*(1 {nudge} exp(-1e6))"
        exact = wide.multiply(exact, wide.add(1, Decimal(f"{nudge}1e-99")))
    expected = Context(prec=digits, rounding=MODES[direction]).plus(exact)
    assert Decimal(value(text, digits, direction=direction)) == expected
    places = exact.quantize(Decimal(1).scaleb(-digits), MODES[direction], wide)
    assert value(text, digits, direction=direction, fixed=True) == f"{places:zf}"


def test_a_tie_goes_to_even_for_an_exact_ball_too():
    assert [Rounding(2).apply(ARB, flint.arb(x)).text for x in (0.125, 0.375)] == ["0.12", "0.38"]


def plain_mpmath(tree):
    """An oracle that shares no code with the engines: many digits and no rearranging."""
    mp = mpmath.MPContext()
    mp.dps = 220
    special = {
        "add": mp.fadd, "sub": mp.fsub, "mul": mp.fmul, "div": mp.fdiv, "pow": mp.power,
        "neg": mp.fneg, "abs": abs, "max": max, "min": min, "pi": lambda: +mp.pi,
        "Phi": mp.ncdf, "phi": mp.npdf, "Phi_inv": lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1),
    }  # fmt: skip

    def step(part, args):
        if part.op == "num":
            return mp.fdiv(*part.value.as_integer_ratio())
        return (special.get(part.op) or getattr(mp, part.op))(*args)

    return mp, fold(tree, step)


def random_tree(draw, depth):
    if not depth or draw.random() < 0.15:
        size = Fraction(draw.randint(-40, 90), draw.choice([7, 13, 10**5, 10**12]))
        return draw.choice([number(size), number(size + 1), number(size) * PI])
    if draw.random() < 0.5:
        return node(draw.choice(sorted(FUNCTIONS)), random_tree(draw, depth - 1))
    op = draw.choice(["add", "sub", "sub", "mul", "div", "pow", "max", "min"])
    return node(op, random_tree(draw, depth - 1), random_tree(draw, depth - 1))


@pytest.mark.parametrize("seed", range(2))
def test_random_expressions_agree_with_plain_mpmath(seed):
    draw, compared = random.Random(seed), 0
    for _ in range(250):
        tree, digits = random_tree(draw, 3), draw.randint(1, 60)
        try:
            answers = {rounded(tree, {}, Rounding(digits), e).text for e in ("ball", "mpmath")}
        except (InputError, UndecidedError):
            continue
        assert len(answers) == 1, tree
        if not moderate(tree):
            continue
        mp, truth = plain_mpmath(tree)
        if abs(truth) > 1e-60:
            compared += 1
            assert abs(mp.mpf(answers.pop()) / truth - 1) <= 5.0001 * mp.mpf(10) ** -digits, tree
    assert compared > 80


def moderate(tree):
    """Whether the oracle's digits are enough: no step is huge or nearly a whole number."""

    def step(part, inner):
        x = enclose(part, {}, 2000)
        gap = abs(x - (x + flint.fmpq(1, 2)).floor())
        return all(inner) and abs(x) < 10**6 and (gap == 0 or gap > flint.fmpq(1, 10**60))

    try:
        return fold(tree, step)
    except UndecidedError:
        return False


@pytest.mark.parametrize("name", formulas.catalogue)
def test_each_formula_agrees_between_engines_at_random_precisions(name):
    formula, draw = formulas.catalogue[name], random.Random(name)
    sampler = Sampler(
        formula.parameters,
        [formula.conditions, formula.hypotheses],
        [formula.body],
        reach=Reach(60),
    )
    compared = 0
    for point in sampler.points(4):
        rounding = Rounding(draw.randint(1, 120))
        try:
            by_balls = rounded(formula.use(), point, rounding).text
        except DomainError:
            continue
        compared += 1
        assert rounded(formula.use(), point, rounding, "mpmath").text == by_balls, point
    assert compared


@engines
def test_a_parameter_exactly_on_a_branch_point(engine):
    at = {"d": "1e100000", "s": 100, "alpha": "1e-100000", "engine": engine, "digits": 30}
    low, high = formulas.u_hat_low.evaluate(**at), formulas.u_hat.evaluate(snr="kappa_hat", **at)
    assert mpmath.nstr(low, 30) == mpmath.nstr(high, 30)
    at = {"d": 1000, "s": 100, "engine": engine}
    assert formulas.u_bar.evaluate(snr="kappa_bar", **at) == formulas.u_bar_high.evaluate(**at)
    assert formulas.u_bar.evaluate(snr="kappa_bar - 1e-900", **at) > 4


def test_ten_thousand_digits_at_extreme_sizes():
    tree = parse_expression("Phi_inv(1 - 1e-100000/1e100000)")
    digits = rounded(tree, {}, Rounding(10_000)).text
    assert len(digits) == 10_001
    bracket = f"Phi(-{digits} - 5e-9998) < 1e-200000 < Phi(-{digits} + 5e-9998)"
    assert holds(parse_condition(bracket))


@engines
def test_threads_and_the_callers_precision_do_not_interfere(engine, monkeypatch):
    def work(digits):
        return mpmath.nstr(formulas.kappa_star.evaluate(digits, engine, s=100), digits)

    expected = {digits: work(digits) for digits in (15, 200)}
    monkeypatch.setattr(mpmath.mp, "dps", 5)
    bits = flint.ctx.prec
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, [15, 200] * 20)) == [expected[15], expected[200]] * 20
    assert (mpmath.mp.dps, flint.ctx.prec) == (5, bits)
    assert type(formulas.kappa_star.evaluate(s=100, engine=engine)) is mpmath.mpf
