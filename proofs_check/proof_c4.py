import numpy as np

from proofs_check.proof_setting import NOTATION
from proofs_check.setting import EXAMPLE, LEVELS
from verisci.audit import Claim, Counterexample, Repair, Result, Slip, Trial

SABOTAGED = {
    "d": "10^5",
    "s": 5,
    "snr": "3.2",
    "u": "Phi_inv(1 - 0.02/d)",
    "h": "0.01",
    "K": "10^4",
}


def chi_square_bound(rng: np.random.Generator, n: float) -> None:
    """Draw two laws on n points, the second near the first or far from it."""
    p, far = rng.dirichlet(np.ones(int(n)), size=2)
    q = p + rng.uniform() ** 3 * (far - p)
    assert np.abs(p - q).sum() / 2 <= np.sqrt(np.sum((q - p) ** 2 / p)) / 2 + 1e-15


proof = Result(
    "Appendix C.4",
    "Proof of Theorem 20",
    id="proof-c4",
    proves=["theorem-20"],
    over=[
        "s in integers [1, inf)",
        "d in integers [s, inf)",
        "alpha in (0, 1/2)",
        "sigma in (0, inf)",
    ],
    at=EXAMPLE,
    formulas=NOTATION,
    slips=[
        Slip(
            r"$\mathbb{P}_\pi(\theta \in \mathcal{M})$",
            r"$\mathbb{P}_\pi(\theta' \in \mathcal{M})$",
            "C.4, (C5)",
        )
    ],
    claims=[
        Claim(
            "total-variation",
            r"The total variation distance is at most "
            r"$\frac{1}{2}[\mathbb{E}(L_\pi^2) - 1]^{1/2}$.",
            Trial(chi_square_bound, over="n in integers [2, 20]", cases=40),
            ref="Appendix C.4, equation C4",
            expect="supported",
        ),
        Claim(
            "both-covered",
            r"If the set covers $\theta'$ with chance $p$, $\theta$ with chance $q$ and both with "
            r"chance $r$, and $v$ bounds the total variation, then $r \ge 1 - 2\alpha - v$.",
            "r >= 1 - 2*alpha - v",
            over=["v in [0, inf)", "p in [1 - alpha - v, 1]", "q in [1 - alpha, 1]", "n in [0, 1]"],
            let={"r": "p + q - (1 - n)"},
            note="Here $n$ is the chance that it covers neither.",
            ref="Appendix C.4, equation C6",
            expect="proved",
        ),
        Claim(
            "choice",
            r"At $\kappa^2 = \sigma^2\log(d\eta^2 + 1)$ the bound (C6) is $1/2 - \alpha$.",
            "1 - 2*alpha - sqrt(likelihood_moment(rho=sigma*kappa_le_cam) - 1)/2 == 1/2 - alpha",
            expect="proved",
        ),
        Claim(
            "indicator",
            r"Summed over $j$, the chance that $CI_j$ holds both 0 and $\kappa$ is at most "
            r"$\mathbb{E}(\theta_j - L_j)/\kappa$.",
            Counterexample(
                r"The distance $\theta_j - L_j$ is signed, and this class lets $L_j$ be huge on a "
                r"rare event. Select where $X_j \ge \Phi^{-1}(\delta)$, take $L_j = (X_j - u)_+$, "
                r"and add $K$ to every selected $L_j$ when $0 \le X_1 \le h$. The facts say that "
                r"the signal lies in case (1), that non-coverage is at most $\alpha$, and that the "
                r"mean over $j$ of $\mathbb{E}(\theta_j - L_j)$ is negative, as no chance is.",
                "kappa_star2 <= snr <= kappa_le_cam",
                "s*Delta + d*(1 - Phi(u)) + h*phi(0) <= alpha",
                "kappa_le_cam - (d - 1)/d * K*(Phi(h) - Phi(0))*Phi(kappa_le_cam - t_fpr) < 0",
                let=LEVELS | SABOTAGED,
            ),
            expect="refuted",
            survives=r"Theorem 20 falls with this step, and stands for the risk "
            r"$\mathbb{E}(\theta_j - L_j)_+$.",
            repair=Repair(
                r"An interval that holds both $a$ and $a+\kappa$ has $(a + \kappa - L_j)_+ \ge "
                r"\kappa$. Here $a = 0$ for (C2), and $a$ is the least signal for (C3).",
                "at_most(x=L, y=a) <= max(a + kappa - L, 0)/kappa",
                over=["a in [0, inf)", "kappa in (0, inf)", "L in [0, inf)"],
                expect="proved",
            ),
        ),
        Claim(
            "conclusion",
            r"$\kappa(1/2 - \alpha)$ is the bound (C2), and with $s$ for $d$ it is the bound (C3).",
            "sigma*kappa_le_cam*(1/2 - alpha) == risk_bound_low",
            "sigma*kappa_le_cam(d=s)*(1/2 - alpha) == risk_bound_high",
            expect="proved",
        ),
    ],
)
