"""Sections 2.2 to 4: the asymptotic and the adaptive one-sided sets."""

from sympy import Piecewise, evaluate, floor, log, pi, sqrt

from verisci.sparse.catalogue.notation import (
    C_2,
    C_4,
    C_prime,
    alpha,
    alpha_prime,
    d,
    define,
    delta,
    positive_part,
    root_two_log,
    s,
    s_hat,
    size,
    snr,
    t,
)
from verisci.sparse.catalogue.one_sided import t_fpr
from verisci.symbolic.sympy_functions import Max, Phi_inv

with evaluate(False):
    C = define(
        "C",
        2 * sqrt(pi * log(s / alpha_prime)),
        ref="Section 2.2",
        symbol="C_{<s>,<alpha_prime>}",
        summary="Correction in the asymptotic quantiles",
    )

    _level = alpha - alpha_prime
    _signals = s / (C * alpha_prime)
    _nulls = 2 * (d - s) / (_level * C.at(s=d - s, alpha_prime=_level))
    _low = d / (_level * C.at(s=d, alpha_prime=_level))
    _high = 2 * s / (_level * C.at(alpha_prime=_level))
    _bar_domain = [s < d, alpha_prime < alpha, _nulls >= 1, _signals >= 1]

    z_signal = define(
        "z_signal",
        root_two_log(_signals),
        domain=_signals >= 1,
        ref="Section 2.2",
        symbol="z_{s}",
        summary="The part of kappa_star2 that keeps the signals selected",
    )
    kappa_star2 = define(
        "kappa_star2",
        Phi_inv(delta) + z_signal,
        domain=_signals >= 1,
        ref="Section 2.2",
        symbol=r"\kappa^{**}",
        summary="Asymptotic form of kappa_star",
    )
    t_bar_high = define(
        "t_bar_high",
        root_two_log(_nulls),
        domain=[s < d, alpha_prime < alpha, _nulls >= 1],
        ref="(2.16)",
        symbol=r"\bar{t}_{H}",
        summary="Selection threshold of bar at high SNR",
    )
    kappa_bar = define(
        "kappa_bar",
        root_two_log(_nulls) + z_signal,
        domain=_bar_domain,
        ref="Section 2.2",
        symbol=r"\bar{\kappa}",
        summary="Asymptotic form of kappa_hat",
    )
    u_bar_low = define(
        "u_bar_low",
        root_two_log(_low),
        domain=[alpha_prime < alpha, _low >= 1],
        ref="(2.15)",
        symbol=r"\bar{u}_{L}",
        summary="Margin of bar at low SNR",
    )
    u_bar_high = define(
        "u_bar_high",
        root_two_log(_high),
        domain=[alpha_prime < alpha, _high >= 1],
        ref="(2.16)",
        symbol=r"\bar{u}_{H}",
        summary="Margin of bar at high SNR",
    )
    t_bar = define(
        "t_bar",
        Piecewise((t_fpr, snr < kappa_bar), (t_bar_high, True)),
        domain=_bar_domain,
        hypotheses=snr >= kappa_star2,
        ref="(2.15), (2.16)",
        symbol=r"\bar{t}",
        summary="Selection threshold of bar",
    )
    u_bar = define(
        "u_bar",
        Piecewise((u_bar_low, snr < kappa_bar), (u_bar_high, True)),
        domain=_bar_domain,
        hypotheses=snr >= kappa_star2,
        ref="(2.15), (2.16)",
        symbol=r"\bar{u}",
        summary="Margin of bar",
    )

    _large = [s >= 2, d - s >= 2]
    tail_square = define(
        "tail_square",
        2 * log(t) - log(log(t)) + C_prime,
        ref="Corollary 8",
        symbol="q(<t>, <C_prime>)",
        summary="Square of the quantile at level 1/t, up to a constant",
    )
    null_term, signal_term = tail_square.at(t=d - s), tail_square.at(t=s)
    tilde_domain = [*_large, null_term >= 0, signal_term >= 0]

    xi = define(
        "xi",
        sqrt(positive_part(log(log(d - s)) - log(log(s)))),
        domain=_large,
        ref="Corollary 8",
        symbol=r"\xi_{d}",
        summary="Floor on the second term of kappa_tilde",
    )
    kappa_tilde = define(
        "kappa_tilde",
        sqrt(null_term) + Max(sqrt(signal_term), xi),
        domain=tilde_domain,
        ref="Corollary 8",
        symbol=r"\tilde{\kappa}",
        summary="SNR from which bar has the oracle's rate",
    )
    xi_bar = define(
        "xi_bar",
        sqrt(positive_part(2 * log(log(d - s)) - log(log(s)))),
        domain=_large,
        ref="Section 4",
        symbol=r"\bar{\xi}_{d}",
        summary="Floor on the second term of kappa_adaptive",
    )
    kappa_adaptive = define(
        "kappa_adaptive",
        sqrt(null_term) + Max(sqrt(signal_term), xi_bar),
        domain=tilde_domain,
        ref="Section 4, (B)",
        symbol=r"\tilde{\kappa}_{B}",
        summary="SNR from which adaptive is valid in the limit",
    )

    _all = 2 * d / (_level * C.at(s=d, alpha_prime=_level))
    _estimated = 4 * s_hat / (_level * C.at(s=2 * s_hat, alpha_prime=_level))
    t_adaptive = define(
        "t_adaptive",
        root_two_log(_all),
        domain=[alpha_prime < alpha, _all >= 1],
        ref="Section 4",
        symbol=r"t^{ad}",
        summary="Selection threshold of adaptive",
    )
    s_rounded = define(
        "s_rounded",
        2 ** (floor(log(size) / log(2)) + 1),
        ref="Section 4",
        symbol=r"\hat{s}",
        summary="The power of two next above the number selected",
    )
    u_adaptive = define(
        "u_adaptive",
        root_two_log(_estimated),
        domain=[alpha_prime < alpha, _estimated >= 1],
        ref="(4.1)",
        symbol=r"u_{<alpha_prime>,<s_hat>}",
        summary="Margin of adaptive",
    )
    oversize_bound = define(
        "oversize_bound",
        (C_2 * (d - s) / (s * d)) ** s,
        domain=s <= d,
        hypotheses=2 * s <= d,
        ref="Lemma 14",
        symbol=r"b_{\ge 2s}",
        summary="Bound on the chance that adaptive selects 2s or more",
    )
    undersize_bound = define(
        "undersize_bound",
        (C_4 / s) ** (s / 2),
        ref="Lemma 14",
        symbol=r"b_{\le s/2}",
        summary="Bound on the chance that adaptive selects s/2 or fewer",
    )
