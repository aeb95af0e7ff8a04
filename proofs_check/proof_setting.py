"""Notation that the proofs share, beyond the paper's closed forms."""

from proofs_check.setting import LEVELS, LEVELS_AND_CONSTANT, POLYNOMIAL, SIZES, VERY_SPARSE
from verisci import Formula
from verisci.audit import Inequality

_REAL_PAIR = ["x", "y"]
NOTATION = (
    Formula(
        "above",
        "piecewise(1, x > y, 0)",
        _REAL_PAIR,
        symbol=r"I\left(<x> > <y>\right)",
        summary="1 if x > y, and else 0",
    ),
    Formula(
        "at_most",
        "piecewise(0, x > y, 1)",
        _REAL_PAIR,
        symbol=r"I\left(<x> \le <y>\right)",
        summary="1 if x ≤ y, and else 0",
    ),
    Formula(
        "choose",
        "exp(loggamma(n + 1) - loggamma(k + 1) - loggamma(n - k + 1))",
        ["n in [0, inf)", "k in [0, inf)"],
        domain="k <= n",
        symbol=r"\binom{<n>}{<k>}",
        summary="The binomial coefficient",
    ),
    Formula(
        "tail_simple",
        "sqrt(2/pi) * exp(-y^2/2) / (2*y)",
        ["y in (0, inf)"],
        symbol=r"\tilde{Q}\left(<y>\right)",
        summary="The weaker form of Lemma 16's upper bound that the proofs use",
    ),
)
TAIL = Inequality("Phi(-y) <= tail_simple", over="y in (0, inf)")

# Where d and s grow; from s = 5, κ** and κ̄ have a value at all levels. The asymptotic thresholds
# depend on α only through β = α − α′, so β takes its place, and covers every 0 < α′ < α < 1.
BY_BETA = {"alpha": "alpha_prime + beta"}
GROWING = (
    "s in integers [5, inf)",
    "d in integers [s + 2, inf)",
    "beta in (0, 1)",
    "alpha_prime in (0, 1 - beta)",
    "delta in (0, 1)",
    "snr in (0, inf)",
    "C_prime in [0, inf)",
)
GROWING_TEXT = (
    r"As $d$ and $s$ grow, the steps are checked for $s \ge 5$, $d-s \ge 2$ and $C' \ge 0$, with "
    r"$\beta = \alpha-\alpha'$."
)
ADAPTIVE = (GROWING[0], "d in integers [2*s, inf)", *GROWING[2:])

# The levels of Section 6: α and α′ alone, and all of them with a C′ that is large enough.
SPLIT = {"alpha_prime": LEVELS["alpha_prime"], "beta": "0.025"}
FIXED = LEVELS_AND_CONSTANT | SPLIT
USUAL = SIZES | FIXED

# As L runs over (0, ∞), A takes every value below d/2, and L is log(d/A − 1).
LOG_ODDS_RANGES = ("d in integers [1, inf)", "L in (0, inf)", "sigma in (0, inf)")
LOG_ODDS = {"A": "d/(1 + exp(L))", "rho": "sigma*kappa_middle"}
LOG_ODDS_PATHS = (
    {"d": "n^2", "L": "log(n - 1)"},
    {"d": "n", "L": "log(n/log(n) - 1)"},
    {"d": "n", "L": "log(log(n))"},
)

HALF_FULL = {"s": "n", "d": "2*n"}
ADAPTIVE_PATHS = (HALF_FULL, POLYNOMIAL, VERY_SPARSE)
