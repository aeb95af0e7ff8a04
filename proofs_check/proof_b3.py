import numpy as np

import verisci
from proofs_check.setting import EXAMPLE, RANGES
from verisci.audit import Claim, Inequality, Repair, Result, Slip, Trial

LOW = ["snr >= kappa_star", "snr < kappa_hat"]
HIGH = ["snr >= kappa_star", "snr >= kappa_hat"]
# As r runs over (0, 1], snr takes every value from κ̂ on, and so all of R_H.
FROM_KAPPA_HAT = {"snr": "-Phi_inv(r*(alpha - alpha_prime)/d) - Phi_inv(alpha_prime/s)"}


def three_ways_to_fail(rng: np.random.Generator, snr: float) -> None:
    """Fit the set to drawn data, with noise inflated so that each kind of failure occurs."""
    theta = np.where(np.arange(20) < 5, snr + rng.exponential(size=20), 0)
    fit = verisci.confidence_set(rng.normal(theta, 1.5, (200, 20)), "hat", s=5, snr=snr)
    missed = ((theta > 0) & ~fit.selected).any(axis=1)
    overshot = (fit.selected & (theta < fit.lower)).any(axis=1)
    assert np.array_equal(~fit.contains(theta), missed | overshot)


proof = Result(
    "Appendix B.3",
    "Proof of Theorem 4",
    id="proof-b3",
    proves=["theorem-4"],
    statement=r"Here $k$ is the number of signals in $\theta$. A variable $r$ in $(0, 1]$ takes "
    r"$a/\sigma$ through every value from $\widehat{\kappa}$ on.",
    over=[*RANGES, "k in integers [0, s]", "p in [0, 1]", "r in (0, 1]"],
    at=EXAMPLE,
    slips=[
        Slip(r"$\bar{M}_{\alpha'}$", r"$\widehat{M}_{\alpha'}$", "B.3, cases (1) and (2)"),
        Slip(
            r"$I_2 \le (d-s)(1-\eta^+) + s(1-\Phi(u)) + \alpha' = \alpha$",
            r"$I_2 \le (d-s)(1-\eta^+)$",
            "B.3, case (2)",
        ),
    ],
    claims=[
        Claim(
            "events",
            r"The set fails only if a signal is missed or a selected $\widehat{L}_j$ exceeds "
            r"$\theta_j$.",
            Trial(three_ways_to_fail, cases=4, over="snr in [4, 9]"),
            ref="Appendix B.3, equation B.4",
            expect="supported",
        ),
        Claim(
            "overshoot",
            r"$\theta_j < \max(X_j - u\sigma, 0)$ implies $Z_j > u$.",
            "(x - theta)/sigma > u",
            over=["theta in [0, inf)", "x in (-inf, inf)", "u in (-inf, inf)"],
            given="theta < max(x - u*sigma, 0)",
            expect="proved",
        ),
        Claim(
            "signal-count",
            r"The sum over the support in the bound on $I_1$ equals $s(1-\Phi(u))$.",
            Inequality("k*(1 - Phi(u_hat)) == s*(1 - Phi(u_hat))", given="snr >= kappa_star"),
            at={"k": 50, "snr": 5},
            ref="Appendix B.3, equation B.7",
            expect="refuted",
            survives=r"Theorem 4 stands: with fewer than $s$ signals the sum is smaller, so the "
            r"bound on $I_1$ is right.",
            repair=Repair(
                r"The sum is at most $s(1-\Phi(u))$, for any margin $u$.",
                "k*(1 - Phi(u)) <= s*(1 - Phi(u))",
                over="u in (-inf, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "union-bound",
            r"If each of $n$ nulls fails with chance $p$, then $I_2 \le np$.",
            "1 - (1 - p)^n <= n*p",
            over="n in integers [1, inf)",
            expect="proved",
        ),
        Claim(
            "low-threshold",
            r"In $R_L$ the threshold is at most the margin.",
            "t_hat_high <= u_hat_low",
            given=LOW,
            ref="Appendix B.3, case 1",
            expect="proved",
        ),
        Claim(
            "low-null-count",
            r"In $R_L$, $I_2 \le (d-s)(1-\Phi(u))$.",
            Inequality("1 - Phi(u_hat_low)^(d - k) <= (d - s)*(1 - Phi(u_hat_low))", given=LOW),
            at={"k": 0, "snr": 5},
            ref="Appendix B.3, case 1",
            expect="refuted",
            survives=r"Theorem 4 stands. The step counts $d-s$ nulls where $\theta$ has $d-k$, "
            r"but each extra null is one signal fewer in $I_1$.",
            repair=Repair(
                r"With $k$ terms in $I_1$ and $d-k$ in $I_2$, their bounds add up to "
                r"$\alpha-\alpha'$.",
                "k*(1 - Phi(u_hat_low)) + (d - k)*(1 - Phi(u_hat_low)) == alpha - alpha_prime",
                expect="proved",
            ),
        ),
        Claim(
            "low-total",
            r"In $R_L$ the bounds add up to $\alpha$.",
            "d*(1 - Phi(u_hat_low)) + alpha_prime == alpha",
            ref="Appendix B.3, case 1",
            expect="proved",
        ),
        Claim(
            "high-level",
            r"In $R_H$ the nulls leave part of $\alpha-\alpha'$ unspent, so the margin has a "
            "value.",
            "0 < (alpha - alpha_prime - (d - s)*(1 - eta_plus))/s < 1",
            let=FROM_KAPPA_HAT,
            ref="Appendix B.3, case 2",
            expect="proved",
        ),
        Claim(
            "high-threshold",
            r"In $R_H$ the threshold exceeds the margin.",
            Inequality("t_hat_high > u_hat_high", given=HIGH),
            at={"snr": "kappa_hat"},
            ref="Appendix B.3, case 2",
            expect="refuted",
            survives=r"Theorem 4 stands: at $a/\sigma = \widehat{\kappa}$ both sides are "
            r"{{u_hat_high}}, and the proof needs only $\ge$.",
            repair=Repair(
                "The threshold is at least the margin.",
                "t_hat_high >= u_hat_high",
                let=FROM_KAPPA_HAT,
                expect="proved",
            ),
        ),
        Claim(
            "high-null-count",
            r"In $R_H$, $I_2 \le (d-s)(1-\eta^+)$.",
            Inequality("1 - eta_plus^(d - k) <= (d - s)*(1 - eta_plus)", given=HIGH),
            at={"k": 0, "snr": 8},
            ref="Appendix B.3, case 2",
            expect="refuted",
            survives=r"Theorem 4 stands: each null beyond $d-s$ takes the place of a signal, "
            "and fails no more often than that signal would.",
            repair=Repair(
                r"With $k$ terms in $I_1$ and $d-k$ in $I_2$, their bounds add up to at most "
                r"$\alpha-\alpha'$.",
                "k*(1 - Phi(u_hat_high)) + (d - k)*(1 - eta_plus) <= alpha - alpha_prime",
                let=FROM_KAPPA_HAT,
                expect="proved",
            ),
        ),
        Claim(
            "high-total",
            r"In $R_H$ the bounds add up to $\alpha$.",
            "(d - s)*(1 - eta_plus) + s*(1 - Phi(u_hat_high)) + alpha_prime == alpha",
            let=FROM_KAPPA_HAT,
            ref="Appendix B.3, case 2",
            expect="proved",
        ),
    ],
)
