"""Checkers for how nearly, and how widely, a class fits labelled points."""

from symlearn.kernel.checks.fitting import fewest_errors, margin
from symlearn.kernel.evidence import Checker

CHECKERS: dict[str, Checker] = {**fewest_errors.CHECKERS, **margin.CHECKERS}
