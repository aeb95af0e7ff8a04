"""Derivatives, and the conditions under which a form has a value or is smooth."""

from collections.abc import Callable

from verisci.symbolic.algebra.forms import (
    HALF,
    NONNEGATIVE,
    NONZERO,
    ONE,
    PI,
    POSITIVE,
    Atom,
    Exponent,
    Form,
    Signs,
    rational,
    term,
    total,
)
from verisci.symbolic.algebra.normal import Algebra
from verisci.symbolic.algebra.work import AlgebraError

Condition = tuple[Form, Signs]

# Each of these is continuous on its domain, and has every derivative inside it.
_SLOPES: dict[str, Callable[[Algebra, Atom, Form], Form]] = {
    "base": lambda k, a, u: ONE,
    "exp": lambda k, a, u: a.form,
    "log": lambda k, a, u: k.power(u, -1),
    "sin": lambda k, a, u: k.apply("cos", u),
    "cos": lambda k, a, u: -k.apply("sin", u),
    "atan": lambda k, a, u: k.power(1 + u * u, -1),
    "asin": lambda k, a, u: k.power(1 - u * u, -HALF),
    "tail": lambda k, a, u: -k.density(u),
    "quantile": lambda k, a, u: -k.power(k.density(a.form), -1),
    "mills": lambda k, a, u: u * a.form - 1,
    "psi": lambda k, a, u: k.apply("psi", u, value=a.value + 1),
}


def is_regular(form: Form, x: str) -> bool:
    """Whether the variable occurs only under functions that have a derivative."""
    return all(a.op in _SLOPES for a in form.all_atoms if a.args and x in a.variables)


def derivative(form: Form, x: str, algebra: Algebra) -> Form:
    """Right wherever the form has a value and `conditions(form, x)` hold."""
    if not is_regular(form, x):
        raise AlgebraError("the expression has a corner or a jump")
    slopes: dict[Atom, Form] = {}

    def of(part: Form) -> Form:
        return total(
            term(c * rational(e), [*monomial, (a, -1)]) * slopes[a]
            for monomial, c in part.terms
            for a, e in monomial
            if a in slopes
        )

    for a in form.all_atoms:
        if x in a.variables:
            slopes[a] = _SLOPES[a.op](algebra, a, a.args[0]) * of(a.args[0]) if a.args else ONE
    return of(form)


def stirling(u: Form, algebra: Algebra) -> Form:
    """log Γ(u), but for a remainder that tends to 0 with all its derivatives as u grows."""
    return (u - HALF) * algebra.apply("log", u) - u + algebra.apply("log", PI * 2) * HALF


def conditions(form: Form, x: str | None = None) -> list[Condition]:
    """Enough for the form to have a value; or, with x, for the parts that use x to be smooth.

    Each need hold only where it has a value itself, as those of its own parts are listed too.
    """
    found: list[Condition] = []
    parts = [form]
    for a in form.all_atoms:
        if x is None or x in a.variables:
            found += domain(a.op, a.args, inside=x is not None)
            parts += a.args
    for a, e in [power for part in parts for monomial, _ in part.terms for power in monomial]:
        if e != 1 and a.op not in ("exp", "pi") and (x is None or x in a.variables):
            found += power_domain(a.args[0] if a.op == "base" else a.form, e, inside=x is not None)
    return list(dict.fromkeys(found))


def domain(op: str, args: tuple[Form, ...], *, inside: bool = False) -> list[Condition]:
    if op in ("log", "psi", "gamma", "pow"):
        return [(args[0], POSITIVE)]
    if op == "quantile":
        return [(args[0], POSITIVE), (1 - args[0], POSITIVE)]
    if op == "asin":
        return [(1 + args[0] * side, POSITIVE if inside else NONNEGATIVE) for side in (1, -1)]
    return []


def power_domain(base: Form, e: Exponent, *, inside: bool = False) -> list[Condition]:
    if e.denominator == 1:
        return [(base, NONZERO)] if e < 0 else []
    return [(base, POSITIVE if inside or e < 0 else NONNEGATIVE)]
