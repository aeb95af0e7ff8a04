"""Search for a proof of a statement."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from verisci.errors import InputError, excerpt
from verisci.numeric.precision import working_precision
from verisci.prove.kernel import Statement
from verisci.prove.kernel.boxes import BITS
from verisci.prove.kernel.certificate import stated
from verisci.prove.kernel.rules import Goal
from verisci.prove.kernel.statement import obligations
from verisci.prove.search.bisection import inside
from verisci.prove.search.plans import Budget, OutOfBudget, Point, Refuted
from verisci.prove.search.solver import Solver
from verisci.prove.search.survey import box_text, hull, survey
from verisci.prove.search.writing import write_certificate
from verisci.symbolic.algebra.forms import lift
from verisci.symbolic.algebra.trees import to_tree
from verisci.symbolic.algebra.work import AlgebraError, at_most, metered
from verisci.symbolic.tree import Expr, conjuncts

QUICK, STANDARD, THOROUGH = 3_000, 80_000, 500_000
_SURVEY_STEPS, _SURVEY_TERMS, _MOST_PARTS = 3_000, 500_000, 6
_RAN_OUT = "the search ran out of steps"


@dataclass(frozen=True)
class Stuck:
    """A part of the range that is not proved. The point is a hint of where to look."""

    region: str
    reason: str
    point: dict[str, Expr] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """The certificate has yet to be replayed."""

    certificate: dict[str, Any] | None = None
    stuck: tuple[Stuck, ...] = ()
    proved: tuple[str, ...] = ()
    steps: int = 0


def search(statement: Statement, budget: int = STANDARD, deadline: float | None = None) -> Outcome:
    """`budget` counts steps, alike on every machine. `deadline` is a time.monotonic() value."""
    spent = Budget(budget, deadline)
    try:
        with working_precision(BITS), metered(spent.count_terms, afresh=True):
            return _search(statement, spent)
    except (AlgebraError, InputError, OutOfBudget, RecursionError) as error:
        reason = {RecursionError: "the claim is nested too deeply", OutOfBudget: _RAN_OUT}.get(
            type(error), error
        )
        whole = Stuck(", ".join(statement.range_texts), str(reason))
        return Outcome(stuck=(whole,), steps=spent.used)


def _search(statement: Statement, budget: Budget) -> Outcome:
    solver, plans = Solver(budget), []
    # The goals are those that the kernel will derive from the certificate's own text.
    embedded = stated(write_certificate(statement, []))
    remaining = obligations(embedded)
    for condition, goal in remaining:
        witness, reason = None, "no rule closes it"
        try:
            if plan := solver.prove(goal):
                plans.append(plan)
                continue
        except Refuted as refutation:
            witness, reason = refutation.point, "it appears to fail"
        except OutOfBudget:
            reason = _RAN_OUT
        if condition not in conjuncts(embedded.claim):
            reason = f"the claim needs {excerpt(str(condition))} to have a value, and {reason}"
        with metered(at_most(_SURVEY_TERMS)):
            return _report(statement, [goal, *_later(remaining)], witness, reason, budget)
    return Outcome(write_certificate(statement, plans), steps=budget.used)


def _later(remaining: Iterator[tuple[Expr, Goal]]) -> list[Goal | None]:
    """None stands for goals that could not be stated."""
    try:
        return [goal for _, goal in remaining]
    except AlgebraError:
        return [None]


def _report(
    statement: Statement,
    unproved: list[Goal | None],
    witness: Point | None,
    reason: str,
    budget: Budget,
) -> Outcome:
    goals = [goal for goal in unproved if goal is not None]
    names, whole = [r.name for r in statement.ranges], hull([g.region.spans for g in goals])
    if witness is not None:
        point = {x: to_tree(witness.get(x, lift(inside(whole[x])))) for x in names}
        return Outcome(stuck=(Stuck(box_text(whole, names), reason, point),), steps=budget.used)
    steps = min(budget.limit // 8, _SURVEY_STEPS) if len(goals) == len(unproved) else 0
    proved, stuck = survey(goals, whole, steps)
    parts = [
        Stuck(box_text(box, names), reason, {x: to_tree(lift(inside(box[x]))) for x in names})
        for box in (stuck if 0 < len(stuck) <= _MOST_PARTS else [hull(stuck or [whole])])
    ]
    texts = tuple(box_text(box, names) for box in proved[:_MOST_PARTS] if stuck)
    return Outcome(None, tuple(parts), texts, budget.used)
