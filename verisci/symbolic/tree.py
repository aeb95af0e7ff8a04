"""The unevaluated expression tree. Nothing is simplified, so every domain survives.

| `op`                          | `args`                      | `value`                        |
|-------------------------------|-----------------------------|--------------------------------|
| num                           |                             | a Fraction                     |
| var                           |                             | the name                       |
| pi, e                         |                             |                                |
| neg; add, sub, mul, div, pow  | one operand; two operands   |                                |
| a name in FUNCTIONS; min, max | one operand; two or more    |                                |
| piecewise                     | value, condition, …, else   |                                |
| call                          | body, guard, *arguments     | a Signature                    |
| compare                       | left, right                 | one of < <= > >= == !=         |
| integer                       | one operand                 |                                |
| and, or                       | conditions, read in order   |                                |

A `call` is a use of a formula. Its body and guard already have the arguments substituted; it
equals its body where its guard holds, and has no value elsewhere.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
Operand: TypeAlias = "Expr | Fraction | int"

# The signs of left - right at which each relation holds.
RELATIONS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}
CONDITION_OPS = frozenset({"compare", "integer", "and", "or"})


class Signature(NamedTuple):
    """What a `call` node keeps of its formula, for printing."""

    name: str
    parameters: tuple[str, ...]
    symbol: str = ""


def _operator(op: str, *, reflected: bool = False) -> Callable[[Expr, Operand], Expr]:
    def method(self: Expr, other: Operand) -> Expr:
        return node(op, other, self) if reflected else node(op, self, other)

    return method


class Expr:
    """An immutable node. Equal trees are one object, so `is` compares and hashing is free."""

    __slots__ = ("__weakref__", "args", "height", "op", "value", "variables")
    op: str
    args: tuple[Expr, ...]
    value: Any
    height: int
    variables: frozenset[str]

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", reflected=True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", reflected=True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", reflected=True)

    def __neg__(self) -> Expr:
        return node("neg", self)

    def __repr__(self) -> str:
        from verisci.symbolic.text import to_text

        return to_text(self)

    def __reduce__(self) -> tuple[Any, ...]:
        # Flat, because pickle recurses and a tree may be deep.
        index = {part: i for i, part in enumerate(walk(self))}
        return _rebuild, ([(n.op, [index[a] for a in n.args], n.value) for n in index],)

    def with_args(self, args: Iterable[Expr]) -> Expr:
        return node(self.op, *args, value=self.value)


_interned: WeakValueDictionary[tuple[Any, ...], Expr] = WeakValueDictionary()
_interning = threading.Lock()


def node(op: str, *operands: Operand, value: Any = None) -> Expr:
    args = tuple([a if isinstance(a, Expr) else number(a) for a in operands])
    key = (op, args, value.as_integer_ratio() if op == "num" else value)
    found = _interned.get(key)
    if found is not None:
        return found
    made = Expr()
    made.op, made.args, made.value = op, args, value
    made.height = 1 + max([a.height for a in args], default=0)
    made.variables = frozenset([value] if op == "var" else ()).union(*[a.variables for a in args])
    with _interning:
        return _interned.setdefault(key, made)


def number(value: Fraction | int) -> Expr:
    return node("num", value=Fraction(value))


def variable(name: str) -> Expr:
    return node("var", value=name)


def compare(left: Operand, relation: str, right: Operand) -> Expr:
    return node("compare", left, right, value=relation)


def all_of(conditions: Iterable[Expr]) -> Expr:
    """The conjunction, flattened. With no conditions it is TRUE."""
    parts = dict.fromkeys(part for condition in conditions for part in conjuncts(condition))
    return next(iter(parts)) if len(parts) == 1 else node("and", *parts)


def conjuncts(condition: Expr) -> tuple[Expr, ...]:
    if condition.op != "and":
        return (condition,)
    return tuple(part for arg in condition.args for part in conjuncts(arg))


PI, E, TRUE = node("pi"), node("e"), node("and")


def walk(*roots: Expr) -> list[Expr]:
    """Each distinct node once, operands before the nodes that use them."""
    seen: dict[Expr, None] = {}
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        current, expanded = stack.pop()
        if expanded:
            seen[current] = None
        elif current not in seen:
            stack.append((current, True))
            stack.extend((arg, False) for arg in reversed(current.args))
    return list(seen)


def fold(root: Expr, combine: Callable[[Expr, list[T]], T]) -> T:
    """Combine each distinct node with the results for its operands, from the leaves up."""
    results: dict[Expr, T] = {}
    for part in walk(root):
        results[part] = combine(part, [results[arg] for arg in part.args])
    return results[root]


def substitute(root: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace variables, all at the same time."""
    changed = {name for name, value in values.items() if (value.op, value.value) != ("var", name)}
    if changed.isdisjoint(root.variables):
        return root

    def replace(part: Expr, args: list[Expr]) -> Expr:
        if changed.isdisjoint(part.variables):
            return part
        return values[part.value] if part.op == "var" else part.with_args(args)

    return fold(root, replace)


def inline(root: Expr) -> Expr:
    """Replace each use of a formula by its body. The value stays; the guards are dropped."""

    def replace(part: Expr, args: list[Expr]) -> Expr:
        return args[0] if part.op == "call" else part.with_args(args)

    return fold(root, replace)


def _rebuild(rows: list[tuple[str, list[int], Any]]) -> Expr:
    built: list[Expr] = []
    for op, args, value in rows:
        built.append(node(op, *(built[i] for i in args), value=value))
    return built[-1]
