"""Powers, logarithms and corners, with the identities that give equal values one spelling."""

from collections.abc import Callable, Mapping
from typing import Any

from flint import fmpq

from verisci.symbolic.algebra.factoring import cancel, factor, is_zero, prime_powers
from verisci.symbolic.algebra.forms import (
    MAX_EXPANDED_POWER,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    ONE,
    POSITIVE,
    ZERO,
    Atom,
    Exponent,
    Form,
    Signs,
    atom,
    exponent_of,
    lift,
    product_of,
    rational_power,
    term,
    total,
    whole_power,
)
from verisci.symbolic.algebra.work import AlgebraError

Powers = list[tuple[Atom, Exponent]]


class Elementary:
    """The identities that hold in one region.

    `oracle` gives the signs that a form may take there, at the points where it has a value.
    `integers` names the variables that take only whole values.
    """

    def __init__(
        self, oracle: Callable[[Form], Signs], integers: frozenset[str] = frozenset()
    ) -> None:
        self._oracle, self._integers = oracle, integers
        self._applied: dict[tuple[Any, ...], Form] = {}

    def sign(self, form: Form) -> Signs:
        if (value := form.rational) is not None:
            return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL
        if (a := form.lone_atom) is not None and a.op in ("pi", "exp", "tail", "mills"):
            return POSITIVE
        return self._oracle(form)

    def is_whole(self, form: Form) -> bool:
        return all(
            c.q == 1 and all(self._is_whole_power(a, e) for a, e in monomial)
            for monomial, c in form.terms
        )

    def _is_whole_power(self, a: Atom, e: Exponent) -> bool:
        whole = a.op == "floor" or (a.op == "var" and a.value in self._integers)
        return whole and e.denominator == 1 and e > 0

    def apply(self, op: str, *args: Form, value: Any = None) -> Form:
        key = (op, args, value)
        if key not in self._applied:
            rule = getattr(self, f"_{op}")
            self._applied[key] = rule(*args) if value is None else rule(*args, value)
        return self._applied[key]

    def rewrite(self, form: Form, replacements: Mapping[Atom, Form] | None = None) -> Form:
        """Replace atoms, all at the same time, and bring the result to this region's spelling."""
        done = dict(replacements or {})

        def of_atom(a: Atom) -> Form:
            if a not in done:
                if a.op == "if":
                    test, yes, no = a.args
                    done[a] = self.choose(go(test), a.value, lambda: go(yes), lambda: go(no))
                else:
                    done[a] = (
                        self.apply(a.op, *map(go, a.args), value=a.value) if a.args else a.form
                    )
            return done[a]

        def go(part: Form) -> Form:
            return total(
                product_of(c, [self.power(of_atom(a), e) for a, e in monomial])
                for monomial, c in part.terms
            )

        return go(form)

    def choose(
        self, test: Form, signs: tuple[int, ...], yes: Callable[[], Form], no: Callable[[], Form]
    ) -> Form:
        """A branch that is never taken is never built, as it may have no value."""
        possible = NULL if is_zero(test) else self.sign(test)
        if possible.issubset(signs):
            return yes()
        if possible.isdisjoint(signs):
            return no()
        return atom("if", test, yes(), no(), value=signs).form

    def divide(self, top: Form, bottom: Form) -> Form:
        return top * self.power(bottom, -1)

    def power(self, form: Form, q: Exponent) -> Form:
        if q in (0, 1):
            return form if q else ONE
        return self.apply("power", form, value=q)

    def _power(self, form: Form, q: Exponent) -> Form:
        if q.denominator == 1 and 0 < q <= MAX_EXPANDED_POWER and len(form.terms) > 1:
            return whole_power(form, int(q))
        c, powers = self.oriented(form)
        if not c:
            if q < 0:
                raise AlgebraError("division by zero")
            return ZERO
        if q.denominator == 1:
            return term(rational_power(c, int(q)), [(a, e * q) for a, e in powers])
        c, powers = self._nonnegative_factors(c, _with_exponentials_inside(powers))
        primes = [(atom("base", lift(p)), k) for p, k in prime_powers(c)]
        return term(1, [(a, e * q) for a, e in primes + powers])

    def oriented(self, form: Form) -> tuple[fmpq, Powers]:
        """The factors, with each sum that is known to be negative turned round."""
        c, powers = factor(form)
        turned = []
        for a, e in powers:
            if a.op == "base" and e.denominator == 1 and self.sign(a.form) <= NONPOSITIVE:
                c, a = -c if e % 2 else c, _negated(a)
            turned.append((a, e))
        return c, turned

    def _nonnegative_factors(self, c: fmpq, powers: Powers) -> tuple[fmpq, Powers]:
        """The same product, with no factor negative at any point where the product is not."""
        strict: Powers = []
        weak: Powers = []
        unknown: Powers = []
        for a, e in powers:
            signs = self.sign(a.form)
            if e.denominator != 1:
                signs &= NONNEGATIVE
            elif signs <= NONPOSITIVE:
                c, a, signs = -c if e % 2 else c, _negated(a), frozenset(-s for s in signs)
            elif -1 in signs and e % 2 == 0:
                a, signs = atom("max", *sorted([a.form, -a.form], key=_terms)), NONNEGATIVE
            if -1 in signs:
                unknown.append((a, e))
            else:
                (weak if 0 in signs and e > 0 else strict).append((a, e))
        if not unknown and c > 0:
            return c, strict + weak
        # Where a weak factor is 0, the product says nothing of the others' signs.
        if len(unknown) == 1 and not weak:
            a, e = unknown[0]
            return abs(c), [*strict, (a if c > 0 else _negated(a), e)]
        return abs(c), [*strict, (atom("base", term(c / abs(c), unknown + weak)), 1)]

    def _base(self, u: Form) -> Form:
        return u

    def _exp(self, u: Form) -> Form:
        product = ONE
        for monomial, c in u.terms:
            part = Form([(monomial, fmpq(1))])
            inner = part.lone_atom
            base = inner.args[0] if inner is not None and inner.op == "log" else None
            product *= self.power(atom("exp", part).form if base is None else base, exponent_of(c))
        return product

    def _log(self, u: Form) -> Form:
        c, powers = self.oriented(u)
        if not c:
            raise AlgebraError("the logarithm of zero")
        c, powers = self._nonnegative_factors(c, powers)
        parts = [atom("log", lift(p)).form * k for p, k in prime_powers(c)]
        parts += [(a.args[0] if a.op == "exp" else atom("log", a.form).form) * e for a, e in powers]
        return total(parts)

    def _pow(self, base: Form, exponent: Form) -> Form:
        if (q := cancel(exponent).rational) is not None:
            return self.power(base, exponent_of(q))
        if self.sign(base) == POSITIVE:
            return self.apply("exp", exponent * self.apply("log", base))
        if self.sign(base) == NULL and self.sign(exponent) == POSITIVE:
            return ZERO
        return atom("pow", base, exponent).form

    def _max(self, a: Form, b: Form) -> Form:
        signs = NULL if is_zero(a - b) else self.sign(a - b)
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
            return a if signs <= NONNEGATIVE else b
        return atom("max", *sorted([a, b], key=_terms)).form

    def _floor(self, u: Form) -> Form:
        u = cancel(u)
        if (value := u.rational) is not None:
            return lift(value.floor())
        whole = Form([item for item in u.terms if self.is_whole(Form([item]))])
        if whole:
            return whole + self.apply("floor", u - whole)
        return atom("floor", u).form


def _with_exponentials_inside(powers: Powers) -> Powers:
    """Factoring makes exp(−u)(exp(u) − 1) of 1 − exp(−u), which is easier to enclose."""
    sums = [p for p in powers if p[0].op == "base" and any(b.op == "exp" for b in p[0].form.atoms)]
    if not sums or any(e != 1 for _, e in sums):
        return powers
    inside = sums + [(a, e) for a, e in powers if a.op == "exp" and e < 0]
    return [(atom("base", term(1, inside)), 1), *[p for p in powers if p not in inside]]


def _negated(a: Atom) -> Atom:
    opposite = -(a.args[0] if a.op == "base" else a.form)
    return opposite.lone_atom or atom("base", opposite)


def _terms(form: Form) -> Any:
    return form.terms
