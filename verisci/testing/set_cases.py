"""The reference rule at a setting, and data placed where implementations go wrong."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verisci.errors import InputError, UndecidedError
from verisci.sparse.methods import Method
from verisci.sparse.setting import condition, expression
from verisci.sparse.sharp import sharp_rule
from verisci.symbolic.tree import number
from verisci.testing.allowance import Reference, is_clear, reference
from verisci.testing.shrinking import Numbers

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
SET_TOLERANCE = 1e-9
_ROUNDING = 1e-14


class Answer(NamedTuple):
    selected: Mask
    lower: Floats
    upper: Floats


@dataclass
class Rule:
    """A method at one setting. Each `allowed` is in units of σ and includes the tolerance."""

    method: Method
    values: Numbers
    tolerance: float = SET_TOLERANCE
    binary: bool = False
    threshold: Reference | None = None
    _margins: dict[int, Reference | None] = field(default_factory=dict)

    @classmethod
    def at(
        cls, method: Method, values: Numbers, tolerance: float, *, binary: bool = False
    ) -> "Rule | None":
        """None where float64 code cannot be held to a rule."""
        if method.condition and not is_clear(condition(method.condition), values):
            return None
        rule = cls(method, values, tolerance, binary)
        if method.ours:
            try:
                exact = {name: number(Fraction(repr(x))) for name, x in values.items()}
                found = [rule._widened(Reference(x, 0)) for x in sharp_rule(method, exact)]
            except (InputError, UndecidedError):
                return None
            rule.threshold, rule._margins[1] = found
        elif method.threshold and (found_threshold := rule._reference(method.threshold)):
            rule.threshold = found_threshold
        elif method.threshold:
            return None
        return rule if rule.margin(1) else None

    @property
    def key(self) -> tuple[float, ...]:
        return tuple(self.values.values())

    def margin(self, count: int) -> Reference | None:
        """With so many selected."""
        count = max(count, 1) if self.method.counted else 1
        if count not in self._margins:
            sizes = {"size": count, "s_hat": 1 << count.bit_length()}
            self._margins[count] = self._reference(self.method.margin, **sizes)
        return self._margins[count]

    def other_margins(self, count: int) -> list[Reference]:
        """The paper's grid for ŝ ends at or below d; past its end, any natural cap is accepted."""
        d = int(self.values["d"])
        if "s_hat" not in expression(self.method.margin).variables or 1 << count.bit_length() <= d:
            return []
        caps = (1 << (d.bit_length() - 1), d)
        return [m for cap in caps if (m := self._reference(self.method.margin, s_hat=cap))]

    def _reference(self, text: str, **sizes: int) -> Reference | None:
        found = reference(expression(text), self.values | sizes, binary=self.binary)
        return found and self._widened(found)

    def _widened(self, found: Reference) -> Reference:
        return found._replace(allowed=found.allowed + self.tolerance * max(1, abs(found.value)))

    def scores(self, x: Floats) -> Floats:
        """What is compared with the threshold."""
        z = x / self.values["sigma"]
        return np.abs(z) if self.method.sides == 2 else z

    def unclear(self, x: Floats) -> Mask:
        """The entries that careful code may or may not select."""
        if self.threshold is None:
            return np.zeros(len(x), bool)
        gap = np.abs(self.scores(x) - self.threshold.value)
        tie = self.threshold.exact and not self.method.strict and self.values["sigma"] == 1
        return np.asarray((gap <= self.threshold.allowed) & ~((gap == 0) & tie))


@dataclass(frozen=True)
class Case:
    rule: Rule
    x: Floats
    support: Mask | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """All but the data."""
        named: dict[str, Any] = {k: v for k, v in self.rule.values.items() if k != "d"}
        return named if self.support is None else named | {"support": self.support.copy()}

    @property
    def selected(self) -> Mask:
        if self.rule.threshold:
            return self.rule.scores(self.x) >= self.rule.threshold.value
        return np.ones(len(self.x), bool) if self.support is None else self.support

    @property
    def margin(self) -> Reference | None:
        return self.rule.margin(int(self.selected.sum()))

    @property
    def fair(self) -> bool:
        return not self.rule.unclear(self.x).any() and self.margin is not None

    def expected(self, margin: Reference) -> Answer:
        selected, reach = self.selected, margin.value * self.rule.values["sigma"]
        lower, upper = self.x - reach, self.x + reach
        if self.rule.method.sides == 1:
            lower, upper = np.maximum(lower, 0), np.full(len(self.x), np.inf)
        return Answer(selected, np.where(selected, lower, 0), np.where(selected, upper, 0))

    def allowed(self, margin: Reference) -> Floats:
        """How far each bound may be from the expected one."""
        relative = max(self.rule.tolerance, _ROUNDING) * np.abs(self.x)
        return np.maximum(margin.allowed * self.rule.values["sigma"], relative)


def cases_at(rule: Rule, seed: int) -> list[Case]:
    """Values at every edge first; then data from the model; then chosen numbers selected."""
    # The legacy generator's stream is the same in every release of numpy.
    random = np.random.RandomState(seed % 2**32)
    d, s, snr, sigma = (rule.values[name] for name in ("d", "s", "snr", "sigma"))
    d, s, edges = int(d), int(s), _edges(rule)

    def noise(count: int) -> Floats:
        return random.standard_normal(count).round(3)

    def signs(count: int) -> Floats:
        return random.choice([1.0, -1.0 if rule.method.sides == 2 else 1.0], count)

    scores = [np.concatenate([edges, noise(d)])[start : start + d] for start in range(0, 8, d)][:4]
    scores.append(random.choice(edges, d))
    scores.append(noise(d) + np.concatenate([snr * signs(s), np.zeros(d - s)]))
    if rule.threshold:
        t, gap = rule.threshold.value, 1.5 * rule.threshold.allowed
        for count in _counts(rule, random):
            above = (t + gap + 3 * np.abs(noise(count))) * signs(count)
            below = t - gap - np.abs(noise(d - count))
            if rule.method.sides == 2:
                below = np.maximum(below, 0) * signs(d - count)
            scores.append(np.concatenate([above, below]))
    cases = []
    for z in scores[: 2 if d > 10_000 else None]:
        x = random.permutation(z) * sigma
        if rule.threshold:
            x[rule.unclear(x)] = (rule.threshold.value + 2 * rule.threshold.allowed) * sigma
        support = random.permutation(d) < s if rule.method.needs_support else None
        cases.append(Case(rule, x, support))
    return [case for case in cases if np.isfinite(case.x).all() and case.fair]


def _edges(rule: Rule) -> Floats:
    """In units of σ, the most telling first."""
    margin = rule.margin(1)
    assert margin
    t, u = rule.threshold or margin, margin.value
    gap, far = 1.5 * t.allowed, max(t.value, u, 0)
    first = [t.value + gap, t.value - gap, far + 1, -far - 1, t.value, -t.value - gap]
    first += [gap - t.value, (t.value + u) / 2]
    rest = [0, u + 1e-6, u - 1e-6, t.value + 0.01, t.value - 0.01, far + 1, rule.values["snr"]]
    rest += [far + 10, far + 50, 1e-12, 1e3, 1e6, 1e13]
    return np.array([*first, *rest, *(-z for z in [t.value, *rest])])


def _counts(rule: Rule, random: np.random.RandomState) -> list[int]:
    d, s = int(rule.values["d"]), int(rule.values["s"])
    if not rule.method.counted:
        return [int(random.choice([0, 1, d])), min(d, int(random.choice([s + 1, 2 * s + 1, d])))]
    steps = {(1 << power) + shift for power in range(d.bit_length()) for shift in (-1, 0, 1)}
    counts = sorted(count for count in steps if count <= d)
    whole_grid = d & (d - 1) == 0 and d > 500
    return [0, d, *(counts if whole_grid else random.choice(counts, 3).tolist())]
