import shlex
import shutil
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "hat.R"
BONFERRONI = """
import json, statistics, sys
for line in sys.stdin:
    case = json.loads(line)
    x = case["x"]
    u = -statistics.NormalDist().inv_cdf(case["alpha"] / len(x)) * case["sigma"]
    lower = [max(v - u, 0) for v in x]
    answer = {"selected": [True] * len(x), "lower": lower, "upper": [None] * len(x)}
    print(json.dumps(answer), flush=True)
"""


@pytest.fixture
def conform(cli):
    def run(script, *options, method="bonferroni"):
        command = shlex.join([sys.executable, "-S", "-c", script])
        return cli(
            "conform", method, "--command", command, "--settings", 4, "--given", "d <= 60", *options
        )

    return run


def test_a_correct_program_passes(conform):
    run = conform(BONFERRONI, "--json")
    assert (run.status, run.json["passed"]) == (0, True)
    assert all(check["cases"] > 5 for check in run.json["checks"])


def test_a_wrong_program_gets_its_smallest_case(conform):
    run = conform(BONFERRONI.replace(' * case["sigma"]', ""), "--json")
    results = {check["check"]: check for check in run.json["checks"]}
    assert run.status == 1
    assert [results[name]["result"] for name in ("shape", "scaling")] == ["passed", "failed"]
    assert len(results["agreement"]["case"]["x"]) == 1


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("input(); raise SystemExit('out of \\x1b[31mcheese')", "stderr: out of [31mcheese"),
        ("pass", "exited with status 0 without answering"),
        ("import os; os.abort()", "killed by signal"),
        ("input(); print('[1] TRUE')", "answered '[1] TRUE'"),
        ("input(); print('[1]')", "answered '[1]'"),
        ("input(); print('{}')", "answered '{}'"),
        ("input(); print('[' * 100000)", "not one line of JSON"),
        (BONFERRONI.replace("[True]", "[1]"), "selected must hold booleans"),
        (BONFERRONI.replace('": lower', '": lower[1:]'), "lower has shape"),
        (BONFERRONI.replace('": lower', '": [None] * len(x)'), "never negative"),
        ('import sys\nfor _ in sys.stdin: print(\'{"error": "no"}\', flush=True)', "'no'"),
    ],
)
def test_a_broken_program_gets_a_clear_report(conform, script, words):
    run = conform(script)
    assert (run.status, run.err) == (1, "")
    assert words in run.out


def test_a_program_that_hangs_is_stopped(conform):
    run = conform("import time; time.sleep(600)", "--timeout", 0.05)
    assert run.status == 1
    assert "hung" in run.out
    assert "flush" in run.out


@pytest.mark.parametrize(
    ("command", "words"),
    [("no-such-program; true", "cannot start"), ("", "empty"), ("a 'b", "quotation")],
)
def test_a_command_that_cannot_run_is_bad_input(cli, command, words):
    run = cli("conform", "hat", "--command", command)
    assert run.status == 2
    assert words in run.err


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_the_example_in_r_also_if_it_stops_below_the_cutoff(cli, tmp_path):
    stopping = tmp_path / "stopping.R"
    stopping.write_text(
        EXAMPLE.read_text().replace("  tail <-", "  stopifnot(snr >= kappa_star)\n  tail <-")
    )
    for script, answers_below in ((EXAMPLE, True), (stopping, False)):
        command = shlex.join(["Rscript", str(script)])
        run = cli(
            "conform", "hat", "--command", command, "--settings", 8, "--given", "d <= 60", "--json"
        )
        assert run.status == 0, run.out
        assert bool(run.json["checks"][-1]["cases"]) == answers_below
