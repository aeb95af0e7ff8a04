"""The options that say where a command's tasks run."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def worker_options(command: Command) -> Command:
    """Add `workers` and `scheduler`, to be passed on to `parallel_map`."""
    workers = click.option(
        "--workers",
        type=click.IntRange(min=1),
        metavar="N",
        help="Local processes to use.  [default: one a core]",
    )
    scheduler = click.option(
        "--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler."
    )
    return workers(scheduler(command))
