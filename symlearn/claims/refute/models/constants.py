"""Look for terms in the constants at which a problem is solved, whatever the constants are.

Each unknown is put at a landmark, moved by a size that grows or shrinks with the constants. The choice is
tested at sample constants; that it works for all is then a side claim.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from random import Random

from flint import fmpq

from symlearn.claims.refute.metered import Budget
from symlearn.claims.refute.models.equations import Placing, size
from symlearn.claims.refute.probe import Place, Probe, State
from symlearn.claims.refute.search import Space
from symlearn.claims.refute.views import View
from symlearn.kernel.checks.models.folding import HALF, applied, minus, negative, over, plus, power, times
from symlearn.kernel.language.terms import ONE, ZERO, And, Formula, Num, Term, Var, subterms, variables
from symlearn.kernel.numbers.rationals import to_fmpq

_NEAR = tuple(map(Fraction, ("3", "40", "1/40", "1", "1/3", "12")))
_FAR = tuple(map(Fraction, ("1000", "1/1000", "1000000", "1/1000000", "1e30", "1e-30")))
_MOST_SAMPLES = 14
_TRIES = 12  # values for one unknown
_BATCH = 6000  # the work spent on simpler choices after the first

# An unknown, the term that it equals, and for an integer the way in which that is rounded.
_Choice = tuple[str, Term, int]


def _sizes(scale: Term) -> list[Term]:
    """Terms that pass every bound as the scale does, slowest first. The scale is more than 1."""
    square = power(scale, 2)
    exponentials = (applied("exp", x) for x in (scale, times(4, scale), square, applied("exp", scale)))
    return [scale, times(4, scale), square, times(16, square), power(scale, 4), *exponentials]


class Templates:
    def __init__(
        self, view: View, constants: Sequence[str], demands: Sequence[Formula], budget: Budget, random: Random
    ) -> None:
        self.names, self.integers, self.budget, self.random = view.names, view.integers, budget, random
        whole = replace(view, reals=(*constants, *view.reals))
        self.probe = Probe(whole, budget, None)
        self.space, self.constants = Space(whole, self.probe), constants
        literals = {x.value for x in subterms(And(tuple(demands))) if isinstance(x, Num) and x.value > 0}
        edges = [
            x * factor for x in sorted(literals) for factor in (1, Fraction(99, 100), Fraction(101, 100))
        ]
        self.near, self.far = (self._samples(values, demands) for values in ((*edges, *_NEAR), _FAR))
        self._offered: set[tuple[Term, ...]] = set()

    def _samples(self, values: Sequence[Fraction], demands: Sequence[Formula]) -> list[Place]:
        rows = list(islice(product(map(to_fmpq, values), repeat=len(self.constants)), 2000))
        if len(self.constants) > 1:
            Random(0).shuffle(rows)
        places = (dict(zip(self.constants, row, strict=True)) for row in rows)
        allowed = (place for place in places if not any(self.probe.excludes(x, place) for x in demands))
        return list(islice(allowed, _MOST_SAMPLES * len(self.constants)))

    def _scale(self) -> Term:
        """A constant matters either when it is large or when it is small."""
        ways = [(Var(c), over(1, Var(c))) for c in self.constants]
        kind = self.random.random()
        chosen = [x for pair in ways for x in (pair if kind < 0.15 else (self.random.choice(pair),))]
        return plus(*chosen, self.random.choice((1, 2)))

    def _option(self, name: str, known: frozenset[str], sizes: list[Term]) -> _Choice:
        random, marks = self.random, self.space.marks[name].within(known)
        anchor = random.choice(marks.bounds if marks.bounds and random.random() < 0.75 else marks.turns)
        side, kind, large = random.choice((1, 1, -1)), random.random(), random.choice(sizes)
        if kind < 0.25:
            return name, anchor, side
        if kind < 0.55:
            step = random.choice((ONE, HALF, Num(Fraction(2)), Num(Fraction(1, 4))))
        else:
            step = random.choice((large, over(1, large)))
        if anchor != ZERO and random.random() < 0.4:
            return name, times(anchor, step), side
        return (
            name,
            plus(anchor, step) if side > 0 else minus(anchor, step) if anchor != ZERO else negative(step),
            side,
        )

    def _extended(self, places: list[Place], choice: _Choice) -> list[Place] | None:
        """The places with one more unknown; None if that breaks a hypothesis at one of them."""
        name, term, side = choice
        found = []
        for place in places:
            x: fmpq | None = self.space.rational(name, self.probe.value(term, place), side)
            if x is None or not self.space.allows(name, moved := {**place, name: x}):
                return None
            found.append(moved)
        return found

    def _solves(self, choices: list[_Choice]) -> bool:
        """At a far sample the numbers may be too large to test."""
        for sample in (*self.near, *self.far):
            places: list[Place] | None = [sample]
            for name, term, side in choices:
                x = self.space.rational(name, self.probe.value(term, places[0]), side) if places else None
                places = [{**places[0], name: x}] if places and x is not None else None
            state = self.probe.read(places[0]).state if places else State.UNCLEAR
            if state not in (State.FALSE, State.UNDEFINED) and (
                sample in self.near or state is not State.UNCLEAR
            ):
                return False
        return True

    def _draw(self) -> list[_Choice] | None:
        noise, sizes = self.random.choice((0.9, 0.9, 10)), _sizes(self._scale())
        order = sorted(self.names, key=lambda name: self.space.lateness[name] + noise * self.random.random())
        places, choices = self.near[:2], list[_Choice]()
        for k, name in enumerate(order):
            known = frozenset((*self.constants, *order[:k]))
            for _ in range(_TRIES):
                self.budget.work += 25
                choice = self._option(name, known, sizes)
                if (moved := self._extended(places, choice)) is not None:
                    places = moved
                    choices.append(choice)
                    break
            else:
                return None
        return choices

    def _terms(self, choices: list[_Choice]) -> dict[str, Term]:
        found: dict[str, Term] = {}
        for name, term, side in choices:
            placed = Placing(found).term(term)
            found[name] = (
                applied("ceil" if side > 0 else "floor", placed) if name in self.integers else placed
            )
        return found

    def _weight(self, choices: list[_Choice]) -> int:
        return sum(
            size(term) if variables(term) else size(term) // 2 for term in self._terms(choices).values()
        )

    def _simplified(self, choices: list[_Choice]) -> Iterator[list[_Choice] | None]:
        """Change one choice at a time. The last that is yielded is the simplest."""
        most, weight = self.budget.work + _BATCH * len(choices), self._weight(choices)
        while choices and self.budget.work < most:
            self.budget.work += 60
            k = self.random.randrange(len(choices))
            known = frozenset((*self.constants, *(name for name, *_ in choices[:k])))
            other = [
                *choices[:k],
                self._option(choices[k][0], known, _sizes(self._scale())),
                *choices[k + 1 :],
            ]
            if (lighter := self._weight(other)) < weight and self._solves(other):
                choices, weight = other, lighter
            yield None
        yield choices

    def solutions(self) -> Iterator[dict[str, Term] | None]:
        """None marks a place to pause."""
        while self.near:
            choices = self._draw()
            self.budget.work += 20
            yield None
            if choices is not None and self._solves(choices):
                for simple in self._simplified(choices):
                    terms = None if simple is None else self._terms(simple)
                    key = tuple(terms[name] for name in self.names) if terms is not None else None
                    yield None if key in self._offered else terms
                    self._offered.update(() if key is None else (key,))
            if not self.names:
                return
