"""An audit's reports. They depend on its outcomes alone: no date, timing or version is recorded."""

import json

from verisci.audit import Audit


def reports(audit: Audit) -> dict[str, str]:
    """The content of each file, by its path inside the report's folder."""
    from verisci.report.audit.pages import render

    return {
        "audit.html": render("audit.html", audit),
        "audit.md": render("audit.md", audit),
        "audit.json": json.dumps(audit.as_json(), indent=1, ensure_ascii=False) + "\n",
        **{f"audit-figures/{figure.name}.svg": figure.svg for figure in audit.figures},
    }
