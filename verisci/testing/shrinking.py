"""Simplify a failing input, one value at a time, toward defaults and round numbers."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import TypeVar

T = TypeVar("T")
Numbers = dict[str, float]
_ROUND = (0, 1, 2, 3, 5, 10, 0.5, 0.1, -1, 4, 6, 7, 8, 9, 20, 30, 40, 0.9, 0.99, 0.01, 100, 1000)


def shrink(
    values: Numbers,
    failure: T,
    fails: Callable[[Numbers], T | None],
    preferred: Callable[[Numbers], Mapping[str, float]],
    tries: int = 400,
) -> tuple[Numbers, T]:
    """The plainest values found at which `fails` gives a failure, and that failure."""
    seen = {tuple(values.values())}
    improved = True
    while improved:
        improved = False
        for name in values:
            for trial in _trials(values, name, preferred):
                key = tuple(trial.values())
                if key in seen or len(seen) > tries:
                    continue
                seen.add(key)
                if (found := fails(trial)) is not None:
                    values, failure, improved = trial, found, True
                    break
    return values, failure


def _trials(
    values: Numbers, name: str, preferred: Callable[[Numbers], Mapping[str, float]]
) -> list[Numbers]:
    best = preferred(values)
    if best.get(name) == values[name]:
        return []
    trials = [values | dict(best), values | {name: best[name]}] if name in best else []
    for simpler in _simpler(values[name]):
        trials.append(values | {name: simpler})
        # Values that are equal, such as s and d, may have to move together.
        twins = [k for k, v in values.items() if v == values[name] and type(v) is type(simpler)]
        trials.append(values | dict.fromkeys(twins, simpler))
    return trials


def _simpler(value: float) -> list[float]:
    exponent = Decimal(repr(value)).adjusted()
    powers = {exponent * share // 8 for share in range(1, 9)} | {exponent + 1, exponent - 1}
    texts = [f"{'-' if value < 0 else ''}1e{power}" for power in sorted(powers)]
    texts += [f"{value:.{digits}e}" for digits in (0, 1, 2, 3, 5, 8, 11)]
    options = [*_ROUND, *map(float, texts)]
    if isinstance(value, int):
        options = [int(x) for x in (*options, value // 2, value - 1) if x == int(x)]
    else:
        options = list(map(float, options))
    return sorted({x for x in options if _complexity(x) < _complexity(value)}, key=_complexity)


def _complexity(value: float) -> tuple[int, int, bool, float]:
    digits = Decimal(repr(abs(value))).normalize()
    return len(digits.as_tuple().digits), abs(digits.adjusted()), value < 0, abs(value)
