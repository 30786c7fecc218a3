"""The sequential learners: Example 1, Figure 2, and two classics to set beside them."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from symlearn.kernel.errors import InputError
from symlearn.learning.distributions import proportion
from symlearn.learning.oracles import OutsideClass
from symlearn.learning.parameters import Number, ceiling, check_count
from symlearn.learning.pexact.boolean import FALSE, Bits, Dnf, check_variables, mask, monomial
from symlearn.learning.pexact.spaces import Subset


class CrossOff:
    """Example 1: keep the variables that are 1 in every counterexample.

    >>> learner = CrossOff()
    >>> learner.ask(learner.update(learner.start(), (1, 0, 1)))
    Dnf.parse('x1 and x3')
    """

    def start(self) -> int:
        return -1  # the mask of all variables, however many; it stands for the constant false

    def ask(self, state: int) -> Dnf:
        return FALSE if state < 0 else monomial(state)

    def update(self, state: int, point: Bits) -> int:
        kept = state & mask(point)
        if kept == state:
            raise OutsideClass("a counterexample is negative, so the target is not a monotone conjunction")
        return kept

    @staticmethod
    def bound(irrelevant: int, delta: Number) -> int:
        """Under the uniform distribution, so many queries suffice with probability 1 - delta.

        >>> CrossOff.bound(10, "1/10")
        8
        """
        check_count(irrelevant, "the number of irrelevant variables", 0)
        confidence = proportion(delta, "delta")
        return 1 + (ceiling("log2(x)", x=irrelevant / confidence) if irrelevant else 1)


@dataclass(frozen=True)
class MonotoneDnf:
    """Figure 2: add the term of each counterexample. With `absorb`, drop the terms that it makes redundant.

    >>> MonotoneDnf(absorb=True).update(Dnf.parse("x1 and x2"), (1, 0))
    Dnf.parse('x1')
    """

    absorb: bool = False

    def start(self) -> Dnf:
        return FALSE

    def ask(self, state: Dnf) -> Dnf:
        return state

    def update(self, state: Dnf, point: Bits) -> Dnf:
        if state(point):
            raise OutsideClass("a counterexample is negative, so the target is not monotone")
        new = mask(point)
        kept = (term for term in state.terms if not self.absorb or term[0] & new != new)
        return Dnf(frozenset([*kept, (new, 0)]))

    @staticmethod
    def bound(terms: int, delta: Number) -> int:
        """Under `StairStep(ByWeight(n), "1/2")`, so many queries suffice with probability 1 - delta.

        A run has at most N = 2^n counterexamples, and each misses the minimal terms with chance at most
        1/(2N). So t of them miss with chance at most binomial(N, t)/(2N)^t <= 2^-t.

        >>> MonotoneDnf.bound(3, "1/10")
        7
        """
        check_count(terms, "the number of terms", 0)
        return terms + ceiling("log2(x)", x=1 / proportion(delta, "delta"))


class Halving:
    """The majority vote of the concepts that still fit: at most log2(their number) + 1 queries.

    >>> Halving([{1, 2}, {2, 3}, {2}]).ask((0, 1, 2))
    {2}
    """

    def __init__(self, concepts: Iterable[Iterable[Hashable]]) -> None:
        """Each concept is given as its positive points."""
        self._concepts = [frozenset(concept) for concept in concepts]
        if not self._concepts:
            raise InputError("there must be at least one concept")

    def start(self) -> tuple[int, ...]:
        return tuple(range(len(self._concepts)))

    def ask(self, state: tuple[int, ...]) -> Subset[Hashable]:
        votes = Counter(point for i in state for point in self._concepts[i])
        return Subset(frozenset(point for point, count in votes.items() if 2 * count > len(state)))

    def update(self, state: tuple[int, ...], point: Hashable) -> tuple[int, ...]:
        said = 2 * sum(point in self._concepts[i] for i in state) > len(state)
        if left := tuple(i for i in state if (point in self._concepts[i]) != said):
            return left
        raise OutsideClass("the target is not in the class")


@dataclass(frozen=True)
class _Halfspace:
    weights: tuple[int, ...]  # the constant first

    def __call__(self, point: Bits) -> bool:
        return sum(w * x for w, x in zip(self.weights, (1, *point), strict=True)) > 0

    def __repr__(self) -> str:
        parts = [f"{w}*x{i}" if i else str(w) for i, w in enumerate(self.weights) if w]
        return (" + ".join(parts).replace("+ -", "- ") or "0") + " > 0"


@dataclass(frozen=True)
class Perceptron:
    """Rosenblatt's learner on {0,1}^n. It can get one counterexample many times, as Theorem 3 allows for.

    >>> Perceptron(2).update(Perceptron(2).start(), (0, 1))
    1 + 1*x2 > 0
    """

    n: int

    def start(self) -> _Halfspace:
        check_variables(self.n)
        return _Halfspace((0,) * (self.n + 1))

    def ask(self, state: _Halfspace) -> _Halfspace:
        return state

    def update(self, state: _Halfspace, point: Bits) -> _Halfspace:
        sign = -1 if state(point) else 1
        return _Halfspace(tuple(w + sign * x for w, x in zip(state.weights, (1, *point), strict=True)))
