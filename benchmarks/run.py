"""Run the benchmarks and print each ratio to its peer: python -m benchmarks.run [AREA…]"""

import pkgutil
import sys
from collections.abc import Iterator
from importlib import import_module

import benchmarks
from benchmarks.harness import Comparison, Finding


def measure(areas: list[str]) -> Iterator[Comparison | Finding]:
    for area in areas or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]:
        module = import_module(f"benchmarks.{area}")
        if hasattr(module, "comparisons"):
            yield from module.comparisons()


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:,.{2 if seconds < 10 * size else 0}f} {unit}"
    return f"{seconds * 1e6:.0f} µs"


def comparison_row(c: Comparison) -> str:
    target = (
        "" if c.target is None else f"{c.target:.3g}×{'' if c.ratio >= c.target else ', missed'}"
    )
    task = f"{c.task}; {c.remark}" if c.remark else c.task
    ratio = f"{c.ratio:,.{1 if c.ratio < 100 else 0}f}×"
    return f"| {task} | {duration(c.ours)} | {c.peer} | {duration(c.theirs)} | {ratio} | {target} |"


def main(areas: list[str]) -> None:
    print("| Task | verisci | Peer | Peer's time | Ratio | Target |\n|---|--:|---|--:|--:|---|")
    findings = []
    for result in measure(areas):
        if isinstance(result, Comparison):
            print(comparison_row(result), flush=True)
        else:
            findings.append(result)
    if findings:
        print("\n| Measure | Result | Target |\n|---|---|---|")
    for f in findings:
        print(f"| {f.task} | {f.result} | {f.target}{'' if f.met else ', missed'} |")


if __name__ == "__main__":
    main(sys.argv[1:])
