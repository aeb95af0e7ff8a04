import pytest

import verisci


@pytest.mark.parametrize(
    ("claim", "over", "given", "verdict"),
    [
        ("x > 0", ["x in (-1, 1)", "y=log(x)"], [], "undefined"),
        ("x > 0", ["x in (-1, 1)", "z=y + 1", "y=log(x)"], [], "undefined"),
        ("x > 0", ["x in (-1, 1)", "y=x", "z=log(y)"], [], "undefined"),
        ("y < 0", ["x in (0, 1)", "y=log(x)"], [], "proved"),
        ("y < 0", ["x in (-1, 1)", "y=log(x)"], ["x > 0"], "proved"),
        ("x > 0", ["x in (-1, 1)", "y=log(x)"], ["y < 0"], "proved"),
        ("q > 0", ["y in (0, 9)", "q=tail_upper"], [], "proved"),
        ("z > 0", ["t in (2, 9)", "z=quantile_upper(t=2*t)", "w=C_quantile"], [], "proved"),
    ],
)
def test_a_value_does_not_narrow_the_range_unseen(claim, over, given, verdict):
    result = verisci.check(claim, over=over, given=given, timeout=120)
    assert result.verdict == verdict, result.reason
    if result.certificate:
        assert verisci.recheck(result.certificate).verdict == "proved"
