"""The addition formulas of sine and cosine, applied on request as they lengthen a form."""

from fractions import Fraction
from math import lcm

from verisci.symbolic.algebra.factoring import together
from verisci.symbolic.algebra.forms import PI, Atom, Form, Monomial, term, total
from verisci.symbolic.algebra.normal import Algebra

MAX_MULTIPLE = 12


def expand_angles(form: Form, algebra: Algebra) -> Form:
    """An equal form in sines and cosines of single angles, with cos² written as 1 − sin²."""
    waves = [a for a in form.all_atoms if a.op in ("sin", "cos")]
    if not waves:
        return form
    parts: dict[Monomial, int] = {}
    for monomial, c in [item for a in waves for item in a.args[0].terms]:
        parts[monomial] = lcm(parts.get(monomial, 1), int(c.q))
    replacements: dict[Atom, Form] = {}
    for a in waves:
        sine, cosine = Form(), term(1, ())
        for monomial, c in a.args[0].terms:
            count = int(c * parts[monomial])
            if abs(count) > MAX_MULTIPLE or monomial == PI.terms[0][0]:
                count = 1
            angle = term(c / abs(count), monomial)
            s, k = algebra.apply("sin", angle), algebra.apply("cos", angle)
            for _ in range(abs(count)):
                sine, cosine = sine * k + cosine * s, cosine * k - sine * s
        replacements[a] = sine if a.op == "sin" else cosine
    common, rest = together(algebra.rewrite(form, replacements))
    return total(_lower_cosines(m, algebra) * c for m, c in rest.terms) * term(1, common)


def _lower_cosines(monomial: Monomial, algebra: Algebra) -> Form:
    product = term(1, ())
    for a, e in monomial:
        if a.op == "cos" and e >= 2:
            sine = algebra.apply("sin", a.args[0])
            product *= algebra.power(1 - sine * sine, e // 2)
            e = Fraction(e) % 2
        product *= term(1, [(a, e)])
    return product
