"""The rows that a Python call returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from verisci.errors import InputError
from verisci.files import FilePath
from verisci.rows.columns import Batch, Column
from verisci.rows.output import FORMATS, Output
from verisci.rows.page_formats import html_lines, text_lines

_MOST_SHOWN = 60


class Rows(list[dict[str, Any]]):
    """A list of dicts with the same keys, which shows itself as a table."""

    def __init__(
        self, columns: Iterable[Column | str], rows: Iterable[Mapping[str, Any]] = ()
    ) -> None:
        self.columns = [Column(c) if isinstance(c, str) else c for c in columns]
        names = [column.name for column in self.columns]
        super().__init__({name: _builtin(row.get(name)) for name in names} for row in rows)

    @classmethod
    def from_batches(cls, columns: Sequence[Column], batches: Iterable[Batch]) -> Rows:
        rows, names = cls(columns), [column.name for column in columns]
        for batch in batches:
            rows += [dict(zip(names, row, strict=True)) for row in zip(*batch, strict=True)]
        return rows

    def batch(self, part: slice = slice(None)) -> Batch:
        rows = self[part]
        return [[row[column.name] for row in rows] for column in self.columns]

    def render(self, format: str = "text") -> str:
        """The whole table as text, csv, json, markdown or latex."""
        return "".join(FORMATS[Output.choose(format).format](self.columns, [self.batch()]))

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write the table, by default in the format of the file's suffix."""
        self.write(Output.choose(format, path))

    def write(self, output: Output) -> None:
        output.write(self.columns, [self.batch()])

    def to_pandas(self, *, floats: bool = False) -> Any:
        """A DataFrame. Columns that float64 would change hold Decimals, unless `floats` is set."""
        try:
            import pandas
        except ImportError:
            raise InputError("to_pandas needs pandas: pip install pandas") from None
        data = {
            column.name: _numbers(cells, floats) if column.digits else cells
            for column, cells in zip(self.columns, self.batch(), strict=True)
        }
        return pandas.DataFrame(data)

    def _shown(self) -> tuple[list[Batch], str]:
        more = f"… and {len(self) - _MOST_SHOWN:,} more rows" if len(self) > _MOST_SHOWN else ""
        return [self.batch(slice(_MOST_SHOWN))], more

    def __repr__(self) -> str:
        batches, more = self._shown()
        return ("".join(text_lines(self.columns, batches)) + more).rstrip()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        batches, more = self._shown()
        return "".join(html_lines(self.columns, batches)) + (more and f"<p>{more}</p>")


def _builtin(cell: Any) -> Any:
    return cell.item() if hasattr(cell, "item") else cell


def _numbers(cells: Sequence[str | None], floats: bool) -> list[Any]:
    exact = {cell: _exact(cell) for cell in set(cells) if cell}
    if all(cell and cell.lstrip("-").isdigit() and len(cell) < 19 for cell in cells):
        return [int(exact[cell]) for cell in cells if cell]
    rough = {cell: float(value) for cell, value in exact.items()}
    if floats or all(Decimal(repr(rough[cell])) == value for cell, value in exact.items()):
        return [rough[cell] if cell else float("nan") for cell in cells]
    return [exact[cell] if cell else None for cell in cells]


def _exact(text: str) -> Any:
    try:
        above, _, below = text.partition("/")
        return Fraction(Decimal(above)) / Fraction(Decimal(below)) if below else Decimal(text)
    except InvalidOperation:  # an exponent of more than 18 digits
        return text
