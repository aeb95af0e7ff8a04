"""Narrow a wide table of results for a terminal."""

from collections.abc import Collection

import click

from verisci.rows import Output, Rows
from verisci.sparse.setting import NAMES


def write_compactly(rows: Rows, output: Output, hidden: Collection[str] = ()) -> None:
    """On a terminal, settings that every row shares stand once, above the table."""
    if output.format != "text" or output.path is not None:
        return rows.write(output)
    shared = [
        column
        for column in rows.columns
        if column.name in (*NAMES, "reps", "seed") and len({row[column.name] for row in rows}) == 1
    ]
    click.echo(" ".join(f"{c.name}={c.texts([rows[0][c.name]])[0]}" for c in shared))
    kept = [c for c in rows.columns if c not in shared and c.name not in hidden]
    return Rows(kept, rows).write(output)
