"""The audit's checks of Section 4: Theorems 4 to 6."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from symlearn.learning import pexact as px
from symlearn.learning.oracles import EquivalenceOracle
from symlearn.learning.pexact.boolean import FALSE, Dnf
from symlearn.learning.pexact.spaces import Concept, induced
from symlearn.papers.pexact.models import DELTAS, Checks, monotone_functions, skewed


def blum_is_pac() -> Checks:
    epsilon = delta = Fraction(1, 10)
    for seed in range(0, 64, 4):
        concept, learner = px.BlumConcept(6, seed), px.Earliest(6)
        space = skewed([concept.point(i) for i in range(64)], Random(seed))
        # The learner fails exactly if it draws no positive example that leaves a small error.
        good = {x for x in concept.positives if px.error(learner.ask(x), concept, space) < epsilon}
        missed = (1 - space.mass(good.__contains__)) ** learner.sample_size(epsilon, delta)
        failure = missed if space.mass(concept) >= epsilon else 0
        yield failure <= delta, f"seed {seed} fails with probability {float(failure):.3f}"


def reduction_keeps_confidence() -> Checks:
    def learner_for(delta: Fraction) -> Callable[..., Concept]:
        def learner(oracle: EquivalenceOracle[Concept, Any], rng: Random) -> Concept:
            """Figure 2, except that with probability delta it does not try."""
            gives_up = rng.randrange(delta.denominator) < delta.numerator
            return FALSE if gives_up else px.run(px.MonotoneDnf(), oracle).hypothesis

        return learner

    for target, delta in product(monotone_functions(2), DELTAS[:4]):
        learner, stairs = px.exact_from_pexact(learner_for, px.ByWeight(2), delta)
        drawn, ordered = (
            px.analyse(learner, target, space).failure().value for space in (stairs, _First(stairs))
        )
        yield drawn <= delta / 2 and ordered <= delta, f"'{target}', delta = {delta}: {drawn} and {ordered}"


class _First:
    """The ordered oracle, as a distribution with all its mass on the least counterexample."""

    def __init__(self, stairs: px.StairStep[Any]) -> None:
        self.order = stairs.order

    def induced(self, target: Concept, hypothesis: Concept) -> Any:
        first = self.order.first(target, hypothesis)
        return None if first is None else induced(px.Distribution([first]), target, hypothesis)


def blum_by_halving() -> Checks:
    concepts = [px.BlumConcept(5, seed) for seed in range(32)]
    halving = px.Halving(concept.positives for concept in concepts)
    for concept in concepts:
        done = px.run(halving, px.OrderedOracle(concept, px.Descending(concept.n)))
        yield done.queries <= 6, f"seed {concept.seed} takes {done.queries} queries"


def low_degree_error() -> Checks:
    points = px.cube(3)
    for table, degree in product(product((False, True), repeat=8), range(4)):
        target = dict(zip(points, table, strict=True))
        found = px.low_degree(target.items(), 3, degree)
        error, tail = px.error(found, target.get, px.Product(3)), 1 - sum(w * w for _, w in found.weights)
        yield error <= tail, f"the truth table {table} at degree {degree}: error {error}, tail {tail}"


def approximation_is_cheaper() -> Checks:
    for text, n in (("x1 and x2", 2), ("x1..x3", 3), ("x1 and x2 or x3", 3)):
        exact, rough = (px.least_parities(Dnf.parse(text), n, error=e) for e in (0, Fraction(1, 4)))
        yield rough.upper < exact.lower, f"'{text}': {rough.upper} parities against {exact.lower}"


def lightest_are_terms() -> Checks:
    rng, points = Random(6), px.cube(4)
    for target in monotone_functions(4):
        for order in (px.ByWeight(4), sorted(rng.sample(points, 16), key=sum)):
            done = px.run(px.MonotoneDnf(), px.OrderedOracle(target, order))
            yield done.hypothesis == target and done.queries == len(target.terms) + 1, f"'{target}'"


def figure_2_confidence() -> Checks:
    for delta in (Fraction(1, 2), Fraction(1, 100)):
        stairs = px.StairStep(px.ByWeight(4), delta)
        for target in monotone_functions(4):
            found = px.imitation(px.MonotoneDnf(), target, stairs)
            follows = found.strays is not None and found.strays <= delta
            yield follows and found.run.hypothesis == target, f"'{target}', delta = {delta}"


def one_distribution_gives_minimal() -> Checks:
    target = Dnf.parse("x1")
    found = px.analyse(px.MonotoneDnf(), target, px.StairStep(px.ByWeight(2), "1/2"))
    failure = sum(end.probability for end in found.endings if end.hypothesis != target)
    detail = f"under the stairs for 1/2, the output for '{target}' is not minimal with probability {failure}"
    yield failure <= Fraction(1, 100), f"{detail}, which is above delta = 1/100"


def one_distribution_suffices() -> Checks:
    # Dropping redundant terms changes no reply, and leaves at most 168 states.
    stairs, learner = px.StairStep(px.ByWeight(4), "1/2"), px.MonotoneDnf(absorb=True)
    for target in monotone_functions(4):
        found = px.analyse(learner, target, stairs)
        for delta in (Fraction(1, 2), Fraction(1, 100)):
            failure = found.failure(learner.bound(len(target.terms), delta))
            yield found.failure().value == 0 and failure.at_most(delta), f"'{target}', delta = {delta}"
