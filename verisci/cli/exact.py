"""verisci exact"""

import click

from verisci.cli import DONE, UNDECIDED
from verisci.cli.compact import write_compactly
from verisci.cli.options import split_assignments
from verisci.cli.output import output_options
from verisci.cli.workers import worker_options
from verisci.rows import Output


@click.command()
@click.argument(
    "words", nargs=-1, metavar="METHOD... d=VALUES s=VALUES snr=VALUES [NAME=VALUES]..."
)
@click.option(
    "--digits", type=int, metavar="N", help="Correctly rounded digits, in place of floats."
)
@click.option("--engine", type=click.Choice(["ball", "mpmath"]), default="ball", show_default=True)
@output_options
@worker_options
def command(
    words: tuple[str, ...],
    digits: int | None,
    engine: str,
    output: Output,
    workers: int | None,
    scheduler: str | None,
) -> int:
    """Compute exact coverage, false positive rate, size and risk, for independent noise.

    Coverage, size and distance are at k signals equal to snr (k is s by default). Worst coverage
    and risk are over the whole parameter space. Lengths are in units of σ. The other parameters
    are alpha, alpha_prime and delta; each takes a list (s=10,100) or a range (snr=1:10:0.5).

    \b
    Example: verisci exact hat bar bonferroni d=1000 s=100 snr=4:10:2
    """
    from verisci.sparse.exact import UNDECIDED as DOUBT
    from verisci.sparse.exact import exact
    from verisci.sparse.setting import check_names

    methods, values = split_assignments(words)
    check_names(values)
    rows = exact(
        methods, digits=digits, engine=engine, workers=workers, scheduler=scheduler, **values
    )
    write_compactly(rows, output, hidden=["worst_noncoverage"])
    return UNDECIDED if any((row["note"] or "").startswith(DOUBT) for row in rows) else DONE
