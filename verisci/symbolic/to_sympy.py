"""Write a tree as an ordinary sympy expression, with plain symbols and formulas written out."""

import operator
from typing import Any

import sympy
from sympy.codegen import cfunctions

from verisci.symbolic import sympy_functions
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.tree import Expr, fold, inline

_BUILDERS: dict[str, Any] = {
    "pi": lambda: sympy.pi,
    "e": lambda: sympy.E,
    "neg": operator.neg,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "max": sympy.Max,
    "min": sympy.Min,
    "and": sympy.And,
    "or": sympy.Or,
    "integer": lambda x: sympy.Eq(x, sympy.floor(x)),
    "piecewise": lambda *a: sympy.Piecewise(*zip(a[::2], [*a[1::2], True], strict=True)),
}


def to_sympy(tree: Expr) -> Any:
    return fold(inline(tree), _build)


def _build(part: Expr, args: list[Any]) -> Any:
    if part.op == "num":
        return sympy.Rational(*part.value.as_integer_ratio())
    if part.op == "var":
        return sympy.Symbol(part.value)
    if part.op == "compare":
        return sympy.Rel(*args, part.value)
    if part.op in _BUILDERS:
        return _BUILDERS[part.op](*args)
    name = FUNCTIONS[part.op].name_in("sympy")
    home = next(home for home in (sympy_functions, sympy, cfunctions) if hasattr(home, name))
    return getattr(home, name)(*args)
