"""The columns of a file that hold the estimates, their errors and their labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from verisci.errors import InputError, excerpt, suggestion

if TYPE_CHECKING:
    import polars as pl

    from verisci.datafile import DataFile

Choice = str | int | None


@dataclass(frozen=True)
class Observations:
    """The rows that have values. `places` counts from 0 among all rows, and indexes `labels`."""

    estimates: NDArray[np.float64]
    errors: NDArray[np.float64] | None
    scores: NDArray[np.float64]
    places: NDArray[np.intp]
    labels: pl.Series | None
    dropped: int
    column: str
    se: str | None


def observations(file: DataFile, column: Choice, se: Choice, label: Choice) -> Observations:
    of_errors, of_labels = _find(file, se, "--se"), _find(file, label, "--label")
    of_estimates = _find(file, column, "--column")
    if of_estimates is None:
        of_estimates = _only_numeric(file, (of_errors, of_labels))
    if of_estimates == of_errors:
        raise InputError("--column and --se name the same column")
    if of_labels is None:
        others = (i for i in range(len(file.names)) if i not in (of_estimates, of_errors))
        of_labels = next((i for i in others if _could_label(file, i)), None)
    chosen = [i for i in (of_estimates, of_errors, of_labels) if i is not None]
    lone = file.lone_floats() if len(chosen) == 1 else None
    loaded = file.load(chosen) if lone is None or lone.is_empty() else [lone]
    cells = dict(zip(chosen, loaded, strict=True))

    estimates = file.floats(of_estimates, cells[of_estimates])
    if column is None and _counts_rows(estimates):
        raise InputError(
            f"the only numeric column, {file.title(of_estimates)}, counts the rows; "
            "choose the estimates with --column"
        )
    errors = None if of_errors is None else file.floats(of_errors, cells[of_errors])
    missing = np.isnan(estimates) if errors is None else np.isnan(estimates) | np.isnan(errors)
    places = np.flatnonzero(~missing)
    if not places.size:
        needs = "an estimate" if errors is None else "both an estimate and a standard error"
        raise InputError(f"no row of {file.source} has {needs}")
    kept = places if places.size < missing.size else slice(None)
    scores = estimates = estimates[kept]
    if errors is not None and of_errors is not None:
        errors = errors[kept]
        scores = _standardised(estimates, errors, places, file.title(of_errors))
    return Observations(
        estimates,
        errors,
        scores,
        places,
        None if of_labels is None else cells[of_labels],
        missing.size - places.size,
        file.title(of_estimates),
        None if of_errors is None else file.title(of_errors),
    )


def _standardised(
    estimates: NDArray[np.float64], errors: NDArray[np.float64], places: NDArray[np.intp], name: str
) -> NDArray[np.float64]:
    with np.errstate(all="ignore"):
        scores = estimates / errors
    for i in np.flatnonzero((errors <= 0) | np.isinf(scores))[:1]:
        cause = "must be above 0" if errors[i] <= 0 else "is too small to divide by"
        raise InputError(
            f"row {places[i] + 1}, column {name}: the standard error {errors[i]:g} {cause}; "
            "correct it, or write NA"
        )
    return scores


def _find(file: DataFile, choice: Choice, option: str) -> int | None:
    """By name, then by name in any letter case, then by position from 1."""
    if choice is None:
        return None
    name = str(choice).strip()
    found = [i for i, other in enumerate(file.names) if other == name]
    found = found or [
        i for i, other in enumerate(file.names) if other.casefold() == name.casefold()
    ]
    if len(found) > 1:
        positions = " or ".join(str(i + 1) for i in found)
        raise InputError(f"several columns are named {excerpt(name)}; give {option} {positions}")
    if found:
        return found[0]
    positions_by_text = {str(i + 1): i for i in range(len(file.names))}
    if name in positions_by_text:
        return positions_by_text[name]
    titles = [file.title(i) for i in range(len(file.names))]
    hint = suggestion(name, titles) or f"; its columns are {excerpt(', '.join(titles), 300)}"
    if not file.has_header:
        hint = f"; it has no header, so give {option} a position from 1 to {len(titles)}"
    raise InputError(f"{file.source} has no column {excerpt(name)!r}{hint}")


def _only_numeric(file: DataFile, taken: tuple[int | None, ...]) -> int:
    free = [i for i in range(len(file.names)) if i not in taken]
    found = [i for i in free if i in file.numeric and not file.has_row_names(i)] or free
    if len(found) == 1:
        return found[0]
    titles = excerpt(", ".join(map(file.title, found)), 300)
    if not set(found) & set(file.numeric):
        raise InputError(f"{file.source} has no column of numbers among {titles or 'the others'}")
    cure = "choose one with --column" + ("" if file.has_header else ", or put one score on a line")
    raise InputError(f"{file.source} has several numeric columns: {titles}; {cure}")


def _could_label(file: DataFile, column: int) -> bool:
    return file.has_row_names(column) or column in file.textual


def _counts_rows(values: NDArray[np.float64]) -> bool:
    return len(values) > 4 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
