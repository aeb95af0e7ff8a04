"""Draw how far a claim is from failing, from ball arithmetic, so that no sign is rounding noise."""

from __future__ import annotations

import math
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from flint import arb, fmpq

from verisci.errors import InputError, UndecidedError, excerpt
from verisci.files import FilePath
from verisci.numeric.balls import ARB
from verisci.numeric.evaluate import holds, settle
from verisci.numeric.point import Point
from verisci.numeric.precision import working_precision
from verisci.numeric.sampler.partial import BITS, Partial
from verisci.numeric.sampler.scales import Mark, decade, rational
from verisci.parallel import call_with_limit
from verisci.prove.kernel import Statement
from verisci.prove.refute.axis import Axis, beside
from verisci.prove.refute.face import Face
from verisci.prove.result import Result, point_text
from verisci.report import style
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import Expr, conjuncts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS = {1: 400, 2: 50}
_REACH = 8
_LEAST_SECONDS = 30


class Ruler(NamedTuple):
    """One variable's values, and where each is drawn."""

    name: str
    label: str
    places: list[float]
    marks: list[Mark]
    focus: int | None


class Gap(NamedTuple):
    """The logarithm survives where the value leaves the range of floats."""

    sign: int
    value: float
    log: float


def check_drawable(statement: Statement, path: FilePath) -> None:
    style.image_format(path)
    if (count := len(_face(statement).ranges)) not in _POINTS:
        raise InputError(
            f"a plot needs one or two variables, not {count}; fix any others by NAME=VALUE"
        )


def save_gap_plot(result: Result, path: FilePath, timeout: float) -> None:
    limit = max(timeout, _LEAST_SECONDS)
    rulers, gaps = call_with_limit(limit, measure, result.statement, result.witness or {})
    with style.styled():
        figure = style.new_figure(6.4, 4.8)
        if len(rulers) == 1:
            axes = _draw_curve(figure.subplots(2, sharex=True), rulers[0], gaps)
        else:
            axes = _draw_map(figure.subplots(), rulers, gaps)
        _point_out(axes, result, rulers, gaps)
        title = f"{result.verdict}: {excerpt(result.statement.claim_text, 75)}"
        figure.suptitle(style.plain(title), x=0.02, ha="left")
        figure.legend(loc="outside lower center", ncols=3)
        style.save(figure, path)


def _face(statement: Statement) -> Face:
    return Face(statement.claim, statement.ranges, statement.conditions).solved()[0]


def measure(statement: Statement, witness: dict[str, str]) -> tuple[list[Ruler], list[Gap | None]]:
    """The gap on a grid that takes in the witness, the last variable varying fastest."""
    face = _face(statement)
    with working_precision(BITS):
        rulers = []
        for allowed in face.ranges:
            text = witness.get(allowed.name)
            try:
                focus = Partial().mark(parse_expression(text)) if text else None
            except InputError:  # It is written with a formula.
                focus = None
            rulers.append(_ruler(Axis(face, allowed, {}), focus, _POINTS[len(face.ranges)]))
    grid = product(*[[(r.name, mark.tree) for mark in r.marks] for r in rulers])
    return rulers, [_gap(face, dict(point)) for point in grid]


def _ruler(axis: Axis, focus: Mark | None, count: int) -> Ruler:
    """Even steps, or even powers of ten if the witness is far out or hugs an open end."""
    low, high = axis.cell.low, axis.cell.high
    start = (
        low.size
        if low
        else (high.size if high else _REACH) - 2 * _REACH * max(1, abs(high.size) if high else 0)
    )
    stop = high.size if high else start + (_REACH * max(1, abs(start)) if low else 2 * _REACH)
    if axis.integer and not high:
        stop = max(stop, start + 40)
    start, stop = fmpq(start), fmpq(stop)
    if focus:
        anchor = axis.nearest_anchor(focus.size)
        offset = focus.size - anchor.size
        is_far = not start - 100 <= focus.size <= stop + 100
        if offset and (is_far or abs(offset) * 500 < stop - start):
            return _log_ruler(axis, anchor, focus, count)
        if not start <= focus.size <= stop:
            start, stop = min(start, 2 * focus.size - start), max(stop, 2 * focus.size - stop)
            start, stop = (low.size if low else start), (high.size if high else stop)
    unit = fmpq(10) ** (decade(stop - start) - 4) if stop > start else fmpq(1)
    steps = (start + (stop - start) * fmpq(i, count) for i in range(count + 1))
    marks = [axis.at((size / unit).floor() * unit) for size in steps]
    marks += [*axis.anchors, *(axis.plain() + axis.landmarks() if count > 100 else ())]
    shown = [m for m in marks if start <= m.size <= stop and axis.cell.inside(m.size)]
    placed = {float(arb(mark.size)): mark for mark in [*shown, *filter(None, [focus])]}
    return _sorted_ruler(axis.name, axis.name, placed, focus)


def _log_ruler(axis: Axis, anchor: Mark, focus: Mark, count: int) -> Ruler:
    offset = focus.size - anchor.size
    side, place = (1 if offset > 0 else -1), _log10(arb(offset))
    placed = {}
    for i in range(count + 1):
        exponent = (1.3 * place + math.copysign(1, place)) * i / count
        mark = beside(anchor, side * rational(arb(10) ** exponent))
        mark = axis.at(mark.size) if axis.integer else mark
        if axis.cell.inside(mark.size) and mark.size != anchor.size:
            placed[_log10(arb(mark.size - anchor.size))] = mark
    origin = excerpt(str(anchor.tree), 20)
    label = f"{axis.name} − {origin}" if side > 0 else f"{origin} − {axis.name}"
    label = label.removesuffix(" − 0").replace("0 − ", "−", not anchor.size)
    return _sorted_ruler(axis.name, f"log₁₀({label})", placed | {place: focus}, focus)


def _sorted_ruler(name: str, label: str, placed: dict[float, Mark], focus: Mark | None) -> Ruler:
    places = sorted(filter(math.isfinite, placed))
    if not places:
        raise InputError(f"the range of {name} has nothing that can be drawn")
    marks = [placed[place] for place in places]
    return Ruler(name, label, places, marks, marks.index(focus) if focus in marks else None)


def _log10(size: arb) -> float:
    return float(abs(size).log() / arb(10).log())


def _gap(face: Face, values: dict[str, Expr]) -> Gap | None:
    """The least over the claim's links. None outside the region, or where it has no value."""

    def question(at: Point, link: Expr) -> Gap:
        left, right = link.args
        order = at.order(left, right)
        if not order:
            return Gap(0, 0.0, math.nan)
        size = abs(ARB.ball(ARB.sub(at.value(left), at.value(right))))
        if size.rel_accuracy_bits() < 10:
            raise UndecidedError("too many digits cancel")
        sign = 1 if at.holds(link) else -1
        return Gap(sign, sign * float(size), _log10(size))

    try:
        if not holds(face.region, values, max_bits=512):
            return None
        links = conjuncts(face.claim)
        gaps = [settle(partial(question, link=k), k, values, max_bits=2048) for k in links]
    except (InputError, UndecidedError):
        return None
    return min(gaps, key=_rank)


def _rank(gap: Gap) -> tuple[int, float]:
    return gap.sign, gap.sign * gap.log if gap.sign else 0


def _logs(gaps: list[Gap | None], sign: int) -> list[float]:
    return [gap.log if gap and gap.sign == sign else math.nan for gap in gaps]


def _draw_curve(panels: Any, ruler: Ruler, gaps: list[Gap | None]) -> list[Axes]:
    top, bottom = panels
    values = [gap.value if gap and abs(gap.value) < 1e300 else math.nan for gap in gaps]
    top.axhline(0, color=style.GREY, linewidth=0.7)
    top.plot(ruler.places, values, color=style.INK)
    for sign, colour, label in ((1, style.BLUE, "holds"), (-1, style.RED, "fails")):
        if any(gap and gap.sign == sign for gap in gaps):
            bottom.plot(ruler.places, _logs(gaps, sign), ".-", ms=2.5, color=colour, label=label)
    top.set_ylabel("gap")
    bottom.set(xlabel=ruler.label, ylabel="log₁₀ |gap|")
    return [top, bottom]


def _draw_map(axes: Axes, rulers: list[Ruler], gaps: list[Gap | None]) -> list[Axes]:
    import numpy as np

    across, up = rulers
    for sign, colours, label in ((1, "Blues_r", "holds"), (-1, "Oranges", "fails")):
        grid = np.reshape(_logs(gaps, sign), (len(across.places), len(up.places))).T
        if np.isfinite(grid).any():
            low, high = np.nanpercentile(grid, [0, 100])
            # The palest shades would pass for the blank outside the region.
            pale = (high - low) / 4 or 1
            limits = (low, high + pale) if sign > 0 else (low - pale, high)
            mesh = axes.pcolormesh(
                across.places, up.places, grid, cmap=colours, clim=limits, rasterized=True
            )
            bar = axes.figure.colorbar(mesh, label=f"log₁₀ |gap| where it {label}")
            bar.ax.set_ylim(low, max(high, low + 1e-3))
    ties = [
        spot
        for spot, gap in zip(product(across.places, up.places), gaps, strict=True)
        if gap and not gap.sign
    ]
    if ties:
        axes.plot(*zip(*ties, strict=True), ".", ms=3, color=style.INK, label="equality")
    axes.set(xlabel=across.label, ylabel=up.label)
    return [axes]


def _point_out(
    axes: list[Axes], result: Result, rulers: list[Ruler], gaps: list[Gap | None]
) -> None:
    spot = [r.focus for r in rulers if r.focus is not None]
    if len(spot) == len(rulers):
        label, colour = f"witness: {point_text(result.witness or {})}", style.RED
    else:
        cells = zip(product(*[range(len(r.marks)) for r in rulers]), gaps, strict=True)
        if not (ranked := [(_rank(gap), cell) for cell, gap in cells if gap]):
            axes[0].plot([], [], " ", label="no point drawn has a value")
            return
        spot = list(min(ranked)[1])
        point = {r.name: str(r.marks[i].tree) for r, i in zip(rulers, spot, strict=True)}
        label, colour = f"tightest point drawn: {point_text(point)}", style.GREEN
    places = [ruler.places[i] for ruler, i in zip(rulers, spot, strict=True)]
    label = style.plain(excerpt(label, 70))
    if len(places) == 2:
        axes[0].plot(*places, "X", color="white", mec=style.INK, ms=10, label=label, clip_on=False)
        return
    for panel, name in zip(axes, (None, label), strict=True):
        panel.axvline(places[0], color=colour, linestyle="--", linewidth=1, label=name)
