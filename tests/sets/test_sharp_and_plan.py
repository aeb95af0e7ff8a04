import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import verisci
from tests.sets import reference
from verisci import Behaviour, InputError, confidence_set
from verisci.sparse.validity import least_snr


@settings(max_examples=25)
@given(
    sides=st.sampled_from([1, 2]),
    size=st.sampled_from([(1, 1), (5, 5), (30, 2), (1000, 100), (10**6, 10), (10**6, 10**5)]),
    alpha=st.sampled_from([1e-4, 0.05, 0.4]),
    delta=st.sampled_from([0.1, 0.7, 0.99999]),
    above=st.sampled_from([1e-3, 0.3, 2, 3.5, 5, 8]),
)
def test_sharp_is_valid_shortest_and_sparsest(sides, size, alpha, delta, above):
    method, suffix = ("sharp", "") if sides == 1 else ("sharp-ts", "-ts")
    space = {"d": size[0], "s": size[1], "alpha": alpha, "delta": delta}
    snr = round(least_snr(method, space) + above, 6)
    sharp, hat = (Behaviour(name, **space, snr=snr) for name in (method, f"hat{suffix}"))
    assert sharp.compare("worst_noncoverage", "alpha") <= 0
    assert sharp.compare("fpr", "1 - delta") <= 0
    risk = sharp.value("risk")
    assert not hat.guaranteed or risk <= hat.value("risk")
    risks = reference.best_risk(*size, snr, alpha, delta, sides, points=80)
    assert risk <= 1.001 * min(risks.values())
    assert all(t < sharp.value("threshold") + 1e-4 for t, r in risks.items() if r < risk * 0.99999)


@pytest.mark.parametrize(("snr", "best"), [(5, 3.886), (10, 3.284)])
def test_sharp_at_the_papers_setting(snr, best):
    margin = confidence_set(np.zeros(1000), "sharp", s=100, snr=snr).margin
    assert margin == approx(best * 1.001, abs=6e-4)


@pytest.mark.parametrize("method", ["sharp", "sharp-ts"])
def test_sharp_is_feasible_exactly_down_to_the_bound(method):
    least = least_snr(method, {"d": 1000, "s": 100})
    bound = verisci.operating_catalogue[f"support_miss{method[5:].replace('-', '_')}"]
    assert float(bound.evaluate(s=100, snr=least)) == approx(0.05, rel=1e-8)
    assert confidence_set(np.zeros(1000), method, s=100, snr=least).guaranteed
    with pytest.raises(InputError, match="below the cutoff"):
        confidence_set(np.zeros(1000), method, s=100, snr=least - 1e-9)


def test_plan_at_the_papers_setting(cli):
    run = cli("plan", "d=1000", "s=100", "snr=8", "--json")
    least = run.json["min_snr"]
    expected = {"hat": 4.00516, "sharp": 3.80781, "adaptive": 7.59942, "bonferroni": 0}
    assert {name: least[name] for name in expected} == approx(expected, abs=1e-5)
    assert least["plugin"] is None
    assert run.json["gaps"] == {"bar": [approx([7.63743, 7.66045], abs=1e-5)]}
    assert run.json["shortest"] == {"one-sided": "sharp", "two-sided": "sharp-ts"}
    risks = {row["method"]: row["risk"] for row in run.json["ranking"]}
    assert list(risks.values()) == sorted(risks.values())
    assert "plugin" not in risks
    assert run.json["ranking"][0]["saving"] == approx(1 - risks["sharp"] / risks["bonferroni"])


@pytest.mark.parametrize(("d", "s", "alpha"), [(1, 1, 0.05), (50, 50, 0.5), (300, 7, 1e-8)])
def test_each_least_snr_works_as_printed(d, s, alpha):
    plan = verisci.plan(d=d, s=s, alpha=alpha)
    printed = dict(line.split()[:2] for line in repr(plan).splitlines()[4:])
    assert printed.keys() == plan["min_snr"].keys()
    for method, least in plan["min_snr"].items():
        for snr in (least, printed[method]) if least else ():
            assert confidence_set(np.zeros(d), method, s=s, snr=snr, alpha=alpha).valid
    assert (plan["undefined"] == ["bar", "bar-ts"]) == (d == s)


def test_below_every_cutoff_only_the_classical_sets_remain():
    plan = verisci.plan(d=1000, s=100, snr=2)
    assert plan["shortest"] == {"one-sided": "bonferroni", "two-sided": "sidak-ts"}


def test_sharp_matches_hat_where_hat_is_best():
    space = {"d": 1, "s": 1, "alpha": 1e-6, "delta": 0.995, "snr": "kappa_star"}
    sharp, hat = (Behaviour(method, **space).value("risk") for method in ("sharp", "hat"))
    assert sharp == approx(hat, rel=1e-9)
