from proofs_check.setting import BAR, EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Limit, Result, Slip

BOUND_IS_ZERO = "Phi(max(threshold, margin) - snr)"

proposition = Result(
    "Proposition 17",
    "When the lower bound of a signal is 0",
    over=RANGES,
    let=LEVELS | BAR,
    at=EXAMPLE,
    slips=[Slip("“(2)”, twice", "(1), then (2)", "Proposition 17")],
    claims=[
        Claim(
            "low-snr",
            r"If $\kappa^{**} \le a/\sigma \le \sqrt{2\log d}/2$, the chance that $\bar{L}_j = 0$ "
            "tends to 1.",
            Limit(
                f"{BOUND_IS_ZERO} == 1",
                paths=[{"s": "n", "d": "n^6"}, {"s": "ceil(log(n))", "d": "n"}],
                given="kappa_star2 <= snr < kappa_bar",
                let={"snr": "risk_rate_low/sigma"},
            ),
            note="The hypotheses need $d$ of about $s^4$ or more; at the paper's sizes no SNR "
            "meets them.",
            expect="supported",
        ),
        Claim(
            "high-snr",
            r"If $a/\sigma \ge \bar{\kappa}$ and $d \ge 2s$, it tends to 0.",
            Limit(
                f"{BOUND_IS_ZERO} == 0",
                paths=[{"s": "n", "d": "2*n"}, PATHS[1]],
                let={"snr": "kappa_bar"},
            ),
            expect="supported",
        ),
    ],
)
