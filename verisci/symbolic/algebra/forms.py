"""Forms: sums of rational multiples of products of rational powers of atoms.

| Atom's `op`         | Meaning                                                       |
|---------------------|---------------------------------------------------------------|
| var, pi             | the variable named by `value`; π                              |
| base                | its argument, kept whole under a root or in a denominator     |
| exp, log, sin, cos, atan, asin, gamma, floor, max, pow | as in the language         |
| tail, quantile      | Q(u) = Φ(−u), and the inverse of Q                            |
| mills               | Q(u)/φ(u)                                                     |
| psi                 | the derivative of log Γ of order `value` (0 for log Γ), u > 0 |
| if                  | args[1] where the sign of args[0] is in `value`, else args[2] |

A fractional power has a value where its atom is at least 0, and a negative power where its atom
is not 0. Every operation returns a form that has a value, and the right one, wherever the
operation had one. It may have a value in more places.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from hashlib import blake2s
from typing import Any, TypeAlias

from flint import fmpq

from verisci.symbolic.algebra.work import AlgebraError, meter, remembered

Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = "tuple[tuple[Atom, Exponent], ...]"
Scalar: TypeAlias = "int | Fraction | fmpq"
Signs: TypeAlias = frozenset[int]

POSITIVE, NEGATIVE, NULL = frozenset({1}), frozenset({-1}), frozenset({0})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NULL, NEGATIVE | NULL, POSITIVE | NEGATIVE
ANY_SIGN = NONZERO | NULL

MAX_PRODUCTS = 20_000
MAX_TERMS = 2_000
MAX_BITS = 4_000_000
MAX_EXPANDED_POWER = 24
MAX_HEIGHT = 60


class Atom(int):
    """Equal to a digest of its structure, so that it sorts alike in every run and hashes fast."""

    op: str
    args: tuple[Form, ...]
    value: Any
    height: int
    variables: frozenset[str]
    form: Form


@remembered
def atom(op: str, *args: Form, value: Any = None) -> Atom:
    height = 1 + max([a.height for arg in args for a in arg.atoms], default=-1)
    if height > MAX_HEIGHT:
        raise AlgebraError("the expression is nested too deeply")
    spelling = repr((op, value, [arg.spelling(int) for arg in args]))
    made = Atom(height << 256 | int.from_bytes(blake2s(spelling.encode()).digest()))
    made.op, made.args, made.value, made.height = op, args, value, height
    made.variables = frozenset([value] if op == "var" else ()).union(*[a.variables for a in args])
    made.form = term(1, [(made, 1)])
    return made


class Form:
    """Immutable, with its terms in a fixed order."""

    __slots__ = ("_all_atoms", "_atoms", "_hash", "_variables", "terms")

    def __init__(self, terms: Iterable[tuple[Monomial, fmpq]] = ()) -> None:
        merged: dict[Monomial, fmpq] = {}
        for monomial, c in terms:
            merged[monomial] = merged[monomial] + c if monomial in merged else c
        meter.get()(len(merged))
        if len(merged) > MAX_TERMS:
            raise AlgebraError("the expression expands to too many terms")
        self.terms = tuple(sorted([item for item in merged.items() if item[1]]))
        self._atoms: tuple[Atom, ...] | None = None
        self._all_atoms: tuple[Atom, ...] | None = None
        self._variables: frozenset[str] | None = None
        self._hash = 0

    @property
    def atoms(self) -> tuple[Atom, ...]:
        """Those that are not inside another."""
        if self._atoms is None:
            self._atoms = tuple(sorted({a for monomial, _ in self.terms for a, _ in monomial}))
        return self._atoms

    @property
    def all_atoms(self) -> tuple[Atom, ...]:
        """At every depth, inner ones first."""
        if self._all_atoms is None:
            inner = [b for a in self.atoms for arg in a.args for b in arg.all_atoms]
            self._all_atoms = tuple(sorted({*self.atoms, *inner}))
        return self._all_atoms

    @property
    def variables(self) -> frozenset[str]:
        if self._variables is None:
            self._variables = frozenset().union(*[a.variables for a in self.atoms])
        return self._variables

    @property
    def bits(self) -> int:
        return int(max([c.height_bits() for _, c in self.terms], default=0))

    @property
    def rational(self) -> fmpq | None:
        return None if self.terms and self.terms[-1][0] else self.coefficient(())

    @property
    def lone_atom(self) -> Atom | None:
        """The atom that this form is, if it is just one."""
        is_lone = len(self.atoms) == 1 and self.terms == ((((self.atoms[0], 1),), 1),)
        return self.atoms[0] if is_lone else None

    @property
    def leads_negative(self) -> bool:
        """True of exactly one of a form and its negative, unless they are 0."""
        return bool(self.terms and self.terms[-1][1] < 0)

    def spelling(self, name: Callable[[Atom], int]) -> list[Any]:
        """Plain data: each term's coefficient, and its atoms with their exponents."""
        return [[str(c), [[name(a), str(rational(e))] for a, e in m]] for m, c in self.terms]

    def coefficient(self, monomial: Monomial) -> fmpq:
        return next((c for m, c in self.terms if m == monomial), fmpq())

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash(tuple([(m, int(c.p), int(c.q)) for m, c in self.terms]))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __repr__(self) -> str:
        from verisci.symbolic.algebra.trees import to_tree

        return repr(to_tree(self))

    def __add__(self, other: Form | Scalar) -> Form:
        return Form(self.terms + lift(other).terms)

    def __neg__(self) -> Form:
        return Form([(monomial, -c) for monomial, c in self.terms])

    def __sub__(self, other: Form | Scalar) -> Form:
        return Form([*self.terms, *[(monomial, -c) for monomial, c in lift(other).terms]])

    def __rsub__(self, other: Scalar) -> Form:
        return -self + other

    def __mul__(self, other: Form | Scalar) -> Form:
        other = lift(other)
        count, bits = len(self.terms) * len(other.terms), self.bits + other.bits
        if count > MAX_PRODUCTS or bits > MAX_BITS or count * bits > 16 * MAX_BITS:
            raise AlgebraError("the product is too large to expand")
        length = sum([len(form.terms[-1][0]) for form in (self, other) if form])
        meter.get()(count * (1 + length // 4 + bits // 2000))
        products = []
        for left, a in self.terms:
            for right, b in other.terms:
                if left and right:
                    products += _terms(a * b, left + right)
                else:
                    products.append((left or right, a * b))
        return Form(products)

    __radd__, __rmul__ = __add__, __mul__


def rational(value: Scalar) -> fmpq:
    return fmpq(value.numerator, value.denominator) if type(value) is Fraction else fmpq(value)


def exponent_of(value: fmpq) -> Exponent:
    return int(value.p) if value.q == 1 else Fraction(int(value.p), int(value.q))


def lift(value: Form | Scalar) -> Form:
    return value if isinstance(value, Form) else Form([((), rational(value))])


def total(forms: Iterable[Form]) -> Form:
    return Form([item for form in forms for item in form.terms])


def symbol(name: str) -> Form:
    return atom("var", value=name).form


def product_of(c: fmpq, factors: Iterable[Form]) -> Form:
    """Faster than multiplying in turn, as most factors have one term."""
    powers: list[tuple[Atom, Exponent]] = []
    sums = []
    for form in factors:
        if len(form.terms) == 1:
            c, powers = c * form.terms[0][1], [*powers, *form.terms[0][0]]
        else:
            sums.append(form)
        if c.height_bits() > MAX_BITS:
            raise AlgebraError("the product is too large to expand")
    return reduce(Form.__mul__, sums, term(c, powers))


def term(coefficient: Scalar, powers: Iterable[tuple[Atom, Exponent]]) -> Form:
    return Form(_terms(rational(coefficient), powers))


def _terms(c: fmpq, powers: Iterable[tuple[Atom, Exponent]]) -> list[tuple[Monomial, fmpq]]:
    """A product of powers, with the whole part of each small power of a `base` multiplied out."""
    merged: dict[Atom, Exponent] = {}
    for a, e in powers:
        merged[a] = merged[a] + e if a in merged else e
    kept, expanded = [], []
    for a, e in sorted(merged.items()):
        if a.op == "base" and (whole := e // 1) and abs(whole) <= MAX_EXPANDED_POWER:
            if value := a.args[0].rational:
                c, e = c * rational_power(value, whole), e - whole
            elif whole > 0:
                expanded.append(whole_power(a.args[0], whole))
                e -= whole
        if e:
            kept.append((a, e.numerator if e.denominator == 1 else e))
    result = [(tuple(kept), c)]
    for factor in expanded:
        result = list((Form(result) * factor).terms)
    return result


def rational_power(value: fmpq, n: int) -> fmpq:
    if abs(value) == 1:
        return value ** (n % 2)
    if value.height_bits() * abs(n) > MAX_BITS:
        raise AlgebraError("the power is too large to compute exactly")
    return value**n


@remembered
def whole_power(form: Form, n: int) -> Form:
    return form if n == 1 else whole_power(form, n - 1) * form if n else ONE


ZERO, ONE, HALF, PI = Form(), lift(1), Fraction(1, 2), atom("pi").form
