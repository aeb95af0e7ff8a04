"""A claim with its ranges and side conditions, and the goals that prove it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.region import Fact, Region, product_signs, sum_signs
from verisci.prove.kernel.rules import Goal, goals
from verisci.symbolic.algebra.forms import ANY_SIGN, NEGATIVE, Signs
from verisci.symbolic.algebra.trees import NO_VALUE, from_tree
from verisci.symbolic.algebra.work import AlgebraError
from verisci.symbolic.definition import Definition
from verisci.symbolic.functions import requirement
from verisci.symbolic.parser import NO_FORMULAS, Formulas, parse_condition, parse_ranges
from verisci.symbolic.ranges import Range
from verisci.symbolic.text import to_text
from verisci.symbolic.tokens import tokenize
from verisci.symbolic.tree import (
    RELATIONS,
    Expr,
    all_of,
    compare,
    conjuncts,
    inline,
    node,
    walk,
)


@dataclass(frozen=True)
class Statement:
    """Wherever the ranges and the conditions hold, the claim has a value and holds."""

    claim_text: str
    range_texts: tuple[str, ...]
    condition_texts: tuple[str, ...]
    claim: Expr
    ranges: tuple[Range, ...]
    conditions: tuple[Expr, ...]
    definitions: dict[str, Any]

    @classmethod
    def parse(
        cls,
        claim: str,
        over: Iterable[str] = (),
        given: Iterable[str] = (),
        formulas: Formulas = NO_FORMULAS,
    ) -> Statement:
        over, given = tuple(over), tuple(given)
        ranges = tuple(parse_ranges(over, formulas))
        names = [r.name for r in ranges]
        tree, *conditions = [parse_condition(text, names, formulas) for text in (claim, *given)]
        parts = walk(tree, *conditions, *[r.condition for r in ranges])
        typed = {token.text for text in (claim, *over, *given) for token in tokenize(text)}
        used = sorted({part.value.name for part in parts if part.op == "call"} & typed)
        definitions = {name: _record(formulas[name]) for name in used if name in formulas}
        return cls(claim, over, given, tree, ranges, tuple(conditions), definitions)


def _record(definition: Definition) -> dict[str, Any]:
    """Written out in full, so that it stands without the formulas that it uses."""
    use = definition.use()
    always = _always_read(use)
    written: dict[Expr, Expr] = {}
    guards = []
    for part in walk(use):
        args = [written[arg] for arg in part.args]
        written[part] = part.with_args(args)
        if part.op == "call":
            # Every argument must have a value, even one that the body may not read.
            read = _always_read(part)
            unread = [written[arg] for arg in part.args[2:] if arg.args and arg not in read]
            guard = all_of([*[compare(arg, "==", arg) for arg in unread], args[1]])
            guards += [guard] * (part in always)
            written[part] = (
                args[0] if part in always else node("piecewise", args[0], guard, NO_VALUE)
            )
    return {
        "parameters": list(definition.parameter_names),
        "value": to_text(written[use]),
        "domain": to_text(all_of(guards)),
    }


def obligations(statement: Statement) -> Iterator[tuple[Expr, Goal]]:
    """The goals, each with its condition: first that the claim has a value, then that it holds."""
    region: Region | None = Region({r.name: Span(integer=r.integer) for r in statement.ranges})
    hypotheses = [*[r.condition for r in statement.ranges], *statement.conditions]
    given = [link for h in hypotheses for link in conjuncts(h)]
    implied = [link for part in _always_read(*given) for link in conjuncts(requirement(part))]
    links = [link for link in dict.fromkeys(given + implied) if link.op == "compare"]
    # The simplest first, as they give the signs by which the others are simplified.
    for link in sorted(links, key=lambda link: (inline(link).height, len(link.variables))):
        try:
            region = region and region.assume(_fact(link, region, is_lemma=link not in given))
        except AlgebraError:
            continue
    yield from _Reader(region).prove(statement.claim)


def _always_read(*roots: Expr) -> dict[Expr, None]:
    """The parts that have a value wherever the roots have one."""
    read = dict.fromkeys(roots)
    for part in reversed(walk(*roots)):
        if part in read and part.op not in ("piecewise", "or"):
            read.update(dict.fromkeys(part.args[:2] if part.op == "call" else part.args))
    return read


def _fact(link: Expr, region: Region, *, is_lemma: bool = False) -> Fact:
    if link.op == "integer":
        link = compare(link.args[0], "==", node("floor", link.args[0]))
    if link.op != "compare":
        raise AlgebraError("a condition must be made of comparisons")
    form = from_tree(link.args[0] - link.args[1], region.algebra)
    return Fact(form, frozenset(RELATIONS[link.value]), is_lemma)


def _signs_of_terms(part: Expr, region: Region) -> Signs:
    """Of a sum as it is written: multiplied out, a sum of squares no longer looks like one."""
    if part.op not in ("add", "sub"):
        return region.sign(from_tree(part, region.algebra))
    if (left := _signs_of_terms(part.args[0], region)) == ANY_SIGN:
        return left
    right = _signs_of_terms(part.args[1], region)
    return sum_signs(left, product_signs(right, NEGATIVE) if part.op == "sub" else right)


class _Reader:
    """Reads a tree from the leaves up. What is proved on the way is known from then on."""

    def __init__(self, region: Region | None, seen: Iterable[Expr] = ()) -> None:
        self.region, self.seen = region, set(seen)

    def prove(self, condition: Expr) -> Iterator[tuple[Expr, Goal]]:
        if condition.op == "and":
            for part in condition.args:
                yield from self.prove(part)
        elif condition.op == "or":
            yield from self.prove(min(condition.args, key=self._difficulty))
        elif condition not in self.seen:
            for side in condition.args:
                yield from self.has_value(side)
            if self.region is not None:
                fact = _fact(condition, self.region)
                is_plain = condition.op == "compare" and (
                    _signs_of_terms(node("sub", *condition.args), self.region) <= fact.signs
                )
                for goal in [] if is_plain else goals(self.region, fact[:2]):
                    yield condition, goal
                    self.region = goal.region.assume(fact._replace(is_lemma=True))
            self.seen.add(condition)

    def _difficulty(self, option: Expr) -> tuple[int, int]:
        """Any option is enough, so this only steers."""
        count, links = 0, conjuncts(option)
        if self.region is None:
            return 0, 0
        for link in links:
            form, signs, _ = _fact(link, self.region)
            possible = self.region.sign(self.region.normal(form))
            if not possible <= signs:
                count += 10 if link.op == "integer" or possible.isdisjoint(signs) else 1
        return count, -len(links)

    def has_value(self, part: Expr) -> Iterator[tuple[Expr, Goal]]:
        if part in self.seen or self.region is None:
            return
        if part.op == "piecewise" and part.args[2:] == (NO_VALUE,):
            yield from self.prove(part.args[1])
            yield from self.has_value(part.args[0])
        elif part.op == "piecewise":
            yield from self._branches(conjuncts(part.args[1]), part)
        else:
            for operand in part.args[2:] if part.op == "call" else part.args:
                yield from self.has_value(operand)
            yield from self.prove(requirement(part))
            if part.op == "call":
                yield from self.has_value(part.args[0])
        self.seen.add(part)

    def _branches(self, tests: tuple[Expr, ...], part: Expr) -> Iterator[tuple[Expr, Goal]]:
        if not tests:
            yield from self.has_value(part.args[0])
            return
        for side in tests[0].args:
            yield from self.has_value(side)
        if self.region is not None:
            fact, later = _fact(tests[0], self.region), part.args[2:]
            yes = _Reader(self.region.assume(fact), self.seen)
            no = _Reader(self.region.assume(Fact(fact.form, ANY_SIGN - fact.signs)), self.seen)
            yield from yes._branches(tests[1:], part)
            yield from no.has_value(later[0] if len(later) == 1 else node("piecewise", *later))
