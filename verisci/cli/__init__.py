"""The `verisci` command. Each subcommand is the `command` of a module of its own name."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from verisci import __version__
from verisci.errors import InputError, UndecidedError, suggestion

DONE, FAILED, BAD_INPUT, UNDECIDED, INTERRUPTED = 0, 1, 2, 3, 130

# Summaries stand here so that `verisci --help` imports no command.
COMMANDS = {
    "audit": "Audit the paper's claims, or your own, and write the report.",
    "check": "Prove an inequality or find a certified counterexample.",
    "recheck": "Replay a proof certificate.",
    "eval": "Evaluate an expression to correctly rounded digits.",
    "table": "Tabulate expressions over a grid of parameters.",
    "formulas": "List the catalogue of formulas.",
    "exact": "Compute a method's exact coverage, size and risk.",
    "simulate": "Estimate the same from simulated data.",
    "figures": "Draw the paper's figures and the phase diagram.",
    "plan": "Find the snr that each method needs, and the shortest valid one.",
    "fit": "Fit a confidence set to a file of z-scores or estimates.",
    "conform": "Test an implementation written in any language.",
    "vectors": "Export reference vectors for other test suites.",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            hint = suggestion(cmd_name, COMMANDS) or "; see verisci --help"
            raise InputError(f"there is no command {cmd_name!r}{hint}")
        command: click.Command = import_module(f"verisci.cli.{cmd_name}").command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="verisci %(version)s")
def verisci() -> None:
    """Certified values, proved inequalities and audited theorems.

    Exit status: 0 done or proved; 1 refuted, undefined, vacuous, mismatched or contradicted;
    2 bad input; 3 undecided.
    """


def run() -> int:
    """The entry point: `main`, in a process that is ours to set up."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Collecting cycles while sympy loads, and again at exit, is a fifth of a short command.
    gc.set_threshold(200_000)
    status = main()
    gc.freeze()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status, which a command sets by returning it."""
    try:
        status = verisci.main(arguments, "verisci", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        return _report(f"error: {error.format_message()}", BAD_INPUT)
    except InputError as error:
        return _report(f"error: {error}", BAD_INPUT)
    except UndecidedError as error:
        return _report(f"undecided: {error}", UNDECIDED)
    except (click.Abort, KeyboardInterrupt):
        return _report("interrupted", INTERRUPTED)
    except BrokenPipeError:
        # The reader has gone; without this, Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _report(f"error: {place}{error.strerror or error}", BAD_INPUT)
    return int(status or DONE)


def _report(message: str, status: int) -> int:
    click.echo(message, err=True)
    return status
