import json
import re
import sys
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from itertools import islice
from typing import Any

import click

from verisci.checking import CHECK_SECONDS
from verisci.cli import BAD_INPUT, DONE, FAILED, UNDECIDED
from verisci.cli.options import LEADING_MINUS, json_option, print_json, split_assignments
from verisci.cli.workers import worker_options
from verisci.errors import InputError, excerpt
from verisci.files import check_writable, read_text, write_file
from verisci.progress import track
from verisci.prove.limited import checked_timeout, decide_lines, decide_within, read_statement
from verisci.prove.result import Result, point_text
from verisci.sparse.operating import catalogue

_RANGE = re.compile(r"\s*\w+(\s+in\b|\s*∈)")
_COLOURS = {"proved": "green", "undecided": "yellow"}


class _Check(click.Command):
    """Lets one --for or --given take several values, which click cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        valued = {o for p in self.params if not getattr(p, "is_flag", True) for o in p.opts}
        kept: list[str] = []
        free: list[str] = []
        trailing: list[tuple[str, str]] = []
        flag, words = "", iter(args)
        for word in words:
            if word == "--":
                flag = ""
            elif word.startswith("--") and word[2:3].isalpha():
                flag = word.partition("=")[0]
                kept += [word, *islice(words, word in valued)]
            elif _RANGE.match(word) or split_assignments([word])[1]:
                kept += ["--for", word]
            elif flag in ("--for", "--given"):
                trailing.append((flag, word))
            else:
                free.append(word)
        if args and args[-1] in valued and kept[-1:] == args[-1:]:
            raise InputError(f"{args[-1]} needs a value")
        if not free and len(trailing) == 1:
            free.append(trailing.pop()[1])
        return super().parse_args(ctx, [*free, *kept, *map("=".join, trailing)])


@click.command(cls=_Check, context_settings=LEADING_MINUS)
@click.argument("words", nargs=-1, metavar="CLAIM [NAME=VALUE]...")
@click.option("--for", "over", multiple=True, metavar="RANGE...", help='As in "x in (0, inf)".')
@click.option("--given", multiple=True, metavar="CONDITION...", help='As in "x <= y".')
@click.option(
    "--timeout",
    type=float,
    default=CHECK_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="A hard limit for each claim.",
)
@click.option("--certificate", metavar="FILE", help="Save the proof, for `verisci recheck`.")
@click.option("--explain", is_flag=True, help="Print the proof's outline.")
@click.option("--plot", metavar="FILE", help="Draw the gap, as .svg, .png or .pdf.")
@click.option("--file", "path", metavar="FILE", help="Check many claims, one JSON object a line.")
@worker_options
@json_option
def command(
    words: tuple[str, ...],
    over: tuple[str, ...],
    given: tuple[str, ...],
    timeout: float,
    certificate: str | None,
    explain: bool,
    plot: str | None,
    path: str | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> int:
    """Prove an inequality on its whole range, or find a certified counterexample.

    \b
    verisci check "log(x) <= x - 1" --for "x in (0, inf)"
    verisci check "x*y <= c" c=1/4 --for "x in [0, 1]" "y in [0, 1]" --given "x + y <= 1"
    verisci check --file claims.jsonl
    """
    claims, timeout = split_assignments(words)[0], checked_timeout(timeout)
    if path is not None:
        if claims or over or given or certificate or explain or plot:
            raise InputError("--file goes only with --timeout, --workers, --scheduler and --json")
        return _check_file(path, timeout, workers, scheduler, as_json)
    if len(claims) != 1:
        raise InputError(
            'give one claim first, in quotes, with == for equality: verisci check "x^2 <= x" '
            '--for "x in [0, 1]"'
        )
    if scheduler is not None:
        raise InputError("--scheduler goes only with --file")
    statement = read_statement(claims[0], over, given, catalogue)
    for output in (certificate, plot):
        if output is not None:
            check_writable(output)
    if plot is not None:
        from verisci.report import gap

        gap.check_drawable(statement, plot)
    result = decide_within(statement, timeout)
    status = print_result(result, explain=explain, as_json=as_json)
    if certificate is not None and result.certificate:
        write_file(certificate, json.dumps(result.certificate) + "\n")
    elif certificate is not None:
        click.echo(f"There is no proof, so {certificate} was not written.", err=True)
    if plot is not None:
        gap.save_gap_plot(result, plot, timeout)
    return status


def print_result(result: Result, *, explain: bool, as_json: bool) -> int:
    outline = result.explain().splitlines() if explain and result.certificate else []
    if as_json:
        extra: dict[str, Any] = {"outline": outline} if explain else {}
        own = {"definitions": result.own_definitions} if result.own_definitions else {}
        print_json(result.as_json() | own | extra)
    else:
        click.echo(_coloured(result.verdict) + str(result).removeprefix(result.verdict))
        if outline:
            click.echo("\n".join(["", *outline]))
    return _status([result.verdict])


def _check_file(
    path: str, timeout: float, workers: int | None, scheduler: str | None, as_json: bool
) -> int:
    text, tally = read_text(path), Counter[str]()
    total = sum(bool(line.strip()) for line in text.split("\n"))
    if not total:
        raise InputError(f"{path} has no claims")
    with closing(decide_lines(text, catalogue, timeout, workers, scheduler)) as rows:
        for row in track(rows, "Checking", total, printing=True):
            tally[row["verdict"]] += 1
            click.echo(_line(row) if sys.stdout.isatty() and not as_json else json.dumps(row))
    click.echo(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()), err=True)
    return _status(tally)


def _line(row: dict[str, Any]) -> str:
    detail = "" if row["verdict"] == "proved" else row["reason"]
    if row["witness"]:
        detail = f"at {point_text(row['witness'])}"
    text = f"{excerpt(str(row['id']))}  {excerpt(detail, 160)}".rstrip()
    shown = "".join(letter if letter.isprintable() else "?" for letter in text)
    return f"{_coloured(row['verdict'])}{' ' * (11 - len(row['verdict']))}{shown}"


def _coloured(verdict: str) -> str:
    return click.style(verdict, fg=_COLOURS.get(verdict, "red"), bold=True)


def _status(verdicts: Collection[str]) -> int:
    if "error" in verdicts:
        return BAD_INPUT
    if set(verdicts) - {"proved", "undecided"}:
        return FAILED
    return UNDECIDED if "undecided" in verdicts else DONE
