import numpy as np

from verisci.audit import Agrees, Claim, Result


def by_quadrature(d: int, rho: float, sigma: float) -> float:
    """Gauss–Hermite quadrature of the squared likelihood ratio, in all d dimensions."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    grid = np.meshgrid(*[sigma * nodes] * d, sparse=True)
    ratio = sum(np.exp((x**2 - (x - rho) ** 2) / (2 * sigma**2)) for x in grid) / d
    moment = np.asarray(ratio) ** 2
    for _ in range(d):
        moment = (moment * weights).sum(axis=-1) / weights.sum()
    return float(moment)


lemma = Result(
    "Lemma 21",
    "The second moment of the likelihood ratio",
    claims=[
        Claim(
            "second-moment",
            r"For one signal of size $\rho$ in a random place, $\mathbb{E}_0(L_\pi^2) = "
            r"1 + (e^{\rho^2/\sigma^2} - 1)/d$.",
            Agrees(
                "likelihood_moment",
                by_quadrature,
                over=["d in integers [1, 3]", "sigma in [0.1, 10]", "rho in (0, 2*sigma]"],
            ),
            expect="supported",
        ),
    ],
)
