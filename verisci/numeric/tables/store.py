"""The arrays of subexpressions, kept so that a process's later blocks need not compute them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from verisci.numeric.grid import Block
from verisci.symbolic.tree import Expr

# About 60 MB: an entry costs its precision and some 100 bytes.
_MOST_BITS = 500_000_000
_OVERHEAD_BITS = 800


class Array:
    """Values where `done`. No rational among them is longer than `bits`."""

    def __init__(self, shape: tuple[int, ...], dtype: type) -> None:
        self.values: NDArray[Any] = np.zeros(shape, dtype)
        self.done = np.zeros(shape, bool)
        self.bits = 0


class Store:
    """Serves one table at a time. Use it inside a working precision, which keeps threads out."""

    def __init__(self) -> None:
        self.clear()

    def clear(self, table: object = None) -> None:
        self._table, self._bits = table, 0
        self._arrays: dict[tuple[Any, ...], Array] = {}

    def array(self, table: object, block: Block, tree: Expr, precision: int) -> Array:
        if table != self._table or self._bits > _MOST_BITS:
            self.clear(table)
        axes = sorted({block.entries[name][0] for name in tree.variables})
        key = (tree, *[block.corner[axis] for axis in axes])
        array = self._arrays.get(key)
        if array is None:
            kind = np.int8 if tree.op in ("compare", "integer") else object
            array = Array(block.shape_of(tree.variables), kind)
            # Only a subexpression that ignores one of the divided axes comes up again.
            if not block.divided.issubset(axes):
                self._arrays[key] = array
                self._bits += array.done.size * (precision + _OVERHEAD_BITS)
        return array


STORE = Store()
