"""What a column is, and how its cells read as text."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from verisci.symbolic.latex import name_to_latex

# Consecutive rows, column by column. A cell is None, a bool, an int, a float or a str.
Batch: TypeAlias = Sequence[Sequence[Any]]

_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Column:
    """`latex` is mathematics for the header. With `digits`, cells are numbers held as text.

    People see floats in the format `shown`, and do not see an `optional` column that is empty.
    Neighbours with the same `group` share it as a heading, each above its own `heading`.
    """

    name: str
    latex: str = ""
    digits: bool = False
    shown: str = ".6g"
    optional: bool = False
    group: "Column | None" = None
    heading: str = ""

    def texts(self, cells: Sequence[Any]) -> list[str]:
        """The cells for people to read, each on one line."""
        if self.digits:
            return [cell or "" for cell in cells]
        return [self._text(cell) for cell in cells]

    def _text(self, cell: Any) -> str:
        if isinstance(cell, float):
            return "" if math.isnan(cell) else format(cell, self.shown)
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        return "" if cell is None else one_line(str(cell))

    def is_text(self, cells: Sequence[Any]) -> bool:
        return not self.digits and (self.optional or any(isinstance(c, str | bool) for c in cells))


NOTE = Column("note", optional=True)


def columns_for(names: Iterable[str | Column], parameters: Mapping[str, Any]) -> list[Column]:
    """Columns of these names, where those of a catalogue's `parameters` get their symbols."""

    def column(name: str) -> Column:
        if name in parameters:
            return Column(name, parameters[name].latex or name_to_latex(name), shown=".12g")
        return NOTE if name == NOTE.name else Column(name)

    return [name if isinstance(name, Column) else column(name) for name in names]


def one_line(text: str) -> str:
    """Text with the characters that could move a cursor written as escapes."""
    return _INVISIBLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
