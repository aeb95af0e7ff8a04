"""The error function's tail and inverses on an mpmath context, accurate however far out."""

from collections.abc import Callable
from typing import Any

# mpmath's own erfc overflows a float in choosing its method.
_FAR = 1e100


def erfc(mp: Any, x: Any) -> Any:
    if abs(x) < _FAR:
        return mp.erfc(x)
    if x < 0:
        return mp.mpf(2)
    square = mp.fmul(x, x, exact=True)
    return mp.exp(mp.fneg(square, exact=True)) * _scaled_erfc(mp, x)


def _scaled_erfc(mp: Any, x: Any) -> Any:
    """exp(x²) erfc(x)."""
    if x < _FAR:
        return mp.exp(mp.fmul(x, x, exact=True)) * mp.erfc(x)
    return mp.hyp2f0(1, 0.5, -1 / x**2) / (x * mp.sqrt(mp.pi))


def erfinv(mp: Any, y: Any) -> Any:
    """For |y| up to about 1/2."""
    return _newton(mp, y, lambda x: (y - mp.erf(x)) * mp.sqrt(mp.pi) / 2 * mp.exp(x * x))


def erfcinv(mp: Any, y: Any) -> Any:
    """For y up to about 1/2. The logarithm of the tail is concave, so Newton's method converges."""

    def step(x: Any) -> Any:
        scaled = _scaled_erfc(mp, x)
        return (mp.log(scaled) - x * x - mp.log(y)) * scaled * mp.sqrt(mp.pi) / 2

    return _newton(mp, mp.sqrt(-mp.log(y)), step)


def quantile(mp: Any, p: Any) -> Any:
    if not 0 < p < 1:
        return {0: mp.ninf, 1: mp.inf}.get(p, mp.nan)
    if 0.25 <= p <= 0.75:
        return mp.sqrt(2) * erfinv(mp, 2 * p - 1)
    return mp.sign(p - 0.5) * mp.sqrt(2) * erfcinv(mp, 2 * min(p, 1 - p))


def _newton(mp: Any, x: Any, step: Callable[[Any], Any]) -> Any:
    """Converge at low precision, then double the precision with each step."""
    precisions = [mp.prec + 20]
    while precisions[-1] > 100:
        precisions.append(precisions[-1] // 2 + 10)
    for bits in reversed(precisions):
        with mp.workprec(bits):
            for _ in range(100):
                change = step(x)
                x += change
                if abs(change) <= mp.ldexp(abs(x), -bits // 2):
                    break
            else:
                raise ArithmeticError("Newton's method did not converge")
    return +x
