"""Show that a form is positive on a small bounded box, by Taylor's theorem in ball arithmetic."""

from collections.abc import Mapping
from math import factorial

from flint import arb, arb_poly, arb_series, ctx, fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel import intervals
from verisci.symbolic.algebra.forms import Atom, Exponent, Form, rational
from verisci.symbolic.algebra.work import meter

Ends = Mapping[str, tuple[fmpq, fmpq]]


class NotSmooth(ArithmeticError):
    """The form may lack a value or a derivative somewhere in the box."""


def is_positive(form: Form, box: Ends, order: int, spreads: dict[str, arb]) -> bool:
    """`order` is even. `spreads` is told how much each variable blurs the bound."""
    saved, ctx.cap = ctx.cap, order + 1  # Arb cuts every series at this global length
    try:
        return _is_positive(form, dict(box), order, spreads)
    except NotSmooth:
        return False
    finally:
        ctx.cap = saved


def _is_positive(
    form: Form, box: dict[str, tuple[fmpq, fmpq]], order: int, spreads: dict[str, arb]
) -> bool:
    balls = {x: arb(lo).union(arb(hi)) for x, (lo, hi) in box.items()}
    radii = {x: arb((hi - lo) / 2) for x, (lo, hi) in box.items() if lo != hi}
    # Where the form is monotone in a variable, it is least on one face.
    count = 0
    while len(radii) not in (1, count):
        count = len(radii)
        spreads.clear()
        for x in list(radii):
            slope = coefficients(form, balls, {x: radii[x]}, 2)[1]
            if slope > 0 or slope < 0:
                end = box[x][0 if slope > 0 else 1]
                box[x], balls[x] = (end, end), arb(end)
                del radii[x]
            else:
                spreads[x] = slope.abs_upper()
    middle = {x: arb((lo + hi) / 2) for x, (lo, hi) in box.items()}
    if len(radii) == 1:
        spreads.clear()
        spreads.update(radii)
        last = coefficients(form, balls, radii, order + 1)[-1].lower()
        return _is_positive_on_unit([*coefficients(form, middle, radii, order), last])
    # Along every line from the middle at once.
    steps = {x: arb(0, radius.upper()) for x, radius in radii.items()}
    terms = coefficients(form, middle, steps, 3)
    if terms[0] > sum(spreads[x] for x in radii):
        return True
    terms.append(coefficients(form, balls, steps, 4)[3])
    return bool(terms[0] > sum(c.abs_upper() for c in terms[1:]))


def _is_positive_on_unit(terms: list[arb]) -> bool:
    """A polynomial is positive on [−1, 1] if its Bernstein coefficients on each half are."""
    for side in (1, -1):
        reverse = arb_poly([c * side**k for k, c in enumerate(terms)][::-1])
        bernstein = reverse(arb_poly([1, 1])).coeffs()
        if len(bernstein) < len(terms) or not all(c > 0 for c in bernstein):
            return False
    return True


def coefficients(
    form: Form, start: Mapping[str, arb], steps: Mapping[str, arb], n: int
) -> list[arb]:
    """The first n Taylor coefficients, in h, of the form at start + h·steps. Needs ctx.cap ≥ n."""
    series: dict[Atom, arb_series] = {}
    powers: dict[tuple[Atom, Exponent], arb_series] = {}

    def of(part: Form) -> arb_series:
        meter.get()(len(part.terms) * (2 + n // 4))
        result = arb_series([], prec=n)
        for monomial, c in part.terms:
            product = arb(c)
            for power in monomial:
                if power not in powers:
                    powers[power] = _power(series[power[0]], power[1])
                product = powers[power] * product
            result += product
        return result

    for a in form.all_atoms:
        if a.op == "var":
            series[a] = arb_series([start[a.value], steps.get(a.value, 0)], prec=n)
        elif a.op == "pi":
            series[a] = arb_series([arb.pi()], prec=n)
        else:
            series[a] = _function(a, [of(arg) for arg in a.args], n)
            _require(series[a][0].is_finite())
    result = of(form)
    found = [result[k] for k in range(n)]
    _require(result.prec >= n and all(c.is_finite() for c in found))
    return found


def _require(holds: bool) -> None:
    if not holds:
        raise NotSmooth


def _power(u: arb_series, e: Exponent) -> arb_series:
    if e == 1:
        return u
    if e.denominator == 1 and 0 < e < 64:
        half = _power(u, e // 2)
        return half * half * u if e % 2 else half * half
    if e.denominator == 1 and u[0] < 0:
        return _power(-u, e) * (-1 if e % 2 else 1)
    _require(u[0] > 0)
    return u.inv() if e == -1 else u ** arb(rational(e))


def _function(a: Atom, args: list[arb_series], n: int) -> arb_series:
    u, op = args[0], a.op
    at = u[0]
    _require(at.is_finite())
    if op == "base":
        return u
    if op in ("max", "if"):
        test = at - args[1][0] if op == "max" else at
        _require(test > 0 or test < 0)
        if op == "max":
            return args[0 if test > 0 else 1]
        return args[1 if (1 if test > 0 else -1) in a.value else 2]
    if op == "floor":
        _require(not at.contains_integer())
        return arb_series([at.floor()], prec=n)
    if op in ("exp", "log", "sin", "cos", "atan", "asin", "gamma"):
        _require({"log": at > 0, "asin": abs(at) < 1}.get(op, True))
        return getattr(u, op)()
    if op == "tail":
        return (u / arb(2).sqrt()).erfc() / 2
    if op == "quantile":
        _require(at > 0 and at < 1)
        z = intervals.quantile(at.lower()).union(intervals.quantile(at.upper()))
        slope = (arb_series([z, 1], prec=n + 1) ** 2 / -2).exp() / -(2 * arb.pi()).sqrt()
        _require(slope[0] < 0)
        outer = [z, *slope.integral().reversion().coeffs()[1:]] if n > 1 else [z]
    else:
        _require(op == "mills" or (op == "psi" and at > 0))
        # Every derivative of these two is monotone, but for log Γ itself.
        points = [at] if at.is_exact() else [at.lower(), at.upper()]
        ends = [_mills(x, n) if op == "mills" else _psi(x, a.value, n) for x in points]
        outer = [low.union(high) for low, high in zip(ends[0], ends[-1], strict=True)]
        if op == "psi" and a.value == 0:
            outer[0] = at.lgamma()
    shift = arb_series([0, *u.coeffs()[1:]], prec=u.prec)
    return arb_series(outer, prec=n)(shift) if shift.length() else arb_series(outer[:1], prec=n)


def _mills(x: arb, n: int) -> list[arb]:
    # The recurrence from M' = xM − 1 cancels, so it gets more bits.
    size = min(int(abs(x).upper().log1p().ceil().upper().unique_fmpz()), 2_000)
    with working_precision(ctx.prec + 3 * n * size):
        found = [arb(-1), intervals.mills(x)]
        for k in range(1, n):
            found.append((x * found[-1] + found[-2]) / k)
    return found[1:]


def _psi(x: arb, order: int, n: int) -> list[arb]:
    meter.get()(20 * n)
    return [intervals.psi(x, order + k) / factorial(k) for k in range(n)]
