from contextlib import closing

import click

from verisci.cli import DONE, FAILED, UNDECIDED
from verisci.cli.options import LEADING_MINUS, split_assignments
from verisci.cli.output import output_options, refuse_overwriting
from verisci.cli.workers import worker_options
from verisci.numeric.rounding import DEFAULT_DIGITS, Direction
from verisci.rows import Output
from verisci.tabulate import prepare, rounding_of

_PROBLEMS = {
    "mismatched": ("where the two engines disagree", FAILED),
    "undecided": ("undecided", UNDECIDED),
    "unverified": ("that mpmath could not confirm", UNDECIDED),
}


@click.command(context_settings=LEADING_MINUS)
@click.argument("words", nargs=-1, metavar="EXPR... [NAME=VALUES]...")
@click.option("--digits", type=int, help=f"Significant digits.  [default: {DEFAULT_DIGITS}]")
@click.option("--decimals", type=int, help="Decimal places, in place of --digits.")
@click.option(
    "--round",
    "direction",
    type=click.Choice(["nearest", "up", "down"]),
    default="nearest",
    help="up is toward +∞ and down toward −∞.  [default: nearest]",
)
@click.option("--verify", is_flag=True, help="Recompute each cell with mpmath.")
@click.option("--rows", metavar="FILE", help="Take parameters from the rows of a CSV file.")
@click.option("--sheet", metavar="NAME", help="The sheet to read, if --rows is a workbook.")
@click.option("--across", metavar="NAME", help="Lay this parameter out across the columns.")
@output_options
@worker_options
def command(
    words: tuple[str, ...],
    digits: int | None,
    decimals: int | None,
    direction: Direction,
    verify: bool,
    rows: str | None,
    sheet: str | None,
    across: str | None,
    output: Output,
    workers: int | None,
    scheduler: str | None,
) -> int:
    """Tabulate expressions, correctly rounded, at every combination of the values.

    \b
    VALUES  s=10,100           a list
            snr=1:10:0.5       a range, with both ends
            d=1e2:1e6:x10      a range in steps of a factor
            p=1e-9:0.1:log25   25 log-spaced points
            s=d/100            tied to another parameter

    \b
    verisci table kappa_star kappa_hat d=1e3:1e6:x10 s=d/100 --digits 50
    verisci table u_hat d=1000 s=10,100 snr=4:8 --across s --decimals 3 --round up
    """
    refuse_overwriting(rows, output.path)
    expressions, values = split_assignments(words)
    rounding = rounding_of(digits, decimals, direction)
    table = prepare(
        expressions, values, rounding, rows=rows, sheet=sheet, across=across, verify=verify
    )
    printing = output.path is None or output.also_json
    with closing(table.batches(workers, scheduler, printing=printing)) as batches:
        output.write(table.columns, batches)
    for kind, (meaning, status) in _PROBLEMS.items():
        if count := table.problems[kind]:
            cells = "1 cell" if count == 1 else f"{count:,} cells"
            click.echo(f"{cells} {meaning}; see the notes", err=True)
            return status
    if verify:
        click.echo("mpmath confirms every cell", err=True)
    return DONE
