"""Before the data: the snr that each method needs, and which valid method is shortest."""

from typing import Any

from verisci.errors import DomainError, InputError, LimitError
from verisci.rows import Column, Rows
from verisci.sparse.behaviour import Behaviour
from verisci.sparse.calibration import calibrate
from verisci.sparse.methods import METHODS, Method
from verisci.sparse.setting import (
    Setting,
    as_typed,
    check_names,
    echo_text,
    echoed,
    setting_of,
    whole,
)
from verisci.sparse.validity import round_up, valid_snrs

_PARAMETERS = ("d", "s", "snr", "alpha", "alpha_prime", "delta")
_MAX_D = 10**300
_SIDES = {1: "one-sided", 2: "two-sided"}
_RANKED: tuple[str | Column, ...] = (
    "method",
    *(Column(name, shown=".4f") for name in ("threshold", "margin", "risk")),
    Column("saving", shown=".1%"),
    Column("size", shown=",.6g"),
    Column("worst_coverage", shown=".6g"),
)


class Plan(dict[str, Any]):
    """The keys of `verisci plan --json`, printed as a report.

    `min_snr` is rounded up, and None where no snr will do. `gaps` holds the ranges above it where
    a method is not valid. With snr, `ranking` lists the valid methods by risk; `saving` is the
    share by which each is shorter than Bonferroni, and `size` the expected number selected.
    """

    def __repr__(self) -> str:
        given = as_typed({name: self[name] for name in _PARAMETERS if name in self})
        needs = Rows(["method", "least snr", "noise", "remark"], map(self._needs, self["min_snr"]))
        parts = [given, needs.render().rstrip()]
        for sides, method in self.get("shortest", {}).items():
            snr = echo_text(self["snr"])
            rows = [row for row in self["ranking"] if _SIDES[row["sides"]] == sides]
            best = rows[0]
            gain = f"{best['saving']:.1%} shorter than Bonferroni, and " if best["saving"] else ""
            parts.append(
                f"Shortest valid {sides} set at snr {snr}: {method}. It is {gain}"
                f"expected to select {best['size']:,.6g} of {self['d']:,.12g}.\n"
                + Rows(_RANKED, rows).render().rstrip()
            )
        return "\n\n".join(parts)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _needs(self, name: str) -> dict[str, str]:
        method, least = METHODS[name], self["min_snr"][name]
        remarks = [
            f"not valid from {-round_up(-low, 5):g} to {round_up(high, 5):g}"
            for low, high in self["gaps"].get(name, ())
        ]
        remarks += ["needs the true support"] * method.needs_support
        remarks += ["has no value at this d and s"] * (name in self["undefined"])
        return {
            "method": name,
            "least snr": "never"
            if least is None
            else f"{round_up(least, 5):g}"
            if least
            else "any",
            "noise": method.guarantee if method.finite_sample else "independent",
            "remark": "; ".join(remarks),
        }


def plan(**parameters: Any) -> Plan:
    """Each method's least valid snr at d and s; given snr, the valid methods ranked by risk."""
    check_names(parameters, (*_PARAMETERS, "sigma"))
    values = setting_of(parameters, set(_PARAMETERS) - {"snr"})
    if whole(values["d"]) > _MAX_D:
        raise LimitError("d is past the limit of 1e300 for a plan; use exact with --digits")
    given = {name: echoed(tree) for name, tree in values.items()}
    found = Plan(given, min_snr={}, gaps={}, undefined=[])
    for name, method in METHODS.items():
        try:
            ranges = valid_snrs(method, values)
        except DomainError:
            ranges = []
            found["undefined"].append(name)
        found["min_snr"][name] = ranges[0][0] if ranges else None
        if ranges[1:]:
            found["gaps"][name] = [[ranges[0][1], ranges[1][0]]]
    if "snr" in values:
        usable = [m for m in METHODS.values() if not m.needs_support and _is_accepted(m, values)]
        found["ranking"] = sorted((_entry(m, values) for m in usable), key=lambda row: row["risk"])
        found["shortest"] = {
            label: next(row["method"] for row in found["ranking"] if row["sides"] == sides)
            for sides, label in _SIDES.items()
        }
    return found


def _is_accepted(method: Method, values: Setting) -> bool:
    try:
        calibrate(method, **values)
    except InputError:
        return False
    return True


def _entry(method: Method, values: Setting) -> dict[str, Any]:
    behaviour = Behaviour(method, **values)
    names = ("threshold", "margin", "risk", "size", "worst_coverage")
    row = {name: behaviour.value(name) if behaviour.has(name) else None for name in names}
    classical = Behaviour(method.counterpart("bonferroni"), **values).value("risk")
    saving = 1 - behaviour.value("risk") / classical if classical > 0 else None
    return {"method": method.name, "sides": method.sides, **row, "saving": saving}
