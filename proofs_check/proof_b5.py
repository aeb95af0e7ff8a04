import numpy as np

from proofs_check.proof_routes import least_weighted_error, normal_mean
from proofs_check.proof_setting import NOTATION
from proofs_check.setting import EXAMPLE
from verisci.audit import Agrees, Claim, Counterexample, Inequality, Repair, Result, Slip, Trial

OVERSHOOT = "sigma*phi(rho/sigma) - rho*(1 - Phi(rho/sigma))"
BOUNDED = ["rho in [0.2, 4]", "sigma in [0.8, 3]"]


def one_failure(rng: np.random.Generator, d: float) -> None:
    """Draw a chance of failure for each interval."""
    fail = rng.uniform(size=int(d)) ** 4
    cover_all = np.prod(1 - fail)
    exactly_one = np.sum(fail * cover_all / (1 - fail))
    assert 1 - cover_all + 1e-15 >= exactly_one >= cover_all * fail.sum() - 1e-15


def mean_overshoot(a: float, rho: float, sigma: float) -> float:
    """Quadrature of (X − a − 2ρ)₊ for X with mean a + ρ."""
    return normal_mean(lambda x: max(x - a - 2 * rho, 0), a + rho, a + 2 * rho, sigma=sigma)


def best_test(d: float, A: float, rho: float, sigma: float) -> float:
    """Quadrature of the smaller of the two weighted densities."""
    return least_weighted_error((d - A) / A, sigma, rho)


proof = Result(
    "Appendix B.5",
    "Proof of Theorem 6",
    id="proof-b5",
    proves=["theorem-6"],
    statement=r"A step between expectations is checked for each value $L$ of $L_j$, which implies "
    "it for every set.",
    over=[
        "d in integers [2, inf)",
        "A in (0, d)",
        "rho in (0, inf)",
        "sigma in (0, inf)",
        "a in (0, inf)",
        "m in (0, inf)",
        "L in [0, inf)",
        "x in (-inf, inf)",
    ],
    at=EXAMPLE,
    formulas=NOTATION,
    slips=[Slip(r"$\Theta(s, a)$", r"$\Theta^+(s, a)$", "B.5, after (B.12)")],
    claims=[
        Claim(
            "one-failure",
            "The chance that some interval fails is at least the chance that exactly one does, "
            r"and that is at least $t$ times the sum of the chances.",
            Trial(one_failure, over="d in integers [1, 50]"),
            ref="Appendix B.5, equation B.11",
            expect="supported",
        ),
        Claim(
            "counting",
            r"A given mean is 0 in a share $(d-A)/d$ of $\Theta(A)$, and $\rho$ in a share $A/d$.",
            "choose(n=d - 1, k=A)/choose(n=d, k=A) == (d - A)/d",
            "choose(n=d - 1, k=A - 1)/choose(n=d, k=A) == A/d",
            over="A in integers [1, d - 1]",
            ref="Appendix B.5, equation B.11",
            expect="proved",
        ),
        Claim(
            "staircase",
            r"The lower limit is at most $\rho$ on $(0, \rho]$ and $2\rho$ on $(\rho, 2\rho]$, and "
            "the bound regroups as printed.",
            "L <= rho*low + 2*rho*middle + L*above(x=L, y=2*rho)",
            "2*rho*middle + L*above(x=L, y=2*rho) == "
            "2*rho*above(x=L, y=rho) + (L - 2*rho)*above(x=L, y=2*rho)",
            let={
                "low": "above(x=L, y=0)*at_most(x=L, y=rho)",
                "middle": "above(x=L, y=rho)*at_most(x=L, y=2*rho)",
            },
            expect="proved",
        ),
        Claim(
            "rearrange",
            r"Write $p$ for $\mathbb{P}_\rho(L_j = 0)$, $q$ for $\mathbb{P}_\rho(L_j > \rho)$ and "
            r"$E$ for the mean overshoot past $2\rho$. Then $q - p \ge -(m+E)/\rho$.",
            "q - p >= -(m + E)/rho",
            over=["p in [0, 1]", "q in [0, 1 - p]", "E in [0, inf)"],
            given="rho - m <= rho*(1 - p - q) + 2*rho*q + E",
            ref="Appendix B.5, equation B.13",
            expect="proved",
        ),
        Claim(
            "overshoot",
            r"As $L_j \le X_j \vee 0$, it overshoots $2\rho$ by no more than $X_j$ does.",
            "max(L - 2*rho, 0) <= max(max(x, 0) - 2*rho, 0) == max(x - 2*rho, 0)",
            given="L <= max(x, 0)",
            expect="proved",
        ),
        Claim(
            "overshoot-integral",
            r"The mean overshoot of $X_j$ is "
            r"$\sigma\varphi(\rho/\sigma) - \rho(1-\Phi(\rho/\sigma))$, also in the second part, "
            "where all is shifted by $a$.",
            Agrees(OVERSHOOT, mean_overshoot, tolerance=1e-7, over=[*BOUNDED, "a in [0, 10]"]),
            expect="supported",
        ),
        Claim(
            "overshoot-tail",
            "Lemma 16 bounds the mean overshoot.",
            f"{OVERSHOOT} <= sigma*phi(rho/sigma) - rho*tail_lower(rho/sigma)",
            expect="proved",
        ),
        Claim(
            "overshoot-bound",
            r"That bound is at most $R$; indeed it equals $R$.",
            "sigma*phi(rho/sigma) - rho*tail_lower(rho/sigma) == R",
            expect="proved",
        ),
        Claim(
            "test-threshold",
            r"$T_{opt}$ is 1 just where the density at $\rho$ is at most $(d-A)/A$ times the "
            "density at 0.",
            "phi((x - rho)/sigma)/phi(x/sigma) == (d - A)/A * exp(rho*(x - x_test)/sigma^2)",
            expect="proved",
        ),
        Claim(
            "test-value",
            r"The weighted error of $T_{opt}$ is $g(d, A, \rho)$.",
            "(d - A)/A * (1 - Phi(x_test/sigma)) + Phi((x_test - rho)/sigma) == g",
            expect="proved",
        ),
        Claim(
            "neyman-pearson",
            r"No test has a smaller weighted error than $g(d, A, \rho)$.",
            Agrees(
                "g",
                best_test,
                tolerance=1e-5,
                over=[*BOUNDED, "d in integers [20, 1000]", "A in integers [1, 19]"],
            ),
            expect="supported",
        ),
        Claim(
            "optimise",
            r"Whatever $t$ is, the larger of the two lower bounds is at least $G$.",
            Inequality("max(t*x, 1 - t) >= x/(1 + x)", over=["t in [0, 1]", "x in [0, inf)"]),
            Inequality("G == x/(1 + x)", let={"x": "A*max(g - (m + R)/rho, 0)"}),
            expect="proved",
        ),
        Claim(
            "all-raised",
            r"For each $0 < B \le s$, the second part's best test has a weighted error "
            r"$g(s, B, \rho) \ge 0$.",
            Inequality("g(d=s, A=B) >= 0", over="B in integers [1, s]"),
            over="s in integers [1, inf)",
            at={"B": 100, "rho": 1},
            ref="Appendix B.5, equation B.14",
            expect="undefined",
            survives=r"Theorem 6 stands with $B < s$, and likewise $A < d$. At $B = s$ the "
            "threshold of the test is the logarithm of 0, and the bound would be 0.",
            repair=Repair(
                r"It has one for $0 < B < s$.",
                "g(d=s, A=B) >= 0",
                over="B in (0, s)",
                expect="proved",
            ),
        ),
        Claim(
            "shifted-events",
            r"Under $a+\rho$, $\mathbb{P}(a+\rho \notin CI_j) - \mathbb{P}(a \in CI_j) \ge "
            r"\mathbb{P}(L_j > a+\rho) - \mathbb{P}(0 \le L_j < a)$.",
            Counterexample(
                r"An interval that starts at $a$ contains $a$. Take $\sigma = 1$, select where "
                r"$X_j \ge a$ and let $L_j = a \vee (X_j - u)$ there; the selector is in "
                r"$\mathcal{F}(\delta)$ and the risk is finite. Below, $p$ is the chance of not "
                r"selecting and $q$ that of $L_j > a+\rho$.",
                "1 - Phi(a) <= 1 - delta",
                "(p + q) - (Phi(u - rho) - p) < q - p",
                let={"a": 5, "rho": 2, "u": 4, "delta": "0.7", "p": "Phi(-rho)", "q": "Phi(-u)"},
            ),
            expect="refuted",
            survives=r"Theorem 6 stands: the next display already works with $L_j \le a$.",
            repair=Repair(
                r"It holds with $L_j \le a$ in place of $L_j < a$. Here $S$ is 1 if $j$ is "
                r"selected, and otherwise $S$ and $L$ are 0.",
                "(1 - S*at_most(x=L, y=a + rho)) - S*at_most(x=L, y=a) >= "
                "above(x=L, y=a + rho) - at_most(x=L, y=a)",
                over="S in integers [0, 1]",
                given="(1 - S)*L == 0",
                expect="proved",
            ),
        ),
        Claim(
            "shifted-staircase",
            r"The lower limit lies under the staircase with steps at $a$, $a+\rho$ and $a+2\rho$.",
            "L <= a + rho - rho*at_most(x=L, y=a) + rho*above(x=L, y=a + rho) "
            "+ max(L - a - 2*rho, 0)",
            expect="proved",
        ),
        Claim(
            "shifted-rearrange",
            r"Write $p$ for $\mathbb{P}(L_j \le a)$, $q$ for $\mathbb{P}(L_j > a+\rho)$ and $E$ "
            r"for the mean overshoot past $a+2\rho$. Then $q - p \ge -(m+E)/\rho$.",
            "q - p >= -(m + E)/rho",
            over=["p in [0, 1]", "q in [0, 1 - p]", "E in [0, inf)"],
            given="a + rho - m <= a + rho - rho*p + rho*q + E",
            note=r"The printed form, with $L_j < a$, follows.",
            expect="proved",
        ),
    ],
)
