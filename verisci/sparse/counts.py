"""The distribution of the number selected, with a bound on every term left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import isqrt
from typing import NamedTuple

from verisci.numeric.arithmetic import ONE, Ball, Value
from verisci.sparse.engine import Engine

# Past this, a binomial has too many terms to list and is only confined to a window.
_MAX_VARIANCE = 10**6


class Counts(NamedTuple):
    """With chance `weights[i]` the count is `first + i`, or up to `spread` more.

    All other counts together have a chance of at most `lost`.
    """

    first: int
    weights: list[Ball]
    lost: Ball
    spread: int = 0

    def plus(self, other: Counts) -> Counts:
        """The sum of two independent counts."""
        short, long = sorted((self.weights, other.weights), key=len)
        weights = [short[0] * weight for weight in long]
        for shift, factor in enumerate(short[1:], 1):
            weights.append(factor * long[-1])
            for i, weight in enumerate(long[:-1], shift):
                weights[i] += factor * weight
        return Counts(
            self.first + other.first, weights, self.lost + other.lost, self.spread + other.spread
        )

    def trimmed(self, engine: Engine) -> Counts:
        """Without the counts at either end that are too unlikely to matter."""
        likely = [i for i, weight in enumerate(self.weights) if not weight < engine.tolerance]
        start, stop = likely[0], likely[-1] + 1
        lost = sum(self.weights[:start] + self.weights[stop:], self.lost)
        return Counts(self.first + start, self.weights[start:stop], lost, self.spread)


def certain(engine: Engine, count: int) -> Counts:
    return Counts(count, [engine.one], engine.zero)


def binomial(engine: Engine, trials: int, chance: Value) -> Counts:
    """Terms outward from the mode, each from its neighbour, so that no factorial is formed."""
    arithmetic = engine.arithmetic
    p, q = arithmetic.ball(chance), arithmetic.ball(arithmetic.sub(ONE, chance))
    if p > q:
        first, weights, lost, spread = binomial(engine, trials, q)
        return Counts(trials - (first + len(weights) - 1 + spread), weights[::-1], lost, spread)
    mean, odds = p * trials, p / q
    if not mean * q < _MAX_VARIANCE:
        return _window(engine, trials, mean)
    mode = max(0, int(engine.centre(mean).floor()))
    up, lost_up = _side(engine, (odds * (trials - j) / (j + 1) for j in range(mode, trials)))
    down, lost_down = _side(
        engine, (engine.one * j / (odds * (trials - j + 1)) for j in range(mode, 0, -1))
    )
    weights, lost = [*down[::-1], engine.one, *up], lost_up + lost_down
    total = sum(weights, engine.between(engine.zero, lost))
    return Counts(mode - len(down), [weight / total for weight in weights], lost)


def _side(engine: Engine, ratios: Iterator[Ball]) -> tuple[list[Ball], Ball]:
    """Running products of falling ratios, and a geometric bound on those left out."""
    terms: list[Ball] = []
    term = engine.one
    for ratio in ratios:
        term = term * ratio
        if term < engine.tolerance and ratio < 1:
            return terms, term / (engine.one - ratio)
        terms.append(term)
    return terms, engine.zero


def _window(engine: Engine, trials: int, mean: Ball) -> Counts:
    """By Bernstein, a count is over √(2·mean·b) + b from its mean with chance at most 2e⁻ᵇ."""
    centre, bits = int(engine.centre(mean).floor()), engine.bits
    doubt = 1 + abs(centre >> (bits // 2))
    reach = isqrt(2 * bits * (abs(centre) + doubt)) + 1 + bits + doubt
    if not abs(mean - centre) < doubt:
        return Counts(0, [engine.one], engine.zero, trials)
    first, last = max(0, centre - reach), min(trials, centre + reach)
    lost = engine.power_of_half(bits)
    return Counts(first, [engine.between(engine.one - lost, engine.one)], lost, last - first)


def leaving_each_out(
    engine: Engine, base: Counts, parts: Sequence[tuple[Counts, Counts]]
) -> Iterator[Counts]:
    """For each (whole, reduced) part in turn: `base`, plus its reduced, plus the other wholes."""
    if len(parts) == 1:
        yield base.plus(parts[0][1])
        return
    halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    for half, other in (halves, halves[::-1]):
        rest = base
        for whole, _ in other:
            rest = rest.plus(whole).trimmed(engine)
        yield from leaving_each_out(engine, rest, half)
