"""Where rows go, and in which format."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from verisci.errors import InputError
from verisci.files import FilePath, check_writable, writing
from verisci.rows.columns import Batch, Column
from verisci.rows.data_formats import csv_lines, json_lines
from verisci.rows.page_formats import latex_lines, markdown_lines, text_lines

FORMATS = {
    "text": text_lines,
    "csv": csv_lines,
    "json": json_lines,
    "markdown": markdown_lines,
    "latex": latex_lines,
}
_SUFFIXES = {".txt": "text", ".csv": "csv", ".json": "json", ".md": "markdown", ".tex": "latex"}


@dataclass(frozen=True)
class Output:
    """A file, or else standard output. With `also_json`, that gets JSON beside the file."""

    format: str = "text"
    path: FilePath | None = None
    also_json: bool = False

    @classmethod
    def choose(
        cls, format: str | None = None, path: FilePath | None = None, as_json: bool = False
    ) -> "Output":
        """The format is the one named, or that of the file's suffix. A bad path is refused now."""
        if format is not None and format not in FORMATS:
            raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
        if path is None or path == "-":
            if as_json and format not in (None, "json"):
                raise InputError(f"--json and --format {format} conflict; give one of them")
            return cls("json" if as_json else format or "text")
        check_writable(path)
        suffix = PurePath(path).suffix.lower()
        format = format or _SUFFIXES.get(suffix) or ("json" if as_json else None)
        if format is None and suffix:
            known = ", ".join(_SUFFIXES)
            raise InputError(f"cannot tell the format of {path}; use {known}, or give --format")
        return cls(format or "csv", path, as_json)

    def write(self, columns: Sequence[Column], batches: Iterable[Batch]) -> None:
        """Rows stream. A file is replaced only when the last of them is written."""
        if self.path is None:
            sys.stdout.writelines(FORMATS[self.format](columns, batches))
            return
        if self.also_json:
            batches = _echoed(columns, batches)
        with writing(self.path) as out:
            out.writelines(FORMATS[self.format](columns, batches))


def _echoed(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[Batch]:
    """Pass the batches on, printing each as JSON."""
    waiting: list[Batch] = []

    def noted() -> Iterator[Batch]:
        for batch in batches:
            waiting.append(batch)
            yield batch

    for text in json_lines(columns, noted()):
        sys.stdout.write(text)
        yield from waiting
        waiting.clear()
