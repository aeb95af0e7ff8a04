"""Hypotheses as they are written on a result, a claim or a piece of evidence."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from verisci.errors import InputError, excerpt, suggestion
from verisci.symbolic.tokens import NAME


class Assuming(TypedDict, total=False):
    """`over` gives ranges, `given` conditions, `let` values, and `at` the point of interest."""

    over: str | Iterable[str]
    given: str | Iterable[str]
    let: Mapping[str, Any]
    at: Mapping[str, Any]


@dataclass(frozen=True)
class Hypotheses:
    over: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    let: Mapping[str, Any] = field(default_factory=dict)
    at: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, written: Assuming) -> "Hypotheses":
        for key in written:
            if key not in Assuming.__annotations__:
                hint = suggestion(key, [*Assuming.__annotations__, "expect", "checks", "repair"])
                raise InputError(f"there is no argument {key}{hint}")
        return cls(
            texts("the ranges", written.get("over", ())),
            texts("given", written.get("given", ())),
            assignments("let", written.get("let", {})),
            assignments("at", written.get("at", {})),
        )


def text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{what} must be text, not {excerpt(repr(value))}")
    return value


def texts(what: str, value: object) -> tuple[str, ...]:
    """One text may stand for a list of one."""
    several = isinstance(value, Iterable) and not isinstance(value, str | Mapping)
    return tuple(text(what, item) for item in (value if several else [value]))  # type: ignore[attr-defined]


def assignments(what: str, value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{what} must map names to values, not be {excerpt(repr(value))}")
    for name in value:
        if not isinstance(name, str) or not NAME.fullmatch(name):
            raise InputError(f"{excerpt(repr(name))} in {what} is not a name")
    return dict(value)


def count(what: str, value: object) -> int:
    if not isinstance(value, int) or not 1 <= value <= 1_000_000:
        raise InputError(f"{what} must be a whole number from 1 to 1,000,000")
    return value
