"""`check` and `recheck`, in which names stand by default for the paper's formulas."""

import os
from collections import ChainMap
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from verisci.errors import InputError, excerpt
from verisci.files import FilePath, read_text
from verisci.parallel import call_with_limit
from verisci.prove.decide import judge_certificate
from verisci.prove.kernel import Rejected, Statement
from verisci.prove.kernel.reading import read_definition
from verisci.prove.limited import (
    checked_timeout,
    decide_lines,
    decide_within,
    read_json,
    read_statement,
)
from verisci.prove.result import Result
from verisci.sparse.operating import catalogue
from verisci.symbolic.definition import Definition
from verisci.symbolic.parser import Formulas

CHECK_SECONDS, RECHECK_SECONDS = 10, 60


def check(
    claim: str,
    over: str | Iterable[str] = (),
    given: str | Iterable[str] = (),
    timeout: float = CHECK_SECONDS,
    formulas: Formulas | Iterable[Definition] = catalogue,
) -> Result:
    """Prove a claim on the whole of its ranges, or find an exact point at which it fails.

    `over` holds ranges, as in "x in (0, inf)", and values, as in "s=100"; `given` holds side
    conditions. The work runs in another process, which is stopped after `timeout` seconds.
    """
    seconds = checked_timeout(timeout)
    return decide_within(read_statement(claim, over, given, _by_name(formulas)), seconds)


def check_file(
    path: FilePath,
    timeout: float = CHECK_SECONDS,
    formulas: Formulas | Iterable[Definition] = catalogue,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> list[dict[str, Any]]:
    """Check a file of claims, one JSON object a line, and give the rows that the command prints."""
    seconds, known = checked_timeout(timeout), _by_name(formulas)
    return list(decide_lines(read_text(path), known, seconds, workers, scheduler, executor))


def recheck(
    certificate: Mapping[str, Any] | FilePath,
    timeout: float = RECHECK_SECONDS,
    formulas: Formulas | Iterable[Definition] = catalogue,
) -> Result:
    """Replay a certificate, or the file that holds one. Raises Rejected if it is no proof.

    A formula that it embeds must be the one that `formulas` has under that name, if any.
    """
    seconds, known = checked_timeout(timeout), _by_name(formulas)
    if isinstance(certificate, str | os.PathLike):
        certificate = read_json(read_text(certificate), os.fspath(certificate))
    result = call_with_limit(seconds, judge_certificate, certificate)
    stated = result.statement
    embedded = {name: read_definition(name, record) for name, record in stated.definitions.items()}
    texts = stated.claim_text, stated.range_texts, stated.condition_texts
    try:
        used = Statement.parse(*texts, ChainMap(known, embedded)).definitions  # type: ignore[arg-type]
    except InputError as error:
        raise Rejected(f"the certificate does not use the known formulas: {error}") from None
    for name, record in used.items():
        if name in known and record != stated.definitions.get(name):
            raise Rejected(f"the certificate's {excerpt(name)} is not the formula of that name")
    own = {name: stated.definitions[name] for name in used if name not in known}
    return replace(result, own_definitions=own)


def _by_name(formulas: Formulas | Iterable[Definition]) -> Formulas:
    if isinstance(formulas, Mapping):
        return formulas
    listed = list(formulas) if isinstance(formulas, Iterable) else [formulas]
    if not all(isinstance(formula, Definition) for formula in listed):
        raise InputError("formulas must be a Catalogue or a list of Formula objects")
    return {formula.name: formula for formula in listed}
