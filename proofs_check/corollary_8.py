from proofs_check.few_nulls import false_positive_rate
from proofs_check.setting import BAR, EXAMPLE, LEVELS_AND_CONSTANT, PATHS, RANGES
from verisci.audit import Claim, Limit, Result, Slip, Threshold

# Paths on which case (1) is not empty.
SPARSE = [{"s": "n", "d": "n^2"}, {"s": "n", "d": "n^5"}, {"s": "ceil(log(n)^2)", "d": "n"}]
SLOWLY = {"A": "ceil(log(d))", "B": "ceil(log(s))"}

corollary = Result(
    "Corollary 8",
    "The asymptotic set is optimal up to a factor of 2",
    over=RANGES,
    let=LEVELS_AND_CONSTANT | SLOWLY | BAR,
    at=EXAMPLE,
    slips=[
        Slip(
            r"$\sqrt{\cdot} + \sqrt{\cdot} \vee \xi_d$",
            r"$\sqrt{\cdot} + (\sqrt{\cdot} \vee \xi_d)$",
            "Corollary 8, κ̃",
        )
    ],
    claims=[
        Claim(
            "low-lower",
            r"At low SNR, every valid set has a risk of at least $\sigma\sqrt{2\log d}/2$.",
            Limit("risk_floor(rho=sigma*kappa_middle)/risk_rate_low >= 1", paths=SPARSE),
            ref="(3.5)",
            note=r"The proof reaches $\sigma\sqrt{2\log(d/A_d)}/2$, which is less if $A_d$ is a "
            "power of $d$. The statement is safe: its hypothesis then also holds for the slower "
            r"$A_d \wedge \log d$, used here. At the paper's sizes the case is empty, since "
            r"$\kappa^{**}$ = {{kappa_star2}} exceeds {{kappa_middle(A=1)}}, its upper end at "
            "$A_d = 1$.",
            expect="supported",
        ),
        Claim(
            "low-upper",
            r"At low SNR, $\bar{M}_{\alpha'}$ has a risk of at most $\sigma\sqrt{2\log d}$.",
            Limit("risk/sqrt(2*log(d)) <= 1", paths=SPARSE, let={"snr": "kappa_star2"}),
            ref="(3.6)",
            expect="supported",
        ),
        Claim(
            "high-lower",
            r"At high SNR, every valid set has a risk of at least $\sigma\sqrt{2\log s}/2$.",
            Limit(
                "risk_floor(d=s, A=B, rho=sigma*kappa_middle(d=s, A=B))/risk_rate_high >= 1",
                paths={"s": "n"},
            ),
            ref="(3.7)",
            expect="supported",
        ),
        false_positive_rate(
            "high-member",
            r"At high SNR, $\bar{M}_{\alpha'} \in \mathcal{M}_+$, and so its selector is "
            r"in $\mathcal{F}(\delta)$.",
            sides=1,
            nulls=2,
            delta="0.999",
        ),
        Claim(
            "high-upper",
            r"From $a/\sigma = \tilde{\kappa}$, for $C'$ large enough, $\bar{M}_{\alpha'}$ has a "
            r"risk of at most $\sigma\sqrt{2\log s}$.",
            Limit("risk/sqrt(2*log(s)) <= 1", paths=PATHS),
            checks=[
                Threshold("kappa_tilde >= kappa_bar", "C_prime in [0, inf)", let=sizes, name=name)
                for name, sizes in (
                    ("here", {"d": 1000, "s": 100}),
                    ("far", {"d": "10^1000", "s": "10^999"}),
                )
            ],
            let={"snr": "kappa_tilde"},
            ref="(3.8)",
            note="At the paper's sizes the ratio is {{risk/sqrt(2*log(s))}}, and $C'$ must be at "
            "least {{here | 3}} for the short margin to apply; at $d = 10^{1000}$, {{far | 3}}.",
            expect="supported",
        ),
    ],
)
