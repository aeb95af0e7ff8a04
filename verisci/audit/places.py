"""Give a mistake in a claims file its place."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from verisci.errors import InputError, UndecidedError, excerpt

# The file name that cloudpickle gives a script's functions; their lines stay as they were.
_SENT_TO_A_WORKER = "<dynamic-code>"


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
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename in (file, _SENT_TO_A_WORKER)]
        cause = str(error)
        if isinstance(error, SyntaxError) and error.filename == file:
            lines, cause = [error.lineno], error.msg
        if not isinstance(error, InputError):
            cause = f"{type(error).__name__}: {excerpt(cause, 300)}"
        where = f"{file}, line {lines[-1]}" if lines and lines[-1] else place
        raise InputError(f"{where}: {cause}") from error
