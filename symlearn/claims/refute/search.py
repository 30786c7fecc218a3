"""Look for a point where a numeric claim fails: simple points in order, and descents from random ones."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from random import Random

from flint import fmpq

from symlearn.claims.refute.descent import Descent
from symlearn.claims.refute.probe import Place
from symlearn.claims.refute.space import Space, Trial
from symlearn.kernel.language.terms import App


def simple_numbers(whole: bool) -> Iterator[fmpq]:
    """The rationals, or integers, from 0 up, in order of numerator plus denominator.

    >>> from itertools import islice
    >>> list(map(str, islice(simple_numbers(False), 6)))
    ['0', '1', '2', '1/2', '3', '1/3']
    """
    yield fmpq(0)
    for total in count(2):
        for q in range(1, 2 if whole else total):
            if math.gcd(total, q) == 1:
                yield fmpq(total - q, q)


def _simple_values(space: Space, name: str) -> Iterator[list[fmpq]]:
    """For each simple number, the new values that it suggests near zero and near the constant bounds."""
    bounds = (space.probe.value(t, {}) for t in space.marks[name].within(frozenset()).bounds)
    ends = [
        x for bound in bounds if (x := space.rational(name, bound, 1)) is not None and x.height_bits() > 2
    ]
    seen: set[tuple[object, object]] = set()
    for x in simple_numbers(name in space.integers):
        found = []
        for y in (x, -x, *(y for end in ends for y in (end + x, end - x, end * x))):
            if (y.p, y.q) not in seen and space.allows(name, {name: y}):
                seen.add((y.p, y.q))
                found.append(y)
        yield found


def _simple_places(space: Space, names: Sequence[str]) -> Iterator[Place | None]:
    """Every simple point in the end, by the product of its coordinates' ranks. None marks a pause."""
    if not names:
        yield {}
        return
    sources = [_simple_values(space, name) for name in names]
    values: list[list[fmpq]] = [[] for _ in sources]
    done, known = 0, [0] * len(values)

    def ranks(k: int, bound: int) -> Iterator[tuple[int, ...]]:
        if k < 0:
            yield ()
            return
        for rank in range(1, min(bound, len(values[k])) + 1):
            yield from ((*rest, rank) for rest in ranks(k - 1, bound // rank))

    for bound in (2**level for level in count()):
        for own, source in zip(values, sources, strict=True):
            for _ in range(bound - done if done else bound + 4):
                if len(own) < bound:
                    own.extend(next(source))
                    yield None
        for found in ranks(len(values) - 1, bound):
            if math.prod(found) > done or any(rank > most for rank, most in zip(found, known, strict=True)):
                yield {name: own[r - 1] for name, own, r in zip(names, values, found, strict=True)}
        done, known = bound, list(map(len, values))


def _edge_places(space: Space, name: str) -> Iterator[Place | None]:
    """Simple values of the other variables, with this one at each of its landmarks."""
    others, marks = [other for other in space.names if other != name], space.marks[name]
    terms = [t for t in (*marks.bounds, *marks.turns) if isinstance(t, App)]
    for place in _simple_places(space, others) if terms else ():
        yield None
        if place is None:
            continue
        for term in terms:
            at = space.probe.value(term, place)
            for x in dict.fromkeys(space.rational(name, at, side) for side in (1, -1)):
                yield None if x is None else {**place, name: x}


def _readings(space: Space, places: Iterable[Place | None], work: float) -> Iterator[Trial | None]:
    """Read places until they, or so much work, are used up."""
    budget = space.probe.budget
    most = budget.work + work
    for place in places:
        budget.work += 1
        yield None if place is None else (place, space.probe.read(place))
        if budget.work > most:
            return


def trials(space: Space, random: Random) -> Iterator[Trial | None]:
    """Points and their readings, for ever if the claim has variables. None marks a place to pause."""
    probe, budget = space.probe, space.probe.budget
    if not space.names:
        yield {}, probe.read({})
        return
    simple, done = _simple_places(space, space.names), 0.0
    edges = [_edge_places(space, name) for name in space.names]
    for turn in count():
        # Long sums are allowed now and then, and longer ones as the search goes on.
        start, probe.reach = budget.work, max(500.0, min(done / 2, 500 / random.random() ** 3))
        share = 6000 if turn == 0 else 600 + done / 500
        yield from _readings(space, simple, share)
        yield from _readings(space, edges[turn % len(edges)], 600 + done / 500)
        starts = [Descent(space, random) for _ in range(4)]
        for descent in starts:
            yield from descent.start()
        best = min(starts[: random.choice((1, 4))], key=lambda descent: descent.best)
        most = budget.work + max(5000, done / 4, 10 * probe.reach)
        for trial in best.descend(random.choice((4, 10, 40))):
            yield trial
            if budget.work > most:
                break
        done += budget.work - start
