"""Counterexamples to claims about sequences, vectors, functions, random variables and constants."""
