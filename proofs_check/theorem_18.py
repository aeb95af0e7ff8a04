from proofs_check import trials
from proofs_check.setting import EXAMPLE, HAT, RANGES, SMALL
from verisci.audit import Claim, Inequality, Result, Trial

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
            Inequality(
                "s*(1 - signal_coverage(theta=snr)) + (d - s)*(1 - null_coverage) <= alpha",
                effort="quick",
                cases=100,
            ),
            checks=Trial(trials.correlated, cases=6, over=[*SMALL, "snr in (kappa_star, 12]"]),
            note=r"Unequal variances lose no generality only if the SNR is $a$ over the largest "
            "standard deviation.",
            expect="supported",
        ),
    ],
)
