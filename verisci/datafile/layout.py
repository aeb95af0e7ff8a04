"""Find the separator, the header and the numeric columns from the start of a text table."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from verisci.datafile.spelling import PADDING, decimal_marks, is_missing, is_number
from verisci.errors import InputError, excerpt

SPACES = " "
SEPARATORS = ("\t", ";", ",", "|", SPACES)
_SAMPLE_ROWS = 300
_MOST_TITLE_ROWS = 100
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]+(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Layout:
    """The data start after `skip` lines. `marks` are the decimal marks that the sample shows."""

    separator: str
    skip: int
    header: list[str] | None
    width: int
    numeric: list[int]
    marks: set[str]
    rows: list[list[str]]


def find_layout(sample: str, separators: tuple[str, ...] = SEPARATORS) -> Layout:
    """The reading with a header that fits and the greatest share of numbers; else the first."""
    if not sample.strip():
        raise InputError("it is empty")
    readings = [_read(sample, separator) for separator in separators]
    fitting = [layout for layout in readings if layout.width > 1 and layout.numeric]
    best = max(fitting, key=_merit, default=None)
    if best is None:
        # One column, or no numbers at all.
        wide = [layout for layout in readings if layout.width > 1 and layout.separator != SPACES]
        single = min(
            readings,
            key=lambda layout: (layout.width, layout.separator == SPACES, -len(layout.numeric)),
        )
        best = wide[0] if wide and not single.numeric else single
    elif best.separator == "," and best.width == 2 and not (best.header and best.header[0]):
        best = _one_column_or_two(best, _read(sample, ";"))
    _refuse_numbers_as_header(best)
    return best


def _merit(layout: Layout) -> tuple[bool, float]:
    return layout.header is not None, len(layout.numeric) / layout.width


def _one_column_or_two(two: Layout, one: Layout) -> Layout:
    """Lines such as 1,47 are two whole numbers, or one number with a decimal comma."""
    cells = [row[0] for row in one.rows if not is_missing(row[0])]
    if one.width > 1 or not all(map(_DECIMAL_COMMA.fullmatch, cells)):
        return two
    if one.header is None or "," in one.header[0]:
        if two.header:
            return two
        raise InputError(
            f"{cells[0]!r} could be one number or two; add a first line that names the columns"
        )
    return one


def _read(sample: str, separator: str) -> Layout:
    records = _records(sample, separator)
    body = [row for _, row in records if not row[0].startswith("#") or is_missing(row[0])]
    # The later rows are data even under a long title.
    body = body[len(body) // 3 :] or [row for _, row in records] or [[""]]
    counts = Counter(len(row) for row in body if any(map(is_number, row))) or Counter(
        map(len, body)
    )
    width = max(counts, key=lambda size: (counts[size], size))
    numeric = [i for i in range(width) if _is_numeric([row[i] for row in body if len(row) > i])]
    # A separator at the end of each line makes no column.
    width = min(width, max(_filled(row) for row in body))
    place, header = _header(records, width, numeric, separator)
    if header is None:
        skip = records[place - 1][0] if place else 0
    else:
        skip, place, width = records[place][0], place + 1, len(header)
    rows = [(row + [""] * width)[:width] for _, row in records[place:]]
    numeric = [i for i in range(width) if _is_numeric([row[i] for row in rows])]
    marks = decimal_marks(row[i] for row in rows for i in numeric)
    return Layout(separator, skip, header, max(width, 1), numeric, marks, rows)


def _records(sample: str, separator: str) -> list[tuple[int, list[str]]]:
    """The first rows that are not empty, each with the number of its last line."""
    lines = io.StringIO(sample)
    tidy = (
        (line.replace("\t", " ").strip() + "\n" for line in lines) if separator == SPACES else lines
    )
    reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True)
    found: list[tuple[int, list[str]]] = []
    try:
        for row in reader:
            if any(cells := [cell.strip(PADDING) for cell in row]):
                found.append((reader.line_num, cells))
            if len(found) == _SAMPLE_ROWS:
                break
    except csv.Error:
        return found
    return found


def _filled(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _is_numeric(cells: list[str]) -> bool:
    present = [cell for cell in cells if not is_missing(cell)]
    return 3 * sum(map(is_number, present)) >= len(present) > 0


def _header(
    records: list[tuple[int, list[str]]], width: int, numeric: list[int], separator: str
) -> tuple[int, list[str] | None]:
    """The header and its place among the records, or None and the place of the first data."""
    found: list[tuple[int, list[str]]] = []
    for place, (_, row) in enumerate(records[:_MOST_TITLE_ROWS]):
        # A row such as "Year:,2024" belongs to a title.
        has_numbers = len(row) >= width and any(is_number(row[i]) for i in numeric)
        if has_numbers and not (row[0].startswith("#") or row[0].endswith(":")):
            break
        if names := _as_names(row, width, numeric, separator):
            found.append((place, names))
    if not found:
        data = (p for p, (_, row) in enumerate(records) if _is_data(row, width, numeric))
        return next(data, 0), None

    def rank(candidate: tuple[int, list[str]]) -> tuple[bool, ...]:
        """A title is narrower or wider than the data, a comment, a sentence, or set apart."""
        place, names = candidate
        line, row = records[place]
        apart = place + 1 < len(records) and records[place + 1][0] > line + 1
        sentence = any(" " in name or ":" in name or "=" in name for name in names)
        return len(row) < width, row[0].startswith("#"), len(names) > width, apart, sentence

    # What follows the header with text for a number is a bad row, and must not become the header.
    wordlike = [c for c in found[1:] if not any(c[1][i][:1].isdigit() for i in numeric)]
    return min([found[0], *wordlike], key=rank)


def _is_data(row: list[str], width: int, numeric: list[int]) -> bool:
    if row[0].startswith("#") and not is_missing(row[0]):
        return False
    return (len(row) >= width and any(row[i] for i in numeric)) or any(map(is_number, row[:1]))


def _as_names(row: list[str], width: int, numeric: list[int], separator: str) -> list[str] | None:
    """The row as a header, if it has a word above each numeric column."""
    if row[0].startswith("#") and not is_missing(row[0]):
        first = row[0].lstrip("# ")
        row = [first, *row[1:]] if first or separator != SPACES else row[1:]
    if separator == SPACES and len(row) > width:
        return None
    # R leaves out the heading of its row names.
    names = ["", *row] if len(row) == width - 1 else row[: max(width, _filled(row))]
    if len(names) < width:
        return None
    words = [names[i] for i in numeric if i or names[0] or width == 1]
    if width > 1 and names == ["", *map(str, range(width - 1))]:
        return names  # as pandas writes a table whose columns have no names
    if not any(words or names) or any(is_number(word) or is_missing(word) for word in words):
        return None
    return names if words or not numeric else None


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
