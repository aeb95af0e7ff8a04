"""Read users' text files, and write files whole or not at all."""

import errno
import io
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

from verisci.errors import InputError, LimitError

FilePath: TypeAlias = str | os.PathLike[str]

MAX_TEXT_BYTES = 64_000_000
_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")


def read_text(path: FilePath, limit: int = MAX_TEXT_BYTES) -> str:
    """A UTF-8 file, with any byte order mark dropped and any line ends; `-` is standard input."""
    with _naming(path, "read"), ExitStack() as stack:
        stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise LimitError(f"{path} is past the limit of {limit / 1e6:g} MB")
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def write_file(path: FilePath, content: str | bytes) -> None:
    write_files({path: content})


def write_files(contents: Mapping[FilePath, str | bytes] | Mapping[Path, str | bytes]) -> None:
    """Write all the files in full before any of them replaces an old one."""
    with _drafts(*contents) as drafts:
        for draft, content in zip(drafts, contents.values(), strict=True):
            with _naming(draft.path, "write"):
                draft.stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing_bytes(path: FilePath) -> Iterator[IO[bytes]]:
    """A seekable stream, which becomes the file only if the block ends without an error.

    Enter it before long work: a path that cannot be written is refused at once.
    """
    with _drafts(path) as (draft,):
        yield draft.stream


@contextmanager
def writing(path: FilePath) -> Iterator[IO[str]]:
    """The same for UTF-8 text. Line ends are written as they are given."""
    with writing_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", newline="")
        try:
            yield text
        finally:
            text.detach()


def check_writable(path: FilePath) -> None:
    """Refuse now a path that could not be written later."""
    draft = _Draft(path)
    try:
        draft.open()
    finally:
        draft.discard()


class _Draft:
    """New content, kept aside until it is whole.

    A link is followed, a file keeps its permissions, and missing folders are made. A device or a
    pipe cannot be replaced, so the content is copied into it.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = os.fspath(path)
        self.target = Path(os.path.realpath(path))
        self.temporary: Path | None = None
        self.new_folders: list[Path] = []
        self.stream: IO[bytes] = io.BytesIO()

    def open(self) -> None:
        with _naming(self.path, "write"):
            if self.target.is_dir() or self.path.endswith(("/", os.sep)):
                raise OSError(errno.EISDIR, "it is a folder; name a file")
            exists = os.path.exists(self.path)
            is_stream = self.path.startswith(("/dev/std", "/dev/fd/")) or not self.target.is_file()
            if self.path in _STANDARD_OUTPUT or (exists and is_stream):
                self.stream = tempfile.TemporaryFile()  # noqa: SIM115
                return
            if exists and not os.access(self.target, os.W_OK):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            self.new_folders = [folder for folder in self.target.parents if not folder.exists()]
            if self.new_folders:
                self.target.parent.mkdir(parents=True, exist_ok=True)
            name = f".{self.target.name[:50]}.{os.urandom(6).hex()}.part"
            self.temporary = self.target.with_name(name)
            self.stream = self.temporary.open("xb")
            if exists:
                shutil.copymode(self.target, self.temporary)

    def finish(self) -> None:
        with _naming(self.path, "write"), ExitStack() as stack:
            if self.temporary:
                self.stream.flush()
                os.fsync(self.stream.fileno())
            else:
                sys.stdout.flush()
                is_output = self.path in _STANDARD_OUTPUT
                out = sys.stdout.buffer if is_output else stack.enter_context(open(self.path, "ab"))
                self.stream.seek(0)
                shutil.copyfileobj(self.stream, out)
                out.flush()
            self.stream.close()

    def publish(self) -> None:
        if self.temporary:
            with _naming(self.path, "write"):
                os.replace(self.temporary, self.target)
        self.temporary, self.new_folders = None, []

    def discard(self) -> None:
        with suppress(OSError):
            self.stream.close()
        with suppress(OSError):
            if self.temporary:
                self.temporary.unlink(missing_ok=True)
            for folder in self.new_folders:
                folder.rmdir()


@contextmanager
def _drafts(*paths: FilePath) -> Iterator[list[_Draft]]:
    drafts = [_Draft(path) for path in paths]
    with ExitStack() as stack:
        for draft in drafts:
            stack.callback(draft.discard)
            draft.open()
        replaced = [draft.target for draft in drafts if draft.temporary]
        for target in replaced:
            if replaced.count(target) > 1:
                raise InputError(f"two outputs would both be written to {target}")
        yield drafts
        for draft in drafts:
            draft.finish()
        with _uninterrupted():
            for draft in drafts:
                draft.publish()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends. Only the main thread is ever interrupted."""
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or usual is None:
        yield
        return
    held = []
    signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if held:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def _naming(path: FilePath, action: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot {action} {path}: {error.strerror or error}") from None
