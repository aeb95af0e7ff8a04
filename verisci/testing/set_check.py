"""Hold an implementation of a confidence set to the reference."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from verisci.errors import InputError
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.methods import Method, method_named
from verisci.sparse.operating import catalogue
from verisci.symbolic.tree import Expr
from verisci.testing.answers import Fault
from verisci.testing.calling import Mismatch, Subject, assignments, at_least, in_unit_interval
from verisci.testing.domains import Texts, held_at_defaults, narrowing
from verisci.testing.properties import PROPERTIES, Raised
from verisci.testing.regimes import MAX_D, NAMES, regime_domain, regimes_of, settings_of
from verisci.testing.set_cases import SET_TOLERANCE, Case, Rule, cases_at
from verisci.testing.shrinking import Numbers, shrink

SETTINGS = 80
_ON_EVERY_CASE = ("agreement", "untouched", "below-cutoff")
_SHOWN = 8


@dataclass(frozen=True)
class SetReport:
    """`checks` gives the number of cases that each check passed."""

    method: str
    checks: dict[str, int]

    def __str__(self) -> str:
        return f"{self.method}: passed {', '.join(self.checks)}"


def check_confidence_set(
    function: Callable[..., Any],
    method: str | Method,
    *,
    over: Texts = (),
    given: Texts = (),
    settings: int = SETTINGS,
    seed: int = 0,
    tolerance: float = SET_TOLERANCE,
) -> SetReport:
    """Raise AssertionError, with the smallest failing input, unless `function` is `method`.

    `function(x, *, s, snr, sigma, alpha, alpha_prime, delta)` returns (selected, lower, upper).
    It need take only the parameters that the method uses. `over` and `given` narrow them.
    """
    __tracebackhide__ = True
    suite = Suite(function, method, over, given, settings, seed, tolerance)
    return SetReport(suite.method.name, {name: suite.run(name) for name in suite.checks})


class Suite:
    """The checks of one implementation, to be run one at a time."""

    def __init__(
        self,
        function: Callable[..., Any],
        method: str | Method,
        over: Texts = (),
        given: Texts = (),
        settings: int = SETTINGS,
        seed: int = 0,
        tolerance: float = SET_TOLERANCE,
    ) -> None:
        at_least(1, settings=settings)
        at_least(0, seed=seed)
        in_unit_interval(tolerance=tolerance)
        self.method = method = method_named(method)
        offered = [*NAMES[1:], *(["support"] if method.needs_support else [])]
        self.subject = subject = Subject(function, offered, leading=1)
        if method.needs_support and "support" not in subject.takes:
            raise InputError(f"{subject.name} must take support as a keyword argument")
        # The size of the support is s.
        used = {*method.parameters, "sigma"} - ({"s"} if method.needs_support else set())
        parameters = [catalogue.parameters[name] for name in NAMES if name in used]
        held = held_at_defaults(parameters, subject.takes, subject.name)
        self._narrowed = (*narrowing(NAMES, over, given, catalogue), *held)
        self._settings, self._seed, self._tolerance = settings, seed, tolerance
        self._refusals: dict[tuple[float, ...], Raised] = {}

    @cached_property
    def checks(self) -> list[str]:
        applies = {
            "scaling": "sigma" in self.subject.takes,
            "sign": self.method.sides == 2,
            "below-cutoff": "below" in regimes_of(self.method),
        }
        return [name for name in PROPERTIES if applies.get(name, True)]

    def run(self, check: str) -> int:
        """The number of cases passed, or else a Mismatch."""
        __tracebackhide__ = True
        below = check == "below-cutoff"
        groups = case_groups(
            self.method, below, self._narrowed, self._settings, self._seed, self._tolerance
        )
        if not groups and not below:
            raise InputError(f"found no setting of {self.method.name} that meets the conditions")
        cases = [case for group in groups for case in group]
        if check not in _ON_EVERY_CASE:
            cases = [group[0] for group in groups[::2] if len(group[0].x) <= MAX_D]
        passed = 0
        for case in cases:
            if fault := self._fault(check, case):
                case, fault = self._smallest(check, case, fault)
                raise self._mismatch(check, case, fault) from fault.__cause__
            passed += case.rule.key not in self._refusals
        if not below and passed < len(cases) / 4:
            reason = next(iter(self._refusals.values()))
            raise Mismatch(f"{self.subject.name} refused most cases: {reason}")
        return passed

    def _fault(self, check: str, case: Case) -> Fault | None:
        try:
            if case.rule.key not in self._refusals:
                PROPERTIES[check](self.subject, case)
        except Raised as raised:
            if check != "below-cutoff" and not self._rightly_refused(case, raised.__cause__):
                return raised
            self._refusals[case.rule.key] = raised
        except Fault as fault:
            return fault
        return None

    def _rightly_refused(self, case: Case, error: BaseException | None) -> bool:
        """Code built on verisci's own sets refuses a setting at which they do not cover."""
        if type(error) is not InputError or self.method.finite_sample:
            return False
        values: dict[str, Any] = {k: v for k, v in case.rule.values.items() if k != "sigma"}
        return not Behaviour(self.method, **values).valid

    def _smallest(self, check: str, case: Case, fault: Fault) -> tuple[Case, Fault]:
        regime = "below" if check == "below-cutoff" else "any"
        domain = regime_domain(self.method, regime, self._narrowed, len(case.x))

        def fails(values: Numbers) -> tuple[Case, Fault] | None:
            rule = Rule.at(self.method, values, self._tolerance) if values in domain else None
            for trial in cases_at(rule, self._seed) if rule else ():
                if found := self._fault(check, trial):
                    return trial, found
            return None

        tries = 60 if self.method.ours or len(case.x) > 10_000 else 250
        _, (case, fault) = shrink(case.rule.values, (case, fault), fails, domain.defaults, tries)
        for start, stop, digits in _simplifications(len(case.x)):
            x = case.x.copy()
            x[start:stop] = 0 if digits is None else float(f"{x[start]:.{digits}e}")
            trial = replace(case, x=x)
            if (x != case.x).any() and trial.fair and (found := self._fault(check, trial)):
                case, fault = trial, found
        return case, fault

    def _mismatch(self, check: str, case: Case, fault: Fault) -> Mismatch:
        arguments = {name: case.arguments[name] for name in self.subject.takes}
        lines = [f"{self.subject.name} fails the {check} check of {self.method.name}"]
        lines += [f"  smallest: {describe_input(case.x, arguments)}"]
        lines += [f"    {line}" for line in str(fault).splitlines()]
        return Mismatch("\n".join(lines), {"x": case.x, **arguments})


def describe_input(x: Any, arguments: dict[str, Any]) -> str:
    arrays = {"x": x} | {name: v for name, v in arguments.items() if isinstance(v, np.ndarray)}
    shown = [f"{name}={_array_text(array)}" for name, array in arrays.items()]
    return ", ".join([*shown, assignments({k: v for k, v in arguments.items() if k not in arrays})])


def _array_text(array: Any) -> str:
    if len(array) <= _SHOWN:
        return repr(array.tolist())
    places = np.flatnonzero(array)
    entries = [f"{j}: {array[j].item()!r}" for j in places[:4]]
    entries += [f"and {len(places) - 4} more"] if len(places) > 4 else []
    return f"[{len(array)} entries, 0 but for {', '.join(entries) or 'none'}]"


def _simplifications(d: int) -> Iterator[tuple[int, int, int | None]]:
    """Stretches to set to 0, ever shorter; then single entries to round."""
    for pieces in (1, 2, 4, 8, 16, 64):
        length = -(-d // pieces)
        yield from ((start, start + length, None) for start in range(0, d, length))
    if d <= _SHOWN:
        yield from ((j, j + 1, digits) for j in range(d) for digits in (5, 2, 1, 0))


@lru_cache(maxsize=32)
def case_groups(
    method: Method,
    below: bool,
    narrowed: tuple[Expr, ...],
    count: int,
    seed: int,
    tolerance: float,
    binary: bool = False,
) -> list[list[Case]]:
    """The cases at each setting: within the method's hypotheses, or else below its cutoff."""
    regimes = [name for name in regimes_of(method) if name not in ("any", "below")] or ["any"]
    # Each setting of `sharp` costs a search, here and in the implementation.
    count //= 4 if below or method.ours else 1
    found = settings_of(method, ["below"] if below else regimes, list(narrowed), count, seed)
    rules = filter(None, (Rule.at(method, values, tolerance, binary=binary) for values in found))
    groups = (cases_at(rule, 1000 * seed + index) for index, rule in enumerate(rules))
    return [group for group in groups if group]
