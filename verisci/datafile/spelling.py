"""How files spell numbers and missing values."""

import re
from collections.abc import Iterable

MISSING = frozenset(["", ".", "na", "#na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none"])
PADDING = ' \t\r\u00a0"'

# Generous, so that a badly written number is an error in its row and is not taken for a heading.
_NUMBER_LIKE = re.compile(
    r"[<>(]? ?[-+−–]?[$€£]? ?"
    r"(?:[.,]?\d+(?:[.,．]\d+|['_\s]\d{3})*\.?(?:[ed][-+−]?\d+)?|inf(?:inity)?)"
    r"(?:[/^][-\d.]+)? ?[%)*$€£-]*",
    re.IGNORECASE,
)
_MARKED = re.compile(r"[-+−]?[0-9]*([.,])[0-9]+(?:[eE][-+−]?[0-9]+)?")
COULD_BE_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    return _NUMBER_LIKE.fullmatch(cell) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that are certainly used before decimals: 0,5 shows one, and 1,234 does not."""
    found = (_MARKED.fullmatch(cell) for cell in cells if not COULD_BE_THOUSANDS.fullmatch(cell))
    return {match[1] for match in found if match}
