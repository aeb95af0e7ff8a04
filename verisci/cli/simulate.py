"""verisci simulate"""

from typing import Any

import click

from verisci.cli.compact import write_compactly
from verisci.cli.options import split_assignments
from verisci.cli.output import output_options, refuse_overwriting
from verisci.cli.workers import worker_options
from verisci.errors import InputError, excerpt
from verisci.files import read_text
from verisci.rows import Output


@click.command()
@click.argument(
    "words", nargs=-1, metavar="METHOD... d=VALUES s=VALUES snr=VALUES [NAME=VALUES]..."
)
@click.option(
    "--reps", type=float, default=10_000, show_default=True, metavar="N", help="Data sets."
)
@click.option("--seed", type=int, default=0, show_default=True, metavar="N")
@click.option("--equicorrelated", type=float, metavar="R", help="Correlation of every pair.")
@click.option("--ar1", type=float, metavar="R", help="Correlation R^j at distance j.")
@click.option("--covariance", metavar="FILE", help="A d × d matrix of numbers, one row a line.")
@output_options
@worker_options
def command(words: tuple[str, ...], covariance: str | None, output: Output, **options: Any) -> None:
    """Estimate coverage, false positive rate, distance and size from simulated data.

    The first k means equal snr (k is s by default). The other parameters are alpha, alpha_prime
    and delta; each takes a list (s=10,100) or a range (snr=1:10:0.5). A seed gives the same
    numbers whatever the number of workers.

    \b
    Example: verisci simulate hat plugin d=1000 s=100 snr=5,9 --reps 20000 --ar1 0.5
    """
    from verisci.sparse.setting import check_names
    from verisci.sparse.simulate import simulate

    methods, values = split_assignments(words)
    check_names(values)
    refuse_overwriting(covariance, output.path)
    matrix = None if covariance is None else _read_matrix(covariance)
    options.update(values, covariance=matrix)
    rows = simulate(methods, **options)
    write_compactly(rows, output)


def _read_matrix(path: str) -> Any:
    import numpy as np

    text = read_text(path)
    lines = [line for line in text.splitlines() if line.strip(" \t,")]
    try:
        if not lines:
            raise ValueError("it is empty")
        return np.loadtxt(lines, delimiter="," if "," in text else None, ndmin=2, quotechar='"')
    except ValueError as error:
        raise InputError(
            f"{path} must hold only numbers, parted by commas or spaces: {excerpt(str(error))}"
        ) from None
