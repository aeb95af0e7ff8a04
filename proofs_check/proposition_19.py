from proofs_check.setting import EXAMPLE, HAT, LEVELS, RANGES, SIZES
from verisci.audit import Claim, Limit, Result, Threshold

proposition = Result(
    "Proposition 19",
    "The finite-sample set is long for huge signals",
    over=RANGES,
    let=LEVELS | HAT | {"theta": "snr"},
    at=EXAMPLE,
    claims=[
        Claim(
            "rate",
            r"At $\theta_j = a = C_d\,\sigma\sqrt{\log d}$ with $C_d/s \to \infty$, the expected "
            r"distance has the order $\sigma C_d\sqrt{\log d}/s$.",
            Limit(
                "distance/risk_rate_hat == alpha_prime",
                paths=[
                    {"d": "n", "s": "ceil(log(n))", "C_d": "s^2"},
                    {"d": "n", "s": "ceil(n^(1/200))", "C_d": "s*log(d)"},
                ],
                let={"snr": "C_d*sqrt(log(d))"},
            ),
            checks=Threshold(
                "distance > u_bonferroni", "snr in [10, 1e5]", let=SIZES, name="start", effort=None
            ),
            note=r"The constant is $\alpha'$. It matters only for huge signals: at the paper's "
            r"sizes $\widehat{M}$ is longer than Bonferroni again from an SNR of {{start | 3}}.",
            expect="supported",
        ),
    ],
)
