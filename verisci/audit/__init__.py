"""State claims with their evidence; `verisci.run_audit` computes the verdicts."""

from verisci.audit.claims import Claim, Figure, Paper, Repair, Result, Slip
from verisci.audit.computed import Computed
from verisci.audit.evidence.exhibits import Plot, Table
from verisci.audit.evidence.inequality import Counterexample, Inequality, Search
from verisci.audit.evidence.limit import Limit
from verisci.audit.evidence.numerical import Agrees, Trial
from verisci.audit.evidence.threshold import Threshold
from verisci.audit.outcomes import Audit, Outcome

__all__ = [
    "Agrees",
    "Audit",
    "Claim",
    "Computed",
    "Counterexample",
    "Figure",
    "Inequality",
    "Limit",
    "Outcome",
    "Paper",
    "Plot",
    "Repair",
    "Result",
    "Search",
    "Slip",
    "Table",
    "Threshold",
    "Trial",
]
