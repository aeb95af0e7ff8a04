"""Write the threshold tables in this folder. Every cell is checked with mpmath on the way."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import verisci
from verisci.files import write_files
from verisci.parallel import parallel_map
from verisci.rows import Rows

DIGITS, DECIMALS = 30, 4
ALPHA, DELTA, SIZES = "0.1,0.05,0.01", "0.7,0.9,0.99", "1e3:1e6:x10"


class Spec(NamedTuple):
    title: str
    one_sided: list[str]
    two_sided: list[str]
    grid: dict[str, str]
    direction: str = "up"


def with_error(exact: str, asymptotic: str) -> list[str]:
    return [exact, asymptotic, f"{asymptotic}-{exact}"]


SPECS = {
    "validity": Spec(
        "The snr from which the set is valid: exact, asymptotic, and the error",
        with_error("kappa_star", "kappa_star2"),
        with_error("phi_star", "phi_star2"),
        {"s": "1:1e4:x10", "alpha": ALPHA, "delta": DELTA},
    ),
    "high-snr": Spec(
        "The snr from which the margin is shorter: exact, asymptotic, and the error",
        with_error("kappa_hat", "kappa_bar"),
        with_error("phi_hat", "phi_bar"),
        {"d": SIZES, "s": "1,10,100", "alpha": ALPHA},
    ),
    "limits": Spec(
        "The cutoffs of the limit theorems, for one choice of their free constants",
        [
            "kappa_lower(c=1)",
            "kappa_phase",
            "kappa_epsilon(epsilon=0.1)",
            "kappa_tilde(C_prime=0)",
            "kappa_adaptive(C_prime=0)",
        ],
        ["phi_lower(c=1)", "phi_tilde(C_prime=0)"],
        {"d": SIZES, "s": "10,100", "delta": DELTA},
    ),
    "low-snr-margins": Spec(
        "Margins that depend on d: exact, asymptotic, the error, and the classical ones",
        [*with_error("u_hat_low", "u_bar_low"), "u_bonferroni"],
        [*with_error("u_hat_ts_low", "u_bar_ts_low"), "u_bonferroni_ts", "u_sidak_ts"],
        {"d": "1e2:1e7:x10", "alpha": ALPHA},
    ),
    "high-snr-margins": Spec(
        "Margins that depend on s; the last is the limit of hat's as the snr grows",
        ["u_bar_high", "u_adaptive(s_hat=s)", "u_oracle", "u_hat_low(d=s)"],
        ["u_bar_ts_high", "u_hat_ts_low(d=s)"],
        {"s": "1:1e4:x10", "alpha": ALPHA},
    ),
    "by-snr": Spec(
        "Thresholds and margins by snr",
        ["t_hat", "u_hat", "t_bar", "u_bar"],
        ["t_hat_ts", "u_hat_ts", "t_bar_ts", "u_bar_ts"],
        {"d": "1e3,1e6", "s": "10,100", "snr": "4:12"},
        "nearest",
    ),
    "thresholds": Spec(
        "Selection thresholds that do not depend on the snr",
        ["t_bar_high", "t_adaptive", "t_plugin"],
        ["t_bar_ts_high"],
        {"d": SIZES, "s": "100", "alpha": ALPHA},
        "nearest",
    ),
}
INTRODUCTION = f"""\
# {{title}} threshold tables

For the sets of Yang Ning and Guang Cheng, "Sparse confidence sets for normal mean models",
Information and Inference, 2023, in units of σ. Each name is defined in
[the catalogue](../../docs/formulas.md). A table is rounded as its command says, and links to
its values to {DIGITS} digits, rounded to nearest. Ball arithmetic certifies every cell and mpmath
confirms it. `make audit` writes this page.
"""


def verified(expressions: list[str], grid: dict[str, str], **rounding: object) -> Rows:
    rows = verisci.table(*expressions, **grid, **rounding, verify=True, workers=1)
    for row in rows:
        if row["note"] and not all(" needs " in part for part in row["note"].split("; ")):
            sys.exit(f"a cell is not confirmed: {row}")
    return rows


def side_files(side: str) -> dict[str, str]:
    files, page = {}, [INTRODUCTION.format(title=side.capitalize())]
    for name, spec in SPECS.items():
        expressions, csv = getattr(spec, side.replace("-", "_")), f"{side}-{name}.csv"
        files[csv] = verified(expressions, spec.grid, digits=DIGITS).render("csv")
        short = verified(expressions, spec.grid, decimals=DECIMALS, round=spec.direction)
        words = [*expressions, *(f"{key}={values}" for key, values in spec.grid.items())]
        command = (
            f"verisci table {shlex.join(words)} --decimals {DECIMALS} --round {spec.direction}"
        )
        page += [f"## {spec.title}\n", f"`{command}` ([CSV]({csv}))\n", short.render("markdown")]
    return files | {f"{side}.md": "\n".join(page)}


def main(folder: Path) -> None:
    sides = parallel_map(side_files, ["one-sided", "two-sided"])
    write_files({folder / name: text for files in sides for name, text in files.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
