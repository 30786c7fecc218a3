"""Statements about algorithms, which runs can test or refute but never prove."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from symlearn.kernel.errors import Outcome


@dataclass(frozen=True)
class Trial(Outcome):
    verdict: Literal["tested", "refuted"]
    runs: int
    detail: str  # what was run; if refuted, the run that breaks the statement, with both sides' values


@dataclass(frozen=True)
class Experiment:
    name: str
    statement: str  # its number in the paper, such as "Claim 5"
    summary: str
    run: Callable[[], Trial]
    expect: Literal["tested", "refuted"]
    fault: Literal["error", "gap", "implicit", "copy"] | None = None  # why the printed statement fails
    repair: str | None = None


@dataclass(frozen=True)
class Outside:
    """A statement, or a part of one, that computation does not reach."""

    name: str
    statement: str
    why: str
