"""Each claim of the paper is an item; and the audit can fail."""

import shlex
from collections import Counter

import numpy as np
import pytest

import verisci
from proofs_check.paper import paper
from verisci import Formula, formulas
from verisci.audit.verdicts import FALLEN

CLAIMS = [(result, claim) for result in paper.results for claim in result.claims]
NUMBERS = {
    "theorem": (1, 3, 4, 6, 9, 10, 11, 12, 18, 20),
    "corollary": (2, 5, 7, 8, 13),
    "lemma": (14, 15, 16, 21),
    "proposition": (17, 19),
    "remark": (1, 2, 3, 4),
}


def outcome(id, *altered):
    return verisci.run_audit(paper, *altered, only=id, timeout=None, workers=1)[id]


@pytest.mark.parametrize("id", verisci.claim_ids())
def test_claim_gets_its_recorded_verdict(id, cli):
    found = outcome(id)
    assert found.passed, [finding.summary for finding in found.findings]
    if found.verdict in FALLEN:
        assert found.witness is not None
        words = shlex.split(found.command)[1:]
        if words != ["audit", "--only", id]:
            assert cli(*words, "--json").json["verdict"] == found.verdict


def test_every_result_is_audited():
    wanted = {f"{kind}-{number}" for kind, numbers in NUMBERS.items() for number in numbers}
    assert wanted <= {result.id for result in paper.results}
    assert {name for result in paper.results for name in result.proves} <= wanted


def test_every_claim_has_a_record_and_every_fall_a_standing_repair():
    for result, claim in CLAIMS:
        assert claim.expect not in (None, "undecided"), (result.id, claim.id)
        if claim.expect in FALLEN:
            assert claim.survives, (result.id, claim.id)
            assert claim.repair.expect in ("proved", "supported"), (result.id, claim.id)


def test_most_steps_are_decided():
    steps = Counter(claim.expect for result, claim in CLAIMS if result.proves)
    assert steps.total() >= 120
    assert steps["supported"] <= 0.4 * steps.total()


@pytest.mark.parametrize(
    ("id", "name", "constant", "altered"),
    [
        ("lemma-16.tail-lower", "tail_lower", "+ 4)", "+ 3.999)"),
        ("lemma-16.tail-upper", "tail_upper", "8/pi", "2.5465"),
        ("theorem-3.support", "t_hat", "t_hat_high", "t_hat_high + 1e-3"),
        ("theorem-4.coverage", "u_hat", "u_hat_low", "0.99*u_hat_low"),
        ("theorem-1.bound", "support_bound", "Delta + 1", "1.01*Delta + 1"),
    ],
)
def test_an_altered_constant_refutes(id, name, constant, altered):
    original = getattr(formulas, name)
    assert constant in str(original.body)
    changed = Formula(
        name,
        str(original.body).replace(constant, altered),
        domain=original.conditions,
        catalogue=formulas.catalogue,
    )
    found = outcome(id, changed)
    assert (found.verdict, found.passed, found.headline) == ("refuted", False, "")


def test_an_altered_sign_in_the_set_refutes(monkeypatch):
    class MarginAdded:
        def __init__(self, x, method, sigma, **parameters):
            fit = fit_properly(x, method, sigma=sigma, **parameters)
            self.selected = fit.selected
            self.lower = np.where(fit.selected, np.maximum(x + fit.margin * sigma, 0), 0)

        def contains(self, theta):
            return np.where(self.selected, self.lower <= theta, theta == 0).all(axis=-1)

    fit_properly = verisci.confidence_set
    monkeypatch.setattr(verisci, "confidence_set", MarginAdded)
    found = outcome("theorem-4.coverage")
    assert found.verdict == "refuted"
    assert "seed" in found.witness
