"""Typeset a tree as it was written."""

import re
from collections.abc import Mapping

from verisci.symbolic.functions import FUNCTIONS
from verisci.symbolic.text import ATOM, CONDITION, POWER, PRODUCT, SUM, explicit_arguments, to_text
from verisci.symbolic.tree import Expr

_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma"
_CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_GREEK = frozenset(f"{_LETTERS} tau upsilon phi chi psi omega {_CAPITALS}".split())
_RELATIONS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_JOINS = {"and": r",\; ", "or": r" \text{ or } "}


def name_to_latex(name: str) -> str:
    """A name of the language, whose characters are only letters, digits and underscores."""
    if name.endswith("_prime"):
        return f"{{{name_to_latex(name.removesuffix('_prime'))}}}'"
    ending = re.search(r"(?:_?[0-9]+|_[A-Za-z])$", name)
    stem = name[: ending.start()] if ending else name
    subscript = f"_{{{ending[0].lstrip('_')}}}" if ending else ""
    if stem in _GREEK:
        return f"\\{stem}{subscript}"
    escaped = stem.replace("_", r"\_")
    return (stem if len(stem) == 1 else rf"\mathrm{{{escaped}}}") + subscript


def to_latex(tree: Expr, symbols: Mapping[str, str] | None = None) -> str:
    """`symbols` gives the LaTeX of variables; the others are typeset from their names."""
    return _Printer(symbols or {}).print(tree)


class _Printer:
    def __init__(self, symbols: Mapping[str, str]) -> None:
        self.symbols = symbols

    def print(self, tree: Expr, context: int = CONDITION) -> str:
        text, binding = self._bound(tree)
        return rf"\left({text}\right)" if binding < context else text

    def _bound(self, tree: Expr) -> tuple[str, int]:
        op, args = tree.op, tree.args
        if op == "num":
            return _number(to_text(tree))
        if op == "var":
            symbol = self.symbols.get(tree.value) or name_to_latex(tree.value)
            return symbol, PRODUCT if "/" in symbol else ATOM
        if op in ("pi", "e"):
            return r"\pi" if op == "pi" else "e", ATOM
        if op in ("add", "sub"):
            sign, right = "+" if op == "add" else "-", self.print(args[1], SUM + (op == "sub"))
            right = rf"\left({right}\right)" if right.startswith("-") else right
            return f"{self.print(args[0], SUM)} {sign} {right}", SUM
        if op == "neg":
            return f"-{self.print(args[0], PRODUCT)}", SUM
        if op == "mul":
            binding = SUM if _is_negative(args[0]) else PRODUCT
            left, right = self._factor(args[0], binding), self._factor(args[1], PRODUCT)
            runs_on = right[0].isdigit() or (left[-1].isdigit() and right.startswith(r"\frac"))
            return left + (r" \cdot " if runs_on else r"\, ") + right, binding
        if op == "div":
            if args[0].op == "neg":
                return self._bound(-(args[0].args[0] / args[1]))
            return rf"\frac{{{self.print(args[0])}}}{{{self.print(args[1])}}}", PRODUCT
        if op == "pow":
            base = self.print(args[0], ATOM)
            return f"{{{base}}}^{{{self.print(args[1])}}}", POWER
        if op == "call":
            return self._call(tree), ATOM
        if op == "max" and len(args) == 2 and args[1].op == "num" and not args[1].value:
            return rf"\left({self.print(args[0])}\right)_{{+}}", ATOM
        parts = [self.print(arg) for arg in args]
        if op in FUNCTIONS:
            return FUNCTIONS[op].latex.replace("#", parts[0]), ATOM if op != "sqrt" else POWER
        if op in ("min", "max"):
            return rf"\{op}\left({', '.join(parts)}\right)", ATOM
        if op == "piecewise":
            rows = [
                rf"{v} & \text{{if }} {c}" for v, c in zip(parts[::2], parts[1::2], strict=False)
            ]
            cases = r" \\ ".join([*rows, rf"{parts[-1]} & \text{{otherwise}}"])
            return rf"\begin{{cases}} {cases} \end{{cases}}", SUM
        if op == "compare":
            return f"{parts[0]} {_RELATIONS[tree.value]} {parts[1]}", CONDITION
        if op == "integer":
            return rf"{parts[0]} \in \mathbb{{Z}}", CONDITION
        return self._joined(tree, parts), CONDITION

    def _factor(self, tree: Expr, context: int) -> str:
        """A variable's symbol may be a quotient, such as a/σ, which then needs brackets."""
        return self.print(tree, POWER if tree.op == "var" else context)

    def _joined(self, tree: Expr, parts: list[str]) -> str:
        """Links that share a side are written as a chain."""
        text = parts[0] if parts else r"\text{always}"
        for before, link, part in zip(tree.args, tree.args[1:], parts[1:], strict=False):
            chained = tree.op == "and" and before.op == link.op == "compare"
            if chained and before.args[1] is link.args[0] and link.args[0].op != "num":
                text += f" {_RELATIONS[link.value]} {self.print(link.args[1])}"
            else:
                text += _JOINS[tree.op] + part
        return text

    def _call(self, tree: Expr) -> str:
        signature, given = tree.value, explicit_arguments(tree)
        symbol = signature.symbol or name_to_latex(signature.name)
        for name, argument in zip(signature.parameters, tree.args[2:], strict=True):
            if f"<{name}>" in symbol:
                symbol = symbol.replace(f"<{name}>", self.print(argument))
                given.pop(name, None)
        shown = [
            rf"{self.symbols.get(name) or name_to_latex(name)} \mapsto {self.print(argument)}"
            for name, argument in given.items()
        ]
        return rf"{symbol}\left[{', '.join(shown)}\right]" if shown else symbol


def _is_negative(tree: Expr) -> bool:
    if tree.op in ("mul", "div"):
        return _is_negative(tree.args[0])
    return tree.op == "neg" or (tree.op == "num" and tree.value < 0)


def _number(text: str) -> tuple[str, int]:
    if text.startswith("-"):
        return f"-{_number(text[1:])[0]}", SUM
    if "/" in text:
        return r"\frac{{{}}}{{{}}}".format(*(_number(p)[0] for p in text.split("/"))), PRODUCT
    mantissa, _, exponent = text.partition("e")
    if not exponent:
        return text, ATOM
    power = f"10^{{{exponent}}}"
    return (power, POWER) if mantissa == "1" else (rf"{mantissa} \cdot {power}", PRODUCT)
