from proofs_check.corollary_8 import SLOWLY, SPARSE
from proofs_check.few_nulls import false_positive_rate
from proofs_check.setting import BAR_TS, EXAMPLE, LEVELS_AND_CONSTANT, PATHS, RANGES
from verisci.audit import Claim, Limit, Result, Slip, Threshold

corollary = Result(
    "Corollary 13",
    "The asymptotic two-sided set is optimal up to a factor of 4",
    over=RANGES,
    let=LEVELS_AND_CONSTANT | SLOWLY | BAR_TS,
    at=EXAMPLE,
    slips=[Slip(r"$\sqrt{2\log d/2}$", r"$\sqrt{2\log d}/2$, and so for $s$", "(A.11), (A.13)")],
    claims=[
        Claim(
            "low-lower",
            r"At low SNR, every valid set has a length of at least $\sigma\sqrt{2\log d}/2$.",
            Limit("length_floor(rho=sigma*kappa_middle)/risk_rate_low >= 1", paths=SPARSE),
            ref="(A.11)",
            note=r"As in Corollary 8, $A_d$ must be replaced by a slower sequence, which the "
            "hypothesis allows.",
            expect="supported",
        ),
        Claim(
            "low-upper",
            r"$\bar{M}^{TS}_{\alpha'}$ has a length of at most $2\sigma\sqrt{2\log d}$.",
            Limit("risk_ts/(2*sqrt(2*log(d))) <= 1", paths=SPARSE, let={"snr": "phi_star2"}),
            ref="(A.12)",
            expect="supported",
        ),
        Claim(
            "high-lower",
            r"At high SNR, every valid set has a length of at least $\sigma\sqrt{2\log s}/2$.",
            Limit(
                "length_floor(d=s, A=B, rho=sigma*kappa_middle(d=s, A=B))/risk_rate_high >= 1",
                paths={"s": "n"},
            ),
            ref="(A.13)",
            expect="supported",
        ),
        false_positive_rate(
            "high-member",
            r"At high SNR, $\bar{M}^{TS}_{\alpha'} \in \mathcal{M}$, and so its selector is "
            r"in $\mathcal{F}(\delta)$.",
            sides=2,
            nulls=2,
            delta="0.999",
        ),
        Claim(
            "high-upper",
            r"At high SNR, for $C'$ large enough, $\bar{M}^{TS}_{\alpha'}$ has a length of at most "
            r"$2\sigma\sqrt{2\log s}$.",
            Limit("risk_ts/(2*sqrt(2*log(s))) <= 1", paths=PATHS, let={"snr": "phi_tilde"}),
            checks=Threshold(
                "phi_tilde >= phi_bar",
                "C_prime in [0, inf)",
                let={"d": 1000, "s": 100},
                name="start",
            ),
            ref="(A.14)",
            note="At the paper's sizes $C'$ must be at least {{start | 3}}.",
            expect="supported",
        ),
    ],
)
