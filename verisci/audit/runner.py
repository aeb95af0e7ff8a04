"""Examine every claim of a paper, in parallel, and gather the outcomes."""

from __future__ import annotations

import shlex
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, replace
from operator import call
from typing import Any

from verisci.audit.claims import Claim, Paper, Repair, Result, Slip
from verisci.audit.computed import is_closed_form
from verisci.audit.evidence.base import Evidence
from verisci.audit.hypotheses import Hypotheses
from verisci.audit.outcomes import Audit, Notation, Outcome, Section
from verisci.audit.places import placed
from verisci.audit.prose import fill
from verisci.audit.scope import Scope
from verisci.audit.verdicts import FALLEN, combined, meets
from verisci.errors import InputError, UndecidedError, excerpt, suggestion
from verisci.numeric.catalogue import Catalogue
from verisci.parallel import parallel_map
from verisci.progress import track
from verisci.symbolic.definition import Definition, Parameter

BACKSTOP_SECONDS = 300.0


@dataclass(frozen=True)
class Task:
    """One claim, with all that a worker needs to examine it."""

    id: str
    ref: str
    claim: Claim | Repair
    evidence: tuple[Evidence, ...]
    layers: tuple[Hypotheses, ...]
    catalogues: tuple[Mapping[str, Definition], ...]
    portable: Mapping[str, Definition]
    command: str
    repairs: str = ""
    ours: bool = False

    def __call__(self) -> Outcome:
        with placed(f"{self.claim.place} ({self.id})"):
            return self._examine()

    def _examine(self) -> Outcome:
        claim, scope = self.claim, self.scope()
        evidence = [piece.examine(scope) for piece in self.evidence]
        checks = [replace(piece.examine(scope), is_check=True) for piece in claim.checks]
        findings = (*evidence, *checks)
        verdict = combined(*([f.verdict for f in part if f.verdict] for part in (evidence, checks)))
        fallen = next((f for f in findings if f.verdict == verdict and verdict in FALLEN), None)
        witness = fallen.witness if fallen else None
        found = {name: value for f in findings for name, value in f.figures.items()}
        remarks = {}
        # A remark was written for the recorded verdict, and may be false of another.
        if claim.expect is None or meets(verdict, claim.expect):
            for key in ("survives", "note", "headline", "practice"):
                remarks[key] = fill(getattr(claim, key, ""), scope, {**(witness or {}), **found})
        return Outcome(
            self.id,
            self.ref,
            fill(claim.statement, scope, found),
            verdict,
            claim.expect,
            witness,
            (fallen.command or self.command) if fallen else "",
            findings,
            repairs=self.repairs,
            ours=self.ours,
            **remarks,
        )

    @property
    def formulas(self) -> Mapping[str, Definition]:
        return ChainMap(*self.catalogues, self.portable)  # type: ignore[arg-type]

    def scope(self) -> Scope:
        parameters: dict[str, Parameter] = {}
        for catalogue in reversed(self.catalogues):
            parameters |= {p.name: p for formula in catalogue.values() for p in formula.parameters}
        return Scope(self.layers, self.formulas, parameters, self.portable)


def tasks_of(
    paper: Paper, result: Result, portable: Mapping[str, Definition], files: Sequence[str] = ()
) -> Iterator[Task]:
    """Each claim of the result, followed by its repair. `files` are named in commands."""
    catalogues = ({formula.name: formula for formula in result.formulas}, paper.formulas)

    def task(id: str, claim: Claim, part: Claim | Repair, **extra: Any) -> Task:
        layers = dict.fromkeys([result, claim, part])
        return Task(
            id,
            claim.ref or result.ref,
            part,
            part.evidence if part.evidence or part.checks else claim.evidence,
            tuple(layer.hypotheses for layer in layers),
            catalogues,
            portable,
            shlex.join(["verisci", "audit", *files, "--only", id]),
            ours=result.ours,
            **extra,
        )

    for claim in result.claims:
        id = f"{result.id}.{claim.id}" if result.id else claim.id
        yield task(id, claim, claim)
        if claim.repair:
            yield task(f"{id}-repaired", claim, claim.repair, repairs=id)


def run(
    paper: Paper,
    *,
    only: Sequence[str] = (),
    portable: Mapping[str, Definition] | None = None,
    files: Sequence[str] = (),
    draw: bool = True,
    timeout: float | None = BACKSTOP_SECONDS,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Audit:
    """`timeout` is a backstop on each claim: reaching it raises UndecidedError."""
    portable = Catalogue() if portable is None else portable
    planned = [(result, list(tasks_of(paper, result, portable, files))) for result in paper.results]
    chosen = _chosen([task for _, tasks in planned for task in tasks], only)
    drawing = [paper.figures] if paper.figures and draw and not only else []
    jobs: list[Callable[[], Any]] = [*drawing, *chosen]
    done = parallel_map(
        call,
        jobs,
        workers=workers,
        scheduler=scheduler,
        executor=executor,
        timeout=timeout,
        on_failure=_stop,
        ahead=len(jobs),
    )
    with closing(done):
        finished = list(track(done, "Auditing", len(jobs)))
    figures = tuple(finished.pop(0)) if drawing else ()
    outcomes = {outcome.id: outcome for outcome in finished}
    sections: list[Section] = []
    slips: list[Slip] = []
    for result, tasks in planned:
        claims = tuple(outcomes[task.id] for task in tasks if task.id in outcomes)
        about = (result.id, result.ref, result.title, result.statement, result.proves, result.ours)
        sections += [Section(*about, claims)] if claims else []
        slips += result.slips if claims or not only else ()
    front = (paper.title, paper.citation, paper.preface)
    return Audit(*front, tuple(sections), tuple(slips), figures, _notation(chosen, outcomes))


def _notation(tasks: list[Task], outcomes: Mapping[str, Outcome]) -> tuple[Notation, ...]:
    found: dict[Definition, Notation] = {}
    for task in tasks:
        findings = [f for finding in outcomes[task.id].findings for f in (finding, *finding.parts)]
        for name in (name for f in findings if f.question for name in f.question.formulas):
            formula = task.formulas.get(name)
            if formula and formula not in found:
                scope = task.scope()
                sides = [formula.use(), *([formula.body] if is_closed_form(formula.body) else [])]
                latex = " = ".join(map(scope.latex, sides))
                found[formula] = Notation(name, latex, formula.summary, formula.ref)
    return tuple(sorted(dict.fromkeys(found.values()), key=lambda entry: entry.name.lower()))


def _stop(job: Callable[[], Any], error: Exception) -> Any:
    if isinstance(error, UndecidedError):
        name = job.id if isinstance(job, Task) else "the figures"
        raise UndecidedError(f"{name}: {error}; no report was written") from None
    raise error


def _chosen(tasks: list[Task], only: Sequence[str]) -> list[Task]:
    if not tasks:
        raise InputError("there are no claims to audit")
    known: dict[str, Task] = {}
    for task in tasks:
        if known.setdefault(task.id, task) is not task:
            first = known[task.id].claim.place
            raise InputError(f"{task.claim.place}: the id {task.id} is already used at {first}")
    for name in only:
        if not any(_is_under(id, name) for id in known):
            hint = suggestion(name, [*known, *(id.partition(".")[0] for id in known)])
            raise InputError(f"there is no claim or result {excerpt(name)}{hint}")
    return [task for task in tasks if not only or any(_is_under(task.id, name) for name in only)]


def _is_under(id: str, name: str) -> bool:
    return id == name or id.startswith(f"{name}.")
