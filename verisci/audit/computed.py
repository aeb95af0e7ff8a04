"""Quantities with no closed form, and the evaluation of trees that may use them."""

import numbers
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from flint import arb, fmpq

from verisci.errors import InputError, LimitError, UndecidedError, excerpt
from verisci.numeric.balls import ARB
from verisci.numeric.evaluate import settle
from verisci.numeric.point import Point
from verisci.symbolic.definition import Definition, Parameter
from verisci.symbolic.text import to_text
from verisci.symbolic.tree import Expr, node, substitute, variable, walk

T = TypeVar("T")
DIGITS = 24
_GLANCE_BITS = (128, 1280)


class _Routine(NamedTuple):
    function: Callable[..., Any]
    parameters: tuple[str, ...]


class Computed(Definition):
    """A Python function that claims use by name, like a formula.

    `function(digits=, engine=, **values)` returns an `mpmath.mpf` that is right to `digits`, or an
    exact Fraction. Each value is a Fraction or, if it is irrational, an expression as text.
    """

    def __init__(
        self,
        name: str,
        function: Callable[..., Any],
        parameters: Iterable[Parameter | str],
        *,
        ref: str = "",
        symbol: str = "",
        summary: str = "",
    ) -> None:
        declared = tuple(map(Parameter.of, parameters))
        names = tuple(parameter.name for parameter in declared)
        body = node("computed", *map(variable, names), value=_Routine(function, names))
        super().__init__(name, body, declared, ref=ref, symbol=symbol, summary=summary)


def is_closed_form(*trees: Expr) -> bool:
    return all(part.op != "computed" for part in walk(*trees))


def ask(
    question: Callable[[Point], T],
    tree: Expr,
    values: Mapping[str, Expr],
    engine: str = "ball",
    max_bits: int | None = None,
) -> T:
    """`settle`, for trees that may use a `Computed`."""

    def with_routines(at: Point) -> T:
        return question(_PointWithRoutines(at.arithmetic, values, at.settled))

    # The values may use a routine too, so `settle` sees them only to choose its precisions.
    return settle(with_routines, node("and", tree, *values.values()), {}, engine, max_bits=max_bits)


def glance(question: Callable[[Point], T], values: Mapping[str, Expr]) -> T | None:
    """The answer that balls alone give at modest precision: cheap, where a tie would be dear."""
    for bits in _GLANCE_BITS:
        with ARB.precision(bits), suppress(UndecidedError, LimitError):
            return question(_PointWithRoutines(ARB, values))
    return None


class _PointWithRoutines(Point):
    def value(self, tree: Expr) -> Any:
        if tree.op == "computed" and tree not in self.known:
            arguments = tuple(map(self._argument, tree.args))
            engine = "ball" if self.arithmetic is ARB else "mpmath"
            self.known[tree] = self._enclosure(_call(tree.value, engine, arguments))
        return super().value(tree)

    def _argument(self, tree: Expr) -> Fraction | str:
        value = self.value(tree)
        if type(value) is fmpq:
            return Fraction(int(value.p), int(value.q))
        return to_text(substitute(tree, self.values), expand=True)

    def _enclosure(self, result: Any) -> Any:
        if isinstance(result, numbers.Rational):
            return fmpq(int(result.numerator), int(result.denominator))
        if not hasattr(result, "_mpf_"):
            raise InputError(f"a Computed must give an mpf or a Fraction: {excerpt(repr(result))}")
        negative, mantissa, exponent, _ = result._mpf_
        if not mantissa:
            if exponent:
                raise UndecidedError("a computed quantity is not finite")
            return fmpq(0)
        if self.arithmetic is ARB:
            centre = arb((-int(mantissa) if negative else int(mantissa), int(exponent)))
            return centre * arb(1, 10.0 ** (1 - DIGITS))
        from verisci.numeric.estimates import Estimate, mp

        return Estimate(mp.mpf(result), abs(mp.mpf(result)) / 10 ** (DIGITS - 1))


@lru_cache(maxsize=1024)
def _call(routine: _Routine, engine: str, arguments: tuple[Fraction | str, ...]) -> Any:
    values = dict(zip(routine.parameters, arguments, strict=True))
    return routine.function(digits=DIGITS, engine=engine, **values)
