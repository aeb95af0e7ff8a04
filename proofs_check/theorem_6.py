from proofs_check.proof_routes import least_weighted_error
from proofs_check.setting import EXAMPLE, HAT, RANGES
from verisci.audit import Agrees, Claim, Repair, Result, Search, Table

# Sets of the class: any threshold that keeps the false positive rate, and any margin.
FAMILY = ["threshold in [t_fpr, inf)", "margin in [0, inf)"]
AT_ITS_RISK = {"sigma": 1, "m": "risk"}


def best_test(d: int, A: int, rho: float, sigma: float) -> float:
    """The least weighted error of any test, by integrating the smaller of two densities."""
    return least_weighted_error((d - A) / A, sigma, rho)


theorem = Result(
    "Theorem 6",
    "Short one-sided sets cannot cover",
    statement="The bound is the largest of three terms; the third is Theorem 1's. The family "
    "searched has any threshold $t$ and margin $u$, with $m$ its exact risk.",
    over=[*RANGES, *FAMILY],
    at=EXAMPLE,
    claims=[
        Claim(
            "first-term",
            r"Non-coverage is at least $G(d, A, \rho, m)$ for all $\rho \ge a$ and $A \le s$.",
            Search(
                "G <= 1 - worst_coverage",
                over=["d in integers [s + 1, inf)", "A in integers [1, s]", "rho in [snr, inf)"],
                let=AT_ITS_RISK,
            ),
            checks=Agrees(
                "g",
                best_test,
                tolerance=1e-5,
                cases=6,
                over=[
                    "d in integers [2, 1000]",
                    "A in integers [1, d - 1]",
                    "sigma in [0.5, 2]",
                    "rho in [sigma/2, 5*sigma]",
                ],
            ),
            ref="(3.2)",
            expect="supported",
        ),
        Claim(
            "second-term",
            r"Non-coverage is at least $G(s, B, \rho, m)$ for all $\rho > 0$ and $B < s$.",
            Search(
                "G(d=s, A=B) <= 1 - worst_coverage",
                over=["s in integers [2, inf)", "B in integers [1, s - 1]", "rho in (0, inf)"],
                let=AT_ITS_RISK,
            ),
            checks=Table(
                "The slack at the paper's sizes: the least risk that the two suprema allow at "
                "coverage {{1 - alpha}}, and the risks of valid sets.",
                {
                    "Least allowed": "best_risk_floor",
                    "sharp (ours)": "sharp_risk",
                    r"$\widehat{M}$": "risk",
                },
                rows=[{"snr": snr} for snr in ("4.1", 6, 10)],
                digits=3,
                let=HAT,
            ),
            ref="(3.2)",
            expect="supported",
        ),
        Claim(
            "defined",
            r"The second supremum ranges over $\rho \ge 0$ and $B \le s$.",
            "0 <= G(d=s, A=B) < 1",
            over=["B in integers [1, s]", "rho in [0, inf)", "m in (0, inf)"],
            at={"B": 100, "rho": 1, "m": 1},
            survives=r"The theorem stands: $G$ has no value at $B = s$ or $\rho = 0$ (nor the "
            "first term at $A = d$), and those ends can be left out.",
            repair=Repair(
                r"Take it over $\rho > 0$ and $B < s$.", given=["B < s", "rho > 0"], expect="proved"
            ),
            expect="undefined",
        ),
    ],
)
