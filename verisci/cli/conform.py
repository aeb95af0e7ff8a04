"""`verisci conform`: test an implementation written in any language."""

from typing import TYPE_CHECKING, Any

import click

from verisci.cli import DONE, FAILED
from verisci.cli.options import json_option, print_json

if TYPE_CHECKING:
    from verisci.testing.conformance import Outcome


@click.command()
@click.argument("method")
@click.option(
    "--command",
    "program",
    required=True,
    metavar='"PROGRAM ARGS"',
    help="Run once, without a shell.",
)
@click.option("--for", "over", multiple=True, metavar="RANGE", help="Narrow a parameter's range.")
@click.option("--given", multiple=True, metavar="CONDITION", help="Test only where this holds.")
@click.option(
    "--settings", type=click.IntRange(1, 100_000), default=80, help="How many to draw (80)."
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Selects the cases (0).")
@click.option("--tolerance", type=float, default=1e-9, help="On threshold and margin (1e-9).")
@click.option("--timeout", type=float, default=10.0, metavar="S", help="For each answer (10).")
@json_option
def command(method: str, program: str, timeout: float, as_json: bool, **options: Any) -> int:
    """Test a program that implements METHOD against the reference.

    \b
    It reads one line of JSON a case, until its input ends:
      {"x": […], "s", "snr", "sigma", "alpha", "alpha_prime", "delta"}
    and answers each with one line, flushed, in which null is an infinite bound:
      {"selected": [true, …], "lower": […], "upper": […]}
    """
    from verisci.testing.conformance import conform

    outcomes = []
    for outcome in conform(method, program, timeout, **options):
        outcomes.append(outcome)
        if not as_json:
            count = f", {outcome.cases} cases" if outcome.cases else ""
            click.echo(f"{outcome.check:<13} {outcome.result}{count}")
    failures = [outcome.failure for outcome in outcomes if outcome.failure]
    if as_json:
        print_json({"method": method, "passed": not failures, "checks": [*map(_record, outcomes)]})
    else:
        click.echo(
            "\n\n".join(["", *map(str, failures)])[1:] or f"The program conforms to {method}."
        )
    return FAILED if failures else DONE


def _record(outcome: "Outcome") -> dict[str, Any]:
    record: dict[str, Any] = {
        "check": outcome.check,
        "result": outcome.result,
        "cases": outcome.cases,
    }
    if outcome.failure:
        case = {
            k: v.tolist() if hasattr(v, "tolist") else v for k, v in outcome.failure.case.items()
        }
        record |= {"message": str(outcome.failure), "case": case}
    return record
