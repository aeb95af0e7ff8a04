import numpy as np

from proofs_check.setting import EXAMPLE
from verisci.audit import Claim, Repair, Result, Trial


def union_bound(rng: np.random.Generator, s: float) -> None:
    """Draw a chance of a miss for each signal, on a log scale."""
    miss = 10 ** rng.uniform(-6, 0, size=int(s))
    assert 1 - np.prod(1 - miss) <= miss.sum() + 1e-15


proof = Result(
    "Appendix B.2",
    "Proof of Theorem 3",
    id="proof-b2",
    proves=["theorem-3"],
    over=["s in integers [1, inf)", "alpha_prime in (0, 1)", "delta in (0, 1)", "snr in (0, inf)"],
    at=EXAMPLE,
    claims=[
        Claim(
            "false-positives",
            r"A null is selected with chance at most $1-\delta$.",
            "1 - Phi(t_hat) <= 1 - Phi(t_fpr) == 1 - delta",
            expect="proved",
        ),
        Claim(
            "union-bound",
            "The chance of missing some signal is at most the sum of the chances.",
            Trial(union_bound, over="s in integers [1, 200]"),
            expect="supported",
        ),
        Claim(
            "threshold",
            r"Under (2.6) the threshold is $\Phi^{-1}(\alpha'/s) + a/\sigma$.",
            "t_hat == t_hat_high",
            given="snr >= kappa_star",
            expect="proved",
        ),
        Claim(
            "one-miss",
            r"A signal of $\theta \ge a/\sigma$ standard deviations is then missed with chance at "
            r"most $\alpha'/s$.",
            "Phi(t_hat_high - theta) <= alpha_prime/s",
            over="theta in [snr, inf)",
            expect="proved",
        ),
        Claim(
            "signal-count",
            r"With $k = \|\theta\|_0$ signals, $k\alpha'/s = \alpha'$.",
            "k*alpha_prime/s == alpha_prime",
            over="k in integers [0, s]",
            at={"k": 50},
            expect="refuted",
            survives=r"Theorem 3 stands: $\theta$ may have fewer than $s$ signals, and that only "
            "lowers the sum.",
            repair=Repair(
                r"The sum is at most $\alpha'$.", "k*alpha_prime/s <= alpha_prime", expect="proved"
            ),
        ),
    ],
)
