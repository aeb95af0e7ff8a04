"""The summary that `verisci audit` prints."""

import re
from collections.abc import Iterator

import click

from verisci.audit import Audit, Outcome
from verisci.audit.findings import Finding, point_text
from verisci.audit.outcomes import tally_text
from verisci.audit.verdicts import FALLEN, PROVED, SUPPORTED

_FEW_CLAIMS = 40
_COLOURS = {PROVED: "green", SUPPORTED: "blue"} | dict.fromkeys(FALLEN, "red")


def summary(audit: Audit, *, in_full: bool = False) -> str:
    """A line a claim, or a line a result if there are many; and the detail of each surprise."""
    lines: list[str] = []
    if in_full or len(audit.claims) <= _FEW_CLAIMS:
        for claim in audit.claims:
            lines += _claim(claim, detailed=in_full or not claim.passed)
    else:
        width = min(24, max(len(section.ref) for section in audit.sections))
        for section in audit.sections:
            lines.append(f"{_text(section.ref):{width}}  {tally_text(section.claims)}")
        for claim in audit.claims:
            lines += [] if claim.passed else ["", *_claim(claim, detailed=True)]
    total, surprises = len(audit.claims), sum(not claim.passed for claim in audit.claims)
    ending = f"{surprises} not as expected." if surprises else "All as expected."
    lines += ["", f"{total} claim{'s' * (total > 1)}: {tally_text(audit.claims)}. {ending}"]
    return "\n".join(lines)


def _claim(claim: Outcome, *, detailed: bool) -> Iterator[str]:
    verdict = click.style(f"{claim.verdict:9}", fg=_COLOURS.get(claim.verdict, "yellow"))
    surprise = f"  (expected {claim.expected or 'proved or supported'})" * (not claim.passed)
    yield f"{verdict}  {claim.id}{surprise}"
    if detailed:
        details = [line for finding in claim.findings for line in _finding(finding)]
        details += [claim.survives, claim.note, claim.practice]
        details += [f"Reproduce: {claim.command}"] if claim.command else []
        yield from (f"{'':11}{_text(line)}" for line in details if line)


def _finding(finding: Finding) -> Iterator[str]:
    if finding.question and finding.question.claim:
        yield finding.question.claim
    if finding.witness:
        yield f"  Witness: {point_text(finding.witness)}"
    if finding.summary:
        yield f"  {finding.summary}"
    if "tightest" in finding.details:
        tightest = point_text(finding.details["tightest"])
        yield f"  Least relative margin: {finding.details['margin']}, at {tightest}"
    if finding.exhibit:
        rows = [finding.exhibit.headings, *finding.exhibit.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    for part in finding.parts:
        yield from (f"  {line}" for line in _finding(part))


def _text(prose: str) -> str:
    """Without control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", prose)
