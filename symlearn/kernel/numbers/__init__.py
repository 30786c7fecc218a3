"""Rationals, algebraic numbers, balls and intervals."""
