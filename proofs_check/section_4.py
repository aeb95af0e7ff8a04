from proofs_check.setting import EXAMPLE, LEVELS_AND_CONSTANT, PATHS, RANGES
from verisci import Formula, operating_catalogue
from verisci.audit import Claim, Inequality, Limit, Repair, Result, Slip

on_grid = Formula(
    "s_on_grid",
    "s_rounded",
    domain="s_rounded <= d",
    ref="Section 4",
    symbol=r"\hat{s}_{T}",
    summary="s_rounded, on the paper's grid, which stops at d",
    catalogue=operating_catalogue,
)
ROUNDS_UP = "size < s_on_grid <= 2*size"

section = Result(
    "Section 4",
    "The adaptive set",
    over=RANGES,
    at=EXAMPLE,
    formulas=[on_grid],
    slips=[
        Slip(r"condition “a.”, with $\xi_d$", r"condition (B), with $\bar{\xi}_d$", "Section 4")
    ],
    claims=[
        Claim(
            "estimate-defined",
            r"$\hat{s}$ rounds the number selected up to the grid $\{1, 2, \dots, 2^T\}$.",
            Inequality(ROUNDS_UP, at={"size": 0}),
            Inequality(ROUNDS_UP, at={"size": 600}),
            over="size in integers [0, d]",
            survives=r"Theorem 9 stands. $\hat{s}$ has no value when nothing is selected, which at "
            r"$\theta = 0$ has probability {{(1 - fpr(threshold=t_adaptive))^d | 3}}, but then no "
            "margin is needed; nor when $2^T$ or more are selected.",
            repair=Repair(
                "Take the next power of two above the number selected, and 2 if that is 0.",
                "size < s_rounded(size=max(size, 1)) <= 2*max(size, 1)",
                expect="proved",
            ),
            expect="undefined",
        ),
        Claim(
            "thresholds",
            r"With $2s \le d$, both selection thresholds are asymptotically $\sqrt{2\log d}$.",
            Limit("t_adaptive/sqrt(2*log(d)) == 1", paths={"d": "10*n", "s": "n"}),
            Limit("t_bar_high/sqrt(2*log(d)) == 1", paths=[PATHS[0], {"s": "n", "d": "2*n"}]),
            let=LEVELS_AND_CONSTANT,
            expect="supported",
        ),
        Claim(
            "no-recovery",
            "Condition (B) does not make exact support recovery possible: at its lower end the "
            "least Hamming loss stays above Remark 4's constant.",
            Limit(
                "s*g(A=s, rho=sigma*kappa_adaptive) >= exp(-C_prime/2)/(3*sqrt(pi))", paths=PATHS
            ),
            let=LEVELS_AND_CONSTANT,
            note="The text says that recovery is impossible under (B). We read that at equality: "
            "(B) has no upper limit, and strong signals can be recovered.",
            expect="supported",
        ),
    ],
)
