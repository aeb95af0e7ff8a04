"""The power of the regression kit: planted bugs, false alarms and the time of a check."""

import time
from collections.abc import Iterator
from contextlib import suppress

from hypothesis import HealthCheck, Phase, given, seed, settings
from scipy.special import ndtri

from benchmarks.harness import Finding
from benchmarks.planted import BUGS, TARGETS, check, implementation
from verisci.parallel import parallel_map
from verisci.testing import strategies

SEEDS = range(5)


def _passes(function, target: str, seed: int) -> tuple[bool, float]:
    start, passed = time.process_time(), False
    with suppress(AssertionError):
        passed = bool(check(function, target, seed=seed))
    return passed, time.process_time() - start


def _trial(job: tuple[str, int]) -> tuple[bool, list[str], float]:
    """Whether the correct code passed, the bugs that passed too, and the longest check."""
    target, seed = job
    passed, first = _passes(implementation(target), target, seed)
    runs = {bug: _passes(bug.planted(), target, seed) for bug in BUGS if bug.target == target}
    missed = [f"{target}: {bug.kind}" for bug, (unseen, _) in runs.items() if unseen]
    return passed, missed, max(first, *(seconds for _, seconds in runs.values()))


def _tail_bug_found(run: int) -> bool:
    @seed(run)
    @settings(
        database=None,
        phases=[Phase.generate],
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.points("p in (0, 1/2)"))
    def test(point):
        assert abs(ndtri(1 - point["p"]) / ndtri(point["p"]) + 1) < 1e-6 or point["p"] > 0.4

    try:
        test()
    except AssertionError:
        return True
    return False


def comparisons() -> Iterator[Finding]:
    jobs = [(target, seed) for seed in SEEDS for target in TARGETS]
    passed, missed, seconds = zip(*parallel_map(_trial, jobs), strict=True)
    unseen = [name for names in missed for name in names]
    runs = len(BUGS) * len(SEEDS)
    result = "; missed ".join([f"{runs - len(unseen)} of {runs}", *dict.fromkeys(unseen)])
    yield Finding(
        f"Planted bugs caught: {len(BUGS)} bugs, {len(SEEDS)} seeds each", result, "all", not unseen
    )
    alarms = passed.count(False)
    yield Finding(
        "False alarms on correct code", f"{alarms} in {len(jobs)} checks", "none", not alarms
    )
    longest = max(seconds)
    yield Finding("CPU time of the longest check", f"{longest:.1f} s", "under 5 s", longest < 5)
    found = sum(map(_tail_bug_found, range(20)))
    yield Finding(
        "Hypothesis runs in which `points` finds a tail bug", f"{found} of 20", "all", found == 20
    )
