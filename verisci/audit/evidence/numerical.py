"""Evidence from floating point: an independent route to a value, and tests on drawn data.

Their reports give counts and tolerances but no computed float, which could differ by machine.
"""

import inspect
import math
from collections.abc import Callable
from typing import Any, Unpack

from verisci.audit.evidence.base import Evidence
from verisci.audit.findings import Finding, point_text
from verisci.audit.hypotheses import Assuming, count, text
from verisci.audit.scope import Problem, Scope
from verisci.audit.searching import sampler_for
from verisci.audit.values import NO_ANSWER, Values, rounded, rounded_if_any
from verisci.audit.verdicts import REFUTED, SUPPORTED, UNDECIDED
from verisci.errors import InputError, excerpt
from verisci.numeric.sampler import Reach
from verisci.symbolic.text import to_text
from verisci.symbolic.tree import Expr, node

_REACH = Reach(3, doubles=True)


class _Routed(Evidence):
    """A Python function, called with the variables that it names at drawn points."""

    def __init__(self, function: Callable[..., Any], cases: int, **hypotheses: Unpack[Assuming]):
        super().__init__(**hypotheses)
        if not callable(function):
            raise InputError(f"{excerpt(repr(function))} is not a function")
        self.function, self.cases = function, count("cases", cases)

    @property
    def description(self) -> str:
        named = getattr(self.function, "func", self.function)
        return " ".join((inspect.getdoc(named) or "").split("\n\n")[0].split())

    def arguments(self, scope: Scope) -> dict[str, Expr]:
        parameters = inspect.signature(self.function).parameters.values()
        names = [p.name for p in parameters if p.name in scope.names or p.default is p.empty]
        return {name: scope.expression(name) for name in names if name != "rng"}

    def points(self, problem: Problem, scope: Scope) -> list[Values]:
        found: list[Values] = []
        for point in sampler_for(problem, scope.parameters, _REACH).points(4 * self.cases):
            try:
                found += [point] if problem.admits(point) else []
            except NO_ANSWER:
                continue
            if len(found) == self.cases:
                break
        return found

    def call(self, scope: Scope, point: Values, **extra: Any) -> Any:
        values: dict[str, float] = {}
        for name, tree in self.arguments(scope).items():
            value = float(rounded(scope.expand(tree), point, 20).text)
            values[name] = int(value) if scope.is_integer(name) else value
        return self.function(**extra, **values)


class Agrees(_Routed):
    """A closed form against `route(**floats)`, such as quadrature. Use bounded ranges.

    A disagreement is `undecided`, since the route is not certified.
    """

    def __init__(
        self,
        expression: str,
        route: Callable[..., float],
        *,
        tolerance: float = 1e-9,
        cases: int = 12,
        **hypotheses: Unpack[Assuming],
    ) -> None:
        super().__init__(route, cases, **hypotheses)
        self.expression, self.tolerance = text("the expression", expression), tolerance

    def find(self, scope: Scope) -> Finding:
        closed_form = scope.expression(self.expression)
        problem = scope.problem(closed_form, also=self.arguments(scope))
        lead, points = self.description, self.points(problem, scope)
        for point in points:
            certified, found = rounded_if_any(problem.tree, point, 17), self.call(scope, point)
            value = float(certified.text) if certified else float("nan")
            if not (math.isfinite(value) and abs(found - value) <= self.tolerance * abs(value)):
                summary = f"{lead} It does not agree with the formula at {point_text(point)}."
                return Finding("route", UNDECIDED, summary.strip(), problem.question)
        summary = f"{lead} It agrees to a relative {self.tolerance:g} in all {len(points)} cases."
        if not points:
            return Finding("route", UNDECIDED, "No case met the hypotheses.", problem.question)
        details = {"cases": len(points)}
        return Finding("route", SUPPORTED, summary.strip(), problem.question, details=details)


class Trial(_Routed):
    """`test(rng, **floats)` asserts something of drawn data; an AssertionError or False refutes."""

    def __init__(
        self, test: Callable[..., Any], *, cases: int = 12, **hypotheses: Unpack[Assuming]
    ) -> None:
        super().__init__(test, cases, **hypotheses)
        if inspect.isgeneratorfunction(test) or inspect.iscoroutinefunction(test):
            raise InputError("a Trial's test would never run; write it without yield or async")

    def find(self, scope: Scope) -> Finding:
        import numpy as np

        problem = scope.problem(node("and"), also=self.arguments(scope))
        lead, points = self.description, self.points(problem, scope)
        question = problem.question.without_claim()
        for seed, point in enumerate(points):
            try:
                answer = self.call(scope, point, rng=np.random.default_rng(seed))
                if isinstance(answer, bool | np.bool_) and not answer:
                    raise AssertionError("The test returned False.")
            except AssertionError as error:
                witness = {name: to_text(value) for name, value in point.items()}
                summary = f"{lead} It fails with seed {seed}. {excerpt(str(error), 200)}".strip()
                return Finding("trial", REFUTED, summary, question, witness | {"seed": str(seed)})
        if not points:
            return Finding("trial", UNDECIDED, "No case met the hypotheses.", question)
        passed = f"All {len(points)} cases pass." if len(points) > 1 else "It passes."
        summary, details = f"{lead} {passed}".strip(), {"cases": len(points)}
        return Finding("trial", SUPPORTED, summary, question, details=details)
