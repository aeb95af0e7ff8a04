"""The result of an audit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from verisci.audit.claims import Figure, Slip
from verisci.audit.findings import Finding
from verisci.audit.verdicts import UNDECIDED, VERDICTS, meets, weakest
from verisci.errors import suggestion


class Notation(NamedTuple):
    """A formula that the claims use; `latex` is its definition."""

    name: str
    latex: str
    summary: str
    ref: str


@dataclass(frozen=True)
class Outcome:
    """One claim's verdict. `repairs` is the id of the claim that it repairs, if any."""

    id: str
    ref: str
    statement: str
    verdict: str
    expected: str | None
    witness: Mapping[str, str] | None
    command: str
    findings: tuple[Finding, ...]
    survives: str = ""
    note: str = ""
    headline: str = ""
    practice: str = ""
    repairs: str = ""
    ours: bool = False

    @property
    def passed(self) -> bool:
        """Whether it got the verdict recorded for it or, with none recorded, stands."""
        return meets(self.verdict, self.expected)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "ref": self.ref,
            "statement": self.statement,
            "verdict": self.verdict,
            "expected": self.expected,
            "witness": None if self.witness is None else dict(self.witness),
            "command": self.command or None,
            "survives": self.survives or None,
            "note": " ".join(filter(None, [self.note, self.practice])) or None,
            "repairs": self.repairs or None,
            "ours": self.ours,
            "evidence": [f.as_json() for f in self.findings if f.kind != "plot"],
        }


@dataclass(frozen=True)
class Section:
    """The outcomes of one result's claims."""

    id: str
    ref: str
    title: str
    statement: str
    proves: tuple[str, ...]
    ours: bool
    claims: tuple[Outcome, ...]

    @property
    def stated(self) -> list[Outcome]:
        return [claim for claim in self.claims if not claim.repairs]

    @property
    def verdict(self) -> str:
        return weakest(claim.verdict for claim in self.stated or self.claims)


@dataclass(frozen=True, repr=False)
class Audit:
    """`audit["lemma-16.tail-lower"].verdict`; `status` is the command's exit status."""

    title: str
    citation: str
    preface: str
    sections: tuple[Section, ...]
    slips: tuple[Slip, ...]
    figures: tuple[Figure, ...]
    notation: tuple[Notation, ...]

    @property
    def claims(self) -> list[Outcome]:
        return [claim for section in self.sections for claim in section.claims]

    def __getitem__(self, id: str) -> Outcome:
        found = {claim.id: claim for claim in self.claims}
        if id not in found:
            raise KeyError(f"there is no claim {id}{suggestion(str(id), found)}")
        return found[id]

    @property
    def status(self) -> int:
        unexpected = {claim.verdict for claim in self.claims if not claim.passed}
        return 0 if not unexpected else 3 if unexpected == {UNDECIDED} else 1

    def as_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "title": self.title,
            "counts": tally(self.claims),
            "claims": [claim.as_json() for claim in self.claims],
            "slips": [slip._asdict() for slip in self.slips],
        }

    def __repr__(self) -> str:
        return f"<Audit of {self.title}: {tally_text(self.claims)}>"


def tally(claims: Iterable[Outcome]) -> dict[str, int]:
    counts = Counter(claim.verdict for claim in claims)
    return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}


def tally_text(claims: Iterable[Outcome]) -> str:
    return ", ".join(f"{number} {verdict}" for verdict, number in tally(claims).items())
