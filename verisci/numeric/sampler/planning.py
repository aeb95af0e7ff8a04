"""Choose the order in which variables are drawn, and what bounds each given those before it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from verisci.numeric.sampler.solving import Solution, branch_points, guards, solve
from verisci.symbolic.ranges import Range
from verisci.symbolic.tree import (
    RELATIONS,
    Expr,
    all_of,
    compare,
    conjuncts,
    node,
    substitute,
    variable,
    walk,
)

_NEAREST = "#"
_LARGEST_BISECTED = 16
_MOST_IMPLIED = 6
_MOST_BRANCHES = 200


class Bound(NamedTuple):
    tree: Expr
    closed: bool


class Landmark(NamedTuple):
    """Where a relation's sides meet: at `root`, or with no root wherever bisection finds it."""

    relation: Expr
    root: Expr | None


@dataclass
class Step:
    """One variable. `conditions` are those in which it is the last to be drawn.

    `cuts` come from the conditions that give no bound, `switches` from changes of branch and
    `edges` from the ends of domains. `snap` moves a value to where, say, twice it is whole.
    """

    name: str
    integer: bool
    conditions: list[Expr]
    lowers: list[Bound] = field(default_factory=list)
    uppers: list[Bound] = field(default_factory=list)
    cuts: list[Landmark] = field(default_factory=list)
    switches: list[Landmark] = field(default_factory=list)
    edges: list[Landmark] = field(default_factory=list)
    snap: Expr | None = None


def plan(
    ranges: Sequence[Range], conditions: Sequence[Expr], branches: Sequence[Expr]
) -> tuple[list[Step], list[Expr]]:
    """The steps in drawing order, and the conditions that have no variable."""
    stated = all_of([*(r.condition for r in ranges), *conditions])
    pending = list(conjuncts(all_of([stated, *guards(stated)])))
    switches, edges = (found[:_MOST_BRANCHES] for found in branch_points(*branches))
    positive = {r.name for r in ranges if _is_positive(r)}
    remaining, steps = list(ranges), list[Step]()
    while remaining:
        last = max(
            reversed(remaining),
            key=lambda r: _ease(r, pending, positive) + _suits(r, switches, positive),
        )
        remaining.remove(last)
        step = Step(last.name, last.integer, _take(pending, last.name))
        for condition in step.conditions:
            _add_condition(step, condition, positive)
        for switch in _take(switches, last.name):
            step.switches += _landmarks(switch, solve(switch, last.name, positive))
        for edge in _take(edges, last.name):
            solution = solve(edge, last.name, positive)
            # Most edges lie out of range, and bisection is too dear a way to learn it.
            if solution or len(walk(edge)) <= _LARGEST_BISECTED:
                step.edges += _landmarks(edge, solution)
        # The variables drawn earlier must leave room for this one.
        for low, high in islice(product(step.lowers, step.uppers), _MOST_IMPLIED):
            room = compare(low.tree, "<=" if low.closed and high.closed else "<", high.tree)
            if room.variables and room not in pending:
                pending.append(room)
        steps.append(step)
    return steps[::-1], pending


def _is_positive(allowed: Range) -> bool:
    end = allowed.lower
    if end is None or end.op != "num":
        return False
    return bool(end.value > 0 or (end.value == 0 and allowed.lower_open))


def _take(relations: list[Expr], name: str) -> list[Expr]:
    taken = [relation for relation in relations if name in relation.variables]
    relations[:] = [relation for relation in relations if name not in relation.variables]
    return taken


def _ease(allowed: Range, relations: list[Expr], positive: Collection[str]) -> Fraction:
    """How well the variable suits being solved for, given all the others."""
    total = Fraction(0)
    for relation in relations:
        others = len(relation.variables) - 1
        # A relation such as s <= d is as easy in either order.
        plain = all(side.op == "var" for side in relation.args)
        if relation.op == "compare" and allowed.name in relation.variables and others and not plain:
            solution = solve(relation, allowed.name, positive)
            weight = 20 if relation.value == "==" and not allowed.integer else 1
            total += (
                Fraction(weight * others**2, 1 + solution.depth) if solution else Fraction(-1, 8)
            )
    return total


def _suits(allowed: Range, switches: list[Expr], positive: Collection[str]) -> Fraction:
    """Breaks ties in favour of a variable for which a change of branch can be solved."""
    held = (switch for switch in switches if allowed.name in switch.variables)
    solutions = (solve(switch, allowed.name, positive) for switch in held)
    depths = [found.depth for found in solutions if found]
    return Fraction(1, 100 if min(depths) <= 1 else 1000) if depths else Fraction(0)


def _add_condition(step: Step, condition: Expr, positive: Collection[str]) -> None:
    if condition.op == "integer":
        (whole,) = condition.args
        if whole.op == "var":
            step.integer = True
        elif found := solve(compare(whole, "==", variable(_NEAREST)), step.name, positive):
            step.snap = substitute(found.roots[0], {_NEAREST: node("ceil", whole)})
    elif condition.op != "compare":
        for part in condition.args:
            for relation in conjuncts(part):
                if relation.op == "compare" and step.name in relation.variables:
                    step.cuts += _landmarks(relation, solve(relation, step.name, positive))
    elif (solution := solve(condition, step.name, positive)) and (
        solution.slope and condition.value != "!="
    ):
        sides = [sign * solution.slope for sign in RELATIONS[condition.value]]
        bound = Bound(solution.roots[0], 0 in sides)
        if -1 not in sides:
            step.lowers.append(bound)
        if 1 not in sides:
            step.uppers.append(bound)
    else:
        step.cuts += _landmarks(condition, solution)


def _landmarks(relation: Expr, solution: Solution | None) -> list[Landmark]:
    return [Landmark(relation, root) for root in (solution.roots if solution else [None])]
