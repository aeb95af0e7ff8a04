import json
import subprocess
import sys

import pytest

X, Y = "x in [0, 1]", "y in [0, 1]"


@pytest.mark.parametrize(
    ("claim", "over", "status", "verdict", "witness"),
    [
        ("E+1>3", "E in [0,1]", 1, "refuted", {"E": "0"}),
        ("x/x>=1", "x in [-1,1]", 1, "undefined", {"x": "0"}),
        ("x^2<=2", "x in [-1,1]", 0, "proved", None),
        ("-x<=0", X, 0, "proved", None),
        ("gamma < 1", "gamma=1", 1, "refuted", {"gamma": "1"}),
    ],
)
def test_verdicts_and_statuses(cli, claim, over, status, verdict, witness):
    run = cli("check", claim, "--for", over, "--json")
    assert run.status == status
    assert (run.json["verdict"], run.json["witness"]) == (verdict, witness)


@pytest.mark.parametrize(
    "words",
    [
        ["x + y <= c", "c=1", "--for", X, Y, "--given", "x <= 1/2", "-y >= -1/2"],
        ["x + y <= c", "--for", X, "--given", "x <= 1/2", "--for", Y, "--given=y <= 1/2", "c=1"],
        ["--for", X, Y, "c = 1", "--given", "x <= 1/2 and y <= 1/2", "x + y <= c"],
        ["--timeout", "20", "x + y <= c", X, Y, "c=1/2 + 1/2", "--given", "max(x, y) <= 1/2"],
    ],
)
def test_ranges_and_conditions_may_be_given_in_any_of_these_ways(cli, words):
    run = cli("check", *words, "--json")
    assert (run.json["verdict"], run.json["claim"]) == ("proved", "x + y <= c")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["len('abc')>0"], "not part of the expression language"),
        (["x < 1"], "x has no range"),
        (["kappa_star > 0", "s=100"], "needs a range or value for alpha_prime, delta"),
        (["x < 1", "--for", X, "x=2"], "two ranges"),
        (["x = 1", "--for", X], "=="),
        (["x", "<", "1", "--for", X], "in quotes"),
        (["x < 1", "--for"], "needs a value"),
        (["x < 1", "--for", X, "--fro", X], "--fro"),
        (["x < 1", "--for", X, "--timeout", "-1"], "timeout"),
        (["x < 1", "--for", X, "--plot", "gap.gif"], ".png"),
        (["1 < 2", "--plot", "gap.png"], "one or two variables"),
        (["x < 1", "--file", "claims.jsonl"], "--file"),
        (["--file", "missing.jsonl"], "cannot read"),
    ],
)
def test_bad_input_gets_one_line(cli, words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("check", *words)
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 1)
    assert cause in run.err


def test_a_formula_is_undefined_outside_its_domain(cli):
    run = cli("check", "kappa_star > 0", "s=100", "delta=1", "alpha_prime=0.025", "--json")
    assert (run.json["verdict"], run.json["subexpression"]) == ("undefined", "kappa_star")


def test_a_claim_without_formulas_loads_no_heavy_library():
    code = (
        "import sys; from verisci.cli import main; main(['check', 'x < 2', 'x in [0, 1]']);"
        "print(sorted({'sympy', 'numpy', 'matplotlib', 'rich'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.startswith("proved") and run.stdout.endswith("[]\n")


def test_a_file_goes_on_past_bad_lines(cli, tmp_path):
    lines = [
        json.dumps({"id": "true", "claim": "x < 2", "for": [X], "source": "ignored"}),
        "",
        "{not json",
        json.dumps({"id": "false", "claim": "x < 1", "for": X, "given": None}),
        json.dumps({"id": "unknown", "claim": "z < 1"}),
        json.dumps({"id": "no value", "claim": "z < 1", "for": ["z=1/0"]}),
        "[" * 100_000,
        '{"id": NaN, "claim": "1 < 2"}',
    ]
    path = tmp_path / "claims.jsonl"
    path.write_text("\ufeff" + "\r\n".join(lines), "utf-8")
    run = cli("check", "--file", path, "--json", "--workers", 2)
    rows = [json.loads(line) for line in run.out.splitlines()]
    assert [(row["id"], row["verdict"]) for row in rows] == [
        ("true", "proved"),
        (3, "error"),
        ("false", "refuted"),
        ("unknown", "error"),
        ("no value", "error"),
        (7, "error"),
        ("NaN", "proved"),
    ]
    assert run.status == 2


def test_each_claim_of_a_file_has_its_own_time_limit(cli, tmp_path):
    path = tmp_path / "claims.jsonl"
    path.write_text('{"claim": "1 < 2"}\n' * 2)
    run = cli("check", "--file", path, "--timeout", "1e-6")
    assert [json.loads(line)["verdict"] for line in run.out.splitlines()] == ["undecided"] * 2
    assert run.status == 3


@pytest.mark.parametrize(
    ("words", "label"),
    [
        (["log(x) <= x - 1", "x in (0, inf)"], "tightest point drawn: x = 1"),
        (["log(x) < 999", "x in [1, inf)"], "witness: x = 1e"),
        (["x + y < c", X, Y, "c=2"], "witness: x = 1, y = 1"),
    ],
)
def test_a_plot_points_out_the_witness_or_the_tightest_point(cli, tmp_path, words, label):
    cli("check", *words, "--plot", tmp_path / "gap.svg")
    assert label in (tmp_path / "gap.svg").read_text()
