"""One worker process, as its parent sees it.

`multiprocessing` will not do: under spawn it runs the user's script again, and its pools cannot
end one task that overruns.
"""

import os
import pickle
import signal
import stat
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

import cloudpickle

from verisci.errors import UndecidedError
from verisci.parallel.serve import receive, send, serve

T = TypeVar("T")

_BOOT = (
    "import os, sys; sys.path[:] = sys.argv[1:]; "
    "from verisci.parallel.serve import serve; serve(os.dup(0), os.dup(1))"
)


class TaskCrashed(UndecidedError):
    """The process that ran a task died."""


class TaskTimedOut(UndecidedError):
    """A task was stopped at its time limit."""


class Worker:
    """Runs one task at a time, until a task kills it or `close` is called."""

    def __init__(self) -> None:
        self._spawned: subprocess.Popen[bytes] | None = None
        self._status: int | None = None
        self._reaping = threading.Lock()
        self._requests: IO[bytes]
        self._replies: IO[bytes]
        if _can_fork():
            self._fork()
        else:
            self._spawn()

    def _fork(self) -> None:
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        for stream in (sys.stdout, sys.stderr):
            with suppress(AttributeError, OSError, ValueError):
                stream.flush()
        # Python warns of native threads too, but numpy's are made safe by its own fork handlers.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()
        if self._pid == 0:
            try:
                _release_inherited_pipes(keep={2, their_requests, their_replies})
                serve(their_requests, their_replies)
            finally:
                os._exit(1)
        os.close(their_requests)
        os.close(their_replies)
        self._requests, self._replies = os.fdopen(requests, "wb", 0), os.fdopen(replies, "rb", 0)

    def _spawn(self) -> None:
        self._spawned = subprocess.Popen(
            [sys.executable, "-c", _BOOT, *map(str, sys.path)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert self._spawned.stdin and self._spawned.stdout
        self._requests, self._replies = self._spawned.stdin, self._spawned.stdout

    @property
    def alive(self) -> bool:
        with self._reaping:
            return self._reap(wait=False) is None

    def call(
        self, function: Callable[..., T], arguments: tuple[Any, ...], limit: float | None
    ) -> T:
        request = cloudpickle.dumps((function, arguments, limit))
        start = time.monotonic()
        try:
            send(self._requests, request)
            reply = receive(self._replies)
        except (EOFError, OSError):
            self.close()
            if limit is not None and time.monotonic() - start >= limit:
                raise TaskTimedOut(f"stopped at the time limit of {limit:g} s") from None
            status = self._status or 0
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            raise TaskCrashed(f"a worker process died ({cause})") from None
        except BaseException:
            self.close()
            raise
        result: T
        result, error = pickle.loads(reply)
        if error is not None:
            raise error
        return result

    def kill(self) -> None:
        """Safe while another thread is in `call`, which then raises."""
        with self._reaping:
            if self._reap(wait=False) is None:
                if self._spawned:
                    self._spawned.kill()
                else:
                    os.kill(self._pid, signal.SIGKILL)
                self._reap(wait=True)

    def close(self) -> None:
        self.kill()
        self.disown()

    def disown(self) -> None:
        """Close the pipes and leave the process alone."""
        self._requests.close()
        self._replies.close()

    def _reap(self, *, wait: bool) -> int | None:
        if self._spawned:
            self._status = self._spawned.wait() if wait else self._spawned.poll()
        elif self._status is None:
            try:
                ended, status = os.waitpid(self._pid, 0 if wait else os.WNOHANG)
                self._status = os.waitstatus_to_exitcode(status) if ended else None
            except ChildProcessError:  # The program ignores SIGCHLD.
                self._status = 0
        return self._status


def _can_fork() -> bool:
    """Another thread may hold a lock that the child would wait on for ever."""
    multiprocessing = sys.modules.get("multiprocessing")
    chosen = multiprocessing.get_start_method(allow_none=True) if multiprocessing else None
    return sys.platform == "linux" and threading.active_count() == 1 and chosen in (None, "fork")


def _release_inherited_pipes(keep: set[int]) -> None:
    """A copy of a pipe or socket would hide its closing from the other end.

    Each is replaced and not closed, since inherited objects still own the numbers.
    """
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - keep:
        with suppress(OSError):
            if stat.S_IFMT(os.fstat(descriptor).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK):
                os.dup2(nowhere, descriptor)
    os.close(nowhere)
