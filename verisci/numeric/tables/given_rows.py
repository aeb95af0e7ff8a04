"""Rows of parameters from a file or from Python, with any other columns kept as labels."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from verisci.errors import InputError, excerpt, suggestion
from verisci.numeric.axes import DECIMAL, Entries, entry_of, read_entries
from verisci.numeric.binding import exact_tree
from verisci.numeric.catalogue import Catalogue
from verisci.symbolic.tokens import NAME
from verisci.symbolic.tree import Expr

if TYPE_CHECKING:
    from verisci.datafile import DataFile


class GivenRows:
    """`source` is None, a path, a DataFrame, a dict of columns or a list of dicts."""

    def __init__(self, source: Any, sheet: str | None = None) -> None:
        self._file: DataFile | None = None
        self._headers: list[str] = []
        self._columns: list[Any] = []
        if isinstance(source, str | os.PathLike):
            from verisci.datafile import read_file

            self._file = read_file(source, sheet)
            if not self._file.has_header:
                raise InputError(f"{source} needs a first line that names the parameters")
            self._headers = self._file.names
            self._columns = self._file.load(range(len(self._headers)))
        elif source is not None:
            columns = _columns_of(source)
            self._headers, self._columns = list(columns), list(columns.values())
        self.names = [header for header in self._headers if NAME.fullmatch(header)]

    def split(
        self, needed: Collection[str], values: Mapping[str, Any], catalogue: Catalogue
    ) -> tuple[dict[str, Entries], dict[str, Any]]:
        """The columns that are parameters, and the others."""
        if not self._headers:
            return {}, {}
        used = self._used(needed, values, catalogue)
        parameters: dict[str, Entries] = {}
        labels: dict[str, Any] = {}
        for i, header in enumerate(self._headers):
            name = header if header in used else self._meant(header, used)
            if name in parameters or header in labels:
                raise InputError(f"the rows have two columns for {excerpt(name or header)}")
            if name:
                parameters[name] = self._entries(i, name)
            elif self._file:
                labels[header or "label"] = self._columns[i].cast(str).str.strip_chars()
            else:
                labels[header] = [None if c is None else str(c) for c in self._columns[i]]
        for name in sorted(used - parameters.keys() - values.keys()):
            # A misspelt heading must not let a default stand in for its column.
            if hint := suggestion(name, labels.keys() - catalogue.parameters.keys()):
                raise InputError(f"the rows have no column {name}{hint} Rename it, or give {name}=")
        for name in sorted(parameters.keys() - catalogue.parameters.keys()):
            if name in catalogue:
                raise InputError(f"{name} is a formula and also a column of the rows; rename that")
        if not parameters:
            raise InputError(
                f"no column of the rows ({excerpt(', '.join(self._headers))}) is a parameter "
                f"({', '.join(sorted(used)) or 'there are none'})"
            )
        return parameters, labels

    def _used(
        self, needed: Collection[str], values: Mapping[str, Any], catalogue: Catalogue
    ) -> set[str]:
        """The needed names, and those that their values or defaults use."""
        used, pending = set(), list(needed)
        while pending:
            name = pending.pop()
            if name in used:
                continue
            used.add(name)
            if name in values:
                variables = [*values, *self.names]
                read = partial(exact_tree, name, variables=variables, formulas=catalogue)
                pending += read_entries(name, values[name], read).variables
            elif name in catalogue.parameters and (tree := catalogue.parameters[name].default_tree):
                pending += tree.variables
        return used

    def _meant(self, header: str, used: set[str]) -> str | None:
        """The parameter that a heading such as "Alpha" or "α'" spells another way."""
        spelt = header.replace("α", "alpha").replace("δ", "delta").replace("σ", "sigma")
        spelt = re.sub(r"[\s_.-]+", "_", re.sub("['′’]", "_prime", spelt)).lower()
        matches = [name for name in used if name.lower() == spelt and name not in self._headers]
        if len(matches) > 1:
            raise InputError(f"the column {header} could be {' or '.join(sorted(matches))}")
        return matches[0] if matches else None

    def _entries(self, column: int, name: str) -> Entries:
        def entry(row: int, cell: Any) -> Any:
            try:
                if cell is None:
                    raise InputError("the cell has no value")
                found = entry_of(name, cell, partial(exact_tree, name))
                if isinstance(found, Expr) and found.variables:
                    raise InputError(f"{excerpt(str(cell))!r} is not a number")
            except InputError as error:
                raise InputError(f"row {row + 1}, column {name}: {error}") from None
            return found

        if self._file is None:
            cells = self._columns[column]
            return Entries([entry(row, cell) for row, cell in enumerate(cells)])
        texts = self._file.number_texts(column, self._columns[column])
        others = (~texts.str.contains(f"^{DECIMAL}$")).fill_null(True).arg_true().to_list()
        if not others:
            return Entries(texts)
        cells = texts.to_list()
        for row in others:
            cells[row] = entry(row, cells[row])
        return Entries(cells)


def _columns_of(source: Any) -> dict[str, list[Any]]:
    try:
        if isinstance(source, Mapping) or hasattr(source, "dtypes"):
            names: Iterable[Any] = source if isinstance(source, Mapping) else source.columns
            columns = {str(name): list(source[name]) for name in names}
        else:
            records = list(source)
            names = dict.fromkeys(name for record in records for name in record)
            columns = {str(name): [record.get(name) for record in records] for name in names}
    except (TypeError, AttributeError):
        raise InputError("rows must be a file, a DataFrame or a list of dicts") from None
    if len({len(cells) for cells in columns.values()}) != 1 or not all(columns.values()):
        raise InputError("rows must have at least one row, and columns of one length")
    return columns
