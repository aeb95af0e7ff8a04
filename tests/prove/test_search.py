# ruff: noqa: E501
import json
import os
import subprocess
import sys

import pytest

from verisci import Catalogue
from verisci.prove.kernel import Statement, replay
from verisci.prove.kernel.rules import RULES
from verisci.prove.search import QUICK, outline, search
from verisci.sparse.catalogue import catalogue
from verisci.symbolic.definition import Parameter
from verisci.symbolic.functions import FUNCTIONS, Function

TRUE = """
tail_lower < 1 - Phi(y) <= tail_upper | y in (0, inf)
quantile_lower <= Phi_inv(1 - 1/t) <= quantile_upper | t in (2, inf)
log(x) <= x/e | x in (0, inf)
cos(x) < (sin(x)/x)^3 | x in (0, pi/2)
sin(x)*cos(x) < tanh(x) | x in (0, inf)
abs(atan(x) - x/(1 + 0.28*x^2)) <= 0.005 | x in [-1, 1]
gamma(n + 1) >= sqrt(2*pi*n)*(n/e)^n | n in integers [1, inf)
gamma(n + 1)/(gamma(k + 1)*gamma(n - k + 1)) >= (n/k)^k | n in integers [1, inf); k in integers [1, n]
p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2 | p in (0, 1); q in (0, 1)
log(1 - p + p*exp(t)) - p*t <= t^2/8 | p in [0, 1]; t in (-inf, inf)
(1 + x)^n >= 1 + n*x | x in [-1, inf); n in integers [0, inf)
Phi_inv(1 - a/(2*n)) >= Phi_inv(1 - a/2) | a in (0, 1); n in integers [1, inf)
1 - Phi(snr + Phi_inv(a/s)) <= b | snr in (0, inf); a in (0, 1); b in (0, 1); s in [1, inf) | snr >= max(1, -Phi_inv(b) - Phi_inv(a/s))
r >= 1 - 2*a | a in (0, 1/2); p in [1 - a, 1]; q in [1 - a, 1]; r in [0, 1] | p + q - r <= 1
4*x^2 - 2.1*x^4 + x^6/3 + x*y - 4*y^2 + 4*y^4 >= -1.04 | x in [-3, 3]; y in [-2, 2]
(x - y^2)^2 + (y - 1)^2 + exp(x*y) > 0 | x in (-inf, inf); y in (-inf, inf)
sin(x) + sin(y) + sin(x + y) <= 3*sqrt(3)/2 | x in [0, pi]; y in [0, pi]
x^2 + y^2 >= sin(x*y) + x^3*y/4 | x in [-1, 1]; y in [-1, 1]
(1 - p)*exp(-t*p) + p*exp(t*(1 - p)) <= exp((1 - 2*p)/(4*log((1 - p)/p))*t^2) | p in (0, 1/2); t in (-inf, inf)
log(cosh(v)/cosh(a)) <= tanh(a)/(2*a)*(v^2 - a^2) | v in (-inf, inf); a in (0, inf)
a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0 | a in [0, inf); b in [0, inf); c in [0, inf)
atan(x) + atan(1/x) == pi/2 | x in (0, inf)
sin(3*x) == 3*sin(x) - 4*sin(x)^3 | x in (-inf, inf)
piecewise(sqrt(x), x > 0, -x) >= 0 | x in (-inf, inf)
x - 1 < floor(x) <= x | x in (-inf, inf)
2^n >= n^2 | n in integers [4, inf)
a*x <= x | a in [1/2, 1/2]; x in [0, 1]
exp(pi) > pi^e
1 < 0 | x in (0, 1); y in (0, 1) | x > y; y > sqrt(x)
x > x | x in (0, 1); y in (0, 1) | x > y; y > sqrt(x)
"""
# Each is a true claim with one fault planted.
FALSE = """
log(x) <= x - 1 - 1e-40 | x in (0, inf)
exp(x) >= 1 + x + exp(-1e20*(x - 0.3141)^2) | x in (-inf, inf)
1 - Phi(y) > sqrt(2/pi)*exp(-y^2/2)/(y + sqrt(y^2 + 3.999)) | y in (0, inf)
1 - Phi(y) <= sqrt(2/pi)*exp(-y^2/2)/(y + sqrt(y^2 + 2.5465)) | y in (0, inf)
sqrt(max(0, 2*log(t) - log(log(t)) - 2.53)) <= Phi_inv(1 - 1/t) | t in (2, inf)
log(x) <= 36*x^(1/100) | x in (0, inf)
sin(x) < x | x in [0, 1]
2*x/pi < sin(x) | x in (0, pi/2]
log(x) < x/e | x in (0, inf)
(x^2 - 2)^2 > 0 | x in [0, 2]
sin(x) + cos(x) < sqrt(2) | x in [100, inf)
x^2 + y^2 > 2*x*y | x in (0, 1); y in (0, 1)
sin(x) + sin(y) + sin(x + y) < 3*sqrt(3)/2 | x in [0, pi]; y in [0, pi]
x^2 + y^2 >= sin(x*y) + 1e-30*x | x in [-1, 1]; y in [-1, 1]
x^2 + y^2 >= sin(x*y) + 1e-9*x*y/(1e-10 + x^2 + y^2) | x in [-1, 1]; y in [-1, 1]
log(cosh(v)/cosh(a)) <= tanh(a)/(2*a)*(v^2 - a^2) - 1e-30*v^2 | v in (-inf, inf); a in (0, inf)
(a + b)*(b + c)*(c + a) >= 8.000000001*a*b*c | a in [0, inf); b in [0, inf); c in [0, inf)
x/x >= 1 | x in [-1, 1]
sin(x)/x <= 1 | x in [0, 1]
0*log(x) == 0 | x in [0, 1]
sqrt(x)^2 == x | x in [-1e-30, 1]
sqrt(x^2) == x | x in [-1e-30, 1]
(x^3)^(1/3) >= x - 1 | x in [-1, 1]
tan(x)^2 >= 0 | x in [0, 2]
gamma(x)^2 > 0 | x in (-3/2, 1)
Phi(Phi_inv(p)) == p | p in (0, 1]
piecewise(1/x, x >= 0, 1) > 0 | x in [-1, 1]
2^n >= n^2 | n in integers [0, inf)
n^2 >= n | n in [0, inf)
(n - 1000003)^2 > 0 | n in integers [1, inf)
1 - (1 - a)^(1/n) > a/n | a in (0, 1); n in integers [1, inf)
k + 1 <= n | n in integers [1, 9]; k in [0, 9] | k < n
x > y | x in [0, 1]; y in [0, 1] | x >= y
x >= y | x in [0, 1]; y in [0, 1] | x >= min(y, 1/2)
"""


def statement_of(line, formulas=catalogue):
    claim, over, given = [*line.split("|"), "", ""][:3]
    lists = ([item for item in text.split(";") if item.strip()] for text in (over, given))
    return Statement.parse(claim.strip(), *lists, formulas)


@pytest.mark.parametrize("line", TRUE.strip().splitlines())
def test_true_claims_are_proved_and_explained(line):
    certificate = json.loads(json.dumps(search(statement_of(line)).certificate))
    lines = outline(certificate)
    assert len(lines) >= 2 * len(certificate["proof"])
    assert all(step[0] in RULES for step in certificate["proof"])


@pytest.mark.parametrize("line", FALSE.strip().splitlines())
def test_planted_faults_are_never_proved(line):
    outcome = search(statement_of(line), 8_000)
    assert outcome.certificate is None
    assert outcome.stuck[0].reason


def test_a_failure_points_into_the_users_variables():
    (stuck,) = search(statement_of("Phi_inv(p) <= 3 + Phi_inv(p)/100 | p in (0, 1)")).stuck
    assert "fail" in stuck.reason
    assert set(stuck.point) == {"p"}


def test_a_failure_says_which_part_is_proved():
    outcome = search(statement_of("(x - exp(-x))^2 > 0 | x in [0, 4]"), 20_000)
    assert outcome.certificate is None
    assert outcome.proved[0].startswith("x in [0, ")
    assert outcome.proved[-1].endswith(", 4]")


def test_the_budget_and_the_deadline_stop_the_search():
    statement = statement_of(TRUE.strip().splitlines()[1])
    for outcome in (search(statement, 50), search(statement, deadline=1e-9)):
        assert outcome.certificate is None
        assert outcome.steps < QUICK


def test_a_function_unknown_to_the_kernel_is_undecided(monkeypatch):
    for name in ("zeta", "mills"):
        monkeypatch.setitem(FUNCTIONS, name, Function(name, ""))
        monkeypatch.setattr("verisci.symbolic.parser._BUILT_INS", (name,))
        outcome = search(statement_of(f"{name}(x) > 0 | x in [2, 3]"))
        assert outcome.certificate is None
        assert name in outcome.stuck[0].reason


def test_formulas_keep_their_exact_domains():
    formulas = Catalogue(["x", "y", "z"])
    formulas.define("g", "x", [Parameter("x", "(0, inf)")])
    formulas.define("f", "piecewise(g, x > 0, 0)", ["x"])
    formulas.define("h", "piecewise(x^2, z > 0, 0)", ["x", "z"])
    formulas.define("k", "h(x=log(y), z=y)", ["y"])
    for line in ("g > -2 | x in [-1, 1]", "x > 0 | x in [-1, 1] | f < 5", "k >= 0 | y in [-1, 1]"):
        assert search(statement_of(line, formulas), QUICK).certificate is None
    statement = statement_of("f >= 0 | x in [-1, 1]", formulas)
    assert replay(search(statement).certificate, statement).claim_text == "f >= 0"


def test_the_search_is_the_same_in_every_process_and_needs_no_sympy():
    claim = ("(1 + x/y)^y < exp(x)", ["x in (0, inf)", "y in (0, inf)"])
    program = (
        "import sys; from verisci.prove import kernel, search as s;"
        f"o = s.search(kernel.Statement.parse(*{claim}));"
        "print(o.steps, o.certificate['checksum'], 'sympy' in sys.modules)"
    )
    here = search(Statement.parse(*claim))
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output([sys.executable, "-c", program], env=environment)
        assert printed.decode().split() == [str(here.steps), here.certificate["checksum"], "False"]
