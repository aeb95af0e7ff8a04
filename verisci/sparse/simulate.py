"""Estimate coverage, size and distance from drawn data: the check on the exact formulas."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from verisci.errors import InputError, LimitError, excerpt
from verisci.parallel import default_workers, parallel_map
from verisci.progress import track
from verisci.rows import Rows
from verisci.sparse.arrays import Floats, vector_of
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.cells import Cells, Methods, Row, heading
from verisci.sparse.noise import Noise, runs_per_block
from verisci.sparse.proportion import binomial_interval
from verisci.sparse.rule import Rule
from verisci.sparse.setting import plain_values
from verisci.sparse.trials import Trial, outcomes

MAX_D = 10**8
# Above this, adding noise to a mean loses the digits that a distance is made of.
MAX_MEAN = 1e9
DEFAULT_REPS = 10_000
# With so few, the time goes in drawing, which threads can share at no cost of starting.
_FEW_TRIALS = 4
_COLUMNS = (
    *("coverage", "coverage_se", "coverage_low", "coverage_high", "fpr", "fpr_se"),
    *("distance", "distance_se", "size", "size_se", "guaranteed", "reps", "seed"),
)


def simulate(
    *methods: Methods,
    theta: Any = None,
    reps: int = DEFAULT_REPS,
    seed: int = 0,
    equicorrelated: float | None = None,
    ar1: float | None = None,
    covariance: Any = None,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Any = None,
    **parameters: Any,
) -> Rows:
    """One row for each method and combination of parameters, from `reps` data sets.

    The first k means equal snr, unless the vector `theta` is given. Rows with the same d share
    their noise, which depends on `seed` and not on the workers or on the other rows.
    `coverage_low` and `coverage_high` are Clopper and Pearson's 95% interval.
    """
    reps, seed = _whole(reps, "reps", 1), _whole(seed, "seed", 0)
    noise = Noise.of(seed, equicorrelated, ar1, covariance)
    vector = None if theta is None else vector_of(theta, "theta")
    cells = Cells(methods, parameters, vector)
    rows: list[Row] = []
    by_d: dict[int, list[tuple[Trial, Row]]] = defaultdict(list)
    for cell in cells:
        try:
            behaviour = Behaviour(cell[0], theta=vector, **cell[1])
            row = heading(cell, None if vector is None else behaviour)
            trial = _trial(behaviour, noise, vector)
            robust = noise.independent or behaviour.method.guarantee == "any correlation"
            row |= {"guaranteed": behaviour.guaranteed and robust, "reps": reps, "seed": seed}
            if not behaviour.has("distance"):
                row["distance"] = row["distance_se"] = None
            by_d[row["d"]].append((trial, row))
        except InputError as error:
            row = heading(cell) | {"guaranteed": False, "error": error}
        rows.append(row)
    for d, entries in by_d.items():
        entries.sort(key=lambda entry: entry[0][1:])
        work = partial(_run_block, noise, d, reps, [trial for trial, _ in entries], vector)
        blocks = range(-(-reps // runs_per_block(d)))
        with ExitStack() as stack:
            pool = executor
            if len(entries) <= _FEW_TRIALS and (workers, scheduler, executor) == (None,) * 3:
                pool = stack.enter_context(ThreadPoolExecutor(default_workers()))
            done = parallel_map(work, blocks, workers=workers, scheduler=scheduler, executor=pool)
            stack.callback(done.close)
            shown = track(done, "Simulating", total=reps, size=lambda tally: tally.runs)
            tally = reduce(_Tally.merged, shown)
        for (trial, row), sums, squares in zip(entries, tally.sums, tally.squares, strict=True):
            row |= _estimates(sums, squares, reps, trial.k, d) | row
    return cells.rows(_COLUMNS, rows)


def _whole(value: Any, name: str, least: int) -> int:
    is_number = isinstance(value, int | float | np.integer | np.floating)
    if isinstance(value, bool) or not (is_number and least <= value < math.inf and value % 1 == 0):
        raise InputError(
            f"{name} must be a whole number of at least {least}, not {excerpt(repr(value))}"
        )
    return int(value)


def _trial(behaviour: Behaviour, noise: Noise, vector: Floats | None) -> Trial:
    values = behaviour.values
    given = plain_values(
        {name: values[name] for name in ("d", "k", "snr", "sigma") if name in values}
    )
    if given["d"] > MAX_D:
        raise LimitError(f"d is past the limit of {MAX_D:,} for simulation; use exact")
    noise.check(int(given["d"]))
    mean = given["snr"] if vector is None else 1 / given.get("sigma", 1)
    if mean * (1 if vector is None else np.abs(vector).max()) > MAX_MEAN:
        raise LimitError(f"a mean is past the limit of {MAX_MEAN:g} σ for simulation; use exact")
    return Trial(Rule.of(behaviour), int(given["k"]), mean)


class _Tally(NamedTuple):
    """For each trial and outcome: the sum over the runs, and of squares about their mean."""

    runs: int
    sums: Floats
    squares: Floats

    def merged(self, other: _Tally) -> _Tally:
        runs, gap = self.runs + other.runs, self.sums / self.runs - other.sums / other.runs
        between = gap**2 * (self.runs * other.runs / runs)
        return _Tally(runs, self.sums + other.sums, self.squares + other.squares + between)


def _run_block(
    noise: Noise, d: int, reps: int, trials: Sequence[Trial], theta: Floats | None, index: int
) -> _Tally:
    runs = min(runs_per_block(d), reps - index * runs_per_block(d))
    sums, squares = [], []
    for result in outcomes(noise.block(index, runs, d), trials, theta):
        sums.append(result.sum(axis=1))
        result -= sums[-1][:, None] / runs
        squares.append(np.einsum("ij,ij->i", result, result))
    return _Tally(runs, np.array(sums), np.array(squares))


def _estimates(sums: Floats, squares: Floats, reps: int, k: int, d: int) -> Row:
    row: Row = {}
    shares = {"coverage": 1, "fpr": d - k, "size": 1, "distance": min(k, 1)}
    for (name, among), total, square in zip(shares.items(), sums, squares, strict=True):
        if among:
            row[name] = total / (reps * among)
        if among and reps > 1:
            row[f"{name}_se"] = math.sqrt(square / (reps - 1) / reps) / among
    row["coverage_low"], row["coverage_high"] = binomial_interval(round(sums[0]), reps)
    return row
