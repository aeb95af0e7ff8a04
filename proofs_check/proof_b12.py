from proofs_check.proof_setting import (
    BY_BETA,
    FIXED,
    GROWING,
    GROWING_TEXT,
    LOG_ODDS,
    LOG_ODDS_RANGES,
    USUAL,
)
from proofs_check.setting import PROPORTIONAL
from verisci.audit import Claim, Inequality, Limit, Result, Threshold

FIRST_TERM = "2*(d - A)/A * Phi(-kappa_middle - log(2)/kappa_middle)"
FIRST_BOUND = "2*(d - A)/A * Phi(-sigma/rho*log(2*(d - A)/A) - rho/(2*sigma))"
SHIFT = "sigma/rho*log((d - A)/A)"
SECOND_BOUND = f"Phi({SHIFT} + 3*rho/(2*sigma)) - Phi(-{SHIFT} + rho/(2*sigma))"

proof = Result(
    "Appendix B.12",
    "Proof of Corollary 13",
    id="proof-b12",
    proves=["corollary-13"],
    statement=r"Write $L = \log(d/A_d - 1)$, which tends to infinity, and $p$ for the greatest "
    "chance of non-coverage. " + GROWING_TEXT,
    over=[*GROWING, *LOG_ODDS_RANGES[1:]],
    let=BY_BETA | LOG_ODDS,
    at=USUAL,
    claims=[
        Claim(
            "invert",
            r"Theorem 12 gives a lower bound on the length $m$, whatever the value $g$ of "
            "$g_{TS}$.",
            "m >= rho*(g - p/(A*(1 - p)))",
            over=[
                "A in (0, inf)",
                "rho in (0, inf)",
                "m in (0, inf)",
                "g in [0, inf)",
                "p in [0, 1)",
            ],
            given="p >= (1 - p)*A*(g - m/rho)",
            expect="proved",
        ),
        Claim(
            "inverse-cosh",
            r"$\log y < \cosh^{-1}(y) < \log(2y)$, for the $y > 1$ at which it is used.",
            "log(y) < acosh(y) < log(2*y)",
            over="y in (1, inf)",
            expect="proved",
        ),
        Claim(
            "first-term",
            r"The upper bound on $\cosh^{-1}$ bounds $I_1$ from below.",
            f"2*(d - A)/A * Phi(-D) >= {FIRST_BOUND}",
            expect="proved",
        ),
        Claim(
            "first-value",
            r"At $\rho = a_1$ that bound is $2e^L\Phi(-\sqrt{2L} - \log 2/\sqrt{2L})$.",
            f"{FIRST_BOUND} == {FIRST_TERM}",
            expect="proved",
        ),
        Claim(
            "first-rate",
            r"It is at least $C/\sqrt{2L}$ as $L$ grows; $C = 1/4$ will do from $L = 2$.",
            f"{FIRST_TERM} >= 1/(4*kappa_middle)",
            over="L in [2, inf)",
            expect="proved",
        ),
        Claim(
            "second-term",
            r"The lower bound on $\cosh^{-1}$ bounds $I_2$ from below.",
            f"Phi(rho/sigma + D) - Phi(rho/sigma - D) >= {SECOND_BOUND}",
            expect="proved",
        ),
        Claim(
            "second-value",
            r"At $\rho = a_1$ that bound is $\Phi(2\sqrt{2L}) - \Phi(0)$.",
            f"{SECOND_BOUND} == Phi(2*kappa_middle) - Phi(0)",
            expect="proved",
        ),
        Claim(
            "second-rate",
            r"It is at least $1/2 - C(A_d/(d-A_d))^4$; $C = 1/2$ will do.",
            "Phi(2*kappa_middle) - Phi(0) >= 1/2 - (A/(d - A))^4/2",
            expect="proved",
        ),
        Claim(
            "length",
            r"The mean length is at most twice the margin, in units of $\sigma$.",
            "length_ts <= 2*margin",
            over=["threshold in [0, inf)", "margin in [0, inf)", "theta in (-inf, inf)"],
            expect="proved",
        ),
        Claim(
            "margin-limit-d",
            r"At any SNR the ratio of the margin to $\sqrt{2\log d}$ is at most 1 in the limit.",
            Limit(
                "max(u_bar_ts_low, u_bar_ts_high)/sqrt(2*log(d)) <= 1",
                let=FIXED,
                paths=[PROPORTIONAL, {"s": "n", "d": "n + 2"}],
            ),
            expect="supported",
        ),
        Claim(
            "large-constant",
            r"For $C$ large enough, the SNR of case (2) is at least $\bar{\phi}$, term by term.",
            Inequality(
                "t_bar_ts_high <= sqrt(tail_square(t=d - s))",
                over="j in integers [2, inf)",
                let={"d": "s + j", "C_prime": "h + log(4/(pi*beta^2))"},
            ),
            Inequality(
                "z_signal_ts <= sqrt(tail_square(t=s))",
                over="alpha_prime in (0, 1)",
                let={"C_prime": "h - log(pi*alpha_prime^2)"},
            ),
            over="h in [0, inf)",
            checks=[
                Threshold(
                    "phi_tilde >= phi_bar",
                    "C_prime in [0, inf)",
                    let=USUAL,
                    name="start",
                    effort=None,
                )
            ],
            note=r"At the levels of Section 6, $C \ge$ {{ceil(100*log(4/(pi*beta^2)))/100}} "
            r"serves for all sizes; its own $d$ and $s$ need $C \ge$ {{start}}.",
            expect="proved",
        ),
        Claim(
            "margin-limit-s",
            r"The ratio of the margin (A.10) to $\sqrt{2\log s}$ is at most 1 in the limit.",
            Limit("u_bar_ts_high/sqrt(2*log(s)) <= 1", let=FIXED, paths=[{"s": "n"}]),
            expect="supported",
        ),
    ],
)
