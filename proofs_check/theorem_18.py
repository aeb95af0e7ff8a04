from proofs_check import trials
from proofs_check.setting import EXAMPLE, HAT, RANGES, SMALL
from verisci.audit import Claim, Inequality, Result, Search, Trial

UNION_BOUND = "s*(1 - signal_coverage(theta=snr)) + (d - s)*(1 - null_coverage) <= alpha"
# Every SNR of the high region, by the chance q that a null is selected.
HIGH_SNR = {"snr": "-Phi_inv(q) - Phi_inv(alpha_prime/s)"}
HIGH_SNR |= {"threshold": "t_hat_high", "margin": "u_hat_high"}

theorem = Result(
    "Theorem 18",
    "The one-sided set is valid under any correlation",
    over=RANGES,
    given="snr >= kappa_star",
    let=HAT,
    at=EXAMPLE,
    claims=[
        Claim(
            "fpr",
            r"The false positive rate, which depends on one coordinate, is at most $1-\delta$.",
            "fpr <= 1 - delta",
            expect="proved",
        ),
        Claim(
            "coverage",
            r"Non-coverage is at most $\alpha$. Under any correlation it is at most the sum of the "
            "coordinates' chances of failing, which is largest with $s$ signals equal to $a$.",
            Search(UNION_BOUND),
            checks=[
                Inequality(UNION_BOUND, given="snr < kappa_hat", let={"margin": "u_hat_low"}),
                Inequality(UNION_BOUND, over="q in (0, (alpha - alpha_prime)/d]", let=HIGH_SNR),
                Trial(trials.correlated, cases=6, over=[*SMALL, "snr in (kappa_star, 12]"]),
            ],
            note="The bound on that sum is proved in each region of the SNR; the step to the sum "
            "is an argument. Unequal variances lose no generality only if the SNR is $a$ over the "
            "largest standard deviation.",
            expect="supported",
        ),
    ],
)
