"""`verisci table` against a python-flint loop and sympy.lambdify, as whole commands."""

import csv
import random
import sys
import tempfile
from decimal import Decimal
from itertools import product
from pathlib import Path

from benchmarks.harness import VERISCI, Comparison, command_time

PEERS = Path(__file__).with_name("table_peers.py")
FORMULAS = ("kappa_star", "kappa_hat", "u_hat")
GRID = {
    "d": [n * 10**k for k in range(4, 9) for n in (1, 3)],
    "s": [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000],
    "snr": [4 + i / 2 for i in range(20)],
    "alpha": [0.1, 0.05, 0.01, 0.001, 1e-6],
    "delta": [0.6, 0.7, 0.8, 0.9, 0.99],
}
FLINT = "a python-flint loop"


def comparisons():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = list(product(*GRID.values()))
        grid = [f"{key}={','.join(map(str, values))}" for key, values in GRID.items()]
        for digits, sample in ((50, None), (15, None), (1000, 2000)):
            task = f"table, {len(rows):,} rows of a grid, {digits:,} digits"
            ours = _ours(folder, grid, digits)
            theirs, remark = _peer(folder, "flint", rows, digits, sample)
            yield Comparison(task, FLINT, ours, theirs, 4 if digits == 50 else None, remark)
            if digits == 50:
                theirs, remark = _peer(folder, "lambdify", rows, digits, 2000)
                yield Comparison(task, "sympy.lambdify to mpmath", ours, theirs, 100, remark)

        rows = _unrelated_rows(50_000)
        ours = _ours(folder, ["--rows", _saved(folder / "given.csv", rows)], 50)
        task = f"table, {len(rows):,} rows that share nothing, 50 digits"
        yield Comparison(task, FLINT, ours, _peer(folder, "flint", rows, 50)[0], 1)


def _ours(folder, arguments, digits):
    options = ("--digits", digits, "--out", folder / "ours.csv")
    return command_time(VERISCI, "table", *FORMULAS, *arguments, *options)


def _peer(folder, peer, rows, digits, sample=None):
    """Its time and a remark. A slow peer runs on a sample, scaled up without its start-up."""

    def run(some, repeats):
        files = _saved(folder / "rows.csv", some), folder / "theirs.csv"
        return command_time(sys.executable, PEERS, peer, digits, *files, repeats=repeats)

    if sample is None:
        seconds = run(rows, 2)
        _assert_same_values(folder / "ours.csv", folder / "theirs.csv", digits)
        return seconds, ""
    start_up = run([], 2)
    seconds = run(random.Random(0).sample(rows, sample), 1) - start_up
    return start_up + seconds * len(rows) / sample, f"peer scaled from {sample:,} random rows"


def _assert_same_values(ours, theirs, digits):
    with ours.open() as first, theirs.open() as second:
        for a, b in zip(csv.DictReader(first), csv.DictReader(second), strict=True):
            for name in FORMULAS:
                difference = Decimal(a[name] or 0) - Decimal(b[name] or 0)
                assert abs(difference) <= Decimal(10) ** (2 - digits), (a, b)


def _unrelated_rows(count):
    draw = random.Random(0)
    return [
        (
            draw.randrange(10**5, 10**8),
            draw.randrange(1, 10**5),
            f"{draw.uniform(4, 14):.8f}",
            f"{10 ** draw.uniform(-6, -1):.8e}",
            f"{draw.uniform(0.6, 0.99):.8f}",
        )
        for _ in range(count)
    ]


def _saved(path, rows):
    with path.open("w", newline="") as out:
        csv.writer(out).writerows([list(GRID), *rows])
    return path
