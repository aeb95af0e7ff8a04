"""Φ⁻¹ from a float64 guess, one value of Φ and a Taylor series with a bound on its remainder.

For a guess g, put t = (p − Φ(g))/φ(g). Then z(t) = Φ⁻¹(p) has z′ = w = exp((z² − g²)/2), so its
n-th derivative is P_n(z) wⁿ, where P_1 = 1 and P_(n+1) = P_n′ + n z P_n. While |t| < 2⁻⁴⁰ and
|g| < 38, z stays within 2|t| of g and wⁿ < 2. No coefficient of P_n is negative, so Lagrange's
remainder after n − 1 terms is at most 2 P_n(39) |t|ⁿ / n!.
"""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

from flint import arb, arb_poly, ctx, fmpq_poly

# Past this the series is no quicker than Arb's own Newton iteration.
_MOST_BITS = 600
_BITS_A_TERM = 44
_LARGEST_STEP = arb(2.0**-40)


def quick_quantile() -> Callable[[Any], arb | None]:
    """For use at the present precision. It gives None near 0, 1/2 and 1, and at high precision."""
    if ctx.prec > _MOST_BITS:
        return lambda _: None
    order = ctx.prec // _BITS_A_TERM + 2
    terms = [fmpq_poly([1])]  # P_n / n!
    for n in range(1, order):
        terms.append((terms[-1].derivative() + fmpq_poly([0, n]) * terms[-1]) / (n + 1))
    remainder = arb(0, 2 * terms.pop()(39))
    descending = [arb_poly(term) for term in reversed(terms)]
    guess_of, minus_root_half, root_two_pi = (
        NormalDist().inv_cdf,
        -arb(0.5).sqrt(),
        (2 * arb.pi()).sqrt(),
    )

    def lower(p: arb) -> arb | None:
        rough = float(p)
        if not 1e-300 < rough < 0.49:
            return None
        guess = arb(guess_of(rough))
        x = guess * minus_root_half
        step = (p - x.erfc() / 2) * root_two_pi * (x * x).exp()
        if not abs(step) < _LARGEST_STEP:
            return None
        total = remainder
        for term in descending:
            total = total * step + term(guess)
        return guess + total * step

    def quantile(p: Any) -> arb | None:
        ball = arb(p)
        if float(ball) < 0.5:
            return lower(ball)
        mirrored = lower(arb(1 - p))
        return None if mirrored is None else -mirrored

    return quantile
