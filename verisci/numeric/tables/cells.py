"""The text of one cell, or the reason that it has none."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from flint import arb, fmpq, fmpz

from verisci.errors import DomainError, LimitError, UndecidedError
from verisci.numeric.arithmetic import Arithmetic, Value
from verisci.numeric.axes import exact_text
from verisci.numeric.balls import ARB
from verisci.numeric.evaluate import arithmetic_of, rounded, settle
from verisci.numeric.point import Point
from verisci.numeric.rounding import Rounding, decimal_text
from verisci.symbolic.tree import Expr

# Enough that the cancellation in ordinary formulas rarely calls for a second try.
SPARE_BITS = 24
_MOST_SHARED = 50_000

Kind = Literal["undefined", "undecided", "unverified", "mismatched"]


class Problem(NamedTuple):
    kind: Kind
    reason: str


class Careful:
    """Settles cells one at a time, sharing what it can between them."""

    def __init__(self, rounding: Rounding, engine: str = "ball") -> None:
        self.rounding, self.engine = rounding, engine
        self._shared: dict[Any, Any] = {}

    def text(self, tree: Expr, values: Mapping[str, Expr], *, exact: bool = False) -> str | Problem:
        """With `exact`, a rational value is written in full."""
        arithmetic = arithmetic_of(self.engine)
        if len(self._shared) > _MOST_SHARED:
            self._shared.clear()
        try:
            try:
                with arithmetic.precision(self.rounding.bits + 3 * SPARE_BITS):
                    value = _SharingPoint(arithmetic, values, self._shared).value(tree)
                    if exact and type(value) is fmpq:
                        return exact_text(value)
                    return self.rounding.apply(arithmetic, value).text
            except UndecidedError:
                if exact and type(value := settle(lambda at: at.value(tree), tree, values)) is fmpq:
                    return exact_text(value)
                return rounded(tree, values, self.rounding, self.engine).text
        except DomainError as error:
            # Without the values, which the row shows, one note serves many rows.
            return Problem("undefined", str(error).partition(", but ")[0])
        except (UndecidedError, LimitError) as error:
            return Problem("undecided", f"undecided, as {error}")


class _SharingPoint(Point):
    """Looks up what another point with the same values of a subexpression's names has found."""

    def __init__(self, arithmetic: Arithmetic, values: Mapping[str, Expr], shared: dict[Any, Any]):
        self._shared = shared
        super().__init__(arithmetic, values)

    def _key(self, tree: Expr) -> tuple[Expr, ...]:
        return (tree, *[self.values[name] for name in tree.variables])

    def value(self, tree: Expr) -> Value:
        found = self.known.get(tree)
        if found is None:
            key = self._key(tree)
            found = self._shared.get(key)
            if found is None:
                found = self._shared[key] = super().value(tree)
            self.known[tree] = found
        return found

    def holds(self, condition: Expr) -> bool:
        key = self._key(condition)
        if key not in self._shared:
            self._shared[key] = super().holds(condition)
        return bool(self._shared[key])


def quick_rounder(rounding: Rounding) -> Callable[[Any], str | None]:
    """Rounds a ball or rational, or gives None if in doubt. Use it at one working precision."""
    digits, up = rounding.digits, rounding.direction == "up"
    least, limit = fmpz(10) ** max(digits - 1, 0), fmpz(10) ** digits
    # The blur puts exact ties in doubt, so that `Rounding` decides them.
    shift = arb(0.5 if rounding.direction == "nearest" else 0, 2.0**-60)

    @lru_cache(maxsize=1024)
    def power(exponent: int) -> arb:
        return arb(10) ** exponent

    def text(value: Any) -> str | None:
        ball = value if type(value) is arb else arb(value)
        size = abs(float(ball))
        if 1e-300 < size < 1e300:
            scale = -digits if rounding.fixed else math.floor(math.log10(size)) - digits + 1
            scaled = ball * power(-scale) + shift
            whole = (scaled.ceil() if up else scaled.floor()).unique_fmpz()
            # The scale is a guess, which holds if the number of digits is right.
            if whole is not None and (rounding.fixed or least < abs(whole) < limit):
                return decimal_text(whole, scale, fixed=rounding.fixed)
        if not ball.is_finite():
            return None
        try:
            return rounding.apply(ARB, value).text
        except (UndecidedError, LimitError):
            return None

    return text
