from proofs_check.setting import EXAMPLE, LEVELS_AND_CONSTANT, PATHS, RANGES
from verisci.audit import Claim, Limit, Result, Threshold

theorem = Result(
    "Theorem 9",
    "The adaptive set is valid and optimal in the limit",
    statement="The SNR is at the lower end of condition (B). The worst case is taken over every "
    "number of signals up to $s$.",
    over=RANGES,
    let=LEVELS_AND_CONSTANT | {"snr": "kappa_adaptive"},
    at=EXAMPLE,
    claims=[
        Claim(
            "coverage",
            r"$\hat{M}^{ad}_{\alpha'}$ fails to cover with probability at most $\alpha$.",
            Limit("adaptive_worst_noncoverage <= alpha", paths=PATHS[:2]),
            checks=Threshold(
                "adaptive_worst_noncoverage <= alpha",
                "C_prime in [0, 24]",
                let={"d": 1000, "s": 100},
            ),
            note="At the paper's sizes it holds from $C'$ = {{threshold | 3}}, an SNR of "
            "{{kappa_adaptive(C_prime=threshold) | 3}}.",
            expect="supported",
        ),
        Claim(
            "fpr",
            r"For $d$ large enough its selector is in $\mathcal{F}(\delta)$.",
            Limit("fpr(threshold=t_adaptive) == 0", paths={"d": "n", "s": "ceil(n/2)"}),
            expect="supported",
        ),
        Claim(
            "risk",
            r"Its risk is at most $\sigma\sqrt{2\log s}$.",
            Limit("adaptive_risk/sqrt(2*log(s)) <= 1", paths=PATHS[:2]),
            expect="supported",
        ),
    ],
)
