"""A picture of a fitted set: every score by its row, and the intervals that exclude 0."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from verisci.report.style import BLUE, GREY, INK, RED, new_figure, plain, styled
from verisci.rows.columns import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from verisci.fitting import FileFit

_MOST_INTERVALS = 25
_MOST_POINTS = 20_000
_LONGEST_LABEL = 28


def draw_fit(fit: FileFit) -> Figure:
    with styled():
        if fit.discoveries.size:
            figure = new_figure(10, 4.4)
            left, right = figure.subplots(1, 2, width_ratios=(3, 2))
            _intervals(right, fit)
        else:
            figure = new_figure(7, 4.4)
            left = figure.subplots()
        _scores(left, fit)
    return figure


def _scores(axes: Any, fit: FileFit) -> None:
    rows, scores, made = fit.data.places + 1, fit.data.scores / fit.sigma, fit.set
    kinds = np.zeros(fit.d, np.int8)
    kinds[made.indices] = 1 + made.excludes_zero
    names = ("set to 0", "interval contains 0", "interval excludes 0")
    for kind, (name, colour) in enumerate(zip(names, (GREY, BLUE, RED), strict=True)):
        found = np.flatnonzero(kinds == kind)
        if found.size:
            shown = found[_visible(rows[found], scores[found])]
            size = 4 if kind == 2 or fit.d < 500 else 2
            style = {"color": colour, "markersize": size, "rasterized": shown.size > 2000}
            axes.plot(
                rows[shown], scores[shown], "o", mew=0, label=f"{name} ({found.size:,})", **style
            )
    for name, level, dashes in (("threshold", made.threshold, ":"), ("margin", made.margin, "--")):
        if level is not None and np.isfinite(level):
            style = {"color": INK, "linestyle": dashes, "linewidth": 0.8}
            axes.axhline(level, label=f"{name} {level:.3g}", **style)
            if made.sides == 2:
                axes.axhline(-level, **style)
    axes.set_title(f"{made.method}: {fit.discoveries.size:,} of {fit.d:,} intervals exclude 0")
    axes.set_xlabel("row")
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set_ylabel("estimate / standard error")
    axes.figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)


def _visible(x: Any, y: Any) -> Any:
    """One point for each spot of the picture, since the rest would be drawn on top of it."""
    if len(x) <= _MOST_POINTS:
        return slice(None)
    across, up = ((400 * ((v - v.min()) / (np.ptp(v) or 1))).astype(np.intp) for v in (x, y))
    last = np.full((401, 401), -1)
    last[across, up] = np.arange(len(x))
    return last[last >= 0]


def _intervals(axes: Any, fit: FileFit) -> None:
    strength = np.abs(fit.data.scores[fit.set.indices[fit.discoveries]])
    strongest = fit.discoveries[np.argsort(-strength, kind="stable")[:_MOST_INTERVALS]]
    rows, labels, estimates, lower, upper, _ = next(fit.batches(strongest))
    heights = range(len(rows))
    # A one-sided interval runs to the edge of the picture.
    edge = 1.15 * max(max(estimates), 0, *filter(np.isfinite, upper))
    axes.hlines(heights, lower, np.minimum(upper, edge), color=RED)
    axes.plot(estimates, heights, "o", color=RED, markersize=4)
    if fit.set.sides == 1:
        axes.plot([edge] * len(rows), heights, ">", color=RED, markersize=4)
    axes.axvline(0, color=INK, linewidth=0.8)
    names = [_label(row, label) for row, label in zip(rows, labels, strict=True)]
    axes.set_yticks(heights, names, fontsize=7.5)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel(plain(fit.data.column))
    some = len(rows) < fit.discoveries.size
    axes.set_title(f"The {len(rows)} largest scores" if some else "Intervals that exclude 0")


def _label(row: int, label: str | None) -> str:
    if not label:
        return f"row {row}"
    text = one_line(label)
    return plain(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…")
