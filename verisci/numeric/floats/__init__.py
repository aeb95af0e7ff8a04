"""The float64 engine: numpy speed, with the digits that the formula's conditioning allows.

A tree is rewritten once so that it does not cancel (`rewrites`). Points at which it still might
(`first_pass`) are computed again with care (`second_pass`), and the few that remain doubtful or
have no value go to the ball engine.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from verisci.errors import DomainError, InputError, excerpt
from verisci.numeric.binding import default_ranges, dependencies, exact_tree
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import rounded
from verisci.numeric.floats.blocks import Block, map_blocks, part_in, positions_in_whole
from verisci.numeric.floats.first_pass import FirstPass, Plan
from verisci.numeric.floats.rewrites import stable
from verisci.numeric.floats.second_pass import second_pass
from verisci.numeric.floats.validity import validity
from verisci.numeric.floats.wide import Array
from verisci.numeric.rounding import Rounding
from verisci.symbolic.tree import TRUE, Expr, Signature, node, substitute, variable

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
        self._plan = Plan(stable(filled), stable(validity(filled)))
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

        def first_pass(block: Block) -> list[Array]:
            part = {leaf: part_in(x, block) for leaf, x in inputs.items()}
            frame = FirstPass(self._plan, part, result[block].shape)
            result[block] = frame.run()
            marks = (frame.left_range, frame.cancelled)
            return [positions_in_whole(at, block, frame.shape, shape) for at in marks if any(marks)]

        if marked := [marks for marks in map_blocks(first_pass, shape) if marks]:
            far, near = map(np.concatenate, zip(*marked, strict=True))
            self._repair(result, inputs, np.sort(far), widen=True)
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
