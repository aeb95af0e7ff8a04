"""Hypothesis strategies that draw valid cases on log scales and shrink to round numbers."""

import math
from functools import lru_cache

import numpy as np
from hypothesis import strategies as st

from verisci.errors import InputError
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.formula import Formula
from verisci.numeric.sampler import Reach
from verisci.numeric.sampler.strategy import point_strategy
from verisci.sparse.catalogue import catalogue as paper
from verisci.sparse.methods import Method, method_named
from verisci.sparse.operating import catalogue as operating
from verisci.sparse.setting import condition
from verisci.symbolic.parser import parse_condition, parse_expression, parse_ranges
from verisci.symbolic.tree import Expr, all_of
from verisci.testing.allowance import is_clear
from verisci.testing.calling import at_least
from verisci.testing.domains import Domain, Texts, domain_of, formula_named, narrowing, several
from verisci.testing.regimes import MAX_D, NAMES, regime_domain, regimes_of
from verisci.testing.set_cases import Floats
from verisci.testing.shrinking import Numbers

__all__ = ["around", "correlations", "parameters", "points", "settings", "thetas"]


def parameters(
    formula: Formula | str, over: Texts = (), given: Texts = ()
) -> st.SearchStrategy[Numbers]:
    """Keyword arguments within a formula's domain and hypotheses, and at its branch points."""
    formula = formula_named(formula)
    narrowed = narrowing(formula.parameter_names, over, given, formula.catalogue)
    return _drawn(domain_of(formula, narrowed), formula.conditions, formula.hypotheses)


def points(
    over: Texts,
    given: Texts = (),
    *,
    branches: Texts = (),
    decades: int = 300,
    formulas: Catalogue = paper,
) -> st.SearchStrategy[Numbers]:
    """A number for each range, meeting the conditions, between 10^-decades and 10^decades.

    Values fall at and beside the places where the expressions in `branches` change branch.
    """
    ranges = parse_ranges(several(over), formulas)
    names = [r.name for r in ranges]
    conditions = [parse_condition(text, names, formulas) for text in several(given)]
    trees = [parse_expression(text, names, formulas) for text in several(branches)]
    return _drawn(Domain(ranges, conditions, trees, Reach(decades, doubles=True)))


def settings(
    method: str | Method = "hat",
    regime: str = "any",
    over: Texts = (),
    given: Texts = (),
    *,
    max_d: int | None = MAX_D,
) -> st.SearchStrategy[Numbers]:
    """d, s, snr, sigma, alpha, alpha_prime and delta, in one of a method's SNR regimes."""
    method = method_named(method)
    domain = regime_domain(method, regime, narrowing(NAMES, over, given, operating), max_d)
    return _drawn(domain, *map(condition, regimes_of(method)[regime]))


def _drawn(domain: Domain, *firm: Expr) -> st.SearchStrategy[Numbers]:
    """The `firm` conditions hold by more than rounding, so that float64 code agrees they do."""
    if next(domain.sampler.points(50), None) is None:
        raise InputError("found no float64 point that meets the ranges and conditions")

    def accept(point: dict[str, Expr]) -> bool:
        return not firm or is_clear(all_of(firm), domain.numbers(point))

    return point_strategy(domain.sampler, accept).map(domain.numbers)


def thetas(d: int, s: int, a: float, *, two_sided: bool = False) -> st.SearchStrategy[Floats]:
    """θ in Θ⁺(s, a), or in Θ(s, a): at most s entries are not 0, and each is at least a in size."""
    at_least(1, s=s)
    at_least(s, d=d)
    if not 0 < a < 1e300:
        raise InputError(f"a must be positive and below 1e300, not {a!r}")
    sizes = st.just(1.0) | _distances(8).map(lambda excess: 1 + excess)
    signs = st.sampled_from([1, -1] if two_sided else [1])
    signals = st.builds(lambda size, sign: a * size * sign, sizes, signs)

    @st.composite
    def theta(draw: st.DrawFn) -> Floats:
        count = draw(st.integers(0, s) | st.just(s))
        return _spread(draw, np.concatenate([_repeated(draw, signals, count), np.zeros(d - count)]))

    return theta()


def around(
    threshold: float, d: int, *, sigma: float = 1.0, two_sided: bool = False
) -> st.SearchStrategy[Floats]:
    """Data at σ·threshold, one float to either side, and further off on a log scale."""
    at_least(1, d=d)
    edge = threshold * sigma
    if not (sigma > 0 and math.isfinite(edge)):
        raise InputError("sigma must be positive, and sigma × threshold finite")
    sides = st.sampled_from([1, -1])
    entries = st.one_of(
        st.builds(lambda gap, side: edge + side * gap * sigma, _distances(12), sides),
        st.just(edge),
        sides.map(lambda side: math.nextafter(edge, side * math.inf)),
    )
    if two_sided:
        entries = st.builds(lambda x, side: x * side, entries, sides)

    @st.composite
    def data(draw: st.DrawFn) -> Floats:
        return _spread(draw, _repeated(draw, entries, d))

    return data()


@st.composite
def _correlation(draw: st.DrawFn, d: int) -> Floats:
    kind = draw(st.sampled_from(["equal", "ar1", "factors", "opposed"]))
    strength = draw(st.just(0.0) | _drawn_number("r in (0, 1]", 8))
    if kind == "ar1":
        lags = np.abs(np.subtract.outer(np.arange(d), np.arange(d)))
        return np.asarray((strength * draw(st.sampled_from([1, -1]))) ** lags)
    if kind == "factors":
        loadings = _generator(draw).standard_normal((d, draw(st.integers(1, min(d, 5)))))
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True)
        product = loadings @ loadings.T
        matrix = strength * np.clip((product + product.T) / 2, -1, 1)
    else:
        matrix = np.full((d, d), strength if kind == "equal" else -strength / max(d - 1, 1))
    np.fill_diagonal(matrix, 1)
    return np.asarray(matrix)


def correlations(d: int) -> st.SearchStrategy[Floats]:
    """Equicorrelated, AR(1), factor and most negative matrices, from the identity to singular."""
    at_least(1, d=d)
    return _correlation(d)


@lru_cache
def _drawn_number(text: str, decades: int) -> st.SearchStrategy[float]:
    return points(text, decades=decades).map(lambda point: next(iter(point.values())))


def _distances(decades: int) -> st.SearchStrategy[float]:
    return _drawn_number("x in (0, inf)", decades)


def _repeated(draw: st.DrawFn, values: st.SearchStrategy[float], count: int) -> Floats:
    """A few values, repeated: Hypothesis cannot draw thousands."""
    return np.resize(draw(st.lists(values, min_size=1, max_size=max(1, min(count, 12)))), count)


def _spread(draw: st.DrawFn, values: Floats) -> Floats:
    return _generator(draw).permutation(values) if draw(st.booleans()) else values


def _generator(draw: st.DrawFn) -> np.random.Generator:
    return np.random.default_rng(draw(st.integers(0, 2**32)))
