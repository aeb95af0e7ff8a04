"""Exact values that need a sum, a supremum or a search, for use by name in claims."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

import verisci
from verisci import Behaviour, Formula, Method, Rounding
from verisci.audit import Computed

catalogue = verisci.operating_catalogue


def _declared(names: Iterable[str]) -> list[verisci.Parameter]:
    return [catalogue.parameters[name] for name in names]


def _value(method: str | Method, quantity: str, *, digits: int, engine: str, **values: Any) -> Any:
    return Behaviour(method, **values).rounded(quantity, Rounding(digits), engine).mpf


def _of(method: str, quantity: str, letter: str, summary: str) -> Computed:
    names = dict.fromkeys(["d", "s", "snr", *Behaviour(method, d=9, s=1, snr=9).method.parameters])
    return Computed(
        f"{method}_{quantity}".replace("-", "_"),
        partial(_value, method, quantity),
        _declared(names),
        symbol=rf"{letter}_{{\text{{{method}}}}}",
        summary=f"{summary} of {method}",
    )


def _risk(threshold: Any, margin: Any, **values: Any) -> Any:
    rule = Method("rule", 1, str(threshold), str(margin))
    return _value(rule, "risk", d=2, s=1, **values)


risk = Computed(
    "risk",
    _risk,
    _declared(["threshold", "margin", "snr"]),
    ref="(1.7)",
    symbol="R(<threshold>, <margin>)",
    summary="The supremum over θ of the expected distance, for a threshold and a margin",
)

_MISS = "worst_noncoverage", r"\overline{\alpha}", "The worst non-coverage"
_RISK = "risk", "R", "The risk"
_COVERAGE = "coverage", "P", "The coverage, at s signals equal to a,"
_DISTANCE = "distance", "r", "The mean distance, at s signals equal to a,"
_RATE = "fpr", r"\mathrm{FPR}", "The false positive rate"
_OF_METHODS = [
    *(_of("adaptive", *quantity) for quantity in (_MISS, _RISK, _COVERAGE, _DISTANCE)),
    _of("plugin", *_COVERAGE),
    *(_of(name, *quantity) for name in ("sharp", "sharp-ts") for quantity in (_MISS, _RISK, _RATE)),
]

# G ≤ α and its two-sided twin, solved for m.
_FLOORS = [
    Formula(
        "risk_floor",
        "rho*(g - alpha/((1 - alpha)*A)) - R",
        ref="(B.17)",
        symbol=r"\underline{m}(<d>, <A>, <rho>)",
        summary="The least risk that one term of Theorem 6 allows at coverage 1 − α",
        catalogue=catalogue,
    ),
    Formula(
        "length_floor",
        "rho*(g_ts - alpha/((1 - alpha)*A))",
        ref="Appendix B.12",
        symbol=r"\underline{m}_{TS}(<d>, <A>, <rho>)",
        summary="The least length that one term of Theorem 12 allows at coverage 1 − α",
        catalogue=catalogue,
    ),
]


def _supremum(floor: Formula, *, digits: int, engine: str, **at: Fraction) -> Any:
    """Floats choose A and ρ, in steps of 1 and 0.01; the value there is certified."""
    d, s, snr, alpha = (at[name] for name in ("d", "s", "snr", "alpha"))
    steps = np.arange(800)
    found = []
    # A count above half of the coordinates has g < 1/2, and is never the best.
    for size, least in ((d, snr), (s, Fraction(1, 100))):
        counts = np.arange(1, min(int(s), size // 2) + 1)[:, None]
        grid = floor(d=int(size), A=counts, rho=float(least) + steps / 100, alpha=float(alpha))
        row, column = map(int, np.unravel_index(grid.argmax(), grid.shape))
        best = {"d": size, "A": row + 1, "rho": least + Fraction(column, 100), "alpha": alpha}
        found.append(floor.evaluate(digits, engine, **best))
    return max(found)


_SUPREMA = [
    Computed(
        f"best_{floor.name}",
        partial(_supremum, floor),
        _declared(["d", "s", "snr", "alpha"]),
        symbol=rf"\sup {floor.symbol.partition('(')[0]}",
        summary=f"The largest {floor.name} over both suprema, with ρ in steps of 0.01",
    )
    for floor in _FLOORS
]

EXACT = {formula.name: formula for formula in (risk, *_OF_METHODS, *_FLOORS, *_SUPREMA)}
