"""A claim to settle, and the four things that may come of it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal

from symlearn.claims.cautions import claim_warnings, order_warnings
from symlearn.claims.typeset import notebook
from symlearn.claims.values import Comparison, Irrational, Number, Values
from symlearn.kernel.errors import Outcome
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import Sort
from symlearn.notation.numbers import counted
from symlearn.runtime.unknown import Unknown

__all__ = [
    "Comparison", "Entry", "Fault", "IllDefined", "Irrational", "Number", "Proved", "Refuted", "Result",
    "Unsettled", "Values",
]  # fmt: skip

Fault = Literal["error", "gap", "implicit", "copy"]


@dataclass(frozen=True, eq=False)
class Entry:
    """A claim with what its file says about it. Only `claim`, `using` and `invariants` reach the search."""

    name: str
    claim: Claim
    using: tuple["Entry", ...] = field(default=(), repr=False)  # earlier claims, as lemmas
    expect: Literal["proved", "refuted"] | None = None
    source: str = ""
    statement: str = ""  # its place in the paper, such as "Lemma 6"
    note: str = ""
    fault: Fault | None = None  # why the printed statement fails
    repair: str = ""
    invariants: tuple[str, ...] = ()  # hints for an induction

    def as_expected(self, result: "Result") -> bool | None:
        """Whether the verdict meets `expect`, which is "proved" by default. None if it is unknown."""
        if isinstance(result, Unsettled):
            return None
        return isinstance(result, Proved) != (self.expect == "refuted")


@dataclass(frozen=True, kw_only=True)
class _Result(Outcome):
    verdict: ClassVar[str]
    claim: Claim = field(repr=False)
    seconds: float = field(default=0.0, repr=False)
    certificate: Json | None = field(default=None, repr=False)
    relies_on: tuple[str, ...] = ()  # cited lemmas, and "z3" if a step rests on its word

    @property
    def warnings(self) -> tuple[str, ...]:
        """Reasons to think that the claim does not say what its author meant."""
        return claim_warnings(self.claim)

    @property
    def remark(self) -> str:
        """What qualifies the verdict, in words."""
        return ""


@dataclass(frozen=True, kw_only=True)
class Proved(_Result):
    """The claim is true and defined for all values that meet its hypotheses."""

    verdict: ClassVar[str] = "proved"
    counterexample: ClassVar[None] = None
    failures: ClassVar[tuple[Comparison, ...]] = ()
    # True: the hypotheses are proved contradictory. None: no point that meets them was found.
    vacuous: bool | None = False

    @property
    def constants(self) -> dict[str, str]:
        """The values that the proof gives to the constants under `exists`."""
        return dict((self.certificate or {}).get("constants", {}))

    @property
    def remark(self) -> str:
        if self.vacuous is None:
            return "no point was found that meets the hypotheses; they may contradict each other"
        if self.vacuous and self.constants:
            return "with those values the hypotheses contradict each other, so the proof says nothing"
        return "the hypotheses contradict each other, so the claim says nothing" if self.vacuous else ""

    def _repr_latex_(self) -> str:
        return notebook(self)


@dataclass(frozen=True, kw_only=True)
class Refuted(_Result):
    """The claim is false at `counterexample`. `failures` has both sides of each comparison that fails."""

    verdict: ClassVar[str] = "refuted"
    counterexample: Values
    failures: tuple[Comparison, ...] = ()

    @property
    def remark(self) -> str:
        constants = ", ".join(self.claim.named(Sort.CONSTANT))
        return f"it fails in this way for every choice of {constants}" if constants else ""

    def _repr_latex_(self) -> str:
        return notebook(self)


@dataclass(frozen=True, kw_only=True)
class IllDefined(_Result):
    """At `counterexample`, which no hypothesis excludes, `term` has no value."""

    verdict: ClassVar[str] = "undefined"
    failures: ClassVar[tuple[Comparison, ...]] = ()
    counterexample: Values
    term: str
    reason: str

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        return (*claim_warnings(self.claim), *order_warnings(self.claim, self.certificate))

    @property
    def remark(self) -> str:
        return f"{self.term} has no value: {self.reason}"

    def _repr_latex_(self) -> str:
        return notebook(self)


@dataclass(frozen=True, kw_only=True)
class Unsettled(_Result, Unknown):
    """Neither a proof nor a counterexample was found."""

    verdict: ClassVar[str] = "unknown"
    counterexample: ClassVar[None] = None
    failures: ClassVar[tuple[Comparison, ...]] = ()
    reason: str
    instances: int = 0  # points at which it was evaluated with certainty, and held
    subgoal: str = ""  # what the proof search could not show

    @property
    def remark(self) -> str:
        return f"{self.reason}; it held on {counted(self.instances, 'exact instance')}"

    def _repr_latex_(self) -> str:
        return notebook(self)


Result = Proved | Refuted | IllDefined | Unsettled
