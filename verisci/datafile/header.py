"""Tell a table's header from the titles above it and the data below it."""

import re
from typing import NamedTuple

from verisci.datafile.spelling import is_missing, is_number

_MOST_TITLE_ROWS = 100
# Such a cell is a damaged number or a spreadsheet's error, and must not pass for a heading.
_BAD_VALUE = re.compile(
    r"#[A-Z/0]+[!?]|[-+−]*([\dlIO]+\.+|\.)\d+\S*( \S+)?|\w* ?[~≈ ][-+]?\d*\.\d+|-+"
)


class Record(NamedTuple):
    """A row that is not empty, with the number of its last line."""

    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        first = self.cells[0]
        if not first.startswith("#") or is_missing(first) or _BAD_VALUE.fullmatch(first):
            return False
        return first[1:2] in ("", " ", "#") or not any(map(is_number, self.cells))

    @property
    def filled(self) -> int:
        """The number of cells, but for empty ones at the end."""
        return max(i + 1 for i, cell in enumerate(self.cells) if cell)


class Header(NamedTuple):
    """A `short` one has no cell for the first column, as R writes above its row names."""

    place: int
    names: list[str]
    short: bool


def find_header(
    records: list[Record], width: int, numeric: list[int], *, spaced: bool
) -> Header | None:
    found: list[Header] = []
    for place, record in enumerate(records[:_MOST_TITLE_ROWS]):
        cells = record.cells
        if width > 1 and cells == ["", *map(str, range(width - 1))]:
            return Header(place, cells, False)  # as pandas writes columns that have no names
        has_numbers = len(cells) >= width and any(is_number(cells[i]) for i in numeric)
        # A row such as "Year:,2024" belongs to a title.
        if has_numbers and not (record.is_comment or cells[0].endswith(":")):
            break
        if names := _names(record, width, numeric, spaced):
            found.append(Header(place, names, len(cells) < width))

    def rank(header: Header) -> tuple[int, ...]:
        """A title is narrower or wider than the data, a comment, set apart, or a phrase."""
        record, after = records[header.place], records[header.place + 1 : header.place + 2]
        gaps = sum(not name for name in header.names[1:])
        apart = any(following.line > record.line + 1 for following in after)
        phrase = any(re.search("[ :=]", name) for name in header.names)
        return header.short, gaps, record.is_comment, len(header.names) > width, apart, phrase

    # Of equals the first wins, so that a bad first row is an error and not the header.
    return min(found, key=rank, default=None)


def first_data(records: list[Record], width: int, numeric: list[int]) -> int:
    """In a table with no header, the place of the first row below any titles."""
    for place, record in enumerate(records):
        cells = record.cells
        has_value = len(cells) >= width and any(cells[i] for i in numeric)
        if not record.is_comment and (has_value or is_number(cells[0])):
            return place
    return 0


def _names(record: Record, width: int, numeric: list[int], spaced: bool) -> list[str] | None:
    """The row as a header, if it has words where the data have numbers."""
    cells = record.cells
    if record.is_comment:
        first = cells[0].lstrip("# ")
        cells = [first, *cells[1:]] if first or not spaced else cells[1:]
    if len(cells) < width - 1 or (spaced and len(cells) > width) or all(map(is_missing, cells)):
        return None
    names = ["", *cells] if len(cells) < width else cells[: max(width, record.filled)]
    above = [names[i] for i in numeric if i or names[0]]
    if any(is_number(name) or _BAD_VALUE.fullmatch(name) for name in above):
        return None
    words = [name for name in above if not is_missing(name)]
    if len(words) < len(above):
        return names if words and sum(map(bool, names)) > 1 else None
    return names if words or not numeric else None
