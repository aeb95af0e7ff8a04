"""Arb's precision and mpmath's caches are global to the process, so one guard serves every use."""

import math
import os
import threading
from types import TracebackType
from typing import Any

from flint import ctx

_lock = threading.RLock()


def _renew_lock() -> None:
    """A forked child must not wait for a thread that exists only in its parent."""
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)


class working_precision:
    """Compute at so many bits, with other threads kept out, and restore the caller's precision."""

    def __init__(self, bits: int, context: Any = ctx) -> None:
        self._bits, self._context = bits, context

    def __enter__(self) -> None:
        _lock.acquire()
        self._saved, self._context.prec = self._context.prec, self._bits

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._context.prec = self._saved
        _lock.release()


def bits_for(digits: int) -> int:
    return math.ceil(digits * math.log2(10))
