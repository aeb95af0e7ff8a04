from pathlib import Path

import click

from verisci.cli.options import json_option, print_json
from verisci.cli.workers import worker_options


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--only", multiple=True, metavar="ID", help="Audit this claim or result alone.")
@click.option(
    "--out",
    metavar="DIR",
    help="Where to write the reports.  [default: reports, or reports/STEM for a FILE;"
    " nowhere with --only]",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, max=1e6, min_open=True),
    default=300,
    show_default=True,
    metavar="S",
    help="Stop with status 3, and write nothing, if one claim takes this long.",
)
@worker_options
@json_option
def command(
    files: tuple[str, ...],
    only: tuple[str, ...],
    out: str | None,
    timeout: float,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> int:
    """Audit the paper's claims, or those in your own .py or .toml FILE.

    Writes audit.html, audit.md and audit.json. The status is 0 if every claim gets the verdict
    recorded for it; a claim with none recorded must be proved or supported.
    """
    from verisci.auditing import run_audit
    from verisci.report.audit.terminal import summary

    if out is None and not only:
        out = str(Path("reports", "+".join(Path(file).stem for file in files)))
    audit = run_audit(
        *files, only=only, out=out, timeout=timeout, workers=workers, scheduler=scheduler
    )
    if as_json:
        print_json(audit.as_json())
    else:
        click.echo(summary(audit, in_full=bool(only)))
    if out is not None:
        click.echo(f"Wrote {Path(out, 'audit.html')}, audit.md and audit.json", err=True)
    return audit.status
