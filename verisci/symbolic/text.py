"""Print a tree in the expression language, so that parsing the text gives the same values."""

from fractions import Fraction

from flint import fmpz

from verisci.symbolic.tree import Expr, inline

# How tightly each kind of text binds.
CONDITION, SUM, PRODUCT, SIGNED, POWER, ATOM = range(6)
_INFIX = {"add": (" + ", SUM), "sub": (" - ", SUM), "mul": ("*", PRODUCT), "div": ("/", PRODUCT)}
_LONGEST_PLAIN = 6


def to_text(expr: Expr, *, expand: bool = False) -> str:
    """With `expand`, formulas are written out and the text stands without their definitions."""
    return _print(inline(expr) if expand else expr, CONDITION, expr.variables)


def number_text(value: Fraction) -> str:
    """An exact spelling: a decimal where one exists, else a quotient."""
    numerator, denominator = fmpz(abs(value.numerator)), fmpz(value.denominator)
    sign = "-" if value < 0 else ""
    places = denominator.bit_length() - 1
    scaled, remainder = divmod(numerator * fmpz(10) ** places, denominator)
    if remainder:
        parts = (number_text(Fraction(part)) for part in value.as_integer_ratio())
        return "/".join(parts)
    written = str(scaled)
    digits = written.rstrip("0")
    if not digits:
        return "0"
    zeros = len(written) - len(digits) - int(places)
    point = len(digits) + zeros
    if zeros >= _LONGEST_PLAIN or point <= -_LONGEST_PLAIN + 2:
        return f"{sign}{digits[0]}{'.' if digits[1:] else ''}{digits[1:]}e{point - 1}"
    if zeros >= 0:
        return sign + digits + "0" * zeros
    if point > 0:
        return f"{sign}{digits[:point]}.{digits[point:]}"
    return f"{sign}0.{'0' * -point}{digits}"


def explicit_arguments(call: Expr) -> dict[str, Expr]:
    """The arguments of a use of a formula, but for those bound by name."""
    pairs = zip(call.value.parameters, call.args[2:], strict=True)
    return {name: arg for name, arg in pairs if (arg.op, arg.value) != ("var", name)}


def _print(expr: Expr, context: int, taken: frozenset[str]) -> str:
    op, args, binding = expr.op, expr.args, ATOM
    if op == "num":
        text = number_text(expr.value)
        binding = PRODUCT if "/" in text else SIGNED if expr.value < 0 else ATOM
    elif op == "var":
        text = expr.value
    elif op in ("pi", "e"):
        # A variable may have taken the constant's name.
        text = {"pi": "(4*atan(1))", "e": "exp(1)"}[op] if op in taken else op
    elif op in _INFIX:
        sign, binding = _INFIX[op]
        text = _print(args[0], binding, taken) + sign + _print(args[1], binding + 1, taken)
    elif op == "neg":
        text, binding = "-" + _print(args[0], POWER, taken), SIGNED
    elif op == "pow":
        text, binding = f"{_print(args[0], ATOM, taken)}^{_print(args[1], POWER, taken)}", POWER
    elif op == "compare":
        text = f"{_print(args[0], SUM, taken)} {expr.value} {_print(args[1], SUM, taken)}"
    elif op == "integer":
        operand = _print(args[0], SUM, taken)
        text = f"{operand} == floor({operand})"
    elif op in ("and", "or"):
        text = f" {op} ".join([_print(arg, CONDITION, taken) for arg in args]) or "0 == 0"
    elif op == "call":
        given = [f"{k}={_print(v, SUM, taken)}" for k, v in explicit_arguments(expr).items()]
        name = expr.value.name
        text = f"{name}({', '.join(given)})" if given or name in taken else name
    else:
        text = f"{op}({', '.join([_print(arg, CONDITION, taken) for arg in args])})"
    return f"({text})" if binding < context else text
