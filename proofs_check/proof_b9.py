from proofs_check.proof_routes import least_miss
from proofs_check.setting import EXAMPLE
from verisci.audit import Agrees, Claim, Inequality, Repair, Result, Threshold

DECAY = "exp(log(log(x))/2 - b*sqrt(log(x)))"
EXPONENT = "-log(x) + log(log(x))/2 - b*sqrt(log(x))"


def best_selector(delta: float, snr: float) -> float:
    """A linear programme over all randomised tests on a grid of cells."""
    return least_miss(delta, snr, -snr)


proof = Result(
    "Appendix B.9",
    "Proof of Theorem 10",
    id="proof-b9",
    proves=["theorem-10"],
    statement=r"Data are in units of $\sigma$. In case (2), $x$ stands for $s/c_s$ and $b$ for "
    r"$c'$.",
    over=[
        "s in integers [1, inf)",
        "c in (0, s)",
        "alpha_prime in (0, 1)",
        "delta in (0, 1)",
        "snr in (0, inf)",
        "x in (2, inf)",
        "b in (0, inf)",
    ],
    at=EXAMPLE,
    claims=[
        Claim(
            "jensen",
            r"The mean of $u_+^k$ and $u_-^k$ is at least the $k$th power of their mean.",
            "(u^k + v^k)/2 >= ((u + v)/2)^k",
            over=["m in [0, 1]", "r in [0, 1]", "k in integers [1, inf)"],
            let={"u": "m*(1 + r)", "v": "m*(1 - r)"},
            note="Here $m$ is their mean, and by symmetry $u_+$ is the larger.",
            expect="proved",
        ),
        Claim(
            "likelihood-ratio",
            "The likelihood ratio of the mixture is a hyperbolic cosine.",
            "(phi(y - snr) + phi(y + snr))/(2*phi(y)) == cosh(snr*y)*exp(-snr^2/2)",
            over="y in (-inf, inf)",
            ref="Appendix B.9, equation B.30",
            expect="proved",
        ),
        Claim(
            "test-size",
            r"The printed $c^*$ gives the test size $1-\delta$.",
            "1 - 2*Phi(-acosh(c_test_ts*exp(snr^2/2))/snr) == delta",
            expect="proved",
        ),
        Claim(
            "test-threshold",
            r"The test then selects where $|X|$ reaches $\Phi^{-1}((1+\delta)/2)$.",
            "acosh(c_test_ts*exp(snr^2/2))/snr == t_fpr_ts",
            expect="proved",
        ),
        Claim(
            "test-miss",
            r"It misses a signal of either sign with chance $\Delta_{TS}$.",
            "(Phi(t - snr) - Phi(-t - snr))/2 + (Phi(t + snr) - Phi(-t + snr))/2 == Delta_ts",
            let={"t": "t_fpr_ts"},
            expect="proved",
        ),
        Claim(
            "neyman-pearson",
            r"No test of size $1-\delta$ misses the mixture less often.",
            Agrees(
                "Delta_ts",
                best_selector,
                tolerance=1e-3,
                cases=6,
                over=["delta in [0.3, 0.99]", "snr in [0.1, 3]"],
            ),
            expect="supported",
        ),
        Claim(
            "weak-signal",
            r"If $a/\sigma \le \Phi^{-1}((1+\delta)/2)$, then $\Delta_{TS} \ge \delta/2$.",
            "Delta_ts >= Phi(t_fpr_ts) - Phi(0) == delta/2",
            given="snr <= t_fpr_ts",
            ref="Appendix B.9, case 1",
            expect="proved",
        ),
        Claim(
            "decreasing",
            r"Beyond that point $\Delta_{TS}$ decreases as the signal grows.",
            "Delta_ts >= Delta_ts(snr=y)",
            over="y in [snr, inf)",
            given="snr >= t_fpr_ts",
            ref="Appendix B.9, case 2",
            expect="proved",
        ),
        Claim(
            "edge-value",
            r"At $\phi_*$ it is $\Phi(c' + \Phi^{-1}(1 - c_s/s)) - (1 - c_s/s)$.",
            "Delta_ts(snr=phi_lower) == Phi(2*t_fpr_ts + Phi_inv(1 - c/s)) - (1 - c/s)",
            given="phi_lower > t_fpr_ts",
            ref="Appendix B.9, equation B.31",
            expect="proved",
        ),
        Claim(
            "edge-bound",
            "Lemma 16 bounds the quantile in it.",
            "Phi(b + Phi_inv(1 - 1/x)) >= Phi(b + quantile_lower(x))",
            ref="Appendix B.9, equation B.31",
            expect="proved",
        ),
        Claim(
            "chernoff",
            r"$\Phi(y) \ge 1 - \exp(-y^2/2)$.",
            "Phi(y) >= 1 - exp(-y^2/2)",
            over="y in (0, inf)",
            ref="Appendix B.9, equation B.32",
            expect="proved",
        ),
        Claim(
            "expand-square",
            r"The square expands as printed for $x$ large enough; $x \ge 300$ will do, with "
            r"$4\sqrt{\pi}$ for the constant.",
            f"exp(-(b + quantile_lower(x))^2/2) <= 4*sqrt(pi)*exp({EXPONENT})",
            over="x in [300, inf)",
            ref="Appendix B.9, equation B.32",
            expect="proved",
        ),
        Claim(
            "factor-out",
            r"The factor $c_s/s$ comes out.",
            f"exp({EXPONENT}) == {DECAY}/x",
            ref="Appendix B.9, equation B.32",
            expect="proved",
        ),
        Claim(
            "half",
            r"The bracket is at least $1/2$ for $x$ large enough, so that "
            r"$\Delta_{TS} \ge c_s/(2s)$; $\log x \ge 4000/b^4$ will do.",
            Inequality(f"1 - 4*sqrt(pi)*{DECAY} >= 1/2", given="log(x) >= 4000/b^4"),
            checks=[
                Threshold(
                    f"1 - 4*sqrt(pi)*{DECAY} >= 1/2",
                    "x in [3, inf)",
                    let={"delta": "0.7", "b": "2*t_fpr_ts"},
                    name="start",
                    effort=None,
                )
            ],
            note=r"At $\delta = 0.7$ it holds from $x =$ {{start}}.",
            expect="proved",
        ),
        Claim(
            "false-positives",
            r"A null is selected with chance at most $1-\delta$.",
            "2*(1 - Phi(t_hat_ts)) <= 2*(1 - Phi(t_fpr_ts)) == 1 - delta",
            expect="proved",
        ),
        Claim(
            "threshold",
            r"Under (A.5) the threshold is $(\Phi^{-1}(\alpha'/(2s)) + a/\sigma)_+$.",
            "t_hat_ts == max(t_hat_ts_high, 0)",
            given="snr >= phi_star",
            expect="proved",
        ),
        Claim(
            "triangle",
            r"A signal is then missed only if $|Z_j| \ge -\Phi^{-1}(\alpha'/(2s))$.",
            "abs(theta) - abs(z) <= abs(theta + z)",
            Inequality(
                "abs(z) >= -Phi_inv(alpha_prime/(2*s))",
                over="h in [0, inf)",
                let={"theta": "snr + h"},
                given="theta - abs(z) <= t_hat_ts_high",
            ),
            over=["theta in (-inf, inf)", "z in (-inf, inf)"],
            expect="proved",
        ),
        Claim(
            "signal-count",
            r"Over the $k$ signals, the chances of $|Z_j| \ge -\Phi^{-1}(\alpha'/(2s))$ add up to "
            r"$\alpha'$.",
            "k*2*(1 - Phi(-Phi_inv(alpha_prime/(2*s)))) == alpha_prime",
            over="k in integers [0, s]",
            at={"k": 50},
            expect="refuted",
            survives=r"Theorem 10 stands: $\theta$ may have fewer than $s$ signals, and that only "
            "lowers the sum.",
            repair=Repair(
                r"They add up to at most $\alpha'$.",
                "k*2*(1 - Phi(-Phi_inv(alpha_prime/(2*s)))) <= alpha_prime",
                expect="proved",
            ),
        ),
    ],
)
