"""The one record of each method: select where X/σ reaches a threshold, then allow a margin."""

from dataclasses import dataclass
from typing import Literal

from verisci.errors import InputError, excerpt, suggestion

Guarantee = Literal["any correlation", "independent", "asymptotic", "none"]

_PAPER = ("s", "snr", "alpha", "alpha_prime", "delta")
_SHARP = ("s", "snr", "alpha", "delta")


@dataclass(frozen=True)
class Method:
    """A rule for a confidence set. `threshold` and `margin` are expressions, in units of σ.

    With no threshold the data select nothing out. A margin that uses `size` or `s_hat` depends on
    the number selected. The `guarantee` applies where `condition` holds, which is from the snr
    `cutoff` up. `switch` is an snr at which the rule jumps, so that its coverage can fall.
    """

    name: str
    sides: int
    threshold: str | None
    margin: str
    parameters: tuple[str, ...] = ("alpha",)
    guarantee: Guarantee = "none"
    ref: str = ""
    cutoff: str | None = None
    condition: str | None = None
    switch: str | None = None
    counted: bool = False
    strict: bool = False
    needs_support: bool = False
    ours: bool = False

    def __post_init__(self) -> None:
        if self.sides not in (1, 2):
            raise InputError(f"sides must be 1 or 2, not {excerpt(repr(self.sides))}")
        if self.cutoff and not self.condition:
            object.__setattr__(self, "condition", f"snr >= {self.cutoff}")

    @property
    def finite_sample(self) -> bool:
        """Whether a theorem gives its coverage at every d and s."""
        return self.guarantee in ("any correlation", "independent")

    def sided(self, formula: str) -> str:
        """The name of a formula's version for this number of sides."""
        return formula if self.sides == 1 else f"{formula}_ts"

    def counterpart(self, method: str) -> "Method":
        """The version of another method that has this number of sides."""
        return METHODS[method if self.sides == 1 else f"{method}-ts"]


METHODS = {
    method.name: method
    for method in (
        Method("hat", 1, "t_hat", "u_hat", _PAPER, "any correlation", "(2.8)", "kappa_star"),
        Method(
            "bar",
            1,
            "t_bar",
            "u_bar",
            _PAPER,
            "asymptotic",
            "(2.14)",
            "kappa_star2",
            switch="kappa_bar",
        ),
        Method(
            "adaptive",
            1,
            "t_adaptive",
            "u_adaptive",
            ("alpha", "alpha_prime"),
            "asymptotic",
            "(4.1)",
            counted=True,
        ),
        # The search in verisci.sparse.sharp gives the values of `threshold` and `margin`.
        Method(
            "sharp",
            1,
            "threshold",
            "margin",
            _SHARP,
            "independent",
            cutoff="kappa_sharp",
            condition="snr > kappa_sharp",
            ours=True,
        ),
        Method("bonferroni", 1, None, "u_bonferroni", guarantee="any correlation", ref="(2.10)"),
        Method(
            "oracle",
            1,
            None,
            "u_oracle",
            ("s", "alpha"),
            "any correlation",
            "(2.13)",
            needs_support=True,
        ),
        Method("plugin", 1, "t_plugin", "u_plugin", ref="(3.10)", counted=True, strict=True),
        Method(
            "hat-ts", 2, "t_hat_ts", "u_hat_ts", _PAPER, "any correlation", "Section 5", "phi_star"
        ),
        Method(
            "bar-ts",
            2,
            "t_bar_ts",
            "u_bar_ts",
            _PAPER,
            "asymptotic",
            "(A.8)",
            "phi_star2",
            switch="phi_bar",
        ),
        Method(
            "sharp-ts",
            2,
            "threshold",
            "margin",
            _SHARP,
            "independent",
            condition="support_miss_ts < alpha",
            ours=True,
        ),
        Method(
            "bonferroni-ts", 2, None, "u_bonferroni_ts", guarantee="any correlation", ref="(1.2)"
        ),
        Method("sidak-ts", 2, None, "u_sidak_ts", guarantee="any correlation", ref="(1.2)"),
    )
}


def method_named(method: str | Method) -> Method:
    if isinstance(method, Method):
        return method
    if not isinstance(method, str) or method not in METHODS:
        hint = suggestion(str(method), METHODS) or f"; choose from {', '.join(METHODS)}"
        raise InputError(f"there is no method {excerpt(repr(method))}{hint}")
    return METHODS[method]
