"""The values of a term, and the truth of a formula, while a variable runs over a range."""
