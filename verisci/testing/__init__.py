"""Test any implementation of the formulas and sets against certified values."""

from importlib import import_module
from typing import TYPE_CHECKING

from verisci.testing.calling import Mismatch
from verisci.testing.formula_check import check_formula
from verisci.testing.guarantees import check_guarantees
from verisci.testing.parametrizing import claim_checks, formula_checks, parametrize, set_checks
from verisci.testing.set_check import check_confidence_set

__all__ = [
    "Mismatch",
    "check_confidence_set",
    "check_formula",
    "check_guarantees",
    "claim_checks",
    "formula_checks",
    "parametrize",
    "set_checks",
    "strategies",
]

if TYPE_CHECKING:
    from verisci.testing import strategies
else:

    def __getattr__(name: str) -> object:
        # Only the strategies need Hypothesis, which is slow to import.
        if name != "strategies":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.strategies")
