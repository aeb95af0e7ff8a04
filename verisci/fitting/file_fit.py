"""A set fitted to a file, in the file's own rows and units."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from verisci.errors import InputError, excerpt, suggestion
from verisci.files import FilePath, writing
from verisci.fitting.export import lines
from verisci.fitting.observations import Choice, Observations, observations
from verisci.rows import Column, Output, Rows
from verisci.rows.columns import Batch
from verisci.sparse.catalogue import catalogue
from verisci.sparse.methods import method_named

if TYPE_CHECKING:
    import polars as pl

    from verisci.sparse.fitted import ConfidenceSet

_PARAMETERS = ("s", "snr", "sigma", "alpha", "alpha_prime", "delta", "support")
_ROWS_A_BATCH = 200_000


class ContradictionError(ValueError):
    """The data contradict the assumed s and snr, so there is no set. `record` is for JSON."""

    record: dict[str, Any]


def fit(
    path: FilePath,
    method: str = "hat-ts",
    *,
    column: Choice = None,
    se: Choice = None,
    df: float | None = None,
    label: Choice = None,
    sheet: str | None = None,
    **parameters: Any,
) -> FileFit:
    """Fit a set to a file. Columns go by name, or by position from 1.

    With `se`, `snr` is in standard errors and `df` is needed: `math.inf` if they are known.
    `parameters` are those of `confidence_set`; `support` lists rows, counted from 1.
    """
    from verisci.datafile import read_file

    _check_request(method, se, df, parameters)
    # A pipe may keep us waiting, and only this thread can be interrupted.
    piped = None if os.path.isfile(path) and path != "-" else read_file(path, sheet)
    # The reader's threads work while the formulas load.
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(
            lambda: observations(piped or read_file(path, sheet), column, se, label)
        )
        from verisci.sparse.contradiction import contradiction
        from verisci.sparse.sets import confidence_set

        catalogue.get("u_hat")
        data = reading.result()
    if parameters.get("support") is not None:
        parameters["support"] = _support(parameters["support"], data.places)
    made = confidence_set(data.scores, method, df=math.inf if df is None else df, **parameters)
    result = FileFit(data, made)
    if reason := contradiction(made, data.scores, result.sigma):
        error = ContradictionError(
            f"The data contradict the assumptions, so there is no set: {reason}.\n"
            "Real studies often have weak signals; --method bonferroni-ts needs no s or snr."
        )
        error.record = {"method": made.method, "d": result.d, "dropped": result.dropped}
        error.record |= {"contradiction": reason, "selected": None}
        raise error
    return result


def _check_request(method: str, se: Choice, df: float | None, parameters: dict[str, Any]) -> None:
    for name in parameters.keys() - _PARAMETERS:
        hint = suggestion(name, _PARAMETERS) or f"; it takes {', '.join(_PARAMETERS)}"
        hint = "; d is the number of rows with values" if name == "d" else hint
        raise InputError(f"fit has no parameter {excerpt(name)}{hint}")
    if se is not None and df is None:
        raise InputError(
            "--se needs --df: the standard errors' degrees of freedom, "
            "or inf if they are known or come from large samples"
        )
    if se is not None and parameters.get("sigma") is not None:
        raise InputError("give sigma or --se, not both; with --se, snr is in standard errors")
    needed = [name for name in ("s", "snr") if name in method_named(method).parameters]
    missing = [name for name in needed if parameters.get(name) is None]
    if missing and not method_named(method).needs_support:
        raise InputError(
            f"{method} needs {' and '.join(f'{name}=VALUE' for name in missing)}; "
            "--method bonferroni-ts needs neither s nor snr"
        )


def _support(rows: str | Iterable[int], places: NDArray[np.intp]) -> NDArray[np.bool_]:
    try:
        listed = {int(str(row)) - 1 for row in (rows.split(",") if isinstance(rows, str) else rows)}
    except (TypeError, ValueError):
        raise InputError("support lists rows, counted from 1, as in support=3,17") from None
    for place in sorted(listed - set(places.tolist())):
        raise InputError(f"support names row {place + 1}, which has no value")
    return np.isin(places, list(listed))


@dataclass(frozen=True)
class FileFit:
    """`set` is fitted to the z-scores. Rows count from 1, and bounds are in the file's units."""

    data: Observations
    set: ConfidenceSet
    columns = (
        Column("row"),
        Column("label", optional=True),
        *map(Column, ("estimate", "lower", "upper", "excludes_zero")),
    )

    @property
    def d(self) -> int:
        return len(self.data.scores)

    @property
    def dropped(self) -> int:
        return self.data.dropped

    @property
    def sigma(self) -> float:
        return float(self.set.parameters.get("sigma", 1))

    @property
    def parameters(self) -> dict[str, Any]:
        hidden = ("d", "sigma") if self.data.se else ("d",)
        return {name: value for name, value in self.set.parameters.items() if name not in hidden}

    @cached_property
    def selected(self) -> Rows:
        return Rows.from_batches(self.columns, self.batches())

    @cached_property
    def excluding_zero(self) -> Rows:
        return Rows.from_batches(self.columns, self.batches(self.discoveries))

    @cached_property
    def discoveries(self) -> NDArray[np.intp]:
        """The places, among the selected, of the intervals that exclude 0."""
        return np.flatnonzero(self.set.excludes_zero)

    def frames(self, among: NDArray[np.intp] | None = None) -> Iterator[pl.DataFrame]:
        """The selected rows, or those at these places among them, a part at a time."""
        import polars as pl

        among = np.arange(len(self.set.indices)) if among is None else among
        data = self.data
        for start in range(0, len(among), _ROWS_A_BATCH):
            part = among[start : start + _ROWS_A_BATCH]
            indices, bounds = self.set.indices[part], self.set.intervals[part].T
            if data.errors is not None:
                bounds = bounds * data.errors[indices]
            places, labels = data.places[indices], pl.Series(dtype=pl.String).clear(len(part))
            if data.labels is not None:
                labels = data.labels.gather(places).cast(pl.String).str.strip_chars()
            cells = (
                places + 1,
                labels,
                data.estimates[indices],
                *bounds,
                self.set.excludes_zero[part],
            )
            yield pl.DataFrame({c.name: x for c, x in zip(self.columns, cells, strict=True)})

    def batches(self, among: NDArray[np.intp] | None = None) -> Iterator[Batch]:
        return ([cells.to_list() for cells in frame] for frame in self.frames(among))

    def record(self) -> dict[str, Any]:
        """Everything but the rows, in plain values."""
        return {
            "method": self.set.method,
            "d": self.d,
            "dropped": self.dropped,
            "column": self.data.column,
            "se": self.data.se,
            "parameters": self.parameters,
            "threshold": _finite(self.set.threshold),
            "margin": _finite(self.set.margin),
            "guaranteed": bool(self.set.guaranteed),
            "guarantee": self.set.guarantee,
            "excluding_zero": len(self.discoveries),
        }

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write the selected rows; JSON has the rest of the record too."""
        with writing(path) as out:
            out.writelines(lines(self, Output.choose(format, path).format))

    def summary(self, most: int | None = None) -> str:
        """The intervals that exclude 0, or the first `most` of them, and the guarantee."""
        from verisci.sparse.setting import as_typed

        found, chosen = len(self.discoveries), len(self.set.indices)
        parts = [f"{found:,} of {self.d:,} intervals {'excludes' if found == 1 else 'exclude'} 0."]
        if found:
            shown = [batch[:-1] for batch in self.batches(self.discoveries[:most])]
            table = Rows.from_batches(self.columns[:-1], shown).render().rstrip()
            if most is not None and found > most:
                table += f"\n… and {found - most:,} more; --out FILE writes them all"
            parts.append(table)
        data = self.data
        read = f"Read {self.d:,} {'estimates' if data.se or self.sigma != 1 else 'z-scores'} "
        read += f"from column {data.column}" + (f", with errors from {data.se}" if data.se else "")
        if self.dropped:
            read += f"; dropped {self.dropped:,} row{'s' * (self.dropped > 1)} with a value missing"
        unit = "standard errors" if data.se else "units of σ"
        rule = f"{self.set.method} ({as_typed(self.parameters)}): "
        if self.set.threshold is not None:
            rule += f"threshold {self.set.threshold:.4g} and "
        notes = [f"{read}.", f"{rule}margin {float(self.set.margin):.4g}, in {unit}."]
        if chosen < self.d:
            notes.append(
                f"It selects {chosen:,} and sets the other {self.d - chosen:,} to exactly 0. "
                "Being selected is not a discovery."
            )
        return "\n\n".join([*parts, self.set.guarantee, "\n".join(notes)])

    def __repr__(self) -> str:
        return self.summary(20)


def _finite(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
