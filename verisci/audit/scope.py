"""Nested hypotheses, resolved into the question that one piece of evidence puts."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from verisci.audit.findings import Question
from verisci.audit.hypotheses import Hypotheses
from verisci.audit.values import Values, holds
from verisci.errors import DomainError, InputError, LimitError, UndecidedError, excerpt
from verisci.numeric.binding import exact_tree
from verisci.symbolic.definition import Definition, Parameter
from verisci.symbolic.latex import to_latex
from verisci.symbolic.parser import MAX_HEIGHT, parse_condition, parse_expression, parse_range
from verisci.symbolic.ranges import Range
from verisci.symbolic.text import to_text
from verisci.symbolic.tokens import tokenize
from verisci.symbolic.tree import Expr, conjuncts, fold, substitute, variable, walk

_MAX_WRITTEN = 20_000


@dataclass(frozen=True)
class Problem:
    """A tree and its hypotheses, with every `let` written out. A range follows those it uses."""

    tree: Expr
    ranges: tuple[Range, ...]
    conditions: tuple[Expr, ...]
    question: Question
    lets: Mapping[str, Expr]

    def admits(self, point: Values, engine: str = "ball") -> bool:
        """Whether the hypotheses have a value at the point and hold."""
        needed = [*(r.condition for r in self.ranges), *self.conditions]
        try:
            return all(holds(condition, point, engine) for condition in needed)
        except DomainError:
            return False


@dataclass(frozen=True)
class Scope:
    """`layers` run from the result's hypotheses inwards.

    `parameters` give names their symbols and typical sizes. `portable` holds the formulas that a
    `verisci check` command knows by name.
    """

    layers: tuple[Hypotheses, ...]
    formulas: Mapping[str, Definition]
    parameters: Mapping[str, Parameter]
    portable: Mapping[str, Definition]

    def inside(self, hypotheses: Hypotheses) -> Scope:
        return replace(self, layers=(*self.layers, hypotheses))

    def letting(self, values: Mapping[str, Any]) -> Scope:
        return self.inside(Hypotheses(let=values))

    @cached_property
    def _written(self) -> tuple[dict[str, str], dict[str, Any]]:
        """The innermost range of each name, and the values that stand in place of some."""
        ranges: dict[str, str] = {}
        lets: dict[str, Any] = {}
        for layer in self.layers:
            names = [tokenize(text)[0].text for text in layer.over]
            for name, text in zip(names, layer.over, strict=True):
                if names.count(name) > 1:
                    raise InputError(f"{name} has two ranges; give it one")
                ranges[name] = text
                lets.pop(name, None)
            lets.update(layer.let)
        return ranges, lets

    @cached_property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self._written[0], *self._written[1]]))

    @cached_property
    def _ranges(self) -> dict[str, Range]:
        written = self._written[0].items()
        return {name: parse_range(text, self.names, self.formulas) for name, text in written}

    @cached_property
    def _lets(self) -> dict[str, Expr]:
        return {name: self._value(name, self._written[1][name]) for name in self._written[1]}

    @cached_property
    def _expanded(self) -> dict[str, Expr]:
        return _written_out(self._lets)

    def _value(self, name: str, value: Any) -> Expr:
        return self.expression(value) if isinstance(value, str) else exact_tree(name, value)

    def expression(self, text: str) -> Expr:
        return parse_expression(text, self.names, self.formulas)

    def condition(self, text: str) -> Expr:
        return parse_condition(text, self.names, self.formulas)

    def expand(self, tree: Expr) -> Expr:
        return substitute(tree, self._expanded)

    def latex(self, tree: Expr) -> str:
        return to_latex(tree, {name: p.latex for name, p in self.parameters.items()})

    def equation(self, name: str) -> str:
        return f"{self.latex(variable(name))} = {self.latex(self._lets[name])}"

    def problem(self, tree: Expr, also: Iterable[str] = ()) -> Problem:
        """The tree under the hypotheses that bear on it, or `also` on these names."""
        givens = [self.condition(text) for layer in self.layers for text in layer.given]
        needed = self._needed([tree, *givens, *map(variable, also)])
        free = {name: self._ranges[name] for name in needed if name not in self._lets}
        ranges = {name: self._expand_range(written) for name, written in free.items()}
        order = _ordered({name: r.condition.variables - {name} for name, r in ranges.items()})
        conditions = [self.expand(given) for given in givens]
        for name in needed:
            if name in self._lets and name in self._ranges:
                conditions += self._stays_in_range(name)
        open_conditions = tuple(c for c in dict.fromkeys(conditions) if not _plainly_true(c))
        expanded, lets = self.expand(tree), {n: self._lets[n] for n in needed if n in self._lets}
        whole = [expanded, *conditions, *(r.condition for r in ranges.values())]
        question = Question(
            to_text(expanded),
            tuple(str(ranges[name]) for name in order),
            tuple(map(to_text, open_conditions)),
            self.latex(tree),
            (
                *(self._range_latex(free[name]) for name in order),
                *map(self.latex, dict.fromkeys(givens)),
                *map(self.equation, lets),
            ),
            tuple(dict.fromkeys(part.value.name for part in walk(*whole) if part.op == "call")),
        )
        in_order = tuple(ranges[name] for name in order)
        return Problem(expanded, in_order, open_conditions, question, lets)

    @property
    def bounded(self) -> list[str]:
        """The claim's own variables whose range may be empty, and so matters even if unused."""
        own = [tokenize(text)[0].text for layer in self.layers[1:] for text in layer.over]
        free = [self._ranges[name] for name in own if name not in self._lets]
        return [span.name for span in free if span.lower and span.upper]

    def _needed(self, trees: list[Expr]) -> list[str]:
        pending = [name for tree in trees for name in tree.variables]
        found: set[str] = set()
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._lets[name].variables if name in self._lets else ()
                pending += self._ranges[name].condition.variables if name in self._ranges else ()
        return [name for name in self.names if name in found]

    def _expand_range(self, written: Range) -> Range:
        lower, upper = (end and self.expand(end) for end in (written.lower, written.upper))
        return replace(written, lower=lower, upper=upper)

    def _stays_in_range(self, name: str) -> list[Expr]:
        parts = conjuncts(self.expand(self._ranges[name].condition))
        if not all(part.variables or _plainly_true(part) for part in parts):
            raise InputError(f"the value of {name} lies outside its range, {self._ranges[name]}")
        return [p for p in parts if p.op != "integer" or not self._is_whole(p.args[0])]

    def is_integer(self, name: str) -> bool:
        return name in self._ranges and self._ranges[name].integer

    def _is_whole(self, tree: Expr) -> bool:
        if tree.op in ("add", "sub", "mul", "neg", "min", "max"):
            return all(map(self._is_whole, tree.args))
        if tree.op == "var":
            return self.is_integer(tree.value)
        if tree.op == "pow":
            base, power = tree.args
            natural = power.op == "num" and power.value >= 0
            return natural and self._is_whole(power) and self._is_whole(base)
        return tree.op in ("floor", "ceil") or (tree.op == "num" and tree.value.denominator == 1)

    def _range_latex(self, written: Range) -> str:
        lower = self.latex(written.lower) if written.lower else r"-\infty"
        upper = self.latex(written.upper) if written.upper else r"\infty"
        opening, closing = "(" if written.lower_open else "[", ")" if written.upper_open else "]"
        whole = r" \cap \mathbb{Z}" if written.integer else ""
        name = self.latex(variable(written.name))
        return rf"{name} \in \left{opening}{lower}, {upper}\right{closing}{whole}"

    @cached_property
    def at(self) -> Mapping[str, Any]:
        return ChainMap(*(dict(layer.at) for layer in reversed(self.layers)))

    def point(self, fallback: Mapping[str, Any] | None = None) -> dict[str, Expr]:
        """A constant for each name that `let`, `at` or else `fallback` settles."""
        chosen = {**(fallback or {}), **self.at}
        names = [*self.names, *chosen]
        trees = {
            name: parse_expression(value, names, self.formulas)
            if isinstance(value, str)
            else exact_tree(name, value)
            for name, value in chosen.items()
            if name not in self._lets
        }
        written_out = _written_out(trees | self._lets)
        return {name: tree for name, tree in written_out.items() if not tree.variables}

    def constant(self, text: str, point: Values) -> Expr:
        """An expression in the names of a point, with their values put in."""
        try:
            return substitute(parse_expression(text, point, self.formulas), point)
        except InputError as error:
            raise InputError(f"in {excerpt(text)!r}: {error}; `at` can give one") from None


def _plainly_true(condition: Expr) -> bool:
    if condition.op == "compare" and condition.args[0].op == "var":
        return condition.args[0] is condition.args[1] and condition.value in ("<=", ">=", "==")
    try:
        return not condition.variables and holds(condition, {})
    except (DomainError, UndecidedError):
        return False


def _ordered(uses: Mapping[str, Iterable[str]]) -> list[str]:
    """Each name after those that it uses, and otherwise in the order given."""
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        cycle = ", ".join(sorted(set(error.args[1])))
        raise InputError(f"these depend on each other or on themselves: {cycle}") from None
    order: list[str] = []
    while len(order) < len(uses):
        waiting = [name for name in uses if name not in order]
        order.append(next(n for n in waiting if not any(u in waiting for u in uses[n])))
    return order


def is_writable(tree: Expr) -> bool:
    """Names that each use the last one twice double in length when they are written out."""

    def length(part: Expr, lengths: list[int]) -> int:
        return 1 + sum(lengths[2:] if part.op == "call" else lengths)

    return tree.height <= MAX_HEIGHT and fold(tree, length) <= _MAX_WRITTEN


def _written_out(values: Values) -> dict[str, Expr]:
    done: dict[str, Expr] = {}
    for name in _ordered({name: tree.variables for name, tree in values.items()}):
        done[name] = substitute(values[name], done)
        if not is_writable(done[name]):
            raise LimitError(f"{name}, written out, is past the limit of {_MAX_WRITTEN:,} terms")
    return done
