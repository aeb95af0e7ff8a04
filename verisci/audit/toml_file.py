"""Claims files in TOML, which hold formulas and inequalities and run no code."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from verisci.audit.claims import Claim, Paper, Repair
from verisci.audit.evidence.base import Evidence
from verisci.audit.evidence.inequality import Inequality
from verisci.audit.evidence.limit import Limit
from verisci.audit.evidence.threshold import Threshold
from verisci.audit.hypotheses import text, texts
from verisci.audit.places import placed
from verisci.errors import InputError, excerpt, suggestion
from verisci.numeric.catalogue import Catalogue

FORMAT = 1
_FILE = ("format", "title", "citation", "preface", "formula", "claim")
_FORMULA = ("name", "expression", "parameters", "domain", "ref", "symbol", "summary")
_EVIDENCE = ("claim", "limit", "paths", "eventually", "effort")
_REPAIR = (*_EVIDENCE, "statement", "for", "given", "let", "at", "expect", "note")
_CLAIM = (*_REPAIR, "id", "ref", "survives", "repair")


def read_toml(source: str, path: str) -> list[Any]:
    """The file's title, formulas and claims."""
    with placed(path):
        try:
            # A decimal is kept as text, and so read exactly.
            data = tomllib.loads(source, parse_float=lambda digits: digits.replace("_", ""))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"this is not valid TOML: {error}") from None
        if data.get("format") != FORMAT:
            raise InputError(f"this release reads claims files that start with format = {FORMAT}")
        _check_keys(data, _FILE)
        about = {
            key: text(key, data[key]) for key in ("title", "citation", "preface") if key in data
        }
    catalogue, claims = Catalogue(), []
    for place, table in _tables(data, "formula", source, path):
        with placed(place):
            _check_keys(table, _FORMULA, required=("name", "expression"))
            details = {key: text(key, table[key]) for key in _FORMULA[4:] if key in table}
            catalogue.define(
                text("name", table["name"]),
                str(table["expression"]),
                texts("parameters", table.get("parameters", ())),
                domain=texts("domain", table.get("domain", ())),
                **details,
            )
    for place, table in _tables(data, "claim", source, path):
        with placed(place):
            claims.append(_claim(table, place))
    title = about.pop("title", Path(path).stem)
    return [Paper(title, (), **about), catalogue, claims]  # type: ignore[arg-type]


def _tables(
    data: Mapping[str, Any], key: str, source: str, path: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each table of an array, with the line of its header where that can be told."""
    tables = data.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{path}: start each {key} with [[{key}]], in double brackets")
    header = re.compile(rf"\s*\[\[\s*{key}\s*\]\]")
    lines = [n for n, line in enumerate(source.split("\n"), 1) if header.match(line)]
    for index, table in enumerate(tables):
        where = f"line {lines[index]}" if len(lines) == len(tables) else f"{key} {index + 1}"
        yield f"{path}, {where}", table


def _claim(table: dict[str, Any], place: str) -> Claim:
    _check_keys(table, _CLAIM, required=("id",))
    evidence, repair = _evidence(table), None
    if not evidence:
        raise InputError('a claim needs claim = "…" or limit = "…"')
    if "repair" in table:
        changes = table["repair"]
        if not isinstance(changes, dict):
            raise InputError("write a repair as a [claim.repair] table")
        _check_keys(changes, _REPAIR)
        restated = "claim" in changes or "limit" in changes
        repaired = _evidence(changes if restated else table | changes)
        repair = Repair(changes.get("statement", ""), *repaired, **_options(changes))
        repair.place = place
    claim = Claim(
        table["id"],
        table.get("statement", ""),
        *evidence,
        ref=table.get("ref", ""),
        survives=table.get("survives", ""),
        repair=repair,
        **_options(table),
    )
    claim.place = place
    return claim


def _evidence(table: dict[str, Any]) -> list[Evidence]:
    effort = {"effort": table["effort"]} if "effort" in table else {}
    found: list[Evidence] = []
    for claim in texts("claim", table.get("claim", ())):
        if "eventually" in table:
            found.append(Threshold(claim, table["eventually"], **effort))
        else:
            found.append(Inequality(claim, **effort))
    limits = texts("limit", table.get("limit", ()))
    for key, needs, given in (("paths", "limit", limits), ("eventually", "claim", found)):
        if key in table and not given:
            raise InputError(f"{key} goes with {needs}, which is missing")
    return found + [Limit(limit, paths=table.get("paths", [{}])) for limit in limits]


def _options(table: dict[str, Any]) -> dict[str, Any]:
    keys = ("for", "given", "let", "at", "expect", "note")
    return {"over" if key == "for" else key: table[key] for key in keys if key in table}


def _check_keys(
    table: Mapping[str, Any], known: tuple[str, ...], required: tuple[str, ...] = ()
) -> None:
    for key in table:
        if key not in known:
            hint = suggestion(key, known) or f"; the keys here are {', '.join(known)}"
            raise InputError(f"there is no key {excerpt(key)!r}{hint}")
    for key in required:
        if key not in table:
            raise InputError(f"{key} is missing")
