"""Split the text of an expression into numbers, names and signs."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from verisci.errors import InputError, LimitError, excerpt

MAX_LENGTH = 250_000
MAX_TOKENS = 10_000
MAX_EXPONENT = 1_000_000
MAX_TOTAL_EXPONENT = 4 * MAX_EXPONENT

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{NAME.pattern})"
    r"|(?P<greek>[α-ωΓΔΦϕ])"
    r"|(?P<sign>\*\*|[<>=!]=|[-+*/^(),<>=\[\]≤≥≠×·⋅∞∈])"
    r"|(?P<other>\S)"
)
_SPELLINGS = {"**": "^", "≤": "<=", "≥": ">=", "≠": "!=", "∞": "inf", "∈": "in", "ϕ": "phi"}
_SPELLINGS |= {"×": "*", "·": "*", "⋅": "*", "λ": "lambda"}


class Token(NamedTuple):
    kind: str  # "number", "name", "sign" or "end"
    text: str
    position: int


def tokenize(text: str) -> list[Token]:
    """The tokens of the text, and then one of kind "end". Typeset signs become ASCII."""
    if len(text) > MAX_LENGTH:
        raise LimitError(
            f"the expression has {len(text):,} characters; the limit is {MAX_LENGTH:,}"
        )
    tokens = []
    for match in _TOKEN.finditer(text.replace("−", "-")):
        kind, word = str(match.lastgroup), _SPELLINGS.get(match[0], match[0])
        if kind == "other":
            raise InputError(
                f"{word!r} is not part of the expression language "
                f"(character {match.start() + 1} of {excerpt(text)!r})"
            )
        if kind == "greek" and len(word) == 1:
            letter = unicodedata.name(word).split()[-1]
            word = letter.title() if word.isupper() else letter.lower()
        tokens.append(Token("name" if NAME.match(word) else kind, word, match.start()))
        if len(tokens) > MAX_TOKENS:
            raise LimitError(f"the expression is past the limit of {MAX_TOKENS:,} terms and signs")
    if sum(_exponent(t.text) for t in tokens if t.kind == "number") > MAX_TOTAL_EXPONENT:
        raise LimitError(f"the numbers' exponents add up past the limit of {MAX_TOTAL_EXPONENT:,}")
    return [*tokens, Token("end", "", len(text))]


def exact_decimal(literal: str) -> Fraction:
    """The number that a decimal literal names. Unlike `int`, Decimal reads any length."""
    _exponent(literal)
    return Fraction(Decimal(literal))


def _exponent(literal: str) -> int:
    digits = literal.lower().partition("e")[2].lstrip("+-0") or "0"
    if len(digits) > 9 or int(digits) > MAX_EXPONENT:
        raise LimitError(
            f"the exponent of {excerpt(literal)} is past the limit of {MAX_EXPONENT:,}"
        )
    return int(digits)
