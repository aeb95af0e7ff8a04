from proofs_check import trials
from proofs_check.setting import EXAMPLE, HAT, RANGES, SMALL
from verisci.audit import Claim, Inequality, Plot, Result, Trial

theorem = Result(
    "Theorem 4",
    "The one-sided set is valid",
    statement=r"Coverage is computed exactly, at its worst over $\Theta^+(s,a)$: $s$ signals equal "
    "to $a$.",
    over=RANGES,
    given="snr >= kappa_star",
    let=HAT,
    at=EXAMPLE | {"snr": 5},
    claims=[
        Claim(
            "fpr",
            r"$\widehat{M}_{\alpha'}$ has a false positive rate of at most $1-\delta$.",
            "fpr <= 1 - delta",
            expect="proved",
        ),
        Claim(
            "coverage",
            r"$\widehat{M}_{\alpha'}$ fails to cover with probability at most $\alpha$.",
            Inequality("1 - worst_coverage <= alpha", effort="quick", cases=100),
            checks=[
                Trial(trials.independent("hat"), over=[*SMALL, "snr in (kappa_star, 12]"]),
                Plot(
                    "At the paper's sizes the guarantee is nearly exact.",
                    {
                        r"$\widehat{M}$": "1 - worst_coverage",
                        r"$\bar{M}$": "1 - worst_coverage(threshold=t_bar, margin=u_bar)",
                    },
                    "snr in [4.1, 10.5]",
                    y_label="worst non-coverage",
                    level="alpha",
                ),
            ],
            headline="The finite-sample sets keep their promise (Theorems 3, 4, 11 and 18), with "
            "little to spare: at the paper's sizes the worst non-coverage is "
            "{{1 - worst_coverage}}, against {{alpha}}.",
            expect="supported",
        ),
    ],
)
