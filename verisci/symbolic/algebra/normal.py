"""The normal forms of the Gaussian, trigonometric and gamma functions."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from flint import fmpq

from verisci.symbolic.algebra.elementary import Elementary
from verisci.symbolic.algebra.factoring import cancel
from verisci.symbolic.algebra.forms import (
    HALF,
    NONNEGATIVE,
    ONE,
    PI,
    POSITIVE,
    ZERO,
    Atom,
    Form,
    atom,
    lift,
    term,
)
from verisci.symbolic.algebra.work import AlgebraError

MAX_GAMMA_SHIFT = 12
MAX_FACTORIAL = 2_000
# The square of the sine of each of these multiples of π.
_SINES = {(0, 1): (0, 1), (1, 6): (1, 4), (1, 4): (1, 2), (1, 3): (3, 4), (1, 2): (1, 1)}


class Algebra(Elementary):
    """Every function of the language."""

    def _is_reflected(self, u: Form) -> bool:
        """Whether a symmetric function is better written at −u."""
        signs = self.sign(u)
        return -1 in signs and (1 not in signs or u.leads_negative)

    def _tail(self, u: Form) -> Form:
        u = cancel(u)
        for side in (1, -1):
            if (inner := (u * side).lone_atom) is not None and inner.op == "quantile":
                return inner.args[0] if side == 1 else 1 - inner.args[0]
        if self._is_reflected(u):
            return 1 - atom("tail", -u).form
        return atom("tail", u).form if u else lift(HALF)

    def _quantile(self, p: Form) -> Form:
        p, complement = cancel(p), cancel(1 - p)
        for side, area in ((1, p), (-1, complement)):
            if (inner := area.lone_atom) is not None and inner.op == "tail":
                return inner.args[0] * side
        if self._is_reflected(lead := cancel(complement - p)):
            return -atom("quantile", complement).form
        return atom("quantile", p).form if lead else ZERO

    def density(self, u: Form) -> Form:
        return self.apply("exp", u * u * -HALF) * self.power(PI * 2, -HALF)

    def _mills(self, u: Form) -> Form:
        return atom("mills", cancel(u)).form if u else self.power(PI * HALF, HALF)

    def _sin(self, u: Form) -> Form:
        u = cancel(u)
        periods = (u * term(HALF, [(PI.atoms[0], -1)])).terms
        u -= Form([item for item in periods if self.is_whole(Form([item]))]) * PI * 2
        turns = u.coefficient(PI.terms[0][0])
        rest = u - PI * turns
        if rest.leads_negative:
            return -self._sin(-u)
        quarters = int((2 * turns).floor())
        turns -= fmpq(quarters, 2)
        op, side = "cos" if quarters % 2 else "sin", -1 if quarters % 4 > 1 else 1
        if not rest:
            turns = fmpq(1, 2) - turns if op == "cos" else turns
            if square := _SINES.get((int(turns.p), int(turns.q))):
                return self.power(lift(Fraction(*square)), HALF) * side
            return atom("sin", PI * turns).form * side
        if not turns and (inner := rest.lone_atom) is not None and inner.op in ("asin", "atan"):
            v = inner.args[0]
            if inner.op == "asin":
                return (v if op == "sin" else self.power(1 - v * v, HALF)) * side
            return (v if op == "sin" else ONE) * self.power(1 + v * v, -HALF) * side
        return atom(op, rest + PI * turns).form * side

    def _cos(self, u: Form) -> Form:
        return self._sin(u + PI * HALF)

    def _asin(self, u: Form) -> Form:
        return self._angle("asin", u, lambda square: square)

    def _atan(self, u: Form) -> Form:
        return self._angle("atan", u, lambda square: square / (1 + square))

    def _angle(self, op: str, u: Form, sine_squared: Callable[[fmpq], fmpq]) -> Form:
        u = cancel(u)
        side = -1 if self._is_reflected(u) else 1
        u *= side
        square = (u * u).rational if len(u.terms) <= 1 else None
        if square is not None and square >= 0 and self.sign(u) <= NONNEGATIVE:
            for turns, known in _SINES.items():
                if sine_squared(square) == fmpq(*known):
                    return PI * Fraction(*turns) * side
        return atom(op, u).form * side

    def _gamma(self, u: Form) -> Form:
        if self.sign(u) == POSITIVE:
            return self.apply("exp", self.apply("psi", u, value=0))
        if self.sign(u + MAX_GAMMA_SHIFT) == POSITIVE:
            return self.divide(self._gamma(u + 1), u)
        return atom("gamma", u).form

    def _psi(self, u: Form, order: int) -> Form:
        u = cancel(u)
        value = u.rational
        if value is not None and value <= 0:
            raise AlgebraError("log Γ needs a positive argument")
        if order == 0 and value is not None and value.q <= 2 and value <= MAX_FACTORIAL:
            n = int(value.floor())
            if value.q == 1:
                return self.apply("log", lift(factorial(n - 1)))
            ratio = fmpq(factorial(2 * n), 4**n * factorial(n))
            return self.apply("log", self.power(PI, HALF) * ratio)
        if order == 1 and value == fmpq(1, 2):
            return self._psi(ONE, 1) - self.apply("log", lift(4))
        if order == 2 and value in (1, fmpq(1, 2)):
            return PI * PI * Fraction(1, 6 if value == 1 else 2)
        whole = atom("psi", u, value=order)
        is_plain = not u.variables and not any(a.op == "base" for a in u.atoms)
        return self.shifted(whole) if is_plain else whole.form

    def shifted(self, psi: Atom) -> Form:
        """Γ(u + 1) = uΓ(u) brings the argument's constant term into (0, 1]."""
        u, order, rest = psi.args[0], psi.value, ZERO
        while -MAX_GAMMA_SHIFT < u.coefficient(()) <= 0:
            u, rest = u + 1, rest - self.log_derivative(u, order)
        while 1 < u.coefficient(()) <= MAX_GAMMA_SHIFT and self.sign(u - 1) == POSITIVE:
            u, rest = u - 1, rest + self.log_derivative(u - 1, order)
        return psi.form if u == psi.args[0] else self.apply("psi", u, value=order) + rest

    def log_derivative(self, u: Form, order: int) -> Form:
        if order == 0:
            return self.apply("log", u)
        return self.power(u, -order) * (factorial(order - 1) * (1 if order % 2 else -1))
