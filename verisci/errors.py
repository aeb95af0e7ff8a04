"""The exceptions that verisci raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the cause and, where there is one, the cure."""


class DomainError(InputError):
    """An expression has no value at the given point."""


class LimitError(InputError):
    """The input is past a stated limit of size or nesting."""


class UndecidedError(ArithmeticError):
    """The work allowed did not settle the answer, so none is given."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A clause that offers the nearest known name, or nothing if none is near."""
    names = sorted(set(known) - {name})
    nearest = [n for n in names if n.lower() == name.lower()] or get_close_matches(name, names, 1)
    return f"; did you mean {nearest[0]}?" if nearest else ""


def excerpt(text: str, width: int = 80) -> str:
    """Text cut to fit in a one-line message."""
    text = " ".join(text.split())
    return text if len(text) <= width else f"{text[: width - 21]} … {text[-18:]}"
