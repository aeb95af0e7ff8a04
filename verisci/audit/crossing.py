"""The least round number from which a condition holds, by a scan and a bisection."""

from collections.abc import Callable, Sequence
from fractions import Fraction

_SMALLEST_DECADE = -12


def least_from(
    holds: Callable[[Fraction], bool], scan: Sequence[Fraction], digits: int, *, whole: bool = False
) -> Fraction | None:
    """The start of the last run of the rising `scan` on which the condition holds.

    It is refined to `digits` significant digits. None if the condition fails at the end.
    """
    good = None
    for bad in reversed(scan):
        if not holds(bad):
            break
        good = bad
    if good is None or good == scan[0]:
        return good
    low, high = _rank(bad, digits), _rank(good, digits) + 1
    while high - low > 1:
        middle = (low + high) // 2
        value = _ranked(middle, digits)
        value = Fraction(-(-value // 1)) if whole else value
        if value >= good or (value > bad and holds(value)):
            high, good = middle, min(good, value)
        else:
            low = middle
    return good


def _ranked(rank: int, digits: int) -> Fraction:
    """The numbers of so many digits, counted outwards from 0."""
    if rank <= 0:
        return -_ranked(-rank, digits) if rank else Fraction(0)
    least = 10 ** (digits - 1)
    decade, place = divmod(rank - 1, 9 * least)
    return Fraction((least + place) * 10**decade, least * 10**-_SMALLEST_DECADE)


def _rank(value: Fraction, digits: int) -> int:
    """The highest rank whose number is at most the value."""
    reach = 1
    while _ranked(reach, digits) <= abs(value):
        reach *= 2
    low, high = -reach, reach
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if _ranked(middle, digits) <= value else (low, middle)
    return low
