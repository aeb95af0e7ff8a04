"""A method with its numbers filled in: the selection and margins of both fits and simulations."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verisci.sparse.arrays import Floats
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.counted import count_argument
from verisci.sparse.engine import float_of
from verisci.sparse.methods import Method
from verisci.symbolic.tree import Expr, number


@dataclass(frozen=True)
class Rule:
    """Lengths are in units of σ. `margins` is one float, or a tree in the number selected."""

    method: Method
    threshold: float | None
    margins: float | Expr

    @classmethod
    def of(cls, behaviour: Behaviour) -> Rule:
        threshold = behaviour.value("threshold") if behaviour.has("threshold") else None
        margins = behaviour.value("margin") if behaviour.has("margin") else behaviour.random_margin
        return cls(behaviour.method, threshold, margins)

    def cut(self, sigma: Any = 1.0) -> Any:
        """The least score that is selected."""
        assert self.threshold is not None
        cut = self.threshold * sigma
        return np.nextafter(cut, math.inf) if self.method.strict else np.float64(cut)

    def score(self, x: Floats) -> Floats:
        return x if self.method.sides == 1 else np.abs(x)

    def selects(self, x: Floats, sigma: Any = 1.0) -> NDArray[np.bool_]:
        return self.score(x) >= self.cut(sigma)  # type: ignore[no-any-return]

    def margin(self, count: Any = 1) -> Any:
        """The margin when so many are selected; for an array of counts, one float or an array."""
        if not isinstance(self.margins, Expr):
            return self.margins
        if isinstance(count, int):
            return _margin_at(self.margins, count)
        least = int(count.min(initial=count.max(initial=0)))
        table = np.bincount(count.reshape(-1) - least).astype(float)
        for offset in table.nonzero()[0].tolist():
            table[offset] = _margin_at(self.margins, least + offset)
        return table[count - least]

    def lower(self, x: Floats, reach: Any) -> Floats:
        """The lower bound of a selected coordinate, `reach` being the margin times σ."""
        lower: Floats = x - reach
        return np.maximum(lower, 0, out=lower) if self.method.sides == 1 else lower

    def upper(self, x: Floats, reach: Any) -> Any:
        return math.inf if self.method.sides == 1 else x + reach


@lru_cache(maxsize=65536)
def _margin_at(tree: Expr, size: int) -> float:
    name, count = count_argument(tree, size)
    return float_of(tree, {name: number(count)})
