"""Reports, plots and figures."""
