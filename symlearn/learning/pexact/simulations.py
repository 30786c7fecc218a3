"""From one model to another: Theorems 1 and 3, and the reduction inside Theorem 4.

Exact, PExact and PAExact need no simulation between them: a learner for one is a learner for the next.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple

from symlearn.kernel.errors import InputError, Outcome, Undecided
from symlearn.learning.distributions import Distribution, proportion
from symlearn.learning.machines import (
    Concept,
    Learner,
    Run,
    Stop,
    as_machine,
    replay,
    run,
)
from symlearn.learning.oracles import ExampleOracle, SampledOracle
from symlearn.learning.parameters import Number, check_count
from symlearn.learning.pexact.oracles import OrderedOracle, PExactOracle
from symlearn.learning.pexact.orders import StairStep
from symlearn.learning.pexact.spaces import error

MAX_BOOSTED = 2**17  # examples in the booster's sample
MAX_RETRIES = 30  # runs in a row whose hypothesis is too weak to boost


@dataclass(frozen=True)
class Majority:
    """True where more than half of the voters are."""

    voters: tuple[Concept, ...]

    def __call__(self, point: Hashable) -> bool:
        return 2 * sum(bool(voter(point)) for voter in self.voters) > len(self.voters)

    def __repr__(self) -> str:
        return f"majority({', '.join(map(str, self.voters))})"


def boosted_pac(
    learner: Learner, examples: ExampleOracle[Any], epsilon: Number, delta: Number, rng: Random
) -> Majority:
    """Theorem 1's last inclusion, repaired: any epsilon, from a learner whose own error stops short of it.

    Under every distribution the learner must usually reach an error of 1/4. Its hypotheses are boosted until
    they fit a sample; the vote is tested on fresh examples, and if it fails the sample is doubled.

    >>> from symlearn.learning.pexact import CrossOff
    >>> boosted_pac(CrossOff(), lambda: ((1, 0), True), "1/10", "1/10", Random(0))
    majority(x1)
    """
    test, sample = SampledOracle(examples, epsilon, delta), [examples() for _ in range(16)]
    while test(vote := _fitted(learner, sample, rng)) is not None:
        if len(sample) >= MAX_BOOSTED:
            raise Undecided(f"a vote that fits {len(sample):,} examples is still not accurate enough")
        sample += [examples() for _ in sample]
    return vote


def _fitted(learner: Learner, sample: list[tuple[Hashable, bool]], rng: Random) -> Majority:
    """A mistake doubles a point's weight. The total grows by at most 5/4 a round, which is below sqrt(2),
    so after a number of rounds logarithmic in the sample no point is wrong in half of them."""
    labels, weights, voters = dict(sample), Counter(point for point, _ in sample), list[Concept]()
    if any(labels[point] != label for point, label in sample):
        raise InputError("the examples give one point both labels")
    while not voters or any(Majority(tuple(voters))(point) != label for point, label in labels.items()):
        whole = weights.total()
        focus = Distribution(weights, (Fraction(weight, whole) for weight in weights.values()))
        tries = (
            run(learner, PExactOracle(labels.get, focus, rng), rng).hypothesis for _ in range(MAX_RETRIES)
        )
        voter = next((found for found in tries if 4 * error(found, labels.get, focus) <= 1), None)
        if voter is None:
            raise Undecided(f"in {MAX_RETRIES} runs the learner never reached an error of 1/4")
        voters.append(voter)
        weights.update(
            {point: weights[point] for point, label in labels.items() if bool(voter(point)) != label}
        )
    return Majority(tuple(voters))


class _Memory(NamedTuple):
    inner: Hashable
    seen: tuple[tuple[Hashable, bool], ...]  # in the order of arrival


class Remembering:
    """Theorem 3's wrapper: a query that an earlier counterexample refutes gets the earliest such again.

    So the oracle never repeats itself, and the inner learner sees an ordered oracle.

    >>> from symlearn.learning.pexact import Dnf, Perceptron, cube
    >>> learners, oracle = (Perceptron(2), Remembering(Perceptron(2))), OrderedOracle(all, cube(2))
    >>> [run(learner, oracle).queries for learner in learners]
    [11, 5]
    """

    def __init__(self, learner: Learner, max_queries: int = 20_000) -> None:
        check_count(max_queries, "the limit on queries", 1)
        self._inner, self._max_queries = as_machine(learner), max_queries

    def start(self) -> _Memory:
        return self._settled(self._inner.start(), ())

    def ask(self, state: _Memory) -> Concept | Stop:
        return self._inner.ask(state.inner)

    def update(self, state: _Memory, point: Hashable) -> _Memory:
        move = self._inner.ask(state.inner)
        label = not isinstance(move, Stop) and not move(point)
        return self._settled(self._inner.update(state.inner, point), (*state.seen, (point, label)))

    def _settled(self, inner: Hashable, seen: tuple[tuple[Hashable, bool], ...]) -> _Memory:
        return _Memory(replay(self._inner, inner, seen, self._max_queries), seen)


@dataclass(frozen=True)
class Imitation(Outcome):
    run: Run  # against the ordered oracle
    strays: Fraction | None  # the exact chance that the PExact oracle gives another run; None if too long
    at_most: Fraction  # the union bound on that chance


def imitation(
    learner: Learner, target: Concept, stairs: StairStep[Any], rng: Random | None = None
) -> Imitation:
    """Lemma 2: how closely the PExact oracle under the stairs follows the ordered one, on this learner's run.

    >>> from symlearn.learning.pexact import ByWeight, Dnf, MonotoneDnf
    >>> found = imitation(MonotoneDnf(), Dnf.parse("x1"), StairStep(ByWeight(2), "1/2"))
    >>> found.strays, found.at_most
    (Fraction(1, 8), Fraction(1, 8))
    """
    done = run(learner, OrderedOracle(target, stairs.order), rng)
    refuted = [hypothesis for hypothesis, reply in done.transcript if reply is not None]
    follows, bound = Fraction(1), min(Fraction(1), len(refuted) * stairs.ratio)
    if not stairs.listable:
        return Imitation(done, None, bound)
    for hypothesis in refuted:
        if mistakes := stairs.induced(target, hypothesis):
            follows *= Fraction(next(mistakes.weights())[1], mistakes.total)
    return Imitation(done, 1 - follows, bound)


def exact_from_pexact(
    learner_for: Callable[[Fraction], Learner], order: Iterable[Any], delta: Number, queries: int = 0
) -> tuple[Learner, StairStep[Any]]:
    """Theorem 4's reduction: a learner for the ordered oracle that fails with probability at most delta,
    and the one distribution under which `learner_for(delta/2)` must be a PExact learner for that to hold.

    Give `queries` if it may ask more of them than there are points.

    >>> from symlearn.learning.pexact import CrossOff
    >>> exact_from_pexact(lambda delta: CrossOff(), range(5), "1/10")[1].ratio
    Fraction(1, 100)
    """
    half = proportion(delta, "delta") / 2
    return learner_for(half), StairStep(order, half, queries)
