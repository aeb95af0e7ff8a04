"""Checked, exact values of the parameters, and the formulas that a method makes of them."""

import math
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from typing import Any

from verisci.errors import InputError, excerpt, suggestion
from verisci.numeric.binding import bind
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import Values, holds, rounded, settle
from verisci.numeric.grid import plain
from verisci.numeric.point import Point
from verisci.numeric.rounding import Rounding
from verisci.sparse.engine import float_of
from verisci.sparse.operating import catalogue as operating
from verisci.symbolic.parser import parse_condition, parse_expression
from verisci.symbolic.tree import Expr, all_of, compare, number, variable

# A constant tree for each name. Typed loosely, so that it can be passed on as keywords.
Setting = dict[str, Any]
NAMES = ("d", "s", "snr", "k", "alpha", "alpha_prime", "delta", "sigma")
_VARIABLES = (*NAMES, "size", "s_hat", "theta", "threshold", "margin")
D, S, SNR, K = map(variable, NAMES[:4])
_COUNTS = ("d", "s", "k")
_ORDER = (("s", "<=", "d"), ("k", "<=", "d"), ("alpha_prime", "<", "alpha"))


def check_names(names: Iterable[str], known: Collection[str] = NAMES) -> None:
    for name in names:
        if name not in known:
            hint = suggestion(name, known) or f"; the parameters are {', '.join(known)}"
            raise InputError(f"there is no parameter {excerpt(name)}{hint}")


def setting_of(given: Mapping[str, Any], needed: Collection[str]) -> Setting:
    """A constant tree for each given or needed name. None stands for a value not given."""
    given = {name: value for name, value in given.items() if value is not None}
    check_names(given)
    names = tuple(name for name in NAMES if name in given or name in needed)
    values = bind(_ranges(*names), given, operating)
    for name in names:
        if not _in_range(name, values[name]):
            need = operating.parameters[name].interval.replace("integers", "a whole number in")
            need = need if name in _COUNTS else f"in {need}"
            raise InputError(f"{name} must be {need}, but is {shown(values[name])}")
    for name in _COUNTS:
        if name in values:
            values[name] = number(whole(values[name]))
    for left, relation, right in _ORDER:
        if {left, right} <= values.keys() and not _ordered(values[left], relation, values[right]):
            raise InputError(
                f"{left} must be {'at most' if relation == '<=' else 'less than'} {right}, "
                f"but {left} = {shown(values[left])} and {right} = {shown(values[right])}"
            )
    return values


@cache
def _ranges(*names: str) -> Expr:
    return all_of(operating.parameters[name].range.condition for name in names)


@lru_cache(maxsize=1024)
def _in_range(name: str, value: Expr) -> bool:
    return holds(_ranges(name), {name: value})


@lru_cache(maxsize=1024)
def _ordered(left: Expr, relation: str, right: Expr) -> bool:
    return holds(compare(left, relation, right))


def whole(tree: Expr) -> int:
    """The value of a constant tree that is known to be an integer."""
    if tree.op == "num":
        return int(tree.value)

    def question(at: Point) -> int:
        at.settle(tree)
        return int(at.arithmetic.floor(at.value(tree)).p)

    return settle(question, tree)


def shown(tree: Expr) -> str:
    """A value for a message, with enough digits to tell it from its neighbours."""
    return rounded(tree, {}, Rounding(15)).short


def expression(text: str, catalogue: Catalogue = operating) -> Expr:
    """Text as a tree in the parameters. Formulas keep their domains but not their hypotheses."""
    if catalogue is operating:
        return _parsed(text, parse_expression)
    return parse_expression(text, _VARIABLES, catalogue)


def condition(text: str, catalogue: Catalogue = operating) -> Expr:
    if catalogue is operating:
        return _parsed(text, parse_condition)
    return parse_condition(text, _VARIABLES, catalogue)


@lru_cache(maxsize=256)
def _parsed(text: str, parse: Any) -> Expr:
    return parse(text, _VARIABLES, operating)  # type: ignore[no-any-return]


@lru_cache(maxsize=512)
def use(formula: Any, **arguments: Expr) -> Expr:
    """`Formula.use`, remembered, since a grid asks for the same trees at every row."""
    return formula.use(arguments)  # type: ignore[no-any-return]


def plain_values(values: Values) -> dict[str, Any]:
    """For showing: counts as integers and the rest as floats."""
    return {
        name: whole(tree) if name in _COUNTS else float_of(tree, {})
        for name, tree in values.items()
    }


def echoed(tree: Expr) -> int | float | str:
    """A parameter as a number, or as text where a float would pass it off as 0, 1 or infinity."""
    value = plain(tree)
    if isinstance(value, int):
        return value
    if value in (0, math.inf) and (text := shown(tree)) != "0":
        return text
    if value == 1 and tree.op == "num" and tree.value < 1:
        return f"1-{shown(1 - tree)}"
    return value


def echo_text(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"


def as_typed(parameters: Mapping[str, float | str]) -> str:
    """Echoed parameters as NAME=VALUE words."""
    return " ".join(f"{name}={echo_text(value)}" for name, value in parameters.items())
