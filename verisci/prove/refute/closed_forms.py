"""Guess the exact constant that a long approximation stands for."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import arb, fmpq, fmpz_mat

from verisci.errors import InputError, UndecidedError
from verisci.numeric.balls import enclose
from verisci.numeric.sampler.scales import Mark
from verisci.prove.refute.axis import constants_in
from verisci.symbolic.tree import PI, E, Expr, node, number, walk

_TRUSTED_BITS = 110
# A relation is believed if its coefficients hold far fewer bits than it matches.
_MOST_RELATION_BITS = 64
_INVERSES = {"exp": "log", "log": "exp", "sin": "asin", "tan": "atan", "Phi": "Phi_inv"}
_INVERSES |= {"Phi_inv": "Phi", "cosh": "acosh", "expm1": "log1p"}


def closed_form(size: fmpq, claim: Expr) -> Mark | None:
    """A rational, a surd or a simple expression in pi, e and the claim's own constants."""
    if abs(size) * 2**_TRUSTED_BITS < 1:
        return Mark.of(fmpq(0))
    if size.height_bits() > 4000:
        return None
    for guess in _guesses(Mark.of(size).tree, claim):
        value = _value(guess)
        if value is not None and abs(value / size - 1) < arb(2) ** (20 - _TRUSTED_BITS):
            exact = guess.op == "num"
            return Mark(guess, fmpq(*guess.value.as_integer_ratio()) if exact else size, exact)
    return None


def _guesses(x: Expr, claim: Expr) -> Iterator[Expr]:
    used = {part.op for part in walk(claim)}
    views: list[tuple[Expr, Callable[[Expr], Expr]]] = [(x, lambda y: y)]
    views += [(1 / x, lambda y: 1 / y), (x * x, lambda y: node("sqrt", y))]
    views += [(x * x, lambda y: -node("sqrt", y)), (x**3, lambda y: y ** Fraction(1, 3))]
    for name, inverse in _INVERSES.items():
        if name in used or name in ("exp", "log"):
            views.append((node(name, x), _applying(inverse)))
    own = [c for c in constants_in(claim) if c.op != "num"]
    for base in (None, *dict.fromkeys([PI, E, *own])):
        for view, undo in views:
            if found := _relation([view, number(1), base] if base else [view, number(1)]):
                yield undo(_linear(found, base))
        if base is None and (found := _relation([x * x, x, number(1)])):
            a, b, c = found
            root = node("sqrt", b * b - 4 * a * c)
            yield from (_linear([2 * a, b, side], root) for side in (1, -1))


def _applying(name: str) -> Callable[[Expr], Expr]:
    return lambda y: node(name, y)


def _linear(relation: list[int], base: Expr | None) -> Expr:
    """The y for which relation · (y, 1, base) is 0."""
    constant = Fraction(-relation[1], relation[0])
    if base is None or not relation[2]:
        return number(constant)
    factor = Fraction(-relation[2], relation[0])
    top, bottom = abs(factor.numerator) if constant else factor.numerator, factor.denominator
    term = base if top == 1 else -base if top == -1 else top * base
    term = term if bottom == 1 else term / bottom
    return term if not constant else constant + term if factor > 0 else constant - term


def _relation(trees: list[Expr]) -> list[int] | None:
    """Small whole coefficients, the first not 0, under which the values add up to nearly 0."""
    values = [value for value in map(_value, trees) if value is not None and abs(value) < 2**64]
    if len(values) < len(trees):
        return None
    scaled = [(value * 2**_TRUSTED_BITS).mid().floor().unique_fmpz() for value in values]
    rows = [[int(i == j) for j in range(len(trees))] + [whole] for i, whole in enumerate(scaled)]
    *found, _ = map(int, fmpz_mat(rows).lll().tolist()[0])
    small = sum(n.bit_length() for n in found) <= _MOST_RELATION_BITS
    return found if small and found[0] else None


def _value(tree: Expr) -> arb | None:
    try:
        return arb(enclose(tree, {}, 2 * _TRUSTED_BITS))
    except (InputError, UndecidedError):
        return None
