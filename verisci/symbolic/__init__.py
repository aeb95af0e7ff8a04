"""Expressions as they were written: the tree, its parser and printers, ranges and definitions."""
