"""One protocol for each kind of query, and oracles that count the queries and check every reply.

An oracle is a plain callable, and it is all that a learner is given. Points may be of any type, and a
target or a hypothesis is a function from points to truth values.
"""

from collections.abc import Callable, Container, Sequence
from fractions import Fraction
from numbers import Rational
from random import Random
from typing import Any, Generic, Protocol, TypeVar

from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.learning.distributions import Distribution, Source, happens, proportion
from symlearn.learning.parameters import MAX_EXAMPLES, Number, ceiling

P = TypeVar("P")
P_co = TypeVar("P_co", covariant=True)
H = TypeVar("H", bound=Callable[..., object])
H_contra = TypeVar("H_contra", contravariant=True)


class LyingOracle(InputError):
    """An oracle gave a reply that its model does not allow."""


class OutsideClass(InputError):
    """No concept of the class agrees with the replies."""


class EquivalenceOracle(Protocol[H_contra, P_co]):
    def __call__(self, hypothesis: H_contra, /) -> P_co | None:
        """A point that the hypothesis gets wrong, or None for "yes"."""


class ExampleOracle(Protocol[P_co]):
    def __call__(self) -> tuple[P_co, bool]:
        """A point and its label."""


class SampleOracle(Protocol[P_co]):
    def __call__(self, count: int, /) -> Sequence[tuple[P_co, bool]]:
        """So many examples at one request."""


class StatisticalOracle(Protocol[P_co]):
    def __call__(self, query: Callable[[P_co, bool], bool], tolerance: Fraction, /) -> Fraction:
        """Within the tolerance, the probability that the query holds of a point and its label."""


class Adversary(Protocol[P]):
    def __call__(self, seen: Sequence[tuple[P, bool]], count: int, /) -> Sequence[tuple[P, bool]]:
        """So many examples of its own choice, having seen those that the learner is sure to get."""


class Equivalence(Generic[H, P]):
    """Pass each hypothesis to `reply`, and check the answer against the target.

    A counterexample must be one, and must be in `domain` if that is given. A "yes" is checked with
    `accepts`. Past `limit` queries, Undecided is raised. `replies` is the transcript.

    >>> oracle = Equivalence(lambda x: x >= 2, lambda hypothesis: 3)
    >>> oracle(lambda x: False), oracle.queries
    (3, 1)
    >>> oracle(lambda x: True)
    Traceback (most recent call last):
    symlearn.learning.oracles.LyingOracle: query 2: the oracle's reply '3' is no counterexample
    """

    def __init__(
        self,
        target: Callable[[P], object],
        reply: EquivalenceOracle[H, P],
        *,
        domain: Container[P] | None = None,
        accepts: Callable[[H], bool] | None = None,
        limit: int | None = None,
    ) -> None:
        self._target, self._reply, self._domain, self._accepts = target, reply, domain, accepts
        self._limit = limit
        self.replies: list[P | None] = []

    @property
    def queries(self) -> int:
        return len(self.replies)

    def __call__(self, hypothesis: H, /) -> P | None:
        if self._limit is not None and self.queries >= self._limit:
            raise Undecided(f"the learner passed the limit of {self._limit:,} queries")
        point = self._reply(hypothesis)
        self.replies.append(point)
        if point is None:
            if self._accepts is not None and not self._accepts(hypothesis):
                raise LyingOracle(f'query {self.queries}: the oracle said "yes" to a wrong hypothesis')
        elif self._domain is not None and point not in self._domain:
            raise self._lie(point, "is not in the domain")
        elif bool(hypothesis(point)) == bool(self._target(point)):
            raise self._lie(point, "is no counterexample")
        return point

    def _lie(self, point: P, problem: str) -> LyingOracle:
        return LyingOracle(f"query {self.queries}: the oracle's reply {excerpt(str(point))} {problem}")


class Examples(Generic[P]):
    """Independent points from the distribution, labelled by the target. Past `limit`, Undecided is raised.

    >>> oracle = Examples(lambda x: x >= 2, Distribution([5]), Random(0))
    >>> oracle(), oracle.sample(2), oracle.queries
    ((5, True), [(5, True), (5, True)], 3)
    """

    def __init__(
        self, target: Callable[[P], object], distribution: Source[P], rng: Random, limit: int | None = None
    ) -> None:
        self._target, self._distribution, self._rng, self._limit = target, distribution, rng, limit
        self.queries = 0

    def __call__(self) -> tuple[P, bool]:
        if self._limit is not None and self.queries >= self._limit:
            raise Undecided(f"the learner passed the limit of {self._limit:,} examples")
        self.queries += 1
        point = self._distribution.draw(self._rng)
        return point, bool(self._target(point))

    def sample(self, count: int) -> list[tuple[P, bool]]:
        """The SampleOracle form."""
        return [self() for _ in range(count)]


class SampledOracle:
    """Equivalence queries answered from examples, by rejection: Angluin's way from Exact to PAC learning.

    A counterexample has the induced distribution. Query i gets "yes" after ln(2^i/delta)/epsilon examples
    without one, so with probability 1 - delta no hypothesis with an error of epsilon or more gets a "yes".

    >>> oracle = SampledOracle(lambda: (7, True), "1/10", "1/10")
    >>> oracle(lambda x: False), oracle(lambda x: True), oracle.examples
    (7, None, 38)
    """

    def __init__(self, examples: ExampleOracle[Any], epsilon: Number, delta: Number) -> None:
        self._draw = examples
        self._epsilon, self._delta = proportion(epsilon, "epsilon"), proportion(delta, "delta")
        self.queries = self.examples = 0

    def __call__(self, hypothesis: Callable[[Any], object], /) -> Any:
        self.queries += 1
        patience = ceiling("(i*ln(2) - ln(d))/x", i=self.queries, x=self._epsilon, d=self._delta)
        if patience > MAX_EXAMPLES:
            raise InputError(f"epsilon is so small that a query takes more than {MAX_EXAMPLES:,} examples")
        for _ in range(patience):
            self.examples += 1
            point, label = self._draw()
            if bool(hypothesis(point)) != label:
                return point
        return None


def noise_rate(eta: Number) -> Fraction:
    """
    >>> noise_rate("0.1")
    Fraction(1, 10)
    """
    rate = proportion(eta, "the noise rate eta", zero=True, one=True)
    if rate >= Fraction(1, 2):
        raise InputError("the noise rate eta must be below 1/2: from there on, eta/(1 - eta) is at least 1")
    return rate


class Malicious(Generic[P]):
    """Examples of which each, with probability `eta`, is the adversary's.

    Called without an argument it is the oracle of Kearns and Li: the adversary knows only the past.
    With `sample`, the adversary first sees all the examples of the request that it may not replace.

    >>> clean = Examples(lambda x: True, Distribution([5]), Random(0))
    >>> oracle = Malicious(clean, "1/4", lambda seen, count: [(5, False)] * count, Random(0))
    >>> oracle.sample(100).count((5, False)) == oracle.corrupted > 0
    True
    """

    def __init__(
        self,
        clean: ExampleOracle[P],
        eta: Number,
        adversary: Adversary[P],
        rng: Random,
        domain: Container[P] | None = None,
    ) -> None:
        self._clean, self._adversary, self._rng, self._domain = clean, adversary, rng, domain
        self.eta = noise_rate(eta)
        self.corrupted = 0
        self._seen: list[tuple[P, bool]] = []

    @property
    def queries(self) -> int:
        return len(self._seen)

    def __call__(self) -> tuple[P, bool]:
        return self.sample(1)[0]

    def sample(self, count: int) -> list[tuple[P, bool]]:
        marked = [happens(self.eta, self._rng) for _ in range(count)]
        clean = [self._clean() for mark in marked if not mark]
        self._seen += clean
        forged = self._forge(count - len(clean))
        self._seen += forged
        self.corrupted += len(forged)
        sources = iter(clean), iter(forged)
        return [next(sources[mark]) for mark in marked]

    def _forge(self, count: int) -> list[tuple[P, bool]]:
        forged = list(self._adversary(self._seen, count)) if count else []
        if len(forged) != count:
            raise LyingOracle(f"the adversary may replace {count} example(s), and gave {len(forged)}")
        for example in forged:
            match example:
                case (point, label) if label in (0, 1) and (self._domain is None or point in self._domain):
                    continue
            raise LyingOracle(
                f"the adversary's {excerpt(str(example))} is not a labelled point of the domain"
            )
        return [(point, bool(label)) for point, label in forged]


class Statistics(Generic[P]):
    """Statistical queries. `answer(query, truth, tolerance)` may move each reply within the tolerance.

    >>> high = lambda query, truth, tolerance: truth + tolerance
    >>> oracle = Statistics(lambda x: x >= 2, Distribution(range(4)), high)
    >>> oracle(lambda x, label: label, Fraction(1, 10))
    Fraction(3, 5)
    """

    def __init__(
        self,
        target: Callable[[P], object],
        distribution: Distribution[P],
        answer: Callable[[Callable[[P, bool], bool], Fraction, Fraction], Fraction] | None = None,
    ) -> None:
        self._target, self._distribution, self._answer = target, distribution, answer
        self.replies: list[Fraction] = []

    @property
    def queries(self) -> int:
        return len(self.replies)

    def _expectation(self, query: Callable[[P, bool], bool]) -> Fraction:
        return self._distribution.mass(lambda x: query(x, bool(self._target(x))))

    def __call__(self, query: Callable[[P, bool], bool], tolerance: Fraction, /) -> Fraction:
        tolerance = proportion(tolerance, "the tolerance", one=True)
        truth = self._expectation(query)
        reply = truth if self._answer is None else self._answer(query, truth, tolerance)
        if not isinstance(reply, Rational) or abs(reply - truth) > tolerance:
            problem = f"{excerpt(str(reply))} is not a rational within {tolerance} of the truth"
            raise LyingOracle(f"query {self.queries + 1}: the answer {problem}")
        self.replies.append(Fraction(reply))
        return self.replies[-1]
