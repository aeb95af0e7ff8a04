"""Rewrite a tree into an equal one that does not cancel in float64.

The rules are general, and all come from one question: is there a better way to compute `x - c`,
for a rational c, than to compute x and subtract? The result may use `erfinv` as an operation.
"""

from fractions import Fraction
from functools import reduce
from math import factorial

from verisci.symbolic.tree import PI, Expr, compare, fold, inline, node, number

Terms = dict[Expr, Fraction]
_ONE = number(1)
_HALF = Fraction(1, 2)
_ROOT_TWO = node("sqrt", 2)
# Computing it raises a floating-point flag, which hands the point to the ball engine.
_ASK_THE_BALLS = node("div", 0, 0)
_MAX_FOLDED_BITS = 1 << 20


def stable(tree: Expr) -> Expr:
    return _Rewriter().stable(fold(inline(tree), _fold_rationals))


def _fold_rationals(part: Expr, args: list[Expr]) -> Expr:
    values = [arg.value for arg in args if arg.op == "num"]
    size = sum(n.bit_length() for value in values for n in value.as_integer_ratio())
    if len(values) == len(args) and size < _MAX_FOLDED_BITS:
        match part.op, values:
            case "neg", [x]:
                return number(-x)
            case "add", [x, y]:
                return number(x + y)
            case "sub", [x, y]:
                return number(x - y)
            case "mul", [x, y]:
                return number(x * y)
            case "div", [x, y] if y:
                return number(x / y)
            case "pow", [x, y] if x and y.denominator == 1 and size * abs(y) < _MAX_FOLDED_BITS:
                return number(x**y)
    match part.op, args:
        case "phi", [x]:
            return _density(x)
        case "div", [top, bottom] if top.op == "num" and bottom.op == "pow":
            # A power that overflows has a reciprocal that merely underflows.
            base, exponent = bottom.args
            if exponent.op != "num" and base.op in ("add", "sub"):
                return _scaled(top.value, base**-exponent)
    return part.with_args(args)


def _density(x: Expr) -> Expr:
    return node("exp", -_HALF * x**2) / node("sqrt", 2 * PI)


def _scaled(factor: Fraction | int, x: Expr) -> Expr:
    if x.op == "neg":
        factor, x = -factor, x.args[0]
    return x if factor == 1 else -x if factor == -1 else factor * x


def _total(terms: Terms) -> Expr:
    """A term whose factor is 0 stays, since it may have no value."""
    parts = [(k, term) for term, k in terms.items() if k or term is not _ONE] or [
        (Fraction(0), _ONE)
    ]
    parts.sort(key=lambda part: part[0] < 0)
    total = number(parts[0][0]) if parts[0][1] is _ONE else _scaled(*parts[0])
    for k, term in parts[1:]:
        size = number(abs(k)) if term is _ONE else _scaled(abs(k), term)
        total = total - size if k < 0 else total + size
    return total


def _choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    return node("piecewise", then, condition, otherwise)


class _Rewriter:
    def __init__(self) -> None:
        self._stable: dict[Expr, Expr] = {}
        self._terms: dict[Expr, Terms] = {}
        self._less: dict[tuple[Expr, Fraction], Expr | None] = {}

    def stable(self, x: Expr) -> Expr:
        if x not in self._stable:
            self._stable[x] = self._rule(x) or x.with_args(list(map(self.stable, x.args)))
        return self._stable[x]

    def _rule(self, x: Expr) -> Expr | None:
        match x.op, x.args:
            case "add" | "sub", _:
                return self._sum(self.terms(x))
            case "log", (a,):
                return self._log(a)
            case "log1p", (a,) if rest := self.less(a, Fraction(-1)):
                near = self.stable(a)
                return _choose(compare(near, ">", -_HALF), node("log1p", near), node("log", rest))
            case "acosh", (a,) if u := self.less(a, Fraction(1)):
                return node("log1p", u + node("sqrt", u) * node("sqrt", u + 2))
            case "acosh", (a,) if power := self._log_of_exponential(a):
                return power + node("log1p", node("sqrt", -node("expm1", -2 * power)))
            case "Phi_inv", (p,):
                return self._quantile(p)
            case "pow", (a, b) if _is_large(b) and self.less(a, Fraction(1)):
                return self._positive_base(a, b, node("exp", self.stable(b * node("log", a))), 0)
            case "loggamma", (a,):
                # scipy gives a value on the negative side, where the language has none.
                a = self.stable(a)
                return _choose(compare(a, ">", 0), node(x.op, a), _ASK_THE_BALLS)
            case "floor" | "ceil", (a,) if a.args:
                a = self.stable(a)
                gap = node("min", a - node("floor", a), node("ceil", a) - a)
                clear = compare(gap, ">", node("abs", a) / 2**36)
                return _choose(clear, node(x.op, a), _ASK_THE_BALLS)
        return None

    def _positive_base(self, a: Expr, b: Expr, rewritten: Expr, less: int) -> Expr:
        base = self.stable(a)
        power = base ** self.stable(b)
        return _choose(compare(base, ">", 0), rewritten, power - less if less else power)

    def terms(self, x: Expr) -> Terms:
        """x as a sum of rational multiples; the constant is a multiple of the tree 1."""
        if x not in self._terms:
            self._terms[x] = self._split(x)
        return self._terms[x]

    def _split(self, x: Expr) -> Terms:
        match x.op, x.args:
            case "num", _:
                return {_ONE: x.value}
            case "neg", (a,):
                return self._combine((a, -1))
            case "add" | "sub", (a, b):
                return self._combine((a, 1), (b, 1 if x.op == "add" else -1))
            case "mul", (k, a) if k.op == "num":
                return self._combine((a, k.value))
            case "mul", (a, k) if k.op == "num":
                return self._combine((a, k.value))
            case "div", (a, k) if k.op == "num" and k.value:
                return self._combine((a, 1 / k.value))
        return {x: Fraction(1)}

    def _combine(self, *parts: tuple[Expr, Fraction | int]) -> Terms:
        total: Terms = {}
        for part, factor in parts:
            for term, k in self.terms(part).items():
                total[term] = total.get(term, 0) + k * factor
        return total

    def less(self, x: Expr, c: Fraction) -> Expr | None:
        """x - c with the constant absorbed, or None if no rule absorbs it."""
        if (x, c) not in self._less:
            terms = self._combine((x, 1), (_ONE, -c))
            self._less[x, c] = (
                self._sum(terms) or self._plain(terms) if not terms[_ONE] else self._absorb(terms)
            )
        return self._less[x, c]

    def _plain(self, terms: Terms) -> Expr:
        rewritten: Terms = {}
        for term, k in terms.items():
            rewritten[self.stable(term)] = rewritten.get(self.stable(term), 0) + k
        return _total(rewritten)

    def _sum(self, terms: Terms) -> Expr | None:
        """The sum, if a rule improves it."""
        if terms.get(_ONE) and (absorbed := self._absorb(terms)):
            return absorbed
        tails = [term for term in terms if term.op == "Phi"]
        for upper in tails:
            for lower in tails:
                if terms[upper] == -terms[lower] > 0:
                    mass = self._between(lower.args[0], upper.args[0])
                    return self._with_rest(_scaled(terms[upper], mass), terms, upper, lower)
        return None if all(terms.values()) else self._plain(terms)

    def _absorb(self, terms: Terms) -> Expr | None:
        for term, k in terms.items():
            if k and (better := self._term_less(term, -terms[_ONE] / k)):
                return self._with_rest(_scaled(k, better), terms, term, _ONE)
        return None

    def _with_rest(self, done: Expr, terms: Terms, *used: Expr) -> Expr:
        rest = {term: k for term, k in terms.items() if term not in used}
        return (self._sum(rest) or self._plain(rest)) + done if rest else done

    def _term_less(self, x: Expr, c: Fraction) -> Expr | None:
        match x.op, x.args:
            case "sqrt", (a,) if c > 0 and (excess := self.less(a, c * c)):
                return excess / (self.stable(x) + c)
            case "div", (k, a) if k.op == "num" and (excess := self.less(a, k.value / c)):
                return _scaled(-c, excess) / self.stable(a)
            case "pow", (a, b) if c == 1 and (_is_large(b) or self.less(a, c)):
                return self._positive_base(a, b, node("expm1", self.stable(b * node("log", a))), 1)
            case name, (a,) if (name, c) in _COMPLEMENTS:
                return _COMPLEMENTS[name, c](self.stable(a))
        return None

    def _log(self, a: Expr) -> Expr | None:
        if a.op == "exp" or not (excess := self.less(a, Fraction(1))):
            return self._log_of_exponential(a)
        return _choose(
            compare(excess, ">", -_HALF), node("log1p", excess), node("log", self.stable(a))
        )

    def _log_of_exponential(self, a: Expr) -> Expr | None:
        """log(a), if a is an exponential, which may overflow, times or over something else."""
        if a.op == "exp":
            return self.stable(a.args[0])
        if a.op not in ("mul", "div"):
            return None
        for i, factor in enumerate(a.args):
            if factor.op == "exp":
                logs = [self.stable(node("log", arg)) for arg in (factor, a.args[1 - i])]
                return logs[0] + logs[1] if a.op == "mul" else logs[i] - logs[1 - i]
        return None

    def _quantile(self, p: Expr) -> Expr:
        result = node("Phi_inv", self.stable(p))
        if shortfall := self.less(-p, Fraction(-1)):
            upper = compare(shortfall, "<", Fraction(7, 8))
            result = _choose(upper, -node("Phi_inv", shortfall), result)
        if centred := self.less(p, _HALF):
            central = compare(node("abs", centred), "<", Fraction(1, 256))
            result = _choose(central, _ROOT_TWO * node("erfinv", 2 * centred), result)
        return result

    def _between(self, lower: Expr, upper: Expr) -> Expr:
        """Φ(upper) - Φ(lower): in the lower tail, or by a Hermite series if they are close."""
        a, b = self.stable(lower), self.stable(upper)
        wide = node("Phi", node("min", b, -a)) - node("Phi", node("min", a, -b))
        middle, half = (
            self._plain({t: k for t, k in self._combine((upper, _HALF), (lower, w)).items() if k})
            for w in (_HALF, -_HALF)
        )
        # Each is He_n(middle)·halfⁿ.
        product, square = middle * half, half**2
        powers = [_ONE, product]
        for n in range(1, 10):
            powers.append(product * powers[n] - n * square * powers[n - 1])
        series = reduce(Expr.__add__, [powers[n] / factorial(n + 1) for n in range(10, -1, -2)])
        close = compare(node("abs", product) + node("abs", half), "<", Fraction(1, 8))
        return _choose(close, 2 * half * _density(middle) * series, wide)


def _is_large(exponent: Expr) -> bool:
    """Whether a power may magnify the rounding of its base by much."""
    return exponent.op != "num" or abs(exponent.value) > 16


def _twice_square(name: str, x: Expr) -> Expr:
    return 2 * node(name, x / 2) ** 2


_COMPLEMENTS = {
    ("Phi", Fraction(1)): lambda x: -node("Phi", -x),
    ("Phi", _HALF): lambda x: node("erf", x / _ROOT_TWO) / 2,
    ("erf", Fraction(1)): lambda x: -node("erfc", x),
    ("erf", Fraction(-1)): lambda x: node("erfc", -x),
    ("erfc", Fraction(1)): lambda x: -node("erf", x),
    ("erfc", Fraction(2)): lambda x: -node("erfc", -x),
    ("exp", Fraction(1)): lambda x: node("expm1", x),
    ("expm1", Fraction(-1)): lambda x: node("exp", x),
    ("cos", Fraction(1)): lambda x: -_twice_square("sin", x),
    ("cosh", Fraction(1)): lambda x: _twice_square("sinh", x),
    ("tanh", Fraction(1)): lambda x: -2 / (node("exp", 2 * x) + 1),
}
