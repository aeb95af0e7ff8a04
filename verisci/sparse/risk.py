"""The supremum over θ of the expected distance θ − L, for a margin that may be random."""

from collections.abc import Sequence

from verisci.errors import UndecidedError
from verisci.numeric.arithmetic import Ball
from verisci.sparse.engine import Engine

# Margins, each with its chance.
Mixture = Sequence[tuple[Ball, Ball]]


def mean_distance(engine: Engine, threshold: Ball, margins: Mixture, theta: Ball) -> Ball:
    terms = (
        engine.arithmetic.ball(
            engine.formula("distance", threshold=threshold, margin=u, theta=theta)
        )
        * weight
        for weight, u in margins
    )
    return sum(terms, engine.zero)


def fixed_risk(engine: Engine, threshold: Ball, margin: Ball, snr: Ball) -> Ball:
    """The risk (1.7) of a one-sided rule whose margin is not random."""
    margins = [(engine.one, margin)]
    risk = largest_distance(engine, threshold, margins, snr)
    # A mean of 0 has a distance below 0, which matters only with a negative margin.
    if risk > 0:
        return risk
    return engine.arithmetic.max(risk, mean_distance(engine, threshold, margins, engine.zero))


def largest_distance(engine: Engine, threshold: Ball, margins: Mixture, least: Ball) -> Ball:
    """The supremum of `mean_distance` over θ ≥ `least`.

    With c = max(t, u), its slope is EΦ(c − θ) − φ(θ − t)·E(c − u). The log of the first term over
    the second is convex in θ, so the distance rises, falls and then rises to its limit Eu; any of
    these stages may be absent. A secant of a convex function, extended, stays below it: so secant
    steps from the left never pass the one local maximum.
    """
    arithmetic, zero = engine.arithmetic, engine.zero
    ball = arithmetic.ball
    cuts = [(weight, arithmetic.max(threshold, u)) for weight, u in margins]
    limit = sum((weight * u for weight, u in margins), zero)
    jump = sum((weight * arithmetic.max(threshold - u, zero) for weight, u in margins), zero)

    def log_ratio(theta: Ball) -> Ball:
        rise = sum((weight * ball(arithmetic.Phi(c - theta)) for weight, c in cuts), zero)
        fall = jump * ball(arithmetic.phi(theta - threshold))
        return arithmetic.primitive("log", rise / fall)

    def peak(theta: Ball, slack: Ball) -> Ball:
        value = mean_distance(engine, threshold, margins, theta)
        return arithmetic.max(engine.between(value, value + slack), limit)

    close, caution = engine.power_of_half(engine.bits // 2 - 8), engine.power_of_half(20)
    theta, before = least, least - 1
    earlier = None
    for _ in range(100 + engine.bits):
        # The distance rises up to theta, and from there on it exceeds its limit by at most this.
        excess = abs(jump) * ball(arithmetic.Phi(threshold - theta))
        if excess < engine.tolerance or not jump > 0:
            return engine.between(limit, limit + excess)
        ratio = log_ratio(theta)
        if ratio < 0:
            return peak(theta, zero)
        earlier = log_ratio(before) if earlier is None else earlier
        descent = (earlier - ratio) / (theta - before)
        if descent < 0 and ratio > 0:
            return limit
        if not descent > 0:
            break
        if abs(ratio) < close:
            width = close * 4 / descent
            if not log_ratio(theta + width) < 0:
                break
            return peak(theta, close * width)  # the slope is at most the log ratio
        step = ratio / descent
        before, earlier = theta, ratio
        theta = ball(engine.centre(theta + step - step * caution))
        if not zero < theta - before < step:
            break
    raise UndecidedError("the largest distance could not be located")
