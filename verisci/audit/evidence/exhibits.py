"""Tables and plots of certified values. They inform the reader and leave the verdict alone."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from verisci.audit.evidence.base import Evidence
from verisci.audit.findings import Chart, Exhibit, Finding
from verisci.audit.hypotheses import Assuming, assignments, count, text
from verisci.audit.margins import abscissas, as_float
from verisci.audit.prose import fill
from verisci.audit.scope import Scope
from verisci.audit.values import figure, rounded_if_any
from verisci.symbolic.parser import parse_range
from verisci.symbolic.tree import variable


class Table(Evidence):
    """`columns` maps headings to expressions. Each row gives values; `at` gives the rest."""

    def __init__(
        self,
        caption: str,
        columns: Mapping[str, str],
        *,
        rows: Iterable[Mapping[str, Any]],
        digits: int = 4,
        **hypotheses: Unpack[Assuming],
    ) -> None:
        super().__init__(**hypotheses)
        self.caption, self.columns = text("the caption", caption), dict(columns)
        self.rows, self.digits = [assignments("a row", row) for row in rows], digits

    def find(self, scope: Scope) -> Finding:
        names = list(dict.fromkeys(name for row in self.rows for name in row))
        cells = []
        for row in self.rows:
            point = scope.letting(row).point()
            trees = [scope.constant(entry, point) for entry in [*names, *self.columns.values()]]
            values = [rounded_if_any(tree, {}, self.digits) for tree in trees]
            cells.append(tuple(figure(value) if value else "–" for value in values))
        headings = (*(f"${scope.latex(variable(name))}$" for name in names), *self.columns)
        table = Exhibit(fill(self.caption, scope), headings, tuple(cells))
        return Finding("table", None, exhibit=table)


class Plot(Evidence):
    """`curves` maps labels to expressions, drawn over the range `span`; `at` gives the rest."""

    def __init__(
        self,
        caption: str,
        curves: Mapping[str, str],
        span: str,
        *,
        y_label: str = "",
        log: bool = False,
        level: str | None = None,
        points: int = 32,
        **hypotheses: Unpack[Assuming],
    ) -> None:
        super().__init__(**hypotheses)
        self.caption, self.curves = text("the caption", caption), dict(curves)
        self.span, self.y_label, self.log, self.level = span, y_label, log, level
        self.points = count("points", points)

    def find(self, scope: Scope) -> Finding:
        span = parse_range(self.span)
        positions, x_scale = abscissas(span, self.points)
        curves: dict[str, list[tuple[float, float | None]]] = {label: [] for label in self.curves}
        for x in positions:
            point = scope.letting({span.name: x}).point()
            for label, expression in self.curves.items():
                curves[label].append((float(x), as_float(scope.constant(expression, point), {})))
        level = as_float(scope.constant(self.level, scope.point()), {}) if self.level else None
        labels = fill(self.caption, scope), f"${scope.latex(variable(span.name))}$", self.y_label
        chart = Chart(*labels, curves, x_scale, "log" if self.log else "linear", level)
        return Finding("plot", None, chart=chart)
