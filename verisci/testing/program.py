"""A program in any language, started once and asked one line of JSON at a time."""

import json
import math
import os
import queue
import shlex
import signal
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

from verisci.errors import InputError, excerpt
from verisci.testing.calling import Mismatch
from verisci.testing.set_cases import Floats
from verisci.testing.set_check import describe_input

_LONGEST_LINE = 1 << 25
_GRACE = 1.0


class ProgramFailure(Mismatch):
    """The program can be asked no more. `kind` is "crashed", "hung" or "nonsense"."""

    kind: str


class Refusal(Exception):
    """The program answered {"error": …}."""


class Program:
    """Called like a Python implementation, inside a `with` block."""

    def __init__(self, command: str | Sequence[str], timeout: float = 10.0) -> None:
        try:
            split = (
                shlex.split(command, posix=os.name == "posix")
                if isinstance(command, str)
                else command
            )
        except ValueError as error:
            raise InputError(f"cannot read the command: {str(error).lower()}") from None
        self._words, self._timeout = list(split), timeout
        if not self._words:
            raise InputError('the command is empty; give it as "PROGRAM ARGS"')
        if not 0 < timeout < 1e6:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
        self.__name__ = "the program"
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def __enter__(self) -> "Program":
        self._errors = tempfile.TemporaryFile()
        try:
            self._process = subprocess.Popen(
                self._words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            self._errors.close()
            reason = getattr(error, "strerror", error)
            raise InputError(
                f"cannot start {excerpt(self._words[0])!r}: {reason}; no shell is used"
            ) from None
        # A thread, because writing can block as well as reading.
        threading.Thread(target=self._exchange, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._requests.put(None)
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE)
        finally:
            with suppress(OSError):
                if hasattr(os, "killpg"):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            self._errors.close()

    def _exchange(self) -> None:
        writer, reader = self._process.stdin, self._process.stdout
        assert writer and reader
        with suppress(OSError), reader, writer:
            while (request := self._requests.get()) is not None:
                with suppress(OSError):
                    writer.write(request)
                    writer.flush()
                for _ in range(100):
                    line = reader.readline(_LONGEST_LINE)
                    if not line.isspace():
                        break
                self._replies.put(line)

    def __call__(self, x: Floats, **arguments: Any) -> dict[str, Any]:
        case = {"x": x, **arguments}
        self._requests.put(json.dumps(case, default=np.ndarray.tolist).encode() + b"\n")
        try:
            line = self._replies.get(timeout=self._timeout)
        except queue.Empty:
            self._fail(
                "hung",
                f"gave no answer in {self._timeout:g} s; it must answer each line as it comes, "
                "end the answer with a newline and flush its output",
                case,
            )
        if not line:
            self._fail("crashed", self._ending(), case)
        try:
            reply = json.loads(line)
            if reply.keys() & {"error", "selected"} == {"error"}:
                raise Refusal(excerpt(repr(reply["error"]), 200))
            lower, upper = _bounds(reply["lower"], -math.inf), _bounds(reply["upper"], math.inf)
            return {"selected": reply["selected"], "lower": lower, "upper": upper}
        except (ValueError, KeyError, AttributeError, RecursionError):
            shown = excerpt(line[:2000].decode(errors="replace"), 120)
            wanted = 'one line of JSON with "selected", "lower" and "upper"'
            self._fail("nonsense", f"answered {shown!r}, which is not {wanted}", case)

    def _ending(self) -> str:
        try:
            status = self._process.wait(_GRACE)
        except subprocess.TimeoutExpired:
            return "closed its output without answering"
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return f"{how} without answering"

    def _fail(self, kind: str, what: str, case: dict[str, Any]) -> NoReturn:
        arguments = {name: value for name, value in case.items() if name != "x"}
        lines = [f"the program {what}", f"  case: {describe_input(case['x'], arguments)}"]
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - 2000))
        for line in self._errors.read(2000).decode(errors="replace").strip().splitlines()[-5:]:
            printable = "".join(c if c.isprintable() else " " for c in line)
            lines.append(f"  stderr: {excerpt(printable, 160)}")
        failure = ProgramFailure("\n".join(lines), case)
        failure.kind = kind
        raise failure


def _bounds(values: Any, infinity: float) -> Any:
    """JSON has no infinity: null stands for it, and so do the usual spellings."""
    if not isinstance(values, list):
        return values
    spelt = {None: infinity, "Inf": math.inf, "inf": math.inf, "Infinity": math.inf}
    return [spelt.get(v, v) if v is None or isinstance(v, str) else v for v in values]
