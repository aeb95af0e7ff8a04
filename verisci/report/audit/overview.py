"""The report's first screen: what stands, what falls and what matters in practice."""

from typing import NamedTuple

from verisci.audit import Audit, Outcome
from verisci.audit.verdicts import FALLEN, STANDING, UNDECIDED

_MOST_LISTED = 6
_STATEMENTS, _STEPS, _REPAIRS = "Statements", "Steps of proofs", "Repairs"


class Column(NamedTuple):
    """`rest` is a sentence on the claims that are not listed."""

    name: str
    title: str
    items: list[tuple[Outcome, str]]
    rest: str = ""


def groups(audit: Audit) -> dict[str, list[Outcome]]:
    """The claims, counted apart as statements, steps, repairs and the auditors' own."""
    found: dict[str, list[Outcome]] = {_STATEMENTS: [], _STEPS: [], _REPAIRS: []}
    for section in audit.sections:
        kind = "Our own claims" if section.ours else _STEPS if section.proves else _STATEMENTS
        for claim in section.claims:
            found.setdefault(_REPAIRS if claim.repairs else kind, []).append(claim)
    return {name: claims for name, claims in found.items() if claims}


def first_screen(audit: Audit) -> list[Column]:
    """The author's headlines, or else the first claims of each kind.

    A headline may speak for several claims, so one surprise anywhere withdraws them all.
    """
    # A result that falls whole comes before one that falls in part.
    sections = sorted(audit.sections, key=lambda s: any(c.verdict in STANDING for c in s.stated))
    claims = sorted((c for section in sections for c in section.claims), key=lambda c: c.passed)
    curated = not audit.status and any(claim.headline for claim in claims)
    columns = []
    for name, title, verdicts in (
        ("stands", "What stands", STANDING),
        ("falls", "What falls", FALLEN),
        ("open", "What is left open", (UNDECIDED,)),
    ):
        group = [claim for claim in claims if claim.verdict in verdicts]
        listed = [claim for claim in group if curated and claim.headline] or group[:_MOST_LISTED]
        items = [(claim, (curated and claim.headline) or _words(claim)) for claim in listed]
        left = {claim.id for claim in group} - {claim.id for claim in listed}
        rest = _other_falls(audit, left) if name == "falls" else f"And {len(left)} more below."
        columns.append(Column(name, title, items, rest if left else ""))
    practice = [(claim, claim.practice) for claim in audit.claims if claim.practice]
    columns.append(Column("practice", "What matters in practice", practice))
    return [column for column in columns if column.items]


def _words(claim: Outcome) -> str:
    """Its statement or, for want of one, what was examined."""
    examined = [
        " for ".join(f"${x}$" for x in (asked.latex, ", ".join(asked.hypotheses_latex)) if x)
        for asked in (finding.question for finding in claim.findings if not finding.is_check)
        if asked and asked.latex
    ]
    return f"{claim.id}: {claim.statement or '; '.join(examined)}"


def _other_falls(audit: Audit, ids: set[str]) -> str:
    steps = sum(claim.id in ids for claim in groups(audit).get(_STEPS, []))
    repaired = sum(claim.repairs in ids and claim.verdict in STANDING for claim in audit.claims)
    sentence = f"As written, {len(ids)} more fall"
    sentence += f", {steps} of them in steps of proofs." if steps else "."
    if repaired:
        sentence += f" A repair stands for {'each' if repaired == len(ids) else repaired}."
    return sentence
