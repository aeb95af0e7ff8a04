"""The float64 engine: numpy speed, with the digits that the formula's conditioning allows.

A tree is rewritten once so that it does not cancel (`rewrites`). Points at which it still might
(`first_pass`) are computed again with care (`second_pass`), and the few that remain doubtful or
have no value go to the ball engine.
"""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from verisci.errors import DomainError, InputError, excerpt
from verisci.numeric.binding import default_ranges, dependencies, exact_tree
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import rounded
from verisci.numeric.floats.first_pass import FirstPass, Plan
from verisci.numeric.floats.rewrites import stable
from verisci.numeric.floats.second_pass import second_pass
from verisci.numeric.floats.wide import Array
from verisci.numeric.rounding import Rounding
from verisci.symbolic.tree import (
    TRUE,
    Expr,
    Signature,
    all_of,
    fold,
    node,
    substitute,
    variable,
)

# Blocks of this many points stay in the processor's cache.
_BLOCK = 1 << 15
_SECOND_BLOCK = 1 << 12


class FloatFunction:
    """Call it with a number or an array for each variable; the catalogue supplies defaults."""

    def __init__(self, tree: Expr, catalogue: Catalogue | None = None) -> None:
        self._tree, self._catalogue = tree, catalogue or Catalogue()
        self._compiled: dict[frozenset[str], _Compiled] = {}

    def __call__(self, /, **values: Any) -> Any:
        names = frozenset(values)
        if names not in self._compiled:
            self._compiled[names] = self._compile(names)
        return self._compiled[names](values)

    def _compile(self, names: frozenset[str]) -> "_Compiled":
        found = dependencies(self._tree.variables, dict.fromkeys(sorted(names)), self._catalogue)
        defaults: dict[str, Expr] = {}
        for name, default in found.items():
            if default is not None:
                defaults[name] = substitute(default, defaults)
        ranges = default_ranges(found, names, self._catalogue)
        guarded = node("call", self._tree, ranges, value=Signature("a default", ()))
        return _Compiled(guarded if ranges is not TRUE else self._tree, defaults)


class _Compiled:
    def __init__(self, tree: Expr, defaults: Mapping[str, Expr]) -> None:
        self._tree, self._defaults = tree, defaults
        filled = substitute(tree, defaults)
        self._plan = Plan(stable(filled), stable(fold(filled, _validity)))
        self._variables = {name: variable(name) for name in sorted(filled.variables)}

    def __call__(self, values: Mapping[str, Any]) -> Any:
        inputs = {leaf: _array(name, values[name]) for name, leaf in self._variables.items()}
        shapes = [x.shape for x in inputs.values() if x.ndim]
        try:
            shape = np.broadcast_shapes(*shapes) if shapes else ()
        except ValueError:
            listed = ", ".join(f"{leaf} {x.shape}" for leaf, x in inputs.items() if x.ndim)
            raise InputError(f"the shapes do not broadcast: {listed}") from None
        result = np.empty(shape)
        cancelled: list[Array] = []
        left_range: list[Array] = []
        for block in _blocks(shape):
            part = {leaf: _part(x, block) for leaf, x in inputs.items()}
            frame = FirstPass(self._plan, part, result[block].shape)
            result[block] = frame.run()
            cancelled += [_in_whole(at, block, frame.shape, shape) for at in frame.cancelled]
            left_range += [_in_whole(at, block, frame.shape, shape) for at in frame.left_range]
        if cancelled or left_range:
            far, near = (
                np.unique(np.concatenate([np.empty(0, int), *at])) for at in (left_range, cancelled)
            )
            self._repair(result, inputs, far, widen=True)
            self._repair(result, inputs, np.setdiff1d(near, far, assume_unique=True), widen=False)
        return result if shape else result[()]

    def _repair(
        self, result: Array, inputs: Mapping[Expr, Array], positions: Array, *, widen: bool
    ) -> None:
        for start in range(0, len(positions), _SECOND_BLOCK):
            at = positions[start : start + _SECOND_BLOCK]
            columns = {
                leaf: np.broadcast_to(x, result.shape).flat[at] for leaf, x in inputs.items()
            }
            values = second_pass(self._plan, columns, len(at), widen=widen)
            for i in np.flatnonzero(np.isnan(values)):
                point = {leaf.value: column[i] for leaf, column in columns.items()}
                try:
                    values[i] = self._by_balls(point)
                except DomainError as error:
                    if not result.ndim:
                        raise
                    index = ", ".join(map(str, np.unravel_index(at[i], result.shape)))
                    raise DomainError(f"at position {index}: {error}") from None
            result.flat[at] = values

    def _by_balls(self, point: Mapping[str, float]) -> float:
        values = {name: exact_tree(name, value) for name, value in point.items()}
        values |= {name: substitute(default, values) for name, default in self._defaults.items()}
        return float(rounded(self._tree, values, Rounding(18)).text)


def _validity(part: Expr, inner: list[Expr]) -> Expr:
    """The guards of the formulas that a tree uses. Other domains show in the flags."""
    if part.op == "call":
        return all_of([part.args[1], *inner])
    if part.op != "piecewise":
        return all_of(inner)
    branches = [part.args[i] if i % 2 else guard for i, guard in enumerate(inner)]
    return all_of([inner[1], node("piecewise", *branches)])


def _array(name: str, value: Any) -> Array:
    if type(value) is float and math.isfinite(value):
        return np.float64(value)
    try:
        if np.ma.is_masked(value) or np.asarray(value).dtype.kind not in "iufO":
            raise TypeError
        array = np.asarray(value, dtype=float)
    except OverflowError:
        raise InputError(f"{name} is too large for float64; use .evaluate") from None
    except (TypeError, ValueError):
        raise InputError(f"{name} must be real numbers, not {excerpt(repr(value))}") from None
    finite = np.isfinite(array)
    if not finite.all():
        place = f" at position {', '.join(map(str, np.argwhere(~finite)[0]))}" if array.ndim else ""
        raise InputError(f"{name} is {array[~finite][0]}{place}; it must be finite")
    return array[()]


def _blocks(shape: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    """Cut along the longest axis, so that what varies only along the others stays small."""
    size = math.prod(shape)
    if size > _BLOCK:
        axis = shape.index(max(shape))
        step = max(1, _BLOCK * shape[axis] // size)
        for start in range(0, shape[axis], step):
            yield tuple(
                slice(start, start + step) if i == axis else slice(0, None)
                for i in range(len(shape))
            )
    elif size:
        yield (slice(0, None),) * len(shape)


def _part(x: Array, block: tuple[slice, ...]) -> Array:
    if not x.ndim:
        return x
    return x[
        tuple(
            cut if n > 1 else slice(None) for cut, n in zip(block[-x.ndim :], x.shape, strict=True)
        )
    ]


def _in_whole(
    positions: Array, block: tuple[slice, ...], inner: tuple[int, ...], outer: tuple[int, ...]
) -> Array:
    if not outer:
        return positions
    index = np.unravel_index(positions, inner)
    return np.ravel_multi_index([i + cut.start for i, cut in zip(index, block, strict=True)], outer)
