"""Apply many rules to one block of noise, computing once whatever they have in common."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verisci.sparse.arrays import Floats
from verisci.sparse.rule import Rule


class Trial(NamedTuple):
    """A rule and the true means: `mean` in the first k places, or `mean` times a given vector."""

    rule: Rule
    k: int
    mean: float


def outcomes(
    noise: Floats, trials: Sequence[Trial], theta: Floats | None = None
) -> Iterator[Floats]:
    """For each trial, four rows over the runs: covered, false positives, size and distance.

    Trials with the same means should be neighbours.
    """
    for k, sharing_support in groupby(trials, lambda trial: trial.k):
        signals = _Values(noise[:, :k] if theta is None else noise[:, theta != 0])
        nulls = _Values(noise[:, k:] if theta is None else noise[:, theta == 0])
        for mean, sharing_means in groupby(sharing_support, lambda trial: trial.mean):
            means = np.array([mean]) if theta is None else theta[theta != 0] * mean
            data = _Values(signals.values + means)
            summary = (means.min(), means.mean()) if k else (0, 0)
            for trial in sharing_means:
                yield _measure(trial.rule, summary, data, signals, nulls)


def _measure(
    rule: Rule, means: tuple[float, float], data: _Values, errors: _Values, nulls: _Values
) -> Floats:
    """`means` holds the least and the average of the means that are not 0."""
    out = np.empty((4, len(data.values)))
    k, one_sided = data.width, rule.method.sides == 1
    hits = data.count(rule)
    false = 0 if rule.method.needs_support else nulls.count(rule)
    margin = rule.margin(hits + false)
    # An interval moves with its mean, so the largest error decides whether all of them cover.
    covered = (hits == k) & (rule.lower(errors.largest(rule), margin) <= 0)
    covered &= (false == 0) | (rule.lower(nulls.largest(rule), margin) <= 0)
    out[0] = covered & (not (one_sided and means[0] < 0))
    out[1], out[2] = false, hits + false
    if not k:
        out[3] = 0
    elif one_sided:
        lower = rule.lower(data.values, margin if isinstance(margin, float) else margin[:, None])
        if not isinstance(hits, int) and np.any(rule.cut() > margin):
            lower *= rule.selects(data.values)
        out[3] = means[1] - lower.sum(axis=1) / k
    else:
        out[3] = 2 * margin * hits / k
    return out


class _Values:
    """Some columns of a block, with the summaries that rules ask for."""

    def __init__(self, values: Floats) -> None:
        self.values, self.width = values, values.shape[1]
        self._counts: dict[tuple[int, float], Any] = {}
        self._largest: dict[int, Floats] = {}

    @cached_property
    def _least(self) -> Floats:
        return self.values.min(axis=1, initial=np.inf)  # type: ignore[no-any-return]

    @cached_property
    def _least_of_all(self) -> float:
        return float(self._least.min())

    def largest(self, rule: Rule) -> Floats:
        """The highest score of each run."""
        sides = rule.method.sides
        if sides not in self._largest:
            highest = self.values.max(axis=1, initial=-np.inf)
            self._largest[sides] = highest if sides == 1 else np.maximum(highest, -self._least)
        return self._largest[sides]

    def count(self, rule: Rule) -> Any:
        """The number that a rule selects in each run; one integer if it is sure to take all."""
        if rule.threshold is None or self._least_of_all >= rule.cut():
            return self.width
        key = rule.method.sides, rule.cut()
        if key not in self._counts:
            self._counts[key] = _count(rule.selects(self.values))
        return self._counts[key]


def _count(selected: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Several times faster than count_nonzero along an axis, by adding in the narrowest type."""
    narrow = np.min_scalar_type(selected.shape[1])
    return selected.view(np.uint8).sum(axis=1, dtype=narrow).astype(np.intp)  # type: ignore[no-any-return]
