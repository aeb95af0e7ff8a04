"""Replay a certificate: derive the goals from the claim as typed, and apply each step."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from verisci.errors import InputError
from verisci.numeric.precision import working_precision
from verisci.prove.kernel.boxes import BITS
from verisci.prove.kernel.reading import Reader, Rejected, read_definition, require, texts, typed
from verisci.prove.kernel.rules import RULES, Goal
from verisci.prove.kernel.statement import Statement, obligations
from verisci.symbolic.algebra.forms import Form
from verisci.symbolic.algebra.work import AlgebraError, at_most, metered
from verisci.symbolic.tree import Expr

FORMAT = 1
MAX_CHARACTERS = 20_000_000
MAX_STEPS = 20_000
MAX_WORK = 20_000_000
_KEYS = {"format", "claim", "for", "given", "definitions", "terms", "proof", "checksum"}


class Replayed(NamedTuple):
    """One accepted step. `condition` is the part of the claim, or of its domain, that it serves."""

    condition: Expr
    depth: int
    goal: Goal
    rule: str
    arguments: list[Any]
    subgoals: list[Goal]


def checksum(certificate: dict[str, Any]) -> str:
    """Shows that a file was edited. Soundness does not rest on it."""
    rest = {key: value for key, value in certificate.items() if key != "checksum"}
    try:
        text = json.dumps(rest, sort_keys=True)
    except (TypeError, ValueError, RecursionError):
        raise Rejected("the certificate is not plain JSON") from None
    require(len(text) <= MAX_CHARACTERS, f"is past the limit of {MAX_CHARACTERS:,} characters")
    return hashlib.sha256(text.encode()).hexdigest()


def stated(certificate: dict[str, Any]) -> Statement:
    """The statement that a certificate prints, under the definitions that it embeds."""
    records = typed(certificate["definitions"], dict)
    formulas = {name: read_definition(typed(name, str), item) for name, item in records.items()}
    claim, over, given = certificate["claim"], certificate["for"], certificate["given"]
    statement = Statement.parse(typed(claim, str), texts(over), texts(given), formulas)
    return replace(statement, definitions=records)


def replay(
    certificate: Any,
    statement: Statement | None = None,
    *,
    watch: Callable[[Replayed], None] = lambda _: None,
) -> Statement:
    """Return the statement that the certificate proves, or raise `Rejected`."""
    require(isinstance(certificate, dict), "is not a JSON object")
    version = certificate.get("format")
    require(type(version) is int and version == FORMAT, f"is not of format {FORMAT}")
    require(set(certificate) == _KEYS, f"must have just the keys {', '.join(sorted(_KEYS))}")
    require(certificate["checksum"] == checksum(certificate), "was altered after it was made")
    try:
        proved = stated(certificate)
        if statement is not None:
            require(_as_typed(proved) == _as_typed(statement), "was made for another claim")
            require(proved.definitions == statement.definitions, "defines a formula differently")
        with working_precision(BITS), metered(at_most(MAX_WORK)):
            _follow(proved, Reader(certificate["terms"]), certificate["proof"], watch)
    except Rejected:
        raise
    except (InputError, AlgebraError) as error:
        raise Rejected(f"the certificate fails: {error}") from None
    except RecursionError:
        raise Rejected("the certificate is nested too deeply") from None
    return proved


def _as_typed(statement: Statement) -> tuple[Any, ...]:
    return statement.claim_text, statement.range_texts, statement.condition_texts


def _follow(
    statement: Statement, reader: Reader, proof: Any, watch: Callable[[Replayed], None]
) -> None:
    require(len(typed(proof, list)) <= MAX_STEPS, f"is past the limit of {MAX_STEPS:,} steps")
    steps = proof[::-1]
    for condition, first in obligations(statement):
        pending = [(0, first)]
        while pending:
            depth, goal = pending.pop()
            require(bool(steps), "ends before the claim is proved")
            rule, arguments = _read_step(steps.pop(), goal, reader)
            subgoals = RULES[rule](goal, *arguments)
            watch(Replayed(condition, depth, goal, rule, arguments, subgoals))
            pending += [(depth + 1, subgoal) for subgoal in reversed(subgoals)]
    require(not steps, "has steps left over")


def _read_step(step: Any, goal: Goal, reader: Reader) -> tuple[str, list[Any]]:
    """A step is a rule's name, and then its arguments in the order of the rule's signature."""
    require(bool(typed(step, list)) and typed(step[0], str) in RULES, "uses an unknown rule")
    signature = list(RULES[step[0]].__annotations__.items())[1:-1]
    require(len(step) == len(signature) + 1)
    values = {
        name: reader.argument(value, kind)
        for (name, kind), value in zip(signature, step[1:], strict=True)
    }
    used = {values["x"]} if "x" in values else {cut[0] for cut in values.get("cuts", ()) if cut}
    for name, value in values.items():
        if isinstance(value, Form):
            used |= value.variables - ({values["t"]} if name == "new" else set())
    require(used <= set(goal.region.spans), "uses an unknown variable")
    return step[0], list(values.values())
