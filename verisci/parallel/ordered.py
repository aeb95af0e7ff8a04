"""An ordered, streaming map over any of the places where tasks can run."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from numbers import Integral
from typing import TypeVar

from verisci.errors import InputError
from verisci.parallel import serve
from verisci.parallel.pool import Pool, call_with_limit

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_WORKERS = 1024


def default_workers() -> int:
    """The cores that this process may use; 1 inside a worker, whose siblings have the rest."""
    if serve.is_worker:
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
    on_failure: Callable[[Item, Exception], Result] | None = None,
    ahead: int = 4,
) -> Generator[Result, None, None]:
    """Yield `function(item)` for each item, in order.

    Tasks run on `executor`, on the Dask cluster at `scheduler`, or on `workers` local processes
    (by default one a core). With one worker or one item, and no `timeout`, they run in this
    process. At most `ahead` items a worker are read before their results are taken.

    A task is stopped after `timeout` seconds, whatever it is doing. The first task to raise, time
    out (TaskTimedOut) or kill its process (TaskCrashed) ends the map, unless `on_failure` is given:
    it is called here with the item and the error, and its result stands for the task's.
    Closing the generator stops the work.
    """
    if workers is not None and not (isinstance(workers, Integral) and 1 <= workers <= MAX_WORKERS):
        raise InputError(f"workers must be a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
    if scheduler is not None and executor is not None:
        raise InputError("give a scheduler or an executor, not both")
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError("executor must be a concurrent.futures.Executor")
    width = int(workers or default_workers())
    items = iter(items)
    with ExitStack() as stack:
        task = function if timeout is None else partial(call_with_limit, timeout, function)
        if scheduler is not None:
            from verisci.parallel.cluster import dask_executor

            executor, width = stack.enter_context(dask_executor(scheduler))
        elif executor is not None:
            width = max(width, getattr(executor, "_max_workers", 1))
        else:
            first = list(islice(items, width))
            items, width = chain(first, items), len(first)
            if width > 1 or (width and timeout is not None):
                # The processes start before the threads that wait on them, so they can be forked.
                pool = Pool(width)
                executor = stack.enter_context(ThreadPoolExecutor(width))
                stack.callback(pool.close)
                task = partial(pool.call, timeout, function)

        outcomes: Generator[tuple[Item, Callable[[], Result]], None, None]
        if executor is None:
            outcomes = ((item, partial(task, item)) for item in items)
        else:
            outcomes = _submitted(executor, task, items, ahead * width)
            stack.callback(outcomes.close)
        for item, outcome in outcomes:
            try:
                result = outcome()
            except Exception as error:
                if on_failure is None or isinstance(error, BrokenExecutor | CancelledError):
                    raise
                result = on_failure(item, error)
            yield result


def _submitted(
    executor: Executor, task: Callable[[Item], Result], items: Iterator[Item], window: int
) -> Generator[tuple[Item, Callable[[], Result]], None, None]:
    pending: deque[tuple[Item, Future[Result]]] = deque()
    try:
        while True:
            for item in islice(items, window - len(pending)):
                pending.append((item, executor.submit(task, item)))
            if not pending:
                return
            yield pending[0][0], pending[0][1].result
            pending.popleft()
    finally:
        for _, future in pending:
            future.cancel()
