"""Section 5 and Appendix A: the two-sided sets."""

from sympy import Piecewise, evaluate, sqrt

from verisci.sparse.catalogue.asymptotic import C, null_term, signal_term, tilde_domain
from verisci.sparse.catalogue.notation import (
    ORDERED,
    alpha,
    alpha_prime,
    c,
    d,
    define,
    delta,
    positive_part,
    root_two_log,
    s,
    snr,
)
from verisci.symbolic.sympy_functions import Max, Phi, Phi_inv

with evaluate(False):
    _level = alpha - alpha_prime
    _central = Phi_inv((1 + delta) / 2)
    _missed = Phi_inv(alpha_prime / (2 * s))

    t_fpr_ts = define(
        "t_fpr_ts",
        _central,
        ref="(5.1)",
        symbol=r"t_{\delta}^{TS}",
        summary="Least two-sided threshold with false positive rate 1 − δ",
    )
    t_hat_ts_high = define(
        "t_hat_ts_high",
        _missed + snr,
        ref="(5.1)",
        symbol=r"\hat{t}_{H}^{TS}",
        summary="Selection threshold of hat-ts from phi_star on",
    )
    t_hat_ts = define(
        "t_hat_ts",
        Max(positive_part(t_hat_ts_high), t_fpr_ts),
        ref="(5.1)",
        symbol=r"\hat{t}^{TS}",
        summary="Selection threshold of hat-ts",
    )
    Delta_ts = define(
        "Delta_ts",
        Phi(_central + snr) - Phi(-_central + snr),
        ref="Theorem 10",
        symbol=r"\Delta_{TS}",
        summary="Least chance of missing one signal of either sign",
    )
    support_bound_ts = define(
        "support_bound_ts",
        1 - 1 / (Delta_ts + 1) ** s,
        ref="(A.2)",
        symbol=r"b_{\mathrm{supp}}^{TS}",
        summary="Two-sided lower bound on the chance of missing the support",
    )
    phi_lower = define(
        "phi_lower",
        _central - Phi_inv(c / s),
        domain=c < s,
        ref="(A.3)",
        symbol=r"\phi_{*}",
        summary="Two-sided SNR below which the support is missed in the limit",
    )
    phi_star = define(
        "phi_star",
        _central - _missed,
        ref="(A.5)",
        symbol=r"\phi^{*}",
        summary="SNR from which hat-ts is valid",
    )
    phi_hat = define(
        "phi_hat",
        -Phi_inv(_level / (2 * d)) - _missed,
        domain=ORDERED,
        ref="Section 5",
        symbol=r"\hat{\phi}",
        summary="SNR from which hat-ts has its shorter margin",
    )
    eta_ts = define(
        "eta_ts",
        Phi(t_hat_ts_high),
        ref="Section 5",
        symbol=r"\eta",
        summary="Chance that a null stays below the high-SNR threshold of hat-ts",
    )

    _high_snr = Max(phi_star, phi_hat)
    _spare_level = _level - 2 * (d - s) * (1 - eta_ts)
    u_hat_ts_low = define(
        "u_hat_ts_low",
        Phi_inv(1 - _level / (2 * d)),
        domain=alpha_prime < alpha,
        ref="Theorem 11",
        symbol=r"\hat{u}_{L}^{TS}",
        summary="Margin of hat-ts at low SNR",
    )
    u_hat_ts_high = define(
        "u_hat_ts_high",
        Phi_inv(1 - _spare_level / (2 * s)),
        domain=[*ORDERED, _spare_level > 0],
        hypotheses=snr >= _high_snr,
        ref="Theorem 11",
        symbol=r"\hat{u}_{H}^{TS}",
        summary="Margin of hat-ts at high SNR",
    )
    u_hat_ts = define(
        "u_hat_ts",
        Piecewise((u_hat_ts_low, snr < _high_snr), (u_hat_ts_high, True)),
        domain=ORDERED,
        hypotheses=snr >= phi_star,
        ref="Theorem 11",
        symbol=r"\hat{u}^{TS}",
        summary="Margin of hat-ts",
    )

    _signals = 2 * s / (C.at(s=2 * s) * alpha_prime)
    _nulls = 4 * (d - s) / (_level * C.at(s=2 * (d - s), alpha_prime=_level))
    _low = 2 * d / (_level * C.at(s=2 * d, alpha_prime=_level))
    _high = 4 * s / (_level * C.at(s=2 * s, alpha_prime=_level))
    _bar_domain = [s < d, alpha_prime < alpha, _nulls >= 1, _signals >= 1]

    z_signal_ts = define(
        "z_signal_ts",
        root_two_log(_signals),
        domain=_signals >= 1,
        ref="Appendix A",
        symbol="z_{s}^{TS}",
        summary="The part of phi_star2 that keeps the signals selected",
    )
    phi_star2 = define(
        "phi_star2",
        _central + z_signal_ts,
        domain=_signals >= 1,
        ref="Appendix A",
        symbol=r"\phi^{**}",
        summary="Asymptotic form of phi_star",
    )
    t_bar_ts_high = define(
        "t_bar_ts_high",
        root_two_log(_nulls),
        domain=[s < d, alpha_prime < alpha, _nulls >= 1],
        ref="(A.10)",
        symbol=r"\bar{t}_{H}^{TS}",
        summary="Selection threshold of bar-ts at high SNR",
    )
    phi_bar = define(
        "phi_bar",
        root_two_log(_nulls) + z_signal_ts,
        domain=_bar_domain,
        ref="Appendix A",
        symbol=r"\bar{\phi}",
        summary="Asymptotic form of phi_hat",
    )
    u_bar_ts_low = define(
        "u_bar_ts_low",
        root_two_log(_low),
        domain=[alpha_prime < alpha, _low >= 1],
        ref="(A.9)",
        symbol=r"\bar{u}_{L}^{TS}",
        summary="Margin of bar-ts at low SNR",
    )
    u_bar_ts_high = define(
        "u_bar_ts_high",
        root_two_log(_high),
        domain=[alpha_prime < alpha, _high >= 1],
        ref="(A.10)",
        symbol=r"\bar{u}_{H}^{TS}",
        summary="Margin of bar-ts at high SNR",
    )
    t_bar_ts = define(
        "t_bar_ts",
        Piecewise((t_fpr_ts, snr < phi_bar), (t_bar_ts_high, True)),
        domain=_bar_domain,
        hypotheses=snr >= phi_star2,
        ref="(A.9), (A.10)",
        symbol=r"\bar{t}^{TS}",
        summary="Selection threshold of bar-ts",
    )
    u_bar_ts = define(
        "u_bar_ts",
        Piecewise((u_bar_ts_low, snr < phi_bar), (u_bar_ts_high, True)),
        domain=_bar_domain,
        hypotheses=snr >= phi_star2,
        ref="(A.9), (A.10)",
        symbol=r"\bar{u}^{TS}",
        summary="Margin of bar-ts",
    )
    phi_tilde = define(
        "phi_tilde",
        sqrt(null_term) + sqrt(signal_term),
        domain=tilde_domain,
        ref="Corollary 13",
        symbol=r"\tilde{\phi}",
        summary="SNR from which bar-ts has the oracle's rate",
    )
