"""The verdicts, and how those of several pieces of evidence combine."""

from collections.abc import Iterable

PROVED, SUPPORTED, UNDECIDED = "proved", "supported", "undecided"
VACUOUS, UNDEFINED, REFUTED = "vacuous", "undefined", "refuted"

# From the strongest to the weakest.
MEANINGS = {
    PROVED: "holds on its whole stated range",
    SUPPORTED: "a stated search, limit or trial found nothing against it; this is not a proof",
    UNDECIDED: "the evidence does not settle it",
    VACUOUS: "nothing meets its hypotheses",
    UNDEFINED: "has no value at a point inside its stated range",
    REFUTED: "fails at a witness that meets its hypotheses",
}
VERDICTS = tuple(MEANINGS)
STANDING, FALLEN = (PROVED, SUPPORTED), (VACUOUS, UNDEFINED, REFUTED)


def weakest(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=VERDICTS.index)


def combined(evidence: list[str], checks: list[str]) -> str:
    """Every piece of evidence must stand. A check can bring a claim down, but cannot prove it."""
    if not evidence and not checks:
        return UNDECIDED
    doubts = [verdict for verdict in checks if verdict not in STANDING]
    # A special case with no points says nothing about the rest of the range.
    doubts = [UNDECIDED if verdict == VACUOUS else verdict for verdict in doubts]
    return weakest([*(evidence or [SUPPORTED]), *doubts])


def meets(verdict: str, expected: str | None) -> bool:
    """A proof meets a record of `supported`, so that a better prover fails no one's build."""
    return verdict in STANDING if expected in (None, SUPPORTED) else verdict == expected
