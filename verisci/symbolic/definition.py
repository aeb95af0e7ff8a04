"""The record of a formula and of its parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from verisci.symbolic.tree import TRUE, Expr, Signature, all_of, node, substitute, variable

if TYPE_CHECKING:
    from verisci.symbolic.ranges import Range


@dataclass(frozen=True)
class Parameter:
    """A named input, declared once for validation, defaults, printing and test generation.

    `interval` is a range without its name, such as "(0, 1)" or "integers [1, inf)". `default` is
    an expression and may use other parameters. `typical` bounds the values met in practice.
    """

    name: str
    interval: str = "(-inf, inf)"
    default: str | None = None
    latex: str = ""
    typical: tuple[float, float] | None = None
    meaning: str = ""

    @classmethod
    def of(cls, declared: Parameter | str) -> Parameter:
        """Text is a range, such as "x in (0, inf)", or a bare name for any real number."""
        from verisci.symbolic.parser import parse_range

        if isinstance(declared, Parameter):
            return declared
        found = parse_range(f"{declared} in (-inf, inf)" if declared.isidentifier() else declared)
        return cls(found.name, found.interval)

    @cached_property
    def range(self) -> Range:
        from verisci.symbolic.parser import parse_range

        return parse_range(f"{self.name} in {self.interval}")

    @cached_property
    def default_tree(self) -> Expr | None:
        from verisci.symbolic.parser import parse_expression

        return None if self.default is None else parse_expression(str(self.default), free=True)


@dataclass(frozen=True, eq=False)
class Definition:
    """A closed form: it has a value on its `domain`, and is meant for use under `hypotheses`.

    The domain holds the parameters' ranges and the further `conditions`. `symbol` is LaTeX, in
    which `<name>` stands for the argument given for that parameter.
    """

    name: str
    body: Expr
    parameters: tuple[Parameter, ...]
    conditions: Expr = TRUE
    hypotheses: Expr = TRUE
    ref: str = ""
    symbol: str = ""
    summary: str = ""

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)

    @cached_property
    def domain(self) -> Expr:
        return all_of([*(p.range.condition for p in self.parameters), self.conditions])

    def use(self, arguments: Mapping[str, Expr] | None = None, *, hypotheses: bool = False) -> Expr:
        """A `call` node. A parameter with no argument is bound to the variable of its name."""
        bound = {name: (arguments or {}).get(name, variable(name)) for name in self.parameter_names}
        guard = all_of([self.domain, self.hypotheses]) if hypotheses else self.domain
        return node(
            "call",
            substitute(self.body, bound),
            substitute(guard, bound),
            *bound.values(),
            value=Signature(self.name, self.parameter_names, self.symbol),
        )
