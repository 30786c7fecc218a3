"""Proofs of claims for all values: a normal form, goals, rules and cited lemmas."""
