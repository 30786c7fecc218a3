"""The audit: the statements of two papers, as claims and as experiments."""
