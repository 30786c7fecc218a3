"""The value of a term or formula at a point."""
