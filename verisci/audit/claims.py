"""Claims, the results that group them, and the paper that holds the results."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, Unpack

from verisci.audit.evidence.base import Evidence
from verisci.audit.evidence.inequality import as_evidence
from verisci.audit.hypotheses import Assuming, Hypotheses, text, texts
from verisci.audit.verdicts import VERDICTS
from verisci.errors import InputError, excerpt, suggestion
from verisci.symbolic.definition import Definition

T = TypeVar("T")
_ID = re.compile(r"\w[\w.-]*")


class Slip(NamedTuple):
    """A probable slip of transcription: listed apart, and never counted as an error."""

    printed: str
    read_as: str
    where: str = ""


class Figure(NamedTuple):
    name: str
    caption: str
    svg: str


class _Assertion:
    """What a claim and a repair share."""

    def __init__(
        self,
        statement: str,
        *evidence: Evidence | str,
        checks: Evidence | str | Iterable[Evidence | str] = (),
        expect: str | None = None,
        note: str = "",
        headline: str = "",
        practice: str = "",
        **hypotheses: Unpack[Assuming],
    ) -> None:
        if expect is not None and expect not in VERDICTS:
            hint = suggestion(str(expect), VERDICTS) or f"; they are {', '.join(VERDICTS)}"
            raise InputError(f"{excerpt(repr(expect))} is not a verdict{hint}")
        self.statement, self.expect = text("the statement", statement), expect
        self.evidence = tuple(map(as_evidence, evidence))
        self.checks = tuple(map(as_evidence, _several("checks", checks, (Evidence, str))))
        self.note, self.headline = text("note", note), text("headline", headline)
        self.practice = text("practice", practice)
        self.hypotheses = Hypotheses.of(hypotheses)
        self.place = _caller()


class Repair(_Assertion):
    """The smallest change that makes a claim stand; it is audited as a claim of its own.

    It has its claim's hypotheses besides its own, and its claim's evidence if it gives none.
    """


class Claim(_Assertion):
    """A statement, its hypotheses, and evidence from which the runner computes a verdict.

    Each piece of `evidence` is one part of the statement; text stands for an `Inequality`. `checks`
    corroborate: they can refute the claim but never prove it. `expect` records a verdict.
    `survives` says what a failure means for the result, `note` adds a remark, and `headline` and
    `practice` go on the report's first screen; all four are dropped if the verdict is unexpected.
    """

    def __init__(
        self,
        id: str,
        statement: str,
        *evidence: Evidence | str,
        ref: str = "",
        survives: str = "",
        repair: Repair | None = None,
        checks: Evidence | str | Iterable[Evidence | str] = (),
        expect: str | None = None,
        note: str = "",
        headline: str = "",
        practice: str = "",
        **hypotheses: Unpack[Assuming],
    ) -> None:
        super().__init__(
            statement,
            *evidence,
            checks=checks,
            expect=expect,
            note=note,
            headline=headline,
            practice=practice,
            **hypotheses,
        )
        self.id, self.ref, self.survives = _id(id), text("ref", ref), text("survives", survives)
        if not self.evidence and not self.checks:
            raise InputError(f"{id} has no evidence; write Claim(id, statement, inequality, …)")
        if repair is not None and not isinstance(repair, Repair):
            raise InputError("repair must be a Repair(statement, …)")
        self.repair = repair


class Result:
    """A theorem, lemma or proof. Its `id`, by default made from `ref`, prefixes its claims' ids.

    A claim gets those of the result's ranges that it needs. A proof names the results that it
    `proves`. `ours` marks a result that is the auditors' own and not the paper's.
    """

    def __init__(
        self,
        ref: str,
        title: str = "",
        *,
        claims: Iterable[Claim],
        id: str | None = None,
        statement: str = "",
        formulas: Iterable[Definition] | Mapping[str, Definition] = (),
        proves: str | Iterable[str] = (),
        slips: Iterable[Slip] = (),
        ours: bool = False,
        **hypotheses: Unpack[Assuming],
    ) -> None:
        self.ref, self.title = text("ref", ref), text("title", title)
        self.id = "-".join(re.findall(r"\w+", ref.lower())) if id is None else id and _id(id)
        self.statement = text("the statement", statement)
        self.claims = _several("claims", claims, Claim)
        listed = formulas.values() if isinstance(formulas, Mapping) else formulas
        self.formulas = _several("formulas", listed, Definition)
        self.proves, self.slips = texts("proves", proves), _several("slips", slips, Slip)
        self.ours = ours
        self.hypotheses = Hypotheses.of(hypotheses)

    def using(self, formulas: Mapping[str, Definition]) -> Result:
        """A copy that also has these formulas, where it has none of the same name."""
        result = copy(self)
        result.formulas = (*formulas.values(), *self.formulas)
        return result


@dataclass(frozen=True)
class Paper:
    """`formulas` serve every result. `figures` draws the report's figures when they are needed."""

    title: str
    results: Sequence[Result]
    citation: str = ""
    preface: str = ""
    formulas: Mapping[str, Definition] = field(default_factory=dict)
    figures: Callable[[], Iterable[Figure]] | None = None


def _several(what: str, given: Any, kind: type[T] | tuple[type, ...]) -> tuple[T, ...]:
    items: list[Any] = (
        [given] if isinstance(given, kind) or not isinstance(given, Iterable) else list(given)
    )
    for item in items:
        if not isinstance(item, kind):
            raise InputError(f"{what} cannot hold {excerpt(repr(item))}")
    return tuple(items)


def _id(given: object) -> str:
    if not isinstance(given, str) or not _ID.fullmatch(given):
        raise InputError(f"{excerpt(repr(given))} is not an id: use letters, digits, - _ and .")
    return given


def _caller() -> str:
    """The file and line of the nearest code outside this package."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("verisci."):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"
