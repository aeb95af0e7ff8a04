import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from scipy.special import ndtri

from verisci import InputError, formulas
from verisci.testing import strategies

few = settings(max_examples=25)


@few
@given(strategies.parameters("u_hat", given="d <= 1e6"))
def test_parameters_meet_domain_and_hypotheses(p):
    assert type(p["d"]) is int
    assert p["s"] <= p["d"] <= 10**6
    assert p["snr"] >= ndtri(p["delta"]) - ndtri(p["alpha_prime"] / p["s"])


@pytest.mark.parametrize("regime", ["low", "high", "high-only", "below"])
def test_settings_lie_in_their_regime(regime):
    @settings(max_examples=10)
    @given(strategies.settings("hat", regime))
    def test(p):
        star, hat = formulas.kappa_star.evaluate(30, **p), formulas.kappa_hat.evaluate(30, **p)
        assert (p["snr"] < star) == (regime == "below")
        assert (p["snr"] >= hat) == ("high" in regime)
        assert regime != "high-only" or star > hat

    test()


def test_a_tail_is_found_and_shrinks_to_a_round_number():
    point = find(strategies.points("p in (0, 1)"), lambda point: 1 - point["p"] == 1)
    assert len(repr(point["p"])) == len("1e-17")


@few
@given(strategies.thetas(30, 4, 2.5), strategies.thetas(5, 5, 1e-3, two_sided=True))
def test_thetas_lie_in_their_space(one, two):
    assert (one.shape, two.shape) == ((30,), (5,))
    assert np.count_nonzero(one) <= 4
    assert (one[one != 0] >= 2.5).all()
    assert (np.abs(two[two != 0]) >= 1e-3).all()


def test_data_tie_with_the_threshold_and_fall_on_both_sides():
    quick = settings(phases=[Phase.generate], max_examples=300)
    data = strategies.around(1.5, 8, sigma=2.0, two_sided=True)
    for wanted in (
        lambda x: 3 in np.abs(x),
        lambda x: x.min() < -3,
        lambda x: np.abs(x).min() < 3 < x.max(),
    ):
        assert find(data, wanted, settings=quick).shape == (8,)


@few
@given(strategies.correlations(6))
def test_correlations_are_correlation_matrices(matrix):
    assert (matrix == matrix.T).all()
    assert (np.diag(matrix) == 1).all()
    assert np.linalg.eigvalsh(matrix).min() > -1e-12


def test_bad_input():
    with pytest.raises(InputError, match="no regime 'low'"):
        strategies.settings("bonferroni", "low")
    with pytest.raises(InputError, match="no float64 point"):
        strategies.points("x in (0, 1)", "x > 2")
    with pytest.raises(InputError, match="d must"):
        strategies.thetas(3, 4, 1.0)
