"""The audit of Ning and Cheng's paper: its results in order, then the steps of their proofs."""

import re
from importlib import import_module
from pkgutil import iter_modules

import proofs_check
from verisci.audit import Paper, Result
from verisci.formulas import catalogue

STATEMENTS = ["lemma_16"]


def _numerically(name: str) -> list[str]:
    return [part.zfill(4) for part in re.split(r"(\d+)", name)]


def _results(names: list[str]) -> list[Result]:
    modules = [import_module(f"proofs_check.{name}") for name in names]
    return [
        item for module in modules for item in vars(module).values() if isinstance(item, Result)
    ]


_FILES = [module.name for module in iter_modules(proofs_check.__path__)]
PROOFS = sorted((name for name in _FILES if name.startswith("proof_")), key=_numerically)

paper = Paper(
    "Sparse confidence sets for normal mean models",
    _results([*STATEMENTS, *PROOFS]),
    citation="Yang Ning and Guang Cheng, Information and Inference, 2023.",
    formulas=catalogue,
)
