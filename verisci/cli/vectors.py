"""`verisci vectors`: export reference values."""

import json
from functools import partial

import click

from verisci.cli.options import json_option
from verisci.cli.workers import worker_options
from verisci.files import check_writable, write_file
from verisci.parallel import parallel_map
from verisci.progress import track


@click.command()
@click.argument("names", nargs=-1)
@click.option("--cases", type=click.IntRange(1, 10_000), default=40, help="For each name (40).")
@click.option("--seed", type=click.IntRange(0), default=0, help="Selects the cases (0).")
@click.option("--out", default="-", metavar="FILE", help="Write here, not to standard output.")
@worker_options
@json_option
def command(
    names: tuple[str, ...],
    cases: int,
    seed: int,
    out: str,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Export reference vectors as JSON with hex floats, for formulas and methods (by default, all).

    \b
    verisci vectors kappa_star u_hat hat --out vectors.json
    """
    from verisci.testing.vectors import document, known_names, vectors_of

    chosen = known_names(list(names))
    check_writable(out)
    make = partial(vectors_of, count=cases, seed=seed)
    made = parallel_map(make, chosen, workers=workers, scheduler=scheduler)
    entries = list(track(made, "Computing", total=len(chosen)))
    write_file(out, json.dumps(document(entries, seed), indent=1) + "\n")
    if as_json and out != "-":
        click.echo(json.dumps({"out": out, "cases": sum(len(e["cases"]) for e in entries)}))
