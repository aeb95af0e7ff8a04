from proofs_check.proof_routes import lower_limit, normal_mean
from proofs_check.setting import LEVELS_AND_CONSTANT, RANGES
from verisci import Formula, operating_catalogue
from verisci.audit import Agrees, Claim, Limit, Result, Search

_CUT = "(max(threshold, margin) - theta)"
squared_distance = Formula(
    "squared_distance",
    f"theta^2*Phi({_CUT}) + (margin^2 + 1)*Phi(-{_CUT}) + ({_CUT} - 2*margin)*phi({_CUT})",
    symbol="r_{2}(<threshold>, <margin>, <theta>)",
    summary="Expected squared distance from a mean to its lower bound",
    catalogue=operating_catalogue,
)
ADAPTIVE = LEVELS_AND_CONSTANT | {"threshold": "t_adaptive", "margin": "u_adaptive"}


def by_quadrature(theta: float, threshold: float, margin: float) -> float:
    """Quadrature of (θ − L)² against the normal density."""
    return normal_mean(
        lambda x: (theta - lower_limit(x, threshold, margin)) ** 2, theta, threshold, margin
    )


lemma = Result(
    "Lemma 15",
    "The squared distance of the adaptive set",
    over=RANGES,
    formulas=[squared_distance],
    claims=[
        Claim(
            "second-moment",
            r"Under (B) and for large sizes, $\mathbb{E}(\theta_j - \hat{L}_{j,\hat{s}})^2 \le "
            r"C\sigma^2\log\hat{s}$ at each fixed $\hat{s}$ (the lemma's $t$). We find that "
            "$C = 8$ will do from sizes of 8.",
            Search(
                "squared_distance <= 8*log(s_hat)",
                over=[
                    "s in integers [8, inf)",
                    "d in integers [2*s, inf)",
                    "s_hat in integers [8, inf)",
                    "theta in [kappa_adaptive, inf)",
                ],
                let=ADAPTIVE,
            ),
            Limit(
                "squared_distance(theta=kappa_adaptive)/log(s_hat) < inf",
                paths=[
                    {"s": "n", "d": "n^2", "s_hat": "n"},
                    {"s": "ceil(log(log(n))) + 2", "d": "n", "s_hat": "s"},
                ],
                let=ADAPTIVE,
            ),
            checks=Agrees(
                "squared_distance",
                by_quadrature,
                tolerance=1e-7,
                cases=6,
                over=["theta in [1, 10]", "threshold in [0.5, 6]", "margin in [0.5, 6]"],
            ),
            expect="supported",
        ),
    ],
)
