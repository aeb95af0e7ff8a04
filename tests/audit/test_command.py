import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import verisci

SAMPLES = Path(__file__).parent / "samples"
REPORTS = ["audit.html", "audit.json", "audit.md"]
TRUE = 'format = 1\n[[claim]]\nid = "a"\nclaim = "x > 0"\nfor = "x in (0, 1)"\n'
DOUBLING = "let.a0 = 'x'\n" + "".join(f"let.a{n + 1} = 'a{n}*a{n}'\n" for n in range(40))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}


def test_stored_formats_still_open(cli):
    run = cli("audit", SAMPLES / "format_1.toml", "--json")
    assert run.status == 0
    assert list(contents("reports/format_1")) == REPORTS
    assert json.loads(Path("reports/format_1/audit.json").read_text("utf-8")) == run.json
    stored = json.loads((SAMPLES / "format_1.json").read_text("utf-8"))
    assert stored.keys() <= run.json.keys()
    for then, now in zip(stored["claims"], run.json["claims"], strict=True):
        assert then.keys() <= now.keys()
        assert all(then[key] == now[key] for key in ("id", "ref", "witness", "survives", "repairs"))


def test_python_and_toml_give_the_same_report(cli):
    Path("c.toml").write_bytes(b"\xef\xbb\xbf" + TRUE.replace("\n", "\r\n").encode())
    Path("c.py").write_text(
        "import verisci\nc = verisci.Claim('a', '', 'x > 0', over='x in (0, 1)')"
    )
    assert cli("audit", "c.toml", "--out", "1").status == cli("audit", "c.py", "--out", "2").status
    assert contents("1") == contents("2")


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ('expect = "supported"', 0),
        ('given = "x > 2"', 1),
        ('given = "x > 2"\nexpect = "vacuous"', 0),
        ('expect = "refuted"', 1),
        ('limit = "n == 0"', 3),
    ],
)
def test_status(cli, change, status):
    Path("c.toml").write_text(TRUE + change)
    assert cli("audit", "c.toml", "--only", "a").status == status
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("c.toml", TRUE.replace("format = 1", "format = 2"), "format = 1"),
        (
            "c.toml",
            TRUE + "gvien = 1",
            "c.toml, line 2: there is no key 'gvien'; did you mean given",
        ),
        ("c.toml", TRUE + "given = ", "end of document"),
        ("c.toml", TRUE + "given = 1", "line 2: given must be text"),
        ("c.toml", TRUE + 'given = "y > 0"', "line 2 (a): y has no range"),
        ("c.toml", TRUE + 'expect = "true"', "line 2: 'true' is not a verdict"),
        ("c.toml", TRUE + 'let = { x = "x" }', "depend on each other or on themselves: x"),
        ("c.toml", TRUE + TRUE[11:], "line 6: the id a is already used at c.toml, line 2"),
        ("c.toml", TRUE.replace("[[claim]]", "[claim]"), "double brackets"),
        ("c.toml", TRUE + DOUBLING, "past the limit"),
        ("c.toml", "format = 1", "holds no claims"),
        ("c.py", "x = 1\ndef f(:", "c.py, line 2: SyntaxError"),
        ("c.py", "x = 1\n1/0", "c.py, line 2: ZeroDivisionError"),
        ("c.py", "import verisci\nverisci.Claim('a', 'x > 0')", "line 2: a has no evidence"),
        (
            "c.py",
            "from verisci.audit import *\ndef f(rng):\n 1/0\nc = Claim('a', '', Trial(f))",
            "c.py, line 3: ZeroDivisionError",
        ),
        ("c.txt", "", ".py or .toml"),
    ],
)
def test_a_mistake_is_reported_with_its_place(cli, name, source, message):
    Path(name).write_text(source)
    run = cli("audit", name)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err
    assert not list(Path().glob("reports/**/*.*"))


def test_a_misspelt_id_gets_the_nearest(cli):
    run = cli("audit", "--only", "lemma-16.tail-lowr")
    assert run.status == 2
    assert "did you mean lemma-16.tail-lower" in run.err


def test_the_backstop_leaves_the_reports_alone(cli):
    Path("c.toml").write_text(TRUE)
    cli("audit", "c.toml", "--out", "out")
    before = contents("out")
    Path("c.py").write_text(
        "import threading\nfrom verisci.audit import *\n"
        "c = Claim('endless', '', Trial(lambda rng: threading.Event().wait()))"
    )
    run = cli("audit", "c.py", "--out", "out", "--timeout", 0.2)
    assert (run.status, contents("out")) == (3, before)
    assert "endless" in run.err


def test_reports_do_not_depend_on_workers_or_hash_order():
    only = ["lemma-16", "remark-1", "corollary-5.fpr", "theorem-12.first-term"]
    with ThreadPoolExecutor(2) as threads:
        verisci.run_audit(only=only, out="threads", executor=threads, timeout=None)
    command = [sys.executable, "-m", "verisci", "audit", "--out", "apart", "--workers", "3"]
    environment = os.environ | {"PYTHONHASHSEED": "7", "LC_ALL": "C"}
    subprocess.run([*command, *(f"--only={id}" for id in only)], check=True, env=environment)
    assert contents("threads") == contents("apart")


def test_a_repair_that_adds_eventually_keeps_the_inequality():
    Path("claims.toml").write_text(
        'format = 1\n[[claim]]\nid = "a"\nclaim = "n^2 > 9*n"\nfor = "n in integers [1, inf)"\n'
        'repair = { eventually = "n in integers [1, inf)" }\n'
    )
    audit = verisci.run_audit("claims.toml", timeout=None, workers=1)
    assert [claim.verdict for claim in audit.claims] == ["refuted", "proved"]
    assert audit["a-repaired"].findings[0].details["threshold"] == "10"


@pytest.mark.parametrize("timeout", [float("nan"), -1, "5"])
def test_a_timeout_that_is_no_duration_is_bad_input(timeout):
    Path("claims.toml").write_text(TRUE)
    with pytest.raises(verisci.InputError, match="timeout"):
        verisci.run_audit("claims.toml", timeout=timeout)
