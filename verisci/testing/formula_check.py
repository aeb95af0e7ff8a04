"""Hold a float64 function to the certified values of a formula."""

import math
import numbers
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from verisci.errors import InputError, excerpt
from verisci.numeric.formula import Formula
from verisci.symbolic.tree import Expr
from verisci.testing.allowance import STEP_ERROR, Reference, reference
from verisci.testing.calling import (
    Mismatch,
    Subject,
    assignments,
    at_least,
    described,
    in_unit_interval,
)
from verisci.testing.domains import Texts, domain_of, formula_named, held_at_defaults, narrowing
from verisci.testing.shrinking import Numbers, shrink

_DOUBLE_DIGITS = 16
# Two such scales can be squared and multiplied in either order.
_WIDEST_SCALE = 1e70


@dataclass(frozen=True)
class FormulaReport:
    formula: str
    cases: int

    def __str__(self) -> str:
        return f"{self.formula}: all {self.cases} cases agree"


class _Failure(NamedTuple):
    text: str
    digits_lost: float
    cause: Exception | None = None


def check_formula(
    function: Callable[..., Any],
    formula: Formula | str,
    *,
    over: Texts = (),
    given: Texts = (),
    cases: int = 600,
    seed: int = 0,
    tolerance: float = STEP_ERROR,
) -> FormulaReport:
    """Raise AssertionError, with the smallest failing input, unless `function` is `formula`.

    It is called with a number for each parameter, by name. `over` and `given` narrow the domain.
    `tolerance` is the relative error allowed in each step of the formula.
    """
    __tracebackhide__ = True
    formula = formula_named(formula)
    at_least(1, cases=cases)
    at_least(0, seed=seed)
    in_unit_interval(tolerance=tolerance)
    subject = Subject(function, formula.parameter_names)
    held = held_at_defaults(formula.parameters, subject.takes, subject.name)
    narrowed = (*narrowing(formula.parameter_names, over, given, formula.catalogue), *held)
    drawn = formula_cases(formula, narrowed, cases, seed, tolerance)
    failures = [(v, found) for v, expected in drawn if (found := _compare(subject, v, expected))]
    if not failures:
        return FormulaReport(formula.name, len(drawn))

    domain = domain_of(formula, narrowed)

    def fails(values: Numbers) -> _Failure | None:
        expected = _expected(formula, values, tolerance) if values in domain else None
        return _compare(subject, values, expected) if expected else None

    plainest = min(failures, key=lambda failure: len(repr(failure[0])))
    values, failure = shrink(*plainest, fails, domain.defaults)
    lines = [
        f"{subject.name} differs from {formula.name} in {len(failures)} of {len(drawn)} cases",
        f"  smallest: {assignments(values)}",
        f"    {failure.text}",
    ]
    worst_values, worst = max(failures, key=lambda f: (f[1].digits_lost, -len(repr(f[0]))))
    if worst.digits_lost > failure.digits_lost + 1:
        lines += [f"  worst: {assignments(worst_values)}", f"    {worst.text}"]
    raise Mismatch("\n".join(lines), values) from failure.cause


@lru_cache(maxsize=16)
def formula_cases(
    formula: Formula,
    narrowed: tuple[Expr, ...],
    count: int,
    seed: int,
    tolerance: float = STEP_ERROR,
    *,
    binary: bool = False,
) -> list[tuple[Numbers, Reference]]:
    """Up to so many distinct inputs at which float64 code can be held to a value."""
    domain = domain_of(formula, narrowed)
    scales = [p.name for p in formula.parameters if p.range.upper is None and not p.range.integer]

    def usable() -> Iterator[tuple[Numbers, Reference]]:
        for values in map(domain.numbers, domain.sampler.points(3 * count + 20, seed)):
            sizes = [abs(values[name]) or 1 for name in scales]
            if len(sizes) < 2 or 1 / _WIDEST_SCALE <= min(sizes) <= max(sizes) <= _WIDEST_SCALE:
                expected = _expected(formula, values, tolerance, binary)
                if expected:
                    yield values, expected

    found = list(islice(usable(), count))
    if not found:
        raise InputError(
            f"found no float64 input at which to test {formula.name}; "
            "check that its domain and the conditions given can all hold"
        )
    return found


def _expected(
    formula: Formula, values: Numbers, tolerance: float, binary: bool = False
) -> Reference | None:
    return reference(_guarded(formula), values, tolerance, binary=binary)


@lru_cache(maxsize=16)
def _guarded(formula: Formula) -> Expr:
    return formula.use(hypotheses=True)


def _compare(subject: Subject, values: Numbers, expected: Reference) -> _Failure | None:
    wanted = f"expected {expected.value!r}"
    try:
        answer = subject(values)
        if isinstance(answer, np.ndarray) and answer.size == 1:
            answer = answer.item()
        if isinstance(answer, bool) or not isinstance(answer, numbers.Real):
            return _Failure(f"got {excerpt(repr(answer))}, which is not one real number", 0)
        got = float(answer)
    except Exception as error:
        return _Failure(f"raised {described(error)}; {wanted}", _DOUBLE_DIGITS, error)
    miss = abs(got - expected.value)
    if miss <= expected.allowed:
        return None
    lost = float(_DOUBLE_DIGITS)
    if miss < abs(expected.value):
        lost = min(lost, math.log10(miss / abs(expected.value) / sys.float_info.epsilon * 2))
    return _Failure(
        f"got {got!r}, {wanted} ± {expected.allowed:.1e}: "
        f"{lost:.0f} of {_DOUBLE_DIGITS} digits lost",
        lost,
    )
