"""What evidence finds. These records are plain data, and the reports are made from them alone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Question:
    """What was examined: in the expression language, and as LaTeX with its hypotheses."""

    claim: str
    ranges: tuple[str, ...]
    conditions: tuple[str, ...]
    latex: str
    hypotheses_latex: tuple[str, ...]
    formulas: tuple[str, ...]

    def without_claim(self) -> Question:
        return replace(self, claim="", latex="")


@dataclass(frozen=True)
class Exhibit:
    """A table whose caption, headings and cells are prose."""

    caption: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Chart:
    """Curves of (x, y) points; a y of None is a gap.

    A scale is "linear", "log", or "power": a log scale whose values are exponents of ten.
    """

    caption: str
    x_label: str
    y_label: str
    curves: Mapping[str, list[tuple[float, float | None]]]
    x_scale: str = "linear"
    y_scale: str = "linear"
    level: float | None = None


@dataclass(frozen=True)
class Finding:
    """`verdict` is None for an exhibit. `figures` are values that the claim's prose may use."""

    kind: str
    verdict: str | None
    summary: str = ""
    question: Question | None = None
    witness: Mapping[str, str] | None = None
    command: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)
    figures: Mapping[str, str] = field(default_factory=dict)
    exhibit: Exhibit | None = None
    chart: Chart | None = None
    parts: tuple[Finding, ...] = ()
    is_check: bool = False

    def as_json(self) -> dict[str, Any]:
        record = {"kind": self.kind, "verdict": self.verdict, "check": self.is_check}
        asked, table = self.question, self.exhibit
        extras = {
            "claim": asked and asked.claim,
            "for": asked and list(asked.ranges),
            "given": asked and list(asked.conditions),
            "summary": self.summary,
            "witness": self.witness and dict(self.witness),
            "table": table and [list(row) for row in (table.headings, *table.rows)],
            "facts": [part.as_json() for part in self.parts],
        }
        return record | {key: value for key, value in extras.items() if value} | dict(self.details)


def point_text(point: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())
