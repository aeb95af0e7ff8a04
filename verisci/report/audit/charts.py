"""Lay out a small chart. The page draws it as plain SVG, which no font or library can change."""

import math
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from verisci.audit.findings import Chart

LEFT, RIGHT, TOP, BOTTOM = 46, 306, 8, 142
_MOST_TICKS = 5


class Tick(NamedTuple):
    position: str
    text: str
    exponent: str = ""


class Layout(NamedTuple):
    paths: list[str]
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    level: str | None


@dataclass(frozen=True)
class _Axis:
    scale: str
    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: list[float], scale: str, start: float, end: float) -> "_Axis":
        spots = [_along(value, scale) for value in values]
        low, high = min(spots), max(spots)
        if high - low <= 1e-4 * max(abs(low), abs(high)):
            room = abs(low) / 10 or 1
            low, high = low - room, high + room
        return cls(scale, low, high, start, end)

    def place(self, value: float) -> str:
        return self._position(_along(value, self.scale))

    def _position(self, spot: float) -> str:
        share = (spot - self.low) / (self.high - self.low)
        return f"{self.start + share * (self.end - self.start):.1f}"

    def ticks(self) -> list[Tick]:
        least = (self.high - self.low) / _MOST_TICKS
        decade = math.floor(round(math.log10(least), 9))
        step = next(s for m in (1, 2, 5, 10) if (s := float(f"{m}e{decade}")) >= least * 0.999)
        step = step if self.scale == "linear" else max(step, 1)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [self._tick(k * step) for k in range(first, last + 1)]

    def _tick(self, spot: float) -> Tick:
        position = self._position(spot)
        if self.scale == "power":
            return Tick(position, "10", str(10 ** round(spot)))
        if self.scale == "log" and abs(spot) > 2:
            return Tick(position, "10", str(round(spot)).replace("-", "−"))
        return Tick(position, f"{10**spot if self.scale == 'log' else spot:.6g}".replace("-", "−"))


def _along(value: float, scale: str) -> float:
    # Rounded, so that the last bit of a logarithm never shows.
    return value if scale == "linear" else round(math.log10(value), 9)


def layout(chart: Chart) -> Layout | None:
    def drawn(y: float | None) -> bool:
        return y is not None and (chart.y_scale == "linear" or y > 0)

    points = [(x, y or 0) for curve in chart.curves.values() for x, y in curve if drawn(y)]
    if len(points) < 2:
        return None
    level = [chart.level or 0] if drawn(chart.level) else []
    across = _Axis.around([x for x, _ in points], chart.x_scale, LEFT, RIGHT)
    up = _Axis.around([y for _, y in points] + level, chart.y_scale, BOTTOM, TOP)
    paths = []
    for curve in chart.curves.values():
        runs = [list(run) for shown, run in groupby(curve, lambda p: drawn(p[1])) if shown]
        spots = [[f"{across.place(x)},{up.place(y or 0)}" for x, y in run] for run in runs]
        paths.append("".join("M" + " ".join(run) for run in spots))
    return Layout(paths, across.ticks(), up.ticks(), up.place(level[0]) if level else None)
