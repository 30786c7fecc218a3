"""A claim to settle, and the four things that may come of it."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, Literal, cast

from symlearn.kernel.errors import Outcome
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.numbers.algebraic import Algebraic

Fault = Literal["error", "gap", "implicit", "copy"]


@dataclass(frozen=True, eq=False)
class Entry:
    """A claim with what its file says about it. Only `claim` and `using` reach the search."""

    name: str
    claim: Claim
    using: tuple["Entry", ...] = field(default=(), repr=False)  # earlier claims, as lemmas
    expect: Literal["proved", "refuted"] | None = None
    source: str = ""
    statement: str = ""  # its place in the paper, such as "Lemma 6"
    note: str = ""
    fault: Fault | None = None  # why the printed statement fails
    repair: str = ""

    def as_expected(self, result: "Result") -> bool | None:
        """Whether the verdict meets `expect`, which is "proved" by default. None if it is unknown."""
        return (
            None
            if isinstance(result, Unsettled)
            else isinstance(result, Proved) != (self.expect == "refuted")
        )


@dataclass(frozen=True)
class Irrational:
    """A coordinate that is the root of a polynomial, or that a hypothesis equates to a term."""

    decimal: str
    root: Algebraic | None = None
    equals: str | None = None


Values = dict[str, int | Fraction | Irrational | Matrix]


@dataclass(frozen=True)
class Number:
    decimal: str  # rounded, but to enough digits to tell it from the other side
    exact: Fraction | None


@dataclass(frozen=True)
class Comparison:
    """A comparison of the claim, and its two sides at the counterexample."""

    text: str
    op: str
    left: Number
    right: Number


@dataclass(frozen=True, kw_only=True)
class _Result(Outcome):
    verdict: ClassVar[str]
    claim: Claim = field(repr=False)
    seconds: float = field(default=0.0, repr=False)
    certificate: Json | None = field(default=None, repr=False)
    relies_on: tuple[str, ...] = ()  # cited lemmas, and "z3" if a step rests on its word

    def _repr_latex_(self) -> str:
        from symlearn.claims.typeset import notebook  # which imports this module

        return notebook(cast(Result, self))


@dataclass(frozen=True, kw_only=True)
class Proved(_Result):
    verdict: ClassVar[str] = "proved"
    counterexample: ClassVar[None] = None
    # True: the hypotheses are proved contradictory. None: no point that meets them was found.
    vacuous: bool | None = False


@dataclass(frozen=True, kw_only=True)
class Refuted(_Result):
    verdict: ClassVar[str] = "refuted"
    counterexample: Values
    failures: tuple[Comparison, ...] = ()


@dataclass(frozen=True, kw_only=True)
class IllDefined(_Result):
    verdict: ClassVar[str] = "undefined"
    counterexample: Values
    term: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Unsettled(_Result):
    verdict: ClassVar[str] = "unknown"
    counterexample: ClassVar[None] = None
    reason: str
    instances: int = 0  # points at which it was evaluated with certainty, and held
    subgoal: str = ""  # what the proof search could not show


Result = Proved | Refuted | IllDefined | Unsettled
