"""The paper's figures, redrawn with exact curves and simulated points, and a phase diagram."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from verisci.report.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    new_figure,
    styled,
)
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.engine import float_of
from verisci.sparse.methods import METHODS
from verisci.sparse.setting import expression, setting_of
from verisci.sparse.simulate import simulate
from verisci.sparse.validity import least_snr

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Runs = Iterator[dict[str, Any]]
_SETTING = "d = 1000, s = 100, α = 0.05, δ = 0.7. Curves are exact; points are simulated."
CAPTIONS = {
    "figure-1": f"Figure 1: coverage and distance of the one-sided sets. {_SETTING}",
    "figure-2": f"Figure 2: the expected number of coordinates selected. {_SETTING}",
    "figure-3": f"Figure 3: sensitivity to α′, which sharp does not use. {_SETTING}",
    "two-sided": f"Coverage and length of the two-sided sets. {_SETTING}",
    "phase-diagram": "Where no set is valid, and each cutoff. d = 1000, α = 0.05, δ = 0.7.",
}
_PAPER: dict[str, Any] = {"d": 1000, "s": 100}
_LEVEL, _Z95 = 0.95, 1.959964
_LOOKS = {
    "hat": (BLUE, "o", "-"),
    "bar": (ORANGE, "s", "-"),
    "adaptive": (GREEN, "^", "-"),
    "sharp": (RED, "D", "-"),
    "bonferroni": (GREY, "v", "--"),
    "oracle": (INK, "x", ":"),
    "plugin": (PURPLE, "P", "-."),
    "sidak": (SKY, "^", ":"),
}
_CUTOFFS = {
    1: {"kappa_star": r"$\kappa^*$", "kappa_hat": r"$\hat\kappa$"},
    2: {"phi_star": r"$\phi^*$", "phi_hat": r"$\hat\phi$"},
}


def draw_figures(reps: int = 2000, seed: int = 0) -> dict[str, Figure]:
    """Each figure of `CAPTIONS`. Error bars are 95% intervals from `reps` data sets."""
    # Each point has noise of its own, so that the errors of neighbours are independent.
    runs = ({"reps": reps, "seed": 1000 * seed + i, "workers": 1} for i in count())
    one, two = (_against_snr(sides, runs) for sides in (1, 2))
    with styled():
        figures = [
            _coverage_and_distance(one, 1),
            _sizes(one),
            _sensitivity(runs),
            _coverage_and_distance(two, 2),
            _phase_diagram(),
        ]
    return dict(zip(CAPTIONS, figures, strict=True))


class _Series:
    """One method along one parameter: exact values on a fine grid, and simulated rows."""

    def __init__(
        self,
        method: str,
        name: str,
        grid: Iterable[float],
        points: Iterable[float],
        runs: Runs,
        **fixed: Any,
    ) -> None:
        self.method, self.name, self.grid = method, name, sorted(grid)

        def at(x: float) -> dict[str, Any]:
            return {**_PAPER, **fixed, name: x}

        self.exact = [Behaviour(method, **at(x)) for x in self.grid]
        self.simulated = [simulate(method, **at(x), **next(runs))[0] for x in points]

    def draw(self, axes: Axes, quantity: str) -> None:
        colour, marker, line = _LOOKS[self.method.removesuffix("-ts")]
        look: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 3.2}
        width = 2.4 if self.method.startswith("hat") else 1.3  # bar often lies on top of hat
        values = [behaviour.value(quantity) for behaviour in self.exact]
        axes.plot(self.grid, values, line, color=colour, linewidth=width)
        rows = self.simulated
        x, y = (np.array([row[key] for row in rows]) for key in (self.name, quantity))
        if quantity == "coverage":
            bars = np.abs([[row[f"coverage_{end}"] for row in rows] for end in ("low", "high")] - y)
        else:
            bars = _Z95 * np.array([row[f"{quantity}_se"] for row in rows])
        axes.errorbar(x, y, bars, linestyle="none", elinewidth=0.7, **look)
        ours = " (ours)" * METHODS[self.method].ours
        axes.plot([], [], linestyle=line, label=self.method + ours, **look)


def _against_snr(sides: int, runs: Runs) -> list[_Series]:
    methods = [method for method in METHODS.values() if method.sides == sides]
    found = []
    for place, method in enumerate(methods):
        grid = np.linspace(1, 10, 61).tolist()
        if method.switch:
            grid += [_formula(method.switch, s=_PAPER["s"]) + step for step in (-1e-6, 1e-6)]
        if method.name.startswith("hat"):
            grid += [_formula(name, s=_PAPER["s"]) for name in _CUTOFFS[sides]]
        least = (least_snr(method, _PAPER) or 0) + 0.005 if method.ours else 0
        grid = [snr for snr in [*grid, least, least + 0.03] if snr >= max(least, 1)]
        # Each method has its points at its own values of snr, so that none hides another.
        points = [round(snr + place / len(methods), 3) for snr in range(1, 10)]
        points = [snr for snr in points if snr >= least]
        found.append(_Series(method.name, "snr", grid, points, runs))
    return found


def _coverage_and_distance(series: Sequence[_Series], sides: int) -> Figure:
    figure = new_figure(10, 3.6)
    whole, near, length = panels = figure.subplots(1, 3)
    for one in series:
        for axes, quantity in zip(panels, ("coverage", "coverage", "distance"), strict=True):
            one.draw(axes, quantity)
    whole.set(title="(a) Coverage", ylabel="probability", ylim=(-0.03, 1.03))
    near.set(title="(b) Coverage, near the nominal level", xlim=(3.3, 10.2))
    near.set_ylim(0.84 if sides == 1 else 0.92, 1)
    title = r"distance $\theta_j - L_j$" if sides == 1 else r"length $U_j - L_j$"
    length.set(title=f"(c) Mean {title} of a signal", ylabel="units of σ")
    for axes in (whole, near):
        _mark_level(axes)
    for axes in panels:
        _mark_cutoffs(axes, sides, 0.93 if axes is near else 0.07)
    _legend(figure, whole)
    return figure


def _sizes(series: Sequence[_Series]) -> Figure:
    figure = new_figure(6.4, 3.9)
    axes = figure.subplots()
    for one in series:
        if METHODS[one.method].threshold:
            one.draw(axes, "size")
    axes.axhline(_PAPER["s"], color=INK, linewidth=0.7, linestyle=(0, (5, 3)), label="s = 100")
    axes.set(title="Expected number selected", ylabel="E |S|", yscale="log", ylim=(0.7, 600))
    axes.set_yticks(ticks := [1, 3, 10, 30, 100, 300], map(str, ticks))
    _mark_cutoffs(axes, 1)
    axes.legend(loc="lower right", frameon=True, edgecolor="none", framealpha=1)
    return figure


def _sensitivity(runs: Runs) -> Figure:
    figure = new_figure(8, 5.6)
    panels = figure.subplots(2, 2, sharex=True)
    letters = iter("abcd")
    for snr, (coverage, distance) in zip((3.8, 9), panels, strict=True):
        for place, method in enumerate(("hat", "bar", "sharp")):
            if method == "sharp" and snr < (least_snr(method, _PAPER) or 0):
                continue
            grid = np.linspace(0.001, 0.049, 33).tolist()
            points = [round(0.003 + 0.008 * i + 0.002 * place, 3) for i in range(6)]
            series = _Series(method, "alpha_prime", grid, points, runs, snr=snr)
            series.draw(coverage, "coverage")
            series.draw(distance, "distance")
        below = " (below every cutoff)" if snr < (least_snr("sharp", _PAPER) or 0) else ""
        coverage.set(title=f"({next(letters)}) Coverage at SNR {snr}{below}", ylabel="probability")
        distance.set(title=f"({next(letters)}) Mean distance at SNR {snr}", ylabel="units of σ")
        _mark_level(coverage)
    for axes in panels.flat:
        axes.axvline(0.025, color=GREY, linewidth=0.6, linestyle=":", label="default α′ = α/2")
        axes.grid(axis="y")
    for axes in panels[1]:
        axes.set_xlabel("α′")
    _legend(figure, panels[1, 0])
    return figure


def _phase_diagram() -> Figure:
    figure = new_figure(9, 4.3)
    counts = sorted({round(s) for s in np.geomspace(1, 500, 25)})
    for sides, axes in enumerate(figure.subplots(1, 2, sharey=True), 1):
        suffix, greek = ("", "kappa") if sides == 1 else ("-ts", "phi")
        bound = [least_snr(f"sharp{suffix}", _PAPER | {"s": s}) or 0 for s in counts]
        axes.fill_between(counts, 0, bound, color=RED, alpha=0.13, linewidth=0)
        axes.plot(counts, bound, color=RED, label=f"sharp{suffix} is valid above")
        axes.text(60, 1.1, "no valid set\nwith a separable selector", color=RED, ha="center")
        curves = [
            (f"{greek}_star", BLUE, "-", rf"$\{greek}^*$: hat{suffix} is valid above"),
            (f"{greek}_star2", ORANGE, "--", rf"$\{greek}^{{**}}$: bar{suffix} starts"),
            (f"{greek}_hat", BLUE, "-.", rf"$\hat\{greek}$: hat{suffix} narrows"),
            (f"{greek}_bar", ORANGE, ":", rf"$\bar\{greek}$: bar{suffix} narrows"),
        ]
        if sides == 1:
            curves.append(("kappa_phase", GREY, "--", "the limit in Remark 1"))
        for name, colour, line, label in curves:
            values = [_formula(name, s=s) for s in counts]
            axes.plot(counts, values, line, color=colour, label=label)
        axes.set(xscale="log", xlim=(1, 500), ylim=(0, 9), xlabel="s, the number of signals")
        axes.set_xticks(ticks := [1, 3, 10, 30, 100, 300], map(str, ticks))
        axes.set_title("(a) One-sided" if sides == 1 else "(b) Two-sided")
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2)
    figure.axes[0].set_ylabel("SNR, a/σ")
    return figure


def _formula(name: str, s: int) -> float:
    tree = expression(name)
    return float_of(tree, setting_of(_PAPER | {"s": s}, tree.variables))


def _mark_level(axes: Axes) -> None:
    axes.axhline(_LEVEL, color=INK, linewidth=0.7, linestyle=(0, (5, 3)), label="nominal 0.95")


def _mark_cutoffs(axes: Axes, sides: int, height: float = 0.07) -> None:
    axes.set_xlabel("SNR, a/σ")
    axes.grid(axis="y")
    for name, symbol in _CUTOFFS[sides].items():
        snr = _formula(name, _PAPER["s"])
        axes.axvline(snr, color=GREY, linewidth=0.6, linestyle=":")
        axes.text(snr + 0.08, height, symbol, transform=axes.get_xaxis_transform(), color=INK)


def _legend(figure: Figure, axes: Axes) -> None:
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels))
