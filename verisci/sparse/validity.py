"""The values of snr at which a method has its coverage in finite samples."""

import math
from collections.abc import Callable, Mapping
from decimal import ROUND_CEILING, Context, Decimal
from functools import cache
from typing import Any

from verisci.errors import UndecidedError
from verisci.numeric.binding import exact_tree
from verisci.numeric.evaluate import rounded
from verisci.numeric.rounding import Rounding
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.engine import float_of
from verisci.sparse.methods import Method, method_named
from verisci.sparse.search import boundary
from verisci.sparse.setting import Setting, expression, setting_of
from verisci.symbolic.tree import Expr

_DIGITS = 12
_TINY = 1e-9
# Far enough above any threshold that no signal is missed, for d up to 1e1000000.
_FAR = 1e4


def is_shown_valid(behaviour: Behaviour) -> bool:
    try:
        return behaviour.valid
    except UndecidedError:
        return False


def least_snr(method: str | Method, given: Mapping[str, Any], start: float = 0) -> float | None:
    """The least snr from `start` up that `confidence_set` accepts, rounded up; None if none is."""
    ranges = valid_snrs(method, given)
    return next((max(low, start) for low, high in ranges if start < high), None)


def valid_snrs(method: str | Method, given: Mapping[str, Any]) -> list[tuple[float, float]]:
    """The ranges [low, high) of snr where the cutoff is met and the worst coverage is 1 − α.

    Between its jumps a rule's coverage rises with snr, so each stretch has at most one range.
    """
    method = method_named(method)
    if method.finite_sample and method.condition is None:
        return [(0.0, math.inf)]
    values = setting_of({**given, "snr": 1, "k": None}, {"d", "s", *method.parameters})
    start = max(0.0, _value_up(method.cutoff, values)) if method.cutoff else 0.0
    if method.finite_sample and method.cutoff:
        return [(start, math.inf)]

    @cache
    def excess(snr: float) -> float:
        """At most 0 exactly where the method is shown to be valid."""
        at: Setting = values | {"snr": exact_tree("snr", snr)}
        if method.ours:
            return float_of(expression(f"log({method.sided('support_miss')}/alpha)"), at)
        behaviour = Behaviour(method, **at)
        missed = float(behaviour.ball("worst_noncoverage", 45).log())
        size = max(abs(missed - float_of(expression("log(alpha)"), at)), 1e-15)
        return -size if is_shown_valid(behaviour) else size

    switch = _value_up(method.switch, values) if method.switch else 0.0
    stretches = [(start, switch), (switch, math.inf)] if switch > start else [(start, math.inf)]
    ranges: list[tuple[float, float]] = []
    for low, high in stretches:
        least = _first_valid(excess, low, high)
        if least is not None and ranges and ranges[-1][1] == least:
            ranges[-1] = ranges[-1][0], high
        elif least is not None:
            ranges.append((least, high))
    return ranges


def _first_valid(excess: Callable[[float], float], low: float, high: float) -> float | None:
    top, bad = min(_FAR, high * (1 - 1e-10)), max(low, _TINY)
    if excess(bad) <= 0:
        return low
    if top <= bad or excess(top) > 0:
        return None
    while 2 * bad + 1 < top and excess(2 * bad + 1) > 0:
        bad = 2 * bad + 1
    good = boundary(excess, min(top, 2 * bad + 1), bad, 1e-11 * max(bad, 1))
    return round_up(good * (1 + 1e-11), _DIGITS)


def _value_up(name: str, values: Mapping[str, Expr]) -> float:
    return float(rounded(expression(name), values, Rounding(_DIGITS, "up")).text)


def round_up(value: float, digits: int) -> float:
    return float(Context(digits, ROUND_CEILING).plus(Decimal(repr(value))))
