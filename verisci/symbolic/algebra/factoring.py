"""Common denominators and factors. Atoms are treated as unrelated, so nothing is assumed."""

from fractions import Fraction
from math import gcd, lcm

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from verisci.symbolic.algebra.forms import (
    Atom,
    Exponent,
    Form,
    Monomial,
    atom,
    term,
    total,
)
from verisci.symbolic.algebra.work import meter, remembered

MAX_DEGREE = 48
MAX_FACTORED_TERMS = 400
MAX_FACTORED_BITS = 2_000
_SMALL_PRIMES = [n for n in range(2, 200) if all(n % k for k in range(2, n))]


@remembered
def together(form: Form) -> tuple[Monomial, Form]:
    """A monomial and a form with no denominator, whose product is the given form."""
    common: dict[Atom, Exponent] = {}
    while True:
        rows = [dict(monomial) for monomial, _ in form.terms]
        lowest = [(a, e) for a in form.atoms if (e := min([row.get(a, 0) for row in rows]))]
        if not lowest:
            return tuple(sorted((a, e) for a, e in common.items() if e)), form
        for a, e in lowest:
            common[a] = common.get(a, 0) + e
        inverse = tuple((a, -e) for a, e in lowest)
        form = total(term(c, monomial + inverse) for monomial, c in form.terms)


def is_zero(form: Form) -> bool:
    """True only of a form that is 0 wherever it has a value."""
    return not together(form)[1]


@remembered
def factor(form: Form) -> tuple[fmpq, Monomial]:
    """A rational and powers of atoms, whose product is the form. Each sum becomes a `base`."""
    common, rest = together(form)
    if not rest:
        return fmpq(), ()
    powers, c = dict(common), fmpq(1)
    for part, n in _irreducible(rest):
        if len(part.terms) == 1:
            c *= part.terms[0][1] ** n
            for a, e in part.terms[0][0]:
                powers[a] = powers.get(a, 0) + e * n
            continue
        scale, part = primitive(part)
        if atom("base", -part) in powers:
            scale, part = -scale, -part
        base = atom("base", part)
        c, powers[base] = c * scale**n, powers.get(base, 0) + n
    return c, tuple(sorted((a, e) for a, e in powers.items() if e))


def primitive(form: Form) -> tuple[fmpq, Form]:
    """A rational, and a form with coprime whole coefficients that leads positive."""
    scale = fmpq()
    for _, c in form.terms:
        scale = scale.gcd(c)
    scale = -scale if form.leads_negative else scale
    return scale, Form([(monomial, c / scale) for monomial, c in form.terms])


def cancel(form: Form) -> Form:
    """The form over one denominator, in lowest terms: equal quotients get one spelling."""
    if not any(a.op == "base" and e < 0 for monomial, _ in form.terms for a, e in monomial):
        return form
    c, powers = factor(form)
    return term(c, powers)


def _irreducible(form: Form) -> list[tuple[Form, int]]:
    if not 1 < len(form.terms) <= MAX_FACTORED_TERMS or form.bits > MAX_FACTORED_BITS:
        return [(form, 1)]
    rows = [dict(monomial) for monomial, _ in form.terms]
    units: list[Exponent] = []
    for a in form.atoms:
        exponents = [row[a] for row in rows if a in row]
        parts = lcm(*[e.denominator for e in exponents])
        step = 1 if max(exponents) * parts <= MAX_DEGREE else gcd(*[e.numerator for e in exponents])
        if max(exponents) * parts > MAX_DEGREE * step:
            return [(form, 1)]
        units.append(step if parts == 1 else Fraction(step, parts))
    columns = list(zip(form.atoms, units, strict=True))
    degrees = [tuple([row.get(a, 0) // unit for a, unit in columns]) for row in rows]
    meter.get()(20 + len(rows) * len(columns))
    ring = fmpq_mpoly_ctx.get(("x", len(columns)), "lex")
    coefficients = [c for _, c in form.terms]
    content, parts_found = ring.from_dict(dict(zip(degrees, coefficients, strict=True))).factor()
    if len(parts_found) == 1 and parts_found[0][1] == 1:
        return [(form, 1)]
    found = [(term(content, ()), 1)]
    for part, n in parts_found:
        terms = [
            term(c, [(a, int(k) * unit) for (a, unit), k in zip(columns, degree, strict=True)])
            for degree, c in part.terms()
        ]
        found.append((total(terms), int(n)))
    return found


def prime_powers(value: fmpq) -> list[tuple[fmpz, int]]:
    """A positive rational as a product of powers of whole numbers, prime where that is cheap."""
    found = []
    for n, direction in ((value.p, 1), (value.q, -1)):
        for p in _SMALL_PRIMES if n.bit_length() > 64 else ():
            count = 0
            while n % p == 0:
                power, k = fmpz(p), 1
                while n % (power * power) == 0:
                    power, k = power * power, 2 * k
                n, count = n // power, count + k
            found.append((fmpz(p), direction * count))
        if n.bit_length() <= 64:
            found += [(p, direction * int(k)) for p, k in n.factor()]
        else:
            found.append((n.isqrt(), 2 * direction) if n.is_square() else (n, direction))
    return [(p, k) for p, k in found if k]
