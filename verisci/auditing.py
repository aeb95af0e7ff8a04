"""`verisci.run_audit`, the Python counterpart of `verisci audit`."""

from collections.abc import Iterable
from concurrent.futures import Executor
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from verisci.audit import Audit, Claim, Paper, Result, loading, runner
from verisci.audit.hypotheses import texts
from verisci.errors import InputError, excerpt
from verisci.files import check_writable, write_files
from verisci.numeric.catalogue import Catalogue
from verisci.prove.limited import checked_timeout
from verisci.sparse.operating import catalogue
from verisci.symbolic.definition import Definition

_OBJECTS = (Claim, Result, Paper, Definition, Catalogue, list, tuple)


def run_audit(
    *sources: Any,
    only: str | Iterable[str] = (),
    out: str | PathLike[str] | None = None,
    timeout: float | None = runner.BACKSTOP_SECONDS,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Audit:
    """Audit claims, and write audit.html, audit.md and audit.json if `out` names a folder.

    A source is a claims file, a `Claim`, `Result`, `Paper` or `Formula`, or a list of such
    objects. With none, the installed paper is audited. `only` picks claims or results by id.
    A claim that takes over `timeout` seconds raises UndecidedError, and nothing is written.
    """
    timeout = None if timeout is None else checked_timeout(timeout)
    paper, files = _load(sources)
    if out is not None:
        check_writable(Path(out) / "audit.json")
    audit = runner.run(
        paper,
        only=texts("only", only),
        portable=catalogue,
        files=files,
        draw=out is not None,
        timeout=timeout,
        workers=workers,
        scheduler=scheduler,
        executor=executor,
    )
    if out is not None:
        from verisci.report.audit import reports

        write_files({Path(out) / name: content for name, content in reports(audit).items()})
    return audit


def claim_ids(*sources: Any) -> list[str]:
    """The id of every claim and repair in the sources of `run_audit`, without examining any."""
    paper, _ = _load(sources)
    return [
        task.id for result in paper.results for task in runner.tasks_of(paper, result, catalogue)
    ]


def _load(sources: tuple[Any, ...]) -> tuple[Paper, list[str]]:
    files = [fspath(source) for source in sources if isinstance(source, str | PathLike)]
    objects = [source for source in sources if not isinstance(source, str | PathLike)]
    for source in objects:
        if not isinstance(source, _OBJECTS):
            raise InputError(f"{excerpt(repr(source))} is not a claim, a formula or a claims file")
    papers = [loading.from_file(path) for path in files]
    papers += [loading.gather(objects, "Claims")] if objects else []
    return (loading.merged(papers) if sources else loading.installed()), files
