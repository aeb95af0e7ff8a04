"""Guess where a form is 0. Whatever uses a guess is checked by the kernel."""

from flint import fmpq

from verisci.symbolic.algebra.factoring import factor
from verisci.symbolic.algebra.forms import HALF, ZERO, Atom, Exponent, Form, term, total
from verisci.symbolic.algebra.normal import Algebra
from verisci.symbolic.algebra.work import AlgebraError

INVERSES = {"exp": "log", "log": "exp", "tail": "quantile", "quantile": "tail", "base": "base"}
INVERSES |= {"asin": "sin"}


def collect(form: Form, a: Atom) -> dict[Exponent, Form]:
    """The coefficient of each power of the atom."""
    rows: dict[Exponent, list[Form]] = {}
    for monomial, c in form.terms:
        rest = term(c, [power for power in monomial if power[0] != a])
        rows.setdefault(dict(monomial).get(a, 0), []).append(rest)
    return {e: total(row) for e, row in rows.items()}


def factors(form: Form) -> list[tuple[Form, Exponent]]:
    return [(a.args[0] if a.op == "base" else a.form, e) for a, e in factor(form)[1]]


def roots(form: Form, x: str, algebra: Algebra, depth: int = 4) -> list[Form]:
    """Values of x, in the other variables."""
    found: list[Form] = []
    for part, e in factors(form) if depth else ():
        if e > 0 and x in part.variables:
            try:
                found += _roots_of_factor(part, x, algebra, depth)
            except AlgebraError:
                continue
    return list(dict.fromkeys(found))


def _roots_of_factor(form: Form, x: str, algebra: Algebra, depth: int) -> list[Form]:
    moving = [a for a in form.atoms if x in a.variables]
    if len(moving) > 1:
        return [r for f in _simpler(form, moving, algebra) for r in roots(f, x, algebra, depth - 1)]
    a, by_power = moving[0], collect(form, moving[0])
    top, constant = max(by_power), by_power.get(0, ZERO)
    if set(by_power) <= {0, top}:
        powers, e = [algebra.divide(-constant, by_power[top])], top
    elif top % 2 == 0 and set(by_power) == {0, top // 2, top}:
        half_sum = algebra.divide(by_power[top // 2] * -HALF, by_power[top])
        square = half_sum * half_sum - algebra.divide(constant, by_power[top])
        powers, e = [half_sum + algebra.power(square, HALF) * side for side in (1, -1)], top // 2
    else:
        return []
    if e != 1 or a.op == "exp":
        powers = [p for p in powers if algebra.sign(p) != {-1}]
    values = [algebra.power(p, 1 / (e * 2 * HALF)) if e != 1 else p for p in powers]
    if a.op == "var":
        return values + [-v for v in values if e % 2 == 0 and v]
    if a.op not in INVERSES:
        return []
    inner = [a.args[0] - algebra.apply(INVERSES[a.op], value) for value in values]
    return [r for f in inner for r in roots(f, x, algebra, depth - 1)]


def _simpler(form: Form, moving: list[Atom], algebra: Algebra) -> list[Form]:
    """Forms that are 0 with this one: its exponential less 1, its logarithm, or its square."""
    if all(a.op == "log" for a in moving):
        unit = collect(form, moving[0]).get(1)
        return [algebra.apply("exp", algebra.divide(form, unit)) - 1] if unit else []
    first, second = moving[:2]
    if first.op == second.op != "var" and form == (first.form - second.form) * form.terms[0][1]:
        return [first.args[0] - second.args[0]]
    for a in moving:
        by_power = collect(form, a)
        if len(by_power) == 2 and 0 in by_power:
            e = max(by_power)
            ratio = algebra.divide(-by_power[0], by_power[e])
            if a.op == "exp" and len(ratio.terms) == 1:
                return [a.args[0] * e - algebra.apply("log", ratio)]
            if a.op == "base" and e == HALF:
                return [a.args[0] - ratio * ratio]
    return []


def simplest(lo: fmpq, hi: fmpq) -> fmpq:
    """The fraction of least denominator in [lo, hi]."""
    if lo <= 0 <= hi:
        return fmpq()
    if hi < 0:
        return -simplest(-hi, -lo)
    wholes = []
    while lo.ceil() > hi:
        wholes.append(lo.floor())
        lo, hi = 1 / (hi - wholes[-1]), 1 / (lo - wholes[-1])
    value = fmpq(lo.ceil())
    for whole in reversed(wholes):
        value = whole + 1 / value
    return value
