"""Fill the HTML and Markdown templates."""

from base64 import b64encode
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from verisci.audit import Audit, Outcome
from verisci.audit.findings import point_text
from verisci.audit.outcomes import Section, tally, tally_text
from verisci.audit.verdicts import FALLEN, MEANINGS, STANDING
from verisci.report.audit import charts, markup

_MOST_LISTED = 6
_KINDS = {
    "inequality": "Inequality",
    "search": "Search",
    "limit": "Limit",
    "threshold": "Threshold",
    "route": "Independent route",
    "trial": "Trial on drawn data",
    "counterexample": "Counterexample",
}


class Column(NamedTuple):
    """Part of the first screen. `more` counts the claims that it leaves out."""

    name: str
    title: str
    items: list[tuple[Outcome, str]]
    more: int = 0


def first_screen(audit: Audit) -> list[Column]:
    """The author's headlines, or else the first claims of each kind; and every surprise."""
    claims = audit.claims
    curated = any(claim.headline for claim in claims)
    columns = []
    for name, title, verdicts in (
        ("stands", "What stands", STANDING),
        ("falls", "What falls", FALLEN),
        ("open", "What is left open", tuple(MEANINGS.keys() - {*STANDING, *FALLEN})),
    ):
        group = [claim for claim in claims if claim.verdict in verdicts]
        items = [(claim, claim.headline) for claim in group if claim.headline]
        rest = [c for c in group if not c.headline and not (curated and c.passed)]
        listed = [(claim, claim.statement or claim.id) for claim in rest[:_MOST_LISTED]]
        columns.append(Column(name, title, listed + items, len(rest) - len(listed)))
    practice = [(claim, claim.practice) for claim in claims if claim.practice]
    columns.append(Column("practice", "What matters in practice", practice))
    return [column for column in columns if column.items]


def groups(audit: Audit) -> dict[str, list[Outcome]]:
    """The claims, counted apart as statements, steps, repairs and the auditors' own."""
    found: dict[str, list[Outcome]] = {"Statements": [], "Steps of proofs": [], "Repairs": []}
    for section in audit.sections:
        kind = "Our own claims" if section.ours else "Steps of proofs" if section.proves else ""
        for claim in section.claims:
            found.setdefault("Repairs" if claim.repairs else kind or "Statements", []).append(claim)
    return {name: claims for name, claims in found.items() if claims}


def render(template: str, audit: Audit) -> str:
    is_html = template.endswith(".html")
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "prose": markup.html_prose if is_html else markup.markdown_prose,
        "math": markup.html_math if is_html else markup.markdown_math,
        "code": markup.markdown_code,
        "point": point_text,
        "tally": tally,
        "tally_text": tally_text,
        "layout": charts.layout,
        "base64": lambda text: b64encode(text.encode()).decode(),
    }

    def proofs_of(result: Section) -> list[Section]:
        return [section for section in audit.sections if result.id in section.proves]

    return environment.get_template(template).render(
        audit=audit,
        columns=first_screen(audit),
        groups=groups(audit),
        proofs_of=proofs_of,
        meanings=MEANINGS,
        fallen=FALLEN,
        kinds=_KINDS,
        box=charts,
    )
