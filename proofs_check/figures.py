"""The report's figures."""

import re

from verisci.audit import Figure

_COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
_DECIMAL = re.compile(r"-?\d+\.\d{3,}")


def figures() -> list[Figure]:
    from verisci.report.figures import CAPTIONS, draw_figures
    from verisci.report.style import render

    drawn = draw_figures(reps=500).items()
    return [Figure(name, CAPTIONS[name], _rounded(render(plot).decode())) for name, plot in drawn]


def _rounded(svg: str) -> str:
    """Coordinates to a hundredth of a point: smaller, and blind to the last bits of a float."""

    def shorten(attribute: re.Match[str]) -> str:
        return _DECIMAL.sub(
            lambda number: f"{float(number[0]):.2f}", " ".join(attribute[0].split())
        )

    shorter = _COORDINATES.sub(lambda attribute: f" {shorten(attribute)}", svg)
    return re.sub(r"\n +", "\n", shorter)
