import math
import statistics

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from benchmarks.planted import BUGS, TARGETS, implementation
from verisci import Formula, InputError, formulas
from verisci.testing import Mismatch, check_formula

QUANTILE = Formula("quantile", "Phi_inv(1 - p)", ["p in (0, 1)"])


def failure(function, formula, **options):
    with pytest.raises(Mismatch) as caught:
        check_formula(function, formula, **{"cases": 60, **options})
    return caught.value


@pytest.mark.parametrize("name", formulas.catalogue)
def test_our_own_float_engine(name):
    formula = formulas.catalogue[name]
    assert check_formula(formula, formula, cases=20).cases == (20 if formula.parameters else 1)


@pytest.mark.parametrize("name", [name for name in TARGETS if name in formulas.catalogue])
def test_careful_code_passes(name):
    assert check_formula(implementation(name), name, cases=25, seed=1).cases == 25


@pytest.mark.parametrize(
    "bug", [b for b in BUGS if b.target in ("Delta_ts", "support_bound", "D", "t_hat")]
)
def test_planted_bugs_fail(bug):
    assert bug.target in str(failure(bug.planted(), bug.target))


def test_the_report_gives_a_round_input_and_the_digits_lost():
    error = failure(lambda p: ndtri(1 - p), QUANTILE)
    assert error.case["p"] in (1e-5, 1e-6)
    assert f"smallest: p={error.case['p']}" in str(error)
    assert "16 of 16 digits lost" in str(error)
    assert check_formula(lambda p: -ndtri(p), QUANTILE, cases=60).cases == 60
    assert check_formula(lambda q: -statistics.NormalDist().inv_cdf(q), QUANTILE, cases=60)


def test_a_narrower_domain_or_wider_tolerance_excuses_it():
    assert check_formula(lambda p: ndtri(1 - p), QUANTILE, over="p in [0.01, 1)", cases=40)
    assert check_formula(
        lambda p: ndtri(1 - p), QUANTILE, given="p > 1e-8", tolerance=1e-7, cases=40
    )


def test_conditioning_and_underflow_are_excused():
    assert check_formula(ndtr, Formula("cdf", "Phi(x)", ["x"]), cases=100)
    assert check_formula(math.sin, Formula("sine", "sin(x)", ["x"]), cases=60)
    assert check_formula(lambda x, y: x - y, Formula("gap", "x - y", ["x", "y"]), cases=60)
    assert failure(lambda x: math.exp(x) - 1, Formula("growth", "exp(x) - 1", ["x"]))


def test_exact_ties_are_held_to_their_branch():
    step = Formula("step", "piecewise(1, x < 0.3, 2)", ["x in (0, 1)"])
    assert check_formula(lambda x: 1 if x < 0.3 else 2, step, cases=100)
    assert failure(lambda x: 1 if x <= 0.3 else 2, step, cases=100).case == {"x": 0.3}
    assert failure(lambda size: 2 ** math.ceil(math.log2(size)), "s_rounded").case == {"size": 1}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (math.nan, "got nan"),
        (None, "not one real"),
        (np.ones(2), "not one real"),
        (1j, "not one real"),
    ],
)
def test_answers_that_are_no_number(answer, words):
    assert words in str(failure(lambda p: answer, QUANTILE, cases=3))


def test_an_exception_is_a_failure_with_its_cause():
    assert isinstance(failure(lambda p: 1 / 0, QUANTILE, cases=3).__cause__, ZeroDivisionError)


def test_a_parameter_not_taken_keeps_its_default():
    assert check_formula(lambda s: ndtri(0.7) - ndtri(0.025 / s), KAPPA, cases=20)


KAPPA = Formula("kappa", "kappa_star(alpha_prime=0.025)", catalogue=formulas.catalogue)


@pytest.mark.parametrize(
    ("function", "formula", "options", "words"),
    [
        (abs, "kappa_stra", {}, "did you mean kappa_star"),
        ("kappa_star", abs, {}, "expected a Formula"),
        (lambda delta, snr, n: 0, "Delta", {}, "needs n"),
        (lambda delta: 0, "Delta", {}, "must take snr"),
        (abs, QUANTILE, {"over": "q in (0, 1)"}, "no parameter q"),
        (abs, QUANTILE, {"given": "p > 2"}, "no float64 input"),
        (abs, QUANTILE, {"cases": 0}, "cases must"),
        (abs, QUANTILE, {"tolerance": math.nan}, "tolerance must"),
    ],
)
def test_bad_input(function, formula, options, words):
    with pytest.raises(InputError, match=words):
        check_formula(function, formula, **options)
