"""One fault, met in four places: the asymptotic sets' false positive rate needs d − s to grow."""

from proofs_check.setting import LEVELS, PROPORTIONAL
from verisci.audit import Claim, Counterexample, Limit, Repair


def false_positive_rate(
    id: str, statement: str, *, sides: int, nulls: int, delta: str, headline: str = ""
) -> Claim:
    suffix = "_ts" if sides == 2 else ""
    at_low_snr = f"fpr{suffix}(threshold=t_fpr{suffix})"
    at_high_snr = f"fpr{suffix}(threshold=t_bar{suffix}_high)"
    return Claim(
        id,
        statement,
        Counterexample(
            "At high SNR the threshold depends on $d$ and $s$ only through $d - s$. With that "
            "fixed, the rate is {{" + at_high_snr + " | 5}} for every $s$, and so in the limit.",
            f"{at_high_snr} > 1.3*(1 - delta)",
            let=LEVELS | {"d": f"s + {nulls}", "delta": delta},
        ),
        survives=r"It stands once $d - s \to \infty$, which any sparse problem has.",
        repair=Repair(
            r"The same, with $d - s \to \infty$.",
            f"{at_low_snr} == 1 - delta",
            Limit(
                f"{at_high_snr} <= 1 - delta",
                paths=[PROPORTIONAL, {"s": "n", "d": "n + ceil(log(n))"}],
                let=LEVELS | {"delta": "0.999"},
            ),
            expect="supported",
        ),
        headline=headline,
        expect="refuted",
    )
