"""The formats that people read: aligned text, Markdown, LaTeX and HTML."""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from verisci.rows.columns import NOTE, Batch, Column, one_line

# The layout is settled on this many rows, so that longer tables can stream.
_ROWS_AHEAD = 2000
_MARKDOWN = re.compile(r"[\\`*\[\]<&|$~]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_LATEX = {sign: "\\" + sign for sign in "#$%&_{}"} | {sign: f"${sign}$" for sign in "<>|*"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"[": "{[}", "]": "{]}", "…": r"\dots{}", "<=": r"$\le$", ">=": r"$\ge$", "!=": r"$\ne$"}
_LATEX_SIGNS = re.compile("|".join(map(re.escape, sorted(_LATEX, key=len, reverse=True))))


class _Page(NamedTuple):
    columns: list[Column]
    is_text: list[bool]
    batches: Iterator[list[list[str]]]


def _page(columns: Sequence[Column], batches: Iterable[Batch]) -> _Page:
    """The columns worth showing, and their cells as text; there is always a first batch."""
    rest = iter(batches)
    first: list[list[object]] = [[] for _ in columns]
    for batch in rest:
        for cells, more in zip(first, batch, strict=True):
            cells.extend(more)
        if len(first[0]) > _ROWS_AHEAD:
            break
    unseen = len(first[0]) > _ROWS_AHEAD
    kept = [i for i, column in enumerate(columns) if unseen or not column.optional or any(first[i])]
    return _Page(
        [columns[i] for i in kept],
        [columns[i].is_text(first[i]) for i in kept],
        ([columns[i].texts(batch[i]) for i in kept] for batch in chain([first], rest)),
    )


def text_lines(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[str]:
    page = _page(columns, batches)
    headings = [one_line(column.heading or column.name) for column in page.columns]
    widths = [_width(heading) for heading in headings]
    groups = _groups(page.columns)
    for group, start, stop in groups:
        spare = _width(group.name) - sum(widths[start:stop]) - 2 * (stop - start - 1)
        widths[start] += max(spare, 0)

    def lines(texts: Sequence[Sequence[str]]) -> str:
        padded = map(_padded, texts, widths, page.is_text)
        return "".join(["  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True)])

    for number, texts in enumerate(page.batches):
        for i, cells in enumerate(texts):
            width = len if page.columns[i].digits else _width
            widths[i] = max(widths[i], max(map(width, cells), default=0))
        if not number:
            above = ""
            for group, start, _ in groups:
                above = above.ljust(sum(widths[:start]) + 2 * start) + one_line(group.name)
            yield above and above + "\n"
            rules = ["-" * width for width in widths]
            rules[-1] = rules[-1][: len(NOTE.name) if page.columns[-1] == NOTE else None]
            yield lines(list(zip(headings, rules, strict=True)))
        yield lines(texts)


def markdown_lines(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[str]:
    page = _page(columns, batches)
    yield f"| {' | '.join(_markdown(one_line(column.name)) for column in page.columns)} |\n"
    yield f"|{'|'.join(':--' if is_text else '--:' for is_text in page.is_text)}|\n"
    for texts in page.batches:
        safe = [
            cells if column.digits else map(_markdown, cells)
            for column, cells in zip(page.columns, texts, strict=True)
        ]
        yield "".join([f"| {' | '.join(row)} |\n" for row in zip(*safe, strict=True)])


def latex_lines(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[str]:
    """A booktabs `tabular`. Notes would make it too wide, so each stands once beneath it."""
    page = _page(columns, batches)
    count = len(page.columns) - (page.columns[-1] == NOTE)
    alignment = "".join("l" if is_text else "r" for is_text in page.is_text[:count])
    yield f"\\begin{{tabular}}{{{alignment}}}\n\\toprule\n"
    if groups := _groups(page.columns):
        spans, done = [], 0
        for group, start, stop in groups:
            spans += [""] * (start - done)
            spans.append(rf"\multicolumn{{{stop - start}}}{{c}}{{{_latex_heading(group)}}}")
            done = stop
        rules = " ".join(rf"\cmidrule(lr){{{start + 1}-{stop}}}" for _, start, stop in groups)
        yield f"{' & '.join(spans)} \\\\\n{rules}\n"
    yield " & ".join(map(_latex_heading, page.columns[:count])) + " \\\\\n\\midrule\n"
    notes: dict[str, None] = {}
    for texts in page.batches:
        for cells in texts[count:]:
            notes |= dict.fromkeys(part for cell in cells if cell for part in cell.split("; "))
        cells_of = [
            map(_latex if page.is_text[i] else latex_number, texts[i]) for i in range(count)
        ]
        yield "".join([" & ".join(row) + " \\\\\n" for row in zip(*cells_of, strict=True)])
    yield "\\bottomrule\n"
    for note in notes:
        yield f"\\multicolumn{{{count}}}{{l}}{{\\footnotesize {_latex(note)}}} \\\\\n"
    yield "\\end{tabular}\n"


def html_lines(columns: Sequence[Column], batches: Iterable[Batch]) -> Iterator[str]:
    page = _page(columns, batches)

    def row(tag: str, cells: Iterable[str]) -> str:
        sides = ("left" if is_text else "right" for is_text in page.is_text)
        parts = (
            f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
            for side, cell in zip(sides, cells, strict=True)
        )
        return f"<tr>{''.join(parts)}</tr>\n"

    # The classes keep MathJax from typesetting a label that has dollar signs.
    yield '<table class="tex2jax_ignore mathjax_ignore">\n'
    yield f"<thead>{row('th', (column.name for column in page.columns))}</thead>\n<tbody>\n"
    for texts in page.batches:
        yield "".join(row("td", cells) for cells in zip(*texts, strict=True))
    yield "</tbody>\n</table>\n"


def latex_number(text: str, *, delimiter: str = "$") -> str:
    mantissa, _, exponent = text.replace("inf", r"\infty").partition("e")
    if "/" in text:
        mantissa = "/".join(latex_number(part, delimiter="") for part in text.split("/"))
    elif exponent:
        power = f"10^{{{re.sub(r'^[+]?(-?)0*', lambda m: m[1], exponent)}}}"
        mantissa = power if mantissa == "1" else rf"{mantissa} \times {power}"
    return mantissa and f"{delimiter}{mantissa}{delimiter}"


def _groups(columns: Sequence[Column]) -> list[tuple[Column, int, int]]:
    """Each shared heading, with the index of its first column and of the one after its last."""
    runs = groupby(range(len(columns)), lambda i: columns[i].group)
    places = [(group, list(run)) for group, run in runs if group]
    return [(group, run[0], run[-1] + 1) for group, run in places]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(sign) in "WF" for sign in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def _padded(cells: Sequence[str], width: int, left: bool) -> list[str]:
    if left:
        return [cell + " " * (width - _width(cell)) for cell in cells]
    return [cell.rjust(width) for cell in cells]


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda m: html.escape(m[0]) if m[0] in "<&" else "\\" + m[0], text)


def _latex(text: str) -> str:
    return _LATEX_SIGNS.sub(lambda found: _LATEX[found[0]], text)


def _latex_heading(column: Column) -> str:
    return f"${column.latex}$" if column.latex else _latex(one_line(column.heading or column.name))
