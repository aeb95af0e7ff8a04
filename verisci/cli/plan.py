"""verisci plan"""

import click

from verisci.cli.options import json_option, print_json, split_assignments
from verisci.errors import InputError, excerpt


@click.command()
@click.argument("words", nargs=-1, metavar="d=VALUE s=VALUE [snr=VALUE] [NAME=VALUE]...")
@json_option
def command(words: tuple[str, ...], as_json: bool) -> None:
    """Find the least snr at which each method is valid in finite samples.

    With snr, also rank the valid methods by risk, with the saving against Bonferroni and the
    expected number selected. The other parameters are alpha, alpha_prime and delta.

    \b
    Example: verisci plan d=1000 s=100 snr=8
    """
    from verisci.sparse.plan import plan

    others, values = split_assignments(words)
    if others:
        raise InputError(f"plan takes only NAME=VALUE, not {excerpt(others[0])!r}")
    found = plan(**values)
    if as_json:
        print_json(found)
    else:
        click.echo(repr(found))
