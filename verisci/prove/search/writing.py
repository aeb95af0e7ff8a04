"""Write finished plans as a certificate."""

from collections.abc import Iterable
from typing import Any

from flint import fmpq

from verisci.prove.kernel import Statement
from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.certificate import FORMAT, checksum
from verisci.prove.search.plans import Plan
from verisci.symbolic.algebra.forms import Atom, Form
from verisci.symbolic.tree import RELATIONS

RELATION_NAMES = {frozenset(signs): relation for relation, signs in RELATIONS.items()}


class Writer:
    def __init__(self) -> None:
        self.terms: list[Any] = []
        self._places: dict[Atom, int] = {}

    def encode(self, value: Any) -> Any:
        if isinstance(value, Form):
            return value.spelling(self._place)
        if isinstance(value, frozenset):
            return RELATION_NAMES[value]
        if isinstance(value, Span):
            return ["[("[value.lo_open], *self.encode(value[:2]), "])"[value.hi_open]]
        if isinstance(value, list | tuple):
            return [self.encode(item) for item in value]
        return str(value) if isinstance(value, fmpq) else value

    def _place(self, a: Atom) -> int:
        if a not in self._places:
            value = RELATION_NAMES[frozenset(a.value)] if a.op == "if" else a.value
            self.terms.append([a.op, value, self.encode(a.args)])
            self._places[a] = len(self.terms) - 1
        return self._places[a]


def write_certificate(statement: Statement, plans: Iterable[Plan]) -> dict[str, Any]:
    writer, proof, pending = Writer(), [], list(plans)[::-1]
    while pending:
        plan = pending.pop()
        proof.append(writer.encode(plan.step))
        pending += reversed(plan.parts)
    certificate = {
        "format": FORMAT,
        "claim": statement.claim_text,
        "for": list(statement.range_texts),
        "given": list(statement.condition_texts),
        "definitions": statement.definitions,
        "terms": writer.terms,
        "proof": proof,
    }
    return certificate | {"checksum": checksum(certificate)}
