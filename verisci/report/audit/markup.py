"""Prose and mathematics for HTML and Markdown. Whatever a user wrote stays text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup, escape

from verisci.audit.prose import MATHEMATICS

# All that is kept of the converter's output, which can otherwise carry links and styles.
_TAGS = frozenset(
    [
        "mfrac",
        "mi",
        "mn",
        "mo",
        "mover",
        "mroot",
        "mrow",
        "mspace",
        "msqrt",
        "mstyle",
        "msub",
        "msubsup",
        "msup",
        "mtable",
        "mtd",
        "mtext",
        "mtr",
        "munder",
        "munderover",
    ]
)
_ATTRIBUTES = ("accent", "form", "linethickness", "mathvariant", "stretchy", "width")
# Where a browser would set the converter's symbol otherwise than TeX does.
_ADJUSTED: dict[str, tuple[str, str, dict[str, str]]] = {
    **{sign: ("mi", sign, {"mathvariant": "normal"}) for sign in "ΓΔΘΛΞΠΣΦΨΩ"},
    **{sign: ("mi", sign, {}) for sign in "∞/"},
    **{sign: ("mo", sign, {}) for sign in "^·"},
    "~": ("mo", "∼", {}),
    "*": ("mi", "∗", {}),
}
_RELATIONS, _SIGNS = frozenset("<>=≤≥≠"), frozenset("+−")
_BEFORE_A_SIGN = _RELATIONS | frozenset("([,")
_SMALL = frozenset({"mi", "mn", "mo", "mrow", "mspace", "msub", "msup", "mtext", "mover"})
_LONG = 40
_OPERATORS = """Pr arccos arcsin arctan arg bmod cos cosh cot coth csc deg det dim exp gcd inf ker
    lim liminf limsup ln log max min mod operatorname pmod sec sin sinh sup tan tanh"""
_LAYOUT = """Big Bigg Biggl Biggr Bigl Bigr bar begin big bigg biggl biggr bigl bigr binom
    boldsymbol check choose ddot dfrac displaystyle dot end frac hat left limits mathbb mathbf
    mathcal mathfrak mathit mathrm mathscr mathsf mathtt middle not over overbrace overline overset
    qquad quad right sqrt stackrel substack text textbf textit textrm textstyle tfrac tilde
    underbrace underline underset vec widehat widetilde xrightarrow"""
_COMMANDS = frozenset(f"{_OPERATORS} {_LAYOUT}".split())


def _pieces(prose: str) -> Iterator[tuple[str, str]]:
    """Pairs of text and the mathematics that follows it."""
    parts = MATHEMATICS.split(" ".join(prose.split()))
    for text, latex in zip(parts[::2], [*parts[1::2], ""], strict=True):
        yield text.replace(r"\$", "$"), latex


def html_prose(prose: str) -> Markup:
    return Markup().join(escape(text) + html_math(latex) for text, latex in _pieces(prose))


@lru_cache(maxsize=4096)
def html_math(latex: str, display: bool = False) -> Markup:
    """A long formula is cut before relations and signs, where a line may then break."""
    if not latex:
        return Markup()
    try:
        row = convert_to_element(latex)[0]
    except Exception:  # The converter has no one error for bad LaTeX.
        return Markup("<code>{}</code>").format(latex)
    _mark_signs(row)
    chunks, length = [""], 0
    for element in row:
        sign = unescape(element.text or "") if element.tag == "mo" else ""
        if (
            length
            and element.get("form") != "prefix"
            and (
                (sign in _RELATIONS and len(latex) > _LONG)
                or (sign in _SIGNS and length > _LONG / 3)
            )
        ):
            chunks, length = [*chunks, ""], 0
            element.set("form", "infix")
        chunks[-1] += _serialised(element)
        length += sum(1 for part in element.iter() if not len(part))
    opening = '<math displaystyle="true">' if display else "<math>"
    return Markup("<wbr>".join(f"{opening}{chunk}</math>" for chunk in chunks))


def _mark_signs(row: Element) -> None:
    """A minus after a relation or an opening bracket is a sign, and takes no space."""
    for parent in row.iter():
        for before, element in pairwise(parent):
            opens = before.tag == "mo" and unescape(before.text or "") in _BEFORE_A_SIGN
            if opens and unescape(element.text or "") in _SIGNS:
                element.set("form", "prefix")


def _serialised(element: Element) -> str:
    tag = element.tag if element.tag in _TAGS else "mrow"
    children = list(element)
    if tag == "mrow" and len(children) == 1:
        return _serialised(children[0])
    if tag == "mrow" and all(part.tag in _SMALL for part in element.iter()):
        for child in children:
            if child.get("stretchy"):
                child.set("stretchy", "false")
    text = unescape(element.text or "")
    if tag == "msup" and unescape(children[1].text or "") == "′":
        return f"<mrow>{_serialised(children[0])}<mi>′</mi></mrow>"
    if tag == "mover" and unescape(children[1].text or "") in ("¯", "―"):
        # A font's own bar is too faint to tell from a hat.
        return f'<mrow class="over">{_serialised(children[0])}</mrow>'
    kept = {key: element.attrib[key] for key in _ATTRIBUTES if key in element.attrib}
    if tag in ("mi", "mo") and text in _ADJUSTED:
        tag, text, kept = _ADJUSTED[text]
    elif text == "|" and "fence" not in element.attrib:
        tag, kept = "mi", {}
    elif tag == "mi" and len(text) > 1 and text.isalpha():
        tag, kept = "mo", {"lspace": "0.1em", "rspace": "0.1em"}
    elif tag == "mover":
        kept = {"accent": "true"}
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in kept.items())
    return f"<{tag}{attributes}>{escape(text)}{''.join(map(_serialised, children))}</{tag}>"


def markdown_prose(prose: str) -> str:
    return "".join(_markdown_text(text) + markdown_math(latex) for text, latex in _pieces(prose))


def _markdown_text(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]<>&$|~#])", r"\\\1", text)
    # At the start of a line, these would open a list or a rule.
    return re.sub(r"^(\d*)([-+]|(?<=\d)[.)])(?=[-\s]|$)", r"\1\\\2", text)


def markdown_math(latex: str) -> str:
    """Inside a code span, which is safe where mathematics is not rendered."""
    if not all(map(_only_typesets, re.findall(r"\\([A-Za-z]+|.)", latex))):
        return markdown_code(latex).replace("|", "\\|")
    latex = " ".join(latex.replace("`", "'").split())
    latex = latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
    latex = latex.replace(r"\operatorname", r"\mathrm").replace("<", r"\lt ").replace(">", r"\gt ")
    return f"$`{latex.strip()}`$" if latex else ""


def _only_typesets(command: str) -> bool:
    """A renderer's other commands can make links, load code or redefine the rest of the page."""
    return len(command) == 1 or command in _COMMANDS or bool(convert_symbol("\\" + command))


def markdown_code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if len(fence) > 1 else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"
