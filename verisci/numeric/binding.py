"""Turn what a user gave for each name into exact trees, with defaults filled in."""

from __future__ import annotations

import math
import numbers
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, Any

from verisci.errors import InputError, LimitError, excerpt, suggestion
from verisci.symbolic.parser import MAX_HEIGHT, NO_FORMULAS, Formulas, parse_expression
from verisci.symbolic.tree import Expr, all_of, number, substitute

if TYPE_CHECKING:
    from verisci.numeric.catalogue import Catalogue

_MAX_BINARY_EXPONENT = 1 << 22


def exact_tree(
    name: str, value: Any, variables: Collection[str] = (), formulas: Formulas = NO_FORMULAS
) -> Expr:
    """A value as a tree. A float means its shortest decimal; text is an expression."""
    if isinstance(value, Expr):
        return value
    if isinstance(value, str):
        try:
            return parse_expression(value, variables, formulas, free=True, hypotheses=True)
        except InputError as error:
            raise type(error)(f"in the value of {name}: {error}") from None
    if type(value).__module__.startswith(("sympy", "verisci.symbolic")):
        from verisci.symbolic.from_sympy import from_sympy

        return from_sympy(value)
    if getattr(value, "shape", None) == ():
        value = value[()]
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    if hasattr(value, "_mpf_"):
        negative, mantissa, exponent, _ = value._mpf_
        if (mantissa or not exponent) and abs(exponent) <= _MAX_BINARY_EXPONENT:
            return number((-1) ** negative * int(mantissa) * Fraction(2) ** exponent)
    elif isinstance(value, Decimal):
        if value.is_finite():
            return parse_expression(str(value))
    elif isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value):
        return number(Fraction(str(value)))
    raise InputError(f"{name} must be one finite number, not {excerpt(repr(value))}")


def dependencies(
    needed: Iterable[str], given: Mapping[str, Expr | None], catalogue: Catalogue
) -> dict[str, Expr | None]:
    """The needed names and those that they use, each after the names that it depends on.

    A name maps to its given tree or its default. None stands for a value supplied elsewhere.
    """
    found: dict[str, Expr | None] = {}
    missing, pending = set(), sorted(needed)
    while pending:
        name = pending.pop()
        if name in found:
            continue
        parameter = catalogue.parameters.get(name)
        if name in given:
            found[name] = given[name]
        elif parameter and parameter.default is not None:
            found[name] = parameter.default_tree
        else:
            missing.add(name)
        pending.extend(sorted(_uses(found.get(name))))
    for name in given:
        if name not in found and name not in catalogue.parameters:
            hint = suggestion(name, [*missing, *found]) or suggestion(name, catalogue.parameters)
            raise InputError(f"nothing here has a parameter {excerpt(name)}{hint}")
    for name in sorted(missing - catalogue.parameters.keys()):
        hint = suggestion(name, [*catalogue, *given]) or f"; give {excerpt(name)}=VALUE"
        raise InputError(f"{excerpt(name)} is not a formula and has no value{hint}")
    if missing:
        names = [name for name in catalogue.parameters if name in missing]
        raise InputError(
            f"missing {', '.join(names)}; give {' '.join(f'{n}=VALUE' for n in names)}"
        )
    try:
        graph = {name: sorted(_uses(found[name])) for name in sorted(found)}
        return {name: found[name] for name in TopologicalSorter(graph).static_order()}
    except CycleError as error:
        raise InputError(f"values depend on each other: {' → '.join(error.args[1])}") from None


def default_ranges(
    found: Mapping[str, Expr | None], given: Collection[str], catalogue: Catalogue
) -> Expr:
    """The ranges of the parameters that defaults are computed from, which no formula checks."""
    used = {use for name, tree in found.items() if name not in given for use in _uses(tree)}
    return all_of(p.range.condition for name, p in catalogue.parameters.items() if name in used)


def bind(tree: Expr, given: Mapping[str, Any], catalogue: Catalogue) -> dict[str, Expr]:
    """A constant tree for each name that the tree needs."""
    from verisci.numeric.evaluate import holds

    trees = {name: exact_tree(name, value, given, catalogue) for name, value in given.items()}
    found = dependencies(tree.variables, trees, catalogue)
    values: dict[str, Expr] = {}
    for name, value in found.items():
        assert value is not None
        values[name] = substitute(value, values)
        if values[name].height > MAX_HEIGHT:
            raise LimitError(
                f"the value of {name} is past the limit of {MAX_HEIGHT} operations deep"
            )
    ranges = default_ranges(found, given, catalogue)
    for name in sorted(ranges.variables & given.keys()):
        allowed = catalogue.parameters[name].range
        if not holds(allowed.condition, values):
            raise InputError(f"{name} must lie in {allowed.interval}")
    return values


def _uses(tree: Expr | None) -> frozenset[str]:
    return frozenset() if tree is None else tree.variables
