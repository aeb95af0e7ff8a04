from proofs_check.setting import EXAMPLE, RANGES
from verisci.audit import Claim, Inequality, Repair, Result

LOW = ["snr >= phi_star", "snr <= phi_hat"]
HIGH = ["snr >= phi_star", "snr > phi_hat"]
# As r runs over (0, 1), snr takes every value above φ̂, and so all of case (2).
ABOVE_PHI_HAT = {"snr": "-Phi_inv(r*(alpha - alpha_prime)/(2*d)) - Phi_inv(alpha_prime/(2*s))"}

proof = Result(
    "Appendix B.10",
    "Proof of Theorem 11",
    id="proof-b10",
    proves=["theorem-11"],
    statement=r"Here $k$ is the number of signals in $\theta$. A variable $r$ in $(0, 1)$ takes "
    r"$a/\sigma$ through every value above $\hat{\phi}$.",
    over=[*RANGES, "k in integers [0, s]", "r in (0, 1)"],
    at=EXAMPLE,
    claims=[
        Claim(
            "overshoot",
            r"$\theta_j$ lies outside $[\widehat{L}_j, \widehat{U}_j]$ by just as much as $|Z_j|$ "
            r"exceeds $u$.",
            "max(x - u*sigma - theta, theta - x - u*sigma) == sigma*(abs(x - theta)/sigma - u)",
            over=["theta in (-inf, inf)", "x in (-inf, inf)", "u in [0, inf)"],
            note=r"The proof includes $|Z_j| = u$, which has chance 0.",
            expect="proved",
        ),
        Claim(
            "signal-count",
            r"The sum over the support in the bound on $I_1$ equals $2s(1-\Phi(u))$.",
            Inequality(
                "2*k*(1 - Phi(u_hat_ts)) == 2*s*(1 - Phi(u_hat_ts))", given="snr >= phi_star"
            ),
            at={"k": 50, "snr": 5},
            ref="Appendix B.10, equation B.36",
            expect="refuted",
            survives=r"Theorem 11 stands: with fewer than $s$ signals the sum is smaller, so the "
            r"bound on $I_1$ is right.",
            repair=Repair(
                r"The sum is at most $2s(1-\Phi(u))$, for any margin $u$.",
                "2*k*(1 - Phi(u)) <= 2*s*(1 - Phi(u))",
                over="u in [0, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "boundary",
            r"The proof puts $a/\sigma = \hat{\phi}$ in case (1), and the theorem in case (2); the "
            "two margins agree there.",
            "u_hat_ts_high(snr=phi_hat) == u_hat_ts_low",
            expect="proved",
        ),
        Claim(
            "low-threshold",
            "In case (1) the threshold is at most the margin.",
            "t_hat_ts_high <= u_hat_ts_low",
            given=LOW,
            ref="Appendix B.10, case 1",
            expect="proved",
        ),
        Claim(
            "low-null-count",
            r"In case (1), $I_2 \le 2(d-s)(1-\Phi(u))$.",
            Inequality(
                "1 - (2*Phi(u_hat_ts_low) - 1)^(d - k) <= 2*(d - s)*(1 - Phi(u_hat_ts_low))",
                given=LOW,
            ),
            at={"k": 0, "snr": 5},
            ref="Appendix B.10, case 1",
            expect="refuted",
            survives=r"Theorem 11 stands. The step counts $d-s$ nulls where $\theta$ has $d-k$, "
            r"but each extra null is one signal fewer in $I_1$.",
            repair=Repair(
                r"With $k$ terms in $I_1$ and $d-k$ in $I_2$, their bounds add up to "
                r"$\alpha-\alpha'$.",
                "2*k*(1 - Phi(u_hat_ts_low)) + 2*(d - k)*(1 - Phi(u_hat_ts_low)) "
                "== alpha - alpha_prime",
                expect="proved",
            ),
        ),
        Claim(
            "low-total",
            r"In case (1) the bounds add up to $\alpha$.",
            "2*d*(1 - Phi(u_hat_ts_low)) + alpha_prime == alpha",
            ref="Appendix B.10, case 1",
            expect="proved",
        ),
        Claim(
            "high-rate",
            r"In case (2), $\eta > 1 - (\alpha-\alpha')/(2d)$.",
            "eta_ts > 1 - (alpha - alpha_prime)/(2*d)",
            let=ABOVE_PHI_HAT,
            ref="Appendix B.10, case 2",
            expect="proved",
        ),
        Claim(
            "high-level",
            r"Then $\Phi(u) < \eta$.",
            "Phi(u_hat_ts_high) < eta_ts",
            let=ABOVE_PHI_HAT,
            ref="Appendix B.10, case 2",
            expect="proved",
        ),
        Claim(
            "high-threshold",
            "So the threshold is at least the margin.",
            "t_hat_ts_high >= u_hat_ts_high",
            let=ABOVE_PHI_HAT,
            ref="Appendix B.10, case 2",
            expect="proved",
        ),
        Claim(
            "high-null-count",
            r"In case (2), $I_2 \le 2(d-s)(1-\eta)$.",
            Inequality("1 - (2*eta_ts - 1)^(d - k) <= 2*(d - s)*(1 - eta_ts)", given=HIGH),
            at={"k": 0, "snr": 8},
            ref="Appendix B.10, case 2",
            expect="refuted",
            survives=r"Theorem 11 stands: each null beyond $d-s$ takes the place of a signal, "
            "and fails no more often than that signal would.",
            repair=Repair(
                r"With $k$ terms in $I_1$ and $d-k$ in $I_2$, their bounds add up to at most "
                r"$\alpha-\alpha'$.",
                "2*k*(1 - Phi(u_hat_ts_high)) + 2*(d - k)*(1 - eta_ts) <= alpha - alpha_prime",
                let=ABOVE_PHI_HAT,
                expect="proved",
            ),
        ),
        Claim(
            "high-total",
            r"In case (2) the bounds add up to $\alpha$.",
            "2*(d - s)*(1 - eta_ts) + 2*s*(1 - Phi(u_hat_ts_high)) + alpha_prime == alpha",
            let=ABOVE_PHI_HAT,
            ref="Appendix B.10, case 2",
            expect="proved",
        ),
    ],
)
