"""An executor on a Dask cluster."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from verisci.errors import InputError, excerpt

CONNECT_SECONDS = 5
WORKER_SECONDS = 30
_LOGGERS = ("distributed", "distributed.client")


@contextmanager
def dask_executor(address: str) -> Iterator[tuple[Executor, int]]:
    """The executor of the scheduler at an address, and how many tasks it can run at once."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask; run: pip install 'verisci[dask]'") from None
    place = f"the Dask scheduler at {excerpt(address)}"
    if not address.strip():
        raise InputError("the scheduler's address is empty; write it as tcp://HOST:PORT")
    # Dask logs a traceback for each fault that is reported here in a line.
    levels = {log: log.level for log in map(logging.getLogger, _LOGGERS)}
    for log in levels:
        log.setLevel(logging.CRITICAL)
    try:
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise InputError(
                f"cannot reach {place}; start one with `dask scheduler` and give its tcp://HOST:PORT"
            ) from None
        with client:
            try:
                client.wait_for_workers(1, timeout=WORKER_SECONDS)
            except TimeoutError:
                raise InputError(f"{place} has no workers; start some with `dask worker`") from None
            try:
                yield client.get_executor(pure=False), sum(client.nthreads().values())
            except Exception as error:
                if isinstance(error, CancelledError) or client.status != "running":
                    raise InputError(f"lost the connection to {place}") from None
                raise
    finally:
        for log, level in levels.items():
            log.setLevel(level)
