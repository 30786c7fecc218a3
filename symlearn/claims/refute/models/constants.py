"""Look for terms in the constants at which a problem is solved, whatever the constants are.

Each unknown is put at a landmark, moved by a size that grows or shrinks with the constants. The choice is
tested at sample constants; that it works for all is then a side claim.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice, product
from random import Random

from flint import fmpq

from symlearn.claims.refute.metered import Budget
from symlearn.claims.refute.models.equations import Placing, size
from symlearn.claims.refute.probe import Place, Probe, State
from symlearn.claims.refute.space import Space
from symlearn.claims.refute.views import View
from symlearn.kernel.checks.models.folding import HALF, applied, minus, negative, over, plus, power, times
from symlearn.kernel.language.terms import ONE, ZERO, And, App, Formula, Num, Term, Var, subterms, variables
from symlearn.kernel.numbers.rationals import to_fmpq

_NEAR = tuple(map(Fraction, ("3", "40", "1/40", "1", "1/3", "12")))
_FAR = tuple(map(Fraction, ("1000", "1/1000", "1000000", "1/1000000", "1e30", "1e-30")))
_MOST_SAMPLES = 14
_TRIES = 12  # values for one unknown
_SCALE = "the scale"  # no unknown has this name
_BATCH = 12_000  # work, for each unknown
_ROUNDING = 30  # parts that weigh as much
_PATIENCE = 10  # changes in vain, for each unknown

# An unknown, the term that it equals, and for an integer the way in which that is rounded.
_Choice = tuple[str, Term, int]


def _sizes() -> list[Term]:
    """Terms that pass every bound as the scale does, slowest first. The scale is more than 1."""
    scale = Var(_SCALE)
    square = power(scale, 2)
    exponentials = (applied("exp", x) for x in (scale, times(4, scale), square, applied("exp", scale)))
    return [scale, times(4, scale), square, times(16, square), power(scale, 4), *exponentials]


_SIZES = _sizes()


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

    def _samples(self, values: Sequence[Fraction], demands: Sequence[Formula]) -> list[Place]:
        rows = list(islice(product(map(to_fmpq, values), repeat=len(self.constants)), 2000))
        if len(self.constants) > 1:
            Random(0).shuffle(rows)
        places = (dict(zip(self.constants, row, strict=True)) for row in rows)
        exclusions = list(map(self.probe.exclusion, demands))
        allowed = (place for place in places if not any(excludes(place) for excludes in exclusions))
        return list(islice(allowed, _MOST_SAMPLES * len(self.constants)))

    def _scale(self) -> Term:
        """A constant matters either when it is large or when it is small."""
        ways = [(Var(c), over(1, Var(c))) for c in self.constants]
        kind = self.random.random()
        chosen = [x for pair in ways for x in (pair if kind < 0.15 else (self.random.choice(pair),))]
        return plus(*chosen, self.random.choice((1, 2)))

    def _option(self, name: str, known: frozenset[str]) -> _Choice:
        random, marks = self.random, self.space.marks[name].within(known)
        anchor = random.choice(marks.bounds if marks.bounds and random.random() < 0.7 else marks.turns)
        anchor = ZERO if random.random() < 0.15 else anchor
        side, kind, large = random.choice((1, 1, -1)), random.random(), random.choice(_SIZES)
        if kind < 0.25:
            return name, anchor, side
        if kind < 0.55:
            step: Term = random.choice((ONE, HALF, Num(Fraction(2)), Num(Fraction(1, 4))))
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

    def _state(self, choices: list[_Choice], sample: Place) -> State:
        place = dict(sample)
        for name, term, side in choices:
            self.budget.work += 10
            if (x := self.space.rational(name, self.probe.value(term, place), side)) is None:
                return State.UNCLEAR  # the numbers are too large to test
            place[name] = x
        return self.probe.read(place).state

    def _misses(self, choices: list[_Choice], most: float) -> float:
        """How badly the choices fall short at the samples; counting stops past `most`."""
        total, unclear = 0.0, 0
        for sample in (*self.near, *self.far):
            state = self._state(choices, sample)
            if state is State.UNCLEAR and sample in self.near:
                unclear += 1
                total += 1 if 2 * unclear > len(self.near) or sample is self.near[0] else 0
            elif state in (State.HOLDS, State.OUTSIDE, State.TIED):
                total += 1 if state is State.HOLDS else 1.5
            if total > most or (total and sample is self.near[-1]):
                break
        return total

    def _draw(self) -> list[_Choice] | None:
        """Integers mostly come first: a term in an integer is easier to reason about than a rounded one."""
        random, noise, early = self.random, self.random.choice((0.9, 10)), self.random.random() < 0.85
        keys = {name: self.space.lateness[name] + noise * random.random() for name in self.names}
        order = sorted(self.names, key=lambda name: (not (early and name in self.integers), keys[name]))
        choices: list[_Choice] = [(_SCALE, self._scale(), 1)]
        places = self._extended(self.near[:1], choices[0]) or []
        for k, name in enumerate(order):
            known = frozenset((*self.constants, *order[:k]))
            for _ in range(_TRIES):
                self.budget.work += 40
                choice = self._option(name, known)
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
        return {name: found[name] for name in self.names}

    def _weight(self, choices: list[_Choice]) -> int:
        """Roughly how hard they make the side claims. A rounded term in other unknowns is the worst."""
        total, moving = 0, {_SCALE, *self.constants}
        for name, term, _ in choices[1:]:
            total += size(term) + 2 * sum(isinstance(x, App) and x.op == "exp" for x in subterms(term))
            if name in self.integers and not variables(term).isdisjoint(moving - {_SCALE, *self.constants}):
                total += _ROUNDING
            moving |= {name} if variables(term) & moving else set()
        return total + size(choices[0][1])

    def _changed(self, choices: list[_Choice], shorter: bool) -> list[_Choice]:
        k = self.random.randrange(len(choices))
        name, term, side = choices[k]
        if k == 0:
            term = self._scale()
        elif shorter and isinstance(term, App) and term.args and self.random.random() < 0.4:
            term = self.random.choice(term.args)
        else:
            known = frozenset((*self.constants, *(other for other, *_ in choices[:k])))
            name, term, side = self._option(name, known)
        return [*choices[:k], (name, term, side), *choices[k + 1 :]]

    def _climb(self, choices: list[_Choice]) -> Iterator[list[_Choice] | None]:
        """Change one choice at a time: until all samples are solved, and then towards simpler terms."""
        misses, idle = self._misses(choices, math.inf), 0
        while idle < (_PATIENCE if misses else 3 * _PATIENCE) * len(choices):
            idle += 1
            self.budget.work += 80
            other = self._changed(choices, shorter=not misses)
            worth_a_try = misses or self._weight(other) < self._weight(choices)
            if worth_a_try and (fewer := self._misses(other, misses)) <= misses:
                idle = 0 if fewer < misses or not misses else idle
                choices, misses = other, fewer
            yield None
        yield None if misses else choices

    def solutions(self) -> Iterator[dict[str, Term] | None]:
        """A proof costs far more than a solution, so only the simplest of each batch is offered.

        None marks a place to pause.
        """
        waiting, offered = list[list[_Choice]](), list[dict[str, Term]]()
        due: float = _BATCH * len(self.names)
        while self.near:
            before, choices = self.budget.work, self._draw()
            for found in self._climb(choices) if choices is not None else ():
                waiting += [] if found is None else [found]
                due -= self.budget.work - before
                yield None
                before = self.budget.work
            self.budget.work += 20
            waiting = sorted((x for x in waiting if self._terms(x) not in offered), key=self._weight)
            if waiting and due <= (
                0 if self._weight(waiting[0]) < _ROUNDING else -3 * _BATCH * len(self.names)
            ):
                offered.append(self._terms(waiting[0]))
                due = 3 * _BATCH * len(self.names)
                yield offered[-1]
            yield None
            if not self.names:
                return
