"""Experiments on the models: Definition 1, Example 1 and Theorem 1."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import permutations, product
from math import ceil, floor, prod
from random import Random

from symlearn.learning import pexact as px
from symlearn.learning.machines import Concept
from symlearn.learning.oracles import EquivalenceOracle, Examples
from symlearn.learning.pexact.boolean import FALSE, TRUE, Bits, Dnf, monomial
from symlearn.learning.pexact.optimal import OptimalQueries
from symlearn.learning.pexact.spaces import induced
from symlearn.papers.experiments import Checks, Twin, experiment, rarely_above
from symlearn.papers.pexact.instances import DELTAS, conjunctions, monotone_functions, skewed

_TENTH = Fraction(1, 10)


@experiment(
    "Introduction",
    "Despite the remark, an infinite class can be exactly learnable: singletons take two queries.",
    on="powers of 7",
    twin=Twin("the first query is a singleton too", first=frozenset([2**299])),
)
def singletons(first: frozenset[int] = frozenset()) -> Checks:
    def learner(oracle: EquivalenceOracle[Concept, int]) -> Concept:
        oracle(guess := px.Subset(frozenset([oracle(px.Subset(first))])))
        return guess

    for power in range(100):
        target = px.Subset(frozenset([7**power]))
        done = px.run(learner, px.OrderedOracle(target, px.Descending(300)))
        yield done.hypothesis == target, f"the singleton {target}"


@experiment(
    "Definition 1",
    "A wrong hypothesis has an induced distribution of counterexamples.",
    twin=Twin("every point has some mass", weights=("1/2", "1/2")),
    expect="refuted",
)
def induced_is_defined(weights: tuple[str, ...] = ("1", "0")) -> Checks:
    defined = induced(px.Distribution(px.cube(1), weights), Dnf.parse("x1"), FALSE) is not None
    yield defined, "with all mass on x1 = 0, 'false' differs from 'x1' on a set of mass 0"


@experiment(
    "Definition 1",
    'An oracle that answers "yes" then has a reply to every hypothesis, and accepts only right ones.',
    on="all pairs of monotone functions of 3 variables, under weights of which some are 0",
    twin=Twin("the oracle ignores the weights", uniform=True),
)
def yes_without_mistakes(uniform: bool = False) -> Checks:
    rng = Random(0)
    for target, hypothesis in permutations(monotone_functions(3), 2):
        space = skewed(px.cube(3), rng)
        reply = px.PExactOracle(target, px.Product(3) if uniform else space, rng)(hypothesis)
        right = all(target(x) == hypothesis(x) for x, _ in space)
        yield (reply is None) == right, f"'{hypothesis}' against '{target}' gets the reply {reply}"


@experiment(
    "Definition 1",
    "The oracle's weights, found by counting, are those of the induced distribution.",
    on="all pairs of monotone functions of 3 variables, under a product distribution",
    twin=Twin("the count takes the biases in reverse", step=-1),
)
def counting_is_exact(step: int = 1) -> Checks:
    biases, points = [Fraction(1, 3), Fraction(1, 2), Fraction(6, 7)], px.cube(3)
    weight = {x: prod(p if bit else 1 - p for p, bit in zip(biases, x, strict=True)) for x in points}
    for target, hypothesis in permutations(monotone_functions(3), 2):
        found = induced(px.Product(3, biases[::step]), target, hypothesis)
        counted = {x: found.mass * k / found.total for x, k in found.weights()} if found else {}
        listed = {x: weight[x] for x in points if target(x) != hypothesis(x)}
        yield counted == listed, f"'{target}' against '{hypothesis}'"


def _cross_off(rounded_up: bool) -> Checks:
    for spare in range(1, 8):
        found = px.analyse(px.CrossOff(), Dnf.parse("x1"), px.Product(spare + 1))
        for delta in DELTAS[1:]:
            ratio = spare / delta
            count = (ceil(ratio) - 1).bit_length() if rounded_up else floor(ratio).bit_length() - 1
            failure = found.failure(queries=count + 1).value
            yield failure <= delta, f"l = {spare}, delta = {delta}: {count} fail with probability {failure}"


@experiment(
    "Example 1",
    "ceil(log2(l/delta)) counterexamples suffice with probability 1 - delta.",
    on="the exact failure probability, for l from 1 to 7 and four values of delta",
    twin=Twin("the number is rounded down", rounded_up=False),
)
def cross_off_bound(rounded_up: bool = True) -> Checks:
    return _cross_off(rounded_up)


@experiment(
    "Example 1",
    "So does that number rounded down.",
    twin=Twin("it is rounded up", rounded_up=True),
    expect="refuted",
)
def cross_off_bound_rounded_down(rounded_up: bool = False) -> Checks:
    return _cross_off(rounded_up)


@experiment(
    "Example 1",
    "The point 1^n is a counterexample to a hypothesis that lacks a relevant variable.",
    twin=Twin("the reply is 0^n", reply=(0, 0)),
    expect="refuted",
)
def all_ones_refutes(reply: Bits = (1, 1)) -> Checks:
    for target in conjunctions(2)[1:]:
        yield target(reply) != TRUE(reply), f"'{target}' and 'true' agree at {reply}"


def _optimum(targets: list[Dnf], n: int, proper: bool = False) -> OptimalQueries:
    return px.optimal_queries([[target(x) for x in px.cube(n)] for target in targets], proper=proper)


@experiment(
    "Example 1",
    "An adversary can force any learner to l queries.",
    twin=Twin("the learner is proper", proper=True),
    expect="refuted",
)
def every_learner_needs_l(proper: bool = False) -> Checks:
    for n in range(2, 6):
        for spare in range(1, n):
            best = _optimum([monomial(t) for t in range(2**n) if t.bit_count() == n - spare], n, proper).upper
            yield best >= spare, f'n = {n}, l = {spare}: {best} queries suffice, the final "yes" included'


@experiment(
    "Example 1",
    "The repaired adversary refutes any l monotone conjunctions if l < n; any learner can get n replies.",
    on="every sequence of queries, and minimax, up to 4 variables",
    twin=Twin("it always replies 1^n", reply=lambda point: (1,) * len(point)),
)
def repaired_adversary(reply: Callable[[Bits], Bits] = tuple) -> Checks:
    for n in range(1, 5):
        yield _optimum(conjunctions(n), n).lower == n + 1, f"the optimum for conjunctions of {n} variables"
        for spare in range(1, n):
            for asked in product([FALSE, *conjunctions(n)], repeat=spare):
                adversary = px.ConjunctionAdversary(n, spare)
                replies, target = list(map(adversary, asked)), adversary.target
                pairs = zip(asked, replies, strict=True)
                refuted = all(x and h(reply(x)) != target(reply(x)) for h, x in pairs)
                yield refuted, f"n = {n}, l = {spare}: the queries {asked}"


@experiment(
    "Theorem 1",
    "An exact learner keeps its bound under the PExact oracle, with no error: so also PAExact.",
    on="exact analysis of two learners on all their targets of 3 variables, under skewed weights",
    twin=Twin("it has one query fewer", fewer=1),
)
def exact_is_pexact(fewer: int = 0) -> Checks:
    rng = Random(1)
    for learner, targets in ((px.CrossOff(), conjunctions(3)), (px.MonotoneDnf(), monotone_functions(3))):
        for target in targets:
            most = px.worst_case(learner, target, px.cube(3)).lower
            failure = px.analyse(learner, target, skewed(px.cube(3), rng)).failure(most - fewer).value
            yield failure == 0, f"'{target}' fails with probability {failure}"


@experiment(
    "Theorem 1",
    "Rejection sampling gives a PAC learner.",
    on="seeded runs at epsilon = delta = 1/10, of which at most a tenth may fail",
    twin=Twin('the simulation says "yes" as if epsilon were 9/10', epsilon=Fraction(9, 10)),
)
def pac_by_rejection(epsilon: Fraction = _TENTH) -> Checks:
    target, space = Dnf.parse("x1 and x2"), px.Product(12, "19/20")
    oracles = (px.SampledOracle(Examples(target, space, Random(k)), epsilon, _TENTH) for k in range(50))
    errors = [px.error(px.run(px.CrossOff(), oracle).hypothesis, target, space) for oracle in oracles]
    return rarely_above(errors, _TENTH, _TENTH)


@experiment(
    "Theorem 1",
    "That simulation of a PAExact learner reaches every epsilon.",
    twin=Twin("epsilon is 1/100", epsilon="1/100"),
    expect="refuted",
)
def rejection_reaches_any_epsilon(epsilon: str = "1e-7") -> Checks:
    # A simulated "yes" only stops the learner sooner, with a larger error.
    space = px.Distribution([(1, 1, 1), (1, 1, 0), (1, 0, 0)], ["0.998999", "0.001", "0.000001"])
    found = px.analyse(px.parallel_conjunctions(3, _TENTH), Dnf.parse("x1"), space)
    failure = found.failure(error=epsilon).value
    setting = "Figure 3 at n = 3, delta = 1/10"
    yield failure <= _TENTH, f"{setting} misses epsilon = {epsilon} with probability {float(failure):.3f}"


@experiment(
    "Theorem 1",
    "Boosting takes a learner below its own error.",
    on="seeded runs at epsilon = 1/50, delta = 1/10, of which at most a tenth may fail",
    twin=Twin("the learner is not boosted", boosted=False),
)
def pac_by_boosting(boosted: bool = True) -> Checks:
    target, space, epsilon = Dnf.parse("x1"), px.Product(6, "19/20"), Fraction(1, 50)
    weak = replace(px.parallel_conjunctions(6, "1/2"), stages=1, batch=12)

    def learned(rng: Random) -> Concept:
        if boosted:
            return px.boosted_pac(weak, Examples(target, space, rng), epsilon, _TENTH, rng)
        return px.run(weak, px.PExactOracle(target, space, rng)).hypothesis

    return rarely_above([px.error(learned(Random(k)), target, space) for k in range(10)], epsilon, _TENTH)
