from proofs_check.proof_setting import (
    BY_BETA,
    FIXED,
    GROWING,
    GROWING_TEXT,
    HALF_FULL,
    NOTATION,
    SPLIT,
    USUAL,
)
from proofs_check.setting import PATHS, PROPORTIONAL
from verisci.audit import Claim, Counterexample, Inequality, Limit, Repair, Result, Slip

CROWDED = ({"s": "n", "d": "2*n - 1"}, {"s": "2*n", "d": "3*n"}, {"s": "n", "d": "n + 2"})

proof = Result(
    "Appendix B.4",
    "Proof of Corollary 5",
    id="proof-b4",
    proves=["corollary-5"],
    statement=r"Signals $\theta$ are in units of $\sigma$, and $k$ is their number. "
    + GROWING_TEXT,
    over=[*GROWING, "theta in [snr, inf)", "k in integers [0, s]"],
    let=BY_BETA,
    at=USUAL,
    formulas=NOTATION,
    slips=[Slip(r"$C_{s,\alpha'-\alpha'}$", r"$C_{s,\alpha'}\,\alpha'$", "B.4, (B.10)")],
    claims=[
        Claim(
            "low-rate",
            r"Below $\bar{\kappa}$ the false positive rate is $1-\delta$.",
            "1 - Phi(t_fpr) == 1 - delta",
            expect="proved",
        ),
        Claim(
            "high-rate",
            r"From $\bar{\kappa}$ on, the false positive rate is at most $1-\delta$ as $d$ and "
            r"$s$ grow.",
            Counterexample(
                r"The threshold depends on $d-s$ alone, which need not grow. With $d = s+1$ the "
                r"rate is {{1 - Phi(t_bar_high) | 5}} for every $s$.",
                "1 - Phi(t_bar_high) > 1 - delta",
                over="d in integers [s + 1, inf)",
                let=SPLIT | {"d": "s + 1", "delta": "0.99"},
            ),
            expect="refuted",
            survives=r"Corollary 5 needs $d-s \to \infty$ for its false positive rate; that "
            r"holds whenever $2s \le d$.",
            repair=Repair(
                r"The rate is at most $\beta/(d-s)$, and so at most $1-\delta$ once "
                r"$d-s \ge \beta/(1-\delta)$.",
                "1 - Phi(t_bar_high) <= beta/(d - s)",
                over="d in integers [s + 1, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "low-miss",
            r"From $\kappa^{**}$ on, a signal falls below $\Phi^{-1}(\delta)$ only if its noise "
            r"is below $-\sqrt{2\log(s/(C_{s,\alpha'}\alpha'))}$.",
            "Phi(t_fpr - theta) <= Phi(t_fpr - snr) <= Phi(-z_signal)",
            given="snr >= kappa_star2",
            expect="proved",
        ),
        Claim(
            "tail",
            r"Lemma 16 gives $1-\Phi(y) \le \varphi(y)/y$, the form that the proof uses.",
            "Phi(-y) <= tail_upper <= tail_simple",
            over="y in (0, inf)",
            ref="Appendix B.4, equation B.8",
            expect="proved",
        ),
        Claim(
            "miss-bound",
            r"In the bound on the chance of a miss, $s$ cancels.",
            "s*tail_simple(z_signal) == sqrt(2/pi) * alpha_prime*C/(2*z_signal)",
            ref="Appendix B.4, equation B.8",
            expect="proved",
        ),
        Claim(
            "miss-limit",
            r"The bound on the chance of a miss tends to $\alpha'$.",
            Limit("s*tail_simple(z_signal)/alpha_prime == 1", let=FIXED, paths=[PROPORTIONAL]),
            ref="Appendix B.4, equation B.8",
            expect="supported",
        ),
        Claim(
            "low-limit",
            r"Below $\bar{\kappa}$ the bound on an overshoot tends to $\alpha-\alpha'$.",
            Limit(
                "d*(1 - Phi(u_bar_low))/beta == 1",
                let=FIXED,
                paths=[PROPORTIONAL],
            ),
            ref="Appendix B.4, equation B.9",
            expect="supported",
        ),
        Claim(
            "high-miss",
            r"From $\bar{\kappa}$ on, the chance of missing a signal has the same bound.",
            "Phi(t_bar_high - theta) <= Phi(-z_signal)",
            given="snr >= kappa_bar",
            ref="Appendix B.4, equation B.10",
            expect="proved",
        ),
        Claim(
            "monotone",
            r"$\log x - \frac{1}{2}\log\log x$ increases, from $x = \sqrt{e}$ on.",
            "log(x) - log(log(x))/2 < log(y) - log(log(y))/2",
            over=["x in [sqrt(e), inf)", "h in (0, inf)"],
            let={"y": "x + h"},
            ref="Appendix B.4, case 1",
            expect="proved",
        ),
        Claim(
            "sparse-threshold",
            r"If $d \ge 2s$, the threshold is at least the margin.",
            "t_bar_high >= u_bar_high",
            over="d in integers [2*s, inf)",
            ref="Appendix B.4, case 1",
            expect="proved",
        ),
        Claim(
            "null-count",
            r"The sum over the nulls equals $(d-s)(1-\Phi(t))$.",
            Counterexample(
                r"At $\theta = 0$ all $d$ means are null, and with $d = 2s$ the sum is twice as "
                r"large for every $s$.",
                "(d - k)*(1 - Phi(t_bar_high)) > (d - s)*(1 - Phi(t_bar_high))",
                let=SPLIT | {"d": "2*s", "k": 0},
            ),
            ref="Appendix B.4, case 1",
            expect="refuted",
            survives=r"The coverage in Corollary 5 stands: each null beyond $d-s$ takes the place "
            "of a signal, and fails no more often than that signal would.",
            repair=Repair(
                r"With $k$ signals and any threshold $t \ge u$, the two sums together are at most "
                "what the proof writes.",
                "k*(1 - Phi(u)) + (d - k)*(1 - Phi(t)) <= s*(1 - Phi(u)) + (d - s)*(1 - Phi(t))",
                over=["u in (-inf, inf)", "t in [u, inf)"],
                expect="proved",
            ),
        ),
        Claim(
            "signal-limit",
            r"$s(1-\Phi(\bar{u}_{\alpha'}))$ and its tail bound tend to $(\alpha-\alpha')/2$.",
            Limit("2*s*(1 - Phi(u_bar_high))/beta == 1", paths=[PROPORTIONAL]),
            Limit("2*s*tail_simple(u_bar_high)/beta == 1", paths=[PROPORTIONAL]),
            let=FIXED,
            ref="Appendix B.4, case 1",
            expect="supported",
        ),
        Claim(
            "null-limit",
            r"$(d-s)(1-\Phi(t))$ tends to $(\alpha-\alpha')/2$.",
            Limit(
                "2*(d - s)*(1 - Phi(t_bar_high))/beta == 1",
                let=FIXED,
                paths=[HALF_FULL, *PATHS[:2]],
            ),
            ref="Appendix B.4, case 1",
            expect="supported",
        ),
        Claim(
            "crowded-threshold",
            r"If $d < 2s$, the threshold is below the margin. This is checked for $d-s \ge 2$, "
            r"and for $d-s = 1$ at the levels of Section 6.",
            Inequality(
                "t_bar_high < u_bar_high",
                over=["s in integers [1, inf)", "i in integers [2, inf)", "j in integers [1, inf)"],
                let={"s": "i + j", "d": "s + i"},
            ),
            Inequality(
                "t_bar_high < u_bar_high",
                over="d in integers [s + 1, inf)",
                let=SPLIT | {"d": "s + 1"},
            ),
            ref="Appendix B.4, case 2",
            expect="proved",
        ),
        Claim(
            "crowded-bound",
            r"The tail bound on $d(1-\Phi(\bar{u}_{\alpha'}))$ has the factor $d/(2s)$.",
            "d*tail_simple(u_bar_high) == "
            "d/(2*s) * sqrt(2/pi) * C(alpha_prime=beta)*beta/(2*u_bar_high)",
            ref="Appendix B.4, case 2",
            expect="proved",
        ),
        Claim(
            "crowded-limit",
            r"If $d < 2s$, the limit of $d(1-\Phi(\bar{u}_{\alpha'}))$ is at most "
            r"$\alpha-\alpha'$.",
            Limit("d*(1 - Phi(u_bar_high))/beta <= 1", let=FIXED, paths=CROWDED),
            at={"d": 199},
            ref="Appendix B.4, case 2",
            expect="supported",
        ),
    ],
)
