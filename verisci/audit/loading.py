"""Find claims: in installed packages, in Python and TOML files, and among Python objects."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from importlib.metadata import entry_points
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

from verisci.audit.claims import Claim, Paper, Result
from verisci.audit.places import placed
from verisci.audit.toml_file import read_toml
from verisci.errors import InputError
from verisci.files import read_text
from verisci.numeric.catalogue import Catalogue
from verisci.symbolic.definition import Definition

ENTRY_POINTS = "verisci.papers"
MAX_FILE_BYTES = 4_000_000


def installed() -> Paper:
    found = {entry.value: entry for entry in entry_points(group=ENTRY_POINTS)}
    if not found:
        raise InputError("no paper is installed; name a claims file")
    return merged([found[name].load() for name in sorted(found)])


def from_file(path: str) -> Paper:
    suffix = Path(path).suffix.lower()
    if suffix not in (".py", ".toml"):
        raise InputError(f"{path} is not a claims file: its name must end in .py or .toml")
    source = read_text(path, MAX_FILE_BYTES)
    objects = read_toml(source, path) if suffix == ".toml" else _run_python(source, path)
    paper = gather(objects, Path(path).stem)
    if not paper.results:
        raise InputError(f"{path} holds no claims; see docs/auditing.md for the format")
    return paper


def _run_python(source: str, path: str) -> list[Any]:
    """As a script runs, with its own folder importable; its docstring gives the title."""
    module = ModuleType("__claims__")
    module.__file__ = path
    sys.path.append(str(Path(path).resolve().parent))
    # Dataclasses look their module up. Once it is taken out, its functions are pickled whole.
    sys.modules[module.__name__] = module
    try:
        with placed(path), redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    title, _, preface = (module.__doc__ or "").strip().partition("\n\n")
    about = [Paper(title.rstrip("."), (), preface=" ".join(preface.split()))] if title else []
    objects = list(vars(module).values())
    return objects if any(isinstance(item, Paper) for item in objects) else [*objects, *about]


def gather(objects: Iterable[Any], title: str) -> Paper:
    """A paper of the claims, results and formulas among the objects, or in their lists."""
    items = list({id(item): item for item in _flattened(objects)}.values())
    papers = [item for item in items if isinstance(item, Paper)]
    held = {id(result) for paper in papers for result in paper.results}
    results = [item for item in items if isinstance(item, Result)]
    owners = [*results, *(result for paper in papers for result in paper.results)]
    held |= {id(claim) for result in owners for claim in result.claims}
    loose = [item for item in items if isinstance(item, Claim | Result) and id(item) not in held]
    found: list[Result] = [result for paper in papers for result in paper.results]
    for ref, group in groupby(loose, lambda item: item.ref if isinstance(item, Claim) else None):
        run: list[Any] = list(group)
        found += run if ref is None else [Result(ref, id="", claims=run)]
    base = merged(papers) if papers else Paper(title, ())
    formulas = dict(base.formulas)
    for item in items:
        if isinstance(item, Catalogue):
            formulas |= item
        elif isinstance(item, Definition):
            formulas[item.name] = item
    return replace(base, results=found, formulas=formulas)


def merged(papers: list[Paper]) -> Paper:
    """One report for several papers, each of whose results keeps its own paper's formulas."""
    if len(papers) == 1:
        return papers[0]
    results = [result.using(paper.formulas) for paper in papers for result in paper.results]
    titles = dict.fromkeys(paper.title for paper in papers)
    return Paper("; ".join(titles), results)


def _flattened(objects: Iterable[Any]) -> Iterator[Any]:
    for item in objects:
        if isinstance(item, dict | list | tuple):
            yield from item.values() if isinstance(item, dict) else item
        else:
            yield item
