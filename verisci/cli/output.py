"""The options that say where a command's rows go."""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from verisci.cli.options import json_option
from verisci.errors import InputError
from verisci.files import FilePath
from verisci.rows import FORMATS, Output


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --format, --out and --json, which the command receives as `output`, an `Output`."""

    @click.option(
        "--format",
        type=click.Choice(list(FORMATS), case_sensitive=False),
        help="[default: by the suffix of --out, else text]",
    )
    @click.option("--out", metavar="FILE", help="Write the rows to this file.")
    @json_option
    @wraps(command)
    def with_output(format: str | None, out: str | None, as_json: bool, **others: Any) -> Any:
        return command(output=Output.choose(format, out, as_json), **others)

    return with_output


def refuse_overwriting(source: FilePath | None, *targets: FilePath | None) -> None:
    """Results must not replace the data that they came from."""
    for target in filter(None, targets):
        files = source and os.path.isfile(source) and os.path.isfile(target)
        if source and files and os.path.samefile(source, target):
            raise InputError(f"{target} is the input; write to another file")
