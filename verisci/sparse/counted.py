"""The behaviour of a one-sided set whose margin grows with the number selected."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from functools import cache, lru_cache, reduce
from itertools import accumulate

from flint import fmpq

from verisci.numeric.arithmetic import Arithmetic, Ball, Value
from verisci.numeric.point import Point
from verisci.sparse.counts import Counts, binomial, certain, leaving_each_out
from verisci.sparse.engine import Engine
from verisci.sparse.risk import Mixture, largest_distance, mean_distance
from verisci.symbolic.tree import Expr, number

# The means that are not 0, each with the number of coordinates that have it.
Signals = Sequence[tuple[Value, int]]
_MAX_SPLITS = 20_000


def count_argument(margin: Expr, size: int) -> tuple[str, int]:
    """The parameter by which the number selected enters a margin. None selected counts as one."""
    size = max(size, 1)
    # The second is `s_rounded`, whose logarithms would have to be settled at every power of two.
    return ("size", size) if "size" in margin.variables else ("s_hat", 1 << size.bit_length())


@lru_cache(maxsize=4096)
def _margin(tree: Expr, name: str, count: int, arithmetic: Arithmetic, bits: int) -> Ball:
    return arithmetic.ball(Point(arithmetic, {name: number(count)}).value(tree))


class Counted:
    """`margin` is a tree in `size` or `s_hat` alone, and does not fall as they grow."""

    def __init__(self, engine: Engine, d: int, threshold: Value, margin: Expr) -> None:
        self.engine, self.arithmetic, self.d, self._tree = engine, engine.arithmetic, d, margin
        self.threshold = self.arithmetic.ball(threshold)
        self._fpr = engine.formula("fpr", threshold=self.threshold)
        self._chances: dict[tuple[object, ...], Value] = {}
        self._nulls = cache(lambda nulls: binomial(engine, nulls, self._fpr))

    def margin(self, size: int) -> Ball:
        argument = count_argument(self._tree, size)
        return _margin(self._tree, *argument, self.arithmetic, self.engine.bits)

    def coverage(self, signals: Signals) -> Ball:
        """A sum over the number of nulls selected, since every signal must be."""
        k = sum(count for _, count in signals)
        nulls = self._nulls(self.d - k)
        terms = (
            weight * self._covered(signals, j, k + j)
            for j, weight in enumerate(nulls.weights, nulls.first)
        )
        rest = nulls.lost * self._covered(signals, 0, self.d)
        return sum(terms, self.engine.between(self.engine.zero, rest))

    def _covered(self, signals: Signals, nulls: int, size: int) -> Ball:
        """The chance of covering the signals and some selected nulls, at the margin for `size`."""
        arithmetic, logarithm = self.arithmetic, self.engine.zero
        for theta, count in [(None, nulls), *signals]:
            if count:
                chance = self._chance(theta, size)
                sign = arithmetic.sign(chance)
                if not sign:
                    ceiling = self.engine.zero if sign == 0 else arithmetic.ball(chance)
                    return self.engine.between(self.engine.zero, ceiling)
                logarithm += arithmetic.ball(arithmetic.log(chance)) * count
        return arithmetic.primitive("exp", logarithm)

    def _chance(self, theta: Value | None, size: int) -> Value:
        key = id(theta), count_argument(self._tree, size)
        if key not in self._chances:
            rule = {"threshold": self.threshold, "margin": self.margin(size)}
            if theta is None:
                chance = self.engine.formula("selected_null_coverage", **rule)
            else:
                chance = self.engine.formula("signal_coverage", theta=theta, **rule)
            self._chances[key] = chance, theta  # kept alive, so that its id stays its own
        return self._chances[key][0]

    def worst_coverage(self, s: int, snr: Value) -> Ball:
        """The least coverage over k ≤ s signals equal to snr, by branch and bound on k."""
        least = self.arithmetic.min
        at = cache(lambda k: self.coverage([(snr, k)]))
        best = least(at(0), at(s))
        blocks = [(self._floor(1, s, snr), 1, s)]
        for _ in range(_MAX_SPLITS):
            if not blocks or not blocks[0][0] < best - best * self.engine.tolerance:
                break
            _, low, high = heapq.heappop(blocks)
            if low == high:
                best = least(best, at(low))
                continue
            cut = _roundest(low, high)
            best = least(best, at(cut - 1))
            for block in (low, cut - 1), (cut, high):
                heapq.heappush(blocks, (self._floor(*block, snr), *block))
        return self.engine.between(reduce(least, [block[0] for block in blocks], best), best)

    def _floor(self, low: int, high: int, snr: Value) -> Ball:
        """At most the coverage at each k from `low` to `high`.

        Given j nulls selected, coverage is at least that of the most signals at the least margin.
        With plugin's margin it is log-concave in k, so least at an end. Once these bounds are made
        to fall with j, their mean is least when there are the most nulls.
        """
        nulls = self._nulls(self.d - low)

        def given(j: int) -> Ball:
            if "s_hat" in self._tree.variables:
                return self._covered([(snr, high)], j, low + j)
            return self.arithmetic.min(*(self._covered([(snr, k)], j, k + j) for k in (low, high)))

        bounds = []
        for j in range(nulls.first + len(nulls.weights)):
            bounds.append(given(j))
            if self.arithmetic.sign(bounds[-1]) == 0:
                break
        falling = list(accumulate(bounds, self.arithmetic.min))[nulls.first :]
        pairs = zip(nulls.weights, falling, strict=False)
        return sum((weight * bound for weight, bound in pairs), self.engine.zero)

    def distance(self, signals: Signals) -> Ball:
        """The mean over the signals. Each one's margin depends on how many others are selected."""
        engine, k = self.engine, sum(count for _, count in signals)
        parts = []
        for theta, count in signals:
            chance = engine.formula("selection_chance", threshold=self.threshold, theta=theta)
            others = binomial(engine, count - 1, chance)
            parts.append(
                (others.plus(binomial(engine, 1, chance)) if signals[1:] else others, others)
            )
        each = zip(signals, leaving_each_out(engine, self._nulls(self.d - k), parts), strict=True)
        terms = (self._distance(others, theta) * count for (theta, count), others in each)
        return sum(terms, engine.zero) / k

    def _distance(self, others: Counts, theta: Value) -> Ball:
        theta = self.arithmetic.ball(theta)
        value = mean_distance(self.engine, self.threshold, self._mixture(others), theta)
        return value + self._doubt(others, abs(theta))

    def risk(self, s: int, snr: Value) -> Ball:
        """Distance grows with the margin, so at its largest every other signal is selected."""
        others = self._nulls(self.d - s).plus(certain(self.engine, s - 1))
        least, zero = self.arithmetic.ball(snr), self.engine.zero
        risk = largest_distance(self.engine, self.threshold, self._mixture(others), least)
        risk += self._doubt(others, zero)
        if risk > 0:
            return risk
        signals = min(s, self.d - 1)
        others = self._nulls(self.d - 1 - signals).plus(certain(self.engine, signals))
        return self.arithmetic.max(risk, self._distance(others, fmpq(0)))

    def _mixture(self, others: Counts) -> Mixture:
        """Distance is linear in a margin below the threshold, so those merge into their mean."""
        engine, zero = self.engine, self.engine.zero
        merged: dict[object, tuple[Ball, Ball]] = {}
        for size, weight in enumerate(others.weights, others.first + 1):
            margin = self.margin(size)
            if others.spread:
                margin = engine.between(margin, self.margin(size + others.spread))
            if margin < self.threshold and weight > 0:
                key = None
            else:
                key = size if others.spread or not weight > 0 else count_argument(self._tree, size)
            total, moment = merged.get(key, (zero, zero))
            merged[key] = (total + weight, moment + weight * margin if weight > 0 else margin)
        return [
            (total, moment / total if total > 0 else moment) for total, moment in merged.values()
        ]

    def _doubt(self, others: Counts, theta: Ball) -> Ball:
        """What the counts left out can add to a distance."""
        reach = abs(self.margin(1)) + abs(self.margin(self.d)) + abs(self.threshold) + theta + 1
        return self.engine.between(-others.lost * reach, others.lost * reach)


def _roundest(low: int, high: int) -> int:
    """A cut in (low, high] that falls on a power of two, where `s_hat` steps, if there is one."""
    if low.bit_length() < high.bit_length():
        return 1 << (low.bit_length() + high.bit_length() - 1) // 2
    shift = (low ^ high).bit_length() - 1
    return high >> shift << shift
