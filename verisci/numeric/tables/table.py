"""A table's columns, and its rows in order."""

from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import numpy as np

from verisci.errors import InputError, LimitError, excerpt, suggestion
from verisci.numeric.axes import exact_text, tree_of, value_of
from verisci.numeric.grid import Grid
from verisci.numeric.rounding import Rounding
from verisci.numeric.tables.blocks import Filled, Job, fill
from verisci.numeric.tables.store import STORE
from verisci.parallel import default_workers, parallel_map
from verisci.progress import track
from verisci.rows.columns import NOTE, Batch, Column
from verisci.symbolic.latex import to_latex
from verisci.symbolic.tree import Expr, variable

MAX_ACROSS = 200
_MOST_ROWS_A_BLOCK = 16_384
_MOST_DIGITS_A_BLOCK = 8_000_000
# Less work than this many rows at 50 digits is not worth another process.
_LEAST_ROWS_A_BLOCK = 1000
_COST_OF_VERIFYING = 30


class Table:
    """`labels` are columns of text that go with the grid's first axis. `across` names a parameter
    whose values become columns. `problems` counts the cells so far that have one, by kind.
    """

    def __init__(
        self,
        expressions: Mapping[str, Expr],
        grid: Grid,
        rounding: Rounding,
        symbols: Mapping[str, str],
        *,
        labels: Mapping[str, Sequence[str | None]] | None = None,
        across: str | None = None,
        verify: bool = False,
    ) -> None:
        self.grid, self.labels, self.problems = grid, labels or {}, Counter[str]()
        self.job = Job(expressions, grid.guarded, grid.definitions, rounding, verify)
        values = [
            Column(k, to_latex(tree, symbols), digits=True) for k, tree in expressions.items()
        ]
        keys = {
            name: Column(
                f"{name} (given)" if name in expressions else name,
                to_latex(variable(name), symbols),
                digits=True,
            )
            for name in grid.names
        }
        self._keys, self._width = grid.names, 1
        taken = {*expressions, *grid.names, NOTE.name}
        if across is not None:
            values = self._spread(across, values, symbols)
        self.columns = [
            *(Column(f"{k} (given)" if k in taken else k) for k in self.labels),
            *map(keys.__getitem__, self._keys),
            *values,
            NOTE,
        ]
        for name, count in Counter(column.name for column in self.columns).items():
            if count > 1:
                raise InputError(f"two columns would be named {excerpt(name)}; change one of them")

    def __len__(self) -> int:
        return len(self.grid) // self._width

    def _spread(self, name: str, values: list[Column], symbols: Mapping[str, str]) -> list[Column]:
        if name not in self.grid.listed:
            hint = suggestion(name, self.grid.listed) or f"; give {excerpt(name)}=VALUES"
            raise InputError(
                f"only a list or range can go across, and {excerpt(name)} has none{hint}"
            )
        axis, entries = self.grid.listed[name]
        if entries.size > MAX_ACROSS:
            raise LimitError(f"at most {MAX_ACROSS} values can go across; {name} has more")
        self.grid.vary_fastest(axis)
        self._keys = [key for key in self._keys if axis not in self.grid.definitions[key].variables]
        self._width, symbol = entries.size, to_latex(variable(name), symbols)
        headings = [
            (
                f"{name}={value if isinstance(value, Expr) else exact_text(value)}",
                f"{symbol} = {to_latex(tree_of(value), symbols)}",
            )
            for value in map(value_of, entries.between(0, entries.size))
        ]
        return [
            Column(f"{group.name} [{heading}]", latex, digits=True, group=group, heading=heading)
            for group in values
            for heading, latex in headings
        ]

    def batches(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        executor: Executor | None = None,
        *,
        printing: bool = False,
    ) -> Generator[Batch, None, None]:
        pieces = 64 if scheduler or executor else 4 * (workers or default_workers())
        blocks = self.grid.blocks(self._block_size(pieces))
        work = partial(fill, self.job)
        done = 0
        results = parallel_map(
            work, blocks, workers=workers, scheduler=scheduler, executor=executor, ahead=2
        )
        with closing(results), ExitStack() as stack:
            stack.callback(STORE.clear)
            for filled in track(results, "Tabulating", len(self.grid), size=len, printing=printing):
                self.problems += filled.problems
                batch = self._batch(filled)
                yield [*self._labels(done, len(batch[-1])), *batch]
                done += len(batch[-1])

    def _block_size(self, pieces: int) -> int:
        """Large blocks share more work; small ones share it out, and keep memory flat."""
        digits, slowdown = self.job.rounding.digits, _COST_OF_VERIFYING if self.job.verify else 1
        most = _MOST_DIGITS_A_BLOCK // ((digits + 10) * len(self.job.expressions))
        most = min(most, _MOST_ROWS_A_BLOCK // (8 if self.job.verify else 1))
        least = int(_LEAST_ROWS_A_BLOCK / slowdown / max(1, digits / 50) ** 1.5)
        return max(self._width, min(most, max(least, -(-len(self.grid) // pieces))))

    def _batch(self, filled: Filled) -> list[list[Any]]:
        def spread(cells: Any) -> list[list[Any]]:
            by_row = np.broadcast_to(cells, filled.shape).reshape(-1, self._width)
            return by_row.T.tolist()  # type: ignore[no-any-return]

        keys = [spread(filled.parameters[name])[0] for name in self._keys]
        values = [cells for texts in filled.values for cells in spread(texts)]
        reasons = list(
            zip(*(cells for notes in filled.notes for cells in spread(notes)), strict=True)
        )
        notes = {row: "; ".join(dict.fromkeys(filter(None, row))) or None for row in set(reasons)}
        return [*keys, *values, [notes[row] for row in reasons] or [None] * len(values[0])]

    def _labels(self, start: int, count: int) -> list[list[str | None]]:
        repeats = len(self) // self.grid.shape[0]
        first, places = start // repeats, range(start, start + count)
        near = (list(cells[first : places[-1] // repeats + 1]) for cells in self.labels.values())
        return [[cells[place // repeats - first] for place in places] for cells in near]
