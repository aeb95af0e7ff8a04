from functools import partial

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.planted import implementation
from verisci import InputError
from verisci.testing import Mismatch, check_guarantees

# Each call on a valid method fails with probability at most 1e-6, and is seeded besides.
check = partial(check_guarantees, d=40, s=4, snr=6, runs=2400)
hat, hat_ts = implementation("hat"), implementation("hat-ts")


def test_a_valid_method_passes_and_the_stated_shortfall_is_noticeable():
    report = check(hat)
    assert 0.93 < report.coverage < 0.99
    critical = binom.isf(1e-6 / 6, 1200, 0.05)
    assert binom.sf(critical, 1200, 0.05 + report.coverage_shortfall) == pytest.approx(0.99)
    assert f"shortfall in coverage of {report.coverage_shortfall:.3f}" in str(report)


def test_selections_that_move_together_raise_no_alarm():
    def all_or_nothing(x):
        selected = (x[0] % 1e-3 < 0.3e-3) | (x > 10)
        return selected, np.zeros(len(x)), np.where(selected, np.inf, 0)

    assert check(all_or_nothing, snr=20).fpr == pytest.approx(0.3, abs=0.06)


def test_low_coverage_fails():
    with pytest.raises(Mismatch, match=r"4 signals.*coverage is 0\.8"):
        check(lambda x, **setting: hat(x, **setting | {"alpha": 0.17}))


def test_a_fault_at_negative_means_only_fails():
    def lopsided(x, **setting):
        selected, lower, upper = hat_ts(x, **setting)
        return selected, np.where(selected & (x < 0), x - 1, lower), upper

    assert check(hat_ts)
    with pytest.raises(Mismatch, match="both signs"):
        check(lopsided)


@pytest.mark.parametrize(
    "liberal", [lambda x: x > 0.42, lambda x: (x > 2) | (np.arange(len(x)) < 1)]
)
def test_too_many_false_positives_fail(liberal):
    def method(x):
        return liberal(x), np.zeros(len(x)), np.where(liberal(x), np.inf, 0)

    with pytest.raises(Mismatch, match="false positive rate"):
        check(method)


def test_a_set_that_selects_everything_is_tested_without_delta():
    assert check(implementation("sidak-ts"), delta=None).fpr_excess is None


def test_bad_answers_and_input():
    with pytest.raises(Mismatch, match="gave no confidence set"):
        check(lambda x: x)
    with pytest.raises(InputError, match="s must be at most d"):
        check(hat, s=41)
    with pytest.raises(InputError, match="runs must"):
        check(hat, runs=5)
