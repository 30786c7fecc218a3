"""Checked proofs, told as a reader would want them."""
