"""How files spell numbers and missing values."""

import re
from collections.abc import Iterable

from verisci.errors import InputError

MISSING = frozenset(
    ["", ".", "na", "#na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "missing"]
)
PADDING = ' \t\r\u00a0"'

# Generous, so that a badly written number is an error in its row and is not taken for a heading.
_NUMBER_LIKE = re.compile(
    r"[<>(]? ?[-+−–]?[$€£]? ?"
    r"(?:[.,]?[0-9][0-9.,'_ \u00a0\u202f]*(?:[ed][-+−]?[0-9]+)?|inf(?:inity)?)"
    r"(?:[/^][-0-9.]+)? ?[%)*$€£-]*",
    re.IGNORECASE,
)
_MARKED = re.compile(r"[-+−]?[0-9]*([.,])[0-9]+(?:[eE][-+−]?[0-9]+)?")
_COULD_BE_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def is_number(cell: str) -> bool:
    return _NUMBER_LIKE.fullmatch(cell) is not None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that are certainly used before decimals: 0,5 shows one, and 1,234 does not."""
    found = (_MARKED.fullmatch(cell) for cell in cells if not _COULD_BE_THOUSANDS.fullmatch(cell))
    return {match[1] for match in found if match}


def bad_number(row: int, column: str, cell: str, mark: str | None) -> InputError:
    """`mark` is the file's decimal mark, if it shows which."""
    cause = "is not a number; correct it, or write NA"
    if _COULD_BE_THOUSANDS.fullmatch(cell) and mark is None:
        cause = "could have decimals or thousands; save the file with commas between cells, "
        cause += "decimal points and no thousands separators"
    elif re.fullmatch(r"[-+−]?[0-9][0-9.,' \u00a0\u202f]*", cell) and mark == ",":
        cause = "does not match the file's decimal commas; use no points or thousands separators"
    elif re.fullmatch(r"[-+−]?[0-9][0-9.]*[,' \u00a0\u202f][0-9.,' \u00a0\u202f]+", cell):
        cause = "does not match the file's decimal points; use no commas or thousands separators"
    elif re.fullmatch(r"[-+]?(inf(inity)?|[0-9.]+e[-+]?[0-9]+)", cell, re.IGNORECASE):
        cause = "is not a finite number within the range of float64"
    shown = cell if len(cell) < 40 else cell[:37] + "…"
    return InputError(f"row {row}, column {column}: {shown!r} {cause}")
