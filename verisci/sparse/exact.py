"""Exact coverage, size and risk over a grid of parameters."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from typing import Any

from verisci.errors import InputError, UndecidedError
from verisci.numeric.evaluate import arithmetic_of
from verisci.numeric.rounding import Rounding
from verisci.parallel import parallel_map
from verisci.progress import track
from verisci.rows import Column, Rows
from verisci.sparse.behaviour import QUANTITIES, Behaviour, check_quantity
from verisci.sparse.cells import Cell, Cells, Methods, Row, heading

_ROWS_PER_TASK = 128
_FLOAT_DIGITS = 17
UNDECIDED = "undecided"


def exact(
    *methods: Methods,
    theta: Any = None,
    digits: int | None = None,
    engine: str = "ball",
    quantities: Iterable[str] = QUANTITIES,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Any = None,
    **parameters: Any,
) -> Rows:
    """One row for each method and each combination of d, s, snr, k, alpha, alpha_prime and delta.

    `coverage`, `size` and `distance` are at k signals equal to snr, or at the vector `theta`.
    `worst_coverage` and `risk` are over the whole parameter space. Values are floats or, with
    `digits`, correctly rounded text. One that cannot be decided is None, and `note` says why.
    """
    arithmetic_of(engine)
    wanted = [quantities] if isinstance(quantities, str) else list(quantities)
    for quantity in wanted:
        check_quantity(quantity)
    cells = Cells(methods, parameters, theta)
    work = partial(_rows, theta, wanted, None if digits is None else Rounding(digits), engine)
    pending = iter(cells)
    tasks = iter(lambda: list(islice(pending, _ROWS_PER_TASK)), [])
    done = parallel_map(work, tasks, workers=workers, scheduler=scheduler, executor=executor)
    rows = [row for some in track(done, "Computing", total=len(cells), size=len) for row in some]
    columns = [Column(name, digits=digits is not None) for name in wanted]
    return cells.rows([*columns, "guaranteed", "valid"], rows)


def _rows(
    theta: Any, wanted: Sequence[str], rounding: Rounding | None, engine: str, cells: list[Cell]
) -> list[Row]:
    rows = []
    for cell in cells:
        try:
            behaviour = Behaviour(cell[0], theta=theta, **cell[1])
            start = heading(cell, None if theta is None else behaviour)
            rows.append(start | _values(behaviour, wanted, rounding, engine))
        except InputError as error:
            rows.append(heading(cell) | {"guaranteed": False, "error": error})
        except UndecidedError as error:
            rows.append(heading(cell) | {"guaranteed": False, "note": f"{UNDECIDED}: {error}"})
    return rows


def _values(
    behaviour: Behaviour, wanted: Sequence[str], rounding: Rounding | None, engine: str
) -> Row:
    def value(name: str) -> Any:
        if name in ("guaranteed", "valid"):
            return getattr(behaviour, name)
        if not behaviour.has(name):
            return None
        if rounding:
            return behaviour.rounded(name, rounding, engine).text
        if engine == "ball":
            return behaviour.value(name)
        return float(behaviour.rounded(name, Rounding(_FLOAT_DIGITS), engine).text)

    row: Row = {}
    doubts: dict[str, list[str]] = {}
    for name in (*wanted, "guaranteed", "valid"):
        try:
            row[name] = value(name)
            if row[name] == math.inf:
                raise UndecidedError("it is too large for a float; ask for digits")
        except UndecidedError as error:
            row[name] = None
            doubts.setdefault(str(error), []).append(name)
    notes = [f"{UNDECIDED} {', '.join(names)}: {reason}" for reason, names in doubts.items()]
    return row | {"note": "; ".join(notes) or None}
