"""Paths of the sets and their exact values that everyday settings pass by."""

import math

import numpy as np
import pytest
from flint import arb, fmpq

from tests.sets import reference
from verisci import Behaviour, InputError, Method, confidence_set, exact, simulate
from verisci.numeric.balls import ARB
from verisci.numeric.precision import working_precision
from verisci.numeric.rounding import Rounding
from verisci.sparse.contradiction import contradiction
from verisci.sparse.counted import Counted
from verisci.sparse.counts import Counts
from verisci.sparse.engine import Engine
from verisci.sparse.operating import catalogue
from verisci.sparse.risk import largest_distance, mean_distance
from verisci.sparse.setting import expression


def test_an_infinite_sigma_is_refused():
    with pytest.raises(InputError, match=r"sigma\[1\] is infinity"):
        confidence_set([1.0, 2.0], "bonferroni-ts", sigma=[1.0, math.inf])


def test_a_guarantee_says_when_no_theorem_backs_it():
    x = np.zeros(1000)
    assert "not by a theorem" in confidence_set(x, "adaptive", s=100, snr=12).guarantee
    assert "not by a theorem" not in confidence_set(x, "hat", s=100, snr=12).guarantee


def test_a_tie_in_rounding_is_settled_exactly():
    rule = Method("mine", sides=1, threshold="Phi_inv(3/4)", margin="4")
    assert Behaviour(rule, d=5, s=1, snr=6).rounded("fpr", Rounding(1)).text == "0.2"


def test_a_set_that_assumes_no_space_cannot_be_contradicted():
    x = np.full(10, 50.0)
    assert contradiction(confidence_set(x, "bonferroni-ts", s=1), x) is None


@pytest.mark.parametrize(("d", "s"), [(1, 1), (2, 1), (3, 3)])
def test_a_counted_risk_where_margins_are_negative(d, s):
    """Lower bounds then overshoot the signals, and the supremum may lie at a null."""
    t, margins = reference.counted_rule("plugin", d, 0.99)

    def at(theta, signals):
        return reference.counted_distance(
            t, margins, theta, [40] * signals + [0] * (d - 1 - signals)
        )()

    expected = max(reference.supremum(lambda theta: at(theta, s - 1), 3), at(0, min(s, d - 1)))
    assert Behaviour("plugin", d=d, s=s, snr=3, alpha=0.99).value("risk") == pytest.approx(expected)


@pytest.mark.parametrize("snr", [8, 9, 12])
def test_sharp_is_shortest_when_delta_forces_a_threshold_above_the_margin(snr):
    setting = {"d": 20, "s": 3, "snr": snr, "alpha": 0.05, "delta": 1 - 1e-8}
    best = reference.best_risk(**setting, sides=1, points=40)
    assert Behaviour("sharp", **setting).value("risk") <= 1.001 * min(best.values())


@pytest.mark.parametrize("snr", [7, 7.5, 8])
def test_sharp_is_sparsest_when_delta_forces_a_threshold_above_the_margin(snr):
    setting = {"d": 20, "s": 3, "snr": snr, "alpha": 0.05, "delta": 1 - 1e-5}
    risks = reference.best_risk(**setting, sides=1, points=200)
    best, sharp = min(risks.values()), Behaviour("sharp", **setting)
    assert sharp.value("risk") == pytest.approx(1.001 * best, rel=1e-4)


@pytest.mark.parametrize("bits", [30, 34, 40, 48])
@pytest.mark.parametrize(("t", "u", "least"), [(4, 3, 1), (6, 1, 2), (3, 2.9, 1), (3, 2, 9)])
def test_a_coarse_supremum_still_encloses_the_true_one(bits, t, u, least):
    """The search stops early while the arithmetic stays fine, so its radius must cover the gap."""
    expected = reference.supremum(lambda theta: reference.distance(theta, t, u), least)
    with working_precision(200):
        found = largest_distance(
            Engine(ARB, bits, catalogue), arb(t), [(arb(1), arb(u))], arb(least)
        )
        assert found.overlaps(arb(expected, 1e-13))


@pytest.mark.parametrize("t", [-2, 0, 1, 9])
@pytest.mark.parametrize("margin", ["size/100", "size", "size - 12"])
def test_counts_left_out_are_covered_whatever_they_were(t, margin):
    with working_precision(96):
        engine = Engine(ARB, 96, catalogue)
        counted = Counted(engine, 10, fmpq(t), expression(margin))
        half = Counts(0, [arb(0.5)], arb(0.5))
        for theta in map(arb, (-30, 0, 2, 7, 30)):
            for size in 1, 10:
                margins = [(arb(0.5), counted.margin(n)) for n in (1, size)]
                true = mean_distance(engine, arb(t), margins, theta)
                assert counted._distance(half, theta).contains(true)
                left_out = mean_distance(engine, arb(t), margins[1:], abs(theta))
                assert counted._doubt(half, arb(0)).contains(left_out)


def test_a_level_below_floats_is_not_shown_as_zero():
    assert "1 − 1e-400 " in confidence_set([1.0], "bonferroni", alpha="1e-400").guarantee
    (row,) = exact("hat", d=10, s=1, snr=90, alpha="1e-400", delta="1-1e-30")
    assert (row["alpha"], row["alpha_prime"], row["delta"]) == ("1e-400", "5e-401", "1-1e-30")


def test_a_plan_shows_its_levels_as_exact_does(cli):
    assert "alpha=1e-400 alpha_prime=5e-401" in cli("plan", "d=10", "s=1", "alpha=1e-400").out


def test_a_coverage_of_zero_has_no_sign():
    with pytest.raises(InputError, match="coverage of 0 at"):
        confidence_set(np.zeros(1000), "plugin", s=1, snr=0.1)


def test_a_ragged_support_is_refused():
    with pytest.raises(InputError, match="whole-number indices"):
        confidence_set(np.zeros(4), "oracle", support=[[1], [1, 2]])


@pytest.mark.parametrize("method", ["bonferroni", "sidak-ts"])
def test_a_classical_set_is_simulated_without_s_or_snr(method):
    (bare,) = simulate(method, d=10, reps=500)
    (placed,) = simulate(method, d=10, s=3, snr=4, reps=500)
    assert (bare["coverage"], bare["distance"]) == (placed["coverage"], None)
    assert placed["distance"] > 0
