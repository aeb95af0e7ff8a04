"""The search for proofs. Nothing here is trusted: the kernel replays whatever it finds."""

from verisci.prove.search.driver import QUICK, STANDARD, THOROUGH, Outcome, Stuck, search
from verisci.prove.search.outline import outline

__all__ = ["QUICK", "STANDARD", "THOROUGH", "Outcome", "Stuck", "outline", "search"]
