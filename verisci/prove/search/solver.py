"""Best-first search: always work on the way to a proof that looks cheapest."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from verisci.numeric.precision import working_precision
from verisci.prove.kernel.intervals import around
from verisci.prove.kernel.rules import Goal
from verisci.prove.search import (
    comparing,
    conditions,
    line,
    lookahead,
    meeting,
    polynomials,
    rays,
    reshaping,
    slopes,
    splitting,
    substitution,
    turning,
)
from verisci.prove.search.bisection import Effort, inside, moving
from verisci.prove.search.plans import Budget, Plan, Point, Refuted, size
from verisci.prove.search.samples import Sample, counterexample
from verisci.symbolic.algebra.forms import NULL, lift, symbol
from verisci.symbolic.algebra.work import AlgebraError

MAX_DEPTH = 40
_CHECK_BITS = 512
_WEARINESS, _PATIENCE = 2, 500
# The weights of the estimates are whole numbers, so that every machine compares them alike.
_HOPELESS, _STEP, _FREE_STEP, _TIER, _RETRY, _SIBLING, _PROGRESS = 10**6, 8, 2, 10, 2, 2, 12
_STRONG, _FINAL = 20, _HOPELESS


class Tactic(NamedTuple):
    """Once it gives a plan that is not seen to fail, the later tactics wait by `delay`.

    A tactic that is dear even when it fails is tried only down to the depth `deepest`.
    """

    plans: Callable[[Goal, Budget], Iterator[Plan]]
    cost: int
    delay: int = 0
    for_identities: bool = True
    deepest: int = MAX_DEPTH


TACTICS = (
    Tactic(meeting.by_equalities, 0, _STRONG),
    Tactic(substitution.by_whole_parts, 0, _STRONG),
    Tactic(reshaping.by_branches, 0, _FINAL),
    Tactic(comparing.by_logarithm_of_a_bound, 0, deepest=2),
    Tactic(reshaping.by_dropping_factors, 0, _FINAL),
    Tactic(comparing.by_exponentiating_a_fact, 0),
    Tactic(conditions.by_forgetting, 0, _STRONG),
    Tactic(comparing.by_squaring_both, 0, _STRONG),
    Tactic(comparing.by_stripping, 0, _STRONG),
    Tactic(reshaping.by_recurrence, 0),
    Tactic(reshaping.by_relation, 0),
    Tactic(conditions.by_contradiction, 0),
    Tactic(reshaping.by_factors, 0),
    Tactic(substitution.by_fewer_variables, 0, _STRONG),
    Tactic(substitution.by_divisor, 0, _STRONG),
    Tactic(slopes.by_plain_monotonicity, 0, _STRONG),
    Tactic(substitution.by_naming, 0, _STRONG // 2),
    Tactic(comparing.by_inverse_quantile, 0),
    Tactic(substitution.by_normal_scores, 0),
    Tactic(comparing.by_logarithms_of_powers, 0, _STRONG // 2),
    Tactic(slopes.by_factorials, 0),
    Tactic(comparing.by_mills_ratio, 0, _STRONG // 2),
    Tactic(line.along_line, 0, for_identities=False),
    Tactic(reshaping.by_clearing_denominators, 0),
    Tactic(splitting.by_boxes(Effort(40, 8)), 0, for_identities=False),
    Tactic(splitting.by_boxes(Effort(400, 16), only_if_bounded=True), 0, for_identities=False),
    Tactic(lookahead.by_strips, 0, for_identities=False, deepest=6),
    Tactic(polynomials.by_bernstein_terms, 0),
    Tactic(polynomials.by_completing_the_square, 0),
    Tactic(polynomials.by_differences, 0),
    Tactic(substitution.by_log_scale, 0),
    Tactic(rays.by_rays_in_a_box, 0, for_identities=False, deepest=3),
    Tactic(comparing.by_inverses, 1),
    Tactic(conditions.by_combining, 1),
    Tactic(meeting.by_meeting_conditions, 1),
    Tactic(substitution.by_naming_all, 1),
    Tactic(conditions.by_branches, 1),
    Tactic(comparing.by_squaring, 1),
    Tactic(slopes.by_monotonicity, 1),
    Tactic(comparing.by_logarithms, 1),
    Tactic(slopes.by_induction, 1),
    Tactic(substitution.by_period, 1, for_identities=False),
    Tactic(reshaping.by_angles, 1),
    Tactic(turning.by_turning_points, 1),
    Tactic(substitution.by_straightening, 1),
    Tactic(splitting.by_first_integers, 1),
    Tactic(slopes.by_concavity, 1),
    Tactic(comparing.by_any_mills_ratio, 1),
    Tactic(lookahead.by_looking_ahead, 2, for_identities=False, deepest=6),
    Tactic(splitting.by_terms, 2),
    Tactic(splitting.by_boxes(Effort(2500, 24)), 2, for_identities=False),
    Tactic(line.along_line_finely, 2, for_identities=False),
    Tactic(rays.by_rays, 2, for_identities=False, deepest=6),
    Tactic(splitting.by_ends, 3),
    Tactic(substitution.by_naming_any, 3),
    Tactic(slopes.by_minimum, 3),
    Tactic(reshaping.by_both_sides, 3),
    Tactic(splitting.by_boxes(Effort(20_000, 40), even_if_tight=True), 5, for_identities=False),
)
# If a subgoal of one of these is false, then so is the goal.
_EQUIVALENT = (
    "cases",
    "factor",
    "mills",
    "angles",
    "recurrence",
    "strip",
    "compare",
    "scale",
    "substitute",
)


def _difficulty(goal: Goal) -> int:
    names = len(moving(goal))
    weight = (size(goal.form) ** (8 if names > 1 else 3)).bit_length()
    functions = sum(a.op not in ("var", "base") for a in goal.form.all_atoms if a.variables)
    given = sum(not fact.is_lemma for fact in goal.region.facts)
    return weight + 12 * names + (2 * functions + 6 * given) * (names > 1)


class _Node:
    """A goal, and all that has been tried on it."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.difficulty = goal, _difficulty(goal)
        self.proof: Plan | None = None
        self.witness = counterexample(goal)
        self.options: list[_Option] = []
        self.tactics = [t for t in reversed(TACTICS) if t.for_identities or goal.signs != NULL]
        self.source: Iterator[Plan] | None = None
        self.estimate = _HOPELESS if self.witness is not None else self.difficulty

    @property
    def cost_of_new_option(self) -> int:
        if not self.tactics:
            return _HOPELESS
        tactic = self.tactics[-1]
        delay = max([o.tactic.delay for o in self.options if o.tactic is not tactic], default=0)
        return self.difficulty + _TIER * tactic.cost + _RETRY * len(self.options) + delay


@dataclass
class _Option:
    """A plan, and the nodes of its open goals."""

    plan: Plan
    leaves: list[tuple[Plan, _Node]]
    cost: int
    tactic: Tactic
    spent: int = 0

    def estimate(self, path: list[_Node]) -> int:
        left = [_HOPELESS if n in path else n.estimate for _, n in self.leaves if n.proof is None]
        if not left:
            return 0
        hardest = max(node.difficulty for _, node in self.leaves)
        is_begun = any(n.proof and n.difficulty + _PROGRESS > hardest for _, n in self.leaves)
        weariness = _WEARINESS * (self.spent // _PATIENCE).bit_length()
        return (
            self.cost
            + weariness
            + max(left)
            + _SIBLING * min(len(left) - 1, 2)
            - _PROGRESS * is_begun
        )


class Solver:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._nodes: dict[tuple[Any, ...], _Node] = {}

    def prove(self, goal: Goal) -> Plan | None:
        """Raises Refuted or OutOfBudget."""
        root = self._node(goal)
        while root.proof is None and root.estimate < _HOPELESS // 2:
            self._advance([root])
        if root.witness is not None:
            raise Refuted(root.witness)
        return root.proof

    def _node(self, goal: Goal) -> _Node:
        key = (goal.form, goal.signs, goal.region.facts, *sorted(goal.region.spans.items()))
        if key not in self._nodes:
            self._nodes[key] = _Node(goal)
        return self._nodes[key]

    def _advance(self, path: list[_Node]) -> None:
        """Do one piece of work under the last node, and bring its estimate up to date."""
        node = path[-1]
        self.budget.spend(1)
        best = min(node.options, key=lambda option: option.estimate(path), default=None)
        try:
            if len(path) > MAX_DEPTH:
                node.tactics, node.options = [], []
            elif best is None or best.estimate(path) > node.cost_of_new_option:
                self._add_option(node, len(path))
            elif 0 < best.estimate(path) < _HOPELESS // 2:
                left = [child for _, child in best.leaves if child.proof is None]
                before = self.budget.used
                self._advance([*path, max(reversed(left), key=lambda child: child.estimate)])
                best.spent += self.budget.used - before
            self._settle(node)
        except Refuted as refutation:
            node.witness, node.tactics, node.options = refutation.point, [], []
        estimates = [option.estimate(path) for option in node.options]
        node.estimate = max(min([node.cost_of_new_option, *estimates]), 1)

    def _add_option(self, node: _Node, depth: int) -> None:
        tier = node.tactics[-1].cost if node.tactics else 0
        while node.tactics and node.tactics[-1].cost == tier:
            tactic = node.tactics[-1]
            node.source = node.source or tactic.plans(node.goal, self.budget)
            try:
                plan = next(node.source, None) if depth <= tactic.deepest else None
                leaves = [(leaf, self._node(leaf.goal)) for leaf in plan.leaves()] if plan else []
            except AlgebraError:
                plan = None
            if plan is None:
                node.tactics.pop()
                node.source = None
                if tactic.delay and any(option.tactic is tactic for option in node.options):
                    return
                continue
            cost = (_STEP if tier else _FREE_STEP) + _TIER * plan.surcharge
            node.options.append(_Option(plan, leaves, cost, tactic))
            return

    def _settle(self, node: _Node) -> None:
        for option in list(node.options):
            false = [(leaf, n.witness) for leaf, n in option.leaves if n.witness is not None]
            if false:
                node.options = [other for other in node.options if other is not option]
                _pass_up(option.plan, *false[-1])
            elif all(child.proof for _, child in option.leaves):
                for leaf, child in option.leaves:
                    assert child.proof is not None
                    leaf.adopt(child.proof)
                node.proof = option.plan
                return


def _pass_up(plan: Plan, leaf: Plan, witness: Point) -> None:
    """Raise Refuted if the leaf's counterexample is one of the plan's goal too."""
    point = _in_terms_of(plan, leaf, witness)
    if point is not None:
        raise Refuted(point)


def _in_terms_of(plan: Plan, leaf: Plan, witness: Point) -> Point | None:
    spans = plan.goal.region.spans
    if plan is leaf:
        return {x: witness.get(x, lift(inside(span))) for x, span in spans.items()}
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
        whole = [point[x].rational for x, span in goal.region.spans.items() if span.integer]
        if any(n is None or n.q != 1 for n in whole):
            return False
        return bool(value.is_finite() and signs.isdisjoint(goal.signs) and sample.meets(facts))
