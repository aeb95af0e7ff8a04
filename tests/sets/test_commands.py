import pytest
from pytest import approx

from verisci.report.figures import CAPTIONS
from verisci.report.style import new_figure, plain, render, styled

PAPER = "d=1000", "s=100"


def test_exact_rows(cli):
    rows = cli("exact", "hat", "plugin", *PAPER, "snr=3,9", "--json").json
    assert [(row["method"], row["snr"], row["guaranteed"]) for row in rows] == [
        ("hat", 3, False),
        ("hat", 9, True),
        ("plugin", 3, False),
        ("plugin", 9, False),
    ]
    assert (rows[0]["alpha_prime"], rows[0]["k"]) == (0.025, 100)
    assert rows[0]["threshold"] == approx(0.5244005127)
    assert rows[3]["coverage"] == approx(0.8687, abs=5e-5)
    assert rows[3]["margin"] is None


def test_exact_digits_at_a_cutoff(cli):
    (row,) = cli("exact", "bar", *PAPER, "snr=kappa_star2", "--digits", 5, "--json").json
    assert (row["worst_noncoverage"], row["fpr"], row["valid"]) == ("0.053004", "0.30000", False)


def test_a_classical_method_needs_no_s_or_snr(cli):
    (row,) = cli("exact", "sidak-ts", "d=1e30", "--json").json
    assert row["coverage"] == approx(0.95, rel=1e-15)


def test_a_row_with_no_value_does_not_stop_the_others(cli):
    run = cli("exact", "bar", "d=100,1000", "s=100", "snr=5", "--json")
    assert run.status == 0
    assert run.json[0]["coverage"] is None
    assert "s < d" in run.json[0]["note"]
    assert run.json[1]["coverage"] > 0.95


def test_a_terminal_shows_shared_settings_once(cli):
    lines = cli("simulate", "hat", "d=20", "s=2", "snr=4,5", "--reps", "1e2").out.splitlines()
    assert lines[0].startswith("d=20 s=2 alpha=0.05")
    assert lines[1].split()[:3] == ["method", "snr", "coverage"]


def test_a_covariance_file_as_a_spreadsheet_saves_it(cli, tmp_path):
    (tmp_path / "clean").write_text("1 0.5\n0.5 1\n")
    (tmp_path / "saved").write_bytes(b"\xef\xbb\xbf1,0.5\r\n0.5,1\r\n,\r\n")
    words = "simulate", "hat", "d=2", "s=1", "snr=3", "--json", "--covariance"
    assert cli(*words, tmp_path / "clean").json == cli(*words, tmp_path / "saved").json


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("exact d=10 s=1 snr=5", "name at least one method"),
        ("exact hat d=10 s=11 snr=5", "s must be at most d"),
        ("exact hat d=10 s=1", "missing snr"),
        ("exact bar d=10 s=10 snr=5", "s < d"),
        ("exact hat d=10 s=1 snr=5 digits=3", "no parameter digits"),
        ("simulate hat d=10 s=1 snr=5 reps=3", "no parameter reps"),
        ("simulate hat d=10 s=1 snr=5 --covariance /nowhere/file", "/nowhere/file"),
        ("plan d=10", "missing s"),
        ("plan hat d=10 s=1", "only NAME=VALUE"),
    ],
)
def test_bad_input(cli, words, message):
    run = cli(*words.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err


def test_figures(cli, tmp_path):
    run = cli("figures", "--out", tmp_path, "--reps", 20, "--json")
    assert run.json["files"] == [str(tmp_path / f"{name}.svg") for name in CAPTIONS]
    assert "sharp (ours)" in (tmp_path / "figure-1.svg").read_text()
    assert "sharp-ts (ours)" in (tmp_path / "two-sided.svg").read_text()


@pytest.mark.parametrize("form", ["svg", "pdf"])
def test_images_are_the_same_from_run_to_run(form, monkeypatch):
    def image(epoch):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", epoch)
        with styled():
            figure = new_figure(2, 2)
            figure.subplots().set_title(plain(r"$\not math$"))
        return render(figure, form)

    assert image("0") == image("86400")
