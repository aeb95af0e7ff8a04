"""Reference values in plain JSON, for test suites that cannot call Python."""

import math
from typing import Any

from verisci import __version__
from verisci.errors import InputError, excerpt, suggestion
from verisci.sparse.catalogue import catalogue
from verisci.sparse.methods import METHODS, Method
from verisci.testing.allowance import Reference
from verisci.testing.domains import narrowing
from verisci.testing.formula_check import formula_cases
from verisci.testing.regimes import NAMES
from verisci.testing.set_cases import SET_TOLERANCE, Case
from verisci.testing.set_check import case_groups

FORMAT = 1
_MAX_D = 40


def known_names(names: list[str]) -> list[str]:
    """All formulas and methods, if none is named."""
    known = [*catalogue, *METHODS]
    for name in (name for name in names if name not in known):
        hint = suggestion(name, known) or "; see verisci formulas"
        raise InputError(f"{excerpt(name)!r} is neither a formula nor a method{hint}")
    return list(dict.fromkeys(names)) or known


def vectors_of(name: str, count: int, seed: int) -> dict[str, Any]:
    if name in METHODS:
        return _method_vectors(METHODS[name], count, seed)
    formula = catalogue[name]
    drawn = formula_cases(formula, (), count, seed, binary=True)
    cases = [{"inputs": _inputs(values), **_value(expected)} for values, expected in drawn]
    return {"name": name, "ref": formula.ref, "expression": str(formula.body), "cases": cases}


def document(entries: list[dict[str, Any]], seed: int) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "verisci": __version__,
        "seed": seed,
        "formulas": [entry for entry in entries if entry["name"] not in METHODS],
        "methods": [entry for entry in entries if entry["name"] in METHODS],
    }


def _method_vectors(method: Method, count: int, seed: int) -> dict[str, Any]:
    short = tuple(narrowing(NAMES, (), f"d <= {_MAX_D}", catalogue))
    groups = case_groups(method, False, short, count, seed, SET_TOLERANCE, binary=True)
    # Where the paper leaves the margin open there is no one answer to store.
    clear = [c for g in groups for c in g if not c.rule.other_margins(int(c.selected.sum()))]
    places = dict.fromkeys(index * len(clear) // count for index in range(count))
    cases = [_set_case(clear[place]) for place in places]
    return {"name": method.name, "ref": method.ref, "sides": method.sides, "cases": cases}


def _set_case(case: Case) -> dict[str, Any]:
    margin = case.margin
    assert margin
    selected, lower, upper = case.expected(margin)
    inputs = _inputs(case.rule.values) | {"x": _hexes(case.x)}
    if case.support is not None:
        inputs["support"] = case.support.tolist()
    return {
        "inputs": inputs,
        "selected": selected.tolist(),
        "lower": _hexes(lower),
        "upper": _hexes(upper),
        "tolerance": _hexes(case.allowed(margin)),
    }


def _inputs(values: dict[str, float]) -> dict[str, Any]:
    return {name: x if isinstance(x, int) else x.hex() for name, x in values.items()}


def _value(expected: Reference) -> dict[str, str]:
    value, allowed, _ = expected
    return {"value": value.hex(), "decimal": repr(value), "tolerance": allowed.hex()}


def _hexes(values: Any) -> list[str | None]:
    return [x.hex() if math.isfinite(x) else None for x in values.tolist()]
