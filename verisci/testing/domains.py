"""Where a formula is tested: its domain and hypotheses, narrowed as the user asks."""

from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction

from verisci.errors import InputError, UndecidedError, excerpt, suggestion
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import holds, rounded
from verisci.numeric.formula import Formula
from verisci.numeric.sampler import DOUBLE, Reach, Sampler
from verisci.sparse.catalogue import catalogue as paper
from verisci.symbolic.definition import Parameter
from verisci.symbolic.parser import parse_condition, parse_range
from verisci.symbolic.ranges import Range
from verisci.symbolic.tree import Expr, all_of, compare, number, variable
from verisci.testing.shrinking import Numbers

Texts = str | Iterable[str]


def formula_named(formula: Formula | str) -> Formula:
    if isinstance(formula, Formula):
        return formula
    if not isinstance(formula, str):
        raise InputError(f"expected a Formula or its name, not {excerpt(repr(formula))}")
    if formula not in paper:
        raise InputError(f"there is no formula {excerpt(formula)!r}{suggestion(formula, paper)}")
    return paper[formula]


def several(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


class Domain:
    """Parameters and the conditions on them, with points given as Python ints and floats."""

    def __init__(
        self,
        variables: Iterable[Parameter | Range],
        conditions: Iterable[Expr],
        branches: Iterable[Expr] = (),
        reach: Reach = DOUBLE,
    ) -> None:
        variables, conditions = list(variables), list(conditions)
        ranges = [v.range if isinstance(v, Parameter) else v for v in variables]
        self._kinds = {r.name: int if r.integer else float for r in ranges}
        self._defaults = {v.name: v.default_tree for v in variables if isinstance(v, Parameter)}
        self.condition = all_of([*(r.condition for r in ranges), *conditions])
        self.sampler = Sampler(variables, conditions, branches, reach=reach)

    def numbers(self, point: Mapping[str, Expr]) -> Numbers:
        return {name: self._kinds[name](tree.value) for name, tree in point.items()}

    def __contains__(self, values: Numbers) -> bool:
        try:
            return holds(self.condition, _trees(values), max_bits=512)
        except (InputError, UndecidedError):
            return False

    def defaults(self, values: Numbers) -> Numbers:
        """Each default, given the other values."""
        found: Numbers = {}
        for name, default in self._defaults.items():
            if default is not None and default.variables <= values.keys():
                found[name] = self._kinds[name](
                    float(rounded(default, _trees(values | found)).text)
                )
        return found


def _trees(values: Numbers) -> dict[str, Expr]:
    return {name: number(Fraction(repr(value))) for name, value in values.items()}


def narrowing(names: Iterable[str], over: Texts, given: Texts, formulas: Catalogue) -> list[Expr]:
    """A user's ranges and conditions, as conditions on the named parameters."""
    names = list(names)
    ranges = [parse_range(text, names, formulas) for text in several(over)]
    for name in (r.name for r in ranges if r.name not in names):
        hint = suggestion(name, names) or f"; the parameters are {', '.join(names)}"
        raise InputError(f"there is no parameter {name}{hint}")
    conditions = [parse_condition(text, names, formulas) for text in several(given)]
    return [*(r.condition for r in ranges), *conditions]


def held_at_defaults(
    parameters: Iterable[Parameter], taken: Collection[str], subject: str
) -> list[Expr]:
    """A parameter that the function does not take keeps its default."""
    parameters, held = list(parameters), []
    names = {p.name for p in parameters}
    for parameter in (p for p in parameters if p.name not in taken):
        default = parameter.default_tree
        if default is None or not default.variables <= names:
            raise InputError(f"{subject} must take {parameter.name} as a keyword argument")
        held.append(compare(variable(parameter.name), "==", default))
    return held


def domain_of(formula: Formula, narrowed: Iterable[Expr] = ()) -> Domain:
    conditions = [formula.conditions, formula.hypotheses, *narrowed]
    return Domain(formula.parameters, conditions, [formula.body])
