"""Splittings whose parameters are known one by one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from symlearn.concepts.concept import Concept
from symlearn.kernel.checks.reals import real_json
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.families import Family
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.solvers.integers import Mask


@dataclass(frozen=True, eq=False)
class Witnessed:
    family: Family
    witnesses: list[Mapping[str, Fraction | Algebraic]]
    labels: Mask
    shown: Family  # the class as the user knows it, if the engine has had another

    def __len__(self) -> int:
        return len(self.labels)

    def parts(self) -> Iterator[Witnessed]:
        yield self

    def concept(self, k: int) -> Concept:
        return Concept(self.shown, self._values(k, self.shown))

    def _values(self, k: int, family: Family) -> dict[str, Fraction | Algebraic]:
        return {name: self.witnesses[k].get(name, Fraction(0)) for name in family.parameters}

    def texts(self) -> list[str]:
        return [self.concept(k).text for k in range(len(self))]

    def parameters(self) -> list[Json]:
        return [
            {name: real_json(x) for name, x in self._values(k, self.family).items()} for k in range(len(self))
        ]
