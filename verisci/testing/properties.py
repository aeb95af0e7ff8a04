"""What must hold of a confidence set on one case. Each property raises a Fault where it fails."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from verisci.testing.answers import Fault, entry, first_difference, read_answer
from verisci.testing.calling import Mismatch, Subject, described
from verisci.testing.set_cases import Answer, Case

Property = Callable[[Subject, Case], object]
# A power of two, so that scaling moves nothing across the threshold.
_FACTOR = 64.0


class Raised(Fault):
    """The implementation raised the exception that is this one's cause."""


def _call(subject: Subject, arguments: dict[str, Any], x: Any) -> Any:
    try:
        return subject(arguments, x)
    except Mismatch:
        raise
    except Exception as error:
        raise Raised(f"it raised {described(error)}") from error


def shape(subject: Subject, case: Case, **changed: Any) -> Answer:
    returned = _call(subject, case.arguments | changed, case.x.copy())
    return read_answer(returned, len(case.x), case.rule.method.sides)


def agreement(subject: Subject, case: Case) -> None:
    got, rule, margin = shape(subject, case), case.rule, case.margin
    assert margin
    wanted, count = case.expected(margin), int(case.selected.sum())
    index = first_difference(got, wanted, case.allowed(margin))
    if index is None or any(
        first_difference(got, case.expected(other), case.allowed(other)) is None
        for other in rule.other_margins(count)
    ):
        return
    facts = [f"threshold {rule.threshold.value!r}"] if rule.threshold else []
    facts += [f"margin {margin.value!r}", *([f"{count} selected"] if rule.method.counted else [])]
    raise Fault(
        f"entry {index}, x = {float(case.x[index])!r}, is {entry(got, index)}\n"
        f"but should be {entry(wanted, index)}\n(reference: {', '.join(facts)})"
    )


def scaling(subject: Subject, case: Case) -> None:
    selected, lower, upper = shape(subject, case)
    scaled = replace(case, x=_FACTOR * case.x)
    got = shape(subject, scaled, sigma=_FACTOR * case.rule.values["sigma"])
    back = Answer(got.selected, got.lower / _FACTOR, got.upper / _FACTOR)
    _same(case, Answer(selected, lower, upper), back, f"x and sigma are multiplied by {_FACTOR:g}")


def permutation(subject: Subject, case: Case) -> None:
    order = np.roll(np.arange(len(case.x))[::-1], len(case.x) // 3)
    support = None if case.support is None else case.support[order]
    got = shape(subject, Case(case.rule, case.x[order], support))
    back = Answer(*(part[np.argsort(order)] for part in got))  # type: ignore[arg-type]
    _same(case, shape(subject, case), back, "x is reordered")


def sign(subject: Subject, case: Case) -> None:
    got = shape(subject, replace(case, x=-case.x))
    _same(case, shape(subject, case), Answer(got.selected, -got.upper, -got.lower), "x is negated")


def repetition(subject: Subject, case: Case) -> None:
    """An answer neither depends on earlier calls nor is overwritten by later ones."""
    returned = _call(subject, case.arguments, case.x.copy())
    first = read_answer(returned, len(case.x))
    shape(subject, replace(case, x=np.abs(case.x[::-1]) + 9 * case.rule.values["sigma"]))
    if first_difference(read_answer(returned, len(case.x)), first, 0) is not None:
        raise Fault("a later call changed the arrays that it had returned")
    _same(case, first, shape(subject, case), "the call is repeated")


def untouched(subject: Subject, case: Case) -> None:
    x, arguments = case.x.copy(), case.arguments
    _call(subject, arguments, x)
    if not np.array_equal(x, case.x):
        raise Fault("it changed the caller's x")
    if case.support is not None and not np.array_equal(arguments["support"], case.support):
        raise Fault("it changed the caller's support")


def _same(case: Case, before: Answer, after: Answer, change: str) -> None:
    assert case.margin
    index = first_difference(after, before, case.allowed(case.margin))
    if index is not None:
        raise Fault(
            f"entry {index}, x = {float(case.x[index])!r}, is {entry(before, index)}\n"
            f"but when {change} it amounts to {entry(after, index)}"
        )


PROPERTIES: dict[str, Property] = {
    "shape": shape,
    "agreement": agreement,
    "scaling": scaling,
    "permutation": permutation,
    "sign": sign,
    "repetition": repetition,
    "untouched": untouched,
    # Last, because a program may refuse such a case by stopping.
    "below-cutoff": agreement,
}
