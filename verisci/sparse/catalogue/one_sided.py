"""Section 2: the finite-sample cutoffs, threshold and margin of the one-sided set."""

from sympy import Piecewise, evaluate

from verisci.sparse.catalogue.notation import (
    ORDERED,
    alpha,
    alpha_prime,
    c,
    d,
    define,
    delta,
    epsilon,
    root_two_log,
    s,
    snr,
)
from verisci.symbolic.sympy_functions import Max, Phi, Phi_inv

with evaluate(False):
    size_bound = define(
        "size_bound",
        s + (d - s) * (1 - delta),
        domain=s <= d,
        ref="Section 1.1",
        symbol=r"\overline{|S|}",
        summary="Bound on the expected number selected",
    )
    Delta = define(
        "Delta",
        Phi(Phi_inv(delta) - snr),
        ref="Theorem 1",
        symbol=r"\Delta",
        summary="Least chance of missing one signal",
    )
    support_bound = define(
        "support_bound",
        1 - 1 / (Delta + 1) ** s,
        ref="(2.2)",
        symbol=r"b_{\mathrm{supp}}",
        summary="Lower bound on the chance of missing the support",
    )
    kappa_lower = define(
        "kappa_lower",
        Phi_inv(delta) - Phi_inv(c / s),
        domain=c < s,
        ref="(2.3)",
        symbol=r"\kappa_{*}",
        summary="SNR below which the support is missed in the limit",
    )
    t_fpr = define(
        "t_fpr",
        Phi_inv(delta),
        ref="(2.5)",
        symbol=r"t_{\delta}",
        summary="Least threshold with false positive rate 1 − δ",
    )
    t_hat_high = define(
        "t_hat_high",
        Phi_inv(alpha_prime / s) + snr,
        ref="(2.5)",
        symbol=r"\hat{t}_{H}",
        summary="Selection threshold of hat from kappa_star on",
    )
    t_hat = define(
        "t_hat",
        Max(t_hat_high, t_fpr),
        ref="(2.5)",
        symbol=r"\hat{t}",
        summary="Selection threshold of hat",
    )
    kappa_star = define(
        "kappa_star",
        Phi_inv(delta) - Phi_inv(alpha_prime / s),
        ref="(2.6)",
        symbol=r"\kappa^{*}",
        summary="SNR from which hat is valid",
    )
    kappa_phase = define(
        "kappa_phase",
        Phi_inv(delta) + root_two_log(s),
        ref="Remark 1",
        symbol=r"\kappa_{\mathrm{ph}}",
        summary="SNR of the phase transition",
    )
    kappa_phase_lower = define(
        "kappa_phase_lower",
        Phi_inv(delta) + (1 - epsilon) * root_two_log(s),
        hypotheses=epsilon < 1,
        ref="Remark 1",
        symbol=r"\kappa_{\mathrm{ph},<epsilon>}",
        summary="SNR just below the phase transition",
    )
    kappa_hat = define(
        "kappa_hat",
        -Phi_inv((alpha - alpha_prime) / d) - Phi_inv(alpha_prime / s),
        domain=ORDERED,
        ref="(2.9)",
        symbol=r"\hat{\kappa}",
        summary="SNR from which hat has its shorter margin",
    )
    eta_plus = define(
        "eta_plus",
        Phi(t_hat_high),
        ref="Theorem 4",
        symbol=r"\eta^{+}",
        summary="True negative rate of hat at high SNR",
    )

    _high_snr = Max(kappa_star, kappa_hat)
    _spare_level = alpha - alpha_prime - (d - s) * (1 - eta_plus)
    u_hat_low = define(
        "u_hat_low",
        Phi_inv(1 - (alpha - alpha_prime) / d),
        domain=alpha_prime < alpha,
        ref="Theorem 4",
        symbol=r"\hat{u}_{L}",
        summary="Margin of hat at low SNR",
    )
    u_hat_high = define(
        "u_hat_high",
        Phi_inv(1 - _spare_level / s),
        domain=[*ORDERED, _spare_level > 0],
        hypotheses=snr >= _high_snr,
        ref="Theorem 4",
        symbol=r"\hat{u}_{H}",
        summary="Margin of hat at high SNR",
    )
    u_hat = define(
        "u_hat",
        Piecewise((u_hat_low, snr < _high_snr), (u_hat_high, True)),
        domain=ORDERED,
        hypotheses=snr >= kappa_star,
        ref="Theorem 4",
        symbol=r"\hat{u}",
        summary="Margin of hat",
    )
    kappa_epsilon = define(
        "kappa_epsilon",
        Max(
            -Phi_inv((alpha - alpha_prime) / ((1 + epsilon) * d)) - Phi_inv(alpha_prime / s),
            kappa_star,
        ),
        domain=ORDERED,
        ref="(2.11)",
        symbol=r"\hat{\kappa}_{<epsilon>}",
        summary="SNR from which u_hat_bound applies",
    )
    u_hat_bound = define(
        "u_hat_bound",
        Phi_inv(1 - (alpha - alpha_prime) / (s * (1 + epsilon) / epsilon)),
        domain=alpha_prime < alpha,
        ref="(2.12)",
        symbol=r"\hat{u}_{<epsilon>}",
        summary="Bound on the margin of hat, close to the oracle's",
    )
