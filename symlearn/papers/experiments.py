"""Statements about algorithms, which runs can test or refute but never prove.

A check that cannot fail shows nothing. So every experiment has a twin: the same check with one thing changed,
which must give the other verdict. The twin of a true statement is broken, and that of a false one is mended.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pkgutil import resolve_name
from types import ModuleType
from typing import Literal

from symlearn.kernel.errors import Outcome, Undecided

Verdict = Literal["tested", "refuted"]
Check = tuple[bool, str]  # whether the statement held on one instance, and that instance with its values
Checks = Iterator[Check]


@dataclass(frozen=True)
class Trial(Outcome):
    verdict: Verdict
    runs: int
    detail: str  # what was run; if refuted, the run that breaks the statement, with both sides' values


class Twin:
    """What is changed, in words, and the arguments of the experiment's checks that change it."""

    def __init__(self, change: str, /, **arguments: object) -> None:
        self.change, self.arguments = change, arguments


@dataclass(frozen=True, eq=False)
class Experiment:
    name: str
    statement: str  # its place in the paper, such as "Claim 5"
    note: str  # the statement that is tried
    scope: str  # the instances that it is tried on
    checks: Callable[..., Iterable[Check]]
    twin: Twin
    expect: Verdict

    def run(self) -> Trial:
        """Raises Undecided unless the twin has the verdict that the experiment is not expected to have."""
        trial = self._judged(self.checks())
        if trial.verdict == self.expect == self._judged(self.checks(**self.twin.arguments)).verdict:
            raise Undecided(f"the check shows nothing, as its verdict is the same if {self.twin.change}")
        return trial

    def __reduce__(self) -> tuple[Callable[[str], object], tuple[str]]:
        """It is pickled by name, as the function that it replaces in its module would be."""
        return resolve_name, (f"{self.checks.__module__}:{self.checks.__name__}",)

    def _judged(self, checks: Iterable[Check]) -> Trial:
        runs = 0
        for runs, (holds, instance) in enumerate(checks, 1):
            if not holds:
                return Trial("refuted", runs, instance)
        if not runs:
            raise Undecided("there was no instance to check")
        return Trial("tested", runs, f"Held on {runs:,} instance(s): {self.scope}.")


def experiment(
    statement: str, note: str, *, twin: Twin, on: str = "one instance", expect: Verdict = "tested"
) -> Callable[[Callable[..., Iterable[Check]]], Experiment]:
    """Make an experiment of a function that yields a check for each instance.

    >>> @experiment("Lemma 1", "Squares are not negative.", twin=Twin("it is a cube", power=3))
    ... def squares(power=2):
    ...     yield (-1) ** power >= 0, "x = -1"
    >>> squares.name, squares.run().verdict
    ('run-squares', 'tested')
    """

    def declare(checks: Callable[..., Iterable[Check]]) -> Experiment:
        name = f"run-{checks.__name__.replace('_', '-')}"
        return Experiment(name, statement, note, on, checks, twin, expect)

    return declare


def declared(*modules: ModuleType) -> tuple[Experiment, ...]:
    return tuple(row for module in modules for row in vars(module).values() if isinstance(row, Experiment))


def rarely_above(errors: Sequence[Fraction], epsilon: Fraction, delta: Fraction) -> Checks:
    """A check for each seeded run: the runs whose error is above epsilon are at most a share delta of all."""
    failures = 0
    for error in errors:
        failures += error > epsilon
        yield failures <= delta * len(errors), f"{failures} of {len(errors)} errors are above {epsilon}"


@dataclass(frozen=True)
class Outside:
    """A statement, or a part of one, that computation does not reach."""

    name: str
    statement: str
    note: str  # why it does not
