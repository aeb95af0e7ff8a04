"""Arguments, options and output that the commands share."""

import json
from collections.abc import Iterable

import click

from verisci.errors import InputError, excerpt
from verisci.symbolic.tokens import NAME

# For commands whose expression may start with a minus sign.
LEADING_MINUS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}

json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def split_assignments(words: Iterable[str]) -> tuple[list[str], dict[str, str]]:
    """Separate the NAME=VALUE words from the others, keeping the order of both."""
    others: list[str] = []
    values: dict[str, str] = {}
    for word in words:
        name, equals, value = (part.strip() for part in word.partition("="))
        if word.startswith("--") and word[2:3].isalpha():
            raise InputError(f"there is no option {excerpt(name)}; see --help")
        if not (equals and NAME.fullmatch(name)) or value.startswith("="):
            others.append(word)
        elif name in values:
            raise InputError(f"{name} is given twice")
        elif not value:
            raise InputError(f"{name}= needs a value")
        else:
            values[name] = value
    return others, values


def print_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2, allow_nan=False))
