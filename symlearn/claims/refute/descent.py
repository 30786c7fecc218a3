"""A descent on the margin of a claim, from a random start.

It holds each variable as an offset from a landmark, and scales the offsets. So it moves along a boundary or
beside a line of equality as easily as along an axis, and crosses magnitudes in a few steps.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from random import Random

from flint import arb, ctx, fmpq

from symlearn.claims.refute.landmarks import STEP, Jump, Landmarks
from symlearn.claims.refute.probe import PRECISION, Place
from symlearn.claims.refute.space import Space, Trial
from symlearn.kernel.language.terms import Term

_MAX_DECADES = 4200


@dataclass(frozen=True)
class _Gene:
    """The value `anchor + side*offset`, perhaps moved to the nearest jump."""

    anchor: Term
    side: int
    offset: fmpq
    relative: bool  # the offset is in units of the anchor
    jump: Jump | None
    nudge: int  # the side of the jump, or 0 for the jump itself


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
