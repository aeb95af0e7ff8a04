"""Turn a method and its parameters into a rule, refusing one that would not have its coverage."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from verisci.errors import DomainError, InputError
from verisci.numeric.binding import exact_tree
from verisci.numeric.evaluate import Values, holds
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.engine import float_of
from verisci.sparse.methods import Method, method_named
from verisci.sparse.rule import Rule
from verisci.sparse.setting import condition, echoed, plain_values, setting_of, shown
from verisci.sparse.validity import is_shown_valid, least_snr, round_up

_STUDENT = ("hat-ts", "bonferroni-ts")
_SIMPLE = (int, float, str, type(None))
# A float computed as a cutoff may fall a few roundings short of it.
_FLOAT_ERROR = 1 + Fraction(1, 1 << 50)


@dataclass(frozen=True)
class Calibration:
    """`guaranteed`: by a theorem. `valid`: by that or by exact computation; None if not checked.

    `parameters` are plain numbers, and `values` the exact ones.
    """

    rule: Rule
    parameters: Mapping[str, Any]
    guaranteed: bool
    valid: bool | None
    values: Values

    @cached_property
    def echoed(self) -> dict[str, Any]:
        """The parameters, with text for each that a float would misstate."""
        exact = {name: echoed(self.values[name]) for name in self.parameters if name in self.values}
        return {**self.parameters, **{k: v for k, v in exact.items() if isinstance(v, str)}}

    @property
    def guarantee(self) -> str:
        """What the set promises, and under which assumptions."""
        method, given = self.rule.method, self.parameters
        level = f"{100 - 100 * given['alpha']:.12g}%"
        if given["alpha"] < 1e-8:
            level = f"1 − {shown(self.values['alpha'])}"
        if self.valid is None:
            return f"No guarantee: {method.name} needs strong signals; give snr to have it checked."
        if not self.valid:
            return f"No guarantee: {method.name} is not shown to reach {level} coverage here."
        noise = "normal with any correlation"
        if method.guarantee != "any correlation":
            noise = "normal and independent"
        errors = "known standard errors"
        if "df" in given:
            errors = f"standard errors estimated on {given['df']:g} degrees of freedom"
        space = ""
        if "snr" in given:
            side = "above" if method.sides == 1 else "from"
            space = (
                f"at most {given['s']:,} of the means are not 0, each is at least "
                f"{given['snr']:.12g} standard errors {side} 0, and "
            )
        elif method.sides == 1:
            space = "no mean is negative, " + "those off the support are 0, " * method.needs_support
            space += "and "
        return (
            f"With probability at least {level} the set covers all {given['d']:,} means at once"
            f"{'' if self.guaranteed else ' (by exact computation, not by a theorem)'}, "
            f"if {space}the noise is {noise}, with {errors}."
        )


def calibrate(
    method: str | Method, d: Any, allow_invalid: bool = False, df: Any = math.inf, **parameters: Any
) -> Calibration:
    keys = {
        name: value if type(value) in _SIMPLE else _hashable(name, value)
        for name, value in {"d": d, "df": df, **parameters}.items()
    }
    return _calibrate(
        method if type(method) is str else method_named(method), allow_invalid, **keys
    )


def _hashable(name: str, value: Any) -> Any:
    return float(value) if isinstance(value, float) else exact_tree(name, value)


@lru_cache(maxsize=512, typed=True)
def _calibrate(name: str | Method, allow_invalid: bool, df: Any, **given: Any) -> Calibration:
    method = method_named(name)
    values = setting_of(given, {"d", *method.parameters})
    used = ["d", *method.parameters]
    if not method.finite_sample and "snr" in values:
        values.setdefault("s", values["d"])
        used = list(dict.fromkeys(["d", "s", "snr", *used]))
    parameters = plain_values({name: values[name] for name in used})
    if (df := _degrees(df)) < math.inf:
        return _student(method, df, parameters, values, allow_invalid)
    if "snr" not in used:
        values |= {"s": values.get("s", 1), "snr": 1}  # the rule is the same at any snr
        rule = Rule.of(Behaviour(method, **values))
        proven = method.finite_sample
        return Calibration(rule, parameters, proven, proven or None, values)
    try:
        above = _meets_cutoff(method, values)
        if not above and isinstance(given["snr"], float) and not method.ours:
            raised = values | {"snr": values["snr"] * _FLOAT_ERROR}
            if above := _meets_cutoff(method, raised):
                values = raised
        behaviour = Behaviour(method, **values)
        rule = Rule.of(behaviour)
    except DomainError as error:
        cure = "hat" if method.sides == 1 else "hat-ts"
        raise DomainError(f"{method.name} has no value here: {error}; use {cure}") from None
    valid = behaviour.guaranteed or (not method.finite_sample and is_shown_valid(behaviour))
    if not (above and valid) and not allow_invalid:
        raise _refusal(behaviour, above)
    return Calibration(rule, parameters, behaviour.guaranteed, valid, values)


def _meets_cutoff(method: Method, values: Values) -> bool:
    return method.condition is None or holds(condition(method.condition), values)


def _degrees(df: Any) -> float:
    if df is None or df == math.inf or (isinstance(df, str) and df.strip().lower() == "inf"):
        return math.inf
    degrees = float_of(exact_tree("df", df), {})
    if degrees < 1:
        raise InputError(f"df must be at least 1, or inf for known errors, but is {degrees:g}")
    return degrees


def _student(
    method: Method, df: float, given: dict[str, Any], values: Values, allow_invalid: bool
) -> Calibration:
    if method.name not in _STUDENT:
        others = " or ".join(_STUDENT)
        raise InputError(
            f"{method.name} needs known standard errors; with df = {df:g} use {others}"
        )
    from verisci.sparse.student import student_rule

    rule, needed = student_rule(method, df, given)
    if needed is not None and not allow_invalid:
        raise InputError(
            f"snr = {given['snr']:g} is below the cutoff of {method.name} with df = {df:g}; "
            f"it needs snr >= {round_up(needed, 6):g}, or use bonferroni-ts, which needs none"
        )
    return Calibration(rule, given | {"df": df}, needed is None, needed is None, values)


def _refusal(behaviour: Behaviour, above_cutoff: bool) -> InputError:
    method, values = behaviour.method, behaviour.values
    given = plain_values({name: values[name] for name in ("d", "s", "snr", "alpha")})
    place = f"d = {given['d']}, s = {given['s']}"
    if above_cutoff:
        coverage = f"{abs(round_up(-behaviour.value('worst_coverage') * (1 - 1e-15), 6)):g}"
        if given["alpha"] < 1e-4 and (missed := behaviour.value("worst_noncoverage")) < 0.5:
            coverage = f"1 - {round_up(missed, 6):g}"
        cause = (
            f"{method.name} has a worst-case coverage of {coverage} at {place}, "
            f"snr = {given['snr']:g}, which is below 1 - alpha (alpha = {shown(values['alpha'])})"
        )
    else:
        cause = f"snr = {given['snr']:.15g} is below the cutoff of {method.name} at {place}"
    known = {name: tree for name, tree in values.items() if name not in ("threshold", "margin")}
    needed = least_snr(method, known, given["snr"])
    cure = "No snr will do" if needed is None else f"It needs snr >= {round_up(needed, 6):g}"
    other = method.counterpart("hat")
    if not _meets_cutoff(other, setting_of(known, other.parameters)):
        other = method.counterpart("bonferroni")
    return InputError(f"{cause}.\n{cure}; {other.name} is valid as it is.")
