"""No rule, whatever its arguments, takes a false goal to goals that are all true."""

import random
import re

import pytest
from flint import fmpq

from verisci.numeric.precision import working_precision
from verisci.prove.kernel import Statement
from verisci.prove.kernel.boxes import Span
from verisci.prove.kernel.region import Region
from verisci.prove.kernel.rules import RULES, Cuts
from verisci.prove.kernel.statement import obligations
from verisci.prove.search.plans import Budget, OutOfBudget, Refuted
from verisci.prove.search.solver import Solver
from verisci.symbolic.algebra.forms import Form, Signs, symbol
from verisci.symbolic.algebra.trees import from_tree
from verisci.symbolic.algebra.work import AlgebraError, metered
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import RELATIONS

GT, GE, EQ, LE, LT = (frozenset(RELATIONS[r]) for r in (">", ">=", "==", "<=", "<"))


@pytest.fixture(autouse=True)
def precision():
    with working_precision(128):
        yield


def goal_of(claim, over, given=""):
    statement = Statement.parse(claim, over.split(";"), given.split(";") if given else [])
    return list(obligations(statement))[-1][1]


def form_of(text, goal):
    region = Region({"t": Span(fmpq(0), None, False), **goal.region.spans})
    return from_tree(parse_expression(text, free=True), region.algebra)


def closes(goal, rule, *arguments):
    """Whether the rule applies, and the search then proves all that it leaves."""
    budget = Budget(1500)
    try:
        with metered(budget.count_terms):
            return all(Solver(budget).prove(part) for part in RULES[rule](goal, *arguments))
    except (AlgebraError, OutOfBudget, Refuted):
        return False


@pytest.mark.parametrize(
    ("claim", "over", "rule", "arguments"),
    [
        ("exp(x) > 1 + x", "x in [0, 1]", "monotone", ("x", -1, GE, GT)),
        ("-1/x + x >= 0", "x in [-1, 1/2]", "monotone", ("x", -1, GE, GE)),
        ("x - 2*floor(x) >= 0", "x in [0, 3/2]", "monotone", ("x", -1, GE, GE)),
        ("1 - x^2 >= x", "x in [0, 1]", "monotone", ("x", -1, GE, LE)),
        ("x - x^2 > 0", "x in [0, 1)", "concave", ("x",)),
        ("x^2 - x >= 0", "x in [0, 1]", "concave", ("x",)),
        ("x^2 - x >= 0", "x in [0, 1]", "minimum", ("x",)),
        ("x^2 - x + 1/4 > 0", "x in (0, 1)", "minimum", ("x",)),
        ("n^2 - 3*n + 1 >= 0", "n in integers [0, inf)", "induction", ("n", GE)),
        ("x^2 - x >= 0", "x in [0, inf)", "induction", ("x", GE)),
        ("x >= 1", "x in [-3, 2]", "scale", ("x - 1",)),
        ("x > 0", "x in [0, 2]", "scale", ("1/x",)),
        ("x > 0", "x in [0, 2]", "lemma", ("1/x", GT)),
        ("x > 0", "x in [0, 2]", "cases", ("1/x", GT)),
        ("x > 0", "x in [0, 2]", "add", ("x", GE, GE)),
        ("x >= 1", "x in [-3, -2]", "compare", ("x", "power", fmpq(2))),
        ("x >= 1", "x in [1/3, 1/2]", "compare", ("x", "power", fmpq(-1))),
        ("x >= 2", "x in [1, 3/2]", "compare", ("x", "cos", fmpq(1))),
        ("loggamma(x) >= loggamma(x/2)", "x in (0, 1)", "strip", ("loggamma(x)", "loggamma(x/2)")),
        ("x >= 0", "x in [-1, 1]", "substitute", ("x", "t", "x^2", "sqrt(t)", Span(fmpq(0)))),
        ("x >= 0", "x in [-1, 1]", "substitute", ("x", "t", "x", "t", Span(fmpq(0)))),
        ("x != 0", "x in [-1, 1]", "substitute", ("x", "t", "1/x", "1/t", Span())),
        ("1/x^2 >= 2*log(1 + 1/x)^2", "x in [1, inf)", "expand", ("x", 4)),
        ("x^2 > 0", "x in [-1, 1]", "bisect", (8, 128, [("x", fmpq(0)), None, None])),
        ("x < 1/2", "x in [0, 1]", "bisect", (8, 128, [("x", fmpq(1, 4)), None])),
        ("x^3 > -1/2", "x in [-1, 1]", "bisect", (3, 128, [None])),
    ],
)
def test_a_rule_misused_does_not_prove_a_false_goal(claim, over, rule, arguments):
    goal, kinds = goal_of(claim, over), list(RULES[rule].__annotations__.values())[1:-1]
    values = [form_of(v, goal) if k is Form else v for v, k in zip(arguments, kinds, strict=True)]
    assert not closes(goal, rule, *values)


def test_induction_does_not_start_between_whole_numbers():
    goal = goal_of("8*(floor(x) - 1)^2 >= 1", "x in [1, 5]")
    whole = form_of("floor(x)", goal)
    named = RULES["substitute"](goal, whole, "k", whole, symbol("k"), Span(fmpq(1, 2), None, False))
    assert not closes(named[-1], "induction", "k", GE)


FALSE_GOALS = [
    ("exp(x) >= 1 + x + 1e-25", "x in [-1, 2]"),
    ("x*log(x) > x - 1", "x in (0, inf)"),
    ("Phi(-x) <= 0.999*phi(x)/x", "x in [1, inf)"),
    ("sin(x)*cos(x) < 1/2", "x in [0, 2]"),
    ("gamma(x + 1) > x*gamma(x)", "x in (0, 2]"),
    ("atan(x) > atan(y)", "x in [0, 1];y in [0, 1]", "x >= y"),
    ("x^2 + y^2 > 2*x*y", "x in (0, inf);y in (0, 3]"),
    ("2^x >= x^2", "x in integers [0, inf)"),
]
POOL = ["x", "1/x", "x - 1", "1 - x", "x^2", "exp(x)", "log(x)", "sqrt(x)", "atan(x)", "1", "0"]


def random_argument(rng, goal, name, kind):
    if kind is Form:
        text = re.sub(r"\bx\b", "t", rng.choice(POOL)) if name == "new" else rng.choice(POOL)
        return form_of("x" if name == "old" else text, goal)
    if kind is str:
        return rng.choice(["power", "log", "exp", "tail"]) if name == "function" else name
    cut = ("x", fmpq(rng.randint(0, 4), 2))
    return rng.choice(
        {
            Signs: [GT, GE, EQ, LE, LT],
            int: {"side": [-1, 1], "bits": [64], "index": [0]}.get(name, [2, 4]),
            fmpq: [fmpq(2), fmpq(1, 2), fmpq(-1)],
            Span: [Span(), Span(fmpq(0)), Span(fmpq(1), fmpq(2), False, False)],
            Cuts: [[None], [cut, None, None], [cut, None]],
            list[int]: [[], [0]],
        }[kind]
    )


@pytest.mark.parametrize("rule", RULES)
def test_random_arguments_do_not_prove_a_false_goal(rule):
    rng, signature = random.Random(rule), list(RULES[rule].__annotations__.items())[1:-1]
    for parts in FALSE_GOALS * min(len(signature) + 1, 2):
        goal = goal_of(*parts)
        arguments = [random_argument(rng, goal, name, kind) for name, kind in signature]
        assert not closes(goal, rule, *arguments), (parts, arguments)
