"""Translate certificates into proofs for Coq.

What a theorem says depends only on `statements`, `syntax` and `prelude/definitions.v`. Coq checks the rest.
"""
