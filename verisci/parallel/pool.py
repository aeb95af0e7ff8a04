"""Local worker processes, reused from task to task and replaced when they die."""

import atexit
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from verisci.parallel.process import TaskCrashed, Worker

T = TypeVar("T")


class Pool:
    """Gives each calling thread an idle worker, and starts one if there is none."""

    def __init__(self, ready: int = 0) -> None:
        self._idle = [Worker() for _ in range(ready)]
        self._all = set(self._idle)
        self._lock = threading.Lock()
        self._closed = False

    def call(self, limit: float | None, function: Callable[..., T], *arguments: Any) -> T:
        worker = self._take()
        try:
            return worker.call(function, arguments, limit)
        finally:
            self._idle.append(worker)

    def _take(self) -> Worker:
        with self._lock:
            if self._closed:
                raise TaskCrashed("the workers were stopped")
            while self._idle:
                worker = self._idle.pop()
                if worker.alive:
                    return worker
                worker.close()
                self._all.remove(worker)
            self._all.add(worker := Worker())
            return worker

    def close(self) -> None:
        """End every worker at once, busy or not."""
        with self._lock:
            self._closed = True
        for worker in self._all:
            worker.kill()
        # A busy worker's pipes are closed by the thread that reads them.
        for worker in list(self._idle):
            worker.close()

    def disown(self) -> None:
        for worker in self._all:
            with suppress(OSError):
                worker.disown()


_kept = Pool()
_inherited: list[Pool] = []


def call_with_limit(seconds: float | None, function: Callable[..., T], *arguments: Any) -> T:
    """Call a function in another process, and raise TaskTimedOut if it runs for longer.

    The process is kept for the next call, and ends with this one.
    """
    return _kept.call(seconds, function, *arguments)


def _start_afresh() -> None:
    """A forked child must not share its parent's workers, nor finalise them."""
    global _kept
    _kept.disown()
    _inherited.append(_kept)
    _kept = Pool()


atexit.register(lambda: _kept.close())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
