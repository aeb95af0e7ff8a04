"""Replace a witness by the plainest one near it."""

import re
import time
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice

from flint import fmpq

from verisci.numeric.sampler.partial import Partial
from verisci.numeric.sampler.scales import Mark, decade
from verisci.prove.refute.axis import Axis, beside
from verisci.prove.refute.closed_forms import closed_form
from verisci.prove.refute.face import Face
from verisci.prove.refute.probe import Spot
from verisci.prove.refute.witness import Witness, certify
from verisci.symbolic.text import to_text
from verisci.symbolic.tree import Expr

_TEN = fmpq(10)
_DIGITS = (*range(1, 21), *range(22, 41, 2), 45, 50, 60, 80, 100, 150, 200)
_MOST_TRIES = 200
_LONGEST_BITS = 400_000
_PIECES = re.compile(r"([0-9.]+)(?:e-?([0-9]+))?|(\w+|[-+*/^])")


def simplest(witness: Witness, whole: Face, face: Face, deadline: float | None) -> Witness:
    """Along the face on which it was found, and then freely; all variables at once, then each."""

    def first_of(along: Face, options: Iterable[Mapping[str, Expr]]) -> Witness:
        for values in islice(options, _MOST_TRIES):
            if deadline and time.monotonic() > deadline:
                break
            found = certify(whole.claim, whole.region, along.lift(values), max_bits=4096)
            if found and found.verdict == witness.verdict:
                return found
        return witness

    for along in (face, whole, whole) if len(whole.ranges) > 1 else (whole,):
        for allowed in (None, *along.ranges):
            values = {r.name: witness.values[r.name] for r in along.ranges}
            spot = {name: mark for name, tree in values.items() if (mark := Partial().mark(tree))}
            if any(mark.size.height_bits() > _LONGEST_BITS for mark in spot.values()):
                return witness
            if allowed is None and 1 < len(spot) == len(values):
                witness = first_of(along, _rounded_together(spot))
            elif allowed and allowed.name in spot:
                name = allowed.name
                trees = _plainer(Axis(along, allowed, spot), spot[name], values[name])
                witness = first_of(along, [{**values, name: tree} for tree in trees])
    return witness


def _rounded_together(spot: Spot) -> Iterator[dict[str, Expr]]:
    """In a narrow valley no variable can move alone."""
    present = sum(_cost(mark.tree, mark.size)[0] for mark in spot.values())
    for digits in _DIGITS:
        marks = {name: Mark.of(_nearest(mark.size, digits)) for name, mark in spot.items()}
        if sum(_cost(mark.tree, mark.size)[0] for mark in marks.values()) >= present:
            return
        yield {name: mark.tree for name, mark in marks.items()}


def _nearest(size: fmpq, digits: int) -> fmpq:
    unit = _TEN ** (decade(abs(size)) + 1 - digits) if size else _TEN
    return (size / unit + fmpq(1, 2)).floor() * unit


def _plainer(axis: Axis, mark: Mark, current: Expr) -> list[Expr]:
    sizes = list(_round_values(mark.size))
    options = [mark, *axis.grid(0), *map(Mark.of, sizes)]
    options += [Mark.of(-size) for size in sizes if size < 0]
    if not mark.exact and (named := closed_form(mark.size, axis.face.claim)):
        options.append(named)
    anchor = axis.nearest_anchor(mark.size)
    if anchor.size:
        offsets = _round_values(mark.size - anchor.size)
        options += [beside(anchor, offset) for offset in offsets if offset]
    inside = (option for option in options if axis.cell.inside(option.size))
    costs = {o.tree: _cost(o.tree, o.size) for o in inside if o.size.q == 1 or not axis.integer}
    limit = _cost(current, mark.size)
    return sorted((tree for tree in costs if costs[tree] < limit), key=costs.__getitem__)


def _round_values(size: fmpq) -> Iterator[fmpq]:
    """Powers of ten on the way from 1, and the value to more and more digits."""
    if not size:
        return
    sign, exponent = (1 if size > 0 else -1), decade(abs(size))
    yield from (sign * fmpq(whole) for whole in range(1, 10))
    for power in range(len(str(abs(exponent)))):
        for leading in range(1, 10):
            if (places := leading * 10**power) <= abs(exponent) + 1:
                yield sign * _TEN ** (places if exponent >= 0 else -places)
    for digits in _DIGITS if abs(exponent) < 2000 else _DIGITS[:8]:
        unit = _TEN ** (exponent + 1 - digits)
        below = (size / unit).floor() * unit
        yield below
        if below == size:
            break
        yield below + unit
    if abs(exponent) < 10 and size.height_bits() < 4000:
        for denominator in (10, 100):
            near = Fraction(int(size.p), int(size.q)).limit_denominator(denominator)
            yield fmpq(*near.as_integer_ratio())


def _cost(tree: Expr, size: fmpq) -> tuple[float, bool, int]:
    """Fewest significant digits and signs; then positive; then nearest to 1."""
    length = 0.0
    for digits, exponent, sign in _PIECES.findall(to_text(tree).removeprefix("-")):
        length += len(digits.replace(".", "").strip("0")) + len(exponent.strip("0")) / 2
        length += bool(sign) * (1.5 if sign == "/" else 1)
    return length, bool(size < 0), size.height_bits()
