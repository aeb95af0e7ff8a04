"""Make each check, or each claim of a claims file, a pytest test of its own."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from verisci.errors import InputError, excerpt, suggestion
from verisci.numeric.formula import Formula
from verisci.sparse.methods import Method
from verisci.testing.calling import Mismatch, assignments
from verisci.testing.domains import formula_named
from verisci.testing.formula_check import check_formula
from verisci.testing.set_check import Suite

if TYPE_CHECKING:
    import pytest

    from verisci.audit.runner import Task


@dataclass(frozen=True)
class Check:
    """Calling it raises AssertionError if the check fails."""

    id: str
    run: Callable[[], object]

    def __call__(self) -> None:
        __tracebackhide__ = True
        self.run()

    def __repr__(self) -> str:
        return f"<check {self.id}>"


def set_checks(function: Callable[..., Any], method: str | Method, **options: Any) -> list[Check]:
    """The parts of `check_confidence_set`, with ids such as "hat.scaling"."""
    suite = Suite(function, method, **options)
    return [Check(f"{suite.method.name}.{name}", partial(suite.run, name)) for name in suite.checks]


def formula_checks(functions: Mapping[Formula | str, Any], **options: Any) -> list[Check]:
    """`check_formula` for each formula and its function. The ids are the formulas' names."""
    pairs = [(formula_named(formula), function) for formula, function in functions.items()]
    return [Check(f.name, partial(check_formula, function, f, **options)) for f, function in pairs]


def claim_checks(path: str | os.PathLike[str]) -> list[Check]:
    """One for each claim of a claims file. It passes as it would in `verisci audit`."""
    from verisci.audit.loading import from_file
    from verisci.audit.runner import tasks_of
    from verisci.sparse.catalogue import catalogue

    file = os.fspath(path)
    paper = from_file(file)
    tasks = (t for result in paper.results for t in tasks_of(paper, result, catalogue, [file]))
    return [Check(task.id, partial(_examine, task)) for task in tasks]


def _examine(task: "Task") -> None:
    __tracebackhide__ = True
    outcome = task()
    if not outcome.passed:
        wanted = outcome.expected or "proved or supported"
        lines = [f"{outcome.id} is {outcome.verdict}, not {wanted}", f"  {outcome.statement}"]
        lines += [f"  witness: {assignments(outcome.witness)}"] if outcome.witness else []
        lines += [f"  see: {outcome.command or task.command}"]
        raise Mismatch("\n".join(lines), outcome.witness)


def parametrize(
    *checks: Iterable[Check], expected_failures: Mapping[str, str] | None = None
) -> "pytest.MarkDecorator":
    """Decorate `def test_it(check): check()`. `expected_failures` maps ids to reasons.

    An expected failure that passes fails the run, so that no reason outlives its fault.
    """
    import pytest

    listed = [check for group in checks for check in group]
    ids, reasons = [check.id for check in listed], dict(expected_failures or {})
    for id, reason in reasons.items():
        if id not in ids:
            raise InputError(f"there is no check {excerpt(repr(id))}{suggestion(str(id), ids)}")
        if not isinstance(reason, str) or not reason.strip():
            raise InputError(f"give the reason why {id} is expected to fail")
    xfail = partial(pytest.mark.xfail, raises=AssertionError, strict=True)
    marks = {id: [xfail(reason=reason)] for id, reason in reasons.items()}
    params = [pytest.param(check, id=check.id, marks=marks.get(check.id, [])) for check in listed]
    return pytest.mark.parametrize("check", params)
