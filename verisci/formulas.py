"""The paper's closed forms by name, as in `formulas.kappa_star(s=100)`; `catalogue` holds them."""

from typing import TYPE_CHECKING

from verisci.errors import suggestion as _suggestion
from verisci.sparse.catalogue import catalogue

if TYPE_CHECKING:
    from verisci.numeric.formula import Formula

_repr_markdown_ = catalogue._repr_markdown_


def __getattr__(name: str) -> "Formula":
    if name.startswith("_"):
        raise AttributeError(name)
    if name not in catalogue:
        raise AttributeError(f"there is no formula {name!r}{_suggestion(name, catalogue)}")
    return catalogue[name]


def __dir__() -> list[str]:
    return ["catalogue", *catalogue]
