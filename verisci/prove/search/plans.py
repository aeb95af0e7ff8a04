"""Proofs under construction, and the count of the work spent on them."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from typing import Any

from verisci.prove.kernel.rules import RULES, Goal
from verisci.symbolic.algebra.forms import Form
from verisci.symbolic.algebra.work import AlgebraError

Point = dict[str, Form]


_TERMS_A_STEP = 10
_MOST_FOR_A_RULE, _MOST_FOR_AN_EXPANSION = 3_000, 20_000


class OutOfBudget(Exception):
    """The steps or the time allowed are used up."""


class Refuted(Exception):
    """The goal looks false at a point."""

    def __init__(self, point: Point) -> None:
        self.point = point


class Budget:
    """Steps are counted from the terms handled, so every machine counts alike."""

    def __init__(self, limit: int, deadline: float | None = None) -> None:
        self.limit, self.deadline, self.used = limit, deadline, 0
        self._terms, self._step_limit = 0, inf

    def spend(self, steps: int) -> None:
        self.used += steps
        if self.used > self.limit or (self.deadline and time.monotonic() > self.deadline):
            raise OutOfBudget

    def count_terms(self, terms: int) -> None:
        self._terms += terms + 1
        if self._terms > 16 * _TERMS_A_STEP:
            steps, self._terms = divmod(self._terms, _TERMS_A_STEP)
            self.spend(steps)
            if self.used > self._step_limit:
                raise AlgebraError("the step takes too much algebra")

    @contextmanager
    def one_step(self, steps: int) -> Iterator[None]:
        """Stop one use of a rule from taking the whole budget."""
        self._step_limit = self.used + steps
        try:
            yield
        finally:
            self._step_limit = inf


def size(form: Form) -> int:
    parts = [form, *[arg for a in form.all_atoms for arg in a.args]]
    return sum(1 + len(monomial) for part in parts for monomial, _ in part.terms)


class Plan:
    """A goal and, unless it is still open, the step that reduces it to its parts."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self.goal, self.budget = goal, budget
        self.step: tuple[Any, ...] | None = None
        self.parts: list[Plan] = []
        self.surcharge = 0  # for a plan less promising than its tactic's usual

    def apply(self, rule: str, *arguments: Any) -> Plan:
        """Raises AlgebraError if the rule does not apply."""
        self.budget.spend(2)
        with self.budget.one_step(_MOST_FOR_AN_EXPANSION if rule == "expand" else _MOST_FOR_A_RULE):
            # The search for cuts has just checked every box, and the replay will again.
            subgoals = [] if rule == "bisect" else RULES[rule](self.goal, *arguments)
        self.step, self.parts = (rule, *arguments), [Plan(g, self.budget) for g in subgoals]
        return self

    def adopt(self, other: Plan) -> None:
        """Take the step of another plan for the same goal."""
        self.step, self.parts = other.step, other.parts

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
