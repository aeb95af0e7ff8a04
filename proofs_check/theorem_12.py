from proofs_check.proof_routes import least_weighted_error
from proofs_check.setting import EXAMPLE, RANGES
from verisci.audit import Agrees, Claim, Repair, Result, Search, Table

FAMILY = ["threshold in [t_fpr_ts, inf)", "margin in (0, inf)"]
AT_ITS_LENGTH = {"sigma": 1, "m": "risk_ts"}
SECOND_TERM = ["s in integers [2, inf)", "B in integers [1, s - 1]", "rho in (0, inf)"]
REAL_D = "rho^2/(2*sigma^2) >= log(B/(s - B))"


def best_test(d: int, A: int, rho: float, sigma: float) -> float:
    """The least weighted error of any test, by integrating the smaller of two densities."""
    return least_weighted_error((d - A) / A, sigma, rho, -rho)


theorem = Result(
    "Theorem 12",
    "Short two-sided sets cannot cover",
    statement="The bound is the largest of three terms; the third is Theorem 10's. The family "
    "searched has any threshold $t$ and margin $u$, with $m$ its exact length.",
    over=[*RANGES, *FAMILY],
    at=EXAMPLE,
    claims=[
        Claim(
            "first-term",
            r"Non-coverage is at least $G_{TS}(d, A, \rho, m)$ for $\rho \ge a$ and $A \le s$, "
            "where that has a value.",
            Search(
                "G_ts <= 1 - worst_coverage_ts",
                over=["d in integers [s + 1, inf)", "A in integers [1, s]", "rho in [snr, inf)"],
                given="rho^2/2 >= log(A/(d - A))",
                let=AT_ITS_LENGTH,
            ),
            checks=Agrees(
                "g_ts",
                best_test,
                tolerance=1e-5,
                cases=6,
                over=[
                    "d in integers [2, 1000]",
                    "A in integers [1, d/2]",
                    "sigma in [0.5, 2]",
                    "rho in [sigma/2, 5*sigma]",
                ],
            ),
            ref="(A.7)",
            expect="supported",
        ),
        Claim(
            "second-term",
            r"Non-coverage is at least $G_{TS}(s, B, \rho, m)$, where that has a value.",
            Search(
                "G_ts(d=s, A=B) <= 1 - worst_coverage_ts",
                over=SECOND_TERM,
                given=REAL_D,
                let=AT_ITS_LENGTH,
            ),
            checks=Table(
                "The slack at the paper's sizes: the least length that the two suprema allow at "
                "coverage {{1 - alpha}}, and the lengths of valid sets.",
                {
                    "Least allowed": "best_length_floor",
                    "sharp-ts (ours)": "sharp_ts_risk",
                    r"$\widehat{M}^{TS}$": "risk_ts(margin=u_hat_ts)",
                },
                rows=[{"snr": snr} for snr in (5, 7, 10)],
                digits=3,
            ),
            ref="(A.7)",
            expect="supported",
        ),
        Claim(
            "defined",
            r"The second supremum ranges over $\rho \ge 0$ and $B \le s$.",
            "D(d=s, A=B) >= 0",
            over=["B in integers [1, s]", "rho in [0, inf)"],
            at={"s": 10, "B": 9, "rho": 1},
            survives=r"The theorem stands. $D$ has no value where the argument of $\cosh^{-1}$ is "
            r"below 1, as here, nor at $B = s$ or $\rho = 0$; those points can be left out.",
            repair=Repair(
                r"Take it over $\rho > 0$ and $B \le s/2$.",
                given=["2*B <= s", "rho > 0"],
                expect="proved",
            ),
            expect="undefined",
        ),
    ],
)
