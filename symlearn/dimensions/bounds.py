"""This name has moved to `concepts.bounds`."""

from symlearn.concepts.bounds import Bounds

__all__ = ["Bounds"]
