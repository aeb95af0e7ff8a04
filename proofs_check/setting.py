"""The paper's standing assumptions, the values of its Section 6, and paths for its limits."""

RANGES = (
    "s in integers [1, inf)",
    "d in integers [s, inf)",
    "alpha in (0, 1)",
    "alpha_prime in (0, alpha)",
    "delta in (0, 1)",
    "snr in (0, inf)",
    "sigma in (0, inf)",
)

LEVELS = {"alpha": "0.05", "alpha_prime": "0.025", "delta": "0.7", "sigma": "1"}
SIZES = {"d": "1000", "s": "100"}
EXAMPLE = SIZES | LEVELS

PROPORTIONAL = {"s": "n", "d": "10*n"}
POLYNOMIAL = {"s": "n", "d": "n^2"}
VERY_SPARSE = {"s": "ceil(log(n))", "d": "n"}
PATHS = (PROPORTIONAL, POLYNOMIAL, {"s": "n", "d": "n^5"})

# Bounded, for tests on drawn data.
SMALL = (
    "s in integers [1, 8]",
    "d in integers [s + 1, 40]",
    "alpha in [0.02, 0.4]",
    "alpha_prime in [alpha/10, 9*alpha/10]",
    "delta in [0.5, 0.99]",
    "sigma in [0.1, 10]",
)

# Large enough, at these levels, for every statement that asks for a large C′.
LEVELS_AND_CONSTANT = LEVELS | {"C_prime": "10"}

HAT = {"threshold": "t_hat", "margin": "u_hat"}
BAR = {"threshold": "t_bar", "margin": "u_bar"}
HAT_TS = {"threshold": "t_hat_ts", "margin": "u_hat_ts"}
BAR_TS = {"threshold": "t_bar_ts", "margin": "u_bar_ts"}
