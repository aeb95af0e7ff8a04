"""The shortest valid threshold and margin: found by an untrusted search, then certified.

With t ≤ u the risk is the margin itself, which is least at the lowest threshold allowed. With
t > u, nulls cost less and the least margin has a closed form; the risk then has one dip in t.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache

from flint import arb, fmpq

from verisci.errors import UndecidedError
from verisci.numeric.arithmetic import HALF, ONE, Value
from verisci.numeric.balls import ARB
from verisci.numeric.evaluate import Values, holds
from verisci.numeric.point import Point
from verisci.sparse.engine import Engine, ask, float_of
from verisci.sparse.methods import Method
from verisci.sparse.operating import catalogue
from verisci.sparse.risk import fixed_risk
from verisci.sparse.search import boundary, least_point
from verisci.sparse.setting import condition, expression
from verisci.symbolic.tree import Expr, node, number

# A rule may be this much longer than the best, to be sparser. The last factor keeps it inside.
_SLACK = 1e-3 * 0.999
# A rule for this snr is valid at any higher one, where floats could no longer place a threshold.
_HIGHEST_SNR = 10**6
_NAMES = ("d", "s", "snr", "alpha", "delta")


def sharp_rule(method: Method, values: Values) -> tuple[float, float]:
    """Where no rule is valid, the lowest threshold allowed and Bonferroni's margin."""
    return _rule(method, *(values[name] for name in _NAMES))


@lru_cache(maxsize=256)
def _rule(method: Method, *given: Expr) -> tuple[float, float]:
    values = dict(zip(_NAMES, given, strict=True))
    values["alpha_prime"] = values["alpha"] / 2
    lowest = float_of(expression(method.sided("t_fpr")), values)
    while not holds(condition(f"threshold >= {method.sided('t_fpr')}"), _with(values, lowest, 0)):
        lowest = math.nextafter(lowest, math.inf)
    assert method.condition
    if not holds(condition(method.condition), values):
        return lowest, float_of(expression(method.sided("u_bonferroni")), values)

    design = values | {"snr": node("min", values["snr"], _HIGHEST_SNR)}
    threshold, margin = ask(
        lambda at, engine: _Search(method, at, engine, lowest).sparsest(),
        values["snr"],
        design,
        catalogue,
    )
    valid = condition(f"1 - {method.sided('worst_coverage')} <= alpha")
    for nudge in (1e-14, 1e-12, 1e-9):
        wider = margin + nudge * max(abs(margin), 1 if method.sides == 1 else 0)
        if holds(valid, _with(values, threshold, wider)):
            return threshold, wider
    raise UndecidedError(f"no {method.name} rule could be certified; raise snr slightly")


def _with(values: Values, threshold: float, margin: float) -> Values:
    return {**values, "threshold": number(Fraction(threshold)), "margin": number(Fraction(margin))}


class _Search:
    def __init__(self, method: Method, at: Point, engine: Engine, lowest: float) -> None:
        self.method, self.at, self.engine, self.lowest = method, at, engine, lowest
        self.d, self.s, self.snr, self.alpha = (at.value(at.values[name]) for name in _NAMES[:4])
        self.log_level = ARB.log(ARB.sub(ONE, self.alpha))

    def sparsest(self) -> tuple[float, float]:
        """The highest threshold whose risk is near enough to the best, with its margin."""
        low_margin = self._margin_at_lowest()
        low_risk = low_margin if self.lowest <= low_margin else self._risk(self.lowest, low_margin)
        cost = cache(self._cost_above_margin)
        first = max(self.lowest, self._sidak(self.d, self.method.sides))
        last = float(ARB.ball(self.snr)) - self._sidak(self.s, 1)
        dip = least_point(cost, first, last, 1e-6 * abs(low_risk)) if first < last else None
        best = low_risk if dip is None else min(low_risk, cost(dip))
        allowed = max(best, min(best + _SLACK * abs(best), self._risk_of_hat()))
        if dip is not None and cost(dip) <= allowed:
            threshold = boundary(lambda t: cost(t) - allowed, dip, last, 1e-6)
            return threshold, self._margin_below(threshold)[0]
        if self.lowest >= allowed or allowed <= low_margin:
            return self.lowest, low_margin
        return boundary(lambda t: self._excess(t, allowed), self.lowest, allowed, 1e-7), allowed

    def _formula(self, name: str, threshold: float, margin: float, **more: Value) -> Value:
        name = self.method.sided(name)
        return self.engine.formula(name, threshold=arb(threshold), margin=arb(margin), **more)

    def _excess(self, threshold: float, margin: float) -> float:
        """At most 0 where the rule is valid, and nearly linear there."""
        space = {"d": self.d, "s": self.s, "snr": self.snr}
        coverage = self._formula("worst_coverage", threshold, margin, **space)
        if ARB.sign(coverage) != 1:
            return math.inf
        return float(ARB.ball(ARB.log(ARB.div(ARB.log(coverage), self.log_level))))

    def _margin_at_lowest(self) -> float:
        narrow, step = self._sidak(self.s, self.method.sides), 0.25
        wide = self._sidak(self.d, self.method.sides) + step
        excess: Callable[[float], float] = cache(lambda u: self._excess(self.lowest, u))
        while excess(wide) > 0:
            wide, step = wide + step, 2 * step
            if step > 64:
                raise UndecidedError(f"snr is too near the cutoff of {self.method.name} for floats")
        return boundary(excess, wide, narrow, 1e-11 * abs(narrow))

    def _sidak(self, count: fmpq, sides: int) -> float:
        """The margin of `count` intervals with nothing else to pay for."""
        miss = ARB.neg(ARB.expm1(ARB.div(self.log_level, count)))
        return -float(ARB.ball(ARB.Phi_inv(ARB.div(miss, fmpq(sides)))))

    def _margin_below(self, threshold: float) -> tuple[float, float]:
        """The least margin if it is below the threshold, else a valid one; and any shortfall."""
        nulls = ARB.mul(
            self.d - self.s, ARB.log(self._formula("null_coverage", threshold, threshold))
        )
        allowance = ARB.neg(ARB.expm1(ARB.div(ARB.sub(self.log_level, nulls), self.s)))
        room = ARB.sub(allowance, ARB.Phi(ARB.sub(arb(threshold), self.snr)))
        if self.method.sides == 2:
            room = ARB.min(room, ARB.mul(HALF, allowance))
        if ARB.sign(room) != 1:
            return math.inf, float(ARB.ball(ARB.div(ARB.mul(room, self.s), self.log_level)))
        return -float(ARB.ball(ARB.Phi_inv(room))), 0.0

    def _cost_above_margin(self, threshold: float) -> float:
        """The risk. Where no margin will do, a penalty that leads towards those that will."""
        margin, shortfall = self._margin_below(threshold)
        return self._risk(threshold, margin) if margin < math.inf else 1e4 * (1 + shortfall)

    def _risk(self, threshold: float, margin: float) -> float:
        """For two sides, half of it."""
        if self.method.sides == 2:
            return margin
        return float(fixed_risk(self.engine, arb(threshold), arb(margin), ARB.ball(self.snr)))

    def _risk_of_hat(self) -> float:
        sided = self.method.sided
        rule = [self.at.value(expression(sided(name))) for name in ("t_hat", "u_hat")]
        threshold, margin = (float(ARB.ball(value)) for value in rule)
        # At d = 1 hat spends all of alpha, and rounding must not make it look invalid.
        if threshold <= self.lowest and self._excess(threshold, margin) > 1e-9:
            return math.inf
        risk = self._risk(threshold, margin)
        return risk - 1e-8 * abs(risk)
