from proofs_check.setting import BAR_TS, EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Counterexample, Limit, Repair, Result

section = Result(
    "Appendix A",
    "The asymptotic two-sided set",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        Claim(
            "fpr",
            r"As $d, s \to \infty$, the false positive rate of $\bar{M}^{TS}_{\alpha'}$ is at most "
            r"$1-\delta$.",
            Counterexample(
                r"As in Corollary 5: at $a/\sigma \ge \bar{\phi}$ the rate is "
                "{{fpr_ts(threshold=t_bar_ts_high) | 5}} for every $s$, and so in the limit.",
                "fpr_ts(threshold=t_bar_ts_high) > 1.3*(1 - delta)",
                let=LEVELS | {"d": "s + 1", "delta": "0.99"},
            ),
            survives=r"It stands once $d - s \to \infty$. The same condition is needed for "
            r"$\bar{M}^{TS}_{\alpha'} \in \mathcal{M}$ in Corollary 13.",
            repair=Repair(
                r"The same, with $d - s \to \infty$.",
                Limit(
                    "fpr_ts(threshold=t_bar_ts_high) <= 1 - delta",
                    paths=[PATHS[0], {"s": "n", "d": "n + ceil(log(n))"}],
                    let=LEVELS | {"delta": "0.999"},
                ),
                "fpr_ts(threshold=t_fpr_ts) == 1 - delta",
                expect="supported",
            ),
            expect="refuted",
        ),
        Claim(
            "coverage",
            r"As $d, s \to \infty$, $\bar{M}^{TS}_{\alpha'}$ fails to cover with probability at "
            r"most $\alpha$.",
            *(
                Limit("1 - worst_coverage_ts <= alpha", paths=PATHS[:2], let={"snr": cutoff})
                for cutoff in ("phi_star2", "phi_bar")
            ),
            let=LEVELS | BAR_TS,
            expect="supported",
        ),
    ],
)
