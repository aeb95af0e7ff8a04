"""A closed form, written once and evaluated by any engine."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from verisci.errors import InputError, excerpt
from verisci.numeric.binding import bind, exact_tree
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import rounded
from verisci.numeric.rounding import DEFAULT_DIGITS, Rounding
from verisci.symbolic.definition import Definition, Parameter
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.latex import to_latex
from verisci.symbolic.parser import parse_condition, parse_expression
from verisci.symbolic.tokens import NAME
from verisci.symbolic.tree import CONDITION_OPS, TRUE, Expr, all_of, conjuncts

if TYPE_CHECKING:
    from verisci.numeric.floats import FloatFunction

_RESERVED = frozenset([*FUNCTIONS, "min", "max", "piecewise", "pi", "e", "and", "in"])


def _in_sympy(operation: Callable[..., Any], *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Formula, *other: Any) -> Any:
        return operation(*other, self.at()) if reflected else operation(self.at(), *other)

    return method


class Formula(Definition):
    """A formula in sympy or in the expression language.

    Each of `parameters` is a `Parameter` or a range such as "x in (0, inf)". `domain` lists the
    further conditions under which it has a value, and `hypotheses` those under which it is meant
    for use. The `catalogue` supplies other formulas' names and any parameter not declared here.
    In a sympy expression a formula stands for itself, with its parameters bound by name.
    """

    def __init__(
        self,
        name: str,
        expr: Any,
        parameters: Iterable[Parameter | str] = (),
        *,
        domain: Any = (),
        hypotheses: Any = (),
        ref: str = "",
        symbol: str = "",
        summary: str = "",
        catalogue: Catalogue | None = None,
    ) -> None:
        if not isinstance(name, str) or not NAME.fullmatch(name) or name in _RESERVED:
            raise InputError(f"{excerpt(repr(name))} cannot be the name of a formula")
        self.catalogue = catalogue or Catalogue()
        own = {p.name: p for p in map(Parameter.of, _several(parameters))}
        known = own | {n: p for n, p in self.catalogue.parameters.items() if n not in own}
        body = self._read(expr, known, condition=False)
        conditions, assumed = (
            all_of(self._read(part, known, condition=True) for part in _several(parts))
            for parts in (domain, hypotheses)
        )
        used = body.variables | conditions.variables | assumed.variables
        if undeclared := sorted(used - known.keys()):
            raise InputError(f"{name} uses {', '.join(undeclared)}; declare each as a parameter")
        declared = tuple(p for n, p in known.items() if n in own or n in used)
        super().__init__(name, body, declared, conditions, assumed, ref, symbol, summary)
        self._known = Catalogue(known.values())

    def _read(self, source: Any, known: dict[str, Parameter], *, condition: bool) -> Expr:
        if isinstance(source, str):
            parse = parse_condition if condition else parse_expression
            return parse(source, known, self.catalogue)
        if not isinstance(source, Expr):
            from verisci.symbolic.from_sympy import from_sympy

            source = from_sympy(source)
        if (source.op in CONDITION_OPS) != condition:
            raise InputError(
                f"{excerpt(str(source))} is not a {'condition' if condition else 'value'}"
            )
        return source  # type: ignore[no-any-return]

    def __call__(self, /, **values: Any) -> Any:
        """The value in float64. Arrays broadcast; a point outside the hypotheses is an error."""
        return self._floats(**values)

    def evaluate(self, /, digits: int = DEFAULT_DIGITS, engine: str = "ball", **values: Any) -> Any:
        """An `mpmath.mpf` that rounds correctly to `digits`, or else UndecidedError."""
        tree = self.use(hypotheses=True)
        trees = {
            k: exact_tree(k, v, [*values, *self.parameter_names], self.catalogue)
            for k, v in values.items()
        }
        return rounded(tree, bind(tree, trees, self._known), Rounding(digits), engine).mpf

    @cached_property
    def _floats(self) -> FloatFunction:
        from verisci.numeric.floats import FloatFunction

        return FloatFunction(self.use(hypotheses=True), self._known)

    @cached_property
    def unrestricted(self) -> Formula:
        """The same formula on its whole domain, without its hypotheses."""
        if self.hypotheses is TRUE:
            return self
        details = {"ref": self.ref, "symbol": self.symbol, "summary": self.summary}
        return Formula(
            self.name,
            self.body,
            self.parameters,
            domain=self.conditions,
            catalogue=self.catalogue,
            **details,
        )

    @cached_property
    def expr(self) -> Any:
        """The sympy expression, with other formulas written out."""
        from verisci.symbolic.to_sympy import to_sympy

        return to_sympy(self.body)

    def at(self, /, **arguments: Any) -> Any:
        """This formula for use in a sympy expression, with these arguments for its parameters."""
        from verisci.symbolic.sympy_functions import Embedded

        if unknown := sorted(arguments.keys() - self.parameter_names):
            raise InputError(f"{self.name} has no parameter {unknown[0]}")
        trees = {
            k: exact_tree(k, v.at() if isinstance(v, Formula) else v) for k, v in arguments.items()
        }
        return Embedded(self.use(trees))

    _sympy_ = at
    __neg__ = _in_sympy(operator.neg)
    __add__, __radd__ = _in_sympy(operator.add), _in_sympy(operator.add, reflected=True)
    __sub__, __rsub__ = _in_sympy(operator.sub), _in_sympy(operator.sub, reflected=True)
    __mul__, __rmul__ = _in_sympy(operator.mul), _in_sympy(operator.mul, reflected=True)
    __pow__, __rpow__ = _in_sympy(operator.pow), _in_sympy(operator.pow, reflected=True)
    __truediv__ = _in_sympy(operator.truediv)
    __rtruediv__ = _in_sympy(operator.truediv, reflected=True)

    @property
    def latex(self) -> str:
        """The defining equation."""
        symbols = self._known.symbols
        return f"{to_latex(self.use(), symbols)} = {to_latex(self.body, symbols)}"

    def describe(self) -> dict[str, Any]:
        """The record in plain values."""
        return {
            "name": self.name,
            "ref": self.ref,
            "summary": self.summary,
            "parameters": list(self.parameter_names),
            "defaults": {p.name: p.default for p in self.parameters if p.default is not None},
            "domain": [str(p.range) for p in self.parameters]
            + [str(part) for part in conjuncts(self.conditions)],
            "hypotheses": [str(part) for part in conjuncts(self.hypotheses)],
            "expression": str(self.body),
            "latex": self.latex,
        }

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(self.parameter_names)}) = {self.body}"

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self.latex}$"

    def _repr_markdown_(self) -> str:
        record = self.describe()
        about = ". ".join(filter(None, [self.summary, self.ref]))
        lines = [
            f"**`{self.name}`** " + re.sub(r"([\\`*_\[\]<>&$|])", r"\\\1", about),
            f"$${self.latex}$$",
        ]
        lines += [
            f"{key.title()}: {', '.join(f'`{part}`' for part in record[key])}."
            for key in ("domain", "hypotheses")
            if record[key]
        ]
        return "\n\n".join(lines)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if k not in ("_floats", "expr", "unrestricted")}


def _several(given: Any) -> list[Any]:
    """One item may stand for a list of one."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
