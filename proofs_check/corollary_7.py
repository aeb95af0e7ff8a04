from proofs_check.setting import EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Limit, Result

corollary = Result(
    "Corollary 7",
    "The trade-off in the limit",
    statement="Each case is followed through the term of Theorem 6 that gives it.",
    over=RANGES,
    let=LEVELS,
    at=EXAMPLE,
    claims=[
        Claim(
            "weak-signal",
            r"At $a/\sigma \le \kappa_*$, non-coverage tends to 1 whatever the risk.",
            Limit("support_bound(snr=kappa_lower(c=log(s))) == 1", paths=PATHS[:1]),
            ref="Corollary 7 (1)",
            expect="supported",
        ),
        Claim(
            "low-snr",
            r"Up to $a/\sigma = \sqrt{2\log(d/A_d - 1)}$, non-coverage tends to 1 if $m \le m^*$.",
            Limit(
                "G(rho=sigma*kappa_middle, m=m_star) == 1",
                paths=[
                    PATHS[0] | {"A": "ceil(4*log(s))", "W": "sqrt(A)"},
                    PATHS[1] | {"A": "s", "W": "log(A)"},
                    PATHS[1] | {"A": "s", "W": "A/2"},
                ],
            ),
            ref="Corollary 7 (2)",
            expect="supported",
        ),
        Claim(
            "high-snr",
            r"At higher SNR, non-coverage tends to 1 if $m \le m^{**}$.",
            Limit(
                "G(d=s, A=B, rho=sigma*kappa_middle(d=s, A=B), m=m_star2) == 1",
                paths=[
                    {"s": "n", "B": "ceil(4*log(s))", "V": "sqrt(B)"},
                    {"s": "n", "B": "ceil(sqrt(s))", "V": "log(B)"},
                ],
            ),
            ref="Corollary 7 (3)",
            expect="supported",
        ),
    ],
)
