"""Float64 with an unbounded exponent, for points where a step overflows or underflows.

A number m·2^e is stored as the complex number m + ei, so that numpy can index and broadcast it.
An operation that cannot give an accurate result gives NaN.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from verisci.symbolic.ufuncs import ufunc

Array: TypeAlias = Any
TINY = float(np.finfo(float).tiny)
_LOG_TWO = math.log(2)
_ZERO_EXPONENT = -1e307


def pack(value: Array, exponent: Array = 0.0) -> Array:
    mantissa, shift = np.frexp(value)
    exponent = np.where(mantissa == 0, _ZERO_EXPONENT, exponent + shift)
    packed = np.empty(exponent.shape, complex)
    packed.real = np.where(np.isfinite(mantissa + exponent), mantissa, np.nan)
    packed.imag = exponent
    return packed


def from_rational(value: Fraction) -> Array:
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    return pack(float(value / Fraction(2) ** exponent), float(exponent))


def unpack(x: Array, less: Array = 0.0) -> Array:
    return np.ldexp(x.real, np.clip(np.nan_to_num(x.imag - less), -2200, 2200).astype(np.int32))


def scale(x: Array, factor: Array) -> Array:
    return pack(x.real * factor, x.imag)


def add(x: Array, y: Array) -> Array:
    exponent = np.maximum(x.imag, y.imag)
    return pack(unpack(x, exponent) + unpack(y, exponent), exponent)


def sub(x: Array, y: Array) -> Array:
    return add(x, scale(y, -1))


def _product(mantissa: Array, first: Array, second: Array) -> Array:
    """Exponents past 2^40 carry rounding errors of their own, which matter if they cancel."""
    cancels = (np.abs(first) > 2.0**40) & (np.abs(first + second) < np.abs(first) / 1024)
    return pack(np.where(cancels, np.nan, mantissa), first + second)


def _is_tiny(x: Array) -> Array:
    return (x.imag < -1000) & (x.real != 0)


def _is_huge(x: Array) -> Array:
    return x.imag > 1000


def _exp(power: Array) -> Array:
    twos = np.rint(power / _LOG_TWO)
    return pack(np.exp(np.clip(power - twos * _LOG_TWO, -1, 1)), twos)


def _log(x: Array) -> Array:
    far = _is_tiny(x) | _is_huge(x)
    return np.where(far, np.log(x.real) + x.imag * _LOG_TWO, np.log(unpack(x)))


def _in_range(name: str, x: Array) -> Array:
    """The float64 routine, wherever its argument and its result fit."""
    result = ufunc(name)(unpack(x))
    underflows = (np.abs(result) < TINY) & (name == "gamma")
    lost = underflows | _is_huge(x) | (_is_tiny(x) & (name not in ("cos", "cosh")))
    return pack(np.where(lost, np.nan, result))


def _linear_near_zero(name: str, slope: float, x: Array) -> Array:
    return np.where(_is_tiny(x), scale(x, slope), _in_range(name, x))


def _power(base: Array, exponent: Array) -> Array:
    b, n = unpack(base), unpack(exponent)
    plain = np.power(b, n)
    fits = (
        ~_is_tiny(base)
        & ~_is_huge(base)
        & ((b == 0) | (np.isfinite(plain) & (np.abs(plain) > TINY)))
    )
    far = scale(_exp(n * _log(scale(base, np.sign(base.real)))), np.power(np.sign(base.real), n))
    return np.where(fits & ~_is_tiny(exponent) & ~np.isnan(b + n), pack(plain), far)


def _normal(x: Array) -> Array:
    z = np.clip(unpack(x), -1e150, None)
    tail = _exp(ufunc("log_ndtr")(z))
    return np.where(z <= -1e150, np.nan, np.where(z < -30, tail, pack(ufunc("ndtr")(z))))


def _quantile(p: Array) -> Array:
    logarithm = _log(p)
    far = ufunc("ndtri_exp")(logarithm)
    # scipy's value can be off by 1e-12, which one step of Newton's method removes.
    far = far + (ufunc("log_ndtr")(far) - logarithm) / far
    return pack(np.where(_is_tiny(p), far, ufunc("ndtri")(unpack(p))))


def _exponential(name: str, factor: Callable[[Array], Array], x: Array) -> Array:
    """A function that is factor·exp|x| far out."""
    z = unpack(x)
    near = _in_range(name, x) if name == "cosh" else _linear_near_zero(name, 1, x)
    far = (z if name == "expm1" else np.abs(z)) > 700
    return np.where(far, scale(_exp(np.abs(z)), factor(z)), near)


def _extreme(sign: int, x: Array, y: Array) -> Array:
    gap = sub(x, y).real
    return np.where(np.isnan(gap), np.nan, np.where(sign * gap > 0, x, y))


OPERATIONS: dict[str, Callable[..., Array]] = {
    "add": add,
    "sub": sub,
    "mul": lambda x, y: _product(x.real * y.real, x.imag, y.imag),
    "div": lambda x, y: _product(x.real / y.real, x.imag, -y.imag),
    "neg": lambda x: scale(x, -1),
    "abs": lambda x: scale(x, np.sign(x.real)),
    "max": partial(_extreme, 1),
    "min": partial(_extreme, -1),
    "pow": _power,
    "sqrt": lambda x: pack(np.sqrt(x.real * (1 + x.imag % 2)), x.imag // 2),
    "exp": lambda x: _exp(unpack(x)),
    "expm1": partial(_exponential, "expm1", np.ones_like),
    "sinh": partial(_exponential, "sinh", lambda z: np.sign(z) / 2),
    "cosh": partial(_exponential, "cosh", lambda _: 0.5),
    "log": lambda x: pack(_log(x)),
    "log1p": lambda x: np.where(_is_huge(x), pack(_log(x)), _linear_near_zero("log1p", 1, x)),
    "acosh": lambda x: np.where(_is_huge(x), pack(_log(x) + _LOG_TWO), _in_range("acosh", x)),
    "Phi": _normal,
    "erfc": lambda x: scale(_normal(scale(x, -math.sqrt(2))), 2),
    "Phi_inv": _quantile,
    "erfinv": partial(_linear_near_zero, "erfinv", math.sqrt(math.pi) / 2),
}


def operation(name: str) -> Callable[..., Array]:
    return OPERATIONS.get(name) or partial(_in_range, name)
