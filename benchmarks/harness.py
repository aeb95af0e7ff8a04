"""Time our work and a peer's in the same run."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

VERISCI = str(Path(sys.executable).with_name("verisci"))


@dataclass(frozen=True)
class Comparison:
    """Seconds for one task. `target` is the least ratio aimed for; `remark` holds other figures."""

    task: str
    peer: str
    ours: float
    theirs: float
    target: float | None = None
    remark: str = ""

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


@dataclass(frozen=True)
class Finding:
    """A measured figure that is not a ratio of times, such as a share of claims decided."""

    task: str
    result: str
    target: str = ""
    met: bool = True


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The least wall time of several runs, which is the least disturbed by other load."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def command_time(*arguments: object, repeats: int = 3) -> float:
    """The same for a whole command, start-up included."""
    words = [str(argument) for argument in arguments]
    return best_time(lambda: subprocess.run(words, check=True, capture_output=True), repeats)


def input_file(variable: str) -> Path | None:
    """A file that is not part of the repository, named by an environment variable."""
    return Path(os.environ[variable]) if os.environ.get(variable) else None
