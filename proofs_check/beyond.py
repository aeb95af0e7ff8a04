"""Claims of our own."""

from proofs_check import trials
from proofs_check.setting import EXAMPLE, HAT, HAT_TS, LEVELS, RANGES, SMALL
from verisci.audit import Claim, Inequality, Limit, Result, Search, Trial

EVERYDAY = [
    "s in integers [1, 1e4]",
    "d in integers [s, 1e9]",
    "alpha in [1e-6, 0.3]",
    "alpha_prime in (0, alpha)",
    "delta in [0.5, 0.999]",
    "snr in (0, 50]",
]
CASES = 24

sharp = Result(
    "sharp",
    "The shortest valid one-sided threshold rule",
    statement="With exact coverage, the threshold and margin can be chosen to minimise the risk. "
    "This needs independent noise.",
    ours=True,
    over=EVERYDAY,
    at=EXAMPLE,
    claims=[
        Claim(
            "valid",
            r"Above $\kappa_\sharp$ it keeps both levels.",
            Search("sharp_worst_noncoverage <= alpha and sharp_fpr <= 1 - delta", cases=CASES),
            checks=Trial(trials.independent("sharp"), cases=4, over=[*SMALL, "snr in [2, 12]"]),
            given="snr > kappa_sharp",
            expect="supported",
        ),
        Claim(
            "shorter",
            r"It is never longer than $\widehat{M}_{\alpha'}$ at the default $\alpha' = \alpha/2$, "
            "and at most 0.1% longer at any other.",
            Search("sharp_risk <= (1 + 1e-9)*risk", let={"alpha_prime": "alpha/2"}, cases=CASES),
            Search("sharp_risk <= 1.001*risk", cases=CASES),
            given="snr >= kappa_star",
            let=HAT,
            at={"snr": 10},
            practice="Our own set, sharp, is valid from an SNR of {{kappa_sharp}}, the least "
            r"possible, where $\widehat{M}$ needs {{kappa_star}}. At SNR {{snr}} its risk is "
            "{{sharp_risk}} against {{risk}}.",
            expect="supported",
        ),
        Claim(
            "feasible",
            r"It is valid right down to $\kappa_\sharp$, where $1 - (1-\Delta)^s$, the least "
            r"chance of missing the support, reaches $\alpha$.",
            Inequality("support_miss(snr=kappa_sharp) == alpha", given="kappa_sharp > 0"),
            Search(
                "sharp_worst_noncoverage(snr=kappa_sharp + excess) <= alpha",
                over="excess in [1e-9, 1e-3]",
                cases=CASES,
            ),
            expect="supported",
        ),
    ],
)

sharp_ts = Result(
    "sharp-ts",
    "The shortest valid two-sided threshold rule",
    ours=True,
    over=EVERYDAY,
    at=EXAMPLE,
    claims=[
        Claim(
            "valid",
            r"Where $1 - (1-\Delta_{TS})^s < \alpha$ it keeps both levels.",
            Search(
                "sharp_ts_worst_noncoverage <= alpha and sharp_ts_fpr <= 1 - delta", cases=CASES
            ),
            checks=Trial(trials.independent("sharp-ts"), cases=4, over=[*SMALL, "snr in [2, 12]"]),
            given="support_miss_ts < alpha",
            expect="supported",
        ),
        Claim(
            "shorter",
            r"It is never longer than $\widehat{M}^{TS}_{\alpha'}$ at the default "
            r"$\alpha' = \alpha/2$, and at most 0.1% longer at any other.",
            Search(
                "sharp_ts_risk <= (1 + 1e-9)*risk_ts", let={"alpha_prime": "alpha/2"}, cases=CASES
            ),
            Search("sharp_ts_risk <= 1.001*risk_ts", cases=CASES),
            let=HAT_TS,
            given="snr >= phi_star",
            expect="supported",
        ),
        Claim(
            "feasible",
            r"It is valid however little $\alpha$ exceeds $1 - (1-\Delta_{TS})^s$, below which no "
            "separable selector will do.",
            Search(
                "sharp_ts_worst_noncoverage <= alpha",
                over=["snr in [3, 8]", "excess in [1e-9, 1e-3]"],
                given="1e-6 <= alpha <= 0.3",
                let={"alpha": "support_miss_ts*(1 + excess)"},
                cases=CASES,
            ),
            expect="supported",
        ),
    ],
)

constant = Result(
    "Constant",
    "The factor of 2 at high SNR can go",
    id="sharper-constant",
    ours=True,
    over=RANGES,
    let=LEVELS,
    claims=[
        Claim(
            "high-snr",
            r"With $\rho$ a little below the paper's choice, Theorem 6 gives a risk of at least "
            r"$\sigma\sqrt{2\log s}$: twice (3.7), and equal to the upper bound (3.8).",
            Limit(
                "risk_floor(d=s, A=B)/(2*risk_rate_high) >= 1",
                paths={"s": "n"},
                let={
                    "B": "ceil(log(s))",
                    "rho": "sigma*(kappa_middle(d=s, A=B) - sqrt(log(log(s))))",
                },
            ),
            headline=r"One result seems stronger than claimed: at high SNR, Theorem 6 "
            r"makes $\bar{M}$ optimal with constant 1, not only up to a factor of 2.",
            expect="supported",
        ),
    ],
)
