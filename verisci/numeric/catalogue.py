"""A named collection of formulas that share their parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from verisci.errors import InputError
from verisci.symbolic.definition import Parameter

if TYPE_CHECKING:
    from verisci.numeric.formula import Formula


class Catalogue(Mapping[str, "Formula"]):
    """Maps each name to its formula. Pass it wherever names in text should stand for formulas."""

    def __init__(
        self, parameters: Iterable[Parameter | str] = (), formulas: Iterable[Formula] = ()
    ) -> None:
        self.parameters = {p.name: p for p in map(Parameter.of, parameters)}
        self._formulas = {formula.name: formula for formula in formulas}

    @property
    def _contents(self) -> dict[str, Formula]:
        return self._formulas

    def __getitem__(self, name: str) -> Formula:
        return self._contents[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents)

    def __bool__(self) -> bool:
        return True

    @property
    def symbols(self) -> dict[str, str]:
        """The LaTeX of each parameter that declares one."""
        return {name: p.latex for name, p in self.parameters.items() if p.latex}

    def define(
        self, name: str, expr: Any, parameters: Iterable[Parameter | str] = (), **details: Any
    ) -> Formula:
        """Add a formula; see `Formula`. Parameters that it does not declare are the catalogue's."""
        from verisci.numeric.formula import Formula

        if name in self._formulas:
            raise InputError(f"the formula {name} is defined twice")
        formula = self._formulas[name] = Formula(name, expr, parameters, catalogue=self, **details)
        return formula

    def extended(
        self, parameters: Iterable[Parameter | str] = (), formulas: Iterable[Formula] = ()
    ) -> Catalogue:
        """A copy with these added, each taking the place of any that has its name."""
        return Catalogue([*self.parameters.values(), *parameters], [*self.values(), *formulas])

    def _repr_markdown_(self) -> str:
        return "\n\n".join(formula._repr_markdown_() for formula in self.values())
