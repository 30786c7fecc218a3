"""Look for a point where a numeric claim fails: simple points in order, and descents from random ones.

A descent holds each variable as an offset from a landmark, and scales the offsets. So it moves along a
boundary or beside a line of equality as easily as along an axis, and crosses magnitudes in a few steps.
"""

import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from random import Random

from flint import arb, ctx, fmpq

from symlearn.claims.refute.landmarks import STEP, Jump, Landmarks, landmarks
from symlearn.claims.refute.metered import TAILS
from symlearn.claims.refute.probe import PRECISION, Place, Probe, Reading, Scale
from symlearn.claims.refute.views import View
from symlearn.kernel.language.expansion import conjuncts
from symlearn.kernel.language.terms import And, App, Cmp, Term, Var, subterms, variables
from symlearn.kernel.numbers.arithmetic import Value

Trial = tuple[Place, Reading]
MAX_BITS = 14_000  # of a coordinate's magnitude: about 10^4200
_MAX_DECADES = 4200
_NUDGE = fmpq(1, 2**60)


@dataclass(frozen=True)
class _Gene:
    """The value `anchor + side*offset`, perhaps moved to the nearest jump."""

    anchor: Term
    side: int
    offset: fmpq
    relative: bool  # the offset is in units of the anchor
    jump: Jump | None
    nudge: int  # the side of the jump, or 0 for the jump itself


class Space:
    """The numeric variables of a claim, and what is known of where they may lie."""

    def __init__(self, view: View, probe: Probe) -> None:
        self.names, self.integers, self.probe = view.names, frozenset(view.integers), probe
        self.marks = landmarks(self.names, view.given, view.show)
        self.hypotheses = [(part, variables(part)) for part in conjuncts(And(view.given))]
        tails = any(isinstance(t, App) and t.op in TAILS for t in subterms(view.show))
        self.scales = (Scale.DIFFERENCE, Scale.RATIO, Scale.RATIO, *[Scale.EXPONENT] * (4 if tails else 1))
        # A variable that stands alone against a long term, such as a sample size, is best chosen late.
        self.lateness = dict.fromkeys(self.names, 0)
        for part, free in self.hypotheses:
            for side in (part.left, part.right) if isinstance(part, Cmp) else ():
                if isinstance(side, Var):
                    self.lateness[side.name] = max(self.lateness[side.name], len(free))

    def allows(self, name: str, place: Place) -> bool:
        """Whether the variable's value suits the hypotheses that the place settles."""
        settled = (part for part, free in self.hypotheses if name in free and free <= place.keys())
        return not any(self.probe.excludes(part, place) for part in settled)

    def rational(self, name: str, x: Value | None, side: int) -> fmpq | None:
        """A value for the variable at x, or just on the given side of it."""
        if isinstance(x, arb):
            with ctx.workprec(PRECISION):
                x = x.upper() if side > 0 else x.lower()
            if not x.is_finite() or abs(int(x.man_exp()[1])) > MAX_BITS:
                return None
            x = x.fmpq()
        if x is None or x.height_bits() > MAX_BITS + PRECISION:
            return None
        return fmpq(x.ceil() if side > 0 else x.floor()) if name in self.integers else x

    def nearest_step(self, jump: Jump, place: Place) -> fmpq | None:
        argument = self.rational(STEP, self.probe.value(jump.argument, place), 1)
        return None if argument is None else fmpq((argument + fmpq(1, 2)).floor())

    def at_step(self, name: str, jump: Jump, step: fmpq, nudge: int, place: Place) -> fmpq | None:
        """The value at which the jump's argument is this integer, or just on one side of it."""
        at = self.probe.value(jump.position, {**place, STEP: step + nudge * _NUDGE})
        return self.rational(name, at, nudge)

    def at_jump(self, name: str, jump: Jump, nudge: int, place: Place) -> fmpq | None:
        step = self.nearest_step(jump, place)
        return None if step is None else self.at_step(name, jump, step, nudge, place)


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


class Descent:
    """One random start, and a pattern search from it that narrows the claim's margin."""

    def __init__(self, space: Space, random: Random) -> None:
        self.space, self.random, self.probe = space, random, space.probe
        noise = random.choice((0.9, 0.9, 10))
        self.order = sorted(space.names, key=lambda name: space.lateness[name] + noise * random.random())
        self.marks: list[Landmarks] = [
            space.marks[name].within(frozenset(self.order[:k])) for k, name in enumerate(self.order)
        ]
        self.decades = random.choice((1, 1, 1, 2, 2, 2, 4, 4, 8, 8, 16, 16, 60, 400, 5000))
        self.focus = random.choice(self.probe.goals)
        self.scale = random.choice(space.scales)
        self.genes: list[_Gene] = []
        self.best = (2, 0.0)

    def start(self) -> Iterator[Trial | None]:
        place: Place = {}
        for k, name in enumerate(self.order):
            for _ in range(12):
                gene = self._gene(k)
                if (x := self._value(name, gene, place)) is not None:
                    place[name] = x
                    if self.space.allows(name, place):
                        break
            if x is None:
                self.genes = []
                yield None
                return
            self.genes.append(gene)
        yield from self._try(self.genes)

    def descend(self, rounds: int) -> Iterator[Trial | None]:
        random, size = self.random, len(self.genes)
        moving = [k for k in range(size) if random.random() < 0.85] or list(range(size))
        steps = [random.choice((0.3, 1.0, 2.0)) for _ in range(size)]
        idle = 0
        for _ in range(rounds if size else 0):
            before = self.best
            for k in moving:
                steps[k] = yield from self._line({k: 1.0}, steps[k])
            if len(moving) > 1:  # valleys such as n*p = 1 or n*eps^2 = 1 run between the axes
                together = random.sample(moving, random.choice((2, 2, len(moving))))
                direction = {k: random.choice((-2.0, -1.0, -1.0, 1.0, 1.0, 2.0)) for k in together}
                yield from self._line(direction, random.choice((1.0, steps[together[0]])))
            k = random.choice(moving)
            if (yield from self._try([*self.genes[:k], self._gene(k), *self.genes[k + 1 :]])):
                steps[k] = 1.0
            idle = idle + 1 if self.best == before else 0
            if idle > 6:
                return

    def _line(self, direction: dict[int, float], step: float) -> Generator[Trial | None, None, float]:
        """Scale some offsets, ever faster while that helps. Returns the step to try next."""
        for signed in (step, -step):
            moves = 0
            while moves < 4 and (yield from self._try(self._scaled(direction, signed))):
                moves, signed = moves + 1, max(-2000.0, min(2000.0, 2 * signed))
            if moves:
                return signed / 2
        return step / 3

    def _scaled(self, direction: dict[int, float], step: float) -> list[_Gene]:
        genes = list(self.genes)
        for k, weight in direction.items():
            old = genes[k].offset
            new = self.space.rational(STEP, (old * arb(weight * step).exp()).mid(), 1) or old
            if self.order[k] in self.space.integers and not genes[k].relative:
                new = fmpq(new.ceil()) if new > old else fmpq(new.floor())
                new = new if new != old else max(fmpq(0), old + (1 if weight * step > 0 else -1))
            genes[k] = replace(genes[k], offset=new)
        return genes

    def _try(self, genes: list[_Gene]) -> Generator[Trial | None, None, bool]:
        self.probe.budget.work += 8 * len(genes)
        if genes is not self.genes and genes == self.genes:
            return False
        place: Place = {}
        for name, gene in zip(self.order, genes, strict=True):
            if (x := self._value(name, gene, place)) is None:
                return False
            place[name] = x
        reading = self.probe.read(place)
        yield place, reading
        with ctx.workprec(PRECISION):
            score = reading.score(self.focus, self.scale)
        if not score < self.best:
            return False
        self.genes, self.best = genes, score
        return True

    def _gene(self, k: int) -> _Gene:
        random, marks, whole = self.random, self.marks[k], self.order[k] in self.space.integers
        self.probe.budget.work += 8
        anchor = random.choice(marks.bounds if marks.bounds and random.random() < 0.7 else marks.turns)
        kind, relative = random.random(), random.random() < 0.25
        if kind < 0.2:
            offset = fmpq(0)
        elif kind < 0.45:
            offset = fmpq(random.randint(1, 8), 1 if whole and not relative else random.randint(1, 12))
        else:
            exponent = round(random.uniform(0 if whole and not relative else -1, 1) * self.decades)
            exponent = max(-_MAX_DECADES, min(_MAX_DECADES, exponent))
            offset = random.randint(10, 99) * fmpq(10) ** (exponent - (1 if whole else 2))
        jump = random.choice(marks.jumps) if marks.jumps and random.random() < 0.5 else None
        return _Gene(anchor, random.choice((-1, 1)), offset, relative, jump, random.choice((-1, 0, 1)))

    def _value(self, name: str, gene: _Gene, place: Place) -> fmpq | None:
        anchor = self.space.rational(name, self.probe.value(gene.anchor, place), gene.side)
        if anchor is None:
            return None
        unit = abs(anchor) if gene.relative and anchor else 1
        x = self.space.rational(name, anchor + gene.side * gene.offset * unit, gene.side)
        if gene.jump and x is not None:
            return self.space.at_jump(name, gene.jump, gene.nudge, {**place, name: x})
        return x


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
