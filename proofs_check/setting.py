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
