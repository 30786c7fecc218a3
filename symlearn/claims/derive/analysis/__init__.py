"""The search for proofs about integrals and infinite series, which are both called quantities here."""
