"""A progress bar on standard error, for a person at a terminal who has begun to wait."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

PATIENCE_SECONDS = 0.5
REDRAW_SECONDS = 0.1


def track(
    items: Iterable[T],
    description: str,
    total: float | None = None,
    *,
    size: Callable[[T], float] = lambda _: 1,
    printing: bool = False,
) -> Iterator[T]:
    """Yield the items, each of which counts for its `size` towards `total`.

    Set `printing` if the loop prints to standard output: on a terminal, that is progress enough.
    """
    if not (sys.stderr and sys.stderr.isatty()) or (printing and sys.stdout.isatty()):
        yield from items
        return
    if total is None and isinstance(items, Sized):
        total = len(items)
    bar, done, due = None, 0.0, time.monotonic() + PATIENCE_SECONDS
    try:
        for item in items:
            done += size(item)
            if time.monotonic() >= due:
                bar = bar or _started_bar(description, total)
                bar.update(bar.task_ids[0], completed=done, refresh=True)
                due = time.monotonic() + REDRAW_SECONDS
            yield item
    finally:
        if bar:
            bar.stop()


def _started_bar(description: str, total: float | None) -> Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        # A drawing thread would rule out forking workers.
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(description, total=total)
    bar.start()
    return bar
