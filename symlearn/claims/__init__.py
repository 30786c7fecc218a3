"""Settling a claim: proofs, counterexamples, repairs and least values. Nothing here is trusted."""
