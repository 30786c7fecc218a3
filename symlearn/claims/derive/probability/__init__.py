"""The search for proofs about random variables. `method.py` has what the general search calls."""
