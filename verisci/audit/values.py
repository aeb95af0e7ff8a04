"""Certified truths, figures and margins at a point."""

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce

from verisci.audit.computed import ask, glance
from verisci.errors import DomainError, LimitError, UndecidedError
from verisci.numeric.point import Point
from verisci.numeric.rounding import Rounded, Rounding
from verisci.symbolic.tree import Expr, conjuncts, node

Values = Mapping[str, Expr]
NO_ANSWER = (DomainError, LimitError, UndecidedError)
# A search leaves a case that needs more than this; a witness or a figure may take more.
SEARCH_BITS = 384


def holds(condition: Expr, point: Values, engine: str = "ball", bits: int | None = None) -> bool:
    return ask(lambda at: at.holds(condition), condition, point, engine, bits)


def rounded(tree: Expr, point: Values, digits: int = 4, bits: int | None = None) -> Rounded:
    def question(at: Point) -> Rounded:
        with suppress(UndecidedError):
            return Rounding(digits).apply(at.arithmetic, at.value(tree))
        at.settle(tree)
        return Rounding(digits).apply(at.arithmetic, at.value(tree))

    return ask(question, tree, point, max_bits=bits)


def rounded_if_any(
    tree: Expr, point: Values, digits: int = 4, bits: int | None = None
) -> Rounded | None:
    try:
        return rounded(tree, point, digits, bits)
    except NO_ANSWER:
        return None


def rounded_at_a_glance(tree: Expr, point: Values, digits: int) -> Rounded | None:
    try:
        return glance(lambda at: Rounding(digits).apply(at.arithmetic, at.value(tree)), point)
    except DomainError:
        return None


def figure(value: Rounded) -> str:
    """Plain digits for whole numbers of everyday size, and no trailing zeros."""
    if abs(value.scale) > 2 * 10**6:
        size = "below 1e-1000000" if value.scale < 0 else "above 1e1000000"
        return size if value.whole > 0 else f"negative, and in size {size}"
    if 0 < value.scale <= 3:
        return str(value.whole * 10**value.scale)
    return value.short.replace("e+", "e")


def relative_margin(claim: Expr) -> Expr | None:
    """The least of (larger − smaller)/(|larger| + |smaller|) over the claim's inequalities."""
    margins = []
    for link in conjuncts(claim):
        if link.value in ("<", "<=", ">", ">="):
            small, large = link.args if link.value[0] == "<" else link.args[::-1]
            sizes = [node("abs", side) for side in link.args]
            against_zero = any(side.op == "num" and not side.value for side in link.args)
            margins.append((large - small) / (sizes[0] + sizes[1] + int(against_zero)))
    return reduce(lambda a, b: node("min", a, b), margins) if margins else None


def sides(link: Expr, point: Values) -> str:
    """Both sides of a relation, to enough digits to tell them apart."""
    for digits in (6, 12, 20):
        left, right = (rounded_if_any(side, point, digits) for side in link.args)
        if left is None or right is None:
            break
        if left.short != right.short:
            return f"the left side is {figure(left)} and the right side is {figure(right)}"
    gap, left = (rounded_if_any(t, point, 6) for t in (link.args[0] - link.args[1], link.args[0]))
    if gap is None or left is None:
        return ""
    if gap.whole == 0:
        return f"both sides are {figure(left)}"
    return f"the left side is {figure(left)}, and left minus right is {figure(gap)}"
