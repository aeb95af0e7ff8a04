"""The margins and thresholds of the methods that the paper compares with."""

from sympy import evaluate

from verisci.sparse.catalogue.notation import alpha, d, define, root_two_log, s, size
from verisci.symbolic.sympy_functions import Phi_inv

with evaluate(False):
    u_bonferroni = define(
        "u_bonferroni",
        Phi_inv(1 - alpha / d),
        ref="(2.10)",
        symbol=r"u_{\mathrm{Bonf}}",
        summary="Margin of bonferroni",
    )
    u_bonferroni_ts = define(
        "u_bonferroni_ts",
        Phi_inv(1 - alpha / (2 * d)),
        ref="(1.2)",
        symbol=r"u_{\mathrm{Bonf}}^{TS}",
        summary="Margin of bonferroni-ts",
    )
    u_sidak_ts = define(
        "u_sidak_ts",
        Phi_inv((1 + (1 - alpha) ** (1 / d)) / 2),
        ref="(1.2)",
        symbol=r"u_{\mathrm{Sidak}}^{TS}",
        summary="Margin of sidak-ts",
    )
    u_oracle = define(
        "u_oracle",
        Phi_inv(1 - alpha / s),
        ref="(2.13)",
        symbol=r"u_{\mathrm{oracle}}",
        summary="Margin of oracle",
    )
    t_plugin = define(
        "t_plugin",
        root_two_log(d),
        ref="Section 6",
        symbol=r"t_{\mathrm{plug}}",
        summary="Selection threshold of plugin",
    )
    u_plugin = define(
        "u_plugin",
        Phi_inv(1 - alpha / size),
        ref="(3.10)",
        symbol=r"u_{\mathrm{plug}}",
        summary="Margin of plugin",
    )
