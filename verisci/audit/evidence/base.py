"""What every kind of evidence has: hypotheses of its own, and a way to examine a claim."""

from abc import ABC, abstractmethod
from typing import Unpack

from verisci.audit.findings import Finding
from verisci.audit.hypotheses import Assuming, Hypotheses
from verisci.audit.scope import Scope


class Evidence(ABC):
    def __init__(self, **hypotheses: Unpack[Assuming]) -> None:
        self.hypotheses = Hypotheses.of(hypotheses)

    def examine(self, scope: Scope) -> Finding:
        return self.find(scope.inside(self.hypotheses))

    @abstractmethod
    def find(self, scope: Scope) -> Finding:
        """The finding, under a scope that includes this evidence's own hypotheses."""
