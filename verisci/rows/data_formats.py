"""The formats that programs read, which keep every digit."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from verisci.rows.columns import Batch, Column

# `csv_cell` changes no text but that which matches this.
SPECIAL_IN_CSV = r'^\s*[-+=@]|[",;\t\r\n]'
_FORMULA = re.compile(r"\s*[-+=@]|[\t\r]")
_NUMBER = re.compile(r"[-+][0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def csv_lines(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[str]:
    head = ",".join(csv_cell(column.name) for column in columns) + "\n"
    for batch in batches:
        texts = [
            [cell or "" for cell in cells] if column.digits else _each(csv_cell, cells)
            for column, cells in zip(columns, batch, strict=True)
        ]
        if texts[0]:
            yield head + "\n".join(map(",".join, zip(*texts, strict=True))) + "\n"
            head = ""
    yield head


def json_lines(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[str]:
    """A list of objects, one a line."""
    keys = (json.dumps(column.name).replace("%", "%%") for column in columns)
    template, before = "  {" + ", ".join(f"{key}: %s" for key in keys) + "}", "[\n"
    for batch in batches:
        texts = [
            [f'"{cell}"' if cell else "null" for cell in cells]
            if column.digits
            else _each(_json_cell, cells)
            for column, cells in zip(columns, batch, strict=True)
        ]
        if texts[0]:
            yield before + ",\n".join([template % row for row in zip(*texts, strict=True)])
            before = ",\n"
    yield "[]\n" if before == "[\n" else "\n]\n"


def _each(convert: Any, cells: Sequence[Any]) -> list[str]:
    """Text repeats, so it is converted once; floats and ints are most of the rest."""
    kinds = set(map(type, cells))
    if kinds <= {str, type(None)} or kinds == {bool}:
        return list(map({cell: convert(cell) for cell in set(cells)}.__getitem__, cells))
    if kinds == {int} or (kinds == {float} and math.isfinite(sum(cells))):
        return list(map(repr, cells))
    return list(map(convert, cells))


def csv_cell(cell: Any) -> str:
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if not isinstance(cell, str):
        return str(cell).lower()
    # A spreadsheet would run such text as a formula.
    if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
        cell = "'" + cell
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else str(cell)


def _json_cell(cell: Any) -> str:
    return "null" if isinstance(cell, float) and not math.isfinite(cell) else json.dumps(cell)
