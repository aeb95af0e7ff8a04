"""Answer a question about a point, raising the precision until the answer is certain."""

import math
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import TypeVar

from flint import fmpq

from verisci.errors import InputError, UndecidedError
from verisci.numeric.arithmetic import Arithmetic
from verisci.numeric.balls import ARB
from verisci.numeric.point import Point
from verisci.numeric.rounding import Rounded, Rounding
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.tree import Expr, number, walk

T = TypeVar("T")
Values = Mapping[str, Expr]
NO_VALUES: Values = MappingProxyType({})
_FIRST_BITS = 96
_DEFAULT_ROUNDING = Rounding()


def arithmetic_of(engine: str) -> Arithmetic:
    if engine == "ball":
        return ARB
    if engine == "mpmath":
        from verisci.numeric.estimates import MPMATH

        return MPMATH
    raise InputError(f"the engine must be 'ball' or 'mpmath', not {engine!r}")


def sign(
    tree: Expr, values: Values = NO_VALUES, engine: str = "ball", *, max_bits: int | None = None
) -> int:
    zero = number(0)
    return settle(lambda at: at.order(tree, zero), tree, values, engine, max_bits=max_bits)


def holds(
    condition: Expr,
    values: Values = NO_VALUES,
    engine: str = "ball",
    *,
    max_bits: int | None = None,
) -> bool:
    return settle(lambda at: at.holds(condition), condition, values, engine, max_bits=max_bits)


def rounded(
    tree: Expr,
    values: Values = NO_VALUES,
    rounding: Rounding = _DEFAULT_ROUNDING,
    engine: str = "ball",
) -> Rounded:
    def question(at: Point) -> Rounded:
        value = at.value(tree)
        try:
            return rounding.apply(at.arithmetic, value)
        except UndecidedError:
            if not at.settle(tree):
                raise
            return rounding.apply(at.arithmetic, at.value(tree))

    return settle(question, tree, values, engine, rounding.bits)


def settle(
    question: Callable[[Point], T],
    tree: Expr,
    values: Values = NO_VALUES,
    engine: str = "ball",
    bits: int = _FIRST_BITS,
    *,
    max_bits: int | None = None,
) -> T:
    """Ask at rising precisions while the question about the tree raises UndecidedError."""
    arithmetic = arithmetic_of(engine)
    settled: dict[Expr, fmpq | None] | None = None
    for tried in _precisions(arithmetic, [tree, *values.values()], bits, max_bits):
        with arithmetic.precision(tried):
            try:
                return question(Point(arithmetic, values, settled))
            except UndecidedError as error:
                reason = str(error)
        # Exact algebra costs more than a first pass, which is nearly always enough.
        settled = settled or {}
    raise UndecidedError(f"{reason}, even at {int(tried * math.log10(2)):,} digits")


def _precisions(
    arithmetic: Arithmetic, trees: list[Expr], bits: int, max_bits: int | None
) -> Iterator[int]:
    """Doubling, up to a ceiling that depends on the input alone and keeps the last try short."""
    yield bits
    parts = walk(*trees)
    functions = [FUNCTIONS[part.op] for part in parts if part.op in FUNCTIONS]
    spare, most = arithmetic.spare_bits
    if not any(function.costly for function in functions):
        numbers = [n for part in parts if part.op == "num" for n in part.value.as_integer_ratio()]
        spare = min(most, spare + 3 * max((n.bit_length() for n in numbers), default=0))
    ceiling = 2 * bits + spare // math.isqrt(1 + len(functions) // 10)
    ceiling = min(ceiling, max(max_bits or ceiling, 2 * bits))
    while bits < ceiling:
        bits = min(2 * bits, ceiling)
        yield bits
