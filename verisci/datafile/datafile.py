"""A table's columns: their names, their cells as text, and those cells as numbers."""

from __future__ import annotations

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from tokenize import TokenError

import numpy as np
import polars as pl
from numpy.typing import NDArray

from verisci.datafile import numbers, sources
from verisci.datafile.layout import SEPARATORS, SPACES, find_layout
from verisci.datafile.spelling import PADDING, decimal_marks, is_missing
from verisci.errors import InputError, excerpt
from verisci.files import FilePath
from verisci.rows.columns import one_line

_SAMPLE_BYTES = 1 << 20
_MARKED_CELLS = 300
_NOT_TEXT = "it is not UTF-8 text, .gz, .xlsx or .npy; save it as CSV in UTF-8"
_SUMMARY = re.compile(r"(grand |sub)?totals?:?|(sum|mean|average):?", re.IGNORECASE)


def read_file(path: FilePath, sheet: str | None = None) -> DataFile:
    """Text, gzip, .xlsx or .npy, told by content; `-` is standard input."""
    source = "standard input" if path == "-" else str(path)
    try:
        data = sources.read_bytes(path)
        if data.startswith(b"PK\x03\x04"):
            return _TextFile(source, sources.sheet_as_text(data, sheet), ("\t",))
        if sheet is not None:
            raise InputError("it is not a workbook, so it has no sheets")
        if data.startswith(b"\x93NUMPY"):
            return _ArrayFile(source, data)
        return _TextFile(source, sources.plain_lines(data), SEPARATORS)
    except InputError as error:
        raise type(error)(f"cannot read {source}: {one_line(str(error))}") from None


class DataFile(ABC):
    """Columns with no header are named 1, 2, …

    Rows count from 1 below the header, and a row with nothing in it is no row.
    """

    source: str
    names: list[str]
    has_header: bool
    numeric: list[int]
    textual: list[int]

    @abstractmethod
    def load(self, columns: Sequence[int]) -> list[pl.Series]:
        """The cells of these columns."""

    def lone_floats(self) -> pl.Series | None:
        """A shortcut past `load` for a file that is one column of plain numbers."""
        return None

    def has_row_names(self, column: int) -> bool:
        """Whether this is the unnamed first column that R and pandas write."""
        return False

    def title(self, column: int) -> str:
        return excerpt(one_line(self.names[column]), 40) or str(column + 1)

    def mark(self, column: int, cells: pl.Series | None = None) -> str | None:
        """The column's decimal mark, or None if it is in doubt."""
        return "."

    def number_texts(self, column: int, cells: pl.Series) -> pl.Series:
        return numbers.number_texts(cells, self.mark(column, cells), self.title(column))

    def floats(self, column: int, cells: pl.Series) -> NDArray[np.float64]:
        return numbers.floats(cells, self.mark(column, cells), self.title(column))


class _TextFile(DataFile):
    def __init__(self, source: str, data: bytes, separators: tuple[str, ...]) -> None:
        end = data.find(b"\n", _SAMPLE_BYTES)
        try:
            sample = (data if end < 0 else data[:end]).decode()
        except UnicodeDecodeError:
            raise InputError(_NOT_TEXT) from None
        if "\0" in sample:
            raise InputError(_NOT_TEXT)
        self.source, self._data = source, data
        self._layout = layout = find_layout(sample, separators)
        self.has_header, self.numeric = layout.header is not None, layout.numeric
        self.names = (
            layout.header.names if layout.header else [str(i + 1) for i in range(layout.width)]
        )
        filled = (i for i in range(layout.width) if any(not is_missing(r[i]) for r in layout.rows))
        self.textual = [i for i in filled if i not in layout.numeric]

    def mark(self, column: int, cells: pl.Series | None = None) -> str | None:
        """What the column shows, or failing that the others. 1.234 shows nothing by itself."""
        layout = self._layout
        own = decimal_marks(layout.column(column))
        if not own and cells is not None and cells.dtype == pl.String:
            # The first rows may all be whole numbers, as in a sorted file that starts with zeros.
            marked = cells.filter(cells.str.contains("[.,]")).head(_MARKED_CELLS)
            own = decimal_marks(marked.str.strip_chars(PADDING))
        if own:
            return "," if own == {","} else "."
        others = decimal_marks(cell for i in layout.numeric for cell in layout.column(i))
        if len(others) == 1:
            return others.pop()
        return None if layout.separator == ";" and layout.width > 1 else "."

    def has_row_names(self, column: int) -> bool:
        if column or self.names[0] or len(self.names) == 1:
            return False
        return 0 in self.textual or all(row[0].isdigit() for row in self._layout.rows)

    def load(self, columns: Sequence[int]) -> list[pl.Series]:
        width = self._layout.width
        last = [width - 1] if self._layout.separator == SPACES else []
        wanted = [str(i) for i in dict.fromkeys([*columns, 0, *last, width])]
        try:
            scan = self._scan()
            frame = scan.select(wanted).collect()
            # Only a row that is blank in all of these can be empty, so most files are read once.
            blank = (frame["0"].fill_null("") < "!").arg_true()
            if frame[blank].select(_is_empty(wanted, width).any()).item():
                whole = frame.lazy() if len(wanted) > width else scan
                empty = whole.select(_is_empty([str(i) for i in range(width + 1)], width))
                frame = frame.filter(~empty.collect().to_series())
        except pl.exceptions.NoDataError:
            frame = pl.DataFrame()
        except pl.exceptions.PolarsError as error:
            quotes = 'a quotation mark is not closed, or stands inside a cell; write it as ""'
            cause = _NOT_TEXT if "utf" in str(error).lower() else quotes
            raise InputError(f"cannot read {self.source}: {cause}") from None
        if frame.is_empty():
            raise InputError(f"{self.source} has no rows of data")
        self._check_rows(frame)
        return [frame[str(i)] for i in columns]

    def lone_floats(self) -> pl.Series | None:
        if self._layout.width > 1 or self.mark(0) != "." or b'"' in self._data:
            return None
        columns = pl.col("0"), pl.col("1").is_not_null()
        try:
            values, extra = self._scan(pl.Float64).select(columns).collect(engine="streaming")
        except pl.exceptions.PolarsError:
            return None
        return None if extra.any() or values.is_infinite().any() else values.drop_nulls()

    def _scan(self, first: type[pl.DataType] = pl.String) -> pl.LazyFrame:
        """With one column too many, which shows the rows that have."""
        layout, data = self._layout, self._data
        if layout.separator == SPACES:
            data = sources.single_spaced(data)
        # An inch mark in a file that quotes nothing is only text.
        starts = (layout.separator.encode(), b"\n")
        quoted = b'"' in data and (data[:1] == b'"' or any(s + b'"' in data for s in starts))
        return pl.scan_csv(
            data,
            has_header=False,
            separator=layout.separator,
            quote_char='"' if quoted else None,
            skip_lines=layout.skip,
            schema={str(i): pl.String if i else first for i in range(layout.width + 1)},
            missing_columns="insert",
            truncate_ragged_lines=True,
        )

    def _check_rows(self, frame: pl.DataFrame) -> None:
        width = self._layout.width
        extra = frame[str(width)]
        if extra.null_count() < len(extra):
            for row in (extra.str.strip_chars(PADDING) != "").arg_true()[:1]:
                raise InputError(
                    f"row {row + 1} has more than {width} cell{'s' * (width > 1)}; "
                    "put quotes round a cell that holds the separator"
                )
        if self._layout.separator == SPACES:
            for row in frame[str(width - 1)].is_null().arg_true()[:1]:
                raise InputError(
                    f"row {row + 1} has fewer than {width} cells, and spaces do not show which "
                    "is missing; write NA for it"
                )
        if _SUMMARY.fullmatch((frame["0"][-1] or "").strip()):
            raise InputError(
                f"row {len(frame)}, {frame['0'][-1]!r}, looks like a summary of the others; "
                "delete it, or rename it if it is data"
            )


def _is_empty(columns: Sequence[str], width: int) -> pl.Expr:
    """In a file of one column, "" is a missing value and only a blank line is empty."""
    blank = r"^\s*$" if width > 1 else r"^\s+$"
    return pl.all_horizontal(pl.col(name).str.contains(blank).fill_null(True) for name in columns)


class _ArrayFile(DataFile):
    def __init__(self, source: str, data: bytes) -> None:
        try:
            array = np.load(io.BytesIO(data), allow_pickle=False)
        except (ValueError, EOFError, MemoryError, SyntaxError, TokenError):
            raise InputError("it is damaged, or holds Python objects; save numbers") from None
        if array.ndim == 2 and len(array) == 1:
            array = array[0]
        fields = array.dtype.names
        if not array.size or array.ndim not in ((1,) if fields else (1, 2)):
            raise InputError(f"its shape is {array.shape}; save a vector, or a table of columns")
        self._columns = [array[f] for f in fields] if fields else array.reshape(len(array), -1).T
        self.source, self.has_header = source, bool(fields)
        self.names = list(fields or map(str, range(1, len(self._columns) + 1)))
        for column in self._columns:
            if column.dtype.kind not in "iufUS" or column.ndim > 1:
                raise InputError(f"it holds {column.dtype}; save real numbers")
        self.numeric = [i for i, c in enumerate(self._columns) if c.dtype.kind in "iuf"]
        self.textual = [i for i in range(len(self.names)) if i not in self.numeric]

    def load(self, columns: Sequence[int]) -> list[pl.Series]:
        kinds = {"f": np.float64, "i": np.int64, "u": np.uint64}
        arrays = (self._columns[i] for i in columns)
        return [pl.Series(a.astype(kinds.get(a.dtype.kind, str))) for a in arrays]
