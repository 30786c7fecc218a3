"""The equivalence oracles of the paper. Each counts its queries and checks its own replies."""

import time
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from math import inf
from random import Random
from typing import Any

from symlearn.kernel.errors import InputError
from symlearn.learning.machines import Concept
from symlearn.learning.oracles import Equivalence
from symlearn.learning.parameters import check_count, timed
from symlearn.learning.pexact.boolean import FALSE, Bits, Dnf, bits, check_variables, monomial
from symlearn.learning.pexact.orders import ByWeight, as_order
from symlearn.learning.pexact.spaces import Induced, Space, induced
from symlearn.runtime.executors import results

SHARES = 16  # of a batch, whatever the executor, so that a seed gives the same run on any of them


class PExactOracle(Equivalence[Concept, Any]):
    """A counterexample from the distribution induced on the mistakes; "yes" if they have probability 0.

    >>> from symlearn.learning.pexact import Product
    >>> oracle = PExactOracle(Dnf.parse("x1..x999"), Product(1000), Random(0))
    >>> oracle(Dnf.parse("x1..x1000"))[-3:], oracle(Dnf.parse("x1..x999")), oracle.queries
    ((1, 1, 0), None, 2)
    """

    def __init__(self, target: Concept, distribution: Space, rng: Random) -> None:
        super().__init__(target, self._draw)
        self._distribution, self._rng = distribution, rng
        self._drawn: list[Any] = []  # replies to the rest of a batch, last first

    def _draw(self, hypothesis: Concept) -> Any:
        if self._drawn:
            return self._drawn.pop()
        mistakes = induced(self._distribution, self._target, hypothesis)
        return None if mistakes is None else mistakes.draw(self._rng)

    def batch(
        self, hypothesis: Concept, count: int, executor: Executor | None = None, *, deadline: float = inf
    ) -> list[Any]:
        """Independent replies to so many simultaneous queries, drawn on the executor."""
        check_count(count, "the size of a batch", 0)
        mistakes = induced(self._distribution, self._target, hypothesis)
        if mistakes is None:
            self._drawn = [None] * count
        else:
            sizes = [(count + i) // SHARES for i in range(SHARES)]
            tasks = [
                partial(_draws, mistakes, size, self._rng.getrandbits(128), deadline - time.monotonic())
                for size in sizes
            ]
            self._drawn = list(chain.from_iterable(results(tasks, executor, deadline)))
        return [self(hypothesis) for _ in range(count)]


def _draws(mistakes: Induced[Any], count: int, seed: int, seconds: float) -> list[Any]:
    """It is given seconds, as a deadline means nothing on another machine's clock."""
    rng, draw = Random(seed), timed(mistakes.draw, time.monotonic() + seconds)
    return [draw(rng) for _ in range(count)]


class OrderedOracle(Equivalence[Concept, Any]):
    """The least counterexample. The order is a sequence of the points, or one such as `ByWeight(n)`.

    >>> OrderedOracle(lambda x: x >= 3, range(9))(lambda x: x >= 7)
    3
    """

    def __init__(self, target: Concept, order: Iterable[Any]) -> None:
        ordered = as_order(order)
        super().__init__(target, lambda hypothesis: ordered.first(target, hypothesis))


class ConjunctionAdversary:
    """Example 1's adversary, repaired. It settles on a monotone conjunction as late as it can.

    Without `irrelevant`, any learner gets n counterexamples. With it, the target has that many irrelevant
    variables (fewer than n), and a learner that asks monotone conjunctions gets at least that many.

    >>> adversary = ConjunctionAdversary(3, irrelevant=1)
    >>> adversary(Dnf.parse("x1..x3")), adversary(Dnf.parse("x1..x2")), adversary.target
    ((1, 1, 0), None, Dnf.parse('x1 and x2'))
    """

    def __init__(self, n: int, irrelevant: int | None = None) -> None:
        check_variables(n)
        if irrelevant is not None:
            check_count(irrelevant, "the number of irrelevant variables", 0, n - 1)
        self._n, self._irrelevant = n, irrelevant
        self._candidates = 2**n - 1  # the variables that the target may still have
        self.queries = 0

    @property
    def target(self) -> Dnf:
        """A conjunction that fits every reply so far."""
        ones = self._candidates
        while self._irrelevant is not None and ones.bit_count() > self._n - self._irrelevant:
            ones ^= 1 << ones.bit_length() - 1
        return monomial(ones)

    def __call__(self, hypothesis: Concept, /) -> Bits | None:
        self.queries += 1
        if self._irrelevant is not None:
            return self._proper(hypothesis, self._n - self._irrelevant)
        if self.queries > self._n:
            return ByWeight(self._n).first(self.target, hypothesis)
        # Whatever the hypothesis says with one variable off, the target can say the opposite.
        without = self._candidates ^ 1 << self._n - self.queries
        if not hypothesis(point := bits(without, self._n)):
            self._candidates = without
        return point

    def _proper(self, hypothesis: Concept, relevant: int) -> Bits | None:
        if not (isinstance(hypothesis, Dnf) and hypothesis.monotone and len(hypothesis.terms) <= 1):
            raise InputError("with `irrelevant`, the adversary answers only monotone conjunctions")
        hypothesis.check_width(self._n)
        asked = next(iter(hypothesis.terms), (0, 0))[0]
        if hypothesis == FALSE or asked & ~self._candidates:
            return bits(self._candidates, self._n)
        if asked and self._candidates.bit_count() > relevant:
            self._candidates ^= 1 << asked.bit_length() - 1
            return bits(self._candidates, self._n)
        return None if asked == self._candidates else bits(asked, self._n)
