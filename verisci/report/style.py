"""The look of every plot, and image files that are the same from run to run."""

from __future__ import annotations

import io
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verisci.errors import InputError
from verisci.files import write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#7F7F7F", "#222222"

_UNDATED: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None},
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_SETTINGS = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": INK,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY]})",
    "grid.color": "#E6E6E6",
    "grid.linewidth": 0.6,
    "axes.axisbelow": True,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "savefig.dpi": 160,
    "pdf.fonttype": 42,
    "svg.hashsalt": "verisci",
}


def styled() -> AbstractContextManager[None]:
    """Draw inside this. The user's own matplotlib settings are set aside, then restored."""
    from matplotlib import style

    return style.context(["default", _SETTINGS])


def new_figure(width: float = 6.4, height: float = 4.0) -> Figure:
    """A figure of this many inches that needs no display."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def plain(text: str) -> str:
    """A label that is shown as typed, never read as mathematics."""
    return text.replace("$", r"\$")


def image_format(path: str | PathLike[str]) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _UNDATED:
        raise InputError(f"{path}: a plot's name must end in .svg, .png or .pdf")
    return suffix


def render(figure: Figure, form: str = "svg") -> bytes:
    image = io.BytesIO()
    with styled():
        figure.savefig(image, format=form, metadata=_UNDATED[form])
    return image.getvalue()


def save(figure: Figure, path: str | PathLike[str]) -> None:
    write_file(path, render(figure, image_format(path)))
