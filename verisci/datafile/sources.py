"""From a path to bytes, and from a workbook or padded columns to plainly separated text."""

import codecs
import csv
import gzip
import io
import os
import sys
import zipfile
import zlib
from contextlib import ExitStack
from typing import IO

import numpy as np

from verisci.errors import InputError, LimitError, suggestion
from verisci.files import FilePath

MAX_BYTES = 2_000_000_000
MAX_WORKBOOK_BYTES = 500_000_000
_PIECE = 1 << 22


def read_bytes(path: FilePath) -> bytes:
    """A file or, for `-`, standard input; unpacked if it is gzip."""
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
            if stream.isatty():
                raise InputError("it is a terminal; name a file, or pipe the data in")
            data = _at_most(stream, 0 if path == "-" else os.path.getsize(path))
        if data.startswith(b"\x1f\x8b"):
            data = _at_most(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("it is a damaged or incomplete gzip file") from None
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    return data


def _at_most(stream: IO[bytes] | gzip.GzipFile, expected: int = 0) -> bytes:
    """In pieces, so that nothing as large as the limit is set aside for a small file."""
    pieces, size = [], 0
    while max(size, expected) <= MAX_BYTES:
        pieces.append(stream.read(max(expected - size, _PIECE)))
        size += len(pieces[-1])
        if not pieces[-1]:
            return b"".join(pieces[:-1])
    raise LimitError(f"it is past the limit of {MAX_BYTES / 1e9:g} GB")


def plain_lines(data: bytes) -> bytes:
    """Without a byte order mark, and with a line feed at each line's end."""
    data = data.removeprefix(codecs.BOM_UTF8)
    return data if data.find(b"\n", 0, -1) >= 0 else data.replace(b"\r", b"\n")


def sheet_as_text(data: bytes, sheet: str | None) -> bytes:
    """One sheet of a workbook as tab-separated text, with every digit of each number."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > MAX_WORKBOOK_BYTES
        ):
            raise LimitError(f"it unpacks past the limit of {MAX_WORKBOOK_BYTES / 1e6:g} MB")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            hint = suggestion(sheet, book.sheet_names) or f"; it has {', '.join(book.sheet_names)}"
            raise InputError(f"it has no sheet {sheet!r}{hint}")
        names = book.sheet_names if sheet is None else [sheet]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in names
        }
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(
            "it is not a readable .xlsx workbook; unpack it or save it as CSV"
        ) from None
    # A sheet of notes holds no numbers.
    names = [name for name, rows in sheets.items() if any(float in map(type, row) for row in rows)]
    names = names or [name for name, rows in sheets.items() if rows]
    if len(names) > 1:
        raise InputError(f"it has several sheets ({', '.join(names)}); choose one with --sheet")
    text = io.StringIO()
    rows = sheets[names[0]] if names else []
    cells = ([repr(c).removesuffix(".0") if type(c) is float else c for c in row] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        row if row != [""] else [] for row in cells
    )
    return text.getvalue().encode()


def single_spaced(data: bytes) -> bytes:
    """Each run of spaces and tabs as one space, and none at the start of a line."""
    signs = np.frombuffer(b"\n" + data.replace(b"\t", b" "), np.uint8)
    pieces = []
    for start in range(0, len(data), _PIECE):
        piece = signs[start : start + _PIECE + 1]
        space = piece == ord(" ")
        spare = space[1:] & (space[:-1] | (piece[:-1] == ord("\n")))
        pieces.append(piece[1:][~spare].tobytes())
    return b"".join(pieces)
