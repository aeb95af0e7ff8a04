"""Run independent tasks on local processes, on a Dask cluster or on any executor."""

from verisci.parallel.ordered import default_workers, parallel_map
from verisci.parallel.pool import call_with_limit
from verisci.parallel.process import TaskCrashed, TaskTimedOut

__all__ = ["TaskCrashed", "TaskTimedOut", "call_with_limit", "default_workers", "parallel_map"]
