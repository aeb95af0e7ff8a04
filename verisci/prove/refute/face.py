"""A claim's region, or the part of it on which some variables are set by the others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from verisci.numeric.sampler import Sampler
from verisci.numeric.sampler.solving import branch_points, solve
from verisci.symbolic.ranges import Range
from verisci.symbolic.tree import Expr, all_of, compare, conjuncts, substitute, variable, walk

_MOST_EQUATIONS = 24
_MOST_SOLUTIONS = 4
_NUDGE = Fraction(1, 10**36)
# A narrow peak or trough lies where the argument of one of these is nearest 0.
_PEAKED = frozenset({"exp", "expm1", "phi", "cosh", "tanh", "atan", "erf", "erfc", "Phi", "pow"})


@dataclass(frozen=True)
class Face:
    """The trees use only the variables of `ranges`; `pins` gives each of the others."""

    claim: Expr
    ranges: tuple[Range, ...]
    conditions: tuple[Expr, ...]
    pins: Mapping[str, Expr] = field(default_factory=dict)

    @cached_property
    def region(self) -> Expr:
        return all_of([*(r.condition for r in self.ranges), *self.conditions])

    @cached_property
    def sampler(self) -> Sampler:
        return Sampler(self.ranges, self.conditions, [self.claim])

    def lift(self, values: Mapping[str, Expr]) -> dict[str, Expr]:
        return {**values, **{name: substitute(pin, values) for name, pin in self.pins.items()}}

    @cached_property
    def borders(self) -> list[Expr]:
        """Equations for where the region ends, or the claim changes branch or loses its value."""
        limits = [compare(c.args[0], "==", c.args[1]) for c in _comparisons(self.region)]
        switches, edges = branch_points(self.claim)
        return _shortest(limits) + _shortest([*switches, *edges])

    @cached_property
    def centres(self) -> list[Expr]:
        """Equations for where a sum inside the claim vanishes."""
        sums = [part for part in walk(self.claim) if part.op in ("add", "sub") and part.variables]
        return _shortest([compare(part, "==", 0) for part in sums])

    @cached_property
    def guides(self) -> list[Expr]:
        """Relations to drive to equality by search, as no formula gives where that happens."""
        peaks = [part.args[0] for part in walk(self.claim) if part.op in _PEAKED]
        switches, edges = branch_points(self.claim)
        equations = [*edges, *switches, *(compare(peak, "==", 0) for peak in peaks)]
        hard = [equation for equation in equations if not _is_plain(equation)]
        return [compare(e.args[0], "!=", e.args[1]) for e in _shortest(hard)]

    def pinned(self, name: str, value: Expr, met: Expr | None = None) -> Face:
        """The face on which a variable has this value, and so meets the condition `met`."""
        conditions, ranges = list(self.conditions), []
        for allowed in self.ranges:
            if name in allowed.condition.variables:
                conditions.append(allowed.condition)
            ends = {"lower": allowed.lower, "upper": allowed.upper}
            lower, upper = (None if e and name in e.variables else e for e in ends.values())
            if allowed.name != name:
                ranges.append(replace(allowed, lower=lower, upper=upper))
        pin = {name: value}
        return Face(
            substitute(self.claim, pin),
            tuple(ranges),
            tuple(substitute(c, pin) for c in conjuncts(all_of(conditions)) if c is not met),
            {**{key: substitute(tree, pin) for key, tree in self.pins.items()}, **pin},
        )

    def solved(self) -> list[Face]:
        """The faces left when each variable that an equality fixes is pinned."""
        for allowed in self.ranges:
            if allowed.lower is not None and allowed.lower is allowed.upper:
                return self.pinned(allowed.name, allowed.lower).solved()
        for condition in _comparisons(self.region):
            if condition.value == "==" and (roots := self._roots(condition)):
                faces = (self.pinned(name, root, condition) for name, root in roots)
                return [inner for face in faces for inner in face.solved()][:_MOST_SOLUTIONS]
        return [self]

    def inner_faces(self) -> Iterator[Face]:
        """The borders and diagonals that no single variable can follow, and a hair beside them."""
        limits = [limit for limit in _comparisons(self.region) if len(limit.variables) > 1]
        for limit in limits:
            for name, root in self._roots(limit):
                if limit.value in ("<=", ">="):
                    yield self.pinned(name, root, limit)
                yield from self._beside(name, root)
        pairs = combinations([variable(r.name) for r in self.ranges], 2)
        diagonals = [compare(x, "==", y) for x, y in pairs][:_MOST_EQUATIONS]
        switches, edges = branch_points(self.claim)
        equations = dict.fromkeys([*_shortest([*edges, *switches]), *diagonals, *self.centres])
        roots = dict.fromkeys(r for e in equations if len(e.variables) > 1 for r in self._roots(e))
        yield from (self.pinned(name, root) for name, root in roots)
        yield from (face for name, root in roots for face in self._beside(name, root))

    def _beside(self, name: str, root: Expr) -> list[Face]:
        return [self.pinned(name, root * (1 + side * _NUDGE)) for side in (1, -1)]

    def foci(self) -> list[dict[str, Expr]]:
        """Where the sums in some part vanish together, as in (x - 0.3)^2 + (y - 0.7)^2."""
        inside: dict[Expr, dict[str, Expr] | None] = {}
        for part in walk(self.claim):
            parts = [inside[arg] for arg in part.args]
            pairs = {pair for found in parts for pair in (found or {}).items()}
            if part.op in ("add", "sub") and len(part.variables) == 1 and not pairs:
                pairs = set(self._roots(compare(part, "==", 0))[:1])
            agreed = None not in parts and len(dict(pairs)) == len(pairs)
            inside[part] = dict(sorted(pairs, key=lambda pair: pair[0])) if agreed else None
        points = {tuple(found.items()): found for found in inside.values() if found}
        return sorted((p for p in points.values() if len(p) > 1), key=len)[::-1][:_MOST_EQUATIONS]

    def _roots(self, relation: Expr) -> list[tuple[str, Expr]]:
        """The values of the variable that is easiest to solve for, a real one if possible."""
        options = [
            (allowed.integer, found.depth, -position, allowed.name, found.roots)
            for position, allowed in enumerate(self.ranges)
            if allowed.name in relation.variables and (found := solve(relation, allowed.name, ()))
        ]
        return [(name, root) for *_, name, roots in sorted(options)[:1] for root in roots]


def _comparisons(condition: Expr) -> list[Expr]:
    return [link for link in conjuncts(condition) if link.op == "compare" and link.variables]


def _shortest(equations: list[Expr]) -> list[Expr]:
    return sorted(dict.fromkeys(equations), key=lambda e: e.height)[:_MOST_EQUATIONS]


def _is_plain(equation: Expr) -> bool:
    """Whether `solve` finds all its roots."""
    if any(part.op in ("sin", "cos", "tan") and part.variables for part in walk(equation)):
        return False
    names = equation.variables
    return not names or (len(names) == 1 and solve(equation, min(names), ()) is not None)
