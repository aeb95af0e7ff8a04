import shutil
import textwrap

import click

from verisci.cli.options import json_option, print_json
from verisci.errors import InputError, excerpt, suggestion
from verisci.numeric.formula import Formula
from verisci.sparse.catalogue import catalogue


@click.command()
@click.argument("name", required=False)
@json_option
def command(name: str | None, as_json: bool) -> None:
    """List the paper's formulas, or show the one called NAME in full."""
    if name is None and as_json:
        print_json([formula.describe() for formula in catalogue.values()])
    elif name is None:
        _list()
    elif name not in catalogue:
        raise InputError(f"there is no formula {excerpt(name)}{suggestion(name, catalogue)}")
    elif as_json:
        print_json(catalogue[name].describe())
    else:
        _show(catalogue[name])


def _list() -> None:
    for formula in catalogue.values():
        signature = click.style(formula.name, bold=True) + f"({', '.join(formula.parameter_names)})"
        click.echo(f"{signature}\n    {formula.ref}: {formula.summary}")


def _show(formula: Formula) -> None:
    record = formula.describe()
    click.secho(f"{formula.name}: {formula.summary}", bold=True)
    fields = {
        "Paper": formula.ref,
        "Value": record["expression"],
        "Domain": "; ".join(record["domain"]),
        "Hypotheses": "; ".join(record["hypotheses"]),
        "Defaults": " ".join(f"{name}={value}" for name, value in record["defaults"].items()),
        "LaTeX": record["latex"],
    }
    width = shutil.get_terminal_size().columns
    for label, text in fields.items():
        if text:
            first = f"{label:<12}"
            click.echo(
                textwrap.fill(
                    text,
                    width,
                    initial_indent=first,
                    subsequent_indent=" " * 12,
                    break_long_words=False,
                    break_on_hyphens=False,
                )
            )
