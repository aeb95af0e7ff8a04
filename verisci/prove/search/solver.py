"""Try the tactics on a goal, the cheap ones first, going deeper in each round."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from verisci.numeric.precision import working_precision
from verisci.prove.kernel.intervals import around
from verisci.prove.kernel.rules import Goal
from verisci.prove.search import line, reshaping, slopes, splitting, substitution
from verisci.prove.search.bisection import Effort
from verisci.prove.search.plans import Budget, Plan, Point, Refuted, size
from verisci.prove.search.samples import Sample, counterexample
from verisci.symbolic.algebra.forms import NULL, AlgebraError, lift, symbol

MAX_FUEL, MAX_DEPTH = 12, 60
_LARGE, _CHECK_BITS = 80, 512


class Tactic(NamedTuple):
    """A final tactic loses nothing, so once it applies no later one is tried."""

    plans: Callable[[Goal, Budget], Iterator[Plan]]
    cost: int
    is_final: bool = False
    for_identities: bool = True


TACTICS = (
    Tactic(reshaping.by_branches, 0, is_final=True),
    Tactic(reshaping.by_dropping_factors, 0, is_final=True),
    Tactic(reshaping.by_relation, 0),
    Tactic(splitting.by_contradiction, 0),
    Tactic(reshaping.by_factors, 0),
    Tactic(reshaping.by_inverse_quantile, 0),
    Tactic(substitution.by_normal_scores, 0),
    Tactic(reshaping.by_logarithms_of_powers, 0),
    Tactic(reshaping.by_mills_ratio, 0),
    Tactic(line.along_line, 0, for_identities=False),
    Tactic(splitting.by_boxes(Effort(40, 8), only_if_slack=True), 0, for_identities=False),
    Tactic(reshaping.by_inverses, 1),
    Tactic(substitution.by_meeting_conditions, 1),
    Tactic(substitution.by_fewer_variables, 1),
    Tactic(reshaping.by_squaring, 1),
    Tactic(slopes.by_monotonicity, 1),
    Tactic(reshaping.by_logarithms, 1),
    Tactic(substitution.by_period, 1, for_identities=False),
    Tactic(reshaping.by_angles, 1),
    Tactic(slopes.by_turning_points, 1),
    Tactic(splitting.by_first_integers, 1),
    Tactic(slopes.by_concavity, 1),
    Tactic(substitution.by_naming, 1),
    Tactic(splitting.by_terms, 2),
    Tactic(splitting.by_boxes(Effort(1500, 24), only_if_slack=True), 2, for_identities=False),
    Tactic(splitting.by_ends, 3),
    Tactic(substitution.by_forgetting, 3),
    Tactic(slopes.by_minimum, 3),
    Tactic(reshaping.by_both_sides, 3),
    Tactic(splitting.by_boxes(Effort(20_000, 40), only_if_slack=False), 5, for_identities=False),
)
# If a subgoal of one of these is false, then so is the goal.
_EQUIVALENT = ("cases", "factor", "mills", "angles", "compare", "scale", "substitute")


class _Node:
    """A goal, and all that has been tried on it."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.proof: Plan | None = None
        self.witness: Point | None = None
        self.failed_with = -1
        self.is_active = False
        self.plans: dict[int, list[Plan]] = {}
        self.sources: dict[int, Iterator[Plan]] = {}


class Solver:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._nodes: dict[tuple[Any, ...], _Node] = {}

    def prove(self, goal: Goal) -> Plan | None:
        """Raises Refuted or OutOfBudget."""
        node = self._node(goal)
        for fuel in range(MAX_FUEL):
            if self._solve(node, fuel, 0):
                return node.proof
            if node.witness is not None:
                raise Refuted(node.witness)
        return None

    def _node(self, goal: Goal) -> _Node:
        key = (goal.form, goal.signs, goal.region.facts, *sorted(goal.region.spans.items()))
        if key not in self._nodes:
            node = _Node(goal)
            node.witness = counterexample(goal, self.budget)
            self._nodes[key] = node
        return self._nodes[key]

    def _solve(self, node: _Node, fuel: int, depth: int) -> bool:
        if node.proof is not None:
            return True
        if node.witness is not None or node.is_active or fuel <= node.failed_with:
            return False
        node.is_active = True
        try:
            node.proof = self._first_proof(node, fuel, depth) if depth < MAX_DEPTH else None
        except Refuted as refutation:
            node.witness = refutation.point
        node.is_active, node.failed_with = False, fuel
        return node.proof is not None

    def _first_proof(self, node: _Node, fuel: int, depth: int) -> Plan | None:
        for index, tactic in enumerate(TACTICS):
            if tactic.cost > fuel or (node.goal.signs == NULL and not tactic.for_identities):
                continue
            for plan in self._plans(node, index):
                if self._completes(plan, fuel, tactic.cost, depth + 1):
                    return plan
            if tactic.is_final and node.plans[index]:
                break
        return None

    def _plans(self, node: _Node, index: int) -> Iterator[Plan]:
        """Those made in earlier rounds, and then new ones as they are needed."""
        if index not in node.plans:
            node.plans[index] = []
            node.sources[index] = TACTICS[index].plans(node.goal, self.budget)
        yield from list(node.plans[index])
        try:
            for plan in node.sources[index]:
                node.plans[index].append(plan)
                yield plan
        except AlgebraError:
            return

    def _completes(self, plan: Plan, fuel: int, cost: int, depth: int) -> bool:
        leaves = list(plan.leaves())
        self.budget.spend(1 + len(leaves))
        nodes = []
        for leaf in reversed(leaves):
            nodes.append(self._node(leaf.goal))
            if nodes[-1].witness is not None:
                _pass_up(plan, leaf, nodes[-1].witness)
                return False
        before = plan.goal.form
        # The smallest first: a failure there is cheap.
        for leaf, node in sorted(zip(leaves[::-1], nodes, strict=True), key=_leaf_size):
            after = node.goal.form
            price = 0 if len(after.variables) < len(before.variables) else cost
            price += max(size(after) - 2 * size(before), 0) // _LARGE if cost else 0
            if not self._solve(node, fuel - price, depth):
                if node.witness is not None:
                    _pass_up(plan, leaf, node.witness)
                return False
        for leaf, node in zip(leaves[::-1], nodes, strict=True):
            assert node.proof is not None
            leaf.step, leaf.parts = node.proof.step, node.proof.parts
        return True


def _leaf_size(pair: tuple[Plan, _Node]) -> int:
    return size(pair[0].goal.form)


def _pass_up(plan: Plan, leaf: Plan, witness: Point) -> None:
    """Raise Refuted if the leaf's counterexample is one of the plan's goal too."""
    point = _in_terms_of(plan, leaf, witness)
    if point is not None:
        raise Refuted(point)


def _in_terms_of(plan: Plan, leaf: Plan, witness: Point) -> Point | None:
    spans = plan.goal.region.spans
    if plan is leaf:
        return {x: witness.get(x, lift(span.inner)) for x, span in spans.items()}
    if plan.step is None or plan.step[0] not in _EQUIVALENT:
        return None
    is_split = plan.step[0] == "cases"
    for part in plan.parts if is_split else plan.parts[-1:]:
        point = _in_terms_of(part, leaf, witness)
        if point is None:
            continue
        if plan.step[0] == "substitute":
            _, old, t, _, new, _ = plan.step
            if old.lone_atom.op != "var" or t not in point:
                return None
            values = {symbol(x).atoms[0]: value for x, value in point.items()}
            try:
                point[old.lone_atom.value] = plan.goal.region.algebra.rewrite(new, values)
            except AlgebraError:
                return None
        return {x: point[x] for x in spans} if _fails_at(plan.goal, point) else None
    return None


def _fails_at(goal: Goal, point: Point) -> bool:
    with working_precision(_CHECK_BITS):
        sample = Sample({x: Sample({}).value(value) for x, value in point.items()})
        value = sample.value(goal.form)
        signs = around(value).signs
        facts = [fact for fact in goal.region.facts if not fact.is_lemma]
        return bool(value.is_finite() and signs.isdisjoint(goal.signs) and sample.meets(facts))
