"""The paper's mathematics: its formulas and sets, exact values, simulation and planning."""
