"""Count and bound the work that the algebra does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, TypeVar, cast

from verisci.errors import UndecidedError

F = TypeVar("F", bound=Callable[..., Any])


class AlgebraError(UndecidedError):
    """The result would be too large, has no value, or is beyond these rules."""


# Told the number of terms in each form made. It may raise, to stop the work.
meter: ContextVar[Callable[[int], None]] = ContextVar("meter", default=lambda _: None)
_caches: list[Any] = []


def remembered(function: F) -> F:
    _caches.append(lru_cache(maxsize=1 << 13)(function))
    return cast(F, _caches[-1])


@contextmanager
def metered(count: Callable[[int], None], *, afresh: bool = False) -> Iterator[None]:
    """With `afresh`, earlier results are forgotten, so that the count depends on the task alone."""
    for cache in _caches if afresh else ():
        cache.cache_clear()
    token = meter.set(count)
    try:
        yield
    finally:
        meter.reset(token)


def at_most(limit: int) -> Callable[[int], None]:
    """A meter that stops the work after about so many terms."""

    def count(terms: int) -> None:
        nonlocal limit
        limit -= terms + 1
        if limit < 0:
            raise AlgebraError("the algebra is past its limit of work")

    return count
