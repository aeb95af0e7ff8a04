"""Tables of expressions over a grid, with every cell correctly rounded."""

from verisci.numeric.tables.table import Table

__all__ = ["Table"]
