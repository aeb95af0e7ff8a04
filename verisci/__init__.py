"""Symbolic-numeric verification: certified values, proved inequalities and audited theorems."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Public names load on first use, so that importing verisci costs next to nothing.
_HOMES = {
    "Behaviour": "verisci.sparse.behaviour",
    "Catalogue": "verisci.numeric.catalogue",
    "Claim": "verisci.audit.claims",
    "ConfidenceSet": "verisci.sparse.fitted",
    "ContradictionError": "verisci.fitting",
    "DomainError": "verisci.errors",
    "Formula": "verisci.numeric.formula",
    "InputError": "verisci.errors",
    "LimitError": "verisci.errors",
    "Method": "verisci.sparse.methods",
    "Parameter": "verisci.symbolic.definition",
    "Rounding": "verisci.numeric.rounding",
    "UndecidedError": "verisci.errors",
    "check": "verisci.checking",
    "check_file": "verisci.checking",
    "claim_ids": "verisci.auditing",
    "confidence_set": "verisci.sparse.sets",
    "exact": "verisci.sparse.exact",
    "fit": "verisci.fitting",
    "operating_catalogue": "verisci.sparse.operating",
    "plan": "verisci.sparse.plan",
    "recheck": "verisci.checking",
    "run_audit": "verisci.auditing",
    "simulate": "verisci.sparse.simulate",
    "table": "verisci.tabulate",
}
__all__ = sorted(_HOMES)

if TYPE_CHECKING:
    from verisci.audit.claims import Claim as Claim
    from verisci.auditing import claim_ids as claim_ids
    from verisci.auditing import run_audit as run_audit
    from verisci.checking import check as check
    from verisci.checking import check_file as check_file
    from verisci.checking import recheck as recheck
    from verisci.errors import DomainError as DomainError
    from verisci.errors import InputError as InputError
    from verisci.errors import LimitError as LimitError
    from verisci.errors import UndecidedError as UndecidedError
    from verisci.fitting import ContradictionError as ContradictionError
    from verisci.fitting import fit as fit
    from verisci.numeric.catalogue import Catalogue as Catalogue
    from verisci.numeric.formula import Formula as Formula
    from verisci.numeric.rounding import Rounding as Rounding
    from verisci.sparse.behaviour import Behaviour as Behaviour
    from verisci.sparse.exact import exact as exact
    from verisci.sparse.fitted import ConfidenceSet as ConfidenceSet
    from verisci.sparse.methods import Method as Method
    from verisci.sparse.operating import operating_catalogue as operating_catalogue
    from verisci.sparse.plan import plan as plan
    from verisci.sparse.sets import confidence_set as confidence_set
    from verisci.sparse.simulate import simulate as simulate
    from verisci.symbolic.definition import Parameter as Parameter
    from verisci.tabulate import table as table
else:

    def __getattr__(name: str) -> object:
        if name in ("formulas", "testing"):
            return import_module(f"verisci.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'verisci' has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(_HOMES[name]), name)
        return found

    def __dir__() -> list[str]:
        return [*__all__, "formulas", "testing"]
