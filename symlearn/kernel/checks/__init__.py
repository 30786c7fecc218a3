"""A checker for each kind of certificate."""
