"""Decide a condition on a whole range of integers at once, and check certificates of least integers."""
