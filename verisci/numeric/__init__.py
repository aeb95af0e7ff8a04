"""Numbers from expressions: the three engines, correct rounding, grids and sampling."""
