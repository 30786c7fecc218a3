"""The former way to read a matrix, for callers that have not moved to `tables.matrices`."""

from pathlib import Path

from symlearn.concepts.finite import FiniteClass
from symlearn.readers.tables import matrices


def read_matrix(path: Path) -> FiniteClass:
    return matrices.read_matrix(path)[0]
