from proofs_check import trials
from proofs_check.setting import EXAMPLE, HAT_TS, RANGES, SMALL
from verisci.audit import Claim, Inequality, Plot, Result, Trial

theorem = Result(
    "Theorem 11",
    "The two-sided set is valid",
    statement="Section 5 states the same result.",
    over=RANGES,
    given="snr >= phi_star",
    let=HAT_TS,
    at=EXAMPLE | {"snr": 5},
    claims=[
        Claim(
            "fpr",
            r"$\widehat{M}^{TS}_{\alpha'}$ has a false positive rate of at most $1-\delta$.",
            "fpr_ts <= 1 - delta",
            expect="proved",
        ),
        Claim(
            "coverage",
            r"$\widehat{M}^{TS}_{\alpha'}$ fails to cover with probability at most $\alpha$.",
            Inequality("1 - worst_coverage_ts <= alpha", effort="quick", cases=100),
            checks=[
                Trial(trials.independent("hat-ts"), over=[*SMALL, "snr in (phi_star, 12]"]),
                Plot(
                    "At the paper's sizes.",
                    {"hat-ts": "1 - worst_coverage_ts"},
                    "snr in [4.6, 11]",
                    y_label="worst non-coverage",
                    level="alpha",
                ),
            ],
            expect="supported",
        ),
    ],
)
