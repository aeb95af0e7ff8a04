"""Find the separator, the header and the numeric columns from the start of a text table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from verisci.datafile.header import Header, Record, find_header, first_data
from verisci.datafile.spelling import PADDING, is_missing, is_number
from verisci.errors import InputError, excerpt

SPACES = " "
SEPARATORS = ("\t", ";", ",", SPACES, "|")
_SAMPLE_ROWS = 300
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]+(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Layout:
    """The data start after `skip` lines, with `rows`. In an `even` table all rows are as long."""

    separator: str
    skip: int
    header: Header | None
    width: int
    numeric: list[int]
    rows: list[list[str]]
    even: bool

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows]


def find_layout(sample: str, separators: tuple[str, ...] = SEPARATORS) -> Layout:
    if not sample.strip():
        raise InputError("it is empty")
    readings = [_read(sample, separator) for separator in separators]
    best = max(readings, key=_merit)
    if best.separator == "," and best.width == 2:
        best = _one_column_or_two(best, _read(sample, ";"))
    _refuse_split_decimals(best)
    _refuse_numbers_as_header(best)
    return best


def _merit(layout: Layout) -> tuple[float, ...]:
    """Commas and spaces also occur in numbers and labels, so they must read better to win."""
    several = layout.width > 1
    if not layout.numeric:
        return 0, several and layout.separator != SPACES
    if not several:
        return 1, layout.separator == ";"
    header = 0 if layout.header is None else 1 if layout.header.short else 2
    return 2, layout.even, header, layout.separator in "\t;", len(layout.numeric) / layout.width


def _one_column_or_two(two: Layout, one: Layout) -> Layout:
    """Lines such as 1,47 are two whole numbers, or one number with a decimal comma."""
    cells = [cell for cell in one.column(0) if not is_missing(cell)]
    named = two.header and not two.header.short
    if named or one.width > 1 or not cells or not all(map(_DECIMAL_COMMA.fullmatch, cells)):
        return two
    if one.header is None:
        raise InputError(
            f"{cells[0]!r} could be one number or two; add a first line that names the columns"
        )
    return one


def _read(sample: str, separator: str) -> Layout:
    records = _records(sample, separator)
    body = [record for record in records if not record.is_comment]
    # The later rows are data even under a long title.
    body = body[len(body) // 3 :]
    lengths = Counter(len(r.cells) for r in body if any(map(is_number, r.cells)))
    lengths = lengths or Counter(len(record.cells) for record in body)
    usual = max(lengths, key=lambda length: (lengths[length], length), default=1)
    # A separator at the end of each line makes no column.
    width = min(usual, max((record.filled for record in body), default=1))
    numeric = _numeric(_padded(body, width), width)
    header = find_header(records, width, numeric, spaced=separator == SPACES)
    if header:
        start, width = header.place + 1, len(header.names)
        while start < len(records) and records[start].is_comment and " " in records[start].cells[0]:
            start += 1
    else:
        start = first_data(records, width, numeric)
    rows = _padded(records[start:], width)
    skip = records[start - 1].line if start else 0
    even = 10 * lengths[usual] >= 9 * lengths.total()
    return Layout(separator, skip, header, width, _numeric(rows, width), rows, even)


def _records(sample: str, separator: str) -> list[Record]:
    lines: Iterable[str] = io.StringIO(sample)
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    found: list[Record] = []
    with suppress(csv.Error):  # The full reading reports it.
        for row in reader:
            if any(cells := [cell.strip(PADDING) for cell in row]):
                found.append(Record(reader.line_num, cells))
            if len(found) == _SAMPLE_ROWS:
                break
    return found


def _padded(records: list[Record], width: int) -> list[list[str]]:
    return [(record.cells + [""] * width)[:width] for record in records]


def _numeric(rows: list[list[str]], width: int) -> list[int]:
    """The columns in which at least a third of the values look like numbers."""
    present = ([row[i] for row in rows if not is_missing(row[i])] for i in range(width))
    return [
        i for i, cells in enumerate(present) if 3 * sum(map(is_number, cells)) >= len(cells) > 0
    ]


def _refuse_split_decimals(layout: Layout) -> None:
    """One cell too many looks like R's row names, but may be the digits after a decimal comma."""
    if layout.separator != "," or not (layout.header and layout.header.short):
        return
    if not any("." in row[i] for row in layout.rows for i in layout.numeric):
        raise InputError(
            "its rows have one more cell than its header; "
            "if it has decimal commas, separate the cells with semicolons"
        )


def _refuse_numbers_as_header(layout: Layout) -> None:
    """A first row of years, or of 0, 1, 2, above decimals may well be a header."""
    if layout.header or not layout.numeric or len(layout.rows) < 4:
        return
    first = [layout.rows[0][i] for i in layout.numeric]
    rest = [row[i] for row in layout.rows[1:] for i in layout.numeric if not is_missing(row[i])]
    counted = first == list(map(str, range(len(first)))) and len(rest) >= 20
    years = all(re.fullmatch("(19|20)[0-9][0-9]", cell) for cell in first)
    if (counted or years) and not any(cell.lstrip("-").isdigit() for cell in rest):
        raise InputError(
            f"its first line, {excerpt(', '.join(layout.rows[0]), 40)}, could be a header or data; "
            "start the file with a line that names the columns in words"
        )
