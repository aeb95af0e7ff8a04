"""Give a mistake in a claims file its place."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from verisci.errors import InputError, UndecidedError, excerpt


@contextmanager
def placed(place: str) -> Iterator[None]:
    """Any error inside becomes an InputError that starts with the place.

    If the place names a Python file that the error passed through, its line is given.
    """
    try:
        yield
    except UndecidedError:
        raise
    except (Exception, SystemExit) as error:
        file = place.partition(", line ")[0]
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        cause = str(error)
        if isinstance(error, SyntaxError) and error.filename == file:
            lines, cause = [error.lineno], error.msg
        if not isinstance(error, InputError):
            cause = f"{type(error).__name__}: {excerpt(cause, 300)}"
        where = f"{file}, line {lines[-1]}" if lines and lines[-1] else place
        raise InputError(f"{where}: {cause}") from error
