"""Experiments on stair-step distributions: Lemma 2, and its uses in Theorems 3 and 4."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, product
from random import Random

from symlearn.learning import pexact as px
from symlearn.learning.machines import Concept, Learner
from symlearn.learning.oracles import EquivalenceOracle
from symlearn.learning.pexact.spaces import Space
from symlearn.papers.experiments import Checks, Twin, experiment
from symlearn.papers.pexact.instances import DELTAS, monotone_functions

_HALFSPACES = monotone_functions(3)  # on three variables, each is a threshold function
_SHALLOW = Twin("the stairs are built for delta = 9/10", built_for=Fraction(9, 10))


@experiment(
    "Lemma 2",
    "The weights sum to 1, and the worst query strays with probability exactly delta/N.",
    on="N from 2 to 8 and five values of delta, each over every set of mistakes",
    twin=_SHALLOW,
)
def stairs_one_query(built_for: Fraction | None = None) -> Checks:
    for size, delta in product(range(2, 9), DELTAS):
        weights = px.StairStep(range(size), built_for or delta).weights
        mistakes = (wrong for k in range(size) for wrong in combinations(range(size), k + 1))
        worst = max(1 - weights[wrong[0]] / sum(weights[x] for x in wrong) for wrong in mistakes)
        exact = sum(weights.values()) == 1 and worst == delta / size
        yield exact, f"N = {size}, delta = {delta}: the worst query strays with probability {worst}"


@experiment(
    "Lemma 2",
    "A run of at most N counterexamples strays with probability at most delta, even if it adapts.",
    on="the exact probability for the wrapped perceptron on 3 variables",
    twin=_SHALLOW,
)
def stairs_whole_run(built_for: Fraction | None = None) -> Checks:
    for target, delta in product(_HALFSPACES, DELTAS):
        learner = px.Remembering(px.Perceptron(3))  # it adapts, and may ask N queries
        strays = px.imitation(learner, target, px.StairStep(px.cube(3), built_for or delta)).strays
        yield strays is not None and strays <= delta, f"'{target}', delta = {delta}: {strays}"


@experiment(
    "Theorem 3",
    "The wrapper gets no counterexample twice, and the inner learner sees an ordered oracle.",
    on="seeded runs of the perceptron on the monotone functions of 3 variables",
    twin=Twin("there is no wrapper", wrap=lambda learner: learner),
)
def wrapper_is_ordered(wrap: Callable[[Learner], Learner] = px.Remembering) -> Checks:
    rng, points = Random(3), px.cube(3)
    for target in _HALFSPACES * 5:
        outer = px.run(wrap(px.Perceptron(3)), px.PExactOracle(target, px.Product(3), rng))
        arrivals = [x for _, x in outer.transcript[:-1]]
        inner = px.run(px.Perceptron(3), px.OrderedOracle(target, dict.fromkeys(arrivals + points)))
        firsts = list(dict.fromkeys(x for _, x in inner.transcript[:-1]))
        yield firsts == arrivals and inner.hypothesis == outer.hypothesis, f"'{target}', replies {arrivals}"


def _strays(queries: int, space: Space) -> Fraction:
    """The chance that some reply is not the least, if a query that is wrong on 0 and 1 is repeated."""
    nothing, both = px.Subset.of(0), px.Subset.of(0b11)

    def learner(oracle: EquivalenceOracle[Concept, int]) -> Concept:
        return both if all(oracle(nothing) == 0 for _ in range(queries)) else nothing

    return px.analyse(learner, both, space).failure().value


def _repeats(deltas: tuple[Fraction, ...], repaired: bool) -> Checks:
    for queries, delta in product(range(1, 7), deltas):
        strays = _strays(queries, px.StairStep(range(2), delta, queries if repaired else 0))
        yield strays <= delta, f"N = 2, delta = {delta}: {queries} queries stray with probability {strays}"


@experiment(
    "Theorem 3",
    "Lemma 2 covers the inner learner's whole run.",
    twin=Twin("the ratio is delta/max(N, M)", repaired=True),
    expect="refuted",
)
def stairs_cover_repeats(repaired: bool = False) -> Checks:
    return _repeats((Fraction(1, 4),), repaired)


@experiment(
    "Theorem 3",
    "With the ratio delta/max(N, M) it does.",
    on="the exact probability for N = 2, M up to 6 and five values of delta",
    twin=Twin("the ratio is delta/N", repaired=False),
)
def repaired_stairs_cover_repeats(repaired: bool = True) -> Checks:
    return _repeats(DELTAS, repaired)


@experiment(
    "Theorem 4",
    "A PExact learner for delta/2 fails against the ordered oracle with probability at most delta.",
    on="the worst such learner, which fails only on the ordered oracle's run",
    twin=Twin("the distribution is uniform", uniform=True),
)
def reduction_keeps_confidence(uniform: bool = False) -> Checks:
    for queries, delta in product(range(1, 5), DELTAS):
        _, stairs = px.exact_from_pexact(lambda _: px.CrossOff(), range(2), delta, queries)
        follows = 1 - _strays(queries, px.Distribution(range(2)) if uniform else stairs)
        failure = min(Fraction(1), delta / 2 / follows)
        yield failure <= delta, f"{queries} queries, delta = {delta}: it can fail with probability {failure}"
