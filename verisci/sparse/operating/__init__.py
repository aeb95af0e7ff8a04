"""The paper's catalogue, extended by the exact behaviour of any threshold and margin."""

from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from verisci.numeric.catalogue import Catalogue
from verisci.sparse.catalogue import catalogue as paper
from verisci.symbolic.definition import Parameter

if TYPE_CHECKING:
    from verisci.numeric.formula import Formula

_PARAMETERS = (
    Parameter("k", "integers [0, inf)", "s", typical=(0, 1e4), meaning="the number of signals"),
    Parameter("theta", typical=(1, 20), meaning="a mean, in units of σ"),
    Parameter("threshold", latex="t", typical=(0.5, 8), meaning="the least X/σ that is selected"),
    Parameter("margin", latex="u", typical=(2, 8), meaning="the margin, in units of σ"),
)


class _OperatingCatalogue(Catalogue):
    """Loads its formulas only when one is looked up."""

    @cached_property
    def _contents(self) -> "dict[str, Formula]":
        import_module(f"{__name__}.formulas")
        return {**paper, **self._formulas}

    def __reduce__(self) -> str:
        return "catalogue"


catalogue = _OperatingCatalogue([*paper.parameters.values(), *_PARAMETERS])
operating_catalogue = catalogue  # its name in the top-level package
