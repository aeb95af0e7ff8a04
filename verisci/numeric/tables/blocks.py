"""Fill one block of a table: the work that a worker does."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from flint import fmpq

from verisci.errors import excerpt
from verisci.numeric.axes import exact_text
from verisci.numeric.grid import Block
from verisci.numeric.precision import working_precision
from verisci.numeric.rounding import Rounding
from verisci.numeric.tables.cells import SPARE_BITS, Careful, Problem, quick_rounder
from verisci.numeric.tables.first_pass import Cells, FirstPass, Mask
from verisci.symbolic.tree import Expr, substitute

_LEAST_PARAMETER_DIGITS = 6
# The first pass recurses more deeply than `Point` does.
_TALLEST_TREE = 120


@dataclass(frozen=True)
class Job:
    """`parameters` and `definitions` are a grid's `guarded` and `definitions`."""

    expressions: Mapping[str, Expr]
    parameters: Mapping[str, Expr]
    definitions: Mapping[str, Expr]
    rounding: Rounding
    verify: bool = False
    identity: bytes = field(default_factory=lambda: os.urandom(16))


@dataclass
class Filled:
    """Arrays of text that broadcast to the block's shape."""

    shape: tuple[int, ...]
    parameters: dict[str, Cells]
    values: list[Cells]
    notes: list[Cells]
    problems: Counter[str]

    def __len__(self) -> int:
        return math.prod(self.shape)


def fill(job: Job, block: Block) -> Filled:
    return _Filler(job, block).fill()


class _Filler:
    def __init__(self, job: Job, block: Block) -> None:
        self.job, self.block = job, block
        self.first_pass = FirstPass(job.identity, block, job.definitions)
        self.tied_height = max([tree.height for tree in job.definitions.values()], default=0)
        digits = 0 if job.rounding.fixed else job.rounding.digits
        self.for_parameters = Careful(Rounding(max(digits, _LEAST_PARAMETER_DIGITS)))
        self.for_cells, self.for_checks = Careful(job.rounding), Careful(job.rounding, "mpmath")

    def fill(self) -> Filled:
        filled = Filled(self.block.shape, {}, [], [], Counter())
        failures: dict[str, Cells] = {}
        for name, tree in self.job.parameters.items():
            failures[name] = self._inherited(tree, failures)
            filled.parameters[name] = self._parameter(name, tree, failures[name])
            self._note(filled, failures[name])
        for name, tree in self.job.expressions.items():
            problems = self._inherited(tree, failures)
            wanted = ~problems.astype(bool)
            filled.values.append(self._column(name, tree, problems, exact=False))
            if self.job.verify:
                self._verify(name, tree, wanted, filled.values[-1], problems)
            self._note(filled, problems)
        return filled

    def _inherited(self, tree: Expr, failures: Mapping[str, Cells]) -> Cells:
        """For each of the tree's cells, the problem of a parameter that it uses, or None."""
        axes = [axis for name in tree.variables for axis in self.job.definitions[name].variables]
        problems = np.full(self.block.shape_of(axes), None)
        for name, failure in failures.items():
            if name in tree.variables and any(failure.flat):
                np.copyto(problems, failure, where=~problems.astype(bool))
        return problems

    def _note(self, filled: Filled, problems: Cells) -> None:
        found = problems.ravel().tolist()
        if any(found):
            notes = [problem and problem.reason for problem in found]
            filled.notes.append(np.array(notes, object).reshape(problems.shape))
            repeats = len(filled) // len(found)
            for kind, count in Counter(problem.kind for problem in found if problem).items():
                filled.problems[kind] += count * repeats

    def _parameter(self, name: str, tree: Expr, problems: Cells) -> Cells:
        entries = self.block.entries[name][1] if name in self.block.entries else ()
        if set(map(type, entries)) == {str}:
            return np.array(entries, object).reshape(problems.shape)
        return self._column(name, tree, problems, exact=True)

    def _column(self, name: str, tree: Expr, problems: Cells, *, exact: bool) -> Cells:
        """The texts of the cells that have no problem yet. Any more are added to `problems`."""
        wanted = ~problems.astype(bool)
        texts = np.full(wanted.shape, None)
        faults: list[Mask] = []
        if tree.height + self.tied_height <= _TALLEST_TREE:
            with working_precision(self.job.rounding.bits + SPARE_BITS):
                values, defined, faults = self.first_pass.evaluate(tree, wanted)
                write = _exactly if exact else quick_rounder(self.job.rounding)
                found = values[defined].tolist()
                distinct = dict(zip(map(id, found), found, strict=True))
                written = dict(zip(distinct, map(write, distinct.values()), strict=True))
                texts[defined] = np.array([written[id(value)] for value in found], object)
        careful = self.for_parameters if exact else self.for_cells

        def settle(index: tuple[int, ...]) -> None:
            outcome = careful.text(tree, self._values(tree, index), exact=exact)
            if isinstance(outcome, Problem):
                problems[index] = _named(name, outcome)
            else:
                texts[index] = outcome

        for fault in faults:
            first = next(_places(fault))
            settle(first)
            if problems[first] and problems[first].kind == "undefined":
                problems[fault] = np.fromiter([problems[first]], object)
        for index in _places(wanted & ~texts.astype(bool) & ~problems.astype(bool)):
            settle(index)
        return texts

    def _verify(self, name: str, tree: Expr, wanted: Mask, texts: Cells, problems: Cells) -> None:
        for index in _places(wanted):
            ours = texts[index] or problems[index]
            if isinstance(ours, Problem) and ours.kind == "undecided":
                continue
            theirs = self.for_checks.text(tree, self._values(tree, index))
            if isinstance(theirs, Problem) and theirs.kind == "undecided":
                problem = Problem("unverified", "mpmath could not confirm this cell")
            elif _shown(ours) != _shown(theirs):
                reason = f"the ball engine gives {_shown(ours)} and mpmath {_shown(theirs)}"
                texts[index], problem = None, Problem("mismatched", reason)
            else:
                continue
            problems[index] = _named(name, problem)

    def _values(self, tree: Expr, index: tuple[int, ...]) -> dict[str, Expr]:
        """A constant tree for each name of the tree, at one place in the block."""
        values = self.block.trees(tree.variables & self.block.entries.keys(), index)
        for name in tree.variables - values.keys():
            tied = self.job.definitions[name]
            values[name] = substitute(tied, self.block.trees(tied.variables, index))
        return values


def _places(mask: Mask) -> Iterator[tuple[int, ...]]:
    return map(tuple, np.argwhere(mask).tolist())


def _exactly(value: Any) -> str | None:
    return exact_text(value) if type(value) is fmpq else None


def _shown(outcome: str | Problem) -> str:
    return "no value" if isinstance(outcome, Problem) else outcome


def _named(name: str, problem: Problem) -> Problem:
    if problem.reason.startswith(f"{name} needs "):
        return problem
    return problem._replace(reason=f"{excerpt(name, 60)}: {problem.reason}")
