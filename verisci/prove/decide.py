"""Give a verdict on a statement, by turns of the proof search and the counterexample search."""

import math
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from verisci.errors import InputError, UndecidedError, excerpt
from verisci.numeric.evaluate import holds, rounded
from verisci.numeric.rounding import Rounding
from verisci.parallel import TaskTimedOut, call_with_limit
from verisci.prove.kernel import Statement, replay
from verisci.prove.refute import Hunt, Witness, find_inhabitant
from verisci.prove.result import Result, Sides, point_text
from verisci.prove.search import QUICK, STANDARD, THOROUGH, Outcome, search
from verisci.prove.values import values_exist
from verisci.symbolic.parser import parse_condition, parse_expression
from verisci.symbolic.text import to_text
from verisci.symbolic.tree import Expr, compare

PROVED = "The kernel replayed a proof for the whole range."
_FALSEHOOD = "1 < 0"
_GLANCE = 1500
_MOST_HINTS = 2
_MOST_INHABITANT_WORK = 2_000_000
_GRACE = 0.05


class Turn(NamedTuple):
    """Counted budgets for the two searches, and the shares of a time limit by which each ends."""

    steps: int
    work: float
    proof_by: float = 1
    hunt_by: float = 1


_EFFORTS = {
    "quick": [Turn(QUICK, 25_000)],
    "standard": [Turn(STANDARD, 250_000)],
    "thorough": [Turn(STANDARD, 250_000), Turn(THOROUGH, 4_000_000)],
}


def _timed_turns(timeout: float) -> list[Turn]:
    """Short turns come first, so that neither kind of easy claim waits on the other search."""
    last = Turn(int(THOROUGH * max(1, timeout / 3)), math.inf, 0.85, 1)
    return [Turn(QUICK, 40_000, 0.2, 0.3), Turn(STANDARD, 800_000, 0.45, 0.65), last]


def decide(
    statement: Statement, *, effort: str = "standard", timeout: float | None = None
) -> Result:
    """With no `timeout`, work is counted, and all but `seconds` is the same on every machine.

    With one, the clock takes the place of `effort`. The limit is not a hard one: for that, call
    this in another process.
    """
    if effort not in _EFFORTS:
        raise InputError(f"effort must be one of {', '.join(_EFFORTS)}")
    decision = _Decision(statement, timeout)
    turns = _EFFORTS[effort] if timeout is None else _timed_turns(timeout)
    return replace(decision.reach(turns), seconds=time.monotonic() - decision.start)


def judge_certificate(certificate: Any) -> Result:
    """The verdict that a certificate earns: a proof over an empty region is no proof."""
    decision = _Decision(replay(certificate), None)
    decision.certificate = certificate
    return replace(decision.reach(_EFFORTS["standard"]), seconds=time.monotonic() - decision.start)


class _Decision:
    def __init__(self, statement: Statement, timeout: float | None) -> None:
        self.statement, self.timeout, self.start = statement, timeout, time.monotonic()
        self.hunt = Hunt(statement.claim, statement.ranges, statement.conditions)
        self.certificate: dict[str, Any] | None = None
        self.outcome: Outcome | None = None
        self.is_inhabited = False
        self.fault = ""
        self.values = values_exist(statement)

    def reach(self, turns: list[Turn]) -> Result:
        statement = self.statement
        _check_ends(statement)
        if witness := self.hunt.run(_GLANCE, self._by(1)):
            return _failed(statement, witness)
        for turn in turns:
            self._look_for_inhabitant(0, turn.proof_by)
            if not self.is_inhabited and self._is_empty(turn):
                return Result(statement, "vacuous", "No point meets the ranges and conditions.")
            self._look_for_inhabitant(min(turn.work / 2, _MOST_INHABITANT_WORK), turn.proof_by)
            if self.certificate is None:
                self.certificate, self.outcome = self._prove(statement, turn)
            if self.certificate is None:
                for stuck in self.outcome.stuck[:_MOST_HINTS] if self.outcome else ():
                    self.hunt.suggest(stuck.point)
                if witness := self.hunt.run(turn.work, self._by(turn.hunt_by)):
                    return _failed(statement, witness)
            elif self.is_inhabited and not self.hunt.unconfirmed:
                if (doubt := self._value_in_doubt(turns)) is not None:
                    return doubt
                return Result(statement, "proved", PROVED, certificate=self.certificate)
        return self._undecided()

    def _value_in_doubt(self, turns: list[Turn]) -> Result | None:
        """A value such as y=log(x) must exist throughout, or it would narrow the range unseen."""
        for name, question in self.values:
            decision = _Decision(question, self.timeout)
            decision.start, decision.values = self.start, iter(())
            found = decision.reach(turns)
            if found.verdict == "undefined":
                return replace(found, statement=self.statement)
            if found.verdict != "proved":
                reason = f"It holds wherever {name} has a value, which may not be everywhere."
                return Result(self.statement, "undecided", reason)
        return None

    def _by(self, share: float) -> float | None:
        return None if self.timeout is None else self.start + share * self.timeout

    def _look_for_inhabitant(self, work: float, share: float) -> None:
        ranges, conditions = self.statement.ranges, self.statement.conditions
        if not self.is_inhabited:
            point = find_inhabitant(ranges, conditions, work, self._by(share))
            self.is_inhabited = point is not None
            if point and work:
                self.hunt.suggest(point)

    def _is_empty(self, turn: Turn) -> bool:
        absurd = replace(self.statement, claim_text=_FALSEHOOD, claim=parse_condition(_FALSEHOOD))
        return self._prove(absurd, turn)[0] is not None

    def _prove(self, goal: Statement, turn: Turn) -> tuple[dict[str, Any] | None, Outcome | None]:
        """A certificate only once the kernel has accepted it."""
        try:
            outcome = self._search(goal, turn)
            if outcome.certificate is not None:
                replay(outcome.certificate, goal)
        except TaskTimedOut:
            return None, self.outcome
        except Exception as error:  # The search is untrusted, and a witness may yet be found.
            self.fault = excerpt(f"{type(error).__name__}: {error}", 160)
            return None, None
        return outcome.certificate, outcome

    def _search(self, goal: Statement, turn: Turn) -> Outcome:
        """Against the clock it runs apart, so that one long step cannot use up the hunt's time."""
        deadline, latest = self._by(turn.proof_by), self._by(turn.proof_by + _GRACE)
        if latest is None:
            return search(goal, turn.steps)
        return call_with_limit(latest - time.monotonic(), search, goal, turn.steps, deadline)

    def _undecided(self) -> Result:
        reason = "Neither a proof nor a counterexample was found."
        if doubt := self.hunt.unconfirmed:
            place = point_text(_texts(doubt)) or "these values"
            reason = f"Arb finds it {doubt.verdict} at {excerpt(place)}, but mpmath cannot confirm."
        elif self.certificate:
            reason = "It holds wherever the conditions do, but no point is known to meet them."
        elif self.outcome is None and self.fault:
            reason = f"No counterexample was found, and the proof search failed ({self.fault})."
        elif not self.is_inhabited:
            reason = "No point is known to meet the ranges and conditions."
        if self.outcome is None:
            return Result(self.statement, "undecided", reason)
        parts = (": ".join(filter(None, (s.region, s.reason))) for s in self.outcome.stuck)
        stuck, proved = tuple(dict.fromkeys(parts)), self.outcome.proved
        return Result(self.statement, "undecided", reason, stuck=stuck, proved_on=proved)


def _check_ends(statement: Statement) -> None:
    """An end such as 1/0 is a slip, not an empty range."""
    for allowed in statement.ranges:
        for end in (allowed.lower, allowed.upper):
            if end is not None and end.op != "num" and not end.variables:
                try:
                    holds(compare(end, "==", end), max_bits=1024)
                except InputError as error:
                    raise InputError(f"in the range of {allowed.name}: {error}") from None
                except UndecidedError:
                    continue


def _texts(witness: Witness) -> dict[str, str]:
    return {name: to_text(value) for name, value in witness.values.items()}


def _failed(statement: Statement, witness: Witness) -> Result:
    point, culprit = _texts(witness), to_text(witness.culprit)
    if witness.verdict == "undefined":
        return Result(statement, "undefined", witness.cause, point, subexpression=culprit)
    left, right = witness.culprit.args
    values = [_value(side, witness, 20) for side in (left, right)]
    sides = Sides(culprit, values[0], values[1], _value(left - right, witness, 6))
    reason = "It is false at the witness" if point else "It is false"
    if sides.difference == "0":
        reason += ": the sides are equal"
    elif sides.difference:
        reason += f": left - right is {sides.difference}"
    return Result(statement, "refuted", f"{reason}.", point, sides)


def _value(tree: Expr, witness: Witness, digits: int) -> str | None:
    """Trailing zeros are dropped only from an exact value."""
    try:
        value = rounded(tree, witness.values, Rounding(digits))
    except (InputError, UndecidedError):
        return None
    with suppress(InputError, UndecidedError):
        if holds(compare(tree, "==", parse_expression(value.text)), witness.values, max_bits=256):
            return value.short
    return value.text
