"""The full audit of the paper, as one command on two cores."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import VERISCI, Finding, command_time

LIMIT_SECONDS = 60


def comparisons() -> Iterator[Finding]:
    with TemporaryDirectory() as folder:
        seconds = command_time(VERISCI, "audit", "--out", folder, "--workers", 2, repeats=1)
        claims = json.loads(Path(folder, "audit.json").read_text("utf-8"))["claims"]
    task = f"`verisci audit` on two workers: {len(claims)} claims, figures and reports"
    yield Finding(task, f"{seconds:.0f} s", f"under {LIMIT_SECONDS} s", seconds < LIMIT_SECONDS)
