from proofs_check.proof_routes import least_miss
from proofs_check.setting import EXAMPLE, LEVELS, RANGES
from verisci.audit import Agrees, Claim, Inequality, Limit, Result, Search


def best_selector(delta: float, snr: float) -> float:
    """A linear programme finds the best test of size 1 − δ against ±a on a fine grid."""
    return least_miss(delta, snr, -snr)


def found(mean: str) -> str:
    return f"Phi({mean} + Phi_inv(p)) + Phi(Phi_inv(q) - {mean})"


theorem = Result(
    "Theorem 10",
    "Finding a support of either sign",
    over=RANGES,
    at=EXAMPLE,
    claims=[
        Claim(
            "bound",
            r"Every selector in $\mathcal{F}(\delta)$ misses the support with probability at "
            r"least $1 - (1+\Delta_{TS})^{-s}$. The family searched selects in two null tails of "
            "sizes $p$ and $q$, and faces the worse sign.",
            Search(
                f"support_bound_ts <= 1 - min({found('snr')}, {found('(-snr)')})^s",
                over=["p in (0, 1 - delta)", "q in (0, 1 - delta - p]"],
            ),
            "support_bound_ts <= support_miss_ts",
            checks=Agrees(
                "Delta_ts",
                best_selector,
                tolerance=2e-3,
                cases=4,
                over=["delta in [0.2, 0.99]", "snr in [0.2, 3]"],
            ),
            ref="(A.2)",
            note="At $s$ = {{s}} and SNR 4 the bound is {{support_bound_ts(snr=4)}}, and the best "
            "separable selector attains {{support_miss_ts(snr=4)}}.",
            expect="supported",
        ),
        Claim(
            "limit",
            r"At $a/\sigma \le \phi_*$ the chance of missing the support tends to 1.",
            Limit(
                "support_bound_ts(snr=phi_lower) == 1",
                paths=[
                    {"s": "n", "c": "log(s)"},
                    {"s": "n", "c": "sqrt(s)"},
                    {"s": "n", "c": "log(s)", "delta": "0.01"},
                ],
            ),
            let=LEVELS,
            ref="(A.4)",
            expect="supported",
        ),
        Claim(
            "fpr",
            r"$\widehat{S}^{TS}_{\alpha'}$ has a false positive rate of at most $1-\delta$.",
            "fpr_ts(threshold=t_hat_ts) <= 1 - delta",
            over="alpha_prime in (0, 1)",
            expect="proved",
        ),
        Claim(
            "support",
            r"From $a/\sigma = \phi^*$ it misses the support with probability at most $\alpha'$.",
            Inequality("1 - selection_chance_ts(threshold=t_hat_ts, theta=snr)^s <= alpha_prime"),
            over="alpha_prime in (0, 1)",
            given="snr >= phi_star",
            ref="(A.6)",
            note=r"It spends only half of $\alpha'$: at the cutoff the chance is "
            "{{1 - selection_chance_ts(threshold=t_fpr_ts, theta=phi_star)^s | 3}}, against "
            "{{alpha_prime}}.",
            expect="proved",
        ),
    ],
)
