"""`verisci.table`, and the reading of a request for a table, which the command shares."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from typing import Any

from verisci.errors import InputError
from verisci.files import FilePath
from verisci.numeric.binding import exact_tree
from verisci.numeric.catalogue import Catalogue
from verisci.numeric.formula import Formula
from verisci.numeric.grid import Grid
from verisci.numeric.rounding import Direction, Rounding
from verisci.numeric.tables import Table
from verisci.numeric.tables.given_rows import GivenRows
from verisci.rows import Output, Rows
from verisci.sparse.catalogue import catalogue as paper_catalogue
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import Expr


def table(
    *expressions: Any,
    digits: int | None = None,
    decimals: int | None = None,
    round: Direction = "nearest",
    verify: bool = False,
    across: str | None = None,
    rows: Any = None,
    sheet: str | None = None,
    out: FilePath | None = None,
    format: str | None = None,
    catalogue: Catalogue = paper_catalogue,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    **values: Any,
) -> Rows:
    """Each expression at each combination of the values, correctly rounded.

    An expression is text, a `Formula` or a sympy expression. A value is a number, a list, or text
    such as "1:10:0.5" or "d/100". `rows` is a file, a DataFrame or a list of dicts. Numbers come
    back as text, to keep every digit; a cell with no value is None, and the row's `note` says why.
    With `out`, the rows stream to that file and none are kept.

    >>> table("kappa_star", s=[10, 100], digits=5)[1]["kappa_star"]
    '4.0052'
    """
    flat = [e for item in expressions for e in (item if isinstance(item, list | tuple) else [item])]
    rounding = rounding_of(digits, decimals, round)
    made = prepare(
        flat, values, rounding, catalogue, rows=rows, sheet=sheet, across=across, verify=verify
    )
    with closing(made.batches(workers, scheduler, executor)) as batches:
        if out is not None:
            Output.choose(format, out).write(made.columns, batches)
        return Rows.from_batches(made.columns, batches)


def rounding_of(digits: int | None, decimals: int | None, direction: Direction) -> Rounding:
    if decimals is None:
        return Rounding(direction=direction) if digits is None else Rounding(digits, direction)
    if digits is not None:
        raise InputError("give digits or decimals, not both")
    return Rounding(decimals, direction, fixed=True)


def prepare(
    expressions: Iterable[Any],
    values: Mapping[str, Any],
    rounding: Rounding,
    catalogue: Catalogue = paper_catalogue,
    *,
    rows: Any = None,
    sheet: str | None = None,
    across: str | None = None,
    verify: bool = False,
) -> Table:
    expressions = list(expressions)
    if not expressions:
        raise InputError("give an expression to tabulate, as in: kappa_star s=10,100")
    for formula in expressions:
        if isinstance(formula, Formula) and catalogue.get(formula.name) is not formula:
            catalogue = catalogue.extended(formula.parameters, [formula])
    given = GivenRows(rows, sheet)
    variables = [*values, *given.names]
    trees = dict(_read(expression, variables, catalogue) for expression in expressions)
    needed = frozenset[str]().union(*(tree.variables for tree in trees.values()))
    columns, labels = given.split(needed, values, catalogue)
    grid = Grid(values, catalogue, needed, rows=columns)
    return Table(
        trees, grid, rounding, catalogue.symbols, labels=labels, across=across, verify=verify
    )


def _read(expression: Any, variables: list[str], catalogue: Catalogue) -> tuple[str, Expr]:
    if isinstance(expression, Formula):
        return expression.name, expression.use(hypotheses=True)
    if isinstance(expression, str):
        tree = parse_expression(expression, variables, catalogue, free=True, hypotheses=True)
        return expression, tree
    tree = exact_tree("an expression", expression)
    return str(tree), tree
