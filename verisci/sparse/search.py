"""Searches on floats. Importing scipy.optimize would take longer than all of them together."""

import math
from collections.abc import Callable

Function = Callable[[float], float]
_GOLDEN = (3 - math.sqrt(5)) / 2


def boundary(excess: Function, good: float, bad: float, tolerance: float) -> float:
    """A point where `excess` is at most 0, within `tolerance` of where it turns positive.

    It must be at most 0 at `good`. The steps are Illinois secants, or halvings where those fail.
    """
    at_good, at_bad = excess(good), excess(bad)
    if at_bad <= 0:
        return bad
    last_moved, widths = 0, [math.inf] * 3
    while abs(bad - good) > tolerance:
        widths.append(abs(bad - good))
        share = at_good / (at_good - at_bad) if at_good < at_bad else math.nan
        if not 0 < share < 1 or widths[-1] > widths[-4] / 2:
            share = 0.5
        edge = tolerance / 2 / widths[-1]
        x = good + min(max(share, edge), 1 - edge) * (bad - good)
        if x in (good, bad) and (x := (good + bad) / 2) in (good, bad):
            break
        value = excess(x)
        if value <= 0:
            good, at_good, at_bad = x, value, at_bad / 2 if last_moved < 0 else at_bad
        else:
            bad, at_bad, at_good = x, value, at_good / 2 if last_moved > 0 else at_good
        last_moved = -1 if value <= 0 else 1
    return good


def least_point(cost: Function, low: float, high: float, flat: float) -> float:
    """Where a cost with one dip is least, by golden sections. It should remember its values.

    The search ends once the cost varies by less than `flat` over what remains of the range.
    """
    middle = low + _GOLDEN * (high - low)
    while high - low > 1e-9 * (1 + abs(high)):
        if max(cost(low), cost(high)) - cost(middle) < flat:
            break
        far = high if high - middle > middle - low else low
        x = middle + _GOLDEN * (far - middle)
        if cost(x) < cost(middle):
            x, middle = middle, x
        low, high = (x, high) if x < middle else (low, x)
    return min(low, middle, high, key=cost)
