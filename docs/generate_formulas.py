"""Write docs/formulas.md from the catalogue."""

from pathlib import Path

from verisci.files import write_file
from verisci.formulas import catalogue

INTRODUCTION = """\
# The formulas

Every closed form of Yang Ning and Guang Cheng, "Sparse confidence sets for normal mean models",
Information and Inference, 2023. `make docs` writes this page from the catalogue, and
`verisci formulas NAME` shows one entry.

A formula has a value on its *domain*, and the paper uses it under its *hypotheses*. `eval`,
`table` and calls from Python enforce both. Claims look only at the domain, as does
`formula.unrestricted`. The formulas follow a transcription of the paper; the
[audit](../reports/audit.md) lists the places where we read past a probable slip in it.

## Parameters

| Name | Meaning | Range | Default |
|---|---|---|---|"""


def page() -> str:
    parameters = [
        f"| `{p.name}` | {p.meaning} | `{p.interval}` | {f'`{p.default}`' if p.default else ''} |"
        for p in catalogue.parameters.values()
    ]
    return "\n".join(
        [INTRODUCTION, *parameters, "\n## Formulas\n", catalogue._repr_markdown_(), ""]
    )


if __name__ == "__main__":
    write_file(Path(__file__).with_name("formulas.md"), page())
