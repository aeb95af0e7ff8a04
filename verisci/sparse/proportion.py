"""Clopper and Pearson's interval. Importing scipy's would add an eighth to a typical simulation."""

import math
from functools import lru_cache

import numpy as np

from verisci.sparse.search import boundary

_TAIL = 0.025


@lru_cache(maxsize=1024)
def binomial_interval(successes: int, runs: int) -> tuple[float, float]:
    """The exact 95% interval for a probability."""
    low, high = _least_odds(successes, runs), _least_odds(runs - successes, runs)
    return low / (1 + low), 1 / (1 + high)


def _least_odds(k: int, n: int) -> float:
    """The odds at which k or more successes in n have the chance `_TAIL`."""
    if not k:
        return 0.0
    # At these odds the terms fall from k on, and are negligible within 12 standard deviations.
    counts = np.arange(k, min(n, k + 60 + 12 * math.isqrt(k * (n - k) // n + 1)) + 1.0)
    steps = np.log((n - counts[:-1]) / counts[1:])
    first = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    ways, more = np.concatenate([[0], steps.cumsum()]), counts - k

    def excess(log_odds: float) -> float:
        at_k = (
            first - k * math.log1p(math.exp(-log_odds)) - (n - k) * math.log1p(math.exp(log_odds))
        )
        return at_k + math.log(np.exp(ways + more * log_odds).sum() / _TAIL)

    middle = math.log(k / (n + 1 - k))
    reach = 4 * math.sqrt(1 / k + 1 / (n + 1 - k))
    return math.exp(boundary(excess, middle - reach, middle, 1e-13))
