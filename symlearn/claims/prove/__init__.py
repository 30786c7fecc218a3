"""The search for proofs about numbers, which the scalar checker replays."""
