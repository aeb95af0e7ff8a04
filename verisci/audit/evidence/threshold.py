"""Claims that hold "for x large enough", and how large that is."""

from dataclasses import replace
from fractions import Fraction
from typing import Unpack

from verisci.audit.computed import is_closed_form
from verisci.audit.crossing import least_from
from verisci.audit.evidence.base import Evidence
from verisci.audit.evidence.inequality import Inequality, prove
from verisci.audit.findings import Finding
from verisci.audit.hypotheses import Assuming, Hypotheses, text
from verisci.audit.margins import abscissas, margin_chart
from verisci.audit.scope import Problem, Scope
from verisci.audit.values import NO_ANSWER, SEARCH_BITS, Values, holds, rounded
from verisci.audit.verdicts import PROVED, SUPPORTED, UNDECIDED
from verisci.errors import DomainError, InputError
from verisci.symbolic.ranges import Range
from verisci.symbolic.text import number_text
from verisci.symbolic.tokens import tokenize
from verisci.symbolic.tree import number

_RESTARTS, _PLOTTED = 6, 500
_FAR_EXPONENTS = (4, 5, 6, 8, 10, 14, 20, 30, 50, 100, 300, 1000)
_OFFSETS = [Fraction(step) * Fraction(10) ** k for k in range(-1, 4) for step in (1, 2, 3, 5)]
_OFFSETS = [Fraction(0), *_OFFSETS, *(Fraction(10) ** k for k in _FAR_EXPONENTS)]


class Threshold(Evidence):
    """The least value in the range `span` from which the claim holds, to four digits.

    Every other variable needs a value in `let`. Prose can use the threshold under its `name`.
    """

    def __init__(
        self,
        claim: str,
        span: str,
        *,
        name: str = "threshold",
        effort: str | None = "quick",
        **hypotheses: Unpack[Assuming],
    ) -> None:
        super().__init__(**hypotheses)
        self.tail = Inequality(claim, effort=effort)
        self.span, self.name = text("the range", span), text("the name", name)

    def find(self, scope: Scope) -> Finding:
        if self.name in scope.names:
            raise InputError(f"{self.name} is a variable here; give the Threshold another name=")
        name = tokenize(self.span)[0].text
        scope = scope.inside(Hypotheses(over=(self.span,)))
        problem = scope.problem(scope.condition(self.tail.claim))
        if [r.name for r in problem.ranges] != [name]:
            others = ", ".join(r.name for r in problem.ranges if r.name != name)
            raise InputError(f"a threshold varies {name} alone; fix {others or 'it'} with `let`")
        (span,) = problem.ranges
        scan = [x for x in _scan(span) if _is_admitted(problem, x)]
        while scan and _truth(problem, scan[-1]) is None:
            scan.pop()
        shown = Finding("threshold", UNDECIDED, "", problem.question, figures={self.name: ""})
        for _ in range(_RESTARTS):
            start = least_from(lambda x: bool(_truth(problem, x)), scan, 4, whole=span.integer)
            if start is None:
                return replace(shown, summary="It fails at the largest value tried; no refutation.")
            tail = replace(span, lower=number(start), lower_open=False)
            beyond = scope.inside(Hypotheses(over=(str(tail),)))
            rest = beyond.problem(beyond.condition(self.tail.claim))
            verdict, witness = self._prove(rest, beyond)
            if not witness:
                break
            if witness[name].op != "num" or witness[name].value > scan[-1]:
                return replace(shown, summary=f"It fails again at {name} = {witness[name]}.")
            scan = sorted({*scan, witness[name].value})
        else:
            return replace(shown, summary="It fails again beyond each threshold found.")
        first = number_text(start)
        summary = f"Proved from {name} = {first} on."
        if verdict != PROVED:
            summary = (
                f"It holds at every value tried from {name} = {first} to {number_text(scan[-1])}."
            )
        return replace(
            shown,
            verdict=PROVED if verdict == PROVED else SUPPORTED,
            summary=summary + (" It fails just below." if start != scan[0] else ""),
            question=rest.question,
            details={"threshold": first},
            figures={self.name: first},
            chart=margin_chart(problem, scope) if start < _PLOTTED else None,
        )

    def _prove(self, problem: Problem, scope: Scope) -> tuple[str, Values | None]:
        if self.tail.effort and is_closed_form(problem.tree, *problem.conditions):
            return prove(problem, scope, self.tail.effort)
        return UNDECIDED, None


def _scan(span: Range) -> list[Fraction]:
    if span.lower is None:
        raise InputError(f"the range of {span.name} needs a lower end")
    low = Fraction(rounded(span.lower, {}, 4).text)
    found = {low + offset if offset <= 1000 * abs(low) else offset for offset in _OFFSETS}
    if span.upper is not None:
        high = Fraction(rounded(span.upper, {}, 4).text)
        found = {*(x for x in found if x < high), *abscissas(span, 16)[0], high}
    return sorted({Fraction(round(x)) for x in found} if span.integer else found)


def _is_admitted(problem: Problem, x: Fraction) -> bool:
    try:
        return problem.admits({problem.ranges[0].name: number(x)})
    except NO_ANSWER:
        return False


def _truth(problem: Problem, x: Fraction) -> bool | None:
    """None where the engines cannot tell."""
    point = {problem.ranges[0].name: number(x)}
    try:
        return problem.admits(point) and holds(problem.tree, point, bits=SEARCH_BITS)
    except NO_ANSWER as error:
        return False if isinstance(error, DomainError) else None
