"""Read a sympy expression into a tree. Built under `sympy.evaluate(False)`, it stays as printed."""

from fractions import Fraction
from functools import reduce
from typing import Any

import sympy

from verisci.errors import InputError
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.sympy_functions import Embedded
from verisci.symbolic.tree import PI, E, Expr, all_of, compare, node, number, variable

_OPS = {function.name_in("sympy"): name for name, function in FUNCTIONS.items()}
_OPS |= {"Max": "max", "Min": "min", "Or": "or"}
_HALF, _MINUS_ONE = number(Fraction(1, 2)), number(-1)


def from_sympy(expr: Any) -> Expr:
    if isinstance(expr, Expr):
        return expr
    try:
        # Strict, because sympify would run a string as code.
        return _read(sympy.sympify(expr, strict=True))
    except sympy.SympifyError:
        raise InputError(f"expected a sympy expression, got {type(expr).__name__}") from None


def _read(expr: Any) -> Expr:
    if isinstance(expr, Embedded):
        return expr.tree
    if expr.is_Symbol:
        return variable(expr.name)
    if expr.is_Rational:
        return number(Fraction(expr.p, expr.q))
    if expr.is_Float:
        return number(Fraction(repr(float(expr)) if expr._prec == 53 else str(expr)))
    if expr is sympy.pi or expr is sympy.E:
        return PI if expr is sympy.pi else E
    if isinstance(expr, sympy.Piecewise):
        *cases, (otherwise, always) = expr.args
        if always is not sympy.true:
            raise InputError("a Piecewise needs a last branch whose condition is True")
        return node(
            "piecewise", *[_read(part) for case in cases for part in case], _read(otherwise)
        )
    args = [_read(arg) for arg in expr.args]
    name = type(expr).__name__
    if expr.is_Add:
        return reduce(_add, args)
    if expr.is_Mul:
        return reduce(_multiply, args)
    if expr.is_Pow:
        base, exponent = args
        if exponent is _HALF:
            return node("sqrt", base)
        return 1 / base if exponent is _MINUS_ONE else base**exponent
    if expr.is_Relational:
        return compare(args[0], expr.rel_op, args[1])
    if name == "And":
        return all_of(args)
    if name == "factorial":
        return node("gamma", args[0] + 1)
    if name == "log" and len(args) == 2:
        return node("log", args[0]) / node("log", args[1])
    if name not in _OPS or isinstance(expr, sympy.core.function.AppliedUndef):
        raise InputError(f"sympy's {name} is not part of the expression language")
    return node(_OPS[name], *args)


def _without_minus(term: Expr) -> Expr | None:
    if term.op == "neg":
        return term.args[0]
    if term.op == "num":
        return number(-term.value) if term.value < 0 else None
    if term.op in ("mul", "div") and (first := _without_minus(term.args[0])):
        return term.with_args([first, term.args[1]])
    return None


def _add(total: Expr, term: Expr) -> Expr:
    positive = _without_minus(term)
    return total + term if positive is None else total - positive


def _multiply(product: Expr, factor: Expr) -> Expr:
    if product is _MINUS_ONE and not (factor.op == "div" and factor.args[0] is number(1)):
        return -factor
    if factor.op == "div" and factor.args[0] is number(1):
        return product / factor.args[1]
    return product * factor
