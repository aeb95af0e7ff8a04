from proofs_check.setting import EXAMPLE, LEVELS, RANGES
from verisci.audit import Claim, Limit, Result, Threshold

GROWING = {"s": "n"}
MISS = "1 - selection_chance(threshold=t_hat, theta=snr)^s"

remark = Result(
    "Remark 1",
    "The phase transition",
    over=RANGES,
    let=LEVELS,
    at=EXAMPLE,
    claims=[
        Claim(
            "upper-cutoff",
            r"$\kappa^* \sim \Phi^{-1}(\delta) + \sqrt{2\log s}$.",
            Limit("kappa_star/kappa_phase == 1", paths=GROWING),
            expect="supported",
        ),
        Claim(
            "lower-cutoff",
            r"$\kappa_* \sim \Phi^{-1}(\delta) + \sqrt{2\log(s/c_s)}$.",
            Limit(
                "kappa_lower/(t_fpr + sqrt(2*log(s/c))) == 1",
                paths=[GROWING | {"c": "log(s)"}, GROWING | {"c": "sqrt(s)"}],
            ),
            expect="supported",
        ),
        Claim(
            "below",
            r"At $\Phi^{-1}(\delta) + (1-\epsilon)\sqrt{2\log s}$ the support is missed in the "
            "limit.",
            Limit(
                "support_bound(snr=kappa_phase_lower) == 1",
                paths=[GROWING | {"epsilon": epsilon} for epsilon in ("0.3", "0.1", "0.01")],
            ),
            expect="supported",
        ),
        Claim(
            "above",
            r"At $\Phi^{-1}(\delta) + \sqrt{2\log s}$, (2.7) holds for large $s$.",
            Limit(f"{MISS} <= alpha_prime", paths=GROWING),
            checks=Threshold(f"{MISS} <= alpha_prime", "s in integers [2, inf)", effort=None),
            let={"snr": "kappa_phase"},
            practice=r"Remark 1's SNR of $\Phi^{-1}(\delta) + \sqrt{2\log s}$ is enough only from "
            "$s$ ≈ {{threshold | 2}}. At $s$ = {{s}} it is {{snr | 3}}, where no separable rule "
            r"misses less than {{support_miss}}; use $\kappa^*$ = {{kappa_star}}.",
            expect="supported",
        ),
    ],
)
