"""What comes of a relation in a paper: a step to check, or a reason why there is none."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from symlearn.claims.results import Entry
from symlearn.kernel.language.claims import Claim
from symlearn.notation.tex.places import NOWHERE, Place


@dataclass(frozen=True, eq=False)
class Step(Entry):
    """A counterexample to `claim` accuses the paper only if there are no `doubts`."""

    place: Place = NOWHERE
    display: int = 0
    doubts: tuple[str, ...] = ()
    meanings: dict[str, str] = field(default_factory=dict)  # the LaTeX that each unknown stands for
    unbounded: tuple[str, ...] = ()  # variables that the author may take to be positive
    counting: tuple[str, ...] = ()  # and those that the author may take to be integers
    core: Claim | None = None  # without the hypotheses on sequences and the like, if the relation has none
    # With the facts that the text has stated; and with those and the hypotheses of cases that seem to have
    # ended.
    with_facts: Callable[[], Claim | None] = field(default=lambda: None, repr=False)
    with_cases: Callable[[], Claim | None] = field(default=lambda: None, repr=False)


@dataclass(frozen=True)
class Skipped:
    place: Place
    kind: Literal["definition", "hypothesis", "skip", "ambiguous", "unread"]
    reason: str
    readings: tuple[str, ...] = ()
    display: int | None = None
