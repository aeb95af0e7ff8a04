"""Call a user's function with the parameters that it takes."""

import inspect
import numbers
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np

from verisci.errors import InputError, excerpt

_Kind = inspect.Parameter


class Mismatch(AssertionError):
    """An implementation failed a check. `case` holds the smallest failing input found."""

    def __init__(self, message: str, case: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.case = dict(case or {})


class Subject:
    """The function under test. The first `leading` arguments go by position, the rest by name."""

    def __init__(self, function: Callable[..., Any], offered: Collection[str], leading: int = 0):
        if not callable(function):
            raise InputError(f"expected the function to test, not {excerpt(repr(function))}")
        inner = getattr(function, "func", function)
        self.function, self.name = function, getattr(inner, "__name__", "the function")
        if self.name == "<lambda>":
            self.name = "the function"
        try:
            declared = list(inspect.signature(function).parameters.values())[leading:]
        except (TypeError, ValueError):
            declared = None
        self.positional = declared is None or _takes_positions(declared, offered, leading)
        self.takes = tuple(offered)
        if declared is None or self.positional:
            return
        named = [p for p in declared if p.kind not in (_Kind.VAR_KEYWORD, _Kind.VAR_POSITIONAL)]
        if extra := [p.name for p in named if p.default is p.empty and p.name not in offered]:
            raise InputError(
                f"{self.name} needs {', '.join(extra)}, but it is called with "
                f"{', '.join(offered)}; rename its parameters, or wrap it in a lambda"
            )
        if not any(p.kind is _Kind.VAR_KEYWORD for p in declared):
            self.takes = tuple(name for name in offered if name in {p.name for p in named})

    def __call__(self, values: Mapping[str, Any], *leading: Any) -> Any:
        taken = {name: values[name] for name in self.takes}
        with np.errstate(all="ignore"):
            if self.positional:
                return self.function(*leading, *taken.values())
            return self.function(*leading, **taken)


def _takes_positions(declared: list[_Kind], offered: Collection[str], leading: int) -> bool:
    if leading or not declared or not offered:
        return False
    first = declared[0]
    if first.kind is _Kind.POSITIONAL_OR_KEYWORD:
        return len(offered) == 1 and not any(p.name in offered for p in declared)
    by_name = any(p.kind is _Kind.VAR_KEYWORD for p in declared)
    return first.kind is _Kind.POSITIONAL_ONLY or (
        first.kind is _Kind.VAR_POSITIONAL and not by_name
    )


def described(error: BaseException) -> str:
    return excerpt(f"{type(error).__name__}: {error}", 300)


def assignments(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def at_least(least: int, **counts: Any) -> None:
    for name, count in counts.items():
        if isinstance(count, bool) or not isinstance(count, int | np.integer) or count < least:
            raise InputError(f"{name} must be a whole number from {least} up, not {count!r}")


def in_unit_interval(**levels: Any) -> None:
    for name, level in levels.items():
        if not isinstance(level, numbers.Real) or not 0 < float(level) < 1:
            raise InputError(f"{name} must lie between 0 and 1, not {excerpt(repr(level))}")
