from proofs_check.few_nulls import false_positive_rate
from proofs_check.setting import BAR_TS, EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Limit, Result

section = Result(
    "Appendix A",
    "The asymptotic two-sided set",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        false_positive_rate(
            "fpr",
            r"As $d, s \to \infty$, the false positive rate of $\bar{M}^{TS}_{\alpha'}$ is at most "
            r"$1-\delta$.",
            sides=2,
            nulls=1,
            delta="0.99",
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
