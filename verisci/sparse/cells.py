"""The rows that `exact` and `simulate` fill: each method at each point of a grid."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from verisci.errors import InputError
from verisci.numeric.grid import Grid
from verisci.rows import Column, Rows, columns_for
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.methods import METHODS, Method, method_named
from verisci.sparse.operating import catalogue
from verisci.sparse.setting import Setting, check_names, echoed

Methods = str | Method | Iterable[str | Method]
Cell = tuple[Method, Setting]
Row = dict[str, Any]
MAX_POINTS = 100_000
_OF_VECTOR = ("d", "s", "snr", "k")


class Cells:
    """Methods vary slowest. With `theta`, the vector supplies what the parameters leave out."""

    def __init__(
        self, methods: Sequence[Methods], parameters: Mapping[str, Any], theta: Any
    ) -> None:
        given = {name: value for name, value in parameters.items() if value is not None}
        listed = [*methods, *(given.pop(key) for key in ("method", "methods") if key in given)]
        self.methods = [
            method_named(method)
            for entry in listed
            for method in (
                entry if isinstance(entry, Iterable) and not isinstance(entry, str) else [entry]
            )
        ]
        if not self.methods:
            raise InputError(f"name at least one method: {', '.join(METHODS)}")
        check_names(given)
        names = {"d"}
        for method in self.methods:
            names |= {*method.parameters, *(("s", "snr") if method.threshold is not None else ())}
        if "s" in names or "s" in given:
            names.add("k")
        implied = () if theta is None else _OF_VECTOR
        self._grid = Grid(given, catalogue, names - set(implied), limit=MAX_POINTS)
        self.names = list(dict.fromkeys([*implied, *self._grid.names]))

    def __len__(self) -> int:
        return len(self.methods) * len(self._grid)

    def __iter__(self) -> Iterator[Cell]:
        points = list(self._grid)
        return ((method, point) for method in self.methods for point in points)

    def rows(self, columns: Iterable[str | Column], rows: Sequence[Row]) -> Rows:
        """A row that could not be computed keeps its reason, unless none could be."""
        if rows and all("error" in row for row in rows):
            raise rows[0]["error"]
        for row in rows:
            if "error" in row:
                row["note"] = str(row.pop("error"))
        names = ["method", *self.names, *columns, "note"]
        return Rows(columns_for(names, catalogue.parameters), rows)


def heading(cell: Cell, behaviour: Behaviour | None = None) -> Row:
    """The start of a row. A behaviour at a vector adds the parameters that the vector implies."""
    method, point = cell
    implied = {name: behaviour.values[name] for name in _OF_VECTOR} if behaviour else {}
    return {"method": method.name} | {
        name: echoed(tree) for name, tree in (implied | point).items()
    }
