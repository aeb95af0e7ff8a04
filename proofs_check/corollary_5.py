from proofs_check.setting import BAR, EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Counterexample, Limit, Repair, Result, Threshold

FEW_NULLS = LEVELS | {"d": "s + 1", "delta": "0.99"}

corollary = Result(
    "Corollary 5",
    "The asymptotic set is valid in the limit",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        Claim(
            "fpr",
            r"As $d, s \to \infty$, the false positive rate of $\bar{M}_{\alpha'}$ is at most "
            r"$1-\delta$.",
            Counterexample(
                r"At $a/\sigma \ge \bar{\kappa}$ the threshold depends on $d$ and $s$ only through "
                "$d - s$. With that fixed, the rate is {{fpr(threshold=t_bar_high) | 5}} for every "
                "$s$, and so in the limit.",
                "fpr(threshold=t_bar_high) > 1.3*(1 - delta)",
                let=FEW_NULLS,
            ),
            survives=r"The corollary stands once $d - s \to \infty$, which any sparse problem "
            r"has. The same condition is needed for $\bar{M}_{\alpha'} \in \mathcal{M}_+$ in "
            "Corollary 8.",
            repair=Repair(
                r"The same, with $d - s \to \infty$.",
                Limit(
                    "fpr(threshold=t_bar_high) <= 1 - delta",
                    paths=[*PATHS[:2], {"s": "n", "d": "n + ceil(log(n))"}],
                    let=LEVELS | {"delta": "0.999"},
                ),
                "fpr(threshold=t_fpr) == 1 - delta",
                expect="supported",
            ),
            headline="Corollary 5's false positive rate, and its two-sided twin, need "
            r"$d - s \to \infty$.",
            expect="refuted",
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
