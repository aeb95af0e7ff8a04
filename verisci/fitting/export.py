"""A fit's rows as CSV or JSON. There may be millions, so polars turns the numbers into text."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from verisci.rows import FORMATS
from verisci.rows.data_formats import SPECIAL_IN_CSV, csv_cell

if TYPE_CHECKING:
    from verisci.fitting.file_fit import FileFit


def lines(fit: FileFit, format: str) -> Iterator[str]:
    if format == "csv":
        return _csv(fit)
    return _json(fit) if format == "json" else FORMATS[format](fit.columns, fit.batches())


def _csv(fit: FileFit) -> Iterator[str]:
    yield ",".join(column.name for column in fit.columns) + "\n"
    for frame in fit.frames():
        labels = frame["label"]
        special = labels.str.contains(SPECIAL_IN_CSV).arg_true()
        if len(special):
            safe = [csv_cell(label) for label in labels.gather(special)]
            frame = frame.with_columns(labels.scatter(special, safe))
        yield frame.write_csv(include_header=False, quote_style="never")


def _json(fit: FileFit) -> Iterator[str]:
    yield json.dumps(fit.record(), indent=2).removesuffix("\n}") + ',\n  "selected": ['
    before = "\n    "
    for frame in fit.frames():
        yield before + frame.write_ndjson().rstrip().replace("\n", ",\n    ")
        before = ",\n    "
    yield "\n  ]\n}\n"
