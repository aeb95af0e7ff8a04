import csv
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpmath
import pytest

import verisci
from verisci.errors import InputError
from verisci.numeric.tables import blocks, table

REPORTS = Path(__file__).parents[2] / "reports" / "tables"


def test_tiny_levels_agree_with_plain_mpmath_at_high_precision():
    rows = verisci.table("kappa_hat", d="1e3,1e9", s=10, alpha="0.05,1e-40", digits=50)
    with mpmath.workdps(150):
        for row in rows:
            tails = (mpmath.mpf(row["alpha"]) / 2 / int(row[name]) for name in "ds")
            truth = sum(mpmath.sqrt(2) * mpmath.erfinv(1 - 2 * tail) for tail in tails)
            assert row["kappa_hat"] == mpmath.nstr(truth, 50, strip_zeros=False)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--digits", 2], ["0.12", "-0.38", "2.0"]),
        (["--decimals", 2, "--round", "up"], ["0.13", "-0.37", "2.00"]),
        (["--decimals", 0, "--round", "down"], ["0", "-1", "2"]),
    ],
)
def test_rounding(cli, options, expected):
    run = cli("table", "x", "x=0.125,-0.375,sqrt(2)^2", *options, "--json")
    assert [row["x"] for row in run.json] == expected


def test_a_cell_outside_its_hypotheses_is_empty_with_the_reason(cli):
    run = cli("table", "u_hat", "log(snr-4)", "d=1000", "s=100", "snr=4,kappa_star", "--json")
    assert run.status == 0
    below, at = run.json
    assert (below["u_hat"], below["log(snr-4)"]) == (None, None)
    assert below["note"].startswith("u_hat needs snr >= kappa_star; log(snr-4): log(snr - 4) needs")
    assert (at["snr"][:7], at["u_hat"][:6], at["note"]) == ("4.00515", "4.0556", None)


def test_a_default_is_not_computed_from_a_bad_parameter():
    (row,) = verisci.table("kappa_star", s=10, alpha=1.5)
    assert (row["kappa_star"], row["note"]) == (None, "alpha_prime needs alpha < 1")


def test_an_undecided_cell_sets_the_status_and_spares_the_rest(cli):
    run = cli("table", "exp(exp(x))", "x=0,1e4", "--digits", 3, "--json")
    assert [row["exp(exp(x))"] for row in run.json] == ["2.72", None]
    assert (run.status, run.err) == (3, "1 cell undecided; see the notes\n")


def test_verify_catches_a_wrong_digit(cli, monkeypatch):
    assert cli("table", "sqrt(x)", "x=2,-1", "--verify").status == 0
    monkeypatch.setattr(blocks, "quick_rounder", lambda _: lambda _: "1.42")
    run = cli("table", "sqrt(x)", "x=2", "--digits", 3, "--verify", "--json")
    assert (run.status, run.json[0]["sqrt(x)"]) == (1, None)
    assert "gives 1.42 and mpmath 1.41" in run.json[0]["note"]


def test_across(cli):
    run = cli(
        "table", "x*y", "1/x", "x=0,2", "y=1,x+2", "--across", "y", "--digits", 1, "--format=csv"
    )
    assert run.out.splitlines() == [
        "x,x*y [y=1],x*y [y=x + 2],1/x [y=1],1/x [y=x + 2],note",
        "0,0,0,,,1/x needs x != 0",
        "2,2,8,0.5,0.5,",
    ]
    assert verisci.table("x*y", x="1,2", y="3,4", across="x", digits=1)[1]["x*y [x=2]"] == "8"


def test_the_rows_do_not_depend_on_blocks_or_workers(monkeypatch):
    def rows(**options):
        given = [{"site": name, "d": d} for name, d in (("a", 100), ("b", 1000), ("c", 5000))]
        return verisci.table("u_hat", rows=given, s="d/100,7", snr="2:9", across="s", **options)

    whole = rows(workers=1)
    assert [row["site"] for row in whole] == [*"a" * 8, *"b" * 8, *"c" * 8]
    monkeypatch.setattr(table, "_MOST_ROWS_A_BLOCK", 7)
    with ThreadPoolExecutor(2) as pool:
        assert rows(workers=2) == rows(executor=pool) == whole


def test_rows_from_a_file_keep_every_digit(cli, tmp_path):
    path = tmp_path / "rows.csv"
    path.write_bytes(
        "\ufeffName;Alpha;S\r\n=a;0,100000000000000000000000001;10\r\n\r\nb;1/3;2\r\n".encode()
    )
    run = cli("table", "alpha*s - 1", "--rows", path, "--digits", 3, "--format", "csv")
    assert run.out.splitlines()[1:] == [
        "'=a,0.100000000000000000000000001,10,1.00e-26,",
        "b,1/3,2,-0.333,",
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("s,alhpa\n10,0.01\n", "did you mean alhpa"),
        ("s,alpha\n10,0.01\n20,\n", "row 2, column alpha"),
        ("s,alpha\nten,0.01\n5,0.1\n", "row 1, column s"),
        ("s;alpha\n1.000;0,05\n", "row 1, column s"),
        ("10,0.01\n", "first line that names"),
        ("s,kappa_star\n10,3.3\n", "is a formula and also a column"),
        ("a,b\n1,2\n", "no column of the rows"),
    ],
)
def test_bad_rows(tmp_path, content, message):
    (tmp_path / "rows.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        verisci.table("kappa_star", rows=tmp_path / "rows.csv")


def test_a_formula_of_ones_own():
    cube = verisci.Formula("cube", "alpha^3", ["alpha in [0, 5]"])
    assert [row["cube"] for row in verisci.table(cube, alpha=[2, 6], digits=1)] == ["8", None]


def test_an_interrupted_run_leaves_the_file_alone(cli, tmp_path, monkeypatch):
    def interrupted(job, block):
        if block.entries["x"][1][0] > 1:
            raise KeyboardInterrupt
        return blocks.fill(job, block)

    monkeypatch.setattr(table, "fill", interrupted)
    path = tmp_path / "table.csv"
    path.write_text("old")
    assert cli("table", "x^2", "x=1:5000", "--workers", 1, "--out", path).status == 130
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_file_and_json_at_once(cli, tmp_path):
    run = cli("table", "2*x", "x=1:3", "--out", tmp_path / "t.csv", "--json")
    with (tmp_path / "t.csv").open() as file:
        assert [row["2*x"] for row in csv.DictReader(file)] == [row["2*x"] for row in run.json]
    assert cli("table", "x", "--rows", tmp_path / "t.csv", "--out", tmp_path / "t.csv").status == 2


def test_the_committed_tables_are_current():
    script = runpy.run_path(str(REPORTS / "generate.py"))
    for name, spec in script["SPECS"].items():
        for side, expressions in (("one", spec.one_sided), ("two", spec.two_sided)):
            rows = verisci.table(*expressions, **spec.grid, digits=script["DIGITS"])
            assert (REPORTS / f"{side}-sided-{name}.csv").read_text() == rows.render("csv")
