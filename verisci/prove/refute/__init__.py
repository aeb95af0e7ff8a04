"""The counterexample search. It guesses freely; only `witness` decides what is reported."""

from verisci.prove.refute.hunt import Hunt, find_inhabitant
from verisci.prove.refute.witness import Witness

__all__ = ["Hunt", "Witness", "find_inhabitant"]
