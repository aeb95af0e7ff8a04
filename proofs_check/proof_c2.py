import math

import numpy as np

from proofs_check.proof_routes import normal_mean
from proofs_check.setting import EXAMPLE, LEVELS, RANGES
from verisci.audit import Claim, Limit, Result, Trial


def correlated_union(rng: np.random.Generator, d: float, u: float) -> None:
    """Draw a common correlation, and integrate the exact chance over the shared factor."""
    from scipy.special import ndtr

    r = rng.uniform(0, 0.99)

    def some_exceed(z: float) -> float:
        return float(1 - ndtr((u - math.sqrt(r) * z) / math.sqrt(1 - r)) ** d)

    assert normal_mean(some_exceed, 0) <= d * ndtr(-u) + 1e-9


proof = Result(
    "Appendix C.2",
    "The argument for Theorem 18",
    id="proof-c2",
    proves=["theorem-18"],
    statement="The paper refers to the proof of Theorem 4, whose steps stand under B.3.",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        Claim(
            "equal-variances",
            r"Equal variances lose no generality: scaling $X_j$ from its own standard deviation "
            r"$\tau$ up to the largest, $\sigma$, keeps a signal at least $a$.",
            "theta*sigma/tau >= a",
            over=["a in (0, inf)", "theta in [a, inf)", "tau in (0, sigma]"],
            note=r"So with unequal variances the SNR in (2.6) is $a$ over the largest standard "
            "deviation.",
            expect="proved",
        ),
        Claim(
            "union-bound",
            "The union bounds in the proof of Theorem 4 hold under correlation.",
            Trial(correlated_union, over=["d in integers [1, 1000]", "u in [1, 5]"]),
            expect="supported",
        ),
        Claim(
            "lemma-14",
            r"Lemma 14 does need independence. At $\theta = 0$, with correlation $1/2$ and "
            r"$d \ge 4s$, at least $2s$ are selected with chance $(1-\Phi(\sqrt{2}\eta))/2$ or "
            r"more. Its logarithm is negligible beside that of the lemma's bound, here with "
            r"$C_2 = 10$.",
            Limit(
                "log((1 - Phi(sqrt(2)*t_adaptive))/2)/log(oversize_bound(C_2=10)) == 0",
                let=LEVELS,
                paths=[{"s": "10*ceil(log(n))", "d": "10*s"}],
            ),
            note=r"Once the shared factor passes $\sqrt{2}\eta$, each null is selected with "
            r"chance at least $1/2$.",
            expect="supported",
        ),
    ],
)
