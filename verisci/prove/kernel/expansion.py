"""Expand a form for large x, exactly: each remainder is a new variable with a certified range.

The sizes of terms only steer which of them are kept. Any choice gives a true identity.
"""

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from flint import arb, fmpq

from verisci.prove.kernel.boxes import Box, Span, span_around
from verisci.prove.kernel.calculus import conditions, derivative, is_regular, stirling
from verisci.prove.kernel.region import Region, positive_line
from verisci.symbolic.algebra.factoring import is_zero
from verisci.symbolic.algebra.forms import (
    HALF,
    NEGATIVE,
    ONE,
    PI,
    POSITIVE,
    ZERO,
    Atom,
    Exponent,
    Form,
    Monomial,
    atom,
    lift,
    symbol,
    term,
    total,
)
from verisci.symbolic.algebra.work import AlgebraError

REMAINDER = "θ"
_FAR = fmpq(2) ** 2048
_V = symbol("v")
_Group = tuple[Exponent, Monomial, Form]  # a size, a scale of that size, and its coefficient


class Expansion:
    """`region` gains the remainders. At their true values, `of(form)` equals the form."""

    def __init__(self, region: Region, x: str, order: int) -> None:
        self.region, self.x, self.order = Region(region.spans, region.facts), x, order
        self.algebra = self.region.algebra
        self.remainders: set[str] = set()
        self._sizes: dict[Atom, int] = {}
        self._powers: dict[tuple[Atom, Exponent], Form] = {}

    def of(self, form: Form) -> Form:
        if self.x not in form.variables:
            return form
        products = []
        for monomial, c in form.terms:
            growth = total(a.args[0] * e for a, e in monomial if a.op == "exp")
            product = self._exp(growth) * c if growth else lift(c)
            for a, e in monomial:
                if a.op != "exp":
                    if (a, e) not in self._powers:
                        self._powers[a, e] = self._power(self._atom(a), e)
                    product = self._shorten(product * self._powers[a, e])
            products.append(product)
        return self._shorten(total(products))

    def groups(self, form: Form) -> list[_Group]:
        """The form as a sum of coefficients times positive scales, the largest first."""
        rows: dict[Monomial, list[tuple[Monomial, fmpq]]] = {}
        for monomial, c in form.terms:
            scale = tuple(power for power in monomial if self._size(power[0]))
            rows.setdefault(scale, []).append((tuple(p for p in monomial if p not in scale), c))
        found = [(sum(self._size(a) * e for a, e in m), m, Form(row)) for m, row in rows.items()]
        return sorted([g for g in found if not is_zero(g[2])], key=lambda g: g[:2], reverse=True)

    def _size(self, a: Atom) -> int:
        """About the logarithm of a positive atom when x is huge; 0 for the others."""
        if a not in self._sizes:
            self._sizes[a] = 0
            is_scale = self.x in a.variables and a.op in ("var", "exp", "log", "base")
            if is_scale and self.region.sign(a.form) == POSITIVE:
                point = {y: self.region.spans[y].inner for y in a.variables} | {self.x: _FAR}
                far = Box({y: Span(v, v, False, False) for y, v in point.items()})
                size = far.enclose(a.args[0]).lo if a.op == "exp" else far.enclose(a.form).lo.log()
                size = size.mid() if abs(size) < arb(2) ** 30_000 else arb(2) ** 30_000
                self._sizes[a] = int((size * 1024).mid().floor().unique_fmpz())
        return self._sizes[a]

    def _remainder(self, span: Span) -> Form:
        if span.is_point:
            return lift(span.lo)
        name = self.region.fresh_name(REMAINDER)
        self.region.spans[name] = span
        self.remainders.add(name)
        return symbol(name)

    def _shorten(self, form: Form) -> Form:
        """Gather the small terms, and all from the first remainder on, into one remainder."""
        groups = self.groups(form)
        vague = [i for i, g in enumerate(groups) if g[2].variables & self.remainders]
        keep = min([self.order, *vague])
        if len(groups) <= keep + 1 and all(len(g[2].terms) < 3 for g in groups[keep:]):
            return _join(groups)
        scale = groups[keep][1]
        ratio = _join(groups[keep:]) * _inverse(scale)
        theta = self._remainder(span_around(self.region.enclose(ratio)))
        return _join(groups[:keep]) + theta * term(1, scale)

    def _lead(self, u: Form) -> tuple[Form, Form, int]:
        """u = lead·(1 + small), and the sign of the lead, which is never 0."""
        groups = self.groups(u)
        signs = self.region.sign(groups[0][2]) if groups else None
        if signs not in (POSITIVE, NEGATIVE):
            raise AlgebraError("the leading term of an expansion may vanish")
        lead = _join(groups[:1])
        return lead, self.algebra.divide(_join(groups[1:]), lead), min(signs)

    def _power(self, u: Form, e: Exponent) -> Form:
        if e == 1 or len(u.terms) < 2 or self.x not in u.variables:
            return self.algebra.power(u, e)
        if e.denominator == 1 and 0 < e < 4:
            return self._shorten(self._power(u, e - 1) * u)
        lead, small, side = self._lead(u)
        if side < 0 and e.denominator != 1:
            raise AlgebraError("the root of a negative expansion")
        return self.algebra.power(lead, e) * self._taylor(term(1, [(_V.atoms[0], e)]), ONE, small)

    def _exp(self, u: Form) -> Form:
        large, small = self._parts(self.of(u))
        return self.algebra.apply("exp", large) * self._taylor(atom("exp", _V).form, ZERO, small)

    def _parts(self, u: Form) -> tuple[Form, Form]:
        groups = self.groups(u)
        return _join([g for g in groups if g[0] >= 0]), _join([g for g in groups if g[0] < 0])

    def _atom(self, a: Atom) -> Form:
        if self.x not in a.variables or not a.args or not is_regular(a.form, self.x):
            return a.form
        if (a, 1) not in self._powers:
            self._powers[a, 1] = self._function(a, self.of(a.args[0]))
        return self._powers[a, 1]

    def _function(self, a: Atom, u: Form) -> Form:
        if a.op == "base":
            return u
        if a.op == "log":
            lead, small, side = self._lead(u)
            if side < 0:
                raise AlgebraError("the logarithm of a negative expansion")
            return self.algebra.apply("log", lead) + self._taylor(atom("log", _V).form, ONE, small)
        centre, small = self._parts(u)
        if a.op == "asin" and centre in (ONE, -ONE):
            half_angle = self.algebra.power((1 - a.args[0] * centre) * HALF, HALF)
            return self.of((PI * HALF - atom("asin", half_angle).form * 2) * centre)
        if a.op == "psi" and not centre:
            shifted = atom("psi", a.args[0] + 1, value=a.value).form
            return self.of(shifted - self.algebra.log_derivative(a.args[0], a.value))
        if a.op in _FAR_FORMS and any(size > 0 for size, _, _ in self.groups(centre)):
            _, ratio, side = self._lead(u)
            if self.region.enclose(1 + ratio).signs != POSITIVE:
                raise AlgebraError("the argument of an expansion may change sign")
            theta = self._remainder(Span(fmpq(0), fmpq(1), False, False))
            return self.of(_FAR_FORMS[a.op](self, a, side, theta))
        return self._taylor(atom(a.op, _V, value=a.value).form, centre, small)

    def _taylor(self, f: Form, centre: Form, step: Form) -> Form:
        """f, a form in v, at centre + step, with Lagrange's remainder."""
        at_centre = {_V.atoms[0]: centre}
        if not step:
            return self.algebra.rewrite(f, at_centre)
        between = self.region.enclose(centre).hull(self.region.enclose(centre + step))
        line = Region({"v": span_around(between)})
        if not all(line.sign(c) <= signs for c, signs in conditions(f, "v")):
            raise AlgebraError("a function is not smooth over the range of an expansion")
        result, power = [], ONE
        for k in range(1, self.order + 1):
            result.append(self.algebra.rewrite(f, at_centre) * power)
            f, power = (
                derivative(f, "v", line.algebra) * Fraction(1, k),
                self._shorten(power * step),
            )
        return self._shorten(total(result) + self._remainder(span_around(line.enclose(f))) * power)

    def _far_atan(self, a: Atom, side: int, theta: Form) -> Form:
        return PI * HALF * side - atom("atan", self.algebra.power(a.args[0], -1)).form

    def _far_tail(self, a: Atom, side: int, theta: Form) -> Form:
        u = a.args[0] * side
        return self.algebra.density(u) * atom("mills", u).form * side + int(side < 0)

    def _far_mills(self, a: Atom, side: int, theta: Form) -> Form:
        def series_term(j: int) -> Form:
            size = factorial(2 * j) // (2**j * factorial(j))
            return term((-1) ** j * size, [(_V.atoms[0], -2 * j - 1)])

        return self._enveloped(ZERO, series_term, a, side, theta)

    def _far_psi(self, a: Atom, side: int, theta: Form) -> Form:
        def series_term(j: int) -> Form:
            size = fmpq.bernoulli(2 * j + 2) / ((2 * j + 2) * (2 * j + 1))
            return term(size, [(_V.atoms[0], -2 * j - 1)])

        return self._enveloped(stirling(_V, positive_line()), series_term, a, side, theta)

    def _enveloped(
        self, start: Form, series_term: Callable[[int], Form], a: Atom, side: int, theta: Form
    ) -> Form:
        """For v > 0, the error of these series is the first term left out times θ in [0, 1]."""
        if side < 0:
            raise AlgebraError("an asymptotic series needs a positive argument")
        n = self.order // 2 + 1
        f = start + total(map(series_term, range(n))) + series_term(n) * theta
        for _ in range(a.value or 0):
            f = derivative(f, "v", positive_line())
        return self.algebra.rewrite(f, {_V.atoms[0]: a.args[0]})


_FAR_FORMS = {
    "atan": Expansion._far_atan,
    "tail": Expansion._far_tail,
    "mills": Expansion._far_mills,
    "psi": Expansion._far_psi,
}


def _join(groups: list[_Group]) -> Form:
    return total(coefficient * term(1, scale) for _, scale, coefficient in groups)


def _inverse(scale: Monomial) -> Form:
    return term(1, [(a, -e) for a, e in scale])


def expand(region: Region, form: Form, x: str, order: int) -> tuple[Region, Form]:
    """The expansion, divided by its largest scale, and the region with its remainders."""
    expansion = Expansion(region, x, order)
    groups = expansion.groups(expansion.of(form))
    result = _join(groups) * _inverse(groups[0][1]) if groups else ZERO
    spans = expansion.region.spans
    kept = {y: s for y, s in spans.items() if y in region.spans or y in result.variables}
    return Region(kept, region.facts), result
