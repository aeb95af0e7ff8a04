import math
from functools import partial
from statistics import NormalDist

import numpy as np
import pytest

from benchmarks.planted import BUGS, implementation
from verisci import InputError, confidence_set
from verisci.sparse.methods import METHODS
from verisci.testing import Mismatch, check_confidence_set, parametrize, set_checks

# One number of settings throughout, so that the cases are made once for each method.
check = partial(check_confidence_set, settings=12)
hat = implementation("hat")


@pytest.mark.parametrize("method", METHODS)
def test_our_own_sets_and_careful_code_pass(method):
    ours = check(partial(confidence_set, method=method, allow_invalid=True), method)
    assert ours.checks["agreement"] > 100
    assert ("sign" in ours.checks) == (METHODS[method].sides == 2)
    assert check(implementation(method), method).checks["agreement"] == ours.checks["agreement"]


def test_plain_python_that_refuses_a_low_snr_passes():
    z = NormalDist().inv_cdf

    def by_hand(x, s, snr, sigma, alpha, alpha_prime, delta):
        d, rest, t = len(x), alpha - alpha_prime, snr + z(alpha_prime / s)
        if t < z(delta):
            raise ValueError("snr is too low")
        null_tail = math.erfc(t / math.sqrt(2)) / 2
        u = -z(rest / d if null_tail > rest / d else (rest - (d - s) * null_tail) / s)
        rows = [
            (True, max(v / sigma - u, 0) * sigma, math.inf) if v >= t * sigma else (False, 0, 0)
            for v in x.tolist()
        ]
        return dict(zip(("selected", "lower", "upper"), zip(*rows, strict=True), strict=True))

    assert check(by_hand, "hat").checks["below-cutoff"] == 0


def test_a_set_may_refuse_where_it_would_not_cover():
    assert check(partial(confidence_set, method="bar"), "bar").checks["agreement"] > 50


@pytest.mark.parametrize(
    "bug",
    [b for b in BUGS if b.target in METHODS and "block" not in b.kind][::2],
    ids=lambda b: f"{b.target}: {b.kind}",
)
def test_planted_bugs_fail(bug):
    with pytest.raises(Mismatch, match="smallest: x="):
        check(bug.planted(), bug.target)


def test_the_smallest_case_is_plain_and_fails_again():
    def wide(x, **setting):
        selected, lower, upper = hat(x, **setting)
        return selected, lower * (1 - 1e-7), upper

    with pytest.raises(Mismatch, match="agreement") as caught:
        check(wide, "hat")
    case = caught.value.case
    assert (len(case["x"]), case["s"], case["sigma"], case["alpha"]) == (1, 1, 1, 0.05)
    assert wide(**case)[1] != hat(**case)[1]


def _two_sided(change):
    def broken(x, *, sigma, alpha):
        return change(x, *implementation("sidak-ts")(x.copy(), sigma=sigma, alpha=alpha))

    return broken


def _reused(x, selected, lower, upper, buffers={}):  # noqa: B006
    kept = buffers.setdefault(len(x), np.empty(len(x)))
    kept[:] = lower
    return selected, kept, upper


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("shape", lambda x, s, low, up: (s.astype(int), low, up)),
        ("shape", lambda x, s, low, up: (low, up)),
        ("scaling", lambda x, s, low, up: (s, low - 1, up + 1)),
        ("permutation", lambda x, s, low, up: (s, np.sort(low), np.sort(up))),
        ("sign", lambda x, s, low, up: (s, x, up)),
        ("repetition", _reused),
        ("untouched", lambda x, s, low, up: (x.sort() or s, low, up)),
    ],
)
def test_each_property_has_teeth_of_its_own(name, change):
    checks = {c.id: c for c in set_checks(_two_sided(change), "sidak-ts", settings=12)}
    with pytest.raises(Mismatch, match=f"the {name} check"):
        checks[f"sidak-ts.{name}"]()


@parametrize(
    set_checks(
        _two_sided(lambda x, s, low, up: (s, 2 * low - x, 2 * up - x)), "sidak-ts", settings=12
    ),
    expected_failures={"sidak-ts.agreement": "its margin is doubled"},
)
def test_parametrized(check):
    check()


def test_only_the_parameters_taken_are_varied():
    assert (
        "scaling"
        not in check(lambda x: implementation("plugin")(x, sigma=1, alpha=0.05), "plugin").checks
    )


@pytest.mark.parametrize(
    ("function", "method", "options", "words"),
    [
        (hat, "hatt", {}, "did you mean hat"),
        (lambda x, snr: 0, "hat", {}, "must take s"),
        (lambda x, alpha: 0, "oracle", {}, "must take support"),
        (hat, "bonferroni", {"given": "alpha > 2"}, "no setting"),
        (None, "hat", {}, "expected the function"),
    ],
)
def test_bad_input(function, method, options, words):
    with pytest.raises(InputError, match=words):
        check(function, method, **options)
