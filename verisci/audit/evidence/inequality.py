"""Inequalities and identities: proved, refuted at a certified witness, or searched."""

from __future__ import annotations

import shlex
from dataclasses import replace
from typing import Unpack

from verisci.audit.computed import is_closed_form
from verisci.audit.evidence.base import Evidence
from verisci.audit.findings import Finding, point_text
from verisci.audit.hypotheses import Assuming, count, text
from verisci.audit.margins import margin_chart
from verisci.audit.prose import fill
from verisci.audit.scope import Problem, Scope, is_writable
from verisci.audit.searching import Failure, Tally, failure_at, search
from verisci.audit.values import NO_ANSWER, Values, figure, holds, sides
from verisci.audit.verdicts import PROVED, REFUTED, SUPPORTED, UNDECIDED, UNDEFINED, VACUOUS
from verisci.errors import DomainError, InputError, excerpt
from verisci.symbolic.text import to_text
from verisci.symbolic.tree import Expr, conjuncts, fold, node

EFFORTS = ("quick", "standard", "thorough")


class Inequality(Evidence):
    """An inequality, a chain or an identity. If the prover cannot decide it, it is searched."""

    kind = "inequality"

    def __init__(
        self,
        claim: str,
        *,
        effort: str | None = "standard",
        cases: int = 60,
        **hypotheses: Unpack[Assuming],
    ) -> None:
        super().__init__(**hypotheses)
        if effort is not None and effort not in EFFORTS:
            raise InputError(f"effort must be one of {', '.join(EFFORTS)}")
        self.claim, self.effort = text("an inequality", claim), effort
        self.cases = count("cases", cases)

    def find(self, scope: Scope) -> Finding:
        problem = scope.problem(scope.condition(self.claim), also=scope.bounded)
        finding = self._settle(problem, scope)
        return replace(finding, question=problem.question, chart=margin_chart(problem, scope))

    def _settle(self, problem: Problem, scope: Scope) -> Finding:
        suggested = scope.point()
        if all(r.name in suggested for r in problem.ranges):
            point = {r.name: suggested[r.name] for r in problem.ranges}
            if failure := failure_at(problem, point):
                return self._failed(problem, scope, failure)
        if not problem.ranges and (finding := self._evaluated(problem)):
            return finding
        if self.effort and is_closed_form(problem.tree, *problem.conditions):
            verdict, witness = prove(problem, scope, self.effort)
            if verdict == PROVED:
                return Finding(self.kind, PROVED, "Proved; the kernel replayed the certificate.")
            if verdict == VACUOUS:
                return Finding(self.kind, VACUOUS, "Nothing meets the hypotheses.")
            if witness is not None and (failure := failure_at(problem, witness)):
                return self._failed(problem, scope, failure)
            if verdict != UNDECIDED:
                return self._doubted(witness or {})
        return self._searched(problem, scope, search(problem, scope.parameters, self.cases))

    def _evaluated(self, problem: Problem) -> Finding | None:
        """A claim about numbers alone."""
        try:
            if not problem.admits({}):
                return Finding(self.kind, VACUOUS, "The hypotheses fail at these values.")
            if not all(holds(problem.tree, {}, engine) for engine in ("ball", "mpmath")):
                return None
        except NO_ANSWER:
            return None
        values = sides(problem.tree, {}) if problem.tree.op == "compare" else ""
        summary = f"Certified by Arb, and mpmath agrees{values and ': '}{values}."
        return Finding(self.kind, PROVED, summary)

    def _failed(self, problem: Problem, scope: Scope, failure: Failure) -> Finding:
        verdict, point = failure
        try:
            broken = next(link for link in conjuncts(problem.tree) if not holds(link, point))
            reason = sides(broken, point)
            if broken is not problem.tree:
                reason = f"{excerpt(to_text(broken), 120)} fails{reason and ': '}{reason}"
        except DomainError as error:
            reason = str(error)
        witness = {name: to_text(value) for name, value in {**point, **problem.lets}.items()}
        summary = f"There, {reason or 'it fails'}. Certified by Arb, and mpmath agrees."
        command = _command(problem, scope, failure)
        return Finding(self.kind, verdict, summary, witness=witness, command=command)

    def _doubted(self, point: Values) -> Finding:
        summary = (
            f"It seems to fail at {point_text(point)}, but the engines do not both confirm it."
        )
        return Finding(self.kind, UNDECIDED, summary)

    def _searched(self, problem: Problem, scope: Scope, tally: Tally) -> Finding:
        if tally.failure:
            return self._failed(problem, scope, tally.failure)
        if tally.doubt:
            return self._doubted(tally.doubt)
        details = {"cases": tally.tried, "met": tally.met, "settled": tally.settled}
        summary = f"Not proved. Of {tally.tried} cases drawn, {tally.met} met the hypotheses"
        if not tally.met:
            return Finding("search", UNDECIDED, f"{summary}.", details=details)
        if 2 * tally.settled <= tally.met:
            summary += f", but only {tally.settled} of those could be evaluated."
            return Finding("search", UNDECIDED, summary, details=details)
        if tally.crossed:
            summary += ", but the sides change order among them, and so may be equal in between."
            return Finding("search", UNDECIDED, summary, details=details)
        summary += " and none failed"
        if unsettled := tally.met - tally.settled:
            summary += f" ({unsettled} could not be evaluated)"
        summary += "; nor did any in a further Hypothesis search."
        if tally.ties:
            summary += f" In {tally.ties} the sides could not be told apart."
        if not tally.tightest or not tally.margin:
            return Finding("search", SUPPORTED, summary, details=details)
        tightest = {name: to_text(value) for name, value in tally.tightest.items()}
        least = {"tightest": tightest, "margin": figure(tally.margin)}
        return Finding("search", SUPPORTED, summary, details=details | least)


class Search(Inequality):
    """An inequality that goes straight to the search, for when the prover has no hope."""

    def __init__(self, claim: str, *, cases: int = 60, **hypotheses: Unpack[Assuming]) -> None:
        super().__init__(claim, effort=None, cases=cases, **hypotheses)


class Counterexample(Evidence):
    """A witness that rests on an argument. It refutes only if all of its `facts` are proved.

    The witness is its `let`. The argument itself is shown to the reader and is not checked.
    """

    def __init__(self, argument: str, *facts: Evidence | str, **hypotheses: Unpack[Assuming]):
        super().__init__(**hypotheses)
        if not facts or not self.hypotheses.let:
            raise InputError("a Counterexample needs facts to certify, and a witness in `let`")
        self.argument, self.facts = text("the argument", argument), tuple(map(as_evidence, facts))

    def find(self, scope: Scope) -> Finding:
        facts = tuple(fact.examine(scope) for fact in self.facts)
        argument = fill(self.argument, scope)
        if any(fact.verdict != PROVED for fact in facts):
            summary = f"Not every fact is proved, so this argument does not count. {argument}"
            return Finding("counterexample", UNDECIDED, summary, parts=facts)
        witness = {name: str(value) for name, value in self.hypotheses.let.items()}
        return Finding("counterexample", REFUTED, argument, witness=witness, parts=facts)


def as_evidence(given: Evidence | str) -> Evidence:
    if not isinstance(given, Evidence | str):
        raise InputError(f"{excerpt(repr(given))} is not evidence; write an inequality as text")
    return Inequality(given) if isinstance(given, str) else given


def prove(problem: Problem, scope: Scope, effort: str) -> tuple[str, Values | None]:
    """The prover's verdict, and its witness if it has one."""
    from verisci.prove.decide import decide
    from verisci.prove.kernel import Statement

    asked = problem.question
    statement = Statement.parse(asked.claim, asked.ranges, asked.conditions, scope.formulas)
    result = decide(statement, effort=effort)
    if result.witness is None:
        return result.verdict, None
    return result.verdict, {n: scope.constant(value, {}) for n, value in result.witness.items()}


def _command(problem: Problem, scope: Scope, failure: Failure) -> str:
    """A `verisci check` command that fails as the claim does, if one can be written."""

    def is_own(part: Expr) -> bool:
        name = part.value.name if part.op == "call" else None
        return name is not None and scope.portable.get(name) is not scope.formulas[name]

    def written_out(part: Expr, args: list[Expr]) -> Expr:
        return args[0] if is_own(part) else part.with_args(args)

    claim, *values = (fold(tree, written_out) for tree in (problem.tree, *failure.point.values()))
    # Writing a formula out drops its domain.
    loses_domain = failure.verdict == UNDEFINED and claim is not problem.tree
    if loses_domain or not is_closed_form(claim) or not is_writable(node("and", claim, *values)):
        return ""
    words = [f"{name}={value}" for name, value in zip(failure.point, values, strict=True)]
    return shlex.join(["verisci", "check", to_text(claim), *words])
