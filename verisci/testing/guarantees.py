"""Test the coverage and false positive rate of a method that has no reference, by simulation.

Every test is exact, and their levels add up to the stated false-alarm rate.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtrc, betaincinv, logsumexp

from verisci.errors import InputError
from verisci.numeric.evaluate import rounded
from verisci.sparse.setting import setting_of
from verisci.testing.answers import Fault, read_answer
from verisci.testing.calling import Mismatch, Subject, at_least, described, in_unit_interval
from verisci.testing.set_cases import Answer, Floats
from verisci.testing.set_check import describe_input

POWER = 0.99
_STAKES = 0.5 ** np.arange(1, 12)


@dataclass(frozen=True)
class GuaranteeReport:
    """What was seen with s signals of the least size, and what would have been noticed there.

    Coverage lower than 1 − α by `coverage_shortfall`, or any one coordinate's false positive rate
    higher than 1 − δ by `fpr_excess`, fails the check with probability at least 0.99.
    """

    coverage: float
    fpr: float | None
    coverage_shortfall: float
    fpr_excess: float | None
    runs: int
    false_alarm: float

    def __str__(self) -> str:
        seen = f"coverage {self.coverage:.3f}"
        noticed = f"a shortfall in coverage of {self.coverage_shortfall:.3f}"
        if self.fpr is not None and self.fpr_excess is not None:
            seen += f", false positive rate {self.fpr:.3f}"
            noticed += f", or an excess in that rate of {self.fpr_excess:.3f},"
        return (
            f"passed in {self.runs:,} runs at a false-alarm rate of {self.false_alarm:g}: {seen}\n"
            f"{noticed} would have been seen with probability {POWER}"
        )


class _Scene(NamedTuple):
    """So many signals, of this multiple of the least size. A sign of 0 mixes the two."""

    signals: int
    size: float = 1
    sign: int = 1


@dataclass
class _Tally:
    theta: Floats
    runs: int
    misses: int = 0
    picks: Any = 0
    shares: list[float] = field(default_factory=list)


def check_guarantees(
    function: Callable[..., Any],
    *,
    d: int,
    s: int,
    snr: float,
    sigma: float = 1.0,
    alpha: float = 0.05,
    alpha_prime: float | None = None,
    delta: float | None = 0.7,
    two_sided: bool | None = None,
    runs: int = 8000,
    seed: int = 0,
    false_alarm: float = 1e-6,
) -> GuaranteeReport:
    """Raise AssertionError if coverage is below 1 − alpha, or false positives exceed 1 − delta.

    `function` is called as in `check_confidence_set`. With `delta=None` only coverage is tested.
    Unless `two_sided` is given, a method that gives finite upper bounds is taken as two-sided.
    """
    __tracebackhide__ = True
    at_least(200, runs=runs)
    at_least(0, seed=seed)
    in_unit_interval(false_alarm=false_alarm)
    given = {"s": s, "snr": snr, "sigma": sigma, "alpha": alpha, "alpha_prime": alpha_prime}
    exact = setting_of(given | {"d": d, "delta": delta}, [*given, "d", "delta"])
    values = {name: float(rounded(tree).text) for name, tree in exact.items()}
    d, s, alpha = int(values.pop("d")), int(values["s"]), values["alpha"]
    if d * runs > 10**11:
        raise InputError("d × runs is past the limit of 1e11; lower one of them")
    trial = _Trial(function, d, values | {"s": s}, seed)
    if two_sided is None:
        probe = trial.answer(trial.theta(_Scene(s, 4)) + trial.noise())
        two_sided = bool(np.isfinite(probe.upper[probe.selected]).any())
    main, *others = _scenes(s, two_sided)
    rate = None if delta is None else 1 - values["delta"]
    # Half of the false-alarm rate goes to the main scene; a third of each share, to each test.
    level, minor = false_alarm / 6, false_alarm / 6 / (len(others) + 1)
    first = trial.test(main, runs // 2, alpha, rate, level)
    brief = runs // (4 * len(others))
    misses = {scene: trial.test(scene, brief, alpha, rate, minor).misses for scene in others}
    # The runs that remain go to the scene that looked worst, on new data.
    rest = runs - first.runs - brief * len(others)
    trial.test(max(misses, key=misses.__getitem__), rest, alpha, rate, minor)
    return GuaranteeReport(
        coverage=1 - first.misses / first.runs,
        fpr=float(np.mean(first.shares)) if first.shares else None,
        coverage_shortfall=_noticeable(first.runs, alpha, level),
        fpr_excess=_noticeable(first.runs, rate, level / (d - s)) if rate and d > s else None,
        runs=runs,
        false_alarm=false_alarm,
    )


def _scenes(s: int, two_sided: bool) -> list[_Scene]:
    """The worst θ of a separable rule, then those that can be worse for other rules."""
    sign = 0 if two_sided else 1
    scenes = [_Scene(s, 1, sign), _Scene(0), _Scene(s, 1.5, sign), _Scene(s, 100, sign)]
    scenes += [_Scene(max(1, s // share), 1, sign) for share in (2, 8, s)]
    scenes += [_Scene(s, 1, 1), _Scene(s, 1, -1)] if two_sided else []
    return list(dict.fromkeys(scenes))


class _Trial:
    def __init__(self, function: Callable[..., Any], d: int, values: dict[str, Any], seed: int):
        self.subject, self.d, self.values = Subject(function, values, leading=1), d, values
        self.random = np.random.default_rng(seed)

    def noise(self) -> Floats:
        return self.random.normal(0, self.values["sigma"], self.d)

    def theta(self, scene: _Scene) -> Floats:
        theta = np.zeros(self.d)
        signs = scene.sign or np.resize([1, -1], scene.signals)
        least = self.values["snr"] * self.values["sigma"]
        theta[self.random.permutation(self.d)[: scene.signals]] = least * scene.size * signs
        return theta

    def answer(self, x: Floats) -> Answer:
        __tracebackhide__ = True
        try:
            return read_answer(self.subject(self.values, x.copy()), self.d)
        except Exception as error:
            problem = error if isinstance(error, Fault) else f"it raised {described(error)}"
            place = describe_input(x, self.values)
            message = f"{self.subject.name} gave no confidence set at {place}: {problem}"
            raise Mismatch(message, {"x": x, **self.values}) from error

    def test(
        self, scene: _Scene, runs: int, alpha: float, rate: float | None, level: float
    ) -> _Tally:
        __tracebackhide__ = True
        tally = _Tally(self.theta(scene), runs)
        null = tally.theta == 0
        for _ in range(runs):
            selected, lower, upper = self.answer(tally.theta + self.noise())
            tally.misses += not ((lower <= tally.theta) & (tally.theta <= upper)).all()
            if scene.signals < self.d:
                picked = selected & null
                tally.picks += picked
                tally.shares.append(np.count_nonzero(picked) / (self.d - scene.signals))
        for breach in _breaches(tally, alpha, rate, level):
            size = f" of size {scene.size:g} × snr" if scene.signals else ""
            signs = {1: "", 0: ", of both signs", -1: ", negative"}[scene.sign]
            place = f"{scene.signals} signals{size}{signs}, in {runs:,} runs"
            message = f"{self.subject.name} breaks its guarantee with {place}: {breach}"
            raise Mismatch(message, {"theta": tally.theta, **self.values})
        return tally


def _breaches(tally: _Tally, alpha: float, rate: float | None, level: float) -> Iterator[str]:
    runs = tally.runs
    if tally.misses >= _critical(runs, alpha, level):
        yield f"coverage is {1 - tally.misses / runs:.4g}, below {1 - alpha:g}"
    if rate is None or not tally.shares:
        return
    # A run's selections may depend on each other, so their share is not binomial. Bets on the
    # shares have mean at most 1 under the guarantee, and Markov's inequality does the rest.
    gains = np.log1p(np.outer(_STAKES, np.array(tally.shares) / rate - 1)).sum(axis=1)
    if logsumexp(gains) - np.log(len(_STAKES)) >= -np.log(level):
        yield f"the false positive rate is {np.mean(tally.shares):.4g}, above {rate:g}"
    worst = int(tally.picks.argmax())
    if tally.picks[worst] >= _critical(runs, rate, level / np.count_nonzero(tally.theta == 0)):
        seen = tally.picks[worst] / runs
        yield f"the false positive rate of entry {worst} is {seen:.4g}, above {rate:g}"


def _critical(runs: int, rate: float, level: float) -> int:
    """The least count that is reached with probability at most `level`."""
    return 1 + int(np.argmax(bdtrc(np.arange(runs + 1), runs, rate) <= level))


def _noticeable(runs: int, rate: float, level: float) -> float:
    count = _critical(runs, rate, level)
    return float(betaincinv(count, runs - count + 1, POWER) if count <= runs else 1) - rate
