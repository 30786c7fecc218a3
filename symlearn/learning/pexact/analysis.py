"""The exact distribution of a learner's queries and of its error under the PExact oracle."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import islice

from flint import fmpq

from symlearn.kernel.errors import Outcome, Undecided
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.learning.distributions import proportion
from symlearn.learning.machines import Concept, Learner
from symlearn.learning.parameters import Number, check_count
from symlearn.learning.pexact.chains import Masses, rounded_down, total
from symlearn.learning.pexact.exploration import MAX_STATES, Explorer, Graph
from symlearn.learning.pexact.spaces import Space

HORIZON = 64  # the query counts that are listed for a learner that can come back to a state


@dataclass(frozen=True)
class Bounds(Outcome):
    """A number that lies between two others, which are equal unless a limit was reached.

    >>> Bounds(Fraction(1, 8), Fraction(1, 4)).at_most("1/3")
    True
    """

    lower: Fraction
    upper: Fraction | None  # None if none is known, or the number is infinite

    @property
    def value(self) -> Fraction:
        if self.lower != self.upper:
            raise Undecided("only bounds are known; see `lower` and `upper`")
        return self.lower

    def at_most(self, delta: Number) -> bool:
        """Compare a probability with delta. Raises Undecided if delta lies between the bounds."""
        limit = proportion(delta, "delta", zero=True, one=True)
        if self.lower <= limit and (self.upper is None or self.upper > limit):
            raise Undecided("delta lies between the bounds; allow more states or more time")
        return self.lower <= limit


@dataclass(frozen=True)
class Ending:
    hypothesis: Concept
    error: Fraction
    probability: Fraction


@dataclass(frozen=True)
class Analysis(Outcome):
    """Each probability in `endings`, `endless` and `queries` is short of the truth by at most `unknown`."""

    states: int
    endings: tuple[Ending, ...]  # one for each state in which the learner can stop
    endless: Fraction  # the probability that it never stops
    unknown: Fraction  # the probability of the runs that a limit cut off; 0 if the analysis is exact
    expected_queries: Bounds
    _graph: Graph = field(repr=False)
    _cyclic: bool = field(repr=False)
    _seconds: float = field(repr=False)

    @cached_property
    def queries(self) -> dict[int, Fraction]:
        """The probability of stopping after exactly so many queries, the final "yes" included.

        The larger counts are left out if time runs out, or past 64 if the learner can come back to a state.
        """
        ends, found = self._graph.errors, {}
        for count, masses in enumerate(self._steps(HORIZON if self._cyclic else None)):
            if mass := sum((mass for node, mass in masses.items() if node in ends), fmpq()):
                found[count] = to_fraction(mass)
        return found

    def _steps(self, last: int | None) -> Iterator[Masses]:
        steps = self._graph.chain.steps(time.monotonic() + self._seconds)
        return islice(steps, None if last is None else last + 1)

    def failure(self, queries: int | None = None, error: Number | Callable[[Fraction], bool] = 0) -> Bounds:
        """The probability of not stopping, within so many queries, at a hypothesis with at most that error.

        For an irrational limit, `error` may be a function that says whether an error is small enough.
        """
        errors = self._graph.errors
        small = error if callable(error) else proportion(error, "the error", zero=True, one=True).__ge__
        allowed = {found for found in set(errors.values()) if small(found)}
        if queries is None:
            success = sum((end.probability for end in self.endings if end.error in allowed), Fraction(0))
            return Bounds(1 - success - self.unknown, 1 - success)
        check_count(queries, "the number of queries", 0)
        graph, stopped, going = self._graph, defaultdict[bool, fmpq](fmpq), fmpq()
        for count, masses in enumerate(self._steps(queries)):
            for node, mass in masses.items():
                if node in errors:
                    stopped[errors[node] in allowed] += mass
                elif count == queries and node in graph.moves:  # it is known to ask once more
                    going += mass
        return Bounds(to_fraction(stopped[False] + going), 1 - to_fraction(stopped[True]))


def analyse(
    learner: Learner,
    target: Concept,
    distribution: Space,
    *,
    max_states: int = MAX_STATES,
    timeout: float = 60,
) -> Analysis:
    """Explore every reply of the PExact oracle, and every coin. Past a limit, the results are bounds.

    The result's `queries`, and `failure` within a number of queries, may each take half the timeout again.

    >>> from symlearn.learning.pexact import CrossOff, Dnf, Product
    >>> found = analyse(CrossOff(), Dnf.parse("x1"), Product(3))
    >>> found.queries
    {2: Fraction(1, 4), 3: Fraction(7, 12), 4: Fraction(1, 6)}
    >>> found.failure(queries=3).value, found.expected_queries.value
    (Fraction(1, 6), Fraction(35, 12))
    """
    started = time.monotonic()
    explorer = Explorer(learner, target, distribution, max_states, started + timeout * 2 / 3)
    graph = explorer.explore()
    if not graph.complete:  # only bounds can come of it
        graph.edges = list(map(rounded_down, graph.edges))
    chain = graph.chain
    components = chain.components()
    visits, endless = chain.visits(components, max(started + timeout, time.monotonic() + timeout / 3))
    stops = {end: visits.pop(end) for end in graph.errors}
    unknown = 1 - total(stops) - endless
    asked = to_fraction(total({node: mass for node, mass in visits.items() if node in graph.moves}))
    return Analysis(
        len(explorer.nodes),
        tuple(Ending(graph.moves[end], graph.errors[end], to_fraction(mass)) for end, mass in stops.items()),
        to_fraction(endless),
        to_fraction(unknown),
        Bounds(asked, None if unknown or endless else asked),
        graph,
        any(map(chain.cyclic, components)),
        timeout / 2,
    )
