"""Fill the HTML and Markdown templates."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from verisci.audit import Audit
from verisci.audit.findings import point_text
from verisci.audit.outcomes import Section, tally, tally_text
from verisci.audit.verdicts import FALLEN, MEANINGS
from verisci.report.audit import charts, markup
from verisci.report.audit.overview import first_screen, groups

_KINDS = {
    "inequality": "Inequality",
    "search": "Search",
    "limit": "Limit",
    "threshold": "Threshold",
    "route": "Independent route",
    "trial": "Trial on drawn data",
    "counterexample": "Counterexample",
}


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

    proofs = [section for section in audit.sections if section.proves]

    def proofs_of(result: Section) -> list[Section]:
        return [proof for proof in proofs if result.id in proof.proves]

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
