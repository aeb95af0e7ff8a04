from proofs_check.setting import EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Limit, Result

corollary = Result(
    "Corollary 2",
    "No sparse confidence set exists at low SNR",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        Claim(
            "limit",
            r"At $a/\sigma \le \kappa_*$ the non-coverage of any set with a selector in "
            r"$\mathcal{F}(\delta)$ tends to 1. The most favourable case is shown: the lowest "
            "threshold allowed, with intervals that never fail.",
            Limit(
                "1 - selection_chance(threshold=t_fpr, theta=kappa_lower)^s == 1",
                paths=PATHS[:1],
                let=LEVELS | {"c": "log(log(s))"},
            ),
            expect="supported",
        ),
    ],
)
