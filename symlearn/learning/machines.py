"""The one framework of exact learners: state machines, which can be run, replayed and analysed.

A learner may also be written as a function of the oracle, or as an immutable object with a hypothesis.
`as_machine` turns either into a machine.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, NoReturn, Protocol, cast, runtime_checkable

from symlearn.kernel.errors import InputError, Outcome, Undecided, excerpt
from symlearn.learning.distributions import Distribution
from symlearn.learning.oracles import EquivalenceOracle, LyingOracle, OutsideClass

MAX_QUERIES = 1_000_000  # of a run, by default
MAX_TOSSES = 100_000  # ways for a function's coins to fall between two queries

Concept = Callable[[Any], object]  # a target or a hypothesis


@dataclass(frozen=True)
class Stop:
    """End with this hypothesis, without asking about it."""

    hypothesis: Concept


@dataclass(frozen=True)
class Chance:
    """The next state is random: each of these, with its probability."""

    states: Mapping[Any, Fraction | int | str]

    @cached_property
    def distribution(self) -> Distribution[Any]:
        return Distribution(self.states, self.states.values())


@runtime_checkable
class Machine(Protocol):
    """A learner whose future depends on its state alone. A "yes" ends the run with the hypothesis asked."""

    def start(self) -> Hashable | Chance: ...

    def ask(self, state: Any, /) -> Concept | Stop: ...

    def update(self, state: Any, point: Any, /) -> Hashable | Chance:
        """The state after this counterexample to `ask(state)`."""


@runtime_checkable
class Immutable(Protocol):
    """A deterministic learner that is its own state, and that knows how many queries it may need."""

    @property
    def hypothesis(self) -> Concept: ...

    @property
    def limit(self) -> int:
        """q: the most queries that a whole run needs on a target of the class, the last "yes" included."""

    def update(self, point: Any, label: bool) -> Immutable | None:
        """The learner after a counterexample, or None if it is stuck."""


# A function takes the oracle, and a parameter named `rng` if it is randomised, and returns a hypothesis.
Learner = Machine | Immutable | Callable[..., Concept]


@dataclass(frozen=True)
class Run(Outcome):
    hypothesis: Concept
    transcript: tuple[tuple[Concept, Any], ...]  # each query with its reply, None for "yes"

    @property
    def queries(self) -> int:
        return len(self.transcript)


def run(
    learner: Learner,
    oracle: EquivalenceOracle[Concept, Any],
    rng: Random | None = None,
    *,
    max_queries: int = MAX_QUERIES,
) -> Run:
    """Run a learner to its end. Only a randomised one needs `rng`.

    >>> from symlearn.learning.pexact import ByWeight, CrossOff, Dnf, OrderedOracle
    >>> done = run(CrossOff(), OrderedOracle(Dnf.parse("x2"), ByWeight(3)))
    >>> done.hypothesis, done.queries
    (Dnf.parse('x2'), 2)
    """
    transcript: list[tuple[Concept, Any]] = []

    def recorded(hypothesis: Concept) -> Any:
        if len(transcript) >= max_queries:
            raise Undecided(f"the learner passed the limit of {max_queries:,} queries")
        transcript.append((_hypothesis(hypothesis), point := oracle(hypothesis)))
        return point

    if isinstance(machine := as_machine(learner), Scripted) and callable(learner):  # it need not be replayed
        output = learner(recorded, **({"rng": _required(rng)} if _randomised(learner) else {}))
        return Run(_hypothesis(output), tuple(transcript))
    state = machine.start()
    while True:
        state = state.distribution.draw(_required(rng)) if isinstance(state, Chance) else state
        move = machine.ask(state)
        if isinstance(move, Stop) or (point := recorded(move)) is None:
            return Run(move.hypothesis if isinstance(move, Stop) else move, tuple(transcript))
        state = machine.update(state, point)


def replay(
    machine: Machine, state: Hashable, examples: Sequence[tuple[object, bool]], max_queries: int = MAX_QUERIES
) -> Hashable:
    """The state in which the machine fits the examples, if it always gets the earliest that it has wrong.

    More examples at the end of the list only extend this run. Claim 5 of the composition paper and
    Theorem 3 of the other both rest on that.
    """
    met = set[Hashable]()
    while len(met) < max_queries:
        if isinstance(state, Chance):
            raise InputError("only deterministic learners can be replayed, and this one is randomised")
        if state in met:
            raise InputError("the learner goes round in a circle on the counterexamples that it has had")
        met.add(state)
        if isinstance(move := machine.ask(state), Stop):
            return state
        if (wrong := next((x for x, label in examples if bool(move(x)) != label), None)) is None:
            return state
        state = machine.update(state, wrong)
    raise Undecided(f"the learner asked {max_queries:,} queries in a row that it could answer itself")


def _required(rng: Random | None) -> Random:
    if rng is None:
        raise InputError("the learner is randomised, so it needs a generator, such as rng=Random(0)")
    return rng


def _hypothesis(found: object) -> Concept:
    if not callable(found):
        raise InputError(f"a hypothesis must be a function of a point, not {excerpt(repr(found))}")
    return found


def _randomised(function: object) -> bool:
    if isinstance(function, type) or not callable(function):
        raise InputError("a learner is a function of the oracle, or an instance with start, ask and update")
    return "rng" in inspect.signature(function).parameters


@dataclass(frozen=True, eq=False)
class _History:
    """What a function has been told since `before`, and what it then does."""

    before: _History | None
    events: tuple[object, ...]  # a reply with the hypothesis's value there, then the outcomes of any coins
    move: Concept | Stop


class _Pause(BaseException):
    """Unwinds a function that has reached the end of its script, past its own `except Exception`."""

    def __init__(self, need: Concept | int) -> None:
        self.need = need  # a reply to this hypothesis, or a coin with so many sides


class _Script(Random):
    """Both the oracle and the coins of one replay."""

    def __init__(self) -> None:
        self.left: list[object] = []  # last first

    def __call__(self, hypothesis: Concept) -> Any:
        if not self.left:
            raise _Pause(_hypothesis(hypothesis))
        match self.left.pop():
            case (point, said) if point is None or bool(hypothesis(point)) == said:
                return point
        return _not_repeatable()

    def _randbelow(self, sides: int) -> int:  # what randrange, choice, shuffle and sample come down to
        if not self.left:
            raise _Pause(sides)
        side = self.left.pop()
        return side if isinstance(side, int) and side < sides else _not_repeatable()

    def getrandbits(self, k: int, /) -> int:
        return self._randbelow(2**k)

    def random(self) -> NoReturn:
        raise InputError("exact analysis needs whole-number coins: use rng.randrange or rng.choice")


def _not_repeatable() -> NoReturn:
    raise InputError("given the same replies, the learner acted differently; draw all its coins from `rng`")


class Scripted:
    """A function as a machine. Its state is all that it has been told, so no two states merge.

    Unlike other machines it is also told a "yes", as the point None.
    """

    def __init__(self, function: Callable[..., Concept]) -> None:
        self._function, self._randomised = function, _randomised(function)

    def start(self) -> _History | Chance:
        return self._advance(None, ())

    def ask(self, state: _History) -> Concept | Stop:
        return state.move

    def update(self, state: _History, point: object) -> _History | Chance:
        said = point is not None and not isinstance(state.move, Stop) and bool(state.move(point))
        return self._advance(state, ((point, said),))

    def _advance(self, before: _History | None, reply: tuple[object, ...]) -> _History | Chance:
        past, state = list[object](), before
        while state is not None:
            past += reversed(state.events)
            state = state.before
        found: dict[_History, Fraction] = {}
        waiting, ways = [(reply, Fraction(1))], 1
        while waiting:
            events, chance = waiting.pop()
            move = self._replay([*reversed(events), *past])
            if not isinstance(move, int):
                found[_History(before, events, move)] = chance
            elif (ways := ways + move) > MAX_TOSSES or len(events) > 1000:
                raise Undecided(f"between two queries the coins can fall in more than {MAX_TOSSES:,} ways")
            else:
                waiting += [((*events, side), chance / move) for side in range(move)]
        return Chance(found) if len(found) > 1 else next(iter(found))

    def _replay(self, events: list[object]) -> Concept | Stop | int:
        script = _Script()
        script.left = events
        try:
            output = self._function(script, **({"rng": script} if self._randomised else {}))
        except _Pause as pause:
            return pause.need
        return _not_repeatable() if script.left else Stop(_hypothesis(output))


@dataclass(frozen=True, eq=False)
class Progress:
    """An immutable learner that has had so many counterexamples."""

    learner: Immutable
    counterexamples: int


@dataclass(frozen=True)
class Limited:
    """An immutable learner as a machine. It raises OutsideClass when it is stuck or reaches its limit."""

    first: Immutable

    def start(self) -> Progress:
        return Progress(self.first, 0)

    def ask(self, state: Progress) -> Concept:
        return state.learner.hypothesis

    def update(self, state: Progress, point: object) -> Progress:
        following = state.learner.update(point, not state.learner.hypothesis(point))
        if following is None or state.counterexamples + 1 >= self.first.limit:
            raise OutsideClass(
                "the target is outside the class, or the oracle lies: the learner has no hypothesis left "
                f"after {state.counterexamples + 1} counterexamples"
            )
        return Progress(following, state.counterexamples + 1)


def as_machine(learner: Learner) -> Machine:
    if not isinstance(learner, type):
        if isinstance(learner, Machine):
            return learner
        if isinstance(learner, Immutable):
            return Limited(learner)
    return Scripted(cast(Callable[..., Concept], learner))


def counterexample(point: object) -> object:
    """For a hypothesis that has just been refuted."""
    if point is None:
        raise LyingOracle('the oracle gave both a counterexample and a "yes" to one hypothesis')
    return point
