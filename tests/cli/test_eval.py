import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["kappa_star", "s=100"], "4.0051569170542535615"),
        (["x-1/3", "x=1/3", "--digits", 60], "0"),
        (["Phi_inv(1-0.05)", "--digits", 21], "1.64485362695147271486"),
        (["-1/8", "--digits", 2], "-0.12"),
        (["Phi(11)-Phi(10)", "--engine", "float", "--digits", 10], "7.619661958e-24"),
        (["kappa_star", "s=d/10", "d=10^3", "--engine", "mpmath", "--digits", 6], "4.00516"),
        (["R + g", "R=1", "g=2", "--digits", 1], "3"),
    ],
)
def test_eval_prints_the_number_alone(cli, arguments, printed):
    assert cli("eval", *arguments) == (0, printed + "\n", "")


def test_json_shows_the_values_used(cli):
    result = cli("eval", "kappa_star", "s=100", "alpha=0.1", "--json", "--digits", 4).json
    assert result["value"] == "3.815"
    assert result["parameters"] == {
        "s": "100",
        "alpha": "0.1",
        "alpha_prime": "0.1/2",
        "delta": "0.7",
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eval", "kappa_star"], "missing s"),
        (["eval", "kappa_star", "ss=100"], "did you mean s?"),
        (["eval", "kapa_star", "s=100"], "did you mean kappa_star?"),
        (["eval", "kappa_star", "s=100", "alpha=1.5"], "alpha must lie in (0, 1)"),
        (["eval", "kappa_hat", "d=10", "s=100"], "needs s <= d, but s = 100 and d = 10"),
        (["eval", "u_hat", "d=1000", "s=100", "snr=3"], "snr = 3 and kappa_star = 4.005157"),
        (["eval", "u_hat", "d=1000", "s=100", "snr=3", "--engine", "float"], "snr >= kappa_star"),
        (["eval", "x", "x=y", "y=x"], "depend on each other"),
        (["eval", "x", "x=1", "x=2"], "given twice"),
        (["eval", "9^9^9^9"], "limit"),
        (["eval", "1", "--digits", 10_001], "limit of 10,000"),
        (["eval", "1", "--digit", 3], "no option --digit"),
        (["eval", "1", "+", "2"], "in quotes"),
        (["formulas", "kappa_str"], "did you mean kappa_star?"),
        (["evl"], "did you mean eval?"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_what_float64_cannot_hold_is_undecided(cli):
    assert cli("eval", "Phi(-40)", "--engine", "float")[:2] == (3, "")


def test_formulas_lists_and_shows_the_catalogue(cli):
    listed = {entry["name"]: entry for entry in cli("formulas", "--json").json}
    assert listed["u_hat"] == cli("formulas", "u_hat", "--json").json
    assert listed["u_hat"]["hypotheses"] == ["snr >= kappa_star"]
    assert "kappa_star(s, alpha_prime, delta)\n    (2.6)" in cli("formulas").out
    assert "Phi_inv(delta) - Phi_inv(alpha_prime/s)" in cli("formulas", "kappa_star").out


def test_help_and_plain_expressions_load_no_heavy_library():
    program = (
        "import sys; from verisci.cli import main; main(['--help']); main(['eval', 'Phi(1)']);"
        "sys.exit(' '.join({'sympy', 'numpy', 'scipy'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
