"""The life of a worker process: read a task, run it, answer, until the parent goes away."""

import faulthandler
import os
import pickle
import select
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, NoReturn

import cloudpickle

is_worker = False


def send(stream: IO[bytes], message: bytes) -> None:
    unsent = memoryview(len(message).to_bytes(8) + message)
    while unsent:
        unsent = unsent[stream.write(unsent) :]


def receive(stream: IO[bytes]) -> bytearray:
    return _read(stream, int.from_bytes(_read(stream, 8)))


def _read(stream: IO[bytes], size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        piece = stream.read(min(size - len(data), 1 << 20))
        if not piece:
            raise EOFError
        data += piece
    return data


def serve(request_descriptor: int, reply_descriptor: int) -> NoReturn:
    """The streams are unbuffered, so that a forked copy of one holds no lock and no data."""
    global is_worker
    is_worker = True
    try:
        # Ctrl-C reaches the parent too, which ends its workers.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        # Standard output is the parent's, and may be promised to hold only JSON.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        with open(request_descriptor, "rb", 0) as requests, open(reply_descriptor, "wb", 0) as out:
            while True:
                request = receive(requests)
                with _ending_with_parent(reply_descriptor):
                    reply = _answer(request)
                send(out, reply)
    finally:
        os._exit(0)


def _answer(request: bytearray) -> bytes:
    try:
        function, arguments, seconds = pickle.loads(request)
        with _ending_after(seconds):
            result = function(*arguments)
        return bytes(cloudpickle.dumps((result, None)))
    except BaseException as error:
        error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        with suppress(Exception):
            reply = bytes(cloudpickle.dumps((None, error)))
            pickle.loads(reply)
            return reply
        return pickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))


@contextmanager
def _ending_after(seconds: float | None) -> Iterator[None]:
    """No Python code runs during a long call into Arb, so the system has to end the process."""
    if seconds is None:
        yield
    elif sys.platform == "win32":
        with open(os.devnull, "w") as nowhere:
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()
    else:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, min(max(seconds, 1e-6), 1e8))
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def _ending_with_parent(pipe: int) -> Iterator[None]:
    """Linux sends a fatal SIGIO when the reader closes. Elsewhere the task ends first."""
    if sys.platform != "linux":
        yield
        return
    import fcntl

    signal.signal(signal.SIGIO, signal.SIG_DFL)
    fcntl.fcntl(pipe, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)
    already_closed = select.poll()
    already_closed.register(pipe, select.POLLERR)
    if already_closed.poll(0):
        raise EOFError
    yield
    fcntl.fcntl(pipe, fcntl.F_SETFL, 0)
