"""The settings at which a confidence set is tested: its SNR regimes and their corners."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from verisci.errors import InputError
from verisci.numeric.sampler import Reach
from verisci.sparse.methods import METHODS, Method
from verisci.sparse.operating import catalogue
from verisci.sparse.setting import condition, expression
from verisci.symbolic.tree import Expr
from verisci.testing.allowance import reference
from verisci.testing.domains import Domain
from verisci.testing.shrinking import Numbers

NAMES = ("d", "s", "snr", "sigma", "alpha", "alpha_prime", "delta")
MAX_D = 2000
_EXAMPLE: Numbers = {"d": 1000, "s": 100, "snr": 5.0, "sigma": 1.0}
_EXAMPLE |= {"alpha": 0.05, "alpha_prime": 0.025, "delta": 0.7}
# Each differs from the example in one value, which shows up a cache with too short a key.
_NEIGHBOURS: Numbers = {"d": 1024, "s": 90, "snr": 5.5, "sigma": 2.5}
_NEIGHBOURS |= {"alpha": 0.1, "alpha_prime": 0.01, "delta": 0.8}
_CORNERS: list[Numbers] = [
    {"d": 1, "s": 1},
    {"d": 2, "s": 1},
    {"d": 2, "s": 2},
    {"d": 50, "s": 50},
    {"d": 50, "s": 49},
    {"d": 1000, "s": 1},
    {"alpha": 1e-8, "alpha_prime": 1e-9},
    {"sigma": 1e-150},
    {"sigma": 1e150},
    {"alpha": 1e-25, "alpha_prime": 5e-26},
    {"alpha": 1e-200, "alpha_prime": 5e-201},
    {"delta": 0.1},
    {"delta": 0.999999},
    # Here a threshold is a float64, so that data can tie with it.
    {"delta": 0.5},
    {"d": 10, "s": 1, "alpha": 0.75, "alpha_prime": 0.5},
]
_SHORTER: Numbers = {"d": 60, "s": 7}
_LONG: Numbers = {"d": 70_000, "s": 300}


def regimes_of(method: Method) -> dict[str, list[str]]:
    """The conditions for each regime. "below" lies outside the method's hypotheses."""
    if method.condition is None:
        return {"any": []}
    switch = _switch(method)
    found = {
        "any": [method.condition],
        "low": [method.condition, f"snr < {switch}"],
        "high": [method.condition, f"snr >= {switch}"],
    }
    if method in METHODS.values() and not method.ours:
        # The cutoff lies above the switch, said in a form that can be solved for delta.
        rival = "t_bar{}_high" if method.switch else "u_hat{}_low"
        strict_delta = f"{method.sided('t_fpr')} > {rival.format(method.sided(''))}"
        found["high-only"] = [method.condition, strict_delta]
        found["below"] = [f"snr < {method.cutoff}", f"snr < {switch}"]
    return found


def _switch(method: Method) -> str:
    return method.switch or ("kappa_hat" if method.sides == 1 else "phi_hat")


def regime_domain(
    method: Method, regime: str, narrowed: Iterable[Expr] = (), max_d: int | None = MAX_D
) -> Domain:
    regimes = regimes_of(method)
    if regime not in regimes:
        raise InputError(f"{method.name} has no regime {regime!r}; it has {', '.join(regimes)}")
    parameters = {name: catalogue.parameters[name] for name in NAMES}
    parameters["d"] = replace(parameters["d"], typical=(2, 1000))
    parameters["s"] = replace(parameters["s"], typical=(1, 200))
    texts = ["s <= d", "alpha_prime < alpha", *regimes[regime]]
    texts += [f"d <= {max_d}"] if max_d else []
    branches = [expression(text) for text in (method.threshold, method.margin) if text]
    reach = Reach(8 if method.ours else 30, doubles=True)
    return Domain(parameters.values(), [*map(condition, texts), *narrowed], branches, reach)


def settings_of(
    method: Method, regimes: list[str], narrowed: list[Expr], count: int, seed: int
) -> Iterator[Numbers]:
    """The paper's example and corners near it, then `count` settings drawn across the regimes."""
    whole = regime_domain(method, "below" if "below" in regimes else "any", narrowed, None)
    for change in [{}, *({name: value} for name, value in _NEIGHBOURS.items())]:
        yield from filter(whole.__contains__, [_EXAMPLE | change])
    for corner in [{}, *_CORNERS, _LONG]:
        base = _EXAMPLE | _SHORTER | corner
        tried = (base | {"snr": snr} for snr in _levels(method, base))
        few = method.ours or corner is _LONG
        yield from islice(filter(whole.__contains__, tried), 1 if few else None)
    for regime in regimes:
        share = count // (8 if regime == "high-only" else min(len(regimes), 2)) + 1
        domain = regime_domain(method, regime, narrowed)
        yield from map(domain.numbers, islice(domain.sampler.points(share + 5, seed), share))


def _levels(method: Method, values: Numbers) -> list[float]:
    """Values of snr on either side of the method's cutoff and of its change of regime."""
    if method.condition is None:
        return [values["snr"]]
    places = (
        reference(expression(text), values) for text in (_switch(method), method.cutoff) if text
    )
    shifts = (0.3, -3e-7, 3e-7)
    return [round(place.value + shift, 7) for place in places if place for shift in shifts]
