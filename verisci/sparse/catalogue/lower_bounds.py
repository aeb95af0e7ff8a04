"""The minimax lower bounds of Section 3 and Appendices A and C, and the tests behind them."""

from sympy import S, acosh, cosh, evaluate, exp, log, pi, sqrt

from verisci.sparse.catalogue.asymptotic import null_term, signal_term, tilde_domain
from verisci.sparse.catalogue.notation import (
    A,
    B,
    V,
    W,
    alpha,
    d,
    define,
    delta,
    m,
    positive_part,
    rho,
    root_two_log,
    s,
    sigma,
    snr,
)
from verisci.sparse.catalogue.two_sided import t_fpr_ts
from verisci.symbolic.sympy_functions import Phi, Phi_inv

with evaluate(False):
    _centre, _shift = -rho / (2 * sigma), sigma / rho * log(d / A - 1)
    g = define(
        "g",
        (d - A) / A * Phi(_centre - _shift) + Phi(_centre + _shift),
        domain=d > A,
        ref="Theorem 6",
        symbol="g(<d>, <A>, <rho>)",
        summary="Least weighted error of a test of 0 against ρ",
    )
    _root = sqrt(1 + 4 * (sigma / rho) ** 2)
    R = define(
        "R",
        sqrt(1 / (2 * pi)) * sigma * exp(-((rho / sigma) ** 2) / 2) * ((_root - 1) / (_root + 1)),
        ref="Theorem 6",
        symbol="R",
        summary="Bound on the mean overshoot of a lower limit past 2ρ",
    )
    _odds = A * positive_part(g - (m + R) / rho)
    G = define(
        "G",
        _odds / (1 + _odds),
        domain=d > A,
        ref="Theorem 6",
        symbol="G(<d>, <A>, <rho>, <m>)",
        summary="Lower bound on non-coverage at risk m",
    )

    # The argument of cosh⁻¹ is at least 1.
    _real_D = [d > A, rho**2 / (2 * sigma**2) >= log(A / (d - A))]
    D = define(
        "D",
        sigma / rho * acosh((d - A) / A * exp(rho**2 / (2 * sigma**2))),
        domain=_real_D,
        ref="Theorem 12",
        symbol="D",
        summary="Threshold of the best test of 0 against ±ρ",
    )
    g_ts = define(
        "g_ts",
        2 * (d - A) / A * Phi(-D) + Phi(rho / sigma + D) - Phi(rho / sigma - D),
        domain=_real_D,
        ref="Theorem 12",
        symbol="g_{TS}(<d>, <A>, <rho>)",
        summary="Least weighted error of a test of 0 against ±ρ",
    )
    _odds_ts = A * positive_part(g_ts - m / rho)
    G_ts = define(
        "G_ts",
        _odds_ts / (1 + _odds_ts),
        domain=_real_D,
        ref="Theorem 12",
        symbol="G_{TS}(<d>, <A>, <rho>, <m>)",
        summary="Lower bound on non-coverage at length m",
    )

    kappa_middle = define(
        "kappa_middle",
        root_two_log(d / A - 1),
        domain=d >= 2 * A,
        ref="Corollary 7",
        symbol=r"\kappa_{1}(<d>, <A>)",
        summary="SNR up to which the risk has order √(log d)",
    )
    m_star = define(
        "m_star",
        sigma * (S.Half - W / A) * kappa_middle
        + sqrt(2) * sigma / (4 * sqrt(pi)) * (1 - A / (d - A)),
        domain=d >= 2 * A,
        hypotheses=2 * W <= A,
        ref="Corollary 7 (2)",
        symbol="m^{*}",
        summary="Risk too small for coverage at low SNR",
    )
    m_star2 = define(
        "m_star2",
        m_star.at(d=s, A=B, W=V),
        domain=s >= 2 * B,
        hypotheses=2 * V <= B,
        ref="Corollary 7 (3)",
        symbol="m^{**}",
        summary="Risk too small for coverage at high SNR",
    )
    g_lower = define(
        "g_lower",
        S.Half + 1 / (2 * sqrt(pi) * sqrt(log(d / A - 1) + 2)),
        domain=d >= 2 * A,
        ref="(B.15)",
        symbol=r"\underline{g}(<d>, <A>)",
        summary="Lower bound on g at ρ = σ·kappa_middle",
    )
    risk_rate_low = define(
        "risk_rate_low",
        sigma * root_two_log(d) / 2,
        ref="(3.5), Proposition 17",
        symbol=r"r_{<d>}",
        summary="Asymptotic lower bound on the risk at low SNR",
    )
    risk_rate_high = define(
        "risk_rate_high",
        risk_rate_low.at(d=s),
        ref="(3.7)",
        symbol=r"r_{H}",
        summary="Asymptotic lower bound on the risk at high SNR",
    )

    W_hamming = define(
        "W_hamming",
        4 * log(s) + 2 * sqrt(null_term * signal_term),
        domain=tilde_domain,
        ref="Remark 4",
        symbol="W",
        summary="Excess SNR² in the bound on the Hamming loss",
    )
    _hamming_square = 2 * log(d - s) - 2 * log(s) + W_hamming
    Delta_hamming = define(
        "Delta_hamming",
        W_hamming / (2 * sqrt(_hamming_square)),
        domain=tilde_domain,
        ref="Remark 4",
        symbol=r"\Delta_{H}",
        summary="Normal deviate in the bound on the Hamming loss",
    )
    hamming_bound = define(
        "hamming_bound",
        s * Phi(-Delta_hamming),
        domain=tilde_domain,
        ref="Remark 4",
        symbol="b_{H}",
        summary="Lower bound on the expected Hamming loss",
    )

    c_test = define(
        "c_test",
        exp(snr * Phi_inv(delta) - snr**2 / 2),
        ref="Appendix B.1",
        symbol="c",
        summary="Critical likelihood ratio of the best selector",
    )
    c_test_ts = define(
        "c_test_ts",
        exp(-(snr**2) / 2) * cosh(snr * t_fpr_ts),
        ref="(B.30)",
        symbol="c^{*}",
        summary="Critical likelihood ratio of the best two-sided selector",
    )
    x_test = define(
        "x_test",
        rho / 2 + sigma**2 / rho * log((d - A) / A),
        domain=d > A,
        ref="Appendix B.5",
        symbol=r"x_{\mathrm{opt}}",
        summary="Threshold of the best test of 0 against ρ",
    )

    _below_half = 2 * alpha < 1
    eta_alpha = define(
        "eta_alpha",
        1 - 2 * alpha,
        hypotheses=_below_half,
        ref="Theorem 20",
        symbol=r"\eta",
        summary="Distance between priors that Le Cam's method allows",
    )
    kappa_le_cam = define(
        "kappa_le_cam",
        sqrt(log(d * eta_alpha**2 + 1)),
        hypotheses=_below_half,
        ref="Theorem 20",
        symbol=r"\kappa_{\mathrm{LC}}(<d>)",
        summary="SNR that parts the two cases of Theorem 20",
    )
    risk_bound_low = define(
        "risk_bound_low",
        (S.Half - alpha) * sigma * kappa_le_cam,
        hypotheses=_below_half,
        ref="(C2)",
        symbol=r"b_{\mathrm{LC}}(<d>)",
        summary="Stated bound on the risk of non-separable sets at low SNR",
    )
    risk_bound_high = define(
        "risk_bound_high",
        risk_bound_low.at(d=s),
        hypotheses=_below_half,
        ref="(C3)",
        symbol=r"b_{\mathrm{LC},H}",
        summary="Stated bound on the risk of non-separable sets at high SNR",
    )
    likelihood_moment = define(
        "likelihood_moment",
        1 + (exp(rho**2 / sigma**2) - 1) / d,
        ref="Lemma 21",
        symbol=r"\mathbb{E}_{0}(L_{\pi}^{2})",
        summary="Second moment of the likelihood ratio; ρ is the lemma's κ",
    )
    risk_rate_hat = define(
        "risk_rate_hat",
        sigma * snr / s,
        ref="Proposition 19",
        symbol=r"\hat{r}",
        summary="Order of the risk of hat at very high SNR, where snr is C_d·√(log d)",
    )
