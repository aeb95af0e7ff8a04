"""From expression trees to forms, and back."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from verisci.symbolic import tree
from verisci.symbolic.algebra.forms import HALF, ONE, PI, Atom, Exponent, Form, lift, symbol
from verisci.symbolic.algebra.normal import Algebra
from verisci.symbolic.algebra.work import AlgebraError
from verisci.symbolic.tree import RELATIONS, Expr, compare, conjuncts, node, number

NO_VALUE = number(1) / 0


def _same(op: str) -> Callable[..., Form]:
    return lambda k, *args: k.apply(op, *args)


def _max(k: Algebra, *args: Form) -> Form:
    return reduce(lambda a, b: k.apply("max", a, b), args)


def _erfc(k: Algebra, u: Form) -> Form:
    return k.apply("tail", u * k.power(lift(2), HALF)) * 2


_MEANINGS: dict[str, Callable[..., Form]] = {
    **{op: _same(op) for op in ("exp", "log", "sin", "cos", "asin", "atan", "gamma", "floor")},
    "pi": lambda k: PI,
    "e": lambda k: k.apply("exp", ONE),
    "neg": lambda k, u: -u,
    "add": lambda k, a, b: a + b,
    "sub": lambda k, a, b: a - b,
    "mul": lambda k, a, b: a * b,
    "div": lambda k, a, b: k.divide(a, b),
    "pow": _same("pow"),
    "max": _max,
    "min": lambda k, *args: -_max(k, *[-u for u in args]),
    "abs": lambda k, u: _max(k, u, -u),
    "ceil": lambda k, u: -k.apply("floor", -u),
    "sqrt": lambda k, u: k.power(u, HALF),
    "log1p": lambda k, u: k.apply("log", u + 1),
    "expm1": lambda k, u: k.apply("exp", u) - 1,
    "tan": lambda k, u: k.divide(k.apply("sin", u), k.apply("cos", u)),
    "sinh": lambda k, u: (k.apply("exp", u) - k.apply("exp", -u)) * HALF,
    "cosh": lambda k, u: (k.apply("exp", u) + k.apply("exp", -u)) * HALF,
    "tanh": lambda k, u: 1 - k.power(k.apply("exp", u * 2) + 1, -1) * 2,
    "acosh": lambda k, u: k.apply("log", u + k.power(u * u - 1, HALF)),
    "erf": lambda k, u: 1 - _erfc(k, u),
    "erfc": _erfc,
    "loggamma": lambda k, u: k.apply("psi", u, value=0),
    "Phi": lambda k, u: k.apply("tail", -u),
    "phi": lambda k, u: k.density(u),
    "Phi_inv": lambda k, p: -k.apply("quantile", p),
}


def from_tree(root: Expr, algebra: Algebra) -> Form:
    """A form that equals the tree wherever, in the algebra's region, the tree has a value."""
    done: dict[Expr, Form] = {}

    def go(part: Expr) -> Form:
        if part not in done:
            if part.op in ("num", "var"):
                done[part] = lift(part.value) if part.op == "num" else symbol(part.value)
            elif part.op == "call" or (part.op == "piecewise" and part.args[2:] == (NO_VALUE,)):
                done[part] = go(part.args[0])
            elif part.op == "piecewise":
                done[part] = branch(conjuncts(part.args[1]), part)
            elif part.op in _MEANINGS:
                done[part] = _MEANINGS[part.op](algebra, *[go(arg) for arg in part.args])
            else:
                raise AlgebraError(f"no rule covers the function {part.op}")
        return done[part]

    def branch(tests: tuple[Expr, ...], part: Expr) -> Form:
        if not tests:
            return go(part.args[0])
        if tests[0].op != "compare":
            raise AlgebraError("a piecewise condition must be made of comparisons")
        later = part.args[2:]
        return algebra.choose(
            go(tests[0].args[0]) - go(tests[0].args[1]),
            RELATIONS[tests[0].value],
            lambda: branch(tests[1:], part),
            lambda: go(later[0] if len(later) == 1 else node("piecewise", *later)),
        )

    return go(root)


def to_tree(form: Form) -> Expr:
    """A tree that reads well. Only derivatives of log Γ fall outside the language."""
    result = None
    for monomial, c in sorted(form.terms, key=lambda item: item[1] < 0):
        size = abs(c) if result is not None else c
        powers = [(a, e) for a, e in monomial if a.op != "exp"]
        top = [_power_tree(a, e) for a, e in powers if e > 0]
        bottom = [_power_tree(a, -e) for a, e in powers if e < 0]
        if growth := sum([a.args[0] * e for a, e in monomial if a.op == "exp"], Form()):
            top.append(tree.E if growth == ONE else node("exp", to_tree(growth)))
        if size.p == -1 and top:
            top[0] = -top[0]
        elif size.p != 1 or not top:
            top.insert(0, number(int(size.p)))
        if size.q != 1:
            bottom.insert(0, number(int(size.q)))
        product = reduce(Expr.__mul__, top)
        if bottom:
            product /= reduce(Expr.__mul__, bottom)
        result = product if result is None else result - product if c < 0 else result + product
    return number(0) if result is None else result


def _power_tree(a: Atom, e: Exponent) -> Expr:
    base = _atom_tree(a)
    return base if e == 1 else node("sqrt", base) if e == HALF else base ** Fraction(e)


def _atom_tree(a: Atom) -> Expr:
    if a.op == "tail":
        return node("Phi", to_tree(-a.args[0]))
    if a.op == "quantile":
        return node("Phi_inv", to_tree(1 - a.args[0]))
    args = [to_tree(arg) for arg in a.args]
    if a.op == "base":
        return args[0]
    if a.op == "mills":
        return node("Phi", to_tree(-a.args[0])) / node("phi", args[0])
    if a.op == "psi":
        return node("loggamma" + "'" * a.value, *args)
    if a.op == "if":
        relation = next(name for name, signs in RELATIONS.items() if signs == a.value)
        return node("piecewise", args[1], compare(args[0], relation, 0), args[2])
    return node(a.op, *args, value=a.value)
