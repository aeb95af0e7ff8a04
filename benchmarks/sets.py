"""Fitting, simulating and computing the sets, against plain numpy written for the one task."""

import sys
import tracemalloc
from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy.stats import norm

import verisci
from benchmarks.harness import VERISCI, Comparison, Finding, best_time, command_time
from benchmarks.sets_peer import METHODS, SNRS, grid, simulate_cell

GRID = [*METHODS, "d=1000", "s=100", "snr=1:10:0.5", "--json"]
PEER = [sys.executable, "-m", "benchmarks.sets_peer"]


def dense_hat(x, s, snr, alpha=0.05, delta=0.7):
    d, level = len(x), alpha / 2
    missed = norm.ppf(level / s)
    threshold = max(missed + snr, norm.ppf(delta))
    margin = norm.ppf(1 - level / d)
    if threshold >= margin:
        margin = norm.ppf(1 - (level - (d - s) * norm.sf(missed + snr)) / s)
    selected = x >= threshold
    return selected, np.where(selected, np.maximum(x - margin, 0), 0), np.where(selected, np.inf, 0)


def _data(d, s, snr):
    x = np.random.default_rng(0).standard_normal(d)
    x[:: d // s] += snr
    return x


def _fitting() -> Iterator[Comparison | Finding]:
    for d, snr, calls, target in (10**7, 10, 1, 5), (1000, 6, 200, 2):
        x = _data(d, 100, snr)

        def ours(x=x, snr=snr, calls=calls):
            return [
                verisci.confidence_set(x, "hat", s=100, snr=snr).intervals for _ in range(calls)
            ]

        def theirs(x=x, snr=snr, calls=calls):
            return [dense_hat(x, 100, snr) for _ in range(calls)]

        selected, lower, _ = theirs()[0]
        assert np.allclose(ours()[0][:, 0], lower[selected])
        times = (best_time(work, 7) / calls for work in (ours, theirs))
        yield Comparison(f"confidence_set, d = {d:,}", "numpy and scipy.stats", *times, target)
        if calls == 1:
            tracemalloc.start()
            ours()
            share = tracemalloc.get_traced_memory()[1] / x.nbytes
            tracemalloc.stop()
            task = f"confidence_set, d = {d:,}: extra memory"
            yield Finding(task, f"{share:.1%} of the input", "under 50%", share < 0.5)

    fresh = (6 + i / 1000 for i in count(1))
    yield Comparison(
        "confidence_set, d = 1,000, first call with these parameters",
        "numpy and scipy.stats",
        best_time(lambda: verisci.confidence_set(x, "hat", s=100, snr=next(fresh)).intervals, 20),
        best_time(lambda: dense_hat(x, 100, next(fresh)), 20),
        remark="ours checks the parameters and encloses the threshold and margin in Arb",
    )
    slowest = max(
        best_time(lambda m=m, a=a: verisci.confidence_set(x, m, s=100, snr=a + next(fresh) - 6))
        for m in ("sharp", "sharp-ts")
        for a in (4.4, 6, 7.7, 9, 15)
    )
    task = "calibration of sharp and sharp-ts, slowest of 10 settings"
    yield Finding(task, f"{slowest * 1000:.0f} ms", "under 50 ms", slowest < 0.05)


def comparisons() -> Iterator[Comparison | Finding]:
    yield from _fitting()
    yield Comparison(
        "simulate, 6 methods × 19 SNRs × 10,000 runs, whole command",
        "numpy, a cell at a time",
        command_time(VERISCI, "simulate", *GRID, "--reps", 10_000, repeats=5),
        command_time(*PEER, 10_000, repeats=1),
        20,
    )
    rng = np.random.default_rng(0)
    yield Comparison(
        "simulate, one cell of 10,000 runs, in process",
        "numpy",
        best_time(lambda: verisci.simulate("hat", d=1000, s=100, snr=5, reps=10_000), 5),
        best_time(lambda: simulate_cell(rng, "hat", 5, 10_000), 5),
        2,
    )
    yield Comparison(
        "exact, 6 methods × 19 SNRs, whole command",
        "numpy, 500 runs a cell",
        command_time(VERISCI, "exact", *GRID),
        command_time(*PEER, 500),
        1,
    )
    shifts = (i * 1e-6 for i in count())
    yield Comparison(
        "exact, 6 methods × 19 SNRs, in process",
        "numpy, 500 runs a cell",
        best_time(lambda: verisci.exact(METHODS, d=1000, s=100, snr=SNRS + next(shifts))),
        best_time(lambda: grid(500)),
        1,
    )
