"""Read the values in a certificate, refusing all that are malformed or oversized."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from flint import fmpq, fmpz

from verisci.errors import InputError
from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.rules import Cuts
from verisci.symbolic.algebra.forms import Atom, Form, Signs, atom, exponent_of, term, total
from verisci.symbolic.definition import Definition, Parameter
from verisci.symbolic.parser import parse_condition, parse_expression
from verisci.symbolic.tree import RELATIONS

T = TypeVar("T")
MAX_PSI_ORDER = 64
MAX_EXPONENT_LENGTH = 20_000
_RATIONAL = re.compile(r"(-?[0-9]+)(?:/([1-9][0-9]*))?")
_UNARY = "base exp log sin cos atan asin gamma floor tail quantile mills psi"
_ARITY = {"var": 0, "pi": 0, "max": 2, "pow": 2, "if": 3} | dict.fromkeys(_UNARY.split(), 1)


class Rejected(InputError):
    """The certificate does not prove its claim."""


def require(holds: bool, reason: str = "is malformed") -> None:
    if not holds:
        raise Rejected(f"the certificate {reason}")


def typed(value: Any, kind: type[T]) -> T:
    require(type(value) is kind)
    return value  # type: ignore[no-any-return]


def row(value: Any, length: int) -> list[Any]:
    require(len(typed(value, list)) == length)
    return list(value)


def texts(value: Any) -> list[str]:
    return [typed(item, str) for item in typed(value, list)]


def read_definition(name: str, record: Any) -> Definition:
    require(sorted(typed(record, dict)) == ["domain", "parameters", "value"])
    names = texts(record["parameters"])
    require(all(text.isidentifier() for text in names))
    body = parse_expression(typed(record["value"], str), names)
    domain = parse_condition(typed(record["domain"], str), names)
    # In a formula with a parameter of a constant's name, the text could mean either.
    require(not {"e", "pi"}.intersection(names), "has a formula with a parameter named e or pi")
    return Definition(name, body, tuple(map(Parameter, names)), domain)


def read_rational(value: Any) -> fmpq:
    match = _RATIONAL.fullmatch(typed(value, str))
    if match is None:
        raise Rejected("the certificate has a malformed number")
    return fmpq(fmpz(match[1]), fmpz(match[2] or 1))


def read_signs(value: Any) -> Signs:
    require(typed(value, str) in RELATIONS)
    return frozenset(RELATIONS[value])


def read_span(value: Any) -> Span:
    opening, *ends, closing = row(value, 4)
    lo, hi = (None if end is None else read_rational(end) for end in ends)
    require(opening in ("(", "[") and closing in (")", "]"))
    span = Span(lo, hi, opening == "(" or lo is None, closing == ")" or hi is None)
    require(not span.bounded or lo < hi, "has an empty range")  # type: ignore[operator]
    return span


def read_cuts(value: Any) -> Cuts:
    cuts = [None if cut is None else row(cut, 2) for cut in typed(value, list)]
    return [None if cut is None else (typed(cut[0], str), read_rational(cut[1])) for cut in cuts]


class Reader:
    """`terms` lists atoms as [op, value, arguments]. A form refers to them by position."""

    def __init__(self, terms: Any) -> None:
        self.atoms: list[Atom] = []
        for op, value, args in [row(item, 3) for item in typed(terms, list)]:
            require(typed(op, str) in _ARITY)
            if op == "if":
                value = tuple(sorted(read_signs(value)))
            elif op == "psi":
                require(0 <= typed(value, int) <= MAX_PSI_ORDER)
            else:
                require(type(value) is (str if op == "var" else type(None)))
            self.atoms.append(atom(op, *map(self.form, row(args, _ARITY[op])), value=value))

    def form(self, value: Any) -> Form:
        """A list of terms, each a coefficient and a list of [atom, exponent]."""
        terms = []
        for c, powers in [row(item, 2) for item in typed(value, list)]:
            monomial = []
            for index, e in [row(power, 2) for power in typed(powers, list)]:
                require(0 <= typed(index, int) < len(self.atoms))
                require(len(typed(e, str)) <= MAX_EXPONENT_LENGTH)
                monomial.append((self.atoms[index], exponent_of(read_rational(e))))
            terms.append(term(read_rational(c), monomial))
        return total(terms)

    def argument(self, value: Any, kind: Any) -> Any:
        readers: dict[Any, Callable[[Any], Any]] = {
            Form: self.form,
            Signs: read_signs,
            fmpq: read_rational,
            Span: read_span,
            Cuts: read_cuts,
            list[int]: lambda items: [typed(item, int) for item in typed(items, list)],
        }
        return readers[kind](value) if kind in readers else typed(value, kind)
