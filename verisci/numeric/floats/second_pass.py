"""The careful pass, for marked points: measure the rounding error by injecting more of it.

Each point is computed five times: as it is, twice with every rounded step disturbed, and twice
with the inputs disturbed. A result stands if the steps move it little, or little more than the
inputs do, since then the formula itself is ill conditioned there.
"""

from collections.abc import Mapping
from itertools import count

import numpy as np

from verisci.numeric.floats import wide
from verisci.numeric.floats.first_pass import Plan
from verisci.numeric.floats.frames import Frame, WideFrame
from verisci.numeric.floats.losses import is_exact
from verisci.numeric.floats.wide import Array
from verisci.symbolic.tree import Expr, variable

_STEP_NOISE, _INPUT_NOISE = 2.0**-44, 2.0**-26
_ROUNDINGS_ALLOWED, _BEYOND_CONDITIONING = 1024.0, 16.0
_EXACT_OPS = frozenset({"neg", "abs", "min", "max", "floor", "ceil"})
# These may round the logarithm of their result on the way, so their error grows with it.
_EXPONENTIAL_OPS = frozenset({"exp", "expm1", "sinh", "cosh", "pow", "Phi", "erfc"})
_RUNS = 5
_RUN = variable("which run")


def _disturbance(serial: int, runs: slice, size: float) -> Array:
    """Irregular factors near 1, so that two disturbances are unlikely to cancel in both runs."""
    factors = np.ones(_RUNS)
    turns = (serial * serial + serial) * np.array([0.6180339887, 0.4142135624]) % 1
    factors[runs] += size * np.where(turns < 0.5, turns - 1, turns)
    return factors


class _Disturbed(Frame):
    serials: "count[int]"

    def scale(self, x: Array, factor: Array) -> Array:
        return x * factor

    def scale_by_size(self, x: Array, factor: Array) -> Array:
        return x * factor ** (1 + np.abs(np.frexp(x)[1]))

    def operate(self, tree: Expr, args: list[Array]) -> Array:
        result = super().operate(tree, args)
        if tree.op in _EXACT_OPS or is_exact(tree):
            return result
        factors = _disturbance(next(self.serials), slice(1, 3), _STEP_NOISE)
        scale = self.scale_by_size if tree.op in _EXPONENTIAL_OPS else self.scale
        return scale(result, factors[self.value(_RUN)])


class _DisturbedWide(_Disturbed, WideFrame):
    def scale(self, x: Array, factor: Array) -> Array:
        return wide.scale(x, factor)

    def scale_by_size(self, x: Array, factor: Array) -> Array:
        size = np.where(x.real == 0, 0, 1 + np.abs(x.imag))
        return wide.operation("mul")(x, wide.operation("exp")(wide.pack((factor - 1) * size)))


def second_pass(plan: Plan, inputs: Mapping[Expr, Array], size: int, *, widen: bool) -> Array:
    """The values at flat inputs, with NaN wherever they cannot be trusted."""
    run = np.repeat(np.arange(_RUNS), size)
    with np.errstate(all="ignore"):
        known = {_RUN: run}
        for serial, (name, column) in enumerate(inputs.items(), 1):
            spread = np.tile(column, _RUNS)
            factors = _disturbance(serial, slice(3, 5), _INPUT_NOISE)[run]
            known[name] = wide.scale(wide.pack(spread), factors) if widen else spread * factors
        frame = (_DisturbedWide if widen else _Disturbed)(known, run.shape)
        frame.serials = count(1)
        valid = np.True_
        if isinstance(frame, WideFrame):
            frame.lost = np.zeros(run.shape, bool)
            valid = frame.value(plan.validity)
        results = np.broadcast_to(frame.as_float(frame.value(plan.value)), run.shape)
        if isinstance(frame, WideFrame):
            valid = valid & ~frame.lost
        value, *others = results.reshape(_RUNS, size)
        moves = np.where(np.equal(others, value), 0, np.abs(others - value))
        error, sensitivity = moves[:2].max(0) / _STEP_NOISE, np.fmax(*moves[2:]) / _INPUT_NOISE
        allowed = np.fmax(_ROUNDINGS_ALLOWED * np.abs(value), _BEYOND_CONDITIONING * sensitivity)
        trusted = (error <= allowed) & np.isfinite(error) & np.broadcast_to(valid, run.shape)[:size]
    return np.where(trusted, value, np.nan)
