"""What a check found, and how that is shown."""

from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal, NamedTuple

from verisci.errors import excerpt
from verisci.prove.kernel import Statement
from verisci.symbolic.ranges import Range

Verdict = Literal["proved", "refuted", "undefined", "vacuous", "undecided"]

_COLOURS = {"proved": "#009E73", "undecided": "#B07800"}
_MOST_PARTS_SHOWN = 4


class Sides(NamedTuple):
    """The false relation at a witness. Values are correctly rounded, or None if out of reach."""

    relation: str
    left: str | None
    right: str | None
    difference: str | None


@dataclass(frozen=True, repr=False)
class Result:
    """`witness` maps each variable to an exact constant expression. It is true only if proved."""

    statement: Statement
    verdict: Verdict
    reason: str
    witness: dict[str, str] | None = None
    sides: Sides | None = None
    subexpression: str | None = None
    stuck: tuple[str, ...] = ()
    proved_on: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = None
    # The formulas that only a replayed certificate defines, without which its claim says nothing.
    own_definitions: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def explain(self) -> str:
        """The proof's outline in words or, with no proof, the reason for the verdict."""
        from verisci.prove.search import outline

        return "\n".join(outline(self.certificate)) if self.certificate else self.reason

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "claim": self.statement.claim_text,
            "for": list(self.statement.range_texts),
            "given": list(self.statement.condition_texts),
            "witness": self.witness,
            "sides": self.sides and self.sides._asdict(),
            "subexpression": self.subexpression,
            "stuck": list(self.stuck),
            "proved_on": list(self.proved_on),
            "reason": self.reason,
            "seconds": round(self.seconds, 4),
        }

    def rows(self) -> list[tuple[str, str]]:
        """Labelled lines, the first of which is the verdict and the claim."""
        statement, sides = self.statement, self.sides
        ranges = map(_range_text, statement.ranges, statement.range_texts)
        rows = [(self.verdict, statement.claim_text), ("for", ", ".join(ranges))]
        rows.append(("given", ", ".join(statement.condition_texts)))
        for name, record in self.own_definitions.items():
            head = f"{name}({', '.join(record['parameters'])})"
            domain = "" if record["domain"] == "0 == 0" else f" if {record['domain']}"
            rows.append(("where", f"{head} = {record['value']}{domain}"))
        rows.append(("at", point_text(self.witness or {})))
        if sides:
            rows.append(("fails", sides.relation if statement.claim.op == "and" else ""))
            rows += [("left", sides.left or ""), ("right", sides.right or "")]
            rows.append(("left - right", sides.difference or ""))
        else:
            rows.append(("because", self.reason))
        for label, parts in (("stuck on", self.stuck), ("proved on", self.proved_on)):
            rows += [(label, excerpt(part, 200)) for part in parts[:_MOST_PARTS_SHOWN]]
            if len(parts) > _MOST_PARTS_SHOWN:
                rows.append((label, f"{len(parts) - _MOST_PARTS_SHOWN} more parts"))
        # The parser skips any white space, but a terminal would act on some.
        return [(label, " ".join(text.split())) for label, text in rows if text]

    def __repr__(self) -> str:
        (verdict, claim), *details = self.rows()
        width = max((len(label) for label, _ in details), default=0)
        return "\n".join([f"{verdict}: {claim}", *(f"  {k:{width}}  {v}" for k, v in details)])

    def _repr_html_(self) -> str:
        colour = _COLOURS.get(self.verdict, "#D55E00")
        rows = "".join(
            f'<tr><th style="text-align:right{"" if i else f";color:{colour}"}">{label}</th>'
            f'<td style="text-align:left"><code>{escape(text)}</code></td></tr>'
            for i, (label, text) in enumerate(self.rows())
        )
        return f"<table>{rows}</table>"


def point_text(witness: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in witness.items())


def _range_text(allowed: Range, typed: str) -> str:
    is_value = allowed == Range(allowed.name, allowed.lower, allowed.lower, False, False)
    return f"{allowed.name} = {allowed.lower}" if is_value else typed
