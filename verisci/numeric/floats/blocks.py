"""Cut broadcast arrays into blocks that stay in the processor's cache, and share them out."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from verisci.numeric.floats.wide import Array

T = TypeVar("T")
Block = tuple[slice, ...]
_POINTS = 1 << 17
_WHOLE = slice(0, None)


def map_blocks(work: Callable[[Block], T], shape: tuple[int, ...]) -> list[T]:
    """Cut along the longest axis, so that what varies only along the others stays small."""
    size = math.prod(shape)
    if size <= _POINTS:
        return [work((_WHOLE,) * len(shape))] if size else []
    from concurrent.futures import ThreadPoolExecutor

    from verisci.parallel import default_workers, parallel_map

    axis = shape.index(max(shape))
    step = max(1, _POINTS * shape[axis] // size)
    blocks = [
        tuple(slice(start, start + step) if i == axis else _WHOLE for i in range(len(shape)))
        for start in range(0, shape[axis], step)
    ]
    # Threads will do: numpy lets go of the interpreter lock.
    with ThreadPoolExecutor(default_workers()) as threads:
        return list(parallel_map(work, blocks, executor=threads))


def part_in(x: Array, block: Block) -> Array:
    if not x.ndim:
        return x
    cuts = zip(block[-x.ndim :], x.shape, strict=True)
    return x[tuple(cut if length > 1 else _WHOLE for cut, length in cuts)]


def positions_in_whole(
    positions: list[Array], block: Block, inner: tuple[int, ...], outer: tuple[int, ...]
) -> Array:
    """Flat positions in a block of shape `inner`, as flat positions in the whole."""
    flat = np.unique(np.concatenate(positions)) if positions else np.empty(0, int)
    if inner == outer:
        return flat
    index = np.unravel_index(flat, inner)
    return np.ravel_multi_index([i + cut.start for i, cut in zip(index, block, strict=True)], outer)
