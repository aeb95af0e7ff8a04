"""The column-wise pass must give exactly what `rounded` gives one cell at a time."""

import random
from fractions import Fraction

import pytest
from flint import arb, fmpq

import verisci
from verisci.errors import DomainError, LimitError, UndecidedError
from verisci.formulas import catalogue
from verisci.numeric.balls import ARB
from verisci.numeric.binding import bind
from verisci.numeric.evaluate import rounded
from verisci.numeric.precision import working_precision
from verisci.numeric.rounding import Rounding
from verisci.numeric.tables import first_pass, table
from verisci.numeric.tables.cells import Careful, quick_rounder
from verisci.numeric.tables.quantile import quick_quantile
from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.parser import parse_expression

VALUES = ["0", "1", "-1", "2", "0.5", "0.125", "-2.5", "1/3", "1e-30", "0.999", "7", "-0.05"]
LEAVES = ["x", "x", "y", "y", "w", "1", "2", "0", "0.5", "pi"]


def random_expression(draw, depth):
    if not depth or draw.random() < 0.1:
        return draw.choice(LEAVES)
    a, b, c = (random_expression(draw, depth - 1) for _ in range(3))
    relation = draw.choice(["<", "<=", ">", ">=", "==", "!="])
    return draw.choice(
        [
            *(f"({a} {sign} {b})" for sign in "+-*/"),
            *(f"{draw.choice(list(FUNCTIONS))}({a})" for _ in range(4)),
            f"({a})^{draw.choice(['2', '-1', '0.5', '0', 'y'])}",
            f"{draw.choice(['min', 'max'])}({a}, {b})",
            f"piecewise({a}, {b} {relation} {draw.choice(LEAVES)}, {c})",
            draw.choice([f"(1 - Phi({a}))", f"Phi_inv(1 - {a})", f"tail_upper(y={a})"]),
        ]
    )


def assert_same_as_cell_by_cell(expression, grid, tied, rounding):
    size = {"decimals" if rounding.fixed else "digits": rounding.digits}
    rows = verisci.table(expression, **grid, **tied, **size, round=rounding.direction, workers=1)
    tree = parse_expression(expression, [*grid, *tied], catalogue, free=True, hypotheses=True)
    for row in rows:
        values = bind(tree, {name: row[name] for name in grid} | tied, catalogue)
        try:
            assert row[expression] == rounded(tree, values, rounding).text, row
        except DomainError as error:
            assert row[expression] is None, row
            assert row["note"].endswith(str(error).partition(", but ")[0]), row
        except (UndecidedError, LimitError):
            continue
    return rows


def random_rounding(draw):
    direction = draw.choice(["nearest", "up", "down"])
    return Rounding(draw.choice([1, 2, 3, 15, 50]), direction, draw.random() < 0.3)


def check_random_table(seed):
    draw = random.Random(seed)
    expression = f"{random_expression(draw, draw.choice([1, 2, 3]))} + 0*x*y*w"
    grid = {"x": draw.sample(VALUES, 4), "y": draw.sample(VALUES, 3)}
    tied = {"w": draw.choice(["x/2", "x*y", "atan(y)"])}
    assert_same_as_cell_by_cell(expression, grid, tied, random_rounding(draw))


@pytest.mark.parametrize("seeds", [range(start, start + 40) for start in (0, 40, 80)], ids=str)
def test_random_expressions(seeds):
    for seed in seeds:
        check_random_table(seed)


def check_formula(name, seed):
    draw = random.Random(seed)
    choices = {
        "d": ["1", "50", "1000", "1e12"],
        "s": ["1", "2.5", "50", "100"],
        "snr": ["0", "2", "5", "9", "30"],
        "alpha": ["0.05", "0.9", "1e-40"],
        "alpha_prime": ["0.025", "1e-41", "0.05"],
        "delta": ["0.5", "0.7", "1", "0.01"],
    }
    grid = {
        key: draw.sample(choices.get(key, ["0.5", "2", "30"]), 2 if place < 4 else 1)
        for place, key in enumerate(catalogue[name].parameter_names)
    }
    assert_same_as_cell_by_cell(name, grid, {}, random_rounding(draw))


def test_every_formula_with_its_domain_and_hypotheses():
    for seed, name in enumerate(catalogue):
        check_formula(name, seed)


def test_an_ordinary_table_leaves_only_one_cell_a_fault_to_the_careful_path(monkeypatch):
    calls, text = [], Careful.text
    monkeypatch.setattr(Careful, "text", lambda *a, **k: calls.append(a) or text(*a, **k))
    rows = verisci.table(
        "kappa_hat", "u_hat", d="1e3,1e9", s="10,100", snr="1:20", alpha=[0.05, 1e-40]
    )
    assert sum(row["u_hat"] is None for row in rows) > 20
    assert len(calls) == 1


@pytest.mark.parametrize("direction", ["nearest", "up", "down"])
@pytest.mark.parametrize("fixed", [False, True])
def test_quick_rounding_at_ties_and_powers_of_ten(direction, fixed):
    rounding = Rounding(2, direction, fixed)
    centres = map(Fraction, ["0.125", "0.375", "1", "9.95", "10", "0.0995", "99.5", "1e-7", "0"])
    nudges = (0, Fraction(1, 10**17), -Fraction(1, 10**17), Fraction(1, 10**60))
    with working_precision(rounding.bits + 24):
        quick = quick_rounder(rounding)
        for value in (s * c * (1 + n) for c in centres for n in nudges for s in (1, -1)):
            exact = fmpq(*value.as_integer_ratio())
            expected = rounding.apply(ARB, exact).text
            assert quick(exact) == expected
            assert quick(arb(exact)) in (expected, None)


@pytest.mark.parametrize("bits", [68, 87, 88, 131, 230, 600])
def test_the_quick_quantile_encloses_the_truth_tightly(bits):
    draw = random.Random(bits)
    for _ in range(30):
        p = fmpq(draw.randrange(1, 48), 100 * 10 ** draw.choice([0, 0, 1, 5, 40, 290]))
        p = draw.choice([p, 1 - p])
        with working_precision(bits):
            found = quick_quantile()(p)
        with working_precision(2 * bits):
            assert found.contains(ARB.Phi_inv(p))
        assert found.rel_accuracy_bits() > bits - 12


@pytest.mark.parametrize("most", [7, 20, 45])
def test_later_blocks_reuse_the_work_of_earlier_ones(monkeypatch, most):
    def rows():
        return verisci.table("sin(x) + log(y - 3)*z", x="1:3", y="1:20", z="1,2", workers=1)

    whole, calls, primitive = rows(), [], ARB.primitive
    monkeypatch.setattr(table, "_MOST_ROWS_A_BLOCK", most)
    monkeypatch.setitem(
        first_pass._QUICK, "log", lambda x: calls.append(x) or primitive("log", arb(x))
    )
    assert rows() == whole
    assert len(calls) == 17
