"""The kinds of evidence, one family a module."""
