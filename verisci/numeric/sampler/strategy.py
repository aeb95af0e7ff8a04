"""The sampler as a Hypothesis strategy. Import this only where Hypothesis is wanted."""

from collections.abc import Callable
from itertools import chain, islice

from hypothesis import reject
from hypothesis import strategies as st

from verisci.numeric.sampler import Sampler
from verisci.symbolic.tree import Expr

_BYTES_A_VARIABLE = 14
_TRIES = 4


def point_strategy(
    sampler: Sampler, accept: Callable[[dict[str, Expr]], bool] = lambda _: True
) -> st.SearchStrategy[dict[str, Expr]]:
    """Points that shrink toward round numbers and defaults."""
    # The choices come from one block of bytes. Given many integers, Hypothesis would spend five
    # examples in six on copying one over another, which mostly repeats a point.
    size = 1 + _BYTES_A_VARIABLE * len(sampler.names)
    blocks = st.binary(min_size=size, max_size=size)

    @st.composite
    def points(draw: st.DrawFn) -> dict[str, Expr]:
        stream = chain.from_iterable(iter(lambda: draw(blocks), None))

        def choose(count: int) -> int:
            length = (count.bit_length() + 7) // 8
            return int.from_bytes(islice(stream, length)) * count >> 8 * length

        for _ in range(_TRIES):
            point = sampler.draw(choose)
            if point is not None and accept(point):
                return point
        return reject()

    return points()
