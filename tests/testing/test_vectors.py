import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from verisci import confidence_set, formulas

STORED = Path(__file__).with_name("vectors-format-1.json")
NAMES = ("kappa_star", "Delta", "hat-ts", "oracle")


def read(value):
    if isinstance(value, list):
        return np.array([read(entry) for entry in value])
    return np.inf if value is None else float.fromhex(value) if isinstance(value, str) else value


def verify(vectors):
    assert vectors["format"] == 1
    assert [entry["name"] for entry in vectors["formulas"] + vectors["methods"]] == list(NAMES)
    for entry in vectors["formulas"]:
        formula = formulas.catalogue[entry["name"]]
        for case in entry["cases"]:
            inputs = {name: read(value) for name, value in case["inputs"].items()}
            exact = formula.evaluate(40, "mpmath", **{k: Fraction(v) for k, v in inputs.items()})
            assert float(exact) == read(case["value"]) == float(case["decimal"])
            assert abs(formula(**inputs) - read(case["value"])) <= read(case["tolerance"])
    for entry in vectors["methods"]:
        for case in entry["cases"]:
            inputs = {name: read(value) for name, value in case["inputs"].items() if name != "d"}
            fit = confidence_set(inputs.pop("x"), entry["name"], **inputs)
            assert fit.selected.tolist() == case["selected"]
            for bound in ("lower", "upper"):
                assert np.allclose(
                    getattr(fit, bound), read(case[bound]), 0, read(case["tolerance"])
                )


def test_stored_vectors_still_open_and_hold():
    verify(json.loads(STORED.read_text()))


def test_new_vectors_are_correctly_rounded_and_repeatable(cli, tmp_path):
    arguments = ("vectors", *NAMES, "--cases", 8, "--seed", 3, "--workers", 1)
    printed = cli(*arguments)
    verify(printed.json)
    assert all(
        len(entry["cases"]) == 8 for entry in printed.json["formulas"] + printed.json["methods"]
    )
    assert cli(*arguments, "--out", tmp_path / "v.json").out == ""
    assert (tmp_path / "v.json").read_text() == printed.out


@pytest.mark.parametrize("arguments", [("kapa_star",), ("hat", "--cases", 0)])
def test_bad_input(cli, arguments):
    assert cli("vectors", *arguments).status == 2
