"""The sampler as a Hypothesis strategy. Import this only where Hypothesis is wanted."""

from collections.abc import Callable
from typing import TypeVar

from hypothesis import reject
from hypothesis import strategies as st

from verisci.numeric.sampler import Choose, Sampler
from verisci.symbolic.tree import Expr

T = TypeVar("T")


def strategy_of(make: Callable[[Choose], T | None]) -> st.SearchStrategy[T]:
    """Let Hypothesis make the choices. A result of None is rejected."""

    @st.composite
    def made(draw: st.DrawFn) -> T:
        result = make(lambda count: draw(st.integers(0, count - 1)))
        if result is None:
            reject()
        return result

    return made()


def point_strategy(sampler: Sampler) -> st.SearchStrategy[dict[str, Expr]]:
    """Points that shrink toward round numbers and defaults."""
    return strategy_of(sampler.draw)
