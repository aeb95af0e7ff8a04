"""A column of text as numbers. `mark` is its decimal mark, or None if that is in doubt."""

import re
from typing import NoReturn

import numpy as np
import polars as pl
from numpy.typing import NDArray

from verisci.datafile.spelling import COULD_BE_THOUSANDS, MISSING, PADDING
from verisci.errors import InputError, excerpt

_SPACED_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}(\s[0-9]{3})+([.,][0-9]+)?$"
# A comma after a parenthesis belongs to an expression.
_FOREIGN_MARK = {".": "^[^(]*,", ",": r"\.", None: "^[^(]*[.,]"}


def number_texts(cells: pl.Series, mark: str | None, title: str) -> pl.Series:
    """The cells with decimal points and ASCII signs; null where a value is missing."""
    texts, foreign = _tidied(cells.cast(pl.String), mark)
    for row in foreign.arg_true()[:1]:
        _refuse(cells, row, mark, title)
    return texts


def floats(cells: pl.Series, mark: str | None, title: str) -> NDArray[np.float64]:
    """Finite numbers, with NaN where a value is missing."""
    is_text, plain = cells.dtype == pl.String, cells
    if is_text and mark != ".":
        plain = cells.set(cells.str.contains(".", literal=True).fill_null(False), None)
        plain = plain.str.replace(",", ".", literal=True) if mark else plain
    values = plain.cast(pl.Float64, strict=False).to_numpy()
    odd = np.flatnonzero(~np.isfinite(values))
    if odd.size:
        # Only the few cells that are not plain numbers get a closer look.
        texts, foreign = _tidied(cells.gather(odd).cast(pl.String), mark)
        mended = texts.cast(pl.Float64, strict=False)
        bad = foreign | (texts.is_not_null() & ~mended.is_finite().fill_null(False))
        for place in bad.arg_true()[:1]:
            _refuse(cells, int(odd[place]), mark, title)
        values = np.require(values, requirements="W")
        values[odd] = mended.to_numpy()
    return values


def _tidied(cells: pl.Series, mark: str | None) -> tuple[pl.Series, pl.Series]:
    """The texts in plain spelling, and which of them have a mark that they should not."""
    texts = cells.str.strip_chars(PADDING).str.replace_all("−", "-", literal=True)
    texts = texts.set(texts.str.to_lowercase().is_in(MISSING).fill_null(False), None)
    texts = _without(texts, r"\s", _SPACED_THOUSANDS)
    if mark:
        # Thousands are certain where there are two groups of them, or decimals too.
        group = "[,]" if mark == "." else "[.]"
        three = group + "[0-9]{3}"
        texts = _without(
            texts, group, f"^[-+]?[1-9][0-9]{{0,2}}({three})+({three}|[{mark}][0-9]+)$"
        )
    foreign = texts.str.contains(_FOREIGN_MARK[mark]).fill_null(False)
    return texts.str.replace_all(",", ".", literal=True) if mark == "," else texts, foreign


def _without(texts: pl.Series, sign: str, pattern: str) -> pl.Series:
    """The texts, with the sign taken out of those that match the pattern."""
    found = texts.str.contains(pattern).fill_null(False)
    return texts.str.replace_all(sign, "").zip_with(found, texts) if found.any() else texts


def _refuse(cells: pl.Series, place: int, mark: str | None, title: str) -> NoReturn:
    cell = str(cells[place]).strip(PADDING)
    cause = "is not a number; correct it, or write NA"
    if COULD_BE_THOUSANDS.fullmatch(cell):
        cause = "could have decimals or thousands; save the file with no thousands separators"
        cause += "" if mark else ", and with commas between cells and decimal points"
    elif re.fullmatch(r"[-+−]?[0-9]*[.,][0-9]+", cell):
        cause = f"does not match the column's decimal {'commas' if mark == ',' else 'points'}"
    elif re.fullmatch(r"[-+]?(inf(inity)?|[0-9.]+e[-+]?[0-9]+)", cell, re.IGNORECASE):
        cause = "is not a finite number within the range of float64"
    raise InputError(f"row {place + 1}, column {title}: {excerpt(cell, 40)!r} {cause}")
