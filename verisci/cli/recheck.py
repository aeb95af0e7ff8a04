import click

from verisci.checking import RECHECK_SECONDS, recheck
from verisci.cli import FAILED
from verisci.cli.check import print_result
from verisci.cli.options import json_option, print_json
from verisci.prove.kernel import Rejected


@click.command()
@click.argument("path", metavar="FILE")
@click.option(
    "--timeout",
    type=float,
    default=RECHECK_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="A hard limit.",
)
@click.option("--explain", is_flag=True, help="Print the proof's outline.")
@json_option
def command(path: str, timeout: float, explain: bool, as_json: bool) -> int:
    """Replay a certificate from `verisci check`. The status is 0 only if it proves its claim."""
    try:
        result = recheck(path, timeout)
    except Rejected as error:
        if as_json:
            print_json({"verdict": "rejected", "reason": str(error)})
        else:
            click.echo(f"rejected: {error}")
        return FAILED
    return print_result(result, explain=explain, as_json=as_json)
