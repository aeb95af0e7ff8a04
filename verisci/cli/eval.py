import sys

import click

from verisci.cli.options import LEADING_MINUS, json_option, print_json, split_assignments
from verisci.errors import InputError, UndecidedError
from verisci.numeric.binding import bind
from verisci.numeric.evaluate import rounded, settle
from verisci.numeric.rounding import DEFAULT_DIGITS, Rounding
from verisci.sparse.catalogue import catalogue
from verisci.symbolic.parser import parse_expression
from verisci.symbolic.tree import Expr, substitute

_FLOAT_DIGITS = 17


@click.command(context_settings=LEADING_MINUS)
@click.argument("words", nargs=-1, metavar="EXPR [NAME=VALUE]...")
@click.option("--digits", type=int, help=f"Significant digits.  [default: {DEFAULT_DIGITS}]")
@click.option(
    "--engine", type=click.Choice(["ball", "mpmath", "float"]), default="ball", show_default=True
)
@json_option
def command(words: tuple[str, ...], digits: int | None, engine: str, as_json: bool) -> None:
    """Evaluate an expression. With the ball engine, every digit is correctly rounded.

    \b
    verisci eval kappa_star s=100 --digits 50
    verisci eval "Phi_inv(1 - p)" p=1e-400
    """
    expressions, given = split_assignments(words)
    if len(expressions) != 1:
        raise InputError(
            'give one expression, in quotes if it has spaces: verisci eval "1 + x" x=2'
        )
    tree = parse_expression(expressions[0], given, catalogue, free=True, hypotheses=True)
    values = bind(tree, given, catalogue)
    if engine == "float":
        text = _in_float64(tree, values, digits)
    else:
        rounding = Rounding() if digits is None else Rounding(digits)
        text = rounded(tree, values, rounding, engine).text
    if as_json:
        used = {name: str(value) for name, value in values.items()}
        print_json(
            {"expression": expressions[0], "parameters": used, "engine": engine, "value": text}
        )
    else:
        click.echo(text)


def _in_float64(tree: Expr, values: dict[str, Expr], digits: int | None) -> str:
    from verisci.numeric.floats import FloatFunction

    if digits is not None and not 1 <= digits <= _FLOAT_DIGITS:
        raise InputError(f"float64 has 1 to {_FLOAT_DIGITS} digits; for more, use --engine ball")
    # Domains are settled exactly, as for the other engines.
    is_zero = settle(lambda at: at.arithmetic.sign(at.value(tree)), tree, values) in (0, None)
    value = float(FloatFunction(substitute(tree, values))())
    if not (is_zero or sys.float_info.min <= abs(value) <= sys.float_info.max):
        raise UndecidedError("the value is outside the range of float64; use --engine ball")
    return repr(value) if digits is None else f"{value:.{digits}g}"
