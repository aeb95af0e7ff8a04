"""Limits, followed along growth paths. A finite size never refutes one, nor a trend prove it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Unpack

from verisci.audit.crossing import least_from
from verisci.audit.evidence.base import Evidence
from verisci.audit.findings import Chart, Exhibit, Finding, Question, point_text
from verisci.audit.hypotheses import Assuming, Hypotheses, assignments, text
from verisci.audit.margins import as_float
from verisci.audit.scope import Problem, Scope
from verisci.audit.values import NO_ANSWER, figure, holds, rounded, rounded_if_any
from verisci.audit.verdicts import SUPPORTED, UNDECIDED
from verisci.errors import InputError, LimitError, excerpt
from verisci.numeric.rounding import Rounded
from verisci.symbolic.text import number_text
from verisci.symbolic.tree import Expr, compare, node, number, walk

Path = Mapping[str, Any]

# The last three rise by one factor, as the extrapolation needs.
EXPONENTS = (1, 2, 3, 6, 10, 30, 100, 316, 1000)
# For an error that changes sign late, as (c − log log n)/log n does.
_FURTHER = (3162, 10_000, 31_623)
# For a sequence whose parts, such as n!, pass the engines' limits sooner.
_NEARER = ((10, 32, 100), (1, 3, 10))
# Enough to tell n from n + 1 at 1e1000.
_BITS = 4096
# Powers of ten are all even, so a sequence that can oscillate is followed at this many in a row.
_NEIGHBOURS = 7
_PERIODIC = ("sin", "cos", "tan", "floor", "ceil")
_TABULATED = (2, 6, 100, 1000)
_SCAN = [Fraction(10) ** exponent for exponent in EXPONENTS]
_GROWING = Hypotheses(over=("n in integers [1, inf)",))
_INFINITE = re.compile(r"(.*?)(==|<)\s*inf\s*", re.DOTALL)
_NOTATION = {"==": r"\lim {} = ", "<=": r"\limsup {} \le ", ">=": r"\liminf {} \ge "}
_NOTATION["<"] = r"\limsup {} < "


class Limit(Evidence):
    """`expression == value`, `<= value`, `>= value`, `== inf` or `< inf`, as sizes grow.

    Each path gives variables in terms of `n`, which runs from 10 to 1e1000.
    """

    def __init__(
        self, claim: str, *, paths: Path | Iterable[Path] = ({},), **hypotheses: Unpack[Assuming]
    ) -> None:
        super().__init__(**hypotheses)
        self.claim = text("a limit", claim)
        several = isinstance(paths, Iterable) and not isinstance(paths, Mapping | str)
        self.paths = [assignments("a path", path) for path in (paths if several else [paths])]
        if not self.paths:
            raise InputError('a Limit needs a path, such as {"x": "n"}')

    def find(self, scope: Scope) -> Finding:
        growing = scope if "n" in scope.names else scope.inside(_GROWING)
        tracks = [self._track(growing.letting(path), path) for path in self.paths]
        lost = [track.label for track in tracks if not track.shown_by]
        furthest = min(track.shown_by or 0 for track in tracks)
        summary = f"The trend agrees on every path, out to n = 1e{furthest}."
        if lost:
            summary = f"The trend does not show it on the path {lost[0]}; that is no refutation."
        summary += self._at_example(growing.letting(self.paths[0]))
        table = Exhibit(
            "",
            ("Path", "Reached", *(f"n = 1e{k}" for k in _TABULATED)),
            tuple(track.row() for track in tracks),
        )
        first = tracks[0]
        curves = {track.label: track.curve() for track in tracks}
        level = as_float(first.target, _size(_SCAN[-1])) if first.target else None
        heights = [y for curve in curves.values() for _, y in curve if y is not None]
        wide = heights and not level and 0 < 1000 * min(heights) < max(heights)
        chart = Chart("", "$n$", "value", curves, "power", "log" if wide else "linear", level)
        shared = self._question(growing.letting(self.paths[0]))
        verdict = UNDECIDED if lost else SUPPORTED
        return Finding("limit", verdict, summary, shared, exhibit=table, chart=chart)

    def _read(self, scope: Scope) -> tuple[Expr, str, Expr | None]:
        if infinite := _INFINITE.fullmatch(self.claim):
            return scope.expression(infinite[1]), infinite[2], None
        relation = scope.condition(self.claim)
        if relation.op != "compare" or relation.value not in ("==", "<=", ">="):
            raise InputError(f"a limit is one ==, <= or >=, not {excerpt(self.claim)!r}")
        return relation.args[0], relation.value, relation.args[1]

    def _track(self, scope: Scope, path: Mapping[str, Any]) -> "_Track":
        sequence, relation, target = self._read(scope)
        problem = scope.problem(sequence - target if target else sequence)
        if free := [r.name for r in problem.ranges if r.name != "n"]:
            raise InputError(f"a limit needs {', '.join(free)} in each path or in `let`")
        aim = target and scope.expand(target)
        return _Track(point_text(path) or "n", problem, scope.expand(sequence), relation, aim)

    def _question(self, scope: Scope) -> Question:
        sequence, relation, target = self._read(scope)
        asked = scope.problem(sequence - target if target else sequence).question
        varying = {scope.equation(name) for name in self.paths[0]}
        fixed = [h for h in asked.hypotheses_latex if h not in varying and not h.startswith("n ")]
        inner = scope.latex(sequence)
        inner = rf"\left({inner}\right)" if sequence.op in ("add", "sub") else inner
        latex = _NOTATION[relation].format(inner) + (scope.latex(target) if target else r"\infty")
        return replace(
            asked,
            claim=self.claim,
            ranges=(),
            conditions=(),
            latex=latex,
            hypotheses_latex=tuple(fixed),
        )

    def _at_example(self, scope: Scope) -> str:
        """The value with `at` in place of whatever the first path makes of n."""
        sizes = {name: scope.at[name] for name in [*self.paths[0], "n"] if name in scope.at}
        if not sizes:
            return ""
        scope = scope.letting(sizes)
        sequence = scope.expand(self._read(scope)[0])
        value = None if sequence.variables else rounded_if_any(sequence, {})
        return f" At {point_text(sizes)} the value is {figure(value)}." if value else ""


def _size(n: Fraction) -> dict[str, Expr]:
    return {"n": number(n)}


@dataclass(frozen=True)
class _Track:
    """One path. `target` is None for an infinite limit or bound."""

    label: str
    problem: Problem
    sequence: Expr
    relation: str
    target: Expr | None

    def _admits(self, n: Fraction) -> bool:
        try:
            return self.problem.admits(_size(n))
        except NO_ANSWER:
            return False

    def _value(self, n: Fraction) -> Rounded | None:
        return rounded_if_any(self.sequence, _size(n), 4, _BITS) if self._admits(n) else None

    @cached_property
    def values(self) -> list[Rounded | None]:
        return [self._value(n) for n in _SCAN]

    @cached_property
    def shown_by(self) -> int | None:
        """The exponent of n by which the trend shows the limit, if it does."""
        ladders: list[tuple[int, ...]] = [EXPONENTS[-3:], _FURTHER]
        if self._overflows(EXPONENTS[-1]):
            ladders = [next((ladder for ladder in _NEARER if not self._overflows(ladder[-1])), ())]
        return next((ladder[-1] for ladder in ladders if ladder and self._trends(ladder)), None)

    def _overflows(self, exponent: int) -> bool:
        try:
            rounded(self.sequence, _size(Fraction(10**exponent)), 4, _BITS)
        except NO_ANSWER as error:
            return isinstance(error, LimitError)
        return False

    def _trends(self, exponents: tuple[int, ...]) -> bool:
        sizes = [Fraction(10**exponent) for exponent in exponents]
        if not all(map(self._value, sizes)):
            return False
        reach = _NEIGHBOURS if self._can_oscillate(sizes[0]) else 1
        runs = [[n, *filter(self._value, (n + step for step in range(1, reach)))] for n in sizes]
        gaps = [[self._gap(n) for n in run] for run in runs]
        if self.target is None:
            first, second, third = map(min if self.relation == "==" else max, gaps)
            grows = first < second < third and 4 * (third - second) >= 3 * (second - first)
            if self.relation == "==":
                return bool(grows)
            return bool(third <= second or 4 * (third - second) < 3 * (second - first))
        signs = {"<=": (1,), ">=": (-1,), "==": (1, -1)}[self.relation]
        return all(_vanishes(*(max(sign * gap for gap in run) for run in gaps)) for sign in signs)

    def _gap(self, n: Fraction) -> Any:
        """A gap that cannot be told from 0 counts as 0."""
        value = rounded_if_any(self.problem.tree, _size(n), 12, _BITS)
        return 0 if value is None else value.mpf

    def _can_oscillate(self, n: Fraction) -> bool:
        parts = [part for part in walk(self.problem.tree) if part.variables]
        bases = (part.args[0] for part in parts if part.op == "pow" and part.args[1].variables)
        values = (rounded_if_any(base, _size(n), 4, _BITS) for base in bases)
        return any(part.op in _PERIODIC for part in parts) or any(v and v.mpf < 0 for v in values)

    def _reached(self) -> str:
        if self.target is None or not self.shown_by:
            return "by trend" if self.shown_by else "not shown"
        zero = self.target is number(0)
        gap, unit = node("abs", self.problem.tree), number(1) if zero else node("abs", self.target)
        goals = [(compare(self.sequence, self.relation, self.target), "holds")]
        for percent in (1, 10):
            within = f"within {percent / 100}" if zero else f"within {percent}%"
            goals.append((compare(100 * gap, "<=", percent * unit), within))
        scan = [n for n in _SCAN if n <= 10**self.shown_by]
        for goal, words in goals[self.relation == "==" :]:
            start = least_from(partial(self._holds, goal), scan, 2, whole=True)
            if start is not None:
                return f"{words} from n = {number_text(start)}"
        return "not yet within 10%"

    def _holds(self, goal: Expr, n: Fraction) -> bool:
        try:
            return self._admits(n) and holds(goal, _size(n), bits=_BITS)
        except NO_ANSWER:
            return False

    def row(self) -> tuple[str, ...]:
        shown = [self.values[EXPONENTS.index(exponent)] for exponent in _TABULATED]
        return self.label, self._reached(), *(figure(value) if value else "–" for value in shown)

    def curve(self) -> list[tuple[float, float | None]]:
        return [
            (exponent, float(value.text) if value and abs(value.scale) < 290 else None)
            for exponent, value in zip(EXPONENTS, self.values, strict=True)
        ]


def _vanishes(first: Any, second: Any, third: Any) -> bool:
    """Whether an excess is gone and not on its way back, or falls with its extrapolation."""
    if third <= 0:
        return not (first < second < third and 100 * (third - second) >= 99 * (second - first))
    if not first > second > third:
        return False
    earlier, later = first - second, second - third
    return bool(later >= earlier or 3 * later**2 / (earlier - later) >= third)
