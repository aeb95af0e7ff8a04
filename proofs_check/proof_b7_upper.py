from proofs_check.proof_routes import mean_shortfall
from proofs_check.proof_setting import BY_BETA, FIXED, GROWING, GROWING_TEXT, HALF_FULL, USUAL
from proofs_check.setting import PATHS, PROPORTIONAL
from verisci.audit import Agrees, Claim, Inequality, Limit, Result, Search, Threshold

RADICANDS = {"N": "tail_square(t=d - s)", "S": "tail_square(t=s)"}

proof = Result(
    "Appendix B.7",
    "Proof of Corollary 8: the upper bounds",
    id="proof-b7.upper",
    proves=["corollary-8"],
    statement=r"Lengths are in units of $\sigma$. A set with threshold $w$ and margin $u$ has "
    r"$\mathbb{E}(\theta - L) = r(w, u, \theta)$, and $y$ stands for $\theta - w$. " + GROWING_TEXT,
    over=[*GROWING, "u in [0, inf)", "w in [u, inf)", "theta in [0, inf)", "y in (0, inf)"],
    let=BY_BETA | RADICANDS,
    at=USUAL,
    claims=[
        Claim(
            "expectation",
            r"$\mathbb{E}(\theta - L)$ splits at the larger of the threshold and the margin, as "
            "in (B.18), (B.20) and (B.22).",
            Agrees(
                "distance",
                mean_shortfall,
                over=["theta in [0.1, 12]", "threshold in [0.1, 6]", "margin in [1, 6]"],
            ),
            expect="supported",
        ),
        Claim(
            "low-threshold",
            r"For $d$ large enough the margin (2.15) exceeds the threshold $\Phi^{-1}(\delta)$: "
            r"the tail beyond it is at most $2\beta/d$, so $d \ge 2\beta/(1-\delta)$ will do.",
            "1 - Phi(u_bar_low) <= 2*beta/d",
            over="d in integers [5, inf)",
            ref="Appendix B.7, equation B.18",
            expect="proved",
        ),
        Claim(
            "low-split",
            "If the threshold is at most the margin, the noise adds at most 1.",
            "distance(threshold=t, margin=u) <= 1 + u*Phi(theta - u) + theta*Phi(u - theta)",
            over="t in (-inf, u]",
            ref="Appendix B.7, equations B.18 and B.22",
            expect="proved",
        ),
        Claim(
            "small-signal",
            r"If $\theta \le u$, that bound is at most $1+u$.",
            "1 + u*Phi(theta - u) + theta*Phi(u - theta) <= 1 + u",
            over="theta in [0, u]",
            expect="proved",
        ),
        Claim(
            "large-signal",
            r"If $\theta > u$, it is at most $1 + u + 1/\sqrt{2\pi}$.",
            "1 + u*Phi(theta - u) + theta*Phi(u - theta) == 1 + u + (theta - u)*Phi(u - theta)",
            "(theta - u)*Phi(u - theta) <= phi(theta - u) <= 1/sqrt(2*pi)",
            over="theta in (u, inf)",
            expect="proved",
        ),
        Claim(
            "low-limit",
            r"With the margin (2.15), that bound is asymptotic to $\sqrt{2\log d}$.",
            Limit(
                "(1 + u_bar_low + 1/sqrt(2*pi))/sqrt(2*log(d)) == 1",
                let=FIXED,
                paths=[PROPORTIONAL],
            ),
            ref="Appendix B.7, equation B.19",
            expect="supported",
        ),
        Claim(
            "high-split",
            "If the threshold is at least the margin, the noise again adds at most 1.",
            "distance(threshold=w, margin=u) <= 1 + u*Phi(theta - w) + theta*Phi(w - theta)",
            ref="Appendix B.7, equation B.20",
            expect="proved",
        ),
        Claim(
            "null",
            r"At $\theta = 0$ that bound is at most $1+u$.",
            "1 + u*Phi(-w) <= 1 + u",
            expect="proved",
        ),
        Claim(
            "signal-above",
            r"$\bar{\kappa}$ exceeds the threshold $w$.",
            "kappa_bar > t_bar_high",
            over="j in integers [2, inf)",
            let={"d": "s + j"},
            expect="proved",
        ),
        Claim(
            "high-tail",
            r"For $\theta > w$, Lemma 16 bounds the loss from not selecting.",
            "1 + u*Phi(theta - w) + theta*Phi(w - theta) <= "
            "1 + u + (theta - u)/(theta - w) * phi(theta - w)",
            over="theta in (w, inf)",
            ref="Appendix B.7, equation B.21",
            expect="proved",
        ),
        Claim(
            "margin-size",
            r"The margin (2.16) is at most $\sqrt{2\log s - \log\log s + C}$; "
            r"$C = -\log(\pi(\alpha-\alpha')^2)$ will do.",
            "u_bar_high <= sqrt(tail_square(t=s, C_prime=-log(pi*beta^2)))",
            expect="proved",
        ),
        Claim(
            "margin-limit-d",
            r"So its ratio to $\sqrt{2\log d}$ is at most 1 in the limit.",
            Limit(
                "(1 + sqrt(S))/sqrt(2*log(d)) <= 1",
                let=FIXED,
                paths=[HALF_FULL, *PATHS[1:]],
            ),
            expect="supported",
        ),
        Claim(
            "ratio",
            r"The ratio in (B.21) is at most $1 + w/z$, for any $z$ up to $\theta - w$, such as "
            r"$\bar{\kappa} - w$.",
            "(theta - u)/(theta - w) == 1 + (w - u)/(theta - w)",
            "1 + (w - u)/(theta - w) <= 1 + (w - u)/z <= 1 + w/z",
            over=["z in (0, inf)", "theta in [w + z, inf)"],
            expect="proved",
        ),
        Claim(
            "threshold-size",
            r"$w \le \sqrt{2\log d}$ for $d$ large enough: it is enough that "
            r"$\log((d-s)/\beta) \ge 1/(\pi\beta^2)$, and then even $w \le \sqrt{2\log(d-s)}$.",
            Inequality(
                "t_bar_high <= sqrt(2*log(d - s))",
                over="j in integers [2, inf)",
                let={"d": "s + j"},
                given="log(j/beta) >= 1/(pi*beta^2)",
            ),
            checks=[
                Threshold(
                    "t_bar_high <= sqrt(2*log(d))",
                    "d in integers [200, inf)",
                    let=FIXED | {"s": 100},
                    name="start",
                    effort=None,
                )
            ],
            note=r"At the levels of Section 6 that takes $d \ge$ {{start}}. The proof needs only "
            "that the ratio is bounded.",
            expect="proved",
        ),
        Claim(
            "high-limit-d",
            r"The ratio of (B.21) to $\sqrt{2\log d}$ is at most $1 + 2/\sqrt{\log s}$ in the end, "
            r"and so $1 + O(1/\sqrt{\log s})$.",
            Limit(
                "sqrt(log(s)) * ((1 + u_bar_high + (1 + t_bar_high/z_signal)/sqrt(2*pi))"
                "/sqrt(2*log(d)) - 1) <= 2",
                let=FIXED,
                paths=[HALF_FULL, *PATHS[1:]],
            ),
            expect="supported",
        ),
        Claim(
            "large-constant",
            r"For $C'$ large enough, $\tilde{\kappa} \ge \bar{\kappa}$, term by term.",
            Inequality(
                "t_bar_high <= sqrt(N)",
                over="j in integers [2, inf)",
                let={"d": "s + j", "C_prime": "h - log(pi*beta^2)"},
            ),
            Inequality(
                "z_signal <= sqrt(S)",
                over="alpha_prime in (0, 1)",
                let={"C_prime": "h - log(4*pi*alpha_prime^2)"},
            ),
            over="h in [0, inf)",
            checks=[
                Threshold(
                    "kappa_tilde >= kappa_bar",
                    "C_prime in [0, inf)",
                    let=USUAL,
                    name="start",
                    effort=None,
                )
            ],
            note=r"At the levels of Section 6, $C' \ge$ {{ceil(-100*log(pi*beta^2))/100}} serves "
            r"for all sizes; its own $d$ and $s$ need $C' \ge$ {{start}}.",
            expect="proved",
        ),
        Claim(
            "margin-limit-s",
            r"The bound on the margin is asymptotic to $\sqrt{2\log s}$.",
            Limit("(1 + sqrt(S))/sqrt(2*log(s)) == 1", let=FIXED, paths=[{"s": "n"}]),
            expect="supported",
        ),
        Claim(
            "gap",
            r"So a signal clears the threshold by the second term of $\tilde{\kappa}$.",
            "theta - w >= max(sqrt(S), xi)",
            over=["w in [0, sqrt(N)]", "theta in [kappa_tilde, inf)"],
            expect="proved",
        ),
        Claim(
            "uniform",
            r"If $y$ is at least $z$ and $x$, the two parts of that term, each factor of the last "
            r"term of (B.21) has a bound free of $\theta$.",
            "1 + (w - u)/y <= 1 + w/z",
            "exp(-y^2/2) <= exp(-max(x^2, z^2)/2)",
            over=["z in (0, y]", "x in [0, y]"],
            expect="proved",
        ),
        Claim(
            "sparse-factor",
            r"If $d-s > s$, then $\exp(-\xi_d^2/2) = \sqrt{\log s/\log(d-s)}$.",
            "exp(-xi^2/2) == sqrt(log(s)/log(d - s))",
            over="d in integers (2*s, inf)",
            expect="proved",
        ),
        Claim(
            "sparse-bound",
            r"If $d-s > s$, the last term of (B.21) is then at most $2/\sqrt{2\pi}$.",
            Search("(1 + sqrt(N)/sqrt(S)) * sqrt(log(s)/log(d - s)) <= 2"),
            over="d in integers (2*s, inf)",
            expect="supported",
        ),
        Claim(
            "crowded-factor",
            r"If $d-s \le s$, the exponential is at most $\exp(-C'/2)\sqrt{\log s}/s$.",
            "exp(-max(xi^2, S)/2) <= exp(-C_prime/2)*sqrt(log(s))/s",
            over="d in integers [s + 2, 2*s]",
            expect="proved",
        ),
        Claim(
            "crowded-limit",
            r"If $d-s \le s$, the last term of (B.21) then tends to 0.",
            Limit(
                "(1 + sqrt(N)/sqrt(S)) * exp(-C_prime/2)*sqrt(log(s))/s == 0",
                let=FIXED,
                paths=[HALF_FULL, {"s": "n", "d": "n + 2"}],
                at={"d": 200},
            ),
            expect="supported",
        ),
        Claim(
            "high-limit-s",
            r"The ratio of (B.21) to $\sqrt{2\log s}$ is at most $1 + 2/\sqrt{\log s}$ in the end, "
            r"and so $1 + O(1/\sqrt{\log s})$.",
            Limit(
                "sqrt(log(s)) * ((1 + u_bar_high + 2/sqrt(2*pi))/sqrt(2*log(s)) - 1) <= 2",
                let=FIXED,
                paths=[{"s": "n"}],
            ),
            expect="supported",
        ),
        Claim(
            "wide-margin",
            r"If the margin exceeds the threshold, the risk is at most the margin, and that is at "
            r"most $\sqrt{2\log s}$ for $s$ large enough.",
            Inequality("distance(threshold=t, margin=u) <= u", over="t in (-inf, u]"),
            Inequality("u_bar_high <= sqrt(2*log(s))", given="log(s/beta) >= 1/(pi*beta^2)"),
            checks=[
                Threshold(
                    "u_bar_high <= sqrt(2*log(s))",
                    "s in integers [5, inf)",
                    let=FIXED,
                    name="start",
                    effort=None,
                )
            ],
            note=r"The last display has no limit sign. At the levels of Section 6 it takes "
            r"$s \ge$ {{start}}, but (3.8) needs it only in the limit.",
            expect="proved",
        ),
    ],
)
