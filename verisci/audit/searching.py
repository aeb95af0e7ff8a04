"""Search a problem's hypotheses for the least margin, and certify any counterexample.

The counts and the tightest case come from a seeded sweep and descent, which are the same on every
machine. Hypothesis, whose draws change with its version, then searches further, and changes the
finding only by finding a counterexample.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from verisci.audit.computed import glance, is_closed_form
from verisci.audit.scope import Problem
from verisci.audit.values import (
    NO_ANSWER,
    SEARCH_BITS,
    Values,
    holds,
    relative_margin,
    rounded_at_a_glance,
)
from verisci.audit.verdicts import REFUTED, UNDEFINED
from verisci.errors import DomainError, LimitError, UndecidedError
from verisci.numeric.rounding import Rounded
from verisci.numeric.sampler import Reach, Sampler
from verisci.symbolic.definition import Parameter
from verisci.symbolic.tree import Expr, compare, conjuncts, number, substitute, walk

_REACH, _REACH_OF_ROUTINES = Reach(300), Reach(12)


class Failure(NamedTuple):
    verdict: str
    point: Values


def failure_at(problem: Problem, point: Values) -> Failure | None:
    """A failure counts only if Arb certifies it and mpmath agrees."""
    verdicts: list[str] = []
    with suppress(LimitError, UndecidedError):
        for engine in ("ball", "mpmath"):
            if not problem.admits(point, engine):
                return None
            try:
                if holds(problem.tree, point, engine):
                    return None
                verdicts.append(REFUTED)
            except DomainError:
                verdicts.append(UNDEFINED)
        if verdicts[0] == verdicts[1]:
            return Failure(verdicts[0], point)
    return None


def sampler_for(problem: Problem, parameters: Mapping[str, Parameter], reach: Reach) -> Sampler:
    conditions = [c for c in problem.conditions if is_closed_form(c)]
    branches = [problem.tree]
    if not is_closed_form(problem.tree):
        branches = [p for p in walk(problem.tree) if p.op == "call" and is_closed_form(p)]
    typical = {name: p.typical for name, p in parameters.items() if p.typical}
    return Sampler(problem.ranges, conditions, branches, reach=reach, typical=typical)


@dataclass
class Tally:
    """`met` counts the cases that met the hypotheses, and `settled` those found to hold."""

    tried: int = 0
    met: int = 0
    settled: int = 0
    ties: int = 0
    first: Values | None = None
    tightest: Values | None = None
    margin: Rounded | None = None
    failure: Failure | None = None
    doubt: Values | None = None
    orders: dict[Expr, set[bool]] = field(default_factory=dict)
    seen: set[tuple[Expr, ...]] = field(default_factory=set)

    @property
    def crossed(self) -> bool:
        """Whether the sides of some != were found in both orders."""
        return any(len(found) > 1 for found in self.orders.values())


def search(problem: Problem, parameters: Mapping[str, Parameter], cases: int) -> Tally:
    closed = is_closed_form(problem.tree, *problem.conditions)
    reach = _REACH if closed else _REACH_OF_ROUTINES
    sampler = sampler_for(problem, parameters, reach)
    tally, choose = Tally(), Random(0).randrange
    for step in range(cases):
        descending = tally.tightest if 3 * step >= 2 * cases else None
        point = sampler.nearby(descending, choose) if descending else sampler.draw(choose)
        _try(problem, point, tally)
        if tally.failure:
            return tally
    for extreme in _ends(problem, tally.first, reach) if tally.first else ():
        _try(problem, extreme, tally)
        if tally.failure:
            return tally
    if tally.met:
        further = _search_with_hypothesis(problem, sampler, max(1, cases // 4))
        tally.failure, tally.doubt = further.failure, tally.doubt or further.doubt
    return tally


def _ends(problem: Problem, start: Values, reach: Reach) -> Iterator[Values]:
    """The point with each variable in turn as far towards each end as the search reaches."""
    far = number(10**reach.decades)
    for span in problem.ranges:
        sides = (span.lower, span.lower_open, -1), (span.upper, span.upper_open, 1)
        for end, is_open, outward in sides:
            if end is None:
                value = number(outward * far.value)
            else:
                step = number(1 if span.integer else 1 / far.value)
                value = substitute(end, start)
                value = (value - step if outward > 0 else value + step) if is_open else value
            with suppress(*NO_ANSWER):
                if problem.admits(point := {**start, span.name: value}):
                    yield point


def _try(problem: Problem, point: Values | None, tally: Tally) -> Rounded | None:
    """Record one case, and give its relative margin."""
    if point is not None and tuple(point.values()) in tally.seen:
        return None
    tally.tried += 1
    if point is None:
        return None
    tally.seen.add(tuple(point.values()))
    try:
        if not all(is_closed_form(c) or holds(c, point) for c in problem.conditions):
            return None
    except NO_ANSWER:
        return None
    tally.met += 1
    tally.first = tally.first or point
    try:
        truths = [_truth(link, point) for link in conjuncts(problem.tree)]
    except DomainError:
        truths = [False]
    except (LimitError, UndecidedError):
        return None
    if False in truths:
        tally.failure = failure_at(problem, point)
        tally.doubt = tally.doubt or point
        return None
    tally.settled += 1
    tally.ties += None in truths
    _note_orders(problem, point, tally)
    gap = None if None in truths else relative_margin(problem.tree)
    margin = rounded_at_a_glance(gap, point, 3) if gap else None
    if margin and (tally.margin is None or _size(margin) < _size(tally.margin)):
        tally.tightest, tally.margin = point, margin
    return margin


def _note_orders(problem: Problem, point: Values, tally: Tally) -> None:
    """Draws never land on a root, so only a change of order can tell against a != of reals."""
    reals = {span.name for span in problem.ranges if not span.integer}
    for link in conjuncts(problem.tree):
        if link.op == "compare" and link.value == "!=" and reals & link.variables:
            with suppress(*NO_ANSWER):
                below = holds(compare(link.args[0], "<", link.args[1]), point, bits=SEARCH_BITS)
                tally.orders.setdefault(link, set()).add(below)


def _truth(link: Expr, point: Values) -> bool | None:
    """None for a weak relation whose sides have values that cannot be told apart."""
    truth = glance(lambda at: at.holds(link), point)
    if truth is not None:
        return truth
    weak = link.value in ("<=", ">=", "==")
    if weak and all(rounded_at_a_glance(side, point, 20) for side in link.args):
        return None
    return holds(link, point, bits=SEARCH_BITS)


def _size(margin: Rounded) -> tuple[bool, int, int]:
    return margin.whole != 0, margin.scale, int(margin.whole)


def _search_with_hypothesis(problem: Problem, sampler: Sampler, cases: int) -> Tally:
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, target
    from hypothesis.errors import Unsatisfiable
    from hypothesis.internal.conjecture import providers
    from hypothesis.internal.constants_ast import Constants

    from verisci.numeric.sampler.strategy import point_strategy

    tally = Tally()

    @seed(0)
    @settings(
        max_examples=cases,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.target],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        backend="hypothesis",
    )
    @given(point_strategy(sampler))
    def steer(point: Values) -> None:
        if not tally.failure and (margin := _try(problem, point, tally)) and margin.whole:
            target(-max(margin.scale, -(10**9)) - int(margin.whole) / 1000)

    # Hypothesis would mix in constants from whichever modules happen to be imported, and cache
    # them in the working directory.
    with patch.object(providers, "_get_local_constants", Constants, create=True):  # noqa: SIM117
        with suppress(Unsatisfiable):
            steer()
    return tally
