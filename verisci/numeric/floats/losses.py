"""A running estimate of rounding error: how many roundings' worth each step may be off by.

A step's loss is its operands' loss times its own condition number, so that several mild
cancellations in a row add up. The estimate is a tree, and each branch sees only its own points.
"""

from collections.abc import Callable

import numpy as np

from verisci.numeric.floats.frames import plain_constant, plain_operation
from verisci.numeric.floats.wide import Array
from verisci.symbolic.tree import CONDITION_OPS, Expr, fold, node, number, walk

_NONE, _ONE_ROUNDING = number(0), number(1)
_NUDGE = 2.0**-30
# A value that may be off by more roundings than this is looked at again. 1e-12 is 9,000 of them.
MOST_LOSS = 4096
_MANY, _MILD = 4096, 16
# The condition number of these is at most about 1 wherever they are used.
_TAME = {"mul", "div", "sqrt", "neg", "abs", "min", "max", "floor", "ceil"}
_TAME |= {"atan", "tanh", "erf", "erfinv"}
# scipy rounds the argument of these on the way, even an exact one.
_RESCALING = {"Phi", "erfc", "gamma", "loggamma"}


def is_exact(x: Expr) -> bool:
    if x.op != "num":
        return x.op == "var"
    return bool(np.isfinite(near := plain_constant(x)) and x.value == float(near))


def loss_of(value: Expr) -> Expr:
    """A `loss` node holds a step, its operands and then their losses."""
    return fold(value, _loss)


def _loss(part: Expr, inner: list[Expr]) -> Expr:
    if is_exact(part) or part.op in CONDITION_OPS:
        return _NONE
    if part.op == "piecewise":
        return part.with_args(part.args[i] if i % 2 else loss for i, loss in enumerate(inner))
    if part.op in _RESCALING and inner == [_NONE]:
        inner = [_ONE_ROUNDING]
    if part.op not in _TAME and set(inner) - {_NONE}:
        return node("loss", part, *part.args, *inner)
    varying = [loss for loss in dict.fromkeys(inner) if loss.args] or [_ONE_ROUNDING]
    return varying[0] if len(varying) == 1 else node("max", *varying)


def allowances(loss: Expr) -> dict[Expr, int]:
    """For each step, the loss up to which one bound will do for all the points."""
    steps = [part for part in walk(loss) if part.op == "loss"]
    magnified = set(walk(*[arg for step in steps for arg in step.args]))
    return {step: _MILD if step in magnified else MOST_LOSS - 1 for step in steps}


def step_loss(op: str, allowance: int, result: Array, *operands_and_losses: Array) -> Array:
    """The 1 is the step's own rounding. NaN where the loss cannot be told."""
    arity = len(operands_and_losses) // 2
    values, losses = (result, *operands_and_losses[:arity]), operands_and_losses[arity:]
    if op not in _BOUNDS:
        nudged = plain_operation(op)(values[1] * (1 - _NUDGE))
        return abs(nudged / result - 1) * (losses[0] / _NUDGE) + 1
    bound, needs = _BOUNDS[op]
    values = tuple(values[i] for i in needs)
    if result.size >= _MANY and not any(loss.ndim for loss in losses):
        # Reductions cost less than arithmetic, and one bound often serves for all the points.
        if op == "add" and min(x.min() for x in values[1:]) >= 0:
            return max(losses) + 1
        ends = [np.array([x.min(), x.max()]) for x in values]
        is_finite = needs[0] or ends[0][0] * ends[0][1] > 0
        if is_finite and (worst := bound(*np.ix_(*ends), *losses).max()) <= allowance:
            return worst + 1
    return bound(*values, *losses) + 1


def _is_none(loss: Array) -> bool:
    return not loss.ndim and not loss


def _sum(result: Array, x: Array, y: Array, of_x: Array, of_y: Array) -> Array:
    if _is_none(of_x):
        x, y, of_x, of_y = y, x, of_y, of_x
    error = abs(x) * of_x if _is_none(of_y) else abs(x) * of_x + abs(y) * of_y
    return error / (abs(result) + 5e-324)  # so that a sum of two zeros loses nothing


def _power(result: Array, y: Array, of_base: Array, of_exponent: Array) -> Array:
    from_exponent = 0 if _is_none(of_exponent) else abs(np.log(abs(result))) * of_exponent
    return abs(y) * of_base + from_exponent


def _normal(x: Array, loss: Array) -> Array:
    below = np.minimum(x, 1)
    return abs(below) * (abs(below) + 1) * loss


# A bound, and which of the result (0) and the operands it reads. Each is greatest at their
# extremes, if the result keeps its sign. Other functions are measured by a nudge.
_BOUNDS: dict[str, tuple[Callable[..., Array], tuple[int, ...]]] = {
    "add": (_sum, (0, 1, 2)),
    "sub": (_sum, (0, 1, 2)),
    "pow": (_power, (0, 2)),
    "exp": (lambda x, loss: abs(x) * loss, (1,)),
    "expm1": (lambda x, loss: np.maximum(x, 1) * loss, (1,)),
    "log": (lambda result, loss: loss / abs(result), (0,)),
    "log1p": (lambda x, loss: loss / np.minimum(1 + x, 1), (1,)),
    "Phi": (_normal, (1,)),
    "Phi_inv": (lambda result, p, loss: loss / abs((1 - p) * result), (0, 1)),
}
