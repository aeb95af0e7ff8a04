"""Every closed form of Ning and Cheng's "Sparse confidence sets for normal mean models"."""

from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from verisci.numeric.catalogue import Catalogue
from verisci.sparse.catalogue.parameters import PARAMETERS

if TYPE_CHECKING:
    from verisci.numeric.formula import Formula

_MODULES = ("one_sided", "asymptotic", "two_sided", "classical", "lower_bounds", "gaussian")


class _PaperCatalogue(Catalogue):
    """Loads its formulas, and with them sympy, only when one is looked up."""

    @cached_property
    def _contents(self) -> "dict[str, Formula]":
        modules = [import_module(f"{__name__}.{module}") for module in _MODULES]
        listed = [name for module in modules for name in vars(module) if name in self._formulas]
        return {name: self._formulas[name] for name in listed}

    def __reduce__(self) -> str:
        return "catalogue"


catalogue = _PaperCatalogue(PARAMETERS)
