import sys
import warnings
from contextlib import ExitStack

import click

from verisci.cli import DONE, FAILED
from verisci.cli.options import print_json, split_assignments
from verisci.cli.output import output_options, refuse_overwriting
from verisci.errors import InputError
from verisci.files import check_writable, writing_bytes
from verisci.fitting import ContradictionError, FileFit, fit
from verisci.fitting.export import lines
from verisci.report.fit_plot import draw_fit
from verisci.report.style import image_format, render
from verisci.rows import Output

_MOST_ROWS_ON_A_TERMINAL = 40


@click.command()
@click.argument("words", nargs=-1, metavar="FILE [NAME=VALUE]...")
@click.option("--method", default="hat-ts", show_default=True)
@click.option("--column", metavar="C", help="The estimates, by name or position from 1.")
@click.option("--se", metavar="C", help="Their standard errors; snr is then in standard errors.")
@click.option("--df", type=float, metavar="N", help="The errors' degrees of freedom, or inf.")
@click.option("--label", metavar="C", help="The rows' names.  [default: the first column of text]")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--plot", metavar="FILE", help="Draw the fit in a .png, .svg or .pdf file.")
@output_options
def command(
    words: tuple[str, ...], method: str, plot: str | None, output: Output, **options: str | None
) -> int:
    """Fit a confidence set to z-scores, or to estimates with standard errors.

    FILE is a text table, .gz, .xlsx or .npy, or - for standard input. At most s means are not 0,
    and each of those is at least snr standard errors from 0. If you cannot assume that, use
    --method bonferroni-ts.

    \b
    verisci fit scores.csv s=100 snr=5 --out set.csv --plot set.png
    verisci fit study.tsv --column beta --se se --df 30 --method bonferroni-ts
    """
    paths, parameters = split_assignments(words)
    if len(paths) > 1:
        raise InputError(f"give one file, not {len(paths)}; parameters are written as s=100")
    path = paths[0] if paths else "-"
    refuse_overwriting(path, output.path, plot)
    if plot is not None:
        image_format(plot)
        check_writable(plot)
    prints_json = output.also_json or (output.format == "json" and output.path is None)
    prints_rows = output.format != "text" and output.path is None
    for name in parameters.keys() & {"method", "path", *options}:
        raise InputError(f"{name} is not a parameter; see --help")
    try:
        result = fit(path, method, **options, **parameters)  # type: ignore[arg-type]
    except ContradictionError as error:
        click.echo(error, err=prints_json or prints_rows)
        if prints_json:
            print_json(error.record)
        return FAILED
    with ExitStack() as stack:
        if plot is not None:
            stack.enter_context(writing_bytes(plot)).write(_picture(result, plot))
        if output.path is not None:
            result.save(output.path, output.format)
    if prints_json or prints_rows:
        sys.stdout.writelines(lines(result, "json" if prints_json else output.format))
    else:
        click.echo(result.summary(_MOST_ROWS_ON_A_TERMINAL if sys.stdout.isatty() else None))
    return DONE


def _picture(result: FileFit, path: str) -> bytes:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a label in another script
        return render(draw_fit(result), image_format(path))
