"""What a short command costs, against importing sympy and nothing more."""

import sys
from collections.abc import Iterator

from benchmarks.harness import VERISCI, Comparison, command_time


def comparisons() -> Iterator[Comparison]:
    sympy = command_time(sys.executable, "-c", "import sympy", repeats=9)
    for task, command, target in (
        ("import verisci", (sys.executable, "-c", "import verisci"), 1),
        ("verisci --help", (VERISCI, "--help"), 1),
        ("verisci eval 'Phi(-40)'", (VERISCI, "eval", "Phi(-40)"), None),
        ("verisci eval kappa_star s=100", (VERISCI, "eval", "kappa_star", "s=100"), 0.5),
    ):
        ours = command_time(*command, repeats=9)
        yield Comparison(f"`{task}`", "`import sympy`", ours, sympy, target)
