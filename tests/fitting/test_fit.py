import csv
import io
import json
from statistics import NormalDist

import pytest
from scipy import stats

import verisci

SCORES = [0.1, -0.3, 9.5, 0.2, -10.0, 0.4, None, 0.0, 0.3]
ERRORS = [0.5, 1, 2, 1, 0.25, 1, 1, 1, 1]
LABELS = ["a", "b", "=SUM(A1)", "d", '$\\x$, "e"', "f", "g", "h", "i"]


@pytest.fixture
def study(tmp_path):
    path = tmp_path / "study.csv"
    with path.open("w", newline="") as file:
        rows = zip(LABELS, SCORES, ERRORS, strict=True)
        body = [(label, z, "NA" if z is None else z * se, se) for label, z, se in rows]
        csv.writer(file).writerows([("gene", "z", "beta", "se"), *body])
    return path


def test_the_default_is_hat_ts_on_the_rows_with_values(cli, study):
    found = cli("fit", study, "s=2", "snr=9", "--column", "z", "--json").json
    direct = verisci.confidence_set([z for z in SCORES if z is not None], s=2, snr=9)
    assert (found["method"], found["d"], found["dropped"]) == ("hat-ts", 8, 1)
    assert (found["threshold"], found["margin"]) == (direct.threshold, direct.margin)
    assert [(row["row"], row["label"]) for row in found["selected"]] == [
        (3, LABELS[2]),
        (5, LABELS[4]),
    ]
    assert [[row["lower"], row["upper"]] for row in found["selected"]] == direct.intervals.tolist()


@pytest.mark.parametrize(
    ("df", "margin"),
    [("inf", NormalDist().inv_cdf(1 - 0.025 / 8)), (12, stats.t.isf(0.025 / 8, 12))],
)
def test_bounds_come_back_in_the_estimates_units(cli, study, df, margin):
    options = ("--column", "beta", "--se", "se", "--df", df, "--method", "bonferroni-ts")
    rows = cli("fit", study, *options, "--json").json["selected"]
    assert [row["row"] for row in rows] == [1, 2, 3, 4, 5, 6, 8, 9]
    assert (rows[2]["lower"], rows[2]["upper"]) == pytest.approx((19 - 2 * margin, 19 + 2 * margin))
    assert [row["row"] for row in rows if row["excludes_zero"]] == [3, 5]


def test_the_report_leads_with_the_intervals_that_exclude_zero(cli, study):
    lines = cli("fit", study, "--column", "z", "--method", "bonferroni-ts").out.splitlines()
    assert lines[0] == "2 of 8 intervals exclude 0."
    assert [line.split()[0] for line in lines[4:6]] == ["3", "5"]
    assert lines[7].startswith("With probability at least 95%")


def test_standard_input_and_a_one_sided_set(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"0.2\n19\n-0.4\n")))
    (row,) = cli("fit", "-", "s=1", "snr=9", "sigma=2", "--method", "hat", "--json").json[
        "selected"
    ]
    assert (row["row"], row["label"], row["upper"]) == (2, None, None)
    assert row["lower"] == pytest.approx(19 - 2 * 1.96, abs=0.01)


def test_files_and_plot(cli, study, tmp_path):
    words = ("fit", study, "s=2", "snr=9", "--column", "z", "--out")
    assert cli(*words, tmp_path / "set.csv", "--plot", tmp_path / "set.svg").status == 0
    with (tmp_path / "set.csv").open(newline="") as file:
        assert [row["label"] for row in csv.DictReader(file)] == ["'=SUM(A1)", LABELS[4]]
    assert "2 of 8 intervals exclude 0" in (tmp_path / "set.svg").read_text()
    printed = cli(*words, tmp_path / "set.json", "--json").json
    assert json.loads((tmp_path / "set.json").read_text()) == printed
    assert verisci.fit(study, s=2, snr=9, column="z").selected == printed["selected"]


@pytest.mark.parametrize("assumed", [("s=1", "snr=9"), ("s=2", "snr=40")])
def test_contradicted_assumptions_give_no_set(cli, study, tmp_path, assumed):
    run = cli("fit", study, *assumed, "--column", "z", "--json", "--out", tmp_path / "set.csv")
    assert (run.status, run.json["selected"]) == (1, None)
    assert "contradict" in run.err and "bonferroni-ts" in run.err
    assert not (tmp_path / "set.csv").exists()


def test_the_oracles_support_is_in_the_files_rows(tmp_path):
    (tmp_path / "z").write_text("0.1\nNA\n7\n0.2\n0.3\n")
    found = verisci.fit(tmp_path / "z", "oracle", support="3,5")
    assert [row["row"] for row in found.selected] == [3, 5]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("s=2 snr=9 --se se", "--se needs --df"),
        ("s=2 snr=9 sigma=2 --se se --df 9", "not both"),
        ("s=2", "hat-ts needs snr=VALUE"),
        ("s=2 snr=1", "bonferroni-ts"),
        ("s=2 snr=9 d=8", "number of rows"),
        ("--method sidak-ts --df 9", "hat-ts or bonferroni-ts"),
        ("s=2 snr=9 --plot set.bmp", ".png"),
        ("s=2 snr=9 --out FILE", "is the input"),
    ],
)
def test_refusals(cli, study, words, message):
    run = cli("fit", study, "--column", "z", *(study if w == "FILE" else w for w in words.split()))
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_a_level_below_floats_is_used_and_shown_as_given(cli, tmp_path):
    path = tmp_path / "z.txt"
    path.write_text("0.1\n55\n-0.3\n1.2\n")
    found = cli("fit", path, "s=1", "snr=50", "alpha=1e-400", "--json").json
    assert found["parameters"]["alpha"] == "1e-400"
    assert "1 − 1e-400" in found["guarantee"]
    assert found["margin"] == pytest.approx(42.8749, abs=1e-4)
