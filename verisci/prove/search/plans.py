"""Proofs under construction, and the count of the work spent on them."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Any

from verisci.prove.kernel.rules import RULES, Goal
from verisci.symbolic.algebra.forms import Form

Point = dict[str, Form]


class OutOfBudget(Exception):
    """The steps or the time allowed are used up."""


class Refuted(Exception):
    """The goal looks false at a point."""

    def __init__(self, point: Point) -> None:
        self.point = point


class Budget:
    """Steps are counted from the sizes of the forms at hand, so every machine counts alike."""

    def __init__(self, limit: int, deadline: float | None = None) -> None:
        self.limit, self.deadline, self.used = limit, deadline, 0

    def spend(self, steps: int) -> None:
        self.used += steps
        if self.used > self.limit or (self.deadline and time.monotonic() > self.deadline):
            raise OutOfBudget


def size(form: Form) -> int:
    parts = [form, *[arg for a in form.all_atoms for arg in a.args]]
    return sum(1 + len(monomial) for part in parts for monomial, _ in part.terms)


# Roughly what each rule costs for each unit of the size of its goals.
_EFFORT = {"monotone": 4, "minimum": 8, "concave": 8, "substitute": 3, "bisect": 0}


class Plan:
    """A goal and, unless it is still open, the step that reduces it to its parts."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self.goal, self.budget = goal, budget
        self.step: tuple[Any, ...] | None = None
        self.parts: list[Plan] = []

    def apply(self, rule: str, *arguments: Any) -> Plan:
        """Raises AlgebraError if the rule does not apply."""
        effort = 2 * arguments[1] ** 2 if rule == "expand" else _EFFORT.get(rule, 1)
        facts = sum(size(fact.form) for fact in self.goal.region.facts)
        self.budget.spend(10 + effort * size(self.goal.form) + facts)
        # The search for cuts has just checked every box, and the replay will again.
        subgoals = [] if rule == "bisect" else RULES[rule](self.goal, *arguments)
        self.budget.spend(sum(size(goal.form) for goal in subgoals))
        self.step, self.parts = (rule, *arguments), [Plan(g, self.budget) for g in subgoals]
        return self

    def leaves(self) -> Iterator[Plan]:
        if self.step is None:
            yield self
        for part in self.parts:
            yield from part.leaves()

    @property
    def last(self) -> Plan | None:
        """The open goal that comes last: in every rule, the main one."""
        return next(reversed(list(self.leaves())), None)

    def then(self, rule: str, *arguments: Any) -> Plan:
        if self.last is not None:
            self.last.apply(rule, *arguments)
        return self
