import math

import numpy as np

from proofs_check.proof_setting import ADAPTIVE, BY_BETA, GROWING_TEXT, NOTATION, TAIL, USUAL
from verisci.audit import Claim, Counterexample, Repair, Result, Trial

# As r runs over (0, 1], β takes every value from 1/d on; a fixed β does so for d large enough.
LARGE_D = {"beta": "d^(-r)"}
ROOT = "sqrt(log(d))/sqrt(log(2*d/C(s=d, alpha_prime=beta)))"


def some_set_of_nulls(rng: np.random.Generator, s: float) -> None:
    """Draw d, the number of signals and a null's chance, and take the exact binomial tail."""
    from scipy.special import bdtrc

    most = int(s)
    d, k, p = (
        int(rng.integers(2 * most, 20 * most)),
        rng.integers(most + 1),
        10 ** rng.uniform(-5, 0),
    )
    # The worst case: every signal is selected.
    assert bdtrc(2 * most - k - 1, d - k, p) <= math.comb(d - most, most) * p**most * (1 + 1e-9)


proof = Result(
    "Appendix B.8",
    "Proof of Lemma 14",
    id="proof-b8.lemma-14",
    proves=["lemma-14"],
    statement=GROWING_TEXT,
    over=ADAPTIVE,
    let=BY_BETA | {"S": "tail_square(t=s)"},
    at=USUAL,
    formulas=NOTATION,
    claims=[
        Claim(
            "union-bound",
            r"If each null is selected with chance $p$, then $2s$ or more are selected with chance "
            r"at most $\binom{d-s}{s}p^s$.",
            Trial(some_set_of_nulls, over="s in integers [1, 30]", cases=40),
            note=r"This holds also when $\theta$ has more than $d-s$ nulls, as more of them must "
            "then be selected.",
            expect="supported",
        ),
        Claim(
            "binomial",
            r"$\binom{d-s}{s} \le ((d-s)e/s)^s$.",
            "choose(n=d - s, k=s) <= ((d - s)*e/s)^s",
            over="j in integers [0, inf)",
            let={"d": "2*s + j"},
            expect="proved",
        ),
        Claim(
            "null-tail",
            r"Lemma 16 bounds a null's chance of selection, with a universal constant; $C_1 = 1$ "
            r"will do, since $\beta^2\log(d/\beta) \le \log d$.",
            TAIL,
            "tail_simple(t_adaptive) == beta*sqrt(log(d/beta))/(sqrt(2)*d*t_adaptive)",
            "beta^2*log(d/beta) <= log(d)",
            "t_adaptive^2 >= 2*log(2*d/C(s=d, alpha_prime=beta))",
            over="d in integers [10, inf)",
            expect="proved",
        ),
        Claim(
            "oversize",
            r"The constant $C_2$ is universal too: $C_2 = 2eC_1$ will do, once $d \ge 1/\beta$.",
            f"{ROOT} <= 2",
            over=["d in integers [10, inf)", "r in (0, 1]"],
            let=LARGE_D,
            expect="proved",
        ),
        Claim(
            "missed-half",
            r"If at most $s/2$ are selected, then at least $s/2$ signals are missed.",
            Counterexample(
                r"With $k$ signals, at most $k$ can be missed, and $\Theta^+(s, a)$ allows any "
                r"$k \le s$.",
                "k < s/2",
                let={"k": 1},
            ),
            expect="refuted",
            survives=r"The second bound of Lemma 14 falls with this step, and needs "
            r"$\|\theta\|_0 = s$. Theorem 9 can do without it.",
            repair=Repair(
                r"If there are exactly $s$ signals, then at least $s - |S| \ge s/2$ are missed.",
                "s - size >= s/2",
                over="size in integers [0, s/2]",
                expect="proved",
            ),
        ),
        Claim(
            "central-binomial",
            r"$\binom{s}{s/2} \le (2e)^{s/2}$, with the gamma function for odd $s$.",
            "choose(n=s, k=s/2) <= (2*e)^(s/2)",
            expect="proved",
        ),
        Claim(
            "signal-tail",
            r"Lemma 16 bounds the chance that a signal is missed; $C_3 = 1$ will do.",
            TAIL,
            "tail_simple(sqrt(S)) <= sqrt(log(s))/(s*sqrt(S))",
            expect="proved",
        ),
        Claim(
            "undersize",
            "The bound $(C_4/s)^{s/2}$ follows; $C_4 = 2eC_3$ will do.",
            "(2*e)^(s/2) * (sqrt(log(s))/(s*sqrt(S)))^(s/2) <= undersize_bound(C_4=2*e)",
            expect="proved",
        ),
    ],
)
