"""Prove or refute a claim: a trusted kernel, and searches for proofs and counterexamples."""
