"""The audit's checks of Section 5: Theorems 7 to 9."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Any

from symlearn.concepts.finite import FiniteClass
from symlearn.learning import pexact as px
from symlearn.learning.parameters import ceiling
from symlearn.learning.pexact.boolean import Dnf, bits, monomial
from symlearn.learning.pexact.generic import Sample
from symlearn.learning.pexact.spaces import Concept, Space
from symlearn.papers.pexact.models import Checks, skewed


def _confident(learner: px.Staged, target: Concept, space: Space, delta: str) -> tuple[bool, str]:
    failure = px.analyse(learner, target, space).failure(error=learner.accurate)
    return failure.at_most(
        delta
    ), f"'{target}', delta = {delta}: it fails with chance {float(failure.lower):.3g}"


def _one_zero_each(weights: list[str]) -> px.Distribution[Any]:
    """On 16 variables: all ones, and then points that each show one more variable to be irrelevant."""
    return px.Distribution((bits(2**16 - 1 ^ 1 << i >> 1, 16) for i in range(len(weights))), weights)


def figure_3_confidence() -> Checks:
    spaces = [_one_zero_each(w.split()) for w in ("1/4 1/4 1/4 1/4", "0.7 0.16 0.08 0.06")]
    for printed, delta in product((False, True), ("1/2", "1/100")):
        for space in spaces:
            yield _confident(
                px.parallel_conjunctions(16, delta, as_printed=printed), Dnf.parse("x16"), space, delta
            )
        for target in map(monomial, range(8)):
            learner = px.parallel_conjunctions(3, delta, as_printed=printed)
            yield _confident(learner, target, px.Product(3, "2/3"), delta)


def _one_stage(printed: bool) -> tuple[bool, str]:
    learner = replace(
        px.parallel_conjunctions(16, "1e-12", as_printed=printed), stages=1, error_bound="1/ln(16)"
    )
    found = px.analyse(learner, Dnf.parse("x16"), _one_zero_each(["0.639", "0.361"]))
    failure = found.failure(error=learner.accurate).value
    within = replace(learner, error_bound="1e-12/ln(16)").accurate(failure)
    return within, (
        f"n = 16, delta = 1e-12, m = {learner.batch}: an error of 0.361 > 1/ln(n) survives the stage "
        f"with probability {float(failure):.2g}, against delta/ln(n) = 3.6e-13"
    )


def printed_stage() -> Checks:
    yield _one_stage(printed=True)


def repaired_stage() -> Checks:
    yield _one_stage(printed=False)


def _runs_well(learner: px.Staged, target: Concept, space: Space, seed: int) -> tuple[bool, str]:
    oracle = px.PExactOracle(target, space, Random(seed))
    done = px.run_parallel(learner, oracle)
    errors = [px.error(hypothesis, target, space) for hypothesis in done.hypotheses]
    counted = oracle.queries == done.queries <= learner.bound and done.rounds <= 2 * learner.stages + 1
    well = counted and errors == sorted(errors, reverse=True) and learner.accurate(errors[-1])
    return well, f"'{target}' with seed {seed}: errors {[float(error) for error in errors]}"


def figure_3_runs() -> Checks:
    for seed, n in enumerate((16, 32, 64) * 3):
        space = px.Product(n, [1 - Fraction(1, 2 + i**3) for i in range(n)])
        yield _runs_well(
            px.parallel_conjunctions(n, "1/100"), monomial(Random(seed).getrandbits(8)), space, seed
        )


def _terms(n: int, most: int) -> Iterator[Dnf]:
    pairs = product(range(2**n), repeat=2)
    return (monomial(a, b) for a, b in pairs if not a & b and 1 <= (a | b).bit_count() <= most)


def reductions() -> Checks:
    space = px.Product(3, "4/5")
    general, dnf = px.parallel_conjunctions(3, "1/100", monotone=False), px.parallel_dnf(3, 2, "1/100")
    for seed, target in enumerate(_terms(3, 3)):
        yield _runs_well(general, target, space, seed)
    for seed, (left, right) in enumerate(combinations(_terms(3, 2), 2)):
        yield _runs_well(dnf, left | right, space, seed)


def closure_confidence() -> Checks:
    rng = Random(8)
    concepts = FiniteClass.from_sets([range(a, b) for a in range(4) for b in range(a, 5)], range(4))
    for mask, delta in product(concepts.masks, ("1/2", "1/100")):
        learner = px.closure_learner(concepts, 8, delta)
        yield _confident(learner, px.Subset.of(mask), skewed([*range(4)], rng), delta)


def memoriser_is_accurate() -> Checks:
    def memorise(hypothesis: px.Subset[int], sample: Sample) -> px.Subset[int]:
        return hypothesis | px.Subset(frozenset(x for x, _ in sample))

    # Whatever it draws, it is right on no more points than it has had.
    learner = px.staged_learner(px.Subset.of(0), memorise, concepts=2**10, n=10, delta="1/10")
    target, space = px.Subset.of(2**1024 - 1), px.Distribution(range(1024))
    done = px.run_parallel(learner, px.PExactOracle(target, space, Random(0)))
    error = px.error(done.hypothesis, target, space)
    yield (
        learner.accurate(error),
        (
            f"n = 10, the constant true under the uniform distribution: {learner.stages} stages of "
            f"{learner.batch} examples leave an error of {float(error):.2f}, "
            f"against {learner.approximate_error_bound:.2f}"
        ),
    )


def booster_confidence() -> Checks:
    def ray(sample: Sample) -> px.Subset[int]:
        return px.Subset(frozenset(range(min(x for x, _ in sample), 3)))

    def sample_size(epsilon: Fraction, delta: Fraction) -> int:
        return ceiling("-ln(delta)/epsilon", epsilon=epsilon, delta=delta)

    learner = px.one_sided_booster(ray, sample_size, n=3, delta="1/2", empty=px.Subset.of(0))
    for counts in product((2, 3, 9), repeat=3):
        space = px.Distribution(range(3), (Fraction(count, sum(counts)) for count in counts))
        yield _confident(learner, px.Subset.of(0b111), space, "1/2")


def interval_runs() -> Checks:
    space, learner = (
        px.Density([0, "1/3", "1/2", 1], ["1/10", "4/5", "1/10"]),
        px.interval_booster(10, "1/100"),
    )
    for seed, ends in enumerate(combinations(("0", "1/7", "1/3", "2/5", "9/10", "2"), 2)):
        yield _runs_well(learner, px.Intervals(ends), space, seed)
