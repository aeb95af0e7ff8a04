"""Standard normal noise, independent or correlated, in blocks that a seed fixes."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from verisci.errors import InputError
from verisci.sparse.arrays import Floats, finite_array_of

_BLOCK_VALUES = 1 << 20
_BLOCK_RUNS = 1 << 14


def runs_per_block(d: int) -> int:
    return max(1, min(_BLOCK_VALUES // d, _BLOCK_RUNS))


@dataclass(frozen=True)
class Noise:
    """At most one kind of correlation. `factor` times its transpose is the correlation matrix."""

    seed: int = 0
    equicorrelated: float = 0.0
    ar1: float = 0.0
    factor: Floats | None = None

    @classmethod
    def of(cls, seed: int, equicorrelated: Any, ar1: Any, covariance: Any) -> Noise:
        if sum(kind is not None for kind in (equicorrelated, ar1, covariance)) > 1:
            raise InputError("give only one of equicorrelated, ar1 and covariance")
        return cls(
            seed,
            _coefficient(equicorrelated, "equicorrelated"),
            _coefficient(ar1, "ar1"),
            None if covariance is None else _factor(covariance),
        )

    @property
    def independent(self) -> bool:
        return not (self.equicorrelated or self.ar1) and self.factor is None

    def check(self, d: int) -> None:
        if 1 + (d - 1) * self.equicorrelated < -1e-12:
            raise InputError(f"with d = {d}, equicorrelated must be at least -1/{d - 1}")
        if self.factor is not None and len(self.factor) != d:
            raise InputError(f"the covariance matrix has {len(self.factor)} rows, but d = {d}")

    def block(self, index: int, runs: int, d: int) -> Floats:
        """Shape (runs, d), laid out along the longer axis so that sums over a run are fast."""
        seed = np.random.SeedSequence(self.seed, spawn_key=(index,))
        draw = np.random.Generator(np.random.SFC64(seed)).standard_normal
        noise = draw((d, runs)).T if 2 * runs > d else draw((runs, d))
        if self.factor is not None:
            return (self.factor @ noise.T).T
        if self.equicorrelated:
            own = math.sqrt(1 - self.equicorrelated)
            shared = math.sqrt(max(0, 1 + (d - 1) * self.equicorrelated))
            mean = noise.mean(axis=1, keepdims=True)
            noise *= own
            noise += (shared - own) * mean
        if self.ar1:
            # The recursion z[j] += ρ z[j-1], with the lag doubled at each pass.
            noise[:, 1:] *= math.sqrt(1 - self.ar1**2)
            lag = 1
            while lag < d and abs(weight := self.ar1**lag) > 1e-17:
                noise[:, lag:] += weight * noise[:, :-lag]
                lag *= 2
        return noise


def _coefficient(value: Any, name: str) -> float:
    coefficient = finite_array_of(0 if value is None else value, name)
    if coefficient.ndim or abs(coefficient) > 1:
        raise InputError(f"{name} must be one correlation, from -1 to 1")
    return float(coefficient)


def _factor(covariance: Any) -> Floats:
    """Each coordinate is scaled to variance 1, since means and margins are in standard errors."""
    matrix = finite_array_of(covariance, "covariance")
    if matrix.ndim != 2 or not matrix.size or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"covariance must be a square matrix, but has shape {matrix.shape}")
    if (matrix.diagonal() <= 0).any():
        raise InputError("covariance must have positive variances on its diagonal")
    scale = np.sqrt(matrix.diagonal())
    matrix = matrix / scale / scale[:, None]
    if not np.allclose(matrix, matrix.T, rtol=0, atol=1e-6):
        raise InputError("covariance must be symmetric")
    values, vectors = np.linalg.eigh(matrix)
    if values[0] < -1e-6:
        raise InputError(
            f"covariance must be positive semidefinite, but has an eigenvalue of {values[0]:.3g}"
        )
    factor: Floats = vectors * np.sqrt(np.maximum(values, 0))
    return factor
