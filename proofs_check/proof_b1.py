import math
from itertools import product

import numpy as np

from proofs_check.proof_routes import least_miss
from proofs_check.proof_setting import NOTATION
from proofs_check.setting import EXAMPLE, RANGES
from verisci.audit import Agrees, Claim, Inequality, Limit, Repair, Result, Trial


def expansion(rng: np.random.Generator, s: float) -> None:
    """Sum over every set of missed signals, each signal having its own drawn chance of a miss."""
    miss = rng.uniform(size=int(s))
    patterns = np.array(list(product([False, True], repeat=int(s)))[1:])
    total = np.where(patterns, miss, 1 - miss).prod(axis=1).sum()
    hit_all = np.prod(1 - miss)
    assert math.isclose(total, 1 - hit_all)
    assert total >= hit_all * np.where(patterns, miss, 1).prod(axis=1).sum()


def binomial_sum(s: float, u: float) -> float:
    """The sum over k, term by term."""
    return sum(math.comb(int(s), k) * u**k for k in range(1, int(s) + 1))


def best_selector(delta: float, snr: float) -> float:
    """A linear programme over all randomised tests on a grid of cells."""
    return least_miss(delta, snr)


proof = Result(
    "Appendix B.1",
    "Proof of Theorem 1",
    id="proof-b1",
    proves=["theorem-1"],
    over=[*RANGES, "u in [0, 1]", "c in (0, s)", "x in (-inf, inf)"],
    at=EXAMPLE,
    formulas=NOTATION,
    claims=[
        Claim(
            "expansion",
            "The chance of missing the support is a sum over the sets of signals missed, and "
            r"each product of the chances of a hit in it is at least $t$.",
            Trial(expansion, over="s in integers [1, 8]"),
            ref="Appendix B.1, equation B2",
            note="The sums over distinct indices are read as sums over sets.",
            expect="supported",
        ),
        Claim(
            "counting",
            r"The $k$th term has $\binom{s}{k}$ for its coefficient.",
            "choose(n=d, k=k) * choose(n=d - k, k=s - k) / choose(n=d, k=s) == choose(n=s, k=k)",
            over="k in integers [1, s]",
            note=r"The proof writes one chance of a miss, $u$, though the rule may differ from "
            r"one $j$ to the next. No harm follows, as each such chance is at least $\Delta$.",
            expect="proved",
        ),
        Claim(
            "binomial-sum",
            r"The terms add up to $(1+u)^s - 1$.",
            Agrees("(1 + u)^s - 1", binomial_sum, over=["s in integers [1, 60]", "u in [0.01, 1]"]),
            ref="Appendix B.1, equation B.3",
            expect="supported",
        ),
        Claim(
            "common-miss",
            r"If each signal is missed with chance $u$, so that $t = (1-u)^s$, the support is "
            r"missed with chance at least $t[(1+u)^s - 1]$.",
            "1 - (1 - u)^s >= (1 - u)^s * ((1 + u)^s - 1)",
            ref="Appendix B.1, equation B.3",
            expect="proved",
        ),
        Claim(
            "infimum-inside",
            r"The infimum passes inside $(1+u)^s$, which increases with $u$.",
            "(1 + u)^s <= (1 + v)^s",
            over="v in [u, 1]",
            expect="proved",
        ),
        Claim(
            "likelihood-ratio",
            r"The ratio $\varphi(x-a)/\varphi(x)$ in $T_{opt}$ increases with $x$, and equals $c$ "
            r"at $x = (\log c + a^2/2)/a$.",
            "phi(x - a)/phi(x) == c_test * exp(a*(x - (log(c_test) + a^2/2)/a))",
            let={"a": "sigma*snr"},
            expect="proved",
        ),
        Claim(
            "test-size",
            r"The test $T_{opt}$, as printed, selects a null with chance at most $1-\delta$.",
            "1 - Phi((log(c_test) + a^2/2)/(a*sigma)) <= 1 - delta",
            let={"a": "sigma*snr"},
            at={"sigma": 2, "snr": "1/2"},
            expect="refuted",
            survives=r"Theorem 1 stands. The printed test is right for $\sigma = 1$, and the "
            r"value $\Delta$ that the proof goes on with is right for every $\sigma$.",
            repair=Repair(
                r"With the ratio $\varphi((x-a)/\sigma)/\varphi(x/\sigma)$, the test selects from "
                r"$x = \sigma\Phi^{-1}(\delta)$, and so has size $1-\delta$.",
                "phi((x - a)/sigma)/phi(x/sigma) == c_test * exp(snr*(x/sigma - t_fpr))",
                "1 - Phi(t_fpr) == 1 - delta",
                expect="proved",
            ),
        ),
        Claim(
            "neyman-pearson",
            r"No test of size $1-\delta$ misses a signal less often than $\Delta$, and one "
            "attains it.",
            Agrees(
                "Delta",
                best_selector,
                tolerance=1e-3,
                cases=6,
                over=["delta in [0.1, 0.99]", "snr in [0.1, 3]"],
            ),
            expect="supported",
        ),
        Claim(
            "optimise",
            r"Whatever $t$ is, the larger of the two lower bounds is at least that of (2.2).",
            "max(t*((1 + Delta)^s - 1), 1 - t) >= support_bound",
            over="t in [0, 1]",
            expect="proved",
        ),
        Claim(
            "miss-floor",
            r"Under (2.3), $\Delta \ge c_s/s$.",
            "Delta >= c/s",
            given="snr <= kappa_lower",
            expect="proved",
        ),
        Claim(
            "logarithm",
            r"$\log(1+x) > (1-\epsilon)x$ for small $x = c_s/s$: it is enough that "
            r"$x \le \epsilon$.",
            "log(1 + x) > (1 - epsilon)*x",
            over=["epsilon in (0, 1)", "x in (0, epsilon]"],
            expect="proved",
        ),
        Claim(
            "growth",
            r"Hence $(\Delta+1)^s > \exp((1-\epsilon)c_s)$, which tends to infinity with $c_s$.",
            Inequality(
                "(u + 1)^s > exp((1 - epsilon)*c)",
                over=["epsilon in (0, 1)", "c in (0, epsilon*s]", "u in [c/s, 1]"],
            ),
            checks=[
                Limit(
                    "support_bound == 1",
                    let={"delta": "0.7", "snr": "kappa_lower"},
                    paths=[{"s": "n", "c": "log(n)"}, {"s": "n", "c": "log(log(n))"}],
                )
            ],
            note=r"Here $u$ stands for $\Delta$.",
            expect="proved",
        ),
    ],
)
