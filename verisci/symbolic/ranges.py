"""The range of a variable: an interval of reals or of integers."""

from dataclasses import dataclass

from verisci.symbolic.tree import Expr, all_of, compare, node, variable


@dataclass(frozen=True)
class Range:
    """An end that is None is infinite, and open. An end may depend on other variables."""

    name: str
    lower: Expr | None = None
    upper: Expr | None = None
    lower_open: bool = True
    upper_open: bool = True
    integer: bool = False

    @property
    def condition(self) -> Expr:
        """Holds exactly where the variable lies in the range."""
        x = variable(self.name)
        parts = [node("integer", x)] if self.integer else []
        if self.lower is not None:
            parts.append(compare(x, ">" if self.lower_open else ">=", self.lower))
        if self.upper is not None:
            parts.append(compare(x, "<" if self.upper_open else "<=", self.upper))
        return all_of(parts)

    @property
    def interval(self) -> str:
        lower = "-inf" if self.lower is None else self.lower
        upper = "inf" if self.upper is None else self.upper
        opening, closing = "(" if self.lower_open else "[", ")" if self.upper_open else "]"
        return f"{'integers ' if self.integer else ''}{opening}{lower}, {upper}{closing}"

    def __str__(self) -> str:
        return f"{self.name} in {self.interval}"
