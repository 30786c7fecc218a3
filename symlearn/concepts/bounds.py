"""What a dimension, or a number of errors, is reported as."""

from dataclasses import dataclass

from symlearn.kernel.errors import Outcome, Undecided
from symlearn.notation.latex import cell, words


@dataclass(frozen=True)
class Bounds(Outcome):
    """The quantity is at least `lower` and at most `upper`, and `reason` says why it is no larger.

    `relies_on` names what the kernel does not replay: "search", "z3", or a cited theorem.

    >>> Bounds(2, 2, "", ()).value
    2
    """

    lower: int
    upper: int
    reason: str
    relies_on: tuple[str, ...]

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    @property
    def value(self) -> int:
        """Raises Undecided if the bounds differ."""
        if not self.exact:
            raise Undecided(f"the value is only known to be from {self.lower} to {self.upper}")
        return self.lower

    def _subject(self) -> str:
        return "value"

    def _repr_latex_(self) -> str:
        name = words(self._subject())
        found = f"{name} = {self.lower}" if self.exact else rf"{self.lower} \le {name} \le {self.upper}"
        return cell([found, words(f"at most {self.upper}: {self.reason}")], self.relies_on)
