"""Translate certificates into proofs for Coq. Only `statements` and `syntax` must be trusted."""
