from proofs_check.setting import EXAMPLE, LEVELS, PATHS, RANGES
from verisci.audit import Claim, Inequality, Limit, Repair, Result, Slip, Threshold

ONE_SIGNAL = {"s": 1, "alpha_prime": "1/r", "alpha": "(1 + 1/r)/2"}

section = Result(
    "Section 2.2",
    "The cutoffs and the margin",
    id="section-2",
    over=[*RANGES, "epsilon in (0, inf)"],
    at=EXAMPLE,
    slips=[
        Slip(r"$C_{s,\alpha'\alpha'}$", r"$C_{s,\alpha'}\,\alpha'$", "Section 2.2, κ** and κ̄"),
    ],
    claims=[
        Claim(
            "regions",
            r"$\kappa^* > \widehat{\kappa}$, so that $R_L$ is empty, when "
            r"$\delta > 1 - (\alpha-\alpha')/d$; for larger $d$, $\kappa^* < \widehat{\kappa}$.",
            Inequality("kappa_star > kappa_hat", given="delta > 1 - (alpha - alpha_prime)/d"),
            Inequality("kappa_star < kappa_hat", given="delta < 1 - (alpha - alpha_prime)/d"),
            expect="proved",
        ),
        Claim(
            "spare-level",
            r"Under (2.11) the nulls use at most a share $1/(1+\epsilon)$ of $\alpha-\alpha'$.",
            "(d - s)*(1 - eta_plus) <= (alpha - alpha_prime)/(1 + epsilon)*(d - s)/d"
            " <= (alpha - alpha_prime)/(1 + epsilon)",
            given="snr >= kappa_epsilon",
            expect="proved",
        ),
        Claim(
            "near-oracle",
            "Under (2.11) the margin is within a constant factor, in level, of the oracle's.",
            "u_hat_high <= u_hat_bound",
            given="snr >= kappa_epsilon",
            ref="(2.12)",
            expect="proved",
        ),
        Claim(
            "asymptotic-cutoffs",
            r"$\kappa^{**}$ and $\bar{\kappa}$ are the asymptotic versions of $\kappa^*$ and "
            r"$\widehat{\kappa}$.",
            Limit("kappa_star - kappa_star2 == 0", paths={"s": "n"}),
            Limit("kappa_bar/kappa_hat == 1", paths=PATHS),
            let=LEVELS,
            expect="supported",
        ),
        Claim(
            "cutoffs-part",
            r"$\bar{\kappa}$ outgrows $\kappa^*$.",
            Limit("kappa_bar - kappa_star == inf", paths=PATHS, let=LEVELS),
            note=r"This needs $d - s \to \infty$, as Corollary 5 does.",
            expect="supported",
        ),
        Claim(
            "kappa-star2-defined",
            r"$\kappa^{**}$ has a value for every $s \ge 1$ and $0 < \alpha' < 1$.",
            "kappa_star2 >= t_fpr",
            checks=[
                Threshold("s/(C*alpha_prime) < 1", "r in [1.01, 3]", name="low", let=ONE_SIGNAL),
                Threshold("s/(C*alpha_prime) >= 1", "r in [2, inf)", name="high", let=ONE_SIGNAL),
            ],
            at={"s": 1, "alpha": "0.5", "alpha_prime": "0.25"},
            survives=r"Harmless, since the paper lets $s$ grow. The root is imaginary only for "
            r"$s/\alpha'$ between {{low | 3}} and {{high | 3}}.",
            repair=Repair(
                r"It has one from $s = 5$.", over="s in integers [5, inf)", expect="proved"
            ),
            expect="undefined",
        ),
        Claim(
            "kappa-bar-defined",
            r"$\bar{\kappa}$ has a value for all large $s \le d$.",
            "kappa_bar >= 0",
            over="s in integers [5, inf)",
            at={"d": 100},
            survives="Harmless: with $d = s$ there is no sparsity to use.",
            repair=Repair("It has one for $s < d$.", given="s < d", expect="proved"),
            expect="undefined",
        ),
    ],
)
