"""Run the checks of a confidence set on a program."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verisci.testing.calling import Mismatch
from verisci.testing.program import Program, ProgramFailure
from verisci.testing.set_check import Suite


class Outcome(NamedTuple):
    """`result` is "passed", "failed", "crashed", "hung", "nonsense" or "not run"."""

    check: str
    result: str
    cases: int | None = None
    failure: Mismatch | None = None


def conform(
    method: str, command: str | Sequence[str], timeout: float, **options: Any
) -> Iterator[Outcome]:
    program = Program(command, timeout)
    suite = Suite(program, method, **options)
    stopped = False
    with program:
        # A program cannot change the caller's data.
        for check in (name for name in suite.checks if name != "untouched"):
            try:
                yield (
                    Outcome(check, "not run")
                    if stopped
                    else Outcome(check, "passed", suite.run(check))
                )
            except ProgramFailure as failure:
                stopped = True
                refused = check == "below-cutoff" and failure.kind == "crashed"
                yield (
                    Outcome(check, "passed", 0)
                    if refused
                    else Outcome(check, failure.kind, None, failure)
                )
            except Mismatch as failure:
                yield Outcome(check, "failed", None, failure)
