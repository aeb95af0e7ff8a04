import csv
import io
import json
import shutil
import subprocess
from decimal import Decimal

import pytest

import verisci
from verisci.errors import InputError
from verisci.rows import Column, Output, Rows

AWKWARD = ["=1+1", "-2", "@a", 'a,"b"\nc', "<b>|*x*", "50% & $x_1^2$ \\input{f} #~", "\x1b[31m"]


@pytest.fixture
def labelled():
    return Rows(["label", "n"], ({"label": text, "n": i} for i, text in enumerate(AWKWARD)))


def test_csv_keeps_text_and_defuses_formulas(labelled):
    read = [row["label"] for row in csv.DictReader(io.StringIO(labelled.render("csv")))]
    assert read == ["'=1+1", "-2", "'@a", *AWKWARD[3:]]


def test_text_stays_text_on_every_page(labelled):
    assert json.loads(labelled.render("json")) == labelled
    assert "| &lt;b>\\|\\*x\\* | 4 |" in labelled.render("markdown")
    assert r"50\% \& \$x\_1\textasciicircum{}2\$ \textbackslash{}input" in labelled.render("latex")
    assert "<b>" not in labelled._repr_html_()
    assert "\x1b" not in repr(labelled)
    assert len(repr(labelled).splitlines()) == len(AWKWARD) + 2


def test_floats_and_missing_values():
    rows = Rows(["x", "ok"], [{"x": 1 / 3, "ok": True}, {"x": float("inf")}, {"x": float("nan")}])
    assert rows.render("csv") == "x,ok\n0.3333333333333333,true\ninf,\n,\n"
    assert [row["x"] for row in json.loads(rows.render("json"))] == [1 / 3, None, None]
    assert rows.render().splitlines()[2] == "0.333333  yes"


@pytest.mark.parametrize("format", ["text", "csv", "json", "markdown", "latex"])
def test_batches_do_not_show_in_the_output(format, tmp_path):
    rows = Rows([Column("x", digits=True)], ({"x": str(1000 + i)} for i in range(2500)))
    batches = [rows.batch(slice(*ends)) for ends in ((0, 0), (0, 2200), (2200, None))]
    Output(format, tmp_path / "out").write(rows.columns, batches)
    assert (tmp_path / "out").read_text() == rows.render(format)


def test_no_rows():
    assert json.loads(Rows(["x"]).render("json")) == []
    assert Rows(["x"]).render("csv") == "x\n"


def test_the_format_follows_the_suffix(tmp_path):
    assert Output.choose(None, tmp_path / "a.TEX").format == "latex"
    assert Output.choose("csv", tmp_path / "a.dat").format == "csv"
    with pytest.raises(InputError, match="cannot tell the format"):
        Output.choose(None, tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="conflict"):
        Output.choose("csv", as_json=True)


def test_a_data_frame_loses_no_digit_unless_asked():
    rows = verisci.table("sqrt(n)", "10^(-400*n)*x", n="1,2", x=0.5, digits=30)
    frame = rows.to_pandas()
    assert list(frame.dtypes[:4].astype(str)) == ["int64", "float64", "object", "object"]
    assert frame["sqrt(n)"][1] == Decimal("1.41421356237309504880168872421")
    assert frame["10^(-400*n)*x"][0] == Decimal("5e-401")
    assert rows.to_pandas(floats=True)["sqrt(n)"][1] == 2**0.5


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(labelled, tmp_path):
    wide = verisci.table("u_hat", "-1/s^9", d=1000, s="10,100", snr="7/3,9", across="s", digits=4)
    body = wide.render("latex") + labelled.render("latex")
    head = r"\documentclass{article}\usepackage{amsmath,booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(head + body + r"\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "t"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
