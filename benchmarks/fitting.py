"""`verisci fit` on five million rows against a pandas and numpy script, as whole commands."""

import sys
import tempfile
from pathlib import Path

from benchmarks.harness import VERISCI, Comparison, command_time

ROWS, SIGNALS = 5_000_000, 1000
PEER = "pandas.read_csv and numpy"
SCRIPT = """
import sys
import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

source, target, s, snr = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
data = pd.read_csv(source, usecols=lambda name: name != "n")
data = data.dropna(subset=[name for name in data if name != "id"])
estimate = data["beta" if "se" in data else "z"].to_numpy()
se = data["se"].to_numpy() if "se" in data else np.ones(len(data))
d, missed, central = len(data), ndtri(0.025 / (2 * s)), ndtri(0.85)
threshold, margin = max(missed + snr, central), -ndtri(0.025 / (2 * d))
if snr >= margin - missed:
    margin = -ndtri((0.025 - 2 * (d - s) * ndtr(-threshold)) / (2 * s))
chosen = np.abs(estimate / se) >= threshold
out = pd.DataFrame({"row": data.index[chosen] + 1})
out["label"] = data["id"].array[chosen] if "id" in data else None
out["estimate"] = estimate[chosen]
out["lower"] = out["estimate"] - margin * se[chosen]
out["upper"] = out["estimate"] + margin * se[chosen]
out["excludes_zero"] = (out["lower"] > 0) | (out["upper"] < 0)
out.to_csv(target, index=False)
"""


def comparisons():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scores, estimates = _write_data(folder)
        with_errors = ("--column", "beta", "--se", "se", "--df", "inf")
        for what, source, options, snr in (
            ("z-scores, 0.02% selected", scores, (), 9),
            ("labelled estimates and errors, 0.02% selected", estimates, with_errors, 9),
            ("labelled estimates and errors, 20% selected", estimates, with_errors, 5.5),
        ):
            ours, theirs = folder / "ours.csv", folder / "theirs.csv"
            words = (source, f"s={SIGNALS}", f"snr={snr}", *options, "--out", ours)
            peer = (sys.executable, "-c", SCRIPT, source, theirs, SIGNALS, snr)
            times = command_time(VERISCI, "fit", *words), command_time(*peer, repeats=2)
            assert _rows_in(ours) == _rows_in(theirs)
            yield Comparison(f"fit, {ROWS:,} {what}", PEER, *times, target=1)


def _write_data(folder):
    import numpy as np
    import polars as pl

    draw = np.random.default_rng(0)
    z, se = draw.normal(size=ROWS), draw.uniform(0.05, 2, ROWS).round(5)
    z[draw.choice(ROWS, SIGNALS // 2, replace=False)] += 11
    scores, estimates = folder / "scores.csv", folder / "estimates.csv"
    pl.DataFrame({"z": z}).write_csv(scores)
    beta = np.where(draw.random(ROWS) < 0.001, np.nan, (z * se).round(6))
    table = pl.DataFrame({"id": np.arange(ROWS), "beta": beta, "se": se, "n": 5000})
    table = table.with_columns(pl.format("rs{}", "id").alias("id"), pl.col("beta").fill_nan(None))
    table.write_csv(estimates, null_value="NA")
    return scores, estimates


def _rows_in(path):
    return [line.partition(",")[0] for line in path.read_text().splitlines()]
