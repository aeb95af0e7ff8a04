from proofs_check.setting import EXAMPLE
from verisci.audit import Claim, Result

theorem = Result(
    "Theorem 3",
    "Thresholding finds the support",
    over=["s in integers [1, inf)", "alpha_prime in (0, 1)", "delta in (0, 1)", "snr in (0, inf)"],
    let={"threshold": "t_hat"},
    at=EXAMPLE,
    claims=[
        Claim(
            "fpr",
            r"$\widehat{S}_{\alpha'}$ has a false positive rate of at most $1-\delta$.",
            "fpr <= 1 - delta",
            expect="proved",
        ),
        Claim(
            "support",
            r"From $a/\sigma = \kappa^*$ it misses the support with probability at most "
            r"$\alpha'$. The worst case is $s$ signals equal to $a$.",
            "1 - selection_chance(theta=snr)^s <= alpha_prime",
            given="snr >= kappa_star",
            ref="(2.7)",
            expect="proved",
        ),
    ],
)
