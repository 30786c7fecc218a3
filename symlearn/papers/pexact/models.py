"""The audit's checks of Sections 1 to 3. Each yields, for one instance, whether it holds and what it is."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from math import prod
from random import Random
from typing import Any

from symlearn.learning import pexact as px
from symlearn.learning.oracles import EquivalenceOracle, Examples
from symlearn.learning.pexact.boolean import FALSE, Dnf, monomial
from symlearn.learning.pexact.optimal import OptimalQueries
from symlearn.learning.pexact.spaces import Concept, induced

Checks = Iterator[tuple[bool, str]]
DELTAS = tuple(map(Fraction, ("9/10", "1/2", "1/3", "1/10", "1/100")))


def conjunctions(n: int) -> list[Dnf]:
    return [monomial(ones) for ones in range(2**n)]


def monotone_functions(n: int) -> list[Dnf]:
    """Each as its minimal DNF, which is an antichain of terms.

    >>> [len(monotone_functions(n)) for n in range(1, 5)]
    [3, 6, 20, 168]
    """
    antichains: list[list[int]] = [[]]
    for ones in range(2**n):
        antichains += [[*chain, ones] for chain in antichains if all(old & ~ones for old in chain)]
    return [Dnf(frozenset((ones, 0) for ones in chain)) for chain in antichains]


def skewed(points: list[Any], rng: Random) -> px.Distribution[Any]:
    """Weights of very different sizes, some of them 0."""
    counts = [1, *(rng.choice((0, 1, 3, 20, 500)) for _ in points[1:])]
    rng.shuffle(counts)
    return px.Distribution(points, (Fraction(count, sum(counts)) for count in counts))


def singletons() -> Checks:
    def learner(oracle: EquivalenceOracle[Concept, int]) -> Concept:
        oracle(guess := px.Subset(frozenset([oracle(px.Subset.of(0))])))
        return guess

    for power in range(100):
        target = px.Subset(frozenset([7**power]))
        done = px.run(learner, px.OrderedOracle(target, px.Descending(300)))
        yield done.hypothesis == target and done.queries == 2, f"the singleton {target}"


def induced_is_defined() -> Checks:
    space, target, hypothesis = px.Distribution(px.cube(1), [1, 0]), Dnf.parse("x1"), FALSE
    defined = induced(space, target, hypothesis) is not None
    yield defined, f"with all mass on x1 = 0, '{hypothesis}' differs from '{target}' on a set of mass 0"


def counting_is_exact() -> Checks:
    biases, points = [Fraction(1, 3), Fraction(1, 2), Fraction(6, 7)], px.cube(3)
    weight = {x: prod(p if bit else 1 - p for p, bit in zip(biases, x, strict=True)) for x in points}
    for target, hypothesis in permutations(monotone_functions(3), 2):
        found = induced(px.Product(3, biases), target, hypothesis)
        counted = {x: found.mass * k / found.total for x, k in found.weights()} if found else {}
        listed = {x: weight[x] for x in points if target(x) != hypothesis(x)}
        yield counted == listed, f"'{target}' against '{hypothesis}'"


def cross_off_bound() -> Checks:
    for spare in range(1, 8):
        found = px.analyse(px.CrossOff(), Dnf.parse("x1"), px.Product(spare + 1))
        for delta in DELTAS:
            failure = found.failure(px.CrossOff.bound(spare, delta)).value
            yield failure <= delta, f"l = {spare}, delta = {delta}: it fails with probability {failure}"


def cross_off_bound_rounded_down() -> Checks:
    failure = px.analyse(px.CrossOff(), Dnf.parse("x1"), px.Product(2)).failure(queries=2).value
    detail = f"l = 1, delta = 1/3: floor(log2(3)) = 1 counterexample fails with probability {failure}"
    yield failure <= Fraction(1, 3), detail


def all_ones_refutes() -> Checks:
    for target, hypothesis in product(conjunctions(2), repeat=2):
        if target.width and not hypothesis.width:
            yield target((1, 1)) != hypothesis((1, 1)), f"'{target}' and '{hypothesis}' agree at 11"


def _optimum(targets: list[Dnf], n: int) -> OptimalQueries:
    return px.optimal_queries([[target(x) for x in px.cube(n)] for target in targets])


def every_learner_needs_l() -> Checks:
    for n in range(2, 6):
        for spare in range(1, n):
            best = _optimum([monomial(t) for t in range(2**n) if t.bit_count() == n - spare], n).upper
            yield best >= spare, f'n = {n}, l = {spare}: {best} queries suffice, the final "yes" included'


def repaired_adversary() -> Checks:
    for n in range(1, 5):
        yield (
            _optimum(conjunctions(n), n).lower == n + 1,
            f"the optimum for all conjunctions of {n} variables",
        )
        for spare in range(1, n):
            for asked in product([FALSE, *conjunctions(n)], repeat=spare):
                adversary = px.ConjunctionAdversary(n, spare)
                replies, target = list(map(adversary, asked)), adversary.target
                refuted = all(x and h(x) != target(x) for h, x in zip(asked, replies, strict=True))
                yield refuted, f"n = {n}, l = {spare}: the queries {asked}"


def exact_is_pexact() -> Checks:
    rng = Random(1)
    for learner, targets in ((px.CrossOff(), conjunctions(3)), (px.MonotoneDnf(), monotone_functions(3))):
        for target in targets:
            most = px.worst_case(learner, target, px.cube(3)).upper
            failure = px.analyse(learner, target, skewed(px.cube(3), rng)).failure(most).value
            yield most is not None and failure == 0, f"'{target}' fails with probability {failure}"


def _rarely_fails(
    attempt: Callable[[Random], Fraction], runs: int, epsilon: Fraction, delta: Fraction
) -> Checks:
    failures = 0
    for seed in range(runs):
        failures += attempt(Random(seed)) >= epsilon
        yield failures <= delta * runs, f"{failures} of {runs} runs have an error of {epsilon} or more"


def pac_by_rejection() -> Checks:
    target, space, small = Dnf.parse("x1 and x2"), px.Product(12, "19/20"), Fraction(1, 10)

    def attempt(rng: Random) -> Fraction:
        oracle = px.SampledOracle(Examples(target, space, rng), small, small)
        return px.error(px.run(px.CrossOff(), oracle).hypothesis, target, space)

    return _rarely_fails(attempt, 50, small, small)


def rejection_reaches_any_epsilon() -> Checks:
    # A simulated "yes" only stops the learner sooner, with a larger error.
    space = px.Distribution([(1, 1, 1), (1, 1, 0), (1, 0, 0)], ["0.998999", "0.001", "0.000001"])
    found = px.analyse(px.parallel_conjunctions(3, "1/10"), Dnf.parse("x1"), space)
    failure = found.failure(error="1e-7").value
    detail = f"Figure 3 at n = 3, delta = 1/10 misses epsilon = 1e-7 with probability {float(failure):.3f}"
    yield failure <= Fraction(1, 10), detail


def pac_by_boosting() -> Checks:
    target, space, epsilon = Dnf.parse("x1"), px.Product(6, "19/20"), Fraction(1, 50)
    weak = replace(px.parallel_conjunctions(6, "1/2"), stages=1, batch=12)

    def attempt(rng: Random) -> Fraction:
        return px.error(
            px.boosted_pac(weak, Examples(target, space, rng), epsilon, "1/10", rng), target, space
        )

    return _rarely_fails(attempt, 10, epsilon, Fraction(1, 10))


def _strays(stairs: px.StairStep[int], wrong: tuple[int, ...]) -> Fraction:
    weights = stairs.weights
    return 1 - weights[wrong[0]] / sum(weights[x] for x in wrong)


def stairs_one_query() -> Checks:
    for size, delta in product(range(2, 9), DELTAS):
        stairs = px.StairStep(range(size), delta)
        worst = max(_strays(stairs, wrong) for k in range(size) for wrong in combinations(range(size), k + 1))
        exact = sum(stairs.weights.values()) == 1 and worst == delta / size
        yield exact, f"N = {size}, delta = {delta}: the worst query strays with probability {worst}"


def _halfspaces() -> list[Dnf]:
    return monotone_functions(3)  # on three variables, each is a threshold function


def stairs_whole_run() -> Checks:
    for target, delta in product(_halfspaces(), DELTAS):
        learner = px.Remembering(px.Perceptron(3))  # it adapts, and may ask N queries
        strays = px.imitation(learner, target, px.StairStep(px.cube(3), delta)).strays
        yield strays is not None and strays <= delta, f"'{target}', delta = {delta}: {strays}"


def wrapper_is_ordered() -> Checks:
    rng, points = Random(3), px.cube(3)
    for target in _halfspaces() * 5:
        outer = px.run(px.Remembering(px.Perceptron(3)), px.PExactOracle(target, px.Product(3), rng))
        arrivals = [x for _, x in outer.transcript[:-1]]
        inner = px.run(px.Perceptron(3), px.OrderedOracle(target, dict.fromkeys(arrivals + points)))
        firsts = list(dict.fromkeys(x for _, x in inner.transcript[:-1]))
        yield firsts == arrivals and inner.hypothesis == outer.hypothesis, f"'{target}', replies {arrivals}"


def _repeating(queries: int, delta: Fraction, covered: int) -> tuple[bool, str]:
    def learner(oracle: EquivalenceOracle[Concept, int]) -> Concept:
        """Right exactly if it has seen the ordered oracle."""
        return px.Subset.of(0 if any([oracle(px.Subset.of(0)) for _ in range(queries)]) else 0b11)  # noqa: C419

    strays = px.analyse(learner, px.Subset.of(0b11), px.StairStep(range(2), delta, covered)).failure().value
    return strays <= delta, f"N = 2, delta = {delta}: {queries} queries stray with probability {strays}"


def stairs_cover_repeats() -> Checks:
    return (_repeating(queries, Fraction(1, 4), 0) for queries in range(1, 7))


def repaired_stairs_cover_repeats() -> Checks:
    return (_repeating(queries, delta, queries) for queries, delta in product(range(1, 7), DELTAS))
