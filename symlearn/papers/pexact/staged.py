"""Experiments on learning in stages: Theorems 7 to 9.

Each stage removes at least one point of error, so a domain with few points is learned whatever the batch.
The instances here have more, and on each of them the learner fails if its batch is cut to one counterexample.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from random import Random

from symlearn.concepts.finite import FiniteClass
from symlearn.learning import pexact as px
from symlearn.learning.machines import Concept
from symlearn.learning.parameters import ceiling
from symlearn.learning.pexact.boolean import Bits, Dnf
from symlearn.learning.pexact.generic import Sample
from symlearn.learning.pexact.spaces import Space
from symlearn.papers.experiments import Check, Checks, Twin, experiment

ONE_EXAMPLE = Twin("a batch is one counterexample", batch=1)


def _confident(learner: px.Staged, batch: int | None, target: Concept, space: Space, delta: str) -> Check:
    found = px.analyse(replace(learner, batch=batch or learner.batch), target, space)
    failure = found.failure(error=learner.accurate)
    return failure.at_most(
        delta
    ), f"'{target}', delta = {delta}: it fails with chance {float(failure.lower):.3g}"


def _accurate(learner: px.Staged, batch: int | None, target: Concept, space: Space, seed: int) -> Check:
    oracle = px.PExactOracle(target, space, Random(seed))
    done = px.run_parallel(replace(learner, batch=batch or learner.batch), oracle)
    errors = [px.error(hypothesis, target, space) for hypothesis in done.hypotheses]
    well = errors == sorted(errors, reverse=True) and learner.accurate(errors[-1])
    return well, f"'{target}' with seed {seed}: errors {[float(error) for error in errors]}"


def _one_zero_each(weights: Sequence[str]) -> px.Distribution[Bits]:
    """On 16 variables: point i shows variable i + 1, and no other, to be irrelevant."""
    return px.Distribution((tuple(int(j != i) for j in range(16)) for i in range(len(weights))), weights)


def _one_stage(as_printed: bool) -> Checks:
    learner = px.parallel_conjunctions(16, "1e-12", as_printed=as_printed)
    learner = replace(learner, stages=1, error_bound="1/ln(16)")
    space = px.Distribution([(1,) * 16, (0,) + (1,) * 15], ["0.639", "0.361"])
    failure = px.analyse(learner, Dnf.parse("x16"), space).failure(error=learner.accurate).value
    detail = (
        f"n = 16, delta = 1e-12, m = {learner.batch}: an error of 0.361 > 1/ln(n) survives the stage "
        f"with probability {float(failure):.2g}, against delta/ln(n) = 3.6e-13"
    )
    yield replace(learner, error_bound="1e-12/ln(16)").accurate(failure), detail


@experiment(
    "Theorem 7",
    "With m as in Figure 3, a stage fails with probability at most delta/ln(n).",
    twin=Twin("m is bracketed as in Theorem 8", as_printed=False),
    expect="refuted",
)
def printed_stage(as_printed: bool = True) -> Checks:
    return _one_stage(as_printed)


@experiment(
    "Theorem 7",
    "With the repaired m it does.",
    on="the same distribution",
    twin=Twin("m is as in Figure 3", as_printed=True),
)
def repaired_stage(as_printed: bool = False) -> Checks:
    return _one_stage(as_printed)


@experiment(
    "Theorem 7",
    "With either m, the error is within n^(-ln(ln(n))) with probability 1 - delta.",
    on="the exact failure probability at n = 16, with more points of error than stages",
    twin=ONE_EXAMPLE,
)
def figure_3_confidence(batch: int | None = None) -> Checks:
    for as_printed, weights in ((True, ["0.7", "0.16", "0.08", "0.06"]), (False, ["1/4"] * 4)):
        learner = px.parallel_conjunctions(16, "1/100", as_printed=as_printed)
        yield _confident(learner, batch, Dnf.parse("x16"), _one_zero_each(weights), "1/100")


@experiment(
    "Theorem 7",
    "The error never rises, and ends within its bound.",
    on="seeded runs on 16 to 64 variables",
    twin=ONE_EXAMPLE,
)
def figure_3_runs(batch: int | None = None) -> Checks:
    for seed, (n, target) in enumerate(product((16, 32, 64), ("x1", "x2 and x5", "x3..x6"))):
        learner = px.parallel_conjunctions(n, "1/100")
        yield _accurate(learner, batch, Dnf.parse(target), px.Product(n, "9/10"), seed)


@experiment(
    "Theorem 7", "So it does for general conjunctions.", on="seeded runs on 24 variables", twin=ONE_EXAMPLE
)
def general_conjunctions(batch: int | None = None) -> Checks:
    learner = px.parallel_conjunctions(24, "1/100", monotone=False)
    for seed, target in enumerate(("x1", "not x2", "x3 and not x7", "x1..x5 and not x24")):
        yield _accurate(learner, batch, Dnf.parse(target), px.Product(24, "4/5"), seed)


@experiment("Theorem 7", "So it does for k-DNF.", on="seeded runs for 2-DNF on 6 variables", twin=ONE_EXAMPLE)
def k_dnf(batch: int | None = None) -> Checks:
    learner = px.parallel_dnf(6, 2, "1/100")
    for seed, target in enumerate(("x1 and not x2", "x1 xor x6", "x1 and x2 or x3 and not x4 or x5 and x6")):
        yield _accurate(learner, batch, Dnf.parse(target), px.Product(6), seed)


def _memorise(hypothesis: px.Subset[int], sample: Sample) -> px.Subset[int]:
    return hypothesis | px.Subset(frozenset(x for x, _ in sample))


def _ray(sample: Sample, end: int) -> px.Subset[int]:
    return px.Subset(frozenset(range(min(x for x, _ in sample), end)))


@experiment(
    "Theorem 8",
    "Any routine that fits its examples and keeps what was right will do.",
    twin=Twin("the routine returns a ray, as the class does", fit=lambda _, sample: _ray(sample, 1024)),
    expect="refuted",
)
def memoriser_is_accurate(fit: Callable[[px.Subset[int], Sample], Concept] = _memorise) -> Checks:
    # Whatever the memoriser draws, it is right on no more points than it has had.
    learner = px.staged_learner(px.Subset.of(0), fit, concepts=2**10, n=10, delta="1/10")
    target, space = px.Subset.of(2**1024 - 1), px.Distribution(range(1024))
    error = px.error(
        px.run_parallel(learner, px.PExactOracle(target, space, Random(0))).hypothesis, target, space
    )
    detail = (
        f"n = 10, the constant true under the uniform distribution: {learner.stages} stages of "
        f"{learner.batch} examples leave an error of {float(error):.2f}, "
        f"against {learner.approximate_error_bound:.2f}"
    )
    yield learner.accurate(error), detail


@experiment(
    "Theorem 8",
    "With hypotheses from the class and one more stage, it meets its bound with probability 1 - delta.",
    on="the exact failure probability for rays on 5 points, of which the first is heavier than the bound",
    twin=ONE_EXAMPLE,
)
def closure_confidence(batch: int | None = None) -> Checks:
    rays = FiniteClass.from_sets([range(start, 5) for start in range(6)], range(5))
    space = px.Distribution(range(5), ["0.27", "0.1", "0.13", "0.2", "0.3"])
    for delta in ("1/20", "1/1000"):
        yield _confident(px.closure_learner(rays, 7, delta), batch, px.Subset.of(0b11111), space, delta)


@experiment(
    "Theorem 9",
    "Boosting a one-sided PAC learner meets (n*size)^(-ceil(ln(n*size))) with probability 1 - delta.",
    on="the exact failure probability for rays on 3 points, of which the first is heavier than the bound",
    twin=ONE_EXAMPLE,
)
def booster_confidence(batch: int | None = None) -> Checks:
    def sample_size(epsilon: Fraction, delta: Fraction) -> int:
        return ceiling("-ln(delta)/epsilon", epsilon=epsilon, delta=delta)

    learner = px.one_sided_booster(
        lambda sample: _ray(sample, 3), sample_size, n=3, delta="1/4", empty=px.Subset.of(0)
    )
    for weights in (("1/8", "1/4", "5/8"), ("1/8", "3/8", "1/2"), ("1/7", "2/7", "4/7")):
        yield _confident(learner, batch, px.Subset.of(0b111), px.Distribution(range(3), weights), "1/4")


@experiment(
    "Theorem 9",
    "So it does for real intervals, given a parameter n.",
    on="seeded runs at n = 10 under a piecewise uniform density",
    twin=ONE_EXAMPLE,
)
def interval_runs(batch: int | None = None) -> Checks:
    space = px.Density([0, "1/3", "1/2", 1], ["1/10", "4/5", "1/10"])
    for seed, ends in enumerate(combinations(("0", "1/7", "1/3", "2/5", "9/10", "2"), 2)):
        yield _accurate(px.interval_booster(10, "1/100"), batch, px.Intervals(ends), space, seed)
