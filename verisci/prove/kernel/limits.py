"""The limit of a form as t falls to 0, with the other variables held fixed."""

from verisci.prove.kernel.calculus import (
    Condition,
    conditions,
    derivative,
    domain,
    power_domain,
    stirling,
)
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
    Form,
    Monomial,
    symbol,
    term,
    total,
)
from verisci.symbolic.algebra.work import AlgebraError

Limit = Form | int  # 1 or −1 for an infinite one
MAX_STEPS = 120
_CONTINUOUS = ("base", "exp", "log", "sin", "cos", "atan", "asin", "tail", "quantile", "mills")
# The limits at −∞ and at +∞.
_AT_INFINITY: dict[str, tuple[Limit | None, Limit | None]] = {
    "base": (-1, 1),
    "exp": (ZERO, 1),
    "log": (None, 1),
    "atan": (PI * -HALF, PI * HALF),
    "tail": (ONE, ZERO),
    "mills": (1, ZERO),
}


class Limits:
    """The region has t in (0, ε) with ε < 1. A limit is right where all of `needs` hold."""

    def __init__(self, region: Region, t: str) -> None:
        self.region, self.algebra, self.t = region, region.algebra, t
        self.needs: list[Condition] = []
        self._log_t = self.algebra.apply("log", symbol(t))
        self._found: dict[Form, Limit | None] = {}

    def of(self, form: Form) -> Limit | None:
        if self.t not in form.variables:
            return form
        if form not in self._found:
            if len(self._found) > MAX_STEPS:
                raise AlgebraError("the limit is too hard")
            self._found[form] = None
            self._found[form] = self._of_sum(form)
        return self._found[form]

    def _of_sum(self, form: Form) -> Limit | None:
        form = total(self._without_gamma(monomial) * c for monomial, c in form.terms)
        values = [(monomial, c, self._of_product(monomial)) for monomial, c in form.terms]
        tame = total(value * c for _, c, value in values if value is not None)
        wild = Form([(monomial, c) for monomial, c, value in values if value is None])
        if not wild:
            return tame
        rest = self._of_wild(wild)
        return tame + rest if isinstance(rest, Form) else rest

    def _without_gamma(self, monomial: Monomial) -> Form:
        """A product that differs from this one by what tends to 0."""
        moving = [(a, e) for a, e in monomial if self.t in a.variables]
        a, e = moving[0] if len(moving) == 1 else (None, 0)
        if a is None or a.op != "psi" or e != 1 or self.of(a.args[0]) != 1:
            return term(1, monomial)
        line, v = positive_line(), symbol("v")
        main = stirling(v, line)
        for _ in range(a.value):
            main = derivative(main, "v", line)
        return term(1, [*monomial, (a, -1)]) * self.algebra.rewrite(main, {v.atoms[0]: a.args[0]})

    def _of_wild(self, form: Form) -> Limit | None:
        """Multiply by a product that tends to 0, and see what remains."""
        scales = [
            term(1, [(a, -e) for a, e in monomial if self._of_product(((a, e),)) in extremes])
            for extremes in ((None, ZERO), (None,))
            for monomial, _ in form.terms
        ]
        for scale in dict.fromkeys(scales):
            side = self.region.sign(scale)
            if side not in (POSITIVE, NEGATIVE) or self._of_product(scale.terms[0][0]) != ZERO:
                continue
            scale *= min(side)
            scaled = form * scale
            if any(self._of_product(m) is None for m, _ in scaled.terms):
                continue
            value = self.of(scaled)
            if not isinstance(value, Form):
                continue
            is_tame = all(isinstance(self._of_atom(a), Form) for a in scaled.all_atoms)
            if is_tame and is_zero(value) and scale.atoms == symbol(self.t).atoms:  # l'Hôpital
                self.needs += conditions(scaled, self.t)
                top, bottom = (derivative(f, self.t, self.algebra) for f in (scaled, scale))
                return self.of(self.algebra.divide(top, bottom))
            if (signs := self.region.sign(value)) in (POSITIVE, NEGATIVE):
                return min(signs)
        return None

    def _of_product(self, monomial: Monomial) -> Form | None:
        """A finite limit."""
        product = ONE
        for a, e in monomial:
            value = self._of_atom(a)
            if isinstance(value, int) and e < 0:
                product = ZERO
            elif isinstance(value, Form) and (e > 0 or not is_zero(value)):
                self.needs += power_domain(value, e) if self.t in a.variables else []
                product *= self.algebra.power(value, e)
            else:
                return ZERO if self._vanishes(monomial) else None
        return product

    def _vanishes(self, monomial: Monomial) -> bool:
        """A positive power of t outweighs every power of log t, and every bounded factor."""
        logarithm = ZERO
        for a, e in monomial:
            value = self._of_atom(a)
            if a.form == symbol(self.t):
                logarithm += self._log_t * e
            elif a.op == "exp" and not (isinstance(value, Form) and value):
                logarithm += a.args[0] * e
            elif a.op == "tail" and e > 0 and self.of(a.args[0]) == 1:
                logarithm -= a.args[0] * a.args[0] * HALF * e  # Q(u) ≤ exp(−u²/2)
            elif isinstance(value, Form) and (e > 0 or not is_zero(value)):
                self.needs += power_domain(value, e) if self.t in a.variables else []
            elif not (a.op in ("sin", "cos") and e > 0) and not self._is_slow(a):
                return False
        power = self.of(self.algebra.divide(logarithm, self._log_t))
        return self.region.sign(power) == POSITIVE if isinstance(power, Form) else power == 1

    def _is_slow(self, a: Atom) -> bool:
        return (a.args[0] if a.op == "base" else a.form) in (self._log_t, -self._log_t)

    def _of_atom(self, a: Atom) -> Limit | None:
        if self.t not in a.variables or not a.args:
            return ZERO if self.t in a.variables else a.form
        value = self.of(a.args[0]) if a.op in (*_CONTINUOUS, "psi") else None
        if not isinstance(value, Form):
            return None if value is None else _AT_INFINITY.get(a.op, (None, None))[value > 0]
        if a.op in ("log", "psi", "quantile") and is_zero(value):
            return {"log": -1, "quantile": 1}.get(a.op)
        self.needs += domain(a.op, (value,))
        return self.algebra.apply(a.op, value, value=a.value)
