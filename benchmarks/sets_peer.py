"""Figure 1 as a vectorised numpy script: python -m benchmarks.sets_peer RUNS."""

import sys

import numpy as np
from scipy.special import ndtr, ndtri

METHODS = ["hat", "bar", "adaptive", "bonferroni", "oracle", "plugin"]
SNRS = np.arange(1, 10.1, 0.5)
D, S, ALPHA, LEVEL, DELTA = 1000, 100, 0.05, 0.025, 0.7


def _quantile(n, factor=1):
    return np.sqrt(2 * np.log(factor * n / LEVEL / (2 * np.sqrt(np.pi * np.log(n / LEVEL)))))


def _select(method, x, snr):
    """The selection and the margin."""
    if method == "hat":
        t, u = max(ndtri(LEVEL / S) + snr, ndtri(DELTA)), -ndtri(LEVEL / D)
        return x >= t, u if t < u else -ndtri((LEVEL - (D - S) * ndtr(-t)) / S)
    if method == "bar":
        if snr < _quantile(D - S, 2) + _quantile(S):
            return x >= ndtri(DELTA), _quantile(D)
        return x >= _quantile(D - S, 2), _quantile(S, 2)
    if method == "bonferroni":
        return np.ones(x.shape, bool), -ndtri(ALPHA / D)
    if method == "oracle":
        return np.broadcast_to(np.arange(D) < S, x.shape), -ndtri(ALPHA / S)
    selected = x >= (_quantile(D, 2) if method == "adaptive" else np.sqrt(2 * np.log(D)))
    size = np.maximum(selected.sum(axis=1, keepdims=True), 1)
    if method == "plugin":
        return selected, -ndtri(ALPHA / size)
    return selected, _quantile(2 * 2 ** (np.floor(np.log2(size)) + 1), 2)


def simulate_cell(rng, method, snr, runs):
    theta = np.where(np.arange(D) < S, snr, 0.0)
    x = theta + rng.standard_normal((runs, D))
    selected, margin = _select(method, x, snr)
    lower = np.where(selected, np.maximum(x - margin, 0), 0)
    covered = (lower <= theta).all(axis=1) & selected[:, :S].all(axis=1)
    distance = (snr - lower[:, :S]).mean()
    return covered.mean(), selected[:, S:].mean(), distance, selected.sum(axis=1).mean()


def grid(runs):
    rng = np.random.default_rng(0)
    return [simulate_cell(rng, method, snr, runs) for method in METHODS for snr in SNRS]


if __name__ == "__main__":
    print(np.array(grid(int(sys.argv[1]))))
