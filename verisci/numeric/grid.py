"""Every combination of the values of several parameters, the first varying slowest."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from flint import fmpq

from verisci.errors import DomainError, InputError, LimitError
from verisci.numeric.axes import (
    Entries,
    Entry,
    Steps,
    count_text,
    read_entries,
    tree_of,
)
from verisci.numeric.binding import default_ranges, dependencies, exact_tree
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import rounded, settle
from verisci.symbolic.parser import MAX_HEIGHT
from verisci.symbolic.tree import TRUE, Expr, Signature, compare, node, substitute, variable

MAX_ROWS = 20_000_000
MAX_TIED_VALUES = 200


class Block(NamedTuple):
    """Consecutive rows that are a grid themselves: each name's axis and its entries along it.

    It starts at `corner` in the whole grid, of whose axes it spans all but the `divided`.
    """

    shape: tuple[int, ...]
    entries: dict[str, tuple[int, list[Entry]]]
    corner: tuple[int, ...]
    divided: frozenset[int]

    def shape_of(self, names: Iterable[str]) -> tuple[int, ...]:
        """The shape of an array over just the axes of these names."""
        used = {self.entries[name][0] for name in names if name in self.entries}
        return tuple(size if axis in used else 1 for axis, size in enumerate(self.shape))

    def trees(self, names: Iterable[str], index: Sequence[int]) -> dict[str, Expr]:
        placed = ((name, *self.entries[name]) for name in names)
        return {name: tree_of(entries[index[axis]]) for name, axis, entries in placed}


class Grid:
    """`given` maps names to values, lists or ranges; `needed` names get their defaults.

    `rows` holds names whose values go together, and varies slowest. Iterating gives a constant
    tree for each of `names`: the given ones in order, and then the defaults.
    """

    def __init__(
        self,
        given: Mapping[str, Any],
        catalogue: Catalogue,
        needed: Iterable[str] = (),
        *,
        rows: Mapping[str, Entries] | None = None,
        limit: int = MAX_ROWS,
    ) -> None:
        self.axes: list[dict[str, Entries]] = [dict(rows)] if rows else []
        # For each name with an axis of its own: the axis's variable, and the values as given.
        self.listed: dict[str, tuple[str, Entries]] = {}
        trees: dict[str, Expr | None] = dict.fromkeys(rows or ())
        known = [*trees, *given]
        for name, values in given.items():
            if name in trees:
                raise InputError(f"{name} is given twice: as a column of the rows and as a value")
            read = partial(exact_tree, name, variables=known, formulas=catalogue)
            declared = catalogue.parameters.get(name)
            whole = declared is not None and declared.range.integer
            trees[name] = self._add_axis(name, read_entries(name, values, read, whole=whole))

        free = dict.fromkeys(name for axis in self.axes for name in axis)
        shown = [name for name in known if name in catalogue.parameters]
        selectors = free.keys() - trees.keys()
        found = dependencies([*needed, *shown, *selectors], free | trees, catalogue)
        self.names = [*trees, *(n for n in catalogue.parameters if n in found and n not in trees)]
        # Each name as a tree over the axes; and as one over the names before it, with its checks.
        self.definitions: dict[str, Expr] = {}
        self.guarded: dict[str, Expr] = {}
        for name, tree in found.items():
            value = variable(name) if tree is None else substitute(tree, self.definitions)
            if value.height > MAX_HEIGHT:
                raise LimitError(f"{name} is past the limit of {MAX_HEIGHT} operations deep")
            self.definitions[name] = value
            if name not in selectors:
                self.guarded[name] = tree or value
            if tree and (guard := default_ranges({name: tree}, trees, catalogue)) is not TRUE:
                self.guarded[name] = node("call", tree, guard, value=Signature(name, ()))

        self.size = math.prod(self.shape)
        if self.size > limit:
            sizes = " × ".join(count_text(size) for size in self.shape if size > 1)
            sizes = f" ({sizes})" if "×" in sizes else ""
            raise LimitError(
                f"the grid has {count_text(self.size)} rows{sizes}; the limit is {limit:,}"
            )

    def _add_axis(self, name: str, entries: Entries) -> Expr | None:
        """The tree of a tied name. A list of tied values is a choice along an unnamed axis."""
        if not entries.variables:
            self.axes.append({name: entries})
            self.listed[name] = name, entries
            return None
        if entries.size > MAX_TIED_VALUES:
            raise LimitError(f"a list with tied values has at most {MAX_TIED_VALUES}; see {name}")
        *others, last = map(tree_of, entries.between(0, entries.size))
        if not others:
            return last
        choice = variable(f"{name}#")
        self.axes.append({choice.value: Entries(Steps(fmpq(0), fmpq(1), entries.size))})
        self.listed[name] = choice.value, entries
        cases = (part for i, tree in enumerate(others) for part in (tree, compare(choice, "==", i)))
        return node("piecewise", *cases, last)

    def vary_fastest(self, axis_variable: str) -> None:
        self.axes.sort(key=lambda axis: axis_variable in axis)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(next(iter(axis.values())).size for axis in self.axes) or (1,)

    def __len__(self) -> int:
        return self.size

    def blocks(self, most: int) -> Iterator[Block]:
        """All rows in order, in blocks of about equal size and at most `most` rows."""
        widths: list[int] = []
        for size in reversed(self.shape):
            pieces = -(-size // max(most, 1))
            widths.insert(0, -(-size // pieces))
            most = most // size
        starts = (range(0, size, width) for size, width in zip(self.shape, widths, strict=True))
        divided = frozenset(i for i, size in enumerate(self.shape) if widths[i] < size)
        for corner in product(*starts):
            entries = {
                name: (i, values.between(corner[i], corner[i] + widths[i]))
                for i, axis in enumerate(self.axes)
                for name, values in axis.items()
            }
            shape = (min(w, n - c) for w, n, c in zip(widths, self.shape, corner, strict=True))
            yield Block(tuple(shape), entries, corner, divided)

    def __iter__(self) -> Iterator[dict[str, Expr]]:
        for block in self.blocks(1024):
            for index in product(*map(range, block.shape)):
                values = block.trees(block.entries, index)
                for name, tree in self.guarded.items():
                    values[name] = values.get(name) or _tied(name, tree, values)
                yield {name: values[name] for name in self.names}


def _tied(name: str, tree: Expr, values: Mapping[str, Expr]) -> Expr:
    used = {name: values[name] for name in tree.variables}
    try:
        value = settle(lambda at: at.value(tree), tree, used)
    except DomainError as error:
        raise DomainError(f"{name} has no value: {error}") from None
    return tree_of(value) if type(value) is fmpq else substitute(tree, used)


def plain(value: Expr) -> int | float:
    """A grid's value as an int if it is whole, and otherwise as the nearest float."""
    if value.op == "num" and value.value.denominator == 1:
        return int(value.value)
    if value.op == "num" and abs(value.value) < 1e308:
        return float(value.value)
    return float(rounded(value).text)
