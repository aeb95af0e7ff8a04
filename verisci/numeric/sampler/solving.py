"""Solve a relation for one variable. Solutions only guide the sampler, which checks each point."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from verisci.symbolic.functions import requirement
from verisci.symbolic.tree import Expr, compare, conjuncts, node, number, substitute, walk

_ZERO, _ONE = number(0), number(1)
_INVERSE_PAIRS = [("exp", "log"), ("expm1", "log1p"), ("Phi", "Phi_inv"), ("sin", "asin")]
_INVERSE_PAIRS += [("tan", "atan"), ("cosh", "acosh")]
_INVERSES = dict(_INVERSE_PAIRS) | {second: first for first, second in _INVERSE_PAIRS}
# Increasing, and onto all the reals.
_ORDER_KEEPING = frozenset({"log", "log1p", "Phi_inv"})


class Solution(NamedTuple):
    """The two sides meet at `roots`, which lie `depth` operations down.

    If `slope` is not 0 there is one root, and left - right has the sign of slope·(variable - root).
    """

    roots: tuple[Expr, ...]
    slope: int
    depth: int


def solve(relation: Expr, name: str, positive: Collection[str]) -> Solution | None:
    """`positive` names the variables that are known to be above 0."""
    part, other = relation.args
    if name in part.variables and name in other.variables:
        return _solve_affine(part - other, name)
    slope, depth = 1, 0
    if name in other.variables:
        part, other, slope = other, part, -1
    targets = [other]
    while part.op != "var":
        if part.op == "call":
            part = part.args[0]
            continue
        holders = [i for i, arg in enumerate(part.args) if name in arg.variables]
        step = _undo(part, holders[0], positive) if len(holders) == 1 else None
        if step is None:
            return _solve_affine(relation.args[0] - relation.args[1], name)
        targets = [root for target in targets for root in step[0](target)][:4]
        part, slope, depth = part.args[holders[0]], slope * step[1], depth + 1
    return Solution(tuple(targets), slope, depth) if part.value == name else None


def _undo(
    part: Expr, index: int, positive: Collection[str]
) -> tuple[Callable[[Expr], list[Expr]], int] | None:
    """The operands at which the node takes a given value, and its slope's sign where known."""
    op, other = part.op, part.args[index - 1]
    if op == "add":
        return lambda y: [-other if y is _ZERO else y - other], 1
    if op == "sub" and index:
        return lambda y: [other if y is _ZERO else other - y], -1
    if op == "sub":
        return lambda y: [other if y is _ZERO else y + other], 1
    if op == "neg":
        return lambda y: [-y], -1
    if op == "mul":
        return lambda y: [y / other], _evident_sign(other, positive)
    if op == "div" and index:
        return lambda y: [other / y], 0
    if op == "div":
        return lambda y: [y * other], _evident_sign(other, positive)
    if op == "pow" and index:
        return lambda y: [node("log", y) / node("log", other)], 0
    if op == "pow":
        return lambda y: [root := node("abs", y) ** (1 / other), -root], 0
    if op == "sqrt":
        return lambda y: [y * y], 0
    if op == "abs":
        return lambda y: [y] if y is _ZERO else [y, -y], 0
    if op in ("min", "max", "floor", "ceil"):
        return lambda y: [y], 0
    if op in _INVERSES:
        return lambda y: [node(_INVERSES[op], y)], int(op in _ORDER_KEEPING)
    return None


def _evident_sign(tree: Expr, positive: Collection[str]) -> int:
    if tree.op == "num":
        return int(tree.value > 0) - int(tree.value < 0)
    return int(tree.op in ("pi", "e", "exp") or (tree.op == "var" and tree.value in positive))


def _solve_affine(gap: Expr, name: str) -> Solution | None:
    for part in walk(gap):
        held = [name in arg.variables for arg in part.args]
        scaled = (part.op == "mul" and not all(held)) or (part.op == "div" and not held[1])
        if any(held) and not scaled and part.op not in ("add", "sub", "neg"):
            return None
    at_zero, at_one = (substitute(gap, {name: value}) for value in (_ZERO, _ONE))
    return Solution((at_zero / (at_zero - at_one),), 0, gap.height)


def guards(condition: Expr) -> list[Expr]:
    """The domains of the formulas that a condition cannot be read without."""
    found: dict[Expr, None] = {}
    seen, pending = set(), [condition]
    while pending:
        part = pending.pop()
        if part not in seen and part.op not in ("piecewise", "or"):
            seen.add(part)
            pending.extend(part.args)
            if part.op == "call":
                found.update(dict.fromkeys(conjuncts(part.args[1])))
    return list(found)


def branch_points(*trees: Expr) -> tuple[list[Expr], list[Expr]]:
    """Equations for where the trees change branch, and for where they stop having a value."""
    switches: list[tuple[Expr, ...]] = []
    edges: list[tuple[Expr, ...]] = []
    for part in walk(*trees):
        if part.op == "piecewise":
            switches += [p.args for test in part.args[1::2] for p in conjuncts(test)]
        elif part.op in ("min", "max"):
            switches += zip(part.args, part.args[1:], strict=False)
        elif part.op == "abs":
            switches.append((part.args[0], _ZERO))
        elif part.op in ("floor", "ceil"):
            switches += [(part.args[0], number(step)) for step in (0, 1, 2, 3, 10)]
        else:
            needs = conjuncts(requirement(part))
            edges += [need.args for need in needs if need.op == "compare"]
    return _equations(switches), _equations(edges)


def _equations(pairs: list[tuple[Expr, ...]]) -> list[Expr]:
    equations = (compare(pair[0], "==", pair[1]) for pair in pairs if len(pair) == 2)
    return [equation for equation in dict.fromkeys(equations) if equation.variables]
