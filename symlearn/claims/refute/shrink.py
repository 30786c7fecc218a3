"""Turn a counterexample into the simplest one nearby, small enough to check by eye."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, product

from flint import fmpq, fmpz

from symlearn.claims.refute.landmarks import Jump
from symlearn.claims.refute.probe import Place, State
from symlearn.claims.refute.search import simple_numbers
from symlearn.claims.refute.space import Space
from symlearn.kernel.language.terms import Num

_FACTORS = (fmpq(1, 2), fmpq(2), fmpq(1, 30), fmpq(30))
_ROUND_FROM = 10**6  # below this, smaller is simpler; above it, rounder is


def _size(n: int) -> float:
    if n < _ROUND_FROM:
        return math.log2(n + 1)
    digits = str(fmpz(n))
    return 16 + 3 * len(digits.rstrip("0")) + math.log2(math.log10(n))


def _hugged(x: fmpq) -> fmpq | None:
    """The integer other than 0 that x is very near, as 1 is for a probability 1 - 1/10^9."""
    if x.q <= _ROUND_FROM:
        return None
    whole = fmpq((x + fmpq(1, 2)).floor())
    return whole if whole and 0 < abs(x - whole) * _ROUND_FROM < 1 else None


def complexity(x: fmpq) -> float:
    """Roughly the bits that a reader must take in.

    >>> sorted([fmpq(-1), fmpq(10**9), fmpq(2, 3), fmpq(1), fmpq(123456789)], key=complexity)
    [1, -1, 2/3, 1000000000, 123456789]
    """
    if (whole := _hugged(x)) is not None:
        return complexity(whole) + complexity(x - whole)
    return _size(abs(int(x.p))) + 1.01 * (_size(int(x.q)) - 1) + (0.5 if x < 0 else 0)


def total_complexity(place: Place) -> float:
    return sum(map(complexity, place.values()))


def _between(low: int, high: int) -> int:
    """A round number well inside the interval: its middle, on a log scale if it is wide."""
    middle = math.isqrt(max(low, 1) * high) if high > 4 * low + 4 else (low + high) // 2
    if middle > _ROUND_FROM:
        unit: int = 10 ** int(math.log10(min(middle, high - low)))
        while not low < (rounded := (middle + unit // 2) // unit * unit) < high:
            unit //= 10
        return rounded
    return middle


def _least(works: Callable[[int], bool], high: int) -> int:
    """The simplest positive number found to work, given that `high` does."""
    low, best = 0, high
    while high - low > 1:
        middle = _between(low, high)
        if works(middle):
            high, best = middle, min(best, middle, key=_size)
        else:
            low = middle
        if low >= _ROUND_FROM and high <= 2 * low and _size(best) <= _size(middle):
            break
    return best


def _roundings(x: fmpq) -> Iterator[fmpq]:
    if (whole := _hugged(x)) is not None:
        yield from (whole + 1 / y for y in _roundings(fmpq((1 / (x - whole)).floor())))
    magnitude = math.floor(math.log10(abs(int(x.p))) - math.log10(int(x.q)))
    for digits in (0, 1, 2, 4, 8):
        unit = fmpq(10) ** (magnitude - digits)
        yield from ((x / unit).floor() * unit, (x / unit).ceil() * unit)


@cache
def _smallest(whole: bool) -> list[fmpq]:
    signed = (sign * x for x in islice(simple_numbers(whole), 10) for sign in (1, -1))
    return sorted(dict.fromkeys(signed), key=complexity)


def simplest(x: fmpq, whole: bool, works: Callable[[fmpq], bool]) -> fmpq:
    """A value that works, as simple as can be found, given that x does.

    The simplest fraction of an interval is an ancestor of all its others in the Stern-Brocot tree.

    >>> simplest(fmpq(31416, 10000), False, lambda x: fmpq(314, 100) < x < fmpq(315, 100))
    22/7
    """
    bound, sign = complexity(x), -1 if x < 0 else 1
    for y in _smallest(whole):
        if complexity(y) >= bound or works(y):
            return min(x, y, key=complexity)
    found = [x]
    rest, (p0, q0), (p1, q1) = abs(x), (0, 1), (1, 0)
    while True:
        steps = int(rest.floor())

        def ancestor(k: int, p0: int = p0, q0: int = q0, p1: int = p1, q1: int = q1) -> fmpq:
            return sign * fmpq(p0 + k * p1, q0 + k * q1)

        if steps and (rest == steps or works(ancestor(steps))):
            found.append(ancestor(_least(lambda k: works(ancestor(k)), steps)))
            break
        rest, (p0, q0), (p1, q1) = 1 / (rest - steps), (p1, q1), (p0 + steps * p1, q0 + steps * q1)
    best = min(found, key=complexity)
    rounder = (y for y in _roundings(best) if complexity(y) < complexity(best) and (y.q == 1 or not whole))
    return next(filter(works, rounder), best)


class _Shrinker:
    def __init__(self, space: Space, state: State) -> None:
        self.space, self.state, self.probe = space, state, space.probe

    def fails(self, place: Place) -> bool:
        return not self.probe.budget.spent and self.probe.read(place).state is self.state

    def companions(self, place: Place, name: str, ratio: fmpq) -> Iterator[fmpq | None]:
        """Values of a variable that might make up for another's having been scaled by the ratio."""
        marks, space = self.space.marks[name], self.space
        for bound in marks.bounds:
            if not isinstance(bound, Num):
                at = self.probe.value(bound, place)
                yield from (space.rational(name, at, side) for side in (1, -1))
        for factor in (ratio, 1 / ratio, *_FACTORS) if ratio > 0 else ():
            scaled = space.rational(name, place[name] * factor, 1)
            if scaled is not None:
                yield scaled
                yield from (space.at_jump(name, jump, 0, {**place, name: scaled}) for jump in marks.jumps)

    def simplify(self, place: Place, name: str, loose: Sequence[str]) -> Place:
        """Make one coordinate simple, moving one of the loose ones if that helps."""
        reached = [(place[name], place)]  # a list, since these numbers are slow to hash

        def works(x: fmpq) -> bool:
            moved = {**place, name: x}
            if self.probe.budget.spent or not self.space.allows(name, {name: x}):
                return False
            ratio = x / place[name] if place[name] else x
            others = (
                {**moved, other: y}
                for other in loose
                for y in self.companions(moved, other, ratio)
                if y is not None and y != place[other]
            )
            found = next(filter(self.fails, chain([moved], others)), None)
            if found is not None:
                reached.append((x, found))
            return found is not None

        best = simplest(place[name], name in self.space.integers, works)
        return next(found for x, found in reversed(reached) if x == best)

    def earlier_jump(self, place: Place, name: str, jump: Jump, nudge: int) -> Place:
        """A failure that needs a floor to be just so recurs at its earlier steps, but nowhere between."""
        reached = {}

        def works(step: int) -> bool:
            x = self.space.at_step(name, jump, fmpq(step), nudge, place)
            if x is not None and self.fails(moved := {**place, name: x}):
                reached[step] = moved
            return step in reached

        step = self.space.nearest_step(jump, place)
        if step is None or step < 1 or not works(int(step.p)):
            return place
        return min(place, reached[_least(works, int(step.p))], key=total_complexity)

    def sweep(self, place: Place, order: Sequence[str], together: bool) -> Place:
        for k, name in enumerate(order):
            for jump, nudge in product(() if together else self.space.marks[name].jumps, (0, 1, -1)):
                place = self.earlier_jump(place, name, jump, nudge)
            place = self.simplify(place, name, order[k + 1 :] if together else ())
        return place


def shrink(space: Space, place: Place, state: State) -> Place:
    """A point with the same kind of failure, as simple as the budget finds."""
    shrinker, order = _Shrinker(space, state), sorted(space.names, key=space.lateness.__getitem__)
    place = shrinker.sweep(place, order, together=False)
    while len(order) > 1:
        start = place
        for k in range(len(order)):
            turned = order[k:] + order[:k]
            place = min(place, shrinker.sweep(place, turned, together=True), key=total_complexity)
        if place is start:
            break
    return place
