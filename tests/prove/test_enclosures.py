"""The kernel's algebra, intervals, derivatives and Taylor forms against mpmath."""

import random
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx, fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel import taylor
from verisci.prove.kernel.boxes import Box, Span
from verisci.prove.kernel.calculus import conditions, derivative, is_regular
from verisci.prove.kernel.expansion import Expansion
from verisci.prove.kernel.limits import Limits
from verisci.prove.kernel.region import Region
from verisci.symbolic.algebra.angles import expand_angles
from verisci.symbolic.algebra.trees import from_tree
from verisci.symbolic.algebra.work import AlgebraError
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import fold

mp = mpmath.mp.clone()
mp.dps = 60
SLACK = mp.mpf(10) ** -25
REFERENCE = {
    **{name: getattr(mp, name) for name in FUNCTIONS if hasattr(mp, name)},
    "abs": abs,
    "Phi": mp.ncdf,
    "phi": mp.npdf,
    "Phi_inv": lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1),
    "loggamma": lambda x: mp.loggamma(x) if x > 0 else mp.nan,
    "pi": lambda: +mp.pi,
    "neg": lambda a: -a,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "max": max,
    "min": min,
}
ENDS = [fmpq(n, 6) for n in (-30, -12, -6, -3, -2, 0, 1, 3, 6, 9, 12, 40)]


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def real(value):
    if isinstance(value, arb):
        return mp.mpf(value.mid()._mpf_) if value.is_finite() else mp.inf * (1 if value > 0 else -1)
    return mp.mpf(int(value.numerator)) / int(value.denominator)


def reference(tree, point):
    """None where the tree has no value, or is too near a pole or a jump to be trusted."""

    def combine(part, args):
        if part.op in ("num", "var"):
            return real(part.value) if part.op == "num" else point[part.value]
        if part.op in ("floor", "ceil") and abs(args[0] - mp.nint(args[0])) < SLACK:
            raise ValueError
        value = REFERENCE[part.op](*args)
        if not isinstance(value, mp.mpf) or not abs(value) < 1e4 or 0 < abs(value) < 1e-12:
            raise ValueError
        return value

    try:
        return fold(tree, combine)
    except (ValueError, ZeroDivisionError):
        return None


def random_text(rng, depth, names):
    if depth == 0:
        return rng.choice([*names, *names, *names, "1", "2", "1/3", "pi"])
    a, b = (f"({random_text(rng, rng.randrange(depth), names)})" for _ in range(2))
    power = rng.choice(["2", "3", "-1", "-2", "1/2", "1/3", "-3/2", names[0]])
    shapes = [f"{a}{sign}{b}" for sign in "+-*/+-*"] + [f"{a}^({power})"] * 2
    shapes += [f"max({a}, {b})", f"min({a}, {b})"]
    return rng.choice(shapes if rng.random() < 0.55 else [f + a for f in sorted(FUNCTIONS)])


def random_span(rng):
    lo, hi = sorted(rng.sample(ENDS, 2))
    lo, hi = (None if rng.random() < 0.15 else end for end in (lo, hi))
    return Span(lo, hi, lo is None or rng.random() < 0.5, hi is None or rng.random() < 0.5)


def random_value(rng, span):
    lo = min(span.inner, 0) - 9 if span.lo is None else span.lo
    hi = max(span.inner, 0) + 9 if span.hi is None else span.hi
    closed = [end for end, signs in span.ends if 0 in signs]
    return rng.choice([*closed, *[lo + (hi - lo) * fmpq(rng.randint(1, 996), 997)] * 3])


def cases(seed, count, names="xy"):
    """A tree, a region, the tree's form there, a point of the region, and mpmath's value."""
    rng = random.Random(seed)
    while count:
        tree = parse_expression(random_text(rng, 4, names), names)
        region = Region({x: random_span(rng) for x in names})
        point = {x: random_value(rng, span) for x, span in region.spans.items()}
        value = reference(tree, {x: real(v) for x, v in point.items()})
        if value is not None and tree.variables:
            try:
                form = from_tree(tree, region.algebra)
            except AlgebraError:
                continue
            count -= 1
            yield tree, region, form, point, value


def at(point):
    return Box({x: Span(v, v, False, False) for x, v in point.items()})


def assert_encloses(interval, value, context, width=None):
    slack = SLACK * (1 + abs(value))
    assert real(interval.lo) - slack <= value <= real(interval.hi) + slack, context
    assert width is None or real(interval.hi) - real(interval.lo) < width, context


def test_normal_forms_keep_the_value_and_are_enclosed_tightly_at_points():
    tight = 0
    for tree, region, form, point, value in cases(1, 500):
        for same in (form, expand_angles(form, region.algebra)):
            interval = at(point).enclose(same)
            assert_encloses(interval, value, (tree, point))
        tight += real(interval.hi) - real(interval.lo) < 1e-15
    assert tight > 485


def test_ranges_and_signs_over_a_region_hold_at_its_points():
    settled = 0
    for tree, region, form, point, value in cases(2, 700):
        assert_encloses(region.enclose(form), value, (tree, region.spans, point))
        assert int(mp.sign(value)) in region.sign(form), (tree, region.spans, point)
        side, core = region.core(form)
        assert int(mp.sign(value)) * min(side) in at(point).enclose(core).signs
        settled += len(region.sign(form)) == 1
    assert settled > 200


@pytest.mark.parametrize("name", sorted(set(FUNCTIONS) - {"tan", "floor", "ceil"}))
def test_the_range_of_each_function_is_sharp(name):
    lo, hi = (fmpq(2), fmpq(3)) if name == "acosh" else (fmpq(1, 5), fmpq(4, 5))
    region = Region({"x": Span(lo, hi, False, False)})
    interval = region.enclose(from_tree(parse_expression(f"{name}(x)", "x"), region.algebra))
    low, high = sorted(REFERENCE[name](real(end)) for end in (lo, hi))
    allowed = 0.4 if name == "cosh" else SLACK  # a sum of a rising and a falling term
    assert -SLACK < low - real(interval.lo) < allowed
    assert -SLACK < real(interval.hi) - high < allowed


def test_derivatives_and_taylor_coefficients():
    checked, radius = 0, fmpq(1, 2**40)
    for tree, region, form, point, _ in cases(3, 150, "x"):
        x, span = point["x"], region.spans["x"]
        is_smooth = all(at(point).enclose(c).signs <= s for c, s in conditions(form, "x"))
        if x in (span.lo, span.hi) or not is_regular(form, "x") or not is_smooth:
            continue
        try:
            expected = mp.taylor(lambda v, tree=tree: reference(tree, {"x": v}), real(x), 2)
            slope = derivative(form, "x", region.algebra)
            balls = taylor.coefficients(form, {"x": arb(x, radius)}, {"x": arb(1)}, 3)
        except (TypeError, AlgebraError, taylor.NotSmooth):
            continue
        assert_encloses(at(point).enclose(slope), expected[1], (tree, point), width=1e-12)
        for ball, value in zip(balls, expected, strict=True):
            assert abs(real(ball) - value) <= real(ball.rad()) + SLACK < 1e-3, (tree, point)
        checked += 1
    assert checked > 80


@pytest.mark.parametrize("names", ["x", "xy"])
def test_taylor_forms_accept_true_bounds_only(names):
    rng, accepted, cap = random.Random(4), 0, ctx.cap
    for tree, _, _, point, value in cases(4, 150, names):
        width = fmpq(1, rng.choice([2, 16, 1024]))
        starts = {x: v - width * fmpq(rng.randint(0, 4), 4) for x, v in point.items()}
        box = {x: (lo, lo + width) for x, lo in starts.items()}
        form = from_tree(tree, Region(dict.fromkeys(names, Span())).algebra)
        above = Fraction(int(mp.ceil(value * 10**20)) + 1, 10**20)
        assert not taylor.is_positive(form - above, box, 8, {}), (tree, box)
        assert not taylor.is_positive(above - Fraction(3, 10**20) - form, box, 8, {}), (tree, box)
        accepted += taylor.is_positive(form - above + 1, box, 8, {})
    assert accepted > 80
    assert ctx.cap == cap


FAR = [
    "Phi(-x)/phi(x)",
    "Phi(x) - 1",
    "erfc(sqrt(x))*exp(x)",
    "loggamma(x + 1/3)",
    "loggamma(1/x)",
    "gamma(x + 1/2)/gamma(x)",
    "atan(x)*log(x + 1)",
    "atan(1 - x)",
    "asin(1 - 1/x)",
    "(1 + 1/x)^x",
    "x*sin(1/x) - cos(x + 1/x)",
    "log(1 + exp(-x))",
    "sqrt(x^2 + log(x)) - x",
    "Phi_inv(1/2 + 1/x)",
    "tanh(x)/(x - 3)",
]


@pytest.mark.parametrize("text", FAR)
@pytest.mark.parametrize("slopes", [0, 1, 2])
def test_expansions_enclose_the_function_and_tighten_with_the_order(text, slopes):
    region = Region({"x": Span(fmpq(8), None, False)})
    form = from_tree(parse_expression(text, "x"), region.algebra)
    for _ in range(slopes):
        form = derivative(form, "x", region.algebra)
    widths = []
    for order in (2, 7):
        expansion = Expansion(region, "x", order)
        series = expansion.of(form)
        for x in (8, 11, 200):
            point = at({"x": fmpq(x)})
            with working_precision(512):
                value = real(Box(point.spans).enclose(form).lo)
            interval = Box(expansion.region.spans | point.spans).enclose(series)
            assert_encloses(interval, value, (order, x))
        widths.append(real(interval.hi) - real(interval.lo))
    assert widths[1] < widths[0] / 50 + SLACK


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t*log(t)^3 + y", "y"),
        ("t^y*log(t)", "0"),
        ("sin(y*t)/t", "y"),
        ("(1 - cos(t))/t^2", "1/2"),
        ("(1 + y*t)^(1/t)", "exp(y)"),
        ("exp(-y/t)/t^9", "0"),
        ("Phi(-1/t)/t^4 + atan(y/t)", "pi/2"),
        ("t*sin(1/t)", "0"),
        ("loggamma(1/t + y) - loggamma(1/t) + y*log(t)", "0"),
        ("1/t + log(t)", 1),
        ("y*log(t)", -1),
        ("sin(1/t)", None),
        ("t^(y - 1)", None),
        ("(y - 1)/t", None),
    ],
)
def test_limits(text, expected):
    region = Region({"t": Span(fmpq(0), fmpq(1, 1000)), "y": Span(fmpq(0))})
    found = Limits(region, "t").of(from_tree(parse_expression(text, "ty"), region.algebra))
    if isinstance(expected, str):
        expected = from_tree(parse_expression(expected, "y"), region.algebra)
    assert found == expected
