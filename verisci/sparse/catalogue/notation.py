"""The symbols and shorthand in which the formulas are written."""

from typing import Any

from sympy import log, sqrt, symbols

from verisci.sparse.catalogue import catalogue
from verisci.symbolic.sympy_functions import Max

define = catalogue.define

d, s, s_hat, size, A, B, W, V, c = symbols("d s s_hat size A B W V c")
snr, rho, m, sigma, y, t = symbols("snr rho m sigma y t")
alpha, alpha_prime, delta, epsilon = symbols("alpha alpha_prime delta epsilon")
C_prime, C_2, C_4 = symbols("C_prime C_2 C_4")

ORDERED = (s <= d, alpha_prime < alpha)


def positive_part(x: Any) -> Any:
    return Max(x, 0)


def root_two_log(x: Any) -> Any:
    """√(2 log x), which has a value for x ≥ 1."""
    return sqrt(2 * log(x))
