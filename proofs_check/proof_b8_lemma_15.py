from proofs_check.proof_routes import lower_limit, normal_mean
from proofs_check.proof_setting import ADAPTIVE, ADAPTIVE_PATHS, BY_BETA, FIXED, GROWING_TEXT, USUAL
from verisci.audit import (
    Agrees,
    Claim,
    Counterexample,
    Inequality,
    Limit,
    Repair,
    Result,
    Slip,
    Threshold,
)

# The four terms of (B.28), integrated.
MOMENT = "(Phi(y) - y*phi(y)) + u^2*Phi(y) - 2*u*phi(y) + theta^2*Phi(-y)"
FAR_TAIL = "(theta^2 - u^2)*Phi(u - theta)"


def mean_square(theta: float, w: float, u: float) -> float:
    """Quadrature of (θ − L)² against the normal density."""
    return normal_mean(lambda x: (theta - lower_limit(x, w, u)) ** 2, theta, w)


proof = Result(
    "Appendix B.8",
    "Proof of Lemma 15",
    id="proof-b8.lemma-15",
    proves=["lemma-15"],
    statement=r"Lengths are in units of $\sigma$; $u$ is the margin, $w$ the point from which $L$ "
    r"is positive, and $y = \theta - w$. " + GROWING_TEXT,
    over=[*ADAPTIVE, "u in [0, inf)", "w in [u, inf)", "theta in [0, inf)"],
    let=BY_BETA | {"S": "tail_square(t=s)", "y": "theta - w"},
    at=USUAL,
    slips=[
        Slip(
            r"$\exp(-\frac{1}{2}(2\log s - \log\log s + C')^2)$",
            r"$\exp(-\frac{1}{2}(2\log s - \log\log s + C'))$",
            "Proof of Lemma 15",
        )
    ],
    claims=[
        Claim(
            "cases",
            r"The threshold is at least the margin $u_{\alpha', t}$ if $d \ge 2t$, and otherwise "
            "below it.",
            Inequality(
                "t_adaptive >= u_adaptive(s_hat=t)",
                over="t in integers [1, inf)",
                let={"d": "2*t + j"},
            ),
            Inequality("t_adaptive < u_adaptive(s_hat=t)", let={"t": "(d + j + 1)/2"}),
            over=["d in integers [2, inf)", "j in integers [0, inf)"],
            expect="proved",
        ),
        Claim(
            "expansion",
            r"$\mathbb{E}(\theta - L)^2$ is the sum of the four terms printed.",
            Agrees(MOMENT, mean_square, over=["u in [1, 5]", "w in [u, 7]", "theta in [0.1, 12]"]),
            ref="Proof of Lemma 15, equation B.28",
            expect="supported",
        ),
        Claim(
            "moment-bound",
            "The first three terms are at most $1$, $u^2$ and $2u$.",
            f"{MOMENT} <= 1 + u^2 + 2*u + theta^2*Phi(-y)",
            ref="Proof of Lemma 15, equation B.28",
            expect="proved",
        ),
        Claim(
            "unselected",
            "Lemma 16 bounds the last term.",
            "theta^2*Phi(-y) <= theta^2/y * phi(y) <= (2*y^2 + 2*w^2)/y * phi(y)",
            over=["w in [0, inf)", "theta in (w, inf)"],
            expect="proved",
        ),
        Claim(
            "gap",
            r"For $C'$ large enough the threshold is at most the first term of (B), even at its "
            "least, where $d-s = d/2$. So a signal clears it by the second.",
            "t_adaptive <= sqrt(tail_square(t=d/2))",
            over=["d in integers [10, inf)", "h in [0, inf)"],
            let={"C_prime": "h + log(4/(pi*beta^2))"},
            note=r"At the levels of Section 6 it is enough that $C' \ge$ "
            "{{ceil(100*log(4/(pi*beta^2)))/100}}.",
            expect="proved",
        ),
        Claim(
            "threshold-size",
            r"$w^2 \le 2\log d - \log\log d + C'$; $C' = -\log(\pi(\alpha-\alpha')^2)$ will do.",
            "t_adaptive^2 <= tail_square(t=d, C_prime=-log(pi*beta^2))",
            over="d in integers [10, inf)",
            expect="proved",
        ),
        Claim(
            "uniform",
            r"If the gap $y$ is at least $z \ge 1$ and $x$, the two parts of (B)'s second term, "
            r"both parts of the bound are at most their values there.",
            "y*exp(-y^2/2) <= z*exp(-z^2/2)",
            "exp(-y^2/2)/y <= exp(-x^2/2)/z",
            over=["z in [1, inf)", "y in [z, inf)", "x in [0, y]"],
            expect="proved",
        ),
        Claim(
            "display",
            r"The resulting bound on $\theta^2\,\mathbb{P}(X_j \le w)$ holds for large sizes "
            "whether or not its first exponent is squared: at the least signal its second part "
            "alone is enough.",
            Limit(
                "theta^2*Phi(t_adaptive - theta)/(2*phi(xi_bar)*tail_square(t=d)/sqrt(S)) <= 1",
                let=FIXED | {"theta": "kappa_adaptive"},
                paths=ADAPTIVE_PATHS,
            ),
            expect="supported",
        ),
        Claim(
            "first-part",
            "The first part is at most 1.",
            "2/sqrt(2*pi) * sqrt(S)*exp(-S/2) <= 1",
            expect="proved",
        ),
        Claim(
            "second-part",
            r"The second part grows if $\log(d/2)$ replaces $\log(d-s)$, and is bounded, since "
            "each of its two ratios is.",
            "1/log(d - s) <= 1/log(d/2)",
            "sqrt(log(s))/sqrt(S) <= 1",
            Inequality("tail_square(t=d)/log(d/2) <= 3 + C_prime", over="d in integers [10, inf)"),
            expect="proved",
        ),
        Claim(
            "log-rate",
            r"The bounds of both cases are $O(\log t)$.",
            Limit("(1 + u^2 + 2*u)/log(t) == 2", paths=[{"t": "n"}]),
            Limit("(1 + 5*u^2 + 2*u)/log(t) == 10", paths=[{"t": "n"}]),
            let=FIXED | {"u": "u_adaptive(s_hat=t)"},
            at={"t": 128},
            ref="Proof of Lemma 15, equation B.29",
            expect="supported",
        ),
        Claim(
            "wide-bound",
            r"If $d < 2t$, so that $w = u$, the terms are bounded in the same way.",
            f"{MOMENT} <= 1 + u^2*Phi(y) + 2*u + theta^2*Phi(-y)",
            let={"w": "u"},
            expect="proved",
        ),
        Claim(
            "small-signal",
            r"If $\theta \le 2u$, that is at most $1 + 5u^2 + 2u$.",
            "1 + u^2*Phi(theta - u) + 2*u + theta^2*Phi(u - theta) <= 1 + 5*u^2 + 2*u",
            over="theta in [0, 2*u]",
            expect="proved",
        ),
        Claim(
            "large-signal",
            r"If $\theta > 2u$, then $\theta - u > \theta/2$, and the bound is "
            r"$(1+u)^2 + (\theta^2 - u^2)(1-\Phi(\theta - u))$.",
            "theta - u > theta/2",
            f"1 + u^2*Phi(theta - u) + 2*u + theta^2*Phi(u - theta) == (1 + u)^2 + {FAR_TAIL}",
            over="theta in (2*u, inf)",
            expect="proved",
        ),
        Claim(
            "far-tail",
            r"For $\theta > 2u$, "
            r"$(\theta^2 - u^2)(1-\Phi(\theta - u)) \le \theta\,\varphi(\theta/2)$ as the sizes "
            "grow.",
            Counterexample(
                r"Lemma 16 gives the factor $\theta + u$, which is nearly $3\theta/2$. Just above "
                r"$\theta = 2u$ the step fails for every $u \ge 3$, so at all large sizes; and (B) "
                r"allows such a signal when $s$ is small beside $d$.",
                Inequality("Phi(-y) > tail_lower", over="y in (0, inf)"),
                "(theta^2 - u^2)*tail_lower(theta - u) > theta*phi(theta/2)",
                over="u in [3, inf)",
                let={"theta": "2*u + 1/(4*u)"},
            ),
            expect="refuted",
            survives="Lemma 15 stands, as the term is bounded all the same.",
            repair=Repair(
                r"The term is at most $\frac{3}{2}\theta\,\varphi(\theta/2)$.",
                f"{FAR_TAIL} <= 3/2*theta*phi(theta/2)",
                over=["y in (0, inf)", "r in [0, 1)"],
                let={"u": "r*y", "theta": "u + y"},
                expect="proved",
            ),
        ),
        Claim(
            "far-constant",
            r"As the sizes grow, so does $\theta$, and $\theta\exp(-\theta^2/8) \le 1$.",
            Threshold("theta*exp(-theta^2/8) <= 1", "theta in [2, inf)", effort="standard"),
            expect="proved",
        ),
    ],
)
