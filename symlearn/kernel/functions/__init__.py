"""The functions of the claim language."""
