"""Learners that work in stages, each on a batch of counterexamples to the hypothesis before (Section 5)."""

from __future__ import annotations

import time
from collections.abc import Hashable
from concurrent.futures import Executor
from dataclasses import dataclass
from fractions import Fraction
from functools import partial, reduce
from math import inf
from typing import Any, NamedTuple, Protocol

from symlearn.kernel.errors import InputError, Outcome
from symlearn.kernel.evaluation.evaluate import holds, value
from symlearn.kernel.language.parser import parse_formula, parse_term
from symlearn.learning.distributions import proportion
from symlearn.learning.machines import Concept, Stop, counterexample
from symlearn.learning.oracles import EquivalenceOracle
from symlearn.learning.parameters import Number, ceiling, check_count
from symlearn.learning.pexact.oracles import SHARES, PExactOracle
from symlearn.runtime.executors import results

MAX_BATCH = 1_000_000


class Fitter(Protocol):
    """How a batch becomes a hypothesis. `merge` is associative, so it runs as a tree."""

    def summarise(self, hypothesis: Any, point: Any, /) -> Hashable: ...

    def merge(self, left: Any, right: Any, /) -> Hashable: ...

    def improve(self, hypothesis: Any, summary: Any, /) -> Concept: ...


class _State(NamedTuple):
    hypothesis: Concept
    stage: int
    asked: int  # about this hypothesis
    summary: Hashable | None


@dataclass(frozen=True)
class Staged:
    """Each stage asks one query to see whether it is done, and then `batch` more at once.

    As a machine it asks them in turn, for `run` and `analyse`; `run_parallel` asks them together.
    """

    first: Concept
    fitter: Fitter
    stages: int
    batch: int
    width: int  # processors for each example
    error_bound: str  # in the claim language; the error is at most this with probability 1 - delta

    def __post_init__(self) -> None:
        check_count(self.stages, "the number of stages", 1)
        check_count(self.batch, "the size of a batch", 1, MAX_BATCH)

    @property
    def processors(self) -> int:
        return self.batch * self.width

    @property
    def bound(self) -> int:
        """The most queries that it can ask."""
        return self.stages * (self.batch + 1) + 1

    def accurate(self, error: Fraction) -> bool:
        """Whether the error is within `error_bound`."""
        return holds(parse_formula(f"error <= {self.error_bound}"), {"error": error})

    @property
    def approximate_error_bound(self) -> float:
        return float(value(parse_term(self.error_bound), {}))

    def start(self) -> _State:
        return _State(self.first, 0, 0, None)

    def ask(self, state: _State) -> Concept | Stop:
        return Stop(state.hypothesis) if state.stage == self.stages and state.asked else state.hypothesis

    def update(self, state: _State, point: object) -> _State:
        hypothesis, stage, asked, summary = state
        if asked:
            new = self.fitter.summarise(hypothesis, point)
            summary = new if asked == 1 else self.fitter.merge(summary, new)
        if asked < self.batch:
            return _State(hypothesis, stage, asked + 1, summary)
        return _State(self.fitter.improve(hypothesis, summary), stage + 1, 0, None)


@dataclass(frozen=True)
class ParallelRun(Outcome):
    hypotheses: tuple[Concept, ...]  # the first, and the one after each stage
    confirmed: bool  # whether the oracle said "yes" to the last
    queries: int  # of all processors together
    rounds: int  # of simultaneous queries
    depth: int  # the rounds, and the levels of the trees that merged the batches
    processors: int

    @property
    def hypothesis(self) -> Concept:
        return self.hypotheses[-1]


def run_parallel(
    learner: Staged,
    oracle: EquivalenceOracle[Concept, Any],
    executor: Executor | None = None,
    *,
    timeout: float = inf,
) -> ParallelRun:
    """Run the batches on the executor. A `PExactOracle` draws there too; others are asked here, in turn.

    Past the timeout, in seconds, it raises Undecided.

    >>> from random import Random
    >>> from symlearn.learning.pexact import Dnf, Product, parallel_conjunctions
    >>> oracle = PExactOracle(Dnf.parse("x2 and x7"), Product(20), Random(0))
    >>> done = run_parallel(parallel_conjunctions(20, "1/10"), oracle)
    >>> done.hypothesis, done.rounds, done.processors
    (Dnf.parse('x2 and x7'), 3, 1040)
    """
    deadline = time.monotonic() + timeout
    hypotheses, fitter, size = [learner.first], learner.fitter, learner.batch
    while not (confirmed := oracle(last := hypotheses[-1]) is None) and len(hypotheses) <= learner.stages:
        if isinstance(oracle, PExactOracle):
            points = oracle.batch(last, size, executor, deadline=deadline)
        else:
            points = [counterexample(oracle(last)) for _ in range(size)]
        step = -(-size // SHARES)
        tasks = [partial(_summary, fitter, last, points[i : i + step]) for i in range(0, size, step)]
        hypotheses.append(fitter.improve(last, _tree(fitter, list(results(tasks, executor, deadline)))))
    stages = len(hypotheses) - 1
    rounds, levels = 2 * stages + 1, stages * (size - 1).bit_length()
    queries = stages * (size + 1) + 1
    return ParallelRun(tuple(hypotheses), confirmed, queries, rounds, rounds + levels, learner.processors)


def _summary(fitter: Fitter, hypothesis: Concept, points: list[object]) -> Hashable:
    return _tree(fitter, [fitter.summarise(hypothesis, point) for point in points])


def _tree(fitter: Fitter, level: list[Hashable]) -> Hashable:
    while len(level) > 1:
        level = [reduce(fitter.merge, level[i : i + 2]) for i in range(0, len(level), 2)]
    return level[0]


def occam_plan(n: int, log_size: str, delta: Number) -> tuple[int, int]:
    """The stages K = ceil(ln n), and the batch that divides the error by ln n with chance 1 - delta/K.

    `log_size` is the natural logarithm of the number of hypotheses, as a formula.

    >>> occam_plan(20, "20*ln(2)", "1/10")
    (3, 52)
    """
    check_count(n, "n", 0)
    if n < 3:
        raise InputError(f"n must be at least 3, not {n}: below that, 1/ln(n) is no bound on an error")
    stages = ceiling("ln(n)", n=n)
    return stages, ceiling(f"ln(n)*({log_size} + ln(x))", n=n, x=stages / proportion(delta, "delta"))
