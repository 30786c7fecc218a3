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
    # Other forms of the claim, or None where they are the same. `core` has only the hypotheses on numbers.
    # `usual` leaves out the values that the proof has dealt with apart. `with_facts` adds what the text has
    # stated before, and `with_cases` also the hypotheses of cases that seem to have ended.
    core: Callable[[], Claim | None] = field(default=lambda: None, repr=False)
    usual: Callable[[], Claim | None] = field(default=lambda: None, repr=False)
    with_facts: Callable[[], Claim | None] = field(default=lambda: None, repr=False)
    with_cases: Callable[[], Claim | None] = field(default=lambda: None, repr=False)


@dataclass(frozen=True)
class Skipped:
    place: Place
    kind: Literal["definition", "hypothesis", "skip", "ambiguous", "unread"]
    reason: str
    readings: tuple[str, ...] = ()
    display: int | None = None


@dataclass(frozen=True)
class Display:
    place: Place
    latex: str  # with the macros expanded
    heading: str  # the lemma or proof that it is in
