"""A fitted confidence set. It keeps the selected coordinates, and builds dense arrays on demand."""

from __future__ import annotations

import math
import textwrap
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verisci.errors import InputError
from verisci.sparse.arrays import Floats, finite_array_of
from verisci.sparse.calibration import Calibration
from verisci.sparse.setting import as_typed

_ROWS_SHOWN = 8


class ConfidenceSet:
    """The means θ with θ_j in [lower_j, upper_j] where selected, and θ_j = 0 elsewhere.

    `selected`, `lower` and `upper` have the shape of the data. `indices` (flat), `estimates`,
    `intervals` and `excludes_zero` have one entry for each selected coordinate, in order.
    `threshold` and `margin` are in units of σ. No array is shared with the caller's.
    """

    def __init__(
        self,
        calibration: Calibration,
        shape: tuple[int, ...],
        indices: NDArray[np.intp] | None,
        estimates: Floats,
        sigma: float | Floats,
    ) -> None:
        self._calibration, self._rule = calibration, calibration.rule
        self._indices, self._sigma = indices, sigma
        self.shape, self.d, self.estimates = shape, shape[-1], estimates
        self.method, self.sides = self._rule.method.name, self._rule.method.sides
        self.threshold = self._rule.threshold
        self.guaranteed, self.valid = calibration.guaranteed, calibration.valid

    @property
    def guarantee(self) -> str:
        return self._calibration.guarantee

    @property
    def parameters(self) -> dict[str, Any]:
        scalar = {"sigma": self._sigma} if isinstance(self._sigma, float) else {}
        return {**self._calibration.echoed, **scalar}

    @cached_property
    def indices(self) -> NDArray[np.intp]:
        return np.arange(len(self.estimates)) if self._indices is None else self._indices

    @cached_property
    def size(self) -> Any:
        """The number selected; for a batch, an array of them."""
        if len(self.shape) == 1:
            return len(self.estimates)
        if self._indices is None:
            return np.full(self.shape[:-1], self.d)
        ends = np.searchsorted(self._indices, np.arange(math.prod(self.shape[:-1]) + 1) * self.d)
        return np.diff(ends).reshape(self.shape[:-1])

    @cached_property
    def margin(self) -> Any:
        """A float; for a batch of `adaptive` or `plugin` sets, an array of them."""
        return self._rule.margin(self.size if self._rule.method.counted else 1)

    @cached_property
    def intervals(self) -> Floats:
        margin = self.margin
        if not isinstance(margin, float):
            margin = np.repeat(margin.reshape(-1), self.size.reshape(-1))
        reach, intervals = margin * self._sigma, np.empty((len(self.estimates), 2))
        intervals[:, 0] = self._rule.lower(self.estimates, reach)
        intervals[:, 1] = self._rule.upper(self.estimates, reach)
        return intervals

    @cached_property
    def excludes_zero(self) -> NDArray[np.bool_]:
        return (self.intervals[:, 0] > 0) | (self.intervals[:, 1] < 0)

    @cached_property
    def selected(self) -> NDArray[np.bool_]:
        return self._dense(True, bool)

    @cached_property
    def lower(self) -> Floats:
        return self._dense(self.intervals[:, 0], float)

    @cached_property
    def upper(self) -> Floats:
        return self._dense(self.intervals[:, 1], float)

    def _dense(self, values: Any, dtype: type) -> NDArray[Any]:
        dense: NDArray[Any] = np.zeros(self.shape, dtype)
        dense.reshape(-1)[slice(None) if self._indices is None else self._indices] = values
        return dense

    def contains(self, theta: ArrayLike) -> Any:
        """Whether the set holds this vector of means; for a batch, an array of answers."""
        means = finite_array_of(theta, "theta")
        try:
            if means.ndim and means.shape[-1] != self.d:
                raise ValueError
            inside = ((self.lower <= means) & (means <= self.upper)).all(axis=-1)
        except ValueError:
            raise InputError(
                f"theta has shape {means.shape}, but the set has {self.shape}"
            ) from None
        return inside if inside.ndim else bool(inside)

    def __repr__(self) -> str:
        count, batch = len(self.estimates), self.shape[:-1]
        among = f"{self.d:,}" if not batch else f"{math.prod(batch):,} × {self.d:,}"
        settings = as_typed({name: value for name, value in self.parameters.items() if name != "d"})
        numbers = [] if self.threshold is None else [f"threshold {self.threshold:.4f} σ"]
        if isinstance(self.margin, float):
            numbers.append(f"margin {self.margin:.4f} σ")
        lines = [
            f"{self.method} set: {count:,} of {among} selected, "
            f"{np.count_nonzero(self.excludes_zero):,} of them exclude 0",
            "; ".join([settings, ", ".join(numbers)]),
            *textwrap.wrap(self.guarantee, 88),
        ]
        shown = np.flatnonzero(self.excludes_zero)[: _ROWS_SHOWN + 1]
        if len(shown):
            lines.append(f"{'index':>12} {'estimate':>12} {'lower':>12} {'upper':>12}")
        for i in shown[:_ROWS_SHOWN]:
            place = ",".join(map(str, np.unravel_index(self.indices[i], self.shape)))
            values = (self.estimates[i], *self.intervals[i])
            lines.append(f"{place:>12} " + " ".join(f"{value:12.5g}" for value in values))
        return "\n".join(lines + [f"{'…':>12}"] * (len(shown) > _ROWS_SHOWN))
