"""Rows of results: in Python, in a terminal, and as CSV, JSON, Markdown or LaTeX."""

from verisci.rows.columns import Column, columns_for
from verisci.rows.output import FORMATS, Output
from verisci.rows.result import Rows

__all__ = ["FORMATS", "Column", "Output", "Rows", "columns_for"]
