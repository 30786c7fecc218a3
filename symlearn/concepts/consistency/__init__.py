"""Whether a class has a concept that fits labelled points."""
