"""Decide claims as users give them, one or a file of them, under a hard time limit."""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

from verisci.errors import InputError, UndecidedError, excerpt
from verisci.parallel import TaskTimedOut, call_with_limit, parallel_map
from verisci.prove.decide import decide
from verisci.prove.kernel import Statement
from verisci.prove.result import Result
from verisci.symbolic.parser import Formulas, parse_expression
from verisci.symbolic.tokens import NAME

MAX_TIMEOUT = 1_000_000
MAX_VARIABLES = 100
MAX_CONDITIONS = 200
_ASSIGNMENT = re.compile(rf"\s*({NAME.pattern})\s*=(?!=)\s*(.*)", re.DOTALL)
# One slow claim should not keep the other workers waiting.
_CLAIMS_AHEAD = 200


def read_statement(claim: Any, over: Any, given: Any, formulas: Formulas) -> Statement:
    """`over` and `given` are texts or lists of them. A value, as in "s=100", is a range too."""
    if not isinstance(claim, str):
        raise InputError('the claim must be text, such as "log(x) <= x - 1"')
    ranges = [_as_range(text, formulas) for text in _texts(over, "ranges", MAX_VARIABLES)]
    return Statement.parse(claim, ranges, _texts(given, "conditions", MAX_CONDITIONS), formulas)


def _texts(given: Any, what: str, most: int) -> list[str]:
    several = isinstance(given, Iterable) and not isinstance(given, str | dict)
    texts = list(given) if several else [] if given is None else [given]
    if not all(isinstance(text, str) for text in texts):
        example = '"x in (0, 1]"' if what == "ranges" else '"x < y"'
        raise InputError(f"the {what} must be a list of texts, such as [{example}]")
    if len(texts) > most:
        raise InputError(f"there are {len(texts):,} {what}; the limit is {most}")
    return texts


def _as_range(text: str, formulas: Formulas) -> str:
    if not (match := _ASSIGNMENT.fullmatch(text)):
        return text
    name, value = match.groups()
    try:
        parse_expression(value, formulas=formulas if "(" in value else {}, free=True)
    except InputError as error:
        raise InputError(f"in the value of {name}: {error}") from None
    return f"{name} in [{value}, {value}]"


def checked_timeout(timeout: Any) -> float:
    if not (isinstance(timeout, Real) and 0 < float(timeout) <= MAX_TIMEOUT):
        raise InputError(f"the timeout must be above 0 and at most {MAX_TIMEOUT:,} seconds")
    return float(timeout)


def decide_within(statement: Statement, timeout: float) -> Result:
    try:
        return call_with_limit(timeout, _decide_in_time, statement, timeout)
    except InputError:
        raise
    except Exception as error:  # A fault in a search is no verdict, and no fault of the user's.
        return _stopped(statement, error, timeout)


def _decide_in_time(statement: Statement, timeout: float) -> Result:
    """Aim to end a little early, so as to say where the proof is stuck."""
    return decide(statement, timeout=timeout - min(0.15 * timeout, 0.6))


def _stopped(statement: Statement, error: Exception, timeout: float) -> Result:
    if isinstance(error, TaskTimedOut):
        return Result(statement, "undecided", f"The work was {error}.", seconds=timeout)
    cause = error if isinstance(error, UndecidedError) else f"{type(error).__name__}: {error}"
    return Result(statement, "undecided", f"The work failed: {excerpt(str(cause), 200)}.")


class _Line(NamedTuple):
    label: dict[str, Any]
    statement: Statement | None = None
    error: str = ""


def decide_lines(
    text: str,
    formulas: Formulas,
    timeout: float,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Generator[dict[str, Any], None, None]:
    """A JSON-ready result for each line that is not blank. A bad line has the verdict "error"."""

    def on_failure(line: _Line, error: Exception) -> dict[str, Any]:
        if line.statement is None or isinstance(error, InputError):
            return _refused(line._replace(error=line.error or str(error)))
        return line.label | _stopped(line.statement, error, timeout).as_json()

    return parallel_map(
        partial(_decide_line, timeout=timeout),
        _read_lines(text, formulas),
        workers=workers,
        scheduler=scheduler,
        executor=executor,
        timeout=timeout,
        on_failure=on_failure,
        ahead=_CLAIMS_AHEAD,
    )


def _read_lines(text: str, formulas: Formulas) -> Iterator[_Line]:
    for position, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        label: dict[str, Any] = {"id": position, "line": position}
        try:
            row = read_json(line, "the line")
            if not isinstance(row, dict) or "claim" not in row:
                raise InputError('each line must be a JSON object with a "claim"')
            name = row.get("id", position)
            label["id"] = name if isinstance(name, str | int) else excerpt(json.dumps(name))
            statement = read_statement(row["claim"], row.get("for"), row.get("given"), formulas)
        except InputError as error:
            yield _Line(label, error=str(error))
        else:
            yield _Line(label, statement)


def read_json(text: str, what: str) -> Any:
    """A repeated key is refused: its readers would not agree on which one counts."""

    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise ValueError("a key is repeated")
        return found

    try:
        return json.loads(text, object_pairs_hook=distinct)
    except RecursionError:
        raise InputError(f"{what} is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{what} is not valid JSON: {excerpt(str(error), 100)}") from None


def _decide_line(line: _Line, timeout: float) -> dict[str, Any]:
    if line.statement is None:
        return _refused(line)
    return line.label | _decide_in_time(line.statement, timeout).as_json()


def _refused(line: _Line) -> dict[str, Any]:
    return line.label | {"verdict": "error", "witness": None, "reason": line.error, "seconds": 0.0}
