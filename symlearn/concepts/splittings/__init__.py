"""The ways in which the concepts of a class split a set of points."""
