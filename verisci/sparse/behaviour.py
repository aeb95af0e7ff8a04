"""The exact operating characteristics of one method at one point, on any engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import Any, TypeVar

from flint import arb

from verisci.errors import InputError, UndecidedError, excerpt, suggestion
from verisci.numeric.arithmetic import ONE, Value
from verisci.numeric.balls import ARB
from verisci.numeric.binding import exact_tree
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.evaluate import holds, sign
from verisci.numeric.point import Point
from verisci.numeric.rounding import Rounded, Rounding
from verisci.sparse.counted import Counted
from verisci.sparse.engine import FIRST_BITS, Engine, ask, to_float
from verisci.sparse.methods import Method, method_named
from verisci.sparse.operating import catalogue as operating
from verisci.sparse.risk import fixed_risk
from verisci.sparse.setting import SNR, D, K, S, condition, expression, setting_of, use, whole
from verisci.sparse.sharp import sharp_rule
from verisci.symbolic.tree import Expr, compare, node, number, substitute

T = TypeVar("T")
QUANTITIES = (
    *("threshold", "margin", "coverage", "noncoverage", "fpr", "size", "distance"),
    *("worst_coverage", "worst_noncoverage", "risk"),
)
_ZERO, _ONE = number(0), number(1)


def check_quantity(quantity: str) -> None:
    if quantity not in QUANTITIES:
        hint = suggestion(quantity, QUANTITIES) or f"; choose from {', '.join(QUANTITIES)}"
        raise InputError(f"there is no quantity {excerpt(quantity)}{hint}")


class Behaviour:
    """What a method does at k signals equal to snr, or at `theta`, and at its worst.

    Noise is independent and lengths are in units of σ. A formula in `catalogue` takes the place
    of the one with its name.
    """

    def __init__(
        self,
        method: str | Method,
        *,
        theta: Any = None,
        catalogue: Catalogue = operating,
        **parameters: Any,
    ) -> None:
        self.method = method = method_named(method)
        self._catalogue = catalogue
        self._threshold = None if method.threshold is None else self._read(method.threshold)
        self._margin = self._read(method.margin)
        needed = {"d", "s", "snr", "k", *method.parameters}
        needed |= (self._margin + (self._threshold or 0)).variables
        parameters = {name: value for name, value in parameters.items() if value is not None}
        idle = {"s", "snr"} - set(method.parameters) if method.threshold is None else ()
        unused = dict.fromkeys(idle, 1)
        self._placed = theta is not None or "snr" in parameters
        self.signals: dict[Expr, int]
        if theta is None:
            self.values = setting_of(unused | parameters, needed)
            self.signals = {SNR: k} if (k := whole(self.values["k"])) else {}
        else:
            self.values, self.signals = _at_vector(theta, parameters, unused, needed)
        if method.ours:
            found = map(Fraction, sharp_rule(method, self.values))
            self.values |= dict(zip(("threshold", "margin"), map(number, found), strict=True))
        self._computed: dict[tuple[Any, ...], Any] = {}

    def _read(self, value: Any) -> Expr:
        if isinstance(value, str):
            return expression(value, self._catalogue)
        return exact_tree("the value", value)

    @cached_property
    def guaranteed(self) -> bool:
        """Whether a theorem guarantees the coverage here, in finite samples."""
        if not self.method.finite_sample:
            return False
        if self.method.sides == 1 and self._has_negative_mean:
            return False
        if "s" in self.method.parameters and not holds(compare(K, "<=", S), self.values):
            return False
        return self.method.condition is None or (
            holds(condition(self.method.condition, self._catalogue), self.values)
            and all(holds(compare(node("abs", m), ">=", SNR), self.values) for m in self.signals)
        )

    @cached_property
    def valid(self) -> bool:
        """Whether the worst coverage is at least 1 − α."""
        if self.guaranteed or (self.method.finite_sample and self.method.condition is None):
            return True
        return self.compare("worst_noncoverage", "alpha") <= 0

    @cached_property
    def random_margin(self) -> Expr:
        """The margin of `adaptive` or `plugin`, as a tree in `s_hat` or `size` alone."""
        used = {name: self.values[name] for name in self._margin.variables & self.values.keys()}
        return _substituted(self._margin, **used)

    @cached_property
    def _has_negative_mean(self) -> bool:
        return any(mean is not SNR and sign(mean) < 0 for mean in self.signals)

    def has(self, quantity: str) -> bool:
        """False for a threshold that is absent, a random margin, and a distance with no signals."""
        check_quantity(quantity)
        absent = {
            "threshold": self._threshold is None,
            "margin": self.method.counted,
            "distance": not (self.signals and self._placed),
        }
        return not absent.get(quantity)

    def value(self, quantity: str) -> float:
        return self._ask(quantity, lambda at, value: to_float(value))

    def ball(self, quantity: str, bits: int = 53) -> arb:
        """A ball around the value, with at least this many bits of relative accuracy."""

        def narrow(at: Point, value: Value) -> arb:
            if ARB.ball(value).rel_accuracy_bits() < bits:
                raise UndecidedError(f"{quantity} is not known to {bits} bits")
            return ARB.ball(value)

        return self._ask(quantity, narrow, bits=max(FIRST_BITS, bits + 40))

    def rounded(self, quantity: str, rounding: Rounding, engine: str = "ball") -> Rounded:
        def digits(at: Point, value: Value) -> Rounded:
            try:
                return rounding.apply(at.arithmetic, value)
            except UndecidedError:
                tree = self.tree(quantity)
                if tree is None or not at.settle(tree):
                    raise
                return rounding.apply(at.arithmetic, at.value(tree))

        return self._ask(quantity, digits, engine, max(FIRST_BITS, rounding.bits))

    def compare(self, quantity: str, other: Any, engine: str = "ball") -> int:
        """The sign of the quantity less `other`, a number or an expression in the parameters."""
        right = self._read(other)

        def order(at: Point, value: Value) -> int:
            if (tree := self.tree(quantity)) is not None:
                return at.order(tree, right)
            found = at.arithmetic.sign(at.arithmetic.sub(value, at.value(right)))
            if found is None:
                raise UndecidedError(f"{quantity} cannot be told apart from {excerpt(str(right))}")
            return found

        return self._ask(quantity, order, engine)

    def _ask(
        self,
        quantity: str,
        question: Callable[[Point, Value], T],
        engine: str = "ball",
        bits: int = FIRST_BITS,
    ) -> T:
        if not self.has(quantity):
            raise InputError(f"{self.method.name} has no {quantity} here")

        def attempt(fresh: Point, working: Engine) -> T:
            # Quantities share their parts, so each precision keeps its point.
            at = self._computed.setdefault((engine, bits, working.bits), fresh)
            return question(at, self._value(quantity, at, working))

        return ask(attempt, self._margin, self.values, self._catalogue, engine, bits)

    def tree(self, quantity: str) -> Expr | None:
        """The closed form in the parameters, or None where a sum or a supremum is needed."""
        if quantity.endswith("noncoverage"):
            coverage = self.tree(quantity.replace("non", ""))
            return None if coverage is None else 1 - coverage
        if quantity in ("threshold", "margin"):
            return self._threshold if quantity == "threshold" else self._margin
        if quantity == "coverage" and self.method.sides == 1 and self._has_negative_mean:
            return _ZERO
        if self.method.counted and quantity not in ("fpr", "size"):
            return None
        if quantity == "risk" and self.method.sides == 2:
            return self._use("risk_ts")
        if quantity == "distance":
            name = "distance" if self.method.sides == 1 else "length_ts"
            terms = [count * self._use(name, theta=mean) for mean, count in self.signals.items()]
            return _combined("add", terms) / K
        if self._threshold is None:
            return self._unselective(quantity)
        name = self.method.sided({"size": "expected_size"}.get(quantity, quantity))
        if quantity in ("fpr", "worst_coverage"):
            return self._use(name)
        if quantity == "risk":
            return None
        if self.signals.keys() <= {SNR}:
            return self._use(name, theta=SNR)
        parts = [
            self._use(name, theta=m, k=number(n), d=number(n)) for m, n in self.signals.items()
        ]
        if holds(compare(K, "<", D), self.values):
            parts.append(self._use(name, theta=SNR, k=_ZERO, d=D - K))
        return _combined("add" if quantity == "size" else "mul", parts)

    def _unselective(self, quantity: str) -> Expr | None:
        """For a method that gives an interval to every coordinate, or to the known support."""
        oracle = self.method.needs_support
        if quantity == "fpr":
            return _ZERO if oracle else _ONE
        if quantity == "risk":
            return node("max", self._margin, 0) if oracle else self._margin
        intervals = (S if quantity == "worst_coverage" else K) if oracle else D
        if quantity == "size":
            return intervals
        if self.method.sides == 1:
            return self._use("classical_coverage", k=intervals)
        return self._use("coverage_ts", k=_ZERO, theta=SNR)

    def _use(self, name: str, **arguments: Expr) -> Expr:
        """With no selection, a lower bound is cut off at the margin and no interval is dropped."""
        threshold = self._threshold or (self._margin if self.method.sides == 1 else _ZERO)
        return use(self._catalogue[name], threshold=threshold, margin=self._margin, **arguments)

    def _value(self, quantity: str, at: Point, engine: Engine) -> Value:
        if (tree := self.tree(quantity)) is not None:
            return at.value(tree)
        arithmetic = engine.arithmetic
        if quantity.endswith("noncoverage"):
            return arithmetic.sub(ONE, self._value(quantity.replace("non", ""), at, engine))
        if (at, quantity) not in self._computed:
            compute = self._counted if self.method.counted else self._fixed_risk
            self._computed[at, quantity] = compute(quantity, at, engine)
        return self._computed[at, quantity]

    def _fixed_risk(self, quantity: str, at: Point, engine: Engine) -> Value:
        assert self._threshold is not None
        ball = engine.arithmetic.ball
        threshold, margin, snr = (at.value(tree) for tree in (self._threshold, self._margin, SNR))
        if ball(threshold) < ball(margin):
            return margin
        return fixed_risk(engine, ball(threshold), ball(margin), ball(snr))

    def _counted(self, quantity: str, at: Point, engine: Engine) -> Value:
        assert self._threshold is not None
        if (at,) not in self._computed:
            d, threshold = whole(self.values["d"]), at.value(self._threshold)
            self._computed[at,] = Counted(engine, d, threshold, self.random_margin)
        compute = getattr(self._computed[at,], quantity)
        if quantity in ("worst_coverage", "risk"):
            return compute(whole(self.values["s"]), at.value(SNR))
        return compute([(at.value(mean), count) for mean, count in self.signals.items()])


@lru_cache(maxsize=64)
def _substituted(tree: Expr, **values: Expr) -> Expr:
    return substitute(tree, values)


def _combined(op: str, parts: list[Expr]) -> Expr:
    """A balanced tree, since evaluation recurses."""
    if len(parts) <= 2:
        return reduce(lambda left, right: node(op, left, right), parts)
    half = len(parts) // 2
    return node(op, _combined(op, parts[:half]), _combined(op, parts[half:]))


def _at_vector(
    theta: Any, given: dict[str, Any], unused: dict[str, int], needed: Collection[str]
) -> tuple[dict[str, Expr], dict[Expr, int]]:
    """The setting and the signals of a vector, whose own d, k, s and snr stand where not given."""
    from verisci.sparse.arrays import vector_of

    vector = vector_of(theta, "theta")
    counts = Counter(vector[vector != 0].tolist())
    own = {"d": len(vector), "k": counts.total()}
    sigma = setting_of({"sigma": given.get("sigma")}, ["sigma"])["sigma"]

    def scaled(mean: float) -> Expr:
        return exact_tree("theta", mean) if sigma is _ONE else exact_tree("theta", mean) / sigma

    implied = {"s": max(1, own["k"])} | ({"snr": scaled(min(map(abs, counts)))} if counts else {})
    values = setting_of(unused | own | implied | given, needed)
    for name, value in own.items():
        if whole(values[name]) != value:
            raise InputError(f"theta has {name} = {value}; leave {name} out, or give that value")
    return values, {scaled(mean): count for mean, count in counts.items()}
