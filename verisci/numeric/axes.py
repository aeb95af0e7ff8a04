"""The values of one parameter: lists and exact ranges, typed as text or given in Python."""

from __future__ import annotations

import decimal
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from flint import fmpq, fmpz

from verisci.errors import DomainError, InputError, LimitError, excerpt
from verisci.numeric.evaluate import settle, sign
from verisci.numeric.point import Point
from verisci.symbolic.text import number_text
from verisci.symbolic.tree import Expr, node, number

# A rational, any other tree, or a DECIMAL literal that is read only when it is needed.
Entry: TypeAlias = "fmpq | Expr | str"
Read: TypeAlias = Callable[[Any], Expr]

DECIMAL = r"-?(?:[0-9]{1,2000}(?:\.[0-9]{1,2000})?)(?:[eE][-+]?[0-9]{1,3})?"
MAX_LOG_POINTS = 100_000
_LOG_DIGITS = 6
_MAX_RANGE_BITS = 1 << 30
_LONGEST_PLAIN_BITS = 53


@dataclass(frozen=True)
class Steps:
    """start, start + step, …, never all in memory."""

    start: fmpq | Expr
    step: fmpq | Expr
    size: int

    def __getitem__(self, part: slice) -> list[Entry]:
        indices = range(self.size)[part]
        if isinstance(self.start, Expr) or isinstance(self.step, Expr):
            return [tree_of(self.start) + i * tree_of(self.step) for i in indices]
        return [self.start + i * self.step for i in indices]


class Entries:
    """Runs of entries, end to end. A run is `Steps`, or has a length and can be sliced."""

    def __init__(self, *runs: Any) -> None:
        self.runs = runs
        self.sizes = [run.size if isinstance(run, Steps) else len(run) for run in runs]
        self.size = sum(self.sizes)

    def between(self, start: int, stop: int) -> list[Entry]:
        found: list[Entry] = []
        for run, size in zip(self.runs, self.sizes, strict=True):
            if start < size and stop > 0:
                found += list(run[max(start, 0) : stop])
            start, stop = start - size, stop - size
        return found

    @property
    def variables(self) -> frozenset[str]:
        """The other parameters that these values are tied to."""
        listed = (entry for run in self.runs if isinstance(run, list) for entry in run)
        return frozenset[str]().union(*(e.variables for e in listed if isinstance(e, Expr)))


def read_entries(name: str, given: Any, read: Read, *, whole: bool = False) -> Entries:
    """`read` makes a tree of one value. With `whole`, log-spaced points are whole numbers."""
    runs: list[Any] = [[]]
    for item in _items(name, given):
        if isinstance(item, range):
            size = max(0, -((item.start - item.stop) // item.step))
            runs += [Steps(fmpq(item.start), fmpq(item.step), size), []]
        elif isinstance(item, str) and ":" in item:
            runs += [_range(name, item, read, whole), []]
        else:
            runs[-1].append(entry_of(name, item, read))
    entries = Entries(*runs)
    if not entries.size:
        raise InputError(f"{name} has no values")
    return entries


def entry_of(name: str, value: Any, read: Read) -> fmpq | Expr:
    if type(value) is int:
        return fmpq(value)
    if type(value) in (str, float) and re.fullmatch(DECIMAL, str(value)):
        return value_of(str(value))
    try:
        return _simplified(read(value))
    except DomainError as error:
        raise InputError(f"in the value of {name}: {error}") from None


def _simplified(tree: Expr) -> fmpq | Expr:
    """The rational that a constant tree plainly is, or else the tree."""
    if tree.variables:
        return tree
    value = settle(lambda at: at.value(tree), tree)
    return value if type(value) is fmpq else tree


def value_of(entry: Entry) -> fmpq | Expr:
    if type(entry) is not str:
        return entry
    mantissa, _, exponent = entry.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    scale, digits = int(exponent or 0) - len(fraction), int(whole + fraction)
    return fmpq(digits * 10**scale) if scale >= 0 else fmpq(digits, 10**-scale)


def tree_of(entry: Entry) -> Expr:
    value = value_of(entry)
    return value if isinstance(value, Expr) else number(Fraction(int(value.p), int(value.q)))


def exact_text(value: fmpq) -> str:
    """A decimal where there is one, else a quotient; counts are written out."""
    if value.q == 1 and value.height_bits() <= _LONGEST_PLAIN_BITS:
        return str(value)
    return number_text(Fraction(int(value.p), int(value.q)))


def _items(name: str, given: Any) -> Iterable[Any]:
    if isinstance(given, str):
        return _split(name, given)
    if isinstance(given, range) or getattr(given, "shape", None) == ():
        return [given]
    if isinstance(given, Mapping | set | frozenset | bytes):
        raise InputError(f"give the values of {name} as a list, not a {type(given).__name__}")
    if getattr(given, "dtype", None) in ("int64", "float64"):
        return list(given.tolist())
    return given if isinstance(given, Iterable) else [given]


def _split(name: str, text: str) -> list[str]:
    """At the commas that are outside all parentheses."""
    items, depth, start = [], 0, 0
    for mark in re.finditer(r"[(),]|\Z", text):
        depth += {"(": 1, ")": -1}.get(mark[0], 0)
        if not mark[0] or (mark[0] == "," and not depth):
            items.append(text[start : mark.start()].strip())
            start = mark.end()
    if not all(items):
        raise InputError(f"{name}={excerpt(text)} has an empty value; write {name}=1,2,3")
    if any(re.match(r"0[0-9]", item) for item in items[1:]):
        raise InputError(
            f"in {name}={excerpt(text)} a comma separates values; write numbers as 10000 or 0.05"
        )
    return items


def _range(name: str, text: str, read: Read, whole: bool) -> Steps | list[Entry]:
    parts = [part.strip() for part in text.split(":")]
    what = f"the range {name}={excerpt(text)}"
    if len(parts) > 3 or not all(parts):
        raise InputError(f"{what} must be START:STOP or START:STOP:STEP")
    last = parts[2] if parts[2:] else "1"
    count, ratio = (
        re.fullmatch(r"log *([0-9]{1,18})", last),
        re.fullmatch(r"[x×] *([0-9.(].*)", last),
    )
    last = count[1] if count else ratio[1] if ratio else last
    start, stop, step = (entry_of(name, part, read) for part in (*parts[:2], last))
    if any(tree_of(part).variables for part in (start, stop, step)):
        raise InputError(f"{what} uses another parameter; only a list can, as in s=d/100,d/10")
    if not (count or ratio):
        return _steps(what, start, stop, step)
    if isinstance(start, Expr) or isinstance(stop, Expr) or isinstance(step, Expr):
        raise InputError(f"{what} needs rational numbers")
    if start * stop <= 0:
        raise InputError(f"{what} is log-spaced, so its ends need one sign and cannot be 0")
    if count:
        return _log_spaced(what, start, stop, int(step.p), whole)
    return _geometric(what, start, stop, step)


def _steps(what: str, start: fmpq | Expr, stop: fmpq | Expr, step: fmpq | Expr) -> Steps:
    if not sign(tree_of(step)):
        raise InputError(f"{what} has a step of 0")
    tree = node("floor", (tree_of(stop) - tree_of(start)) / tree_of(step))

    def last_index(at: Point) -> int:
        return int(at.value(tree).p)

    size = settle(last_index, tree) + 1
    if size < 1:
        raise InputError(f"{what} is empty; write START:STOP:STEP with a step towards STOP")
    return Steps(start, step, size)


def _geometric(what: str, start: fmpq, stop: fmpq, ratio: fmpq) -> list[Entry]:
    rising = ratio > 1
    if ratio <= 0 or ratio == 1 or (start != stop and rising != (abs(stop) > abs(start))):
        raise InputError(f"{what} needs a positive factor that leads from START towards STOP")
    values: list[Entry] = []
    while abs(start) <= abs(stop) if rising else abs(start) >= abs(stop):
        values.append(start)
        start *= ratio
        if len(values) * start.height_bits() > _MAX_RANGE_BITS >> 4:
            raise LimitError(f"{what} has too many digits; give a count, as in 1:1000:log50")
    return values


def _log_spaced(what: str, start: fmpq, stop: fmpq, size: int, whole: bool) -> list[Entry]:
    """The inner points are rounded to short decimals, so the value shown is the value used."""
    if size < 2 or start == stop:
        raise InputError(f"{what} needs two different ends and at least 2 points")
    if size > MAX_LOG_POINTS:
        raise LimitError(f"{what} has {size:,} points; the limit is {MAX_LOG_POINTS:,}")
    if size * max(start.height_bits(), stop.height_bits()) > _MAX_RANGE_BITS >> 4:
        raise LimitError(f"{what} has too many digits; ask for fewer points")
    closeness = fmpz((size * abs(start / (stop - start))).ceil()).bit_length() * math.log10(2)
    digits = max(_LOG_DIGITS, int(closeness) + 4)
    if digits > 100:
        raise LimitError(f"{what} has ends too close together; give a step")
    wide = decimal.Context(digits + 30, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    short = decimal.Context(digits, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
    point, end = (wide.divide(int(x.p), int(x.q)) for x in (start, stop))
    ratio = wide.power(wide.divide(end, point), wide.divide(1, size - 1))
    values = [start]
    for _ in range(size - 2):
        point = wide.multiply(point, ratio)
        value = fmpq(*short.plus(point).as_integer_ratio())
        values.append(fmpq(value.round()) if whole else value)
    return list(dict.fromkeys([*values, stop]))


def count_text(count: int) -> str:
    if count < 10**18:
        return f"{count:,}"
    return f"about 1e{round(math.log10(count))}"
