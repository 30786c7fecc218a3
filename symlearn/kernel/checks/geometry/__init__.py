"""Checkers for what a class can do on a finite set of points."""

from symlearn.kernel.checks.geometry import algebraic_splittings, consistency, splittings
from symlearn.kernel.evidence import Checker

CHECKERS: dict[str, Checker] = {
    **algebraic_splittings.CHECKERS,
    **consistency.CHECKERS,
    **splittings.CHECKERS,
}
