from proofs_check.proof_setting import (
    ADAPTIVE,
    BY_BETA,
    FIXED,
    GROWING_TEXT,
    NOTATION,
    SPLIT,
    TAIL,
    USUAL,
)
from proofs_check.setting import PROPORTIONAL
from verisci.audit import Claim, Counterexample, Inequality, Limit, Repair, Result

WIDENED = "2*log(2*d) - log(log(d)) + C_prime/2"

proof = Result(
    "Appendix B.8",
    "Proof of Theorem 9: coverage",
    id="proof-b8.coverage",
    proves=["theorem-9"],
    statement=r"Here $k$ is the number of signals in $\theta$, and $t^{ad}$ is the proof's $\eta$. "
    + GROWING_TEXT,
    over=[*ADAPTIVE, "k in integers [0, s]"],
    let=BY_BETA | {"S": "tail_square(t=s)"},
    at=USUAL,
    formulas=NOTATION,
    claims=[
        Claim(
            "false-positives",
            r"The false positive rate is at most $1-\delta$ for $d$ large enough: it is at most "
            r"$\beta/d$.",
            "1 - Phi(t_adaptive) <= beta/d",
            over="d in integers [10, inf)",
            expect="proved",
        ),
        Claim(
            "halve",
            r"As $2s \le d$, the first term of (B) is at least its value at $d/2$.",
            "tail_square(t=d - s) >= tail_square(t=d/2)",
            expect="proved",
        ),
        Claim(
            "widen",
            r"For $C'$ large enough, half of it pays for passing from $d/2$ to $2d$; "
            r"$C' \ge 8\log 2$ will do.",
            f"tail_square(t=d/2) >= {WIDENED}",
            over=["d in integers [10, inf)", "h in [0, inf)"],
            let={"C_prime": "8*log(2) + h"},
            expect="proved",
        ),
        Claim(
            "threshold",
            r"For $C'$ large enough, the threshold is at most "
            r"$\sqrt{2\log(2d) - \log\log d + C'/2}$.",
            f"t_adaptive <= sqrt({WIDENED})",
            over=["d in integers [10, inf)", "h in [0, inf)"],
            let={"C_prime": "h - 2*log(4*pi*beta^2)"},
            ref="Appendix B.8, equation B.23",
            note=r"At the levels of Section 6 it is enough that $C' \ge$ "
            "{{ceil(-200*log(4*pi*beta^2))/100}}.",
            expect="proved",
        ),
        Claim(
            "miss",
            r"For $C'$ large enough, some signal is missed with chance at most $\alpha'$: the "
            r"chance is at most $\varphi(\sqrt{C'})$.",
            TAIL,
            "s*tail_simple(sqrt(S)) <= phi(sqrt(C_prime))",
            ref="Appendix B.8, equation B.23",
            note=r"At the levels of Section 6 it is enough that $C' \ge$ "
            "{{ceil(-100*log(2*pi*alpha_prime^2))/100}}.",
            expect="proved",
        ),
        Claim(
            "rounding",
            r"$\hat{s}$ exceeds the number selected, and is at most twice that number.",
            "size < s_rounded <= 2*size",
            over="size in integers [1, inf)",
            expect="proved",
        ),
        Claim(
            "outside",
            r"By Lemma 14, the event $s/2 \le \hat{s} \le 4s$ fails with a chance that vanishes, "
            r"uniformly over $\Theta^+(s, a)$.",
            Counterexample(
                r"At $\theta = 0$ nothing at all is selected with chance at least "
                r"$1 - d(1-\Phi(t^{ad}))$, which is at least $1-(\alpha-\alpha')$ for every $d$.",
                Inequality("d*(1 - Phi(t_adaptive)) <= beta", over="d in integers [10, inf)"),
                let=SPLIT | {"k": 0},
            ),
            ref="Appendix B.8, equation B.24",
            expect="refuted",
            survives=r"Theorem 9 stands. When no signal is missed, $\hat{s}$ exceeds the true "
            "number of signals, and that is all the margin needs.",
            repair=Repair(
                r"For any $\hat{s} \ge k$, the margin leaves the $k$ signals a chance of at most "
                r"$(\alpha-\alpha')/2$ in all, without Lemma 14.",
                "s_hat*(1 - Phi(u_adaptive)) <= beta/2",
                over="s_hat in integers [1, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "margin-monotone",
            r"The margin increases with $\hat{s}$.",
            "u_adaptive <= u_adaptive(s_hat=s_hat + j/2)",
            over=["n in integers [2, inf)", "j in integers [0, inf)"],
            let={"s_hat": "n/2"},
            ref="Appendix B.8, equations B.25 and B.27",
            expect="proved",
        ),
        Claim(
            "half-margin",
            r"At $\hat{s} = s/2$ it is the margin (2.16).",
            "u_adaptive(s_hat=s/2) == u_bar_high",
            ref="Appendix B.8, equation B.25",
            expect="proved",
        ),
        Claim(
            "null-count",
            r"The sum over the nulls equals $(d-s)(1-\Phi(\eta))$.",
            Counterexample(
                r"At $\theta = 0$ all $d$ means are null, and with $d = 2s$ the sum is twice as "
                r"large for every $s$.",
                "(d - k)*(1 - Phi(t_adaptive)) > (d - s)*(1 - Phi(t_adaptive))",
                let=SPLIT | {"d": "2*s", "k": 0},
            ),
            ref="Appendix B.8, equation B.25",
            expect="refuted",
            survives=r"Theorem 9 stands, since the threshold is set for $d$ nulls.",
            repair=Repair(
                r"The sum is at most $d(1-\Phi(\eta))$.",
                "(d - k)*(1 - Phi(eta)) <= d*(1 - Phi(eta))",
                over="eta in (-inf, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "signal-term",
            r"The first term of (B.25), $s(1-\Phi(u_{\alpha', s/2}))$, is at most "
            r"$(\alpha-\alpha')/2$ for $s$ large enough.",
            Counterexample(
                r"It tends to $(\alpha-\alpha')/2$ from above, and exceeds it for every $s$. At "
                r"$s = 100$ it is {{s*(1 - Phi(u_bar_high))}}.",
                "s*(1 - Phi(u_bar_high)) > beta/2",
                let=SPLIT,
            ),
            expect="refuted",
            survives="Theorem 9 stands: it claims coverage only in the limit.",
            repair=Repair(
                r"The term tends to $(\alpha-\alpha')/2$.",
                Limit("2*s*(1 - Phi(u_bar_high))/beta == 1", let=FIXED, paths=[{"s": "n"}]),
                expect="supported",
            ),
        ),
        Claim(
            "null-term",
            r"The second term of (B.25), $(d-s)(1-\Phi(\eta))$, is at most $(\alpha-\alpha')/2$ "
            "for $s$ and $d$ large enough.",
            Counterexample(
                r"If $s/d$ vanishes quickly, this term too tends to $(\alpha-\alpha')/2$ from "
                r"above. With $d = s^2$ it exceeds it for every $s \ge 100$.",
                "(d - s)*(1 - Phi(t_adaptive)) > beta/2",
                over="s in integers [100, inf)",
                let=SPLIT | {"d": "s^2"},
            ),
            expect="refuted",
            survives="Theorem 9 stands: it claims coverage only in the limit.",
            repair=Repair(
                r"Even with $d$ nulls, the term tends to $(\alpha-\alpha')/2$.",
                Limit("2*d*(1 - Phi(t_adaptive))/beta == 1", let=FIXED, paths=[PROPORTIONAL]),
                expect="supported",
            ),
        ),
    ],
)
