from proofs_check.proof_routes import least_miss
from proofs_check.setting import EXAMPLE, LEVELS, RANGES
from verisci.audit import Agrees, Claim, Inequality, Limit, Plot, Result, Search

SEQUENCES = [{"s": "n", "c": c} for c in ("log(s)", "sqrt(s)", "s/log(s)")]


def best_selector(delta: float, snr: float) -> float:
    """A linear programme finds the best test of size 1 − δ on a fine grid."""
    return least_miss(delta, snr)


theorem = Result(
    "Theorem 1",
    "No separable selector finds a weak support",
    over=[*RANGES, "c in (0, s)"],
    at=EXAMPLE,
    claims=[
        Claim(
            "bound",
            r"Every selector in $\mathcal{F}(\delta)$ misses the support with probability at "
            r"least $1 - (1+\Delta)^{-s}$, for some $\theta$. The family searched selects where "
            r"$X_j$ lies between the null quantiles $p$ and $p+q$.",
            Search(
                "support_bound <= 1 - (Phi(Phi_inv(p + q) - snr) - Phi(Phi_inv(p) - snr))^s",
                over=["q in (0, 1 - delta]", "p in (0, 1 - q)"],
            ),
            "support_bound <= support_miss",
            checks=[
                Agrees(
                    "Delta",
                    best_selector,
                    tolerance=1e-3,
                    cases=4,
                    over=["delta in [0.1, 0.99]", "snr in [0.2, 3]"],
                ),
                Plot(
                    "The bound, and the least chance that any separable selector attains.",
                    {"bound": "support_bound", "attained": "support_miss"},
                    "snr in [0.5, 5]",
                    y_label="chance of a miss",
                ),
            ],
            ref="(2.2)",
            note=r"The bound is nearly sharp: thresholding at $\Phi^{-1}(\delta)$ attains "
            r"$1-(1-\Delta)^s$. At $s$ = {{s}} and SNR 3.5 the two are {{support_bound(snr=3.5)}} "
            "and {{support_miss(snr=3.5)}}.",
            headline="The lower bounds of Theorems 1, 6, 10 and 12 hold against every set that we "
            "searched, and Theorem 1's is nearly sharp.",
            expect="supported",
        ),
        Claim(
            "limit",
            r"At $a/\sigma \le \kappa_*$ the chance of missing the support tends to 1.",
            Limit("support_bound == 1", paths=SEQUENCES, let=LEVELS | {"snr": "kappa_lower"}),
            ref="(2.4)",
            expect="supported",
        ),
        Claim(
            "cutoff-sign",
            r"$\kappa_* > 0$ if and only if $\delta > c_s/s$.",
            Inequality("kappa_lower > 0", given="delta > c/s"),
            Inequality("kappa_lower <= 0", given="delta <= c/s"),
            ref="Section 2.1",
            expect="proved",
        ),
        Claim(
            "high-rate",
            r"As $\delta \to 1$, the SNR that the theorem requires grows without bound.",
            Limit("kappa_lower == inf", paths={"delta": "1 - 1/n"}, let={"s": 100, "c": 10}),
            ref="Section 7",
            expect="supported",
        ),
    ],
)
