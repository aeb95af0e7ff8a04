"""The audit of Ning and Cheng's paper: its results in order, then the steps of their proofs."""

import re
from collections import ChainMap
from importlib import import_module
from pkgutil import iter_modules

import proofs_check
from proofs_check.exact import EXACT
from proofs_check.figures import figures
from proofs_check.setting import EXAMPLE
from verisci import operating_catalogue
from verisci.audit import Paper, Result

STATEMENTS = [
    "section_1",
    "theorem_1",
    "corollary_2",
    "theorem_3",
    "remark_1",
    "theorem_4",
    "section_2",
    "corollary_5",
    "remark_2",
    "theorem_6",
    "corollary_7",
    "corollary_8",
    "remark_3",
    "remark_4",
    "section_4",
    "theorem_9",
    "section_6",
    "section_6_sizes",
    "theorem_10",
    "theorem_11",
    "theorem_12",
    "appendix_a",
    "corollary_13",
    "lemma_14",
    "lemma_15",
    "lemma_16",
    "proposition_17",
    "theorem_18",
    "proposition_19",
    "theorem_20",
    "lemma_21",
]


def _numerically(name: str) -> list[str]:
    return [part.zfill(4) for part in re.split(r"(\d+)", name)]


def _results(names: list[str]) -> list[Result]:
    modules = [import_module(f"proofs_check.{name}") for name in names]
    return [
        item for module in modules for item in vars(module).values() if isinstance(item, Result)
    ]


_FILES = [module.name for module in iter_modules(proofs_check.__path__)]
PROOFS = sorted((name for name in _FILES if name.startswith("proof_")), key=_numerically)
_SHOWN = {"d": "d", "s": "s", r"\alpha": "alpha", r"\alpha'": "alpha_prime", r"\delta": "delta"}

paper = Paper(
    "Sparse confidence sets for normal mean models",
    _results([*STATEMENTS, *PROOFS, "beyond"]),
    citation="Yang Ning and Guang Cheng, Information and Inference, 2023.",
    preface="We checked a transcription of the paper, not the printed article, so a fault may be "
    r"the transcription's. $\widehat{M}$ is its finite-sample set (2.8) and $\bar{M}$ its "
    "asymptotic one (2.14). “The paper's sizes” are those of its Section 6: "
    + ", ".join(f"${name} = {EXAMPLE[key]}$" for name, key in _SHOWN.items())
    + ".",
    formulas=ChainMap(EXACT, operating_catalogue),  # type: ignore[arg-type]
    figures=figures,
)
