"""Fit a confidence set to a file of z-scores, or of estimates with their standard errors."""

from verisci.fitting.file_fit import ContradictionError, FileFit, fit

__all__ = ["ContradictionError", "FileFit", "fit"]
