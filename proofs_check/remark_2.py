from proofs_check.setting import EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Limit, Result

SHARES = [
    PATHS[0] | {"alpha_prime": "alpha/2"},
    PATHS[0] | {"alpha_prime": "alpha/100"},
    PATHS[1] | {"alpha_prime": "0.99*alpha"},
]

remark = Result(
    "Remark 2",
    "In the limit, the choice of α′ does not matter",
    over=RANGES,
    let=LEVELS,
    at=EXAMPLE,
    claims=[
        Claim(
            "margins",
            r"The margins (2.15) and (2.16) are asymptotically $\sqrt{2\log d}$ and "
            r"$\sqrt{2\log s}$.",
            Limit("u_bar_low/sqrt(2*log(d)) == 1", paths=SHARES),
            Limit("u_bar_high/sqrt(2*log(s)) == 1", paths=SHARES),
            expect="supported",
        ),
        Claim(
            "cutoffs",
            r"The cutoffs are asymptotically $\Phi^{-1}(\delta) + \sqrt{2\log s}$ and "
            r"$\sqrt{2\log(d-s)} + \sqrt{2\log s}$.",
            Limit("kappa_star2/kappa_phase == 1", paths=SHARES),
            Limit("kappa_bar/(sqrt(2*log(d - s)) + sqrt(2*log(s))) == 1", paths=SHARES),
            expect="supported",
        ),
    ],
)
