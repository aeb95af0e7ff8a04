"""The margin plot of an inequality in one variable."""

from fractions import Fraction

from verisci.audit.computed import is_closed_form
from verisci.audit.findings import Chart
from verisci.audit.scope import Problem, Scope
from verisci.audit.values import NO_ANSWER, relative_margin, rounded_at_a_glance, rounded_if_any
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.ranges import Range
from verisci.symbolic.tree import Expr, number, variable, walk

_POINTS = 40
_STEPS = tuple(map(Fraction, ("1", "1.3", "1.8", "2.4", "3.2", "4.2", "5.6", "7.5")))


def as_float(tree: Expr, point: dict[str, Expr]) -> float | None:
    """A value to plot. It comes from certified digits, so it is the same on every machine."""
    value = rounded_at_a_glance(tree, point, 6)
    return None if value is None or abs(value.scale) > 290 else float(value.text)


def abscissas(span: Range, points: int = _POINTS) -> tuple[list[Fraction], str]:
    """Points across the range, or over the first decades of an endless one; and their scale."""
    ends = [end and rounded_if_any(end, {}, 6) for end in (span.lower, span.upper)]
    if any(end and abs(end.scale) > 100 for end in ends):
        return [], "linear"
    low, high = (Fraction(end.text) if end else None for end in ends)
    if low is not None and low >= 0 and (high is None or (low and high > 1000 * low)):
        start = max(low, Fraction(1)) if span.integer else low or Fraction(1, 100)
        found = [start * step * 10**decade for decade in range(5) for step in _STEPS]
        scale = "log"
    else:
        if low is None:
            low = (0 if high is None else high - 10) - Fraction(10)
        high = low + 20 if high is None else high
        found, scale = [low + (high - low) * i / points for i in range(points + 1)], "linear"
    return sorted({Fraction(round(x)) if span.integer else x for x in found}), scale


def margin_chart(problem: Problem, scope: Scope) -> Chart | None:
    margin = relative_margin(problem.tree)
    if len(problem.ranges) != 1 or margin is None or not is_closed_form(margin):
        return None
    if not any(part.op in FUNCTIONS or part.op == "pow" for part in walk(problem.tree)):
        return None
    name = problem.ranges[0].name
    positions, scale = abscissas(problem.ranges[0])
    curve = []
    for x in positions:
        point = {name: number(x)}
        try:
            curve.append((float(x), as_float(margin, point) if problem.admits(point) else None))
        except NO_ANSWER:
            curve.append((float(x), None))
    heights = [y for _, y in curve if y is not None]
    if len(set(heights)) < 4:
        return None
    spans_decades = min(heights) >= 0 and 100 * min(filter(None, heights)) < max(heights)
    return Chart(
        "",
        f"${scope.latex(variable(name))}$",
        "relative margin",
        {"margin": curve},
        scale,
        "log" if spans_decades else "linear",
        None if spans_decades else 0,
    )
