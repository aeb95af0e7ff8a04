import copy
import json
import random
from pathlib import Path

import pytest

from verisci.prove.kernel import Rejected, Statement, replay
from verisci.prove.kernel.certificate import MAX_STEPS, checksum
from verisci.prove.kernel.rules import RULES

STORED = [
    json.loads(line) for line in Path(__file__).with_name("format_1.jsonl").read_text().splitlines()
]
MILLS = STORED[0]
JUNK = [None, True, -1, 0, 7, 10**30, 1.5, "", "x", "0", "-1", "1/0", "9" * 300, "<", "bisect"]
JUNK += [[], [[]], [None], {}, {"a": 1}]


def sealed(certificate, **changes):
    """As a forger would leave it, with a checksum that fits."""
    changed = certificate | changes
    return changed | {"checksum": checksum(changed)}


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


def test_stored_certificates_still_replay_and_use_every_rule():
    assert [replay(certificate).claim_text for certificate in STORED] == [
        c["claim"] for c in STORED
    ]
    assert {step[0] for certificate in STORED for step in certificate["proof"]} == set(RULES)


def test_any_edit_is_rejected():
    with pytest.raises(Rejected, match="altered"):
        replay(MILLS | {"claim": MILLS["claim"] + " "})


@pytest.mark.parametrize(
    "changes",
    [
        {"claim": "1 - Phi(y) <= 0.9999*tail_upper"},
        {"claim": "1 - Phi(y) < tail_upper", "for": ["y in [0, inf)"]},
        {"for": ["y in (-1, inf)"]},
        {"definitions": {}},
        {"definitions": json.loads(json.dumps(MILLS["definitions"]).replace("8/pi", "9/pi"))},
        {"proof": []},
        {"proof": MILLS["proof"][:-1]},
        {"proof": MILLS["proof"] * 2},
        {"proof": [["factor"]] * (MAX_STEPS + 1)},
        {"proof": [["__import__", "os"]]},
        {"format": 2},
        {"format": True},
        {"note": ""},
    ],
)
def test_forgeries_are_rejected(changes):
    with pytest.raises(Rejected):
        replay(sealed(MILLS, **changes))


def test_a_certificate_proves_only_its_own_statement():
    own = replay(MILLS)
    assert replay(MILLS, own).definitions == MILLS["definitions"]
    with pytest.raises(Rejected, match="another claim"):
        replay(MILLS, Statement.parse("y > 0", ["y in (0, inf)"]))
    with pytest.raises(Rejected, match="defines a formula differently"):
        replay(MILLS, Statement(**vars(own) | {"definitions": {}}))


@pytest.mark.parametrize("value", [*JUNK, {"format": 1}, MILLS | {"terms": {1, 2}}])
def test_what_is_no_certificate_is_refused(value):
    with pytest.raises(Rejected):
        replay(value)


def test_corruption_never_crashes_the_kernel():
    rng, rejected = random.Random(0), 0
    short = [certificate for certificate in STORED if len(certificate["proof"]) < 12]
    for _ in range(200):
        certificate = copy.deepcopy(rng.choice(short))
        container, key = rng.choice(list(places(certificate)))
        container[key] = rng.choice(JUNK)
        try:
            replay(sealed(certificate))
        except Rejected:
            rejected += 1
    assert rejected > 165


@pytest.mark.parametrize("step", [["factor", 1], ["scale"], ["scale", [["1", [[0, "1"]]]]]])
def test_a_step_with_other_arguments_than_its_rules_is_rejected(step):
    with pytest.raises(Rejected, match=r"malformed|unknown variable"):
        replay(sealed(MILLS, terms=[["var", "stranger", []]], proof=[step]))
