from proofs_check.proof_setting import (
    BY_BETA,
    FIXED,
    GROWING,
    GROWING_TEXT,
    LOG_ODDS,
    LOG_ODDS_PATHS,
    LOG_ODDS_RANGES,
    SPLIT,
    USUAL,
)
from verisci.audit import Claim, Counterexample, Inequality, Limit, Repair, Result

INVERTED = "m >= rho*(g - p/(A*(1 - p))) - R"

proof = Result(
    "Appendix B.7",
    "Proof of Corollary 8: the lower bounds",
    id="proof-b7.lower",
    proves=["corollary-8"],
    statement=r"Here $p$ is the greatest chance of non-coverage. The first steps hold whatever the "
    "values of $g$ and $R$. " + GROWING_TEXT,
    over=[
        *GROWING,
        "A in (0, inf)",
        "rho in (0, inf)",
        "sigma in (0, inf)",
        "m in (0, inf)",
        "g in [0, inf)",
        "R in [0, inf)",
    ],
    let=BY_BETA,
    at=USUAL,
    claims=[
        Claim(
            "no-excess",
            r"If $g - (m+R)/\rho \le 0$, then $m \ge \rho g - R$.",
            "m >= rho*g - R",
            given="g - (m + R)/rho <= 0",
            ref="Appendix B.7, equation B.16",
            expect="proved",
        ),
        Claim(
            "invert",
            r"Otherwise the two bounds of Theorem 6's proof give a lower bound on $m$.",
            INVERTED,
            over=["p in [0, 1)", "t in [1 - p, 1]"],
            given=["g - (m + R)/rho > 0", "p >= t*A*(g - (m + R)/rho)"],
            ref="Appendix B.7, equation B.17",
            expect="proved",
        ),
        Claim(
            "combine",
            "The first bound on $m$, (B.16), implies the second, (B.17).",
            INVERTED,
            over="p in [0, 1)",
            given="m >= rho*g - R",
            expect="proved",
        ),
        Claim(
            "odds",
            r"The odds of non-coverage are at most $\alpha/(1-\alpha)$.",
            "p/(1 - p) <= alpha/(1 - alpha)",
            over="p in [0, alpha]",
            expect="proved",
        ),
        Claim(
            "half",
            r"The lower bound on $m/a_1$ tends to $1/2$. Here $L = \log(d/A_d - 1)$.",
            Limit(
                "g_lower - alpha/(A*(1 - alpha)) - A/((d - A)*4*sqrt(pi*L)) == 1/2",
                over=LOG_ODDS_RANGES,
                let=FIXED | LOG_ODDS,
                paths=LOG_ODDS_PATHS[:2],
                at={"L": "log(99)"},
            ),
            expect="supported",
        ),
        Claim(
            "rate",
            r"(3.5) follows from the bound on $m/a_1$: that is, $a_1 \sim \sigma\sqrt{2\log d}$ "
            "for the corollary's sequence $A_d$.",
            Counterexample(
                r"The corollary allows $A_d$ to be a power of $d$. With $A_d = s$ and $d = s^4$ "
                r"its condition on $a/\sigma$ can be met, and the ratio stays below $\sqrt{3}/2$.",
                "kappa_star2 <= kappa_middle",
                "kappa_middle/sqrt(2*log(d)) <= sqrt(3)/2",
                let=SPLIT | {"delta": "0.7", "d": "s^4", "A": "s"},
            ),
            expect="refuted",
            survives=r"(3.5) stands. The condition on $a/\sigma$ only loosens as $A_d$ falls, so "
            r"the proof may first replace $A_d$ by $A_d \wedge \log d$. The same goes for (A.11).",
            repair=Repair(
                r"A smaller $A_d$ gives a larger $a_1$, and if $A_d \le \log d$ then "
                r"$a_1/(\sigma\sqrt{2\log d})$ tends to 1: its square lies between "
                r"$1 - \log(2\log d)/\log d$ and 1.",
                Inequality(
                    "kappa_middle(A=r*A) >= kappa_middle", over=["A in (0, d/2]", "r in (0, 1]"]
                ),
                Inequality(
                    "1 - log(2*log(d))/log(d) <= kappa_middle^2/(2*log(d)) <= 1",
                    over="r in [0, 1]",
                    let={"A": "log(d)^r"},
                ),
                over="d in integers [3, inf)",
                expect="proved",
            ),
        ),
        Claim(
            "high-snr",
            r"In case (2), $a/\sigma \ge \sqrt{2\log d + C}$ for some $C > 0$; $C = 1$ will do.",
            "kappa_tilde >= phi_tilde",
            "phi_tilde >= sqrt(2*log(d) + 1)",
            over="j in integers [2, inf)",
            let={"d": "s + j"},
            expect="proved",
        ),
    ],
)
