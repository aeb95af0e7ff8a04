"""Read the expression language. Input is only ever matched against this grammar, never run.

    condition := relation ("and" relation)*
    relation  := sum (("<" | "<=" | ">" | ">=" | "==" | "!=") sum)+
    sum       := product (("+" | "-") product)*
    product   := signed (("*" | "/") signed)*
    signed    := ("+" | "-") signed | atom ("^" signed)?
    atom      := number | name | name "(" arguments ")" | "(" sum ")"
    range     := name "in" "integers"? ("(" | "[") end "," end (")" | "]")

Every function takes `variables`, the names that have a range or a value, and `formulas`, the
definitions that other names stand for. Any other name is an error, unless `free` is set.
"""

from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType
from typing import NoReturn

from verisci.errors import InputError, LimitError, excerpt, suggestion
from verisci.symbolic.definition import Definition
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.ranges import Range
from verisci.symbolic.tokens import Token, exact_decimal, tokenize
from verisci.symbolic.tree import (
    PI,
    RELATIONS,
    E,
    Expr,
    all_of,
    compare,
    node,
    number,
    variable,
    walk,
)

MAX_NESTING = 100
MAX_HEIGHT = 250
MAX_NODES = 50_000

Formulas = Mapping[str, Definition]
NO_FORMULAS: Formulas = MappingProxyType({})
_CONSTANTS = {"pi": PI, "e": E}
_OPERATORS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_BUILT_INS = (*FUNCTIONS, "min", "max", "piecewise")
_USUAL_NAMES = {"ln": "log", "arctan": "atan", "arcsin": "asin", "arccosh": "acosh"}
_USUAL_NAMES |= {"pnorm": "Phi", "dnorm": "phi", "qnorm": "Phi_inv", "lgamma": "loggamma"}


def parse_expression(
    text: str,
    variables: Collection[str] = (),
    formulas: Formulas = NO_FORMULAS,
    *,
    free: bool = False,
    hypotheses: bool = False,
) -> Expr:
    """A real-valued expression. With `hypotheses`, a formula has no value outside its own."""
    parser = _Parser(text, variables, formulas, free, hypotheses)
    return parser.finish(parser.sum())


def parse_condition(
    text: str,
    variables: Collection[str] = (),
    formulas: Formulas = NO_FORMULAS,
    *,
    free: bool = False,
) -> Expr:
    """A relation, as a `compare` node; or a chain or conjunction, as an `and` of them."""
    parser = _Parser(text, variables, formulas, free)
    return parser.finish(parser.condition())


def parse_range(
    text: str, variables: Collection[str] = (), formulas: Formulas = NO_FORMULAS
) -> Range:
    """A range such as `x in (0, 1]` or `n in integers [1, inf)`."""
    return _Parser(text, variables, formulas).range()


def parse_ranges(texts: Iterable[str], formulas: Formulas = NO_FORMULAS) -> list[Range]:
    """Ranges of distinct variables, whose ends may use each other's variables."""
    texts = list(texts)
    names = [tokenize(text)[0].text for text in texts]
    ranges = [parse_range(text, names, formulas) for text in texts]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} has two ranges; give it one")
    return ranges


class _Parser:
    def __init__(
        self,
        text: str,
        variables: Collection[str],
        formulas: Formulas,
        free: bool = False,
        hypotheses: bool = False,
    ) -> None:
        if not isinstance(text, str):
            raise InputError(f"expected an expression as text, got {type(text).__name__}")
        self.text, self.variables, self.formulas = text, variables, formulas
        self.free, self.hypotheses = free, hypotheses
        self.tokens = tokenize(text)[::-1]
        self.nesting = 0
        self.formula_nodes = 0

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def accept(self, *words: str) -> str:
        return self.tokens.pop().text if self.next.text in words else ""

    def expect(self, *words: str) -> str:
        return self.accept(*words) or self.fail(" or ".join(map(repr, words)))

    def fail(self, expected: str) -> NoReturn:
        token = self.next
        if token.kind == "end":
            raise InputError(f"expected {expected} at the end of {excerpt(self.text)!r}")
        hint = "; write == for equality" if token.text == "=" else ""
        raise InputError(
            f"expected {expected} but found {excerpt(token.text, 30)!r} "
            f"(character {token.position + 1} of {excerpt(self.text)!r}){hint}"
        )

    def finish(self, result: Expr) -> Expr:
        if self.next.kind != "end":
            self.fail("the end of the expression")
        return result

    def checked(self, result: Expr) -> Expr:
        if result.height > MAX_HEIGHT:
            raise LimitError(f"the expression is past the limit of {MAX_HEIGHT} operations deep")
        return result

    def range(self) -> Range:
        if self.next.kind != "name":
            self.fail("a range such as 'x in (0, 1]'")
        name = self.tokens.pop().text
        self.accept("in") or self.fail("'in', as in 'x in (0, 1]',")
        integer = bool(self.accept("integers"))
        lower_open = self.expect("(", "[") == "("
        lower = self.end("-")
        self.expect(",")
        upper = self.end("+")
        upper_open = self.expect(")", "]") == ")"
        self.finish(variable(name))
        if any(end is not None and name in end.variables for end in (lower, upper)):
            raise InputError(f"the range of {name} depends on {name} itself")
        return Range(
            name, lower, upper, lower_open or lower is None, upper_open or upper is None, integer
        )

    def end(self, infinite_sign: str) -> Expr | None:
        signed = self.next.text in ("+", "-")
        word = self.tokens[-1 - signed].text
        if word not in ("inf", "oo", "infinity") or word in self.variables:
            return self.sum()
        if (self.accept("+", "-") or "+") != infinite_sign:
            raise InputError(f"the ends of {excerpt(self.text)!r} are in the wrong order")
        self.tokens.pop()
        return None

    def condition(self) -> Expr:
        links: list[Expr] = []
        while not links or self.accept("and"):
            left = self.sum()
            if self.next.text not in RELATIONS:
                self.fail("a relation (<, <=, >, >=, == or !=)")
            while relation := self.accept(*RELATIONS):
                right = self.sum()
                links.append(compare(left, relation, right))
                left = right
        return all_of(links)

    def sum(self) -> Expr:
        result = self.product()
        while sign := self.accept("+", "-"):
            result = self.checked(node(_OPERATORS[sign], result, self.product()))
        return result

    def product(self) -> Expr:
        result = self.signed()
        while sign := self.accept("*", "/"):
            result = self.checked(node(_OPERATORS[sign], result, self.signed()))
        word = self.next.text
        if word == "(" or (self.next.kind in ("name", "number") and word not in ("and", "in")):
            self.fail("an operator, such as * for a product,")
        return result

    def signed(self) -> Expr:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise LimitError(f"the expression is past the limit of {MAX_NESTING} levels of nesting")
        if sign := self.accept("+", "-"):
            result = self.signed()
            if sign == "-":
                result = number(-result.value) if result.op == "num" else -result
        else:
            result = self.atom()
            if self.accept("^"):
                result **= self.signed()
        self.nesting -= 1
        return self.checked(result)

    def atom(self) -> Expr:
        if self.accept("("):
            inner = self.sum()
            self.expect(")")
            return inner
        if self.next.kind == "number":
            return number(exact_decimal(self.tokens.pop().text))
        if self.next.kind != "name":
            self.fail("a number, a name or '('")
        name = self.tokens.pop().text
        if self.next.text == "(" and (name in _BUILT_INS or name in self.formulas):
            self.tokens.pop()
            result = self.function(name) if name in _BUILT_INS else self.formula(name)
            self.expect(")")
            return result
        return self.name(name)

    def name(self, name: str) -> Expr:
        if name in self.variables:
            return variable(name)
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if name in self.formulas:
            return self.use(self.formulas[name], {})
        if self.next.text == "(":
            hint = suggestion(name, [*_BUILT_INS, *self.formulas])
            if name in _USUAL_NAMES:
                hint = f"; write {_USUAL_NAMES[name]}"
            raise InputError(f"{excerpt(name)} is not a function or a formula{hint}")
        if self.free:
            return variable(name)
        hint = suggestion(name, [*self.variables, *self.formulas, *_CONSTANTS])
        raise InputError(f"{excerpt(name)} has no range or value{hint}")

    def function(self, name: str) -> Expr:
        args = [self.sum()]
        while self.accept(","):
            is_condition = name == "piecewise" and len(args) % 2 == 1
            args.append(self.condition() if is_condition else self.sum())
        if name in FUNCTIONS and len(args) != 1:
            raise InputError(f"{name} takes one argument, not {len(args)}")
        if name in ("min", "max") and len(args) < 2:
            raise InputError(f"{name} takes two or more arguments")
        if name == "piecewise" and (len(args) < 3 or len(args) % 2 == 0):
            raise InputError("write piecewise(value, condition, …, otherwise)")
        return node(name, *args)

    def formula(self, name: str) -> Expr:
        definition = self.formulas[name]
        names = definition.parameter_names
        arguments: dict[str, Expr] = {}
        while self.next.text != ")" and (not arguments or self.accept(",")):
            if self.next.kind == "name" and self.tokens[-2].text == "=":
                key = self.tokens.pop().text
                self.tokens.pop()
            elif len(names) == 1:
                key = names[0]
            else:
                self.fail(f"NAME=VALUE for one of {name}'s parameters ({', '.join(names)})")
            if key not in names:
                hint = suggestion(key, names) or f"; it has {', '.join(names)}"
                raise InputError(f"{name} has no parameter {excerpt(key)}{hint}")
            if key in arguments:
                raise InputError(f"{name} is given {key} twice")
            arguments[key] = self.sum()
        return self.use(definition, arguments)

    def use(self, definition: Definition, arguments: dict[str, Expr]) -> Expr:
        unbound = [n for n in definition.parameter_names if n not in {*arguments, *self.variables}]
        if unbound and not self.free:
            raise InputError(f"{definition.name} needs a range or value for {', '.join(unbound)}")
        result = definition.use(arguments, hypotheses=self.hypotheses)
        # Formulas that use each other twice over would otherwise double at each level.
        self.formula_nodes += len(walk(result))
        if self.formula_nodes > MAX_NODES:
            raise LimitError(f"the formulas expand past the limit of {MAX_NODES:,} operations")
        return result
