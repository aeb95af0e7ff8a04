"""Evaluate trees at one point and one precision, checking every domain on the way."""

from collections.abc import Mapping
from functools import lru_cache, reduce

from flint import fmpq

from verisci.errors import DomainError, InputError, UndecidedError, excerpt
from verisci.numeric.arithmetic import ONE, Arithmetic, Value
from verisci.numeric.rounding import Rounding
from verisci.symbolic.functions import FUNCTIONS, requirement
from verisci.symbolic.text import to_text
from verisci.symbolic.tree import RELATIONS, TRUE, Expr, conjuncts, substitute

_requirement = lru_cache(maxsize=4096)(requirement)


class UndefinedError(DomainError):
    """A DomainError that keeps the subexpression which has no value."""

    subexpression: Expr


class Point:
    """`values` are constant trees. Use it inside the arithmetic's precision.

    With `settled`, a value that balls cannot place is tried by exact algebra, and the outcome is
    kept there for the next precision.
    """

    def __init__(
        self,
        arithmetic: Arithmetic,
        values: Mapping[str, Expr],
        settled: dict[Expr, fmpq | None] | None = None,
    ) -> None:
        self.arithmetic, self.values, self.settled = arithmetic, values, settled
        self.known: dict[Expr, Value] = {k: v for k, v in (settled or {}).items() if v is not None}
        self.truths: dict[Expr, bool] = {}
        for value in values.values():
            self.value(value)

    def value(self, tree: Expr) -> Value:
        found = self.known.get(tree)
        if found is None:
            found = self._compute(tree)
            if not isinstance(found, fmpq | tuple) and not found.is_finite():
                raise UndecidedError(f"too many digits cancel in {_name(tree)}")
            self.known[tree] = found
        return found

    def _compute(self, tree: Expr) -> Value:
        op, args, arithmetic = tree.op, tree.args, self.arithmetic
        if op == "num":
            return fmpq(*tree.value.as_integer_ratio())
        if op == "var":
            if tree.value not in self.values:
                raise InputError(f"{tree.value} needs a value")
            return self.value(self.values[tree.value])
        if not args:
            return arithmetic.pi() if op == "pi" else arithmetic.exp(ONE)
        if op == "piecewise":
            for i in range(1, len(args), 2):
                if self.holds(args[i]):
                    return self.value(args[i - 1])
            return self.value(args[-1])
        for arg in args[2:] if op == "call" else args:
            self.value(arg)
        if (needed := _requirement(tree)) is not TRUE and not self.holds(needed):
            raise self._undefined(tree, needed)
        if op == "call":
            return self.value(args[0])
        try:
            return self._operate(op, args)
        except UndecidedError:
            if not any([self.settle(arg) for arg in args]):  # noqa: C419 (settle them all)
                raise
            return self._operate(op, args)

    def _operate(self, op: str, args: tuple[Expr, ...]) -> Value:
        operands = [self.known[arg] for arg in args]
        if op in FUNCTIONS:
            return self.arithmetic.apply(op, operands[0])
        method = getattr(self.arithmetic, op)
        return method(operands[0]) if op == "neg" else reduce(method, operands)

    def settle(self, tree: Expr) -> bool:
        """Try to show that a tree, known to have a value, is rational. True if that is news."""
        if self.settled is None or tree in self.settled or type(self.value(tree)) is fmpq:
            return False
        from verisci.symbolic.algebra import exact_value

        self.settled[tree] = None
        exact = exact_value(substitute(tree, self.values), self._plain_sign)
        if exact is not None:
            self.settled[tree] = self.known[tree] = fmpq(*exact.as_integer_ratio())
        return exact is not None

    def _plain_sign(self, tree: Expr) -> int | None:
        try:
            return self.arithmetic.sign(self.value(tree)) or None
        except (InputError, UndecidedError):
            return None

    def order(self, left: Expr, right: Expr) -> int:
        """The sign of left - right."""
        arithmetic = self.arithmetic
        x, y = self.value(left), self.value(right)
        if type(x) is fmpq and type(y) is fmpq:
            return int(x > y) - int(x < y)
        sign = arithmetic.sign(arithmetic.sub(x, y))
        if sign is not None:
            return sign
        if substitute(left, self.values) is substitute(right, self.values):
            return 0
        if self.settle(left) | self.settle(right):
            return self.order(left, right)
        self.settle(left - right)
        sign = arithmetic.sign(self.value(left - right))
        if sign is None:
            raise UndecidedError(f"{_name(left)} cannot be told apart from {_name(right)}")
        return sign

    def holds(self, condition: Expr) -> bool:
        truth = self.truths.get(condition)
        if truth is None:
            truth = self.truths[condition] = self._decide(condition)
        return truth

    def _decide(self, condition: Expr) -> bool:
        op, args = condition.op, condition.args
        if op == "compare":
            return self.order(*args) in RELATIONS[condition.value]
        if op == "and":
            return all(map(self.holds, args))
        if op == "integer":
            self.settle(args[0])
            value = self.value(args[0])
            if type(value) is fmpq:
                return bool(value.q == 1)
            if self.arithmetic.floor(value) == self.arithmetic.ceil(value):
                self.known[args[0]] = self.arithmetic.floor(value)
                return True
            return False
        doubt = None
        for alternative in args:
            try:
                if self.holds(alternative):
                    return True
            except UndecidedError as error:
                doubt = error
        if doubt:
            raise doubt
        return False

    def _undefined(self, tree: Expr, needed: Expr) -> UndefinedError:
        broken = next(part for part in conjuncts(needed) if not self.holds(part))
        if broken.op == "integer":
            need, shown = f"{_name(broken.args[0])} to be a whole number", broken.args
        elif broken.op == "compare":
            need, shown = _name(broken), broken.args
        elif tree.op == "pow":
            need, shown = "a positive base for this exponent", tree.args
        else:
            need, shown = "an argument that is not one of its poles", tree.args
        facts = self._describe([part for part in shown if part.op != "num"])
        error = UndefinedError(f"{_name(tree)} needs {need}{facts and ', but '}{facts}")
        error.subexpression = tree
        return error

    def _describe(self, parts: list[Expr]) -> str:
        """The parts' values, to enough digits to tell them apart where a few more will do."""
        facts: list[str] = []
        for digits in (7, 17):
            try:
                shown = [Rounding(digits).apply(self.arithmetic, self.value(p)) for p in parts]
            except UndecidedError:
                break
            facts = [f"{_name(p)} = {r.short}" for p, r in zip(parts, shown, strict=True)]
            if len({r.short for r in shown}) == len(shown) and all(r.short != "1" for r in shown):
                break
        return " and ".join(facts)


def _name(tree: Expr) -> str:
    return excerpt(to_text(tree), 90)
