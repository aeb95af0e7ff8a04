import pytest

from verisci import InputError, formulas
from verisci.testing import Mismatch, claim_checks, formula_checks, parametrize

CLAIMS = """
from verisci import Claim
claims = [
    Claim("true", "Squares are not negative.", "x^2 >= 0", over="x in [-1, 1]"),
    Claim("false", "Squares are large.", "x^2 >= x", over="x in [0, 1]"),
    Claim("known", "Squares are large.", "x^2 >= x", over="x in [0, 1]", expect="refuted"),
]
"""
CHECKS = formula_checks({"Delta": formulas.Delta, formulas.t_fpr: lambda delta: delta}, cases=5)


@parametrize(CHECKS, expected_failures={"t_fpr": "no quantile is taken"})
def test_formulas(check):
    check()


def test_each_claim_is_a_check(tmp_path):
    (tmp_path / "claims.py").write_text(CLAIMS)
    true, false, known = claim_checks(tmp_path / "claims.py")
    true()
    known()
    with pytest.raises(Mismatch, match=r"(?s)false is refuted.*witness: x="):
        false()


def test_expected_failures_are_strict_and_need_a_check_and_a_reason():
    _, (_, marked) = parametrize(CHECKS, expected_failures={"t_fpr": "why"}).args
    assert marked.marks[0].kwargs == {"raises": AssertionError, "strict": True, "reason": "why"}
    with pytest.raises(InputError, match="did you mean Delta"):
        parametrize(CHECKS, expected_failures={"Detla": "why"})
    with pytest.raises(InputError, match="reason"):
        parametrize(CHECKS, expected_failures={"Delta": " "})
