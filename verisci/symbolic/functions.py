"""The functions of the expression language, and where each operation has a value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from verisci.symbolic.tree import TRUE, Expr, all_of, compare, node


@dataclass(frozen=True)
class Function:
    """A real function of one argument.

    `latex` has `#` for the argument. `spelling` gives the function's name in "arb", "mpmath",
    "numpy" (scipy.special included) or "sympy", where that differs from `name`. An `oscillating`
    function can return to a value, so its ends say nothing about a wide interval. A `costly` one
    is not tried at extreme precision.
    """

    name: str
    latex: str
    domain: Callable[[Expr], Expr] = lambda _: TRUE
    spelling: Mapping[str, str] = field(default_factory=dict)
    oscillating: bool = False
    costly: bool = False

    def name_in(self, library: str) -> str:
        return self.spelling.get(library, self.name)


def _positive(x: Expr) -> Expr:
    return compare(x, ">", 0)


def _applied(command: str) -> str:
    return command + r"\left(#\right)"


def _named(name: str) -> str:
    return _applied(rf"\operatorname{{{name}}}")


FUNCTIONS = {
    function.name: function
    for function in (
        Function("exp", _applied(r"\exp")),
        Function("log", _applied(r"\log"), _positive),
        Function("log1p", _named("log1p"), lambda x: compare(x, ">", -1)),
        Function("expm1", _named("expm1")),
        Function("sqrt", r"\sqrt{#}", lambda x: compare(x, ">=", 0)),
        Function("abs", r"\left|#\right|", spelling={"sympy": "Abs"}),
        Function("sin", _applied(r"\sin"), oscillating=True),
        Function("cos", _applied(r"\cos"), oscillating=True),
        Function(
            "tan", _applied(r"\tan"), lambda x: compare(node("cos", x), "!=", 0), oscillating=True
        ),
        Function(
            "asin",
            _applied(r"\arcsin"),
            lambda x: all_of([compare(x, ">=", -1), compare(x, "<=", 1)]),
            {"numpy": "arcsin"},
        ),
        Function("atan", _applied(r"\arctan"), spelling={"numpy": "arctan"}),
        Function("sinh", _applied(r"\sinh")),
        Function("cosh", _applied(r"\cosh")),
        Function("tanh", _applied(r"\tanh")),
        Function(
            "acosh", _applied(r"\cosh^{-1}"), lambda x: compare(x, ">=", 1), {"numpy": "arccosh"}
        ),
        Function("erf", _named("erf"), costly=True),
        Function("erfc", _named("erfc"), costly=True),
        Function(
            "gamma",
            _applied(r"\Gamma"),
            lambda x: node("or", _positive(x), compare(x, "!=", node("floor", x))),
            oscillating=True,
            costly=True,
        ),
        Function(
            "loggamma",
            _applied(r"\log\Gamma"),
            _positive,
            {"arb": "lgamma", "numpy": "gammaln"},
            costly=True,
        ),
        Function("Phi", _applied(r"\Phi"), spelling={"numpy": "ndtr"}, costly=True),
        Function("phi", _applied(r"\varphi")),
        Function(
            "Phi_inv",
            _applied(r"\Phi^{-1}"),
            lambda p: all_of([_positive(p), compare(p, "<", 1)]),
            {"numpy": "ndtri"},
            costly=True,
        ),
        Function("floor", r"\left\lfloor #\right\rfloor"),
        Function("ceil", r"\left\lceil #\right\rceil", spelling={"sympy": "ceiling"}),
    )
}


def requirement(part: Expr) -> Expr:
    """The condition under which a node has a value, given that its operands have one.

    A power needs a positive base, a whole exponent (0^0 is 1), or base 0 and a positive exponent.
    A `piecewise` needs only the conditions that it reads and the branch that it takes.
    """
    if part.op in FUNCTIONS:
        return FUNCTIONS[part.op].domain(part.args[0])
    if part.op == "call":
        return part.args[1]
    if part.op == "div":
        return compare(part.args[1], "!=", 0)
    if part.op != "pow":
        return TRUE
    base, exponent = part.args
    if exponent.op == "num":
        if exponent.value.denominator == 1:
            return TRUE if exponent.value >= 0 else compare(base, "!=", 0)
        return compare(base, ">=" if exponent.value > 0 else ">", 0)
    return node(
        "or",
        _positive(base),
        all_of([compare(exponent, ">=", 0), compare(base, ">=", 0)]),
        all_of([node("integer", exponent), compare(exponent, ">=", 0)]),
        all_of([node("integer", exponent), compare(base, "!=", 0)]),
    )
