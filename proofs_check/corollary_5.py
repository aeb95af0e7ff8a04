from proofs_check.few_nulls import false_positive_rate
from proofs_check.setting import BAR, EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Limit, Result, Threshold

corollary = Result(
    "Corollary 5",
    "The asymptotic set is valid in the limit",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        false_positive_rate(
            "fpr",
            r"As $d, s \to \infty$, the false positive rate of $\bar{M}_{\alpha'}$ is at most "
            r"$1-\delta$.",
            sides=1,
            nulls=1,
            delta="0.99",
            headline=r"The false positive rate of $\bar{M}$ (Corollaries 5, 8 and 13) needs one "
            r"more hypothesis, $d - s \to \infty$.",
        ),
        Claim(
            "coverage",
            r"As $d, s \to \infty$, $\bar{M}_{\alpha'}$ fails to cover with probability at most "
            r"$\alpha$. Each regime is shown at its lowest SNR, where it is worst.",
            *(
                Limit(
                    "1 - worst_coverage <= alpha",
                    paths=[*PATHS, {"s": "n", "d": "n + ceil(sqrt(n))"}],
                    let={"snr": cutoff},
                )
                for cutoff in ("kappa_star2", "kappa_bar")
            ),
            checks=[
                Threshold(
                    "1 - worst_coverage <= alpha",
                    "s in integers [10, inf)",
                    let={"d": "10*s", "snr": "kappa_star2"},
                    name="start",
                    effort=None,
                )
            ],
            let=LEVELS | BAR,
            at={"snr": "kappa_star2"},
            headline="The asymptotic results (coverage in Corollary 5 and Theorem 9, and the rates "
            "of Corollaries 7, 8 and 13) agree with exact values on every growth path tried.",
            practice=r"Prefer $\widehat{M}$ to $\bar{M}$, which under-covers at its cutoff: it "
            "misses {{1 - worst_coverage | 5}} at the paper's sizes, and with $d = 10s$ reaches "
            "{{alpha}} only from $s$ ≈ {{start | 2}}.",
            expect="supported",
        ),
    ],
)
