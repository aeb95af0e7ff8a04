from proofs_check.setting import EXAMPLE, LEVELS_AND_CONSTANT, PATHS, RANGES, VERY_SPARSE
from verisci.audit import Claim, Inequality, Limit, Result

POWERS = [{"d": "n^10", "s": "n"}, {"d": "n^2", "s": "n"}, {"d": "n^5", "s": "n^4"}]
SLOW = {"A": "ceil(log(log(d)))"}

remark = Result(
    "Remark 3",
    "The gap between the two regimes",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        Claim(
            "factor-two",
            "The upper bounds are twice the lower ones.",
            Limit("sigma*u_bar_low/risk_rate_low == 2", paths=PATHS[:2]),
            Limit("sigma*u_bar_high/risk_rate_high == 2", paths=PATHS[:1]),
            let=LEVELS_AND_CONSTANT,
            expect="supported",
        ),
        Claim(
            "nulls",
            r"With $s = d^\beta$, $\log(d-s) = \beta\log d + \log(d^{1-\beta} - 1)$, which is "
            r"asymptotically $\log d$.",
            Inequality(
                "log(d - d^beta) == beta*log(d) + log(d^(1 - beta) - 1)",
                over=["d in (1, inf)", "beta in (0, 1)"],
            ),
            Limit("log(d - s)/log(d) == 1", paths=POWERS),
            expect="supported",
        ),
        Claim(
            "ratio",
            r"Then $\tilde{\kappa}/\sqrt{2\log d}$ has a limit between 1 and $1 + \sqrt{\beta}$.",
            Limit("kappa_tilde/sqrt(2*log(d))/(1 + sqrt(log(s)/log(d))) == 1", paths=POWERS),
            let=LEVELS_AND_CONSTANT,
            ref="(3.9)",
            note="The limit is the upper end.",
            expect="supported",
        ),
        Claim(
            "gap-closes",
            r"With $s = \log d$, the ratio of the two cut-points tends to 1.",
            Limit("kappa_tilde/kappa_middle == 1", paths=VERY_SPARSE),
            let=LEVELS_AND_CONSTANT | SLOW,
            note="We read “the gap diminishes to 0” as this ratio. The difference itself grows "
            r"like $\sqrt{2\log s}$: it is "
            "{{kappa_tilde(d=10^1000, s=2303) - kappa_middle(d=10^1000, A=8) | 3}} at "
            "$d = 10^{1000}$.",
            expect="supported",
        ),
    ],
)
