import copy
import json
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verisci
from verisci.prove.kernel import Rejected, Statement, replay
from verisci.prove.kernel.certificate import checksum
from verisci.prove.limited import read_statement
from verisci.prove.search import search

WORDS = (
    "x y n 0 1 2.5 1e-9 1e9999 pi e + - * / ^ ** ( ) [ ] , < <= > == != = and in integers inf "
    "exp log sqrt abs min max floor piecewise gamma Phi_inv . ' ∞ ≤ \0 \n"
)
soup = st.lists(st.sampled_from(WORDS.split(" ")), max_size=14).map(" ".join) | st.text(max_size=20)
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.sampled_from(["", "x", "1", "-1/3", ">"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=1), inner),
    max_leaves=4,
)


@cache
def certificate():
    return search(Statement.parse("log(x) <= x - 1", ["x in (0, inf)"])).certificate


def saved(tmp_path, content):
    path = tmp_path / "proof.json"
    path.write_text(json.dumps(content))
    return path


def test_a_saved_proof_replays(cli, tmp_path):
    path = tmp_path / "new" / "proof.json"
    assert cli("check", "tail_lower > 0", "y in (0, inf)", "--certificate", path).status == 0
    run = cli("recheck", path, "--json", "--explain")
    assert (run.status, run.json["claim"]) == (0, "tail_lower > 0")
    assert run.json["outline"]


def test_without_a_proof_an_old_certificate_is_left_alone(cli, tmp_path):
    path = saved(tmp_path, "old")
    run = cli("check", "2 < 1", "--certificate", path)
    assert "not written" in run.err
    assert path.read_text() == '"old"'


def test_a_proof_of_another_claim_is_rejected(cli, tmp_path):
    forged = certificate() | {"claim": "log(x) < x - 1"}
    for content in (forged, forged | {"checksum": checksum(forged)}):
        run = cli("recheck", saved(tmp_path, content), "--json")
        assert (run.status, run.json["verdict"]) == (1, "rejected")


@pytest.mark.parametrize("name", ["tail_upper", "kappa_star"])
def test_a_doctored_formula_is_rejected(cli, tmp_path, name):
    doctored = verisci.Formula(name, "y + 5", ["y"])
    forged = verisci.check(f"{name} > 4", "y in (0, 1)", formulas=[doctored]).certificate
    run = cli("recheck", saved(tmp_path, forged))
    assert run.status == 1
    assert run.out.startswith("rejected") and name in run.out
    assert verisci.recheck(forged, formulas=[doctored])


def test_a_formula_that_only_the_certificate_defines_is_printed(cli, tmp_path):
    own = verisci.Formula("tail_uper", "y + 5", ["y"])
    proof = verisci.check("tail_uper > 4", "y in (0, 1)", formulas=[own]).certificate
    assert "tail_uper(y) = y + 5" in cli("recheck", saved(tmp_path, proof)).out


def test_a_proof_over_an_empty_region_is_vacuous(cli, tmp_path):
    proof = search(Statement.parse("x > 9", ["x in [0, 1]"], ["x > 2"])).certificate
    run = cli("recheck", saved(tmp_path, proof), "--json")
    assert (run.status, run.json["verdict"]) == (1, "vacuous")


@pytest.mark.parametrize("text", ["", "{", "[" * 100_000, '{"claim": "1 < 0", "claim": "0 < 1"}'])
def test_a_file_that_is_not_json_is_bad_input(cli, tmp_path, text):
    (tmp_path / "proof.json").write_text(text)
    run = cli("recheck", tmp_path / "proof.json")
    assert (run.status, len(run.err.splitlines())) == (2, 1)


@settings(max_examples=100)
@given(st.data())
def test_no_damage_makes_a_false_claim_pass_or_crashes_the_reader(data):
    forged = copy.deepcopy(certificate()) | {"claim": "log(x) <= x - 1.000001"}
    holder, key = forged, data.draw(st.sampled_from(["terms", "proof", "definitions", "given"]))
    while isinstance(holder[key], list) and holder[key] and data.draw(st.integers(0, 5)):
        holder, key = holder[key], data.draw(st.integers(0, len(holder[key]) - 1))
    holder[key] = data.draw(junk)
    with pytest.raises(Rejected):
        replay(forged | {"checksum": checksum(forged)})


@settings(max_examples=120)
@given(soup, soup, soup)
def test_any_text_is_read_or_refused(claim, allowed, condition):
    for texts in (
        (f"{claim} < 1", "x in [0, 1]", ()),
        ("x < 1", f"x in [{allowed}]", ()),
        ("x < 1", allowed, ()),
        ("x < 1", "x=1", condition),
    ):
        with suppress(verisci.InputError):
            assert read_statement(*texts, {}).claim.op in ("compare", "and")
