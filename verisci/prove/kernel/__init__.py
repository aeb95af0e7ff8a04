"""The trusted kernel. docs/trust.md lists all that it takes as true."""

from verisci.prove.kernel.certificate import replay
from verisci.prove.kernel.reading import Rejected
from verisci.prove.kernel.statement import Statement

__all__ = ["Rejected", "Statement", "replay"]
