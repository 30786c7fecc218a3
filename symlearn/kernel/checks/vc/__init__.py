"""Bounds on how many labellings a class gives, each derived from its formula alone."""
