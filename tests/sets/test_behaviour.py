"""The exact values against quadrature, brute force and each other."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import verisci
from tests.sets import reference
from verisci import Behaviour, Formula, Method
from verisci.numeric.evaluate import holds
from verisci.numeric.rounding import Rounding
from verisci.sparse.behaviour import QUANTITIES
from verisci.sparse.counted import count_argument
from verisci.sparse.methods import METHODS
from verisci.sparse.operating import catalogue
from verisci.symbolic.parser import parse_condition
from verisci.symbolic.tree import variable

PAPER = {"d": 1000, "s": 100}


def tenths(low, high):
    return st.integers(round(10 * low), round(10 * high)).map(lambda n: n / 10)


@settings(max_examples=40)
@given(sides=st.sampled_from([1, 2]), t=tenths(-2, 7), u=tenths(-1, 5), snr=tenths(0.1, 9))
def test_any_rule_agrees_with_quadrature(sides, t, u, snr):
    t, u = (t, u) if sides == 1 else (abs(t), abs(u) + 0.05)
    found = Behaviour(Method("mine", sides, str(t), str(u)), d=5, s=3, k=2, snr=snr)
    signal, null = (reference.covered(theta, t, u, sides) for theta in (snr, 0))
    assert found.value("coverage") == approx(signal**2 * null**3, abs=1e-9)

    others = [reference.covered(theta, t, u, sides) for theta in snr + np.array([0.3, 1, 4])]
    least = min(p**k * null ** (5 - k) for k in range(4) for p in (signal, *others))
    assert found.value("worst_coverage") == approx(least, abs=1e-9)

    def length(low, high):
        return snr - low if sides == 1 else high - low

    expected = reference.expectation(length, snr, t, u, sides)
    assert found.value("distance") == approx(expected, abs=1e-9)
    if sides == 1:
        largest = reference.supremum(lambda theta: reference.distance(theta, t, u), snr)
        assert found.value("risk") == approx(max(largest, reference.distance(0, t, u)), abs=1e-9)


@settings(max_examples=40)
@given(
    method=st.sampled_from(["adaptive", "plugin"]),
    d=st.sampled_from([1, 2, 3, 8, 17, 64, 100]),
    alpha=st.sampled_from([1e-6, 0.05, 0.3, 0.95]),
    snr=tenths(0.1, 9),
    data=st.data(),
)
def test_random_margins_agree_with_brute_force(method, d, alpha, snr, data):
    s = data.draw(st.integers(1, d))
    k = data.draw(st.integers(1, s))
    found = Behaviour(method, d=d, s=s, k=k, snr=snr, alpha=alpha)
    t, margins = reference.counted_rule(method, d, alpha)
    coverages = [reference.counted_coverage(t, margins, j, snr) for j in range(s + 1)]
    assert found.value("coverage") == approx(coverages[k], rel=1e-8)
    assert found.value("worst_coverage") == approx(min(coverages), rel=1e-8)
    at_k = reference.counted_distance(t, margins, snr, [snr] * (k - 1) + [0] * (d - k))
    assert found.value("distance") == approx(at_k(), abs=1e-9)
    if alpha < 0.5:
        crowded = reference.counted_distance(t, margins, snr, [99] * (s - 1) + [0] * (d - s))
        assert found.value("risk") == approx(reference.supremum(crowded, snr), abs=1e-9)


@pytest.mark.parametrize("method", ["hat", "hat-ts", "plugin"])
def test_any_vector(method):
    theta = [0, 4, 0, 2.5, 6, 4, 0]
    found = Behaviour(method, theta=theta)
    signals, sides = [mean for mean in theta if mean], METHODS[method].sides
    if method == "plugin":
        t, margins = reference.counted_rule(method, len(theta), 0.05)
        each = [
            reference.counted_distance(t, margins, mean, theta[:j] + theta[j + 1 :])()
            for j, mean in enumerate(theta)
            if mean
        ]
        assert found.value("distance") == approx(np.mean(each))
    else:
        rule = found.value("threshold"), found.value("margin"), sides
        expected = np.prod([reference.covered(mean, *rule) for mean in theta])
        assert found.value("coverage") == approx(expected)
    same = Behaviour(method, d=7, s=len(signals), snr=2.5)
    assert found.value("worst_coverage") == same.value("worst_coverage")


def test_a_vector_outside_the_space_has_no_guarantee():
    space = {"s": 1, "snr": 6}
    assert Behaviour("hat", theta=[6, 0, 0], **space).guaranteed
    assert Behaviour("hat-ts", theta=[-6, 0, 0], **space).guaranteed
    for theta in [6, 6, 0], [5, 0, 0], [-6, 0, 0]:
        assert not Behaviour("hat", theta=theta, **space).guaranteed
    assert Behaviour("bonferroni", theta=[-1, 0]).value("coverage") == 0


def test_the_worst_number_of_signals_can_be_far_below_s():
    at_15 = Behaviour("adaptive", **PAPER, snr=9, k=15)
    assert at_15.value("coverage") == approx(at_15.value("worst_coverage"), rel=1e-15)
    assert at_15.value("coverage") < Behaviour("adaptive", **PAPER, snr=9).value("coverage")


@pytest.mark.parametrize("method", METHODS)
def test_the_engines_agree_to_every_digit(method):
    found = Behaviour(method, d=60, s=5, snr=6.5)
    for name in filter(found.has, QUANTITIES):
        ball, other = (found.rounded(name, Rounding(25), e).text for e in ("ball", "mpmath"))
        assert ball == other
        assert float(ball) == approx(found.value(name), rel=1e-15)


def test_tiny_noncoverage_at_huge_d():
    found = Behaviour("hat", d="1e30", s=1000, snr=45, alpha="1e-100")
    with mpmath.workdps(250):
        t, u = (mpmath.mpf(found.rounded(name, Rounding(60)).text) for name in QUANTITIES[:2])
        signal, null = mpmath.ncdf(u) - mpmath.ncdf(t - 45), mpmath.ncdf(max(t, u))
        expected = float(1 - signal**1000 * null ** (10**30 - 1000))
    assert found.value("noncoverage") == approx(expected, rel=1e-14, abs=0)
    assert 1e-101 < expected <= 1e-100


@pytest.mark.parametrize("method", ["hat", "hat-ts", "sharp", "sharp-ts", "adaptive"])
def test_comparisons_are_decided_at_any_size(method):
    found = Behaviour(method, d="1e1000", s="1e20", snr=85)
    assert found.compare("worst_noncoverage", "alpha") == -1
    assert found.compare("worst_noncoverage", "alpha/100") == 1
    assert found.compare("risk", 9) == 1


def test_a_margin_that_cannot_be_summed_is_undecided_not_guessed():
    space = {"d": "1e30", "s": "1e12", "snr": 12}
    assert Behaviour("adaptive", **space).value("distance") > 0
    with pytest.raises(verisci.UndecidedError):
        Behaviour("plugin", **space).value("distance")


def test_an_altered_formula_changes_the_verdict():
    narrow = Formula("u_hat", "u_oracle", catalogue=catalogue)
    altered = catalogue.extended(formulas=[narrow])
    assert Behaviour("hat", **PAPER, snr=5).compare("worst_noncoverage", "alpha") == -1
    swapped = Behaviour("hat", **PAPER, snr=5, catalogue=altered)
    assert swapped.compare("worst_noncoverage", "alpha") == 1


def test_the_closed_forms_can_be_named_in_a_claim():
    values = Behaviour("hat", **PAPER, snr=5).values
    claim = "1 - worst_coverage(threshold=t_hat, margin=u_hat) <= alpha"
    assert holds(parse_condition(claim, values, verisci.operating_catalogue), values)


def test_the_count_is_rounded_as_the_catalogue_does():
    for size in (1, 2, 3, 4, 127, 128, 1000):
        rounded = catalogue["s_rounded"].evaluate(size=size)
        assert count_argument(variable("s_hat"), size) == ("s_hat", Fraction(int(rounded)))
