"""The search for proofs of format 2: claims with quantifiers, and with sorts other than numbers."""
