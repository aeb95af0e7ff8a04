from proofs_check.proof_routes import least_weighted_error
from proofs_check.proof_setting import NOTATION
from proofs_check.setting import EXAMPLE
from verisci.audit import Agrees, Claim, Inequality, Repair, Result

REAL_D = "(d - A)/A * exp(rho^2/(2*sigma^2)) >= 1"
DENSITIES = {
    "f_0": "phi(x/sigma)/sigma",
    "f_1": "(phi((x - rho)/sigma) + phi((x + rho)/sigma))/(2*sigma)",
}


def best_test(d: float, A: float, rho: float, sigma: float) -> float:
    """Quadrature of the smaller of the two weighted densities."""
    return least_weighted_error((d - A) / A, sigma, rho, -rho)


proof = Result(
    "Appendix B.11",
    "Proof of Theorem 12",
    id="proof-b11",
    proves=["theorem-12"],
    statement="A step between expectations is checked for each value of the data or of the "
    "interval, which implies it for every set.",
    over=[
        "d in integers [2, inf)",
        "A in (0, d)",
        "rho in (0, inf)",
        "sigma in (0, inf)",
        "m in (0, inf)",
        "x in (-inf, inf)",
        "L in (-inf, inf)",
        "U in [L, inf)",
    ],
    let=DENSITIES,
    at=EXAMPLE,
    formulas=NOTATION,
    claims=[
        Claim(
            "length",
            r"An interval that holds both 0 and $\rho$ is at least $\rho$ long.",
            "at_most(x=L, y=0)*at_most(x=rho, y=U) <= abs(U - L)/rho",
            expect="proved",
        ),
        Claim(
            "events",
            r"An interval that holds 0 either misses $\rho$ or holds both.",
            "1 - at_most(x=L, y=rho)*at_most(x=rho, y=U) >= "
            "at_most(x=L, y=0)*at_most(x=0, y=U) - at_most(x=L, y=0)*at_most(x=rho, y=U)",
            expect="proved",
        ),
        Claim(
            "change-of-measure",
            r"The weighted error of a test $T$ is a mean under the null.",
            "(d - A)/A*(1 - T)*f_0 + T*f_1 == f_0*((d - A)/A + T*(f_1/f_0 - (d - A)/A))",
            over="T in integers [0, 1]",
            expect="proved",
        ),
        Claim(
            "test-threshold",
            r"The likelihood ratio reaches $(d-A)/A$ at $|x| = \sigma D$, for each "
            r"$0 < A \le s$ and $\rho \ge a$.",
            "f_1/f_0 == (d - A)/A",
            over="A in integers [1, d - 1]",
            let={"x": "sigma*D"},
            at={"d": 10, "A": 9, "rho": 1},
            expect="undefined",
            survives=r"Theorem 12 stands where $D$ has a value, as it has whenever $A \le d/2$. "
            r"Elsewhere the best test is $T = 0$, whose weighted error is $(d-A)/A$.",
            repair=Repair(
                r"It does so if the argument of $\cosh^{-1}$ is at least 1.",
                given=REAL_D,
                expect="proved",
            ),
        ),
        Claim(
            "test-region",
            r"The ratio increases with $|x|$, so $T^*$ is 1 on an interval about 0.",
            "f_1/f_0 == cosh(rho*x/sigma^2)*exp(-rho^2/(2*sigma^2))",
            Inequality("cosh(x) <= cosh(y)", over="y in [0, inf)", given="abs(x) <= y"),
            expect="proved",
        ),
        Claim(
            "test-value",
            r"Where $D$ has a value, the weighted error of $T^*$ is $g_{TS}(d, A, \rho)$.",
            "(d - A)/A*(1 - Phi(D) + Phi(-D)) + (Phi(D - r) - Phi(-D - r))/2 "
            "+ (Phi(D + r) - Phi(-D + r))/2 == g_ts",
            let={"r": "rho/sigma"},
            given=REAL_D,
            expect="proved",
        ),
        Claim(
            "neyman-pearson",
            "No test has a smaller weighted error.",
            Agrees(
                "g_ts",
                best_test,
                tolerance=1e-5,
                over=[
                    "d in integers [40, 1000]",
                    "A in integers [1, 20]",
                    "rho in [0.5, 4]",
                    "sigma in [0.8, 2]",
                ],
            ),
            expect="supported",
        ),
        Claim(
            "optimise",
            r"As for Theorem 6, the larger of the two lower bounds is at least $G_{TS}$.",
            "max(t*A*(g_ts - m/rho), 1 - t) >= G_ts",
            over="t in [0, 1]",
            given=REAL_D,
            expect="proved",
        ),
        Claim(
            "centre",
            r"The omitted second part can move $B$ signals by $\pm\rho$ within $\Theta(s, a)$, if "
            r"it starts from $a+\rho$.",
            "abs(a + rho + z*rho) >= a",
            over=["a in (0, inf)", "z in integers [-1, 1]"],
            note=r"Starting from $a$, as the proof of Theorem 6 does, would leave the parameter "
            r"space at $a-\rho$.",
            expect="proved",
        ),
    ],
)
