"""verisci figures"""

from pathlib import Path

import click

from verisci.cli.options import json_option, print_json
from verisci.files import check_writable, write_files


@click.command()
@click.option("--out", default="reports/figures", show_default=True, metavar="DIR")
@click.option(
    "--format",
    "formats",
    type=click.Choice(["svg", "png", "pdf"], case_sensitive=False),
    multiple=True,
    default=["svg"],
    show_default=True,
    help="May be repeated.",
)
@click.option("--reps", type=click.IntRange(min=2), default=2000, show_default=True, metavar="N")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, metavar="N")
@json_option
def command(out: str, formats: tuple[str, ...], reps: int, seed: int, as_json: bool) -> None:
    """Redraw the paper's Figures 1 to 3, their two-sided twin and the phase diagram.

    Curves are exact. Points are simulated from --reps data sets, with 95% intervals.
    """
    from verisci.report.figures import CAPTIONS, draw_figures
    from verisci.report.style import render

    paths = {Path(out, f"{name}.{form}"): (name, form) for name in CAPTIONS for form in formats}
    check_writable(next(iter(paths)))
    figures = draw_figures(reps, seed)
    write_files({path: render(figures[name], form) for path, (name, form) in paths.items()})
    if as_json:
        print_json({"files": list(map(str, paths))})
    else:
        click.echo("\n".join(map(str, paths)))
