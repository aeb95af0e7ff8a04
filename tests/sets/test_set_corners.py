"""Paths of the sets and their exact values that everyday settings pass by."""

import math

import numpy as np
import pytest

from tests.sets import reference
from verisci import Behaviour, InputError, Method, confidence_set
from verisci.numeric.rounding import Rounding
from verisci.sparse.contradiction import contradiction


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
