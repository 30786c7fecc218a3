"""Experiments on the separations: Theorems 4 to 6."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from random import Random

from symlearn.learning import pexact as px
from symlearn.learning.pexact.boolean import Bits, Dnf
from symlearn.papers.experiments import Checks, Twin, experiment
from symlearn.papers.pexact.instances import monotone_functions, skewed

_HALF, _HUNDREDTH = Fraction(1, 2), Fraction(1, 100)


@experiment(
    "Theorem 4",
    "Blum's class is PAC learnable.",
    on="the exact failure probability for 6-bit seeds, under skewed weights",
    twin=Twin("the learner draws three examples", examples=3),
)
def blum_is_pac(examples: int | None = None) -> Checks:
    epsilon = delta = Fraction(1, 10)
    for seed in range(0, 64, 4):
        concept, learner = px.BlumConcept(6, seed), px.Earliest(6)
        space = skewed([concept.point(i) for i in range(64)], Random(seed))
        # The learner fails exactly if it draws no positive example that leaves a small error.
        good = {x for x in concept.positives if px.error(learner.ask(x), concept, space) < epsilon}
        missed = (1 - space.mass(good.__contains__)) ** (examples or learner.sample_size(epsilon, delta))
        failure = missed if space.mass(concept) >= epsilon else 0
        yield failure <= delta, f"seed {seed} fails with probability {float(failure):.3f}"


@experiment(
    "Theorem 4",
    'The theorem must mean "efficiently": halving learns the class in k + 1 queries.',
    on="every 5-bit seed",
    twin=Twin("the PAC learner asks instead", learner=px.Earliest(5)),
)
def blum_by_halving(learner: px.Machine | None = None) -> Checks:
    concepts = [px.BlumConcept(5, seed) for seed in range(32)]
    halving = px.Halving(concept.positives for concept in concepts)
    for concept in concepts:
        done = px.run(learner or halving, px.OrderedOracle(concept, px.Descending(concept.n)))
        yield done.queries <= 6, f"seed {concept.seed} takes {done.queries} queries"


@experiment(
    "Theorem 5",
    "The low-degree learner's error is at most the Fourier weight above its degree.",
    on="every function of 3 variables at every degree",
    twin=Twin("the weight of the next degree is left out", left_out=1),
)
def low_degree_error(left_out: int = 0) -> Checks:
    points = px.cube(3)
    for table in product((False, True), repeat=8):
        target = dict(zip(points, table, strict=True))
        spectrum = px.fourier_coefficients(target.__getitem__, 3)
        for degree in range(4):
            error = px.error(px.low_degree(target.items(), 3, degree), target.get, px.Product(3))
            tail = sum(c * c for parity, c in spectrum.items() if parity.bit_count() > degree + left_out)
            yield error <= tail, f"the truth table {table} at degree {degree}: error {error}, tail {tail}"


@experiment(
    "Theorem 5",
    "A threshold needs fewer parities to approximate a function than to represent it.",
    on="small DNFs at an error of 1/4; lower bounds above 3 rest on Z3's word",
    twin=Twin("the error allowed is below the mass of a point", error=_HUNDREDTH),
)
def approximation_is_cheaper(error: Fraction = Fraction(1, 4)) -> Checks:
    for text, n in (("x1 and x2", 2), ("x1..x3", 3), ("x1 and x2 or x3", 3)):
        exact, rough = (px.least_parities(Dnf.parse(text), n, error=e) for e in (0, error))
        yield rough.upper < exact.lower, f"'{text}': {rough.upper} parities against {exact.lower}"


@experiment(
    "Theorem 6",
    "The lightest counterexamples are exactly the terms of the minimal DNF.",
    on="all 168 monotone functions of 4 variables, with ties broken in two ways",
    twin=Twin("the heaviest come first", weight=lambda point: -sum(point)),
)
def lightest_are_terms(weight: Callable[[Bits], int] = sum) -> Checks:
    rng, points = Random(6), px.cube(4)
    for target in monotone_functions(4):
        for ties in (points, rng.sample(points, 16)):
            done = px.run(px.MonotoneDnf(), px.OrderedOracle(target, sorted(ties, key=weight)))
            yield done.hypothesis == target and done.queries == len(target.terms) + 1, f"'{target}'"


@experiment(
    "Theorem 6",
    "Under the stairs for delta, Figure 2 finds the minimal DNF with probability 1 - delta.",
    on="the exact probability for all 168 functions, at delta = 1/2 and 1/100",
    twin=Twin("the stairs are always those for 1/2", built_for=_HALF),
)
def figure_2_confidence(built_for: Fraction | None = None) -> Checks:
    for delta in (_HUNDREDTH, _HALF):
        stairs = px.StairStep(px.ByWeight(4), built_for or delta)
        for target in monotone_functions(4):
            found = px.imitation(px.MonotoneDnf(), target, stairs)
            follows = found.strays is not None and found.strays <= delta
            yield follows and found.run.hypothesis == target, f"'{target}', delta = {delta}"


@experiment(
    "Theorem 6",
    "The proof's distribution, fixed before delta as Definition 1 demands, gives that for every delta.",
    twin=Twin("it is built for the delta in question", built_for=_HUNDREDTH),
    expect="refuted",
)
def one_distribution_gives_minimal(built_for: Fraction = _HALF) -> Checks:
    target = Dnf.parse("x1")
    found = px.analyse(px.MonotoneDnf(), target, px.StairStep(px.ByWeight(2), built_for))
    failure = sum(end.probability for end in found.endings if end.hypothesis != target)
    setting = f"under the stairs for {built_for}, the output for '{target}'"
    yield failure <= _HUNDREDTH, f"{setting} is not minimal with probability {failure}, against 1/100"


@experiment(
    "Theorem 6",
    "Under the stairs for 1/2 the output is always exact, within size + ceil(log2(1/delta)) queries "
    "with probability 1 - delta.",
    on="exact analysis for all 168 functions, at delta = 1/2 and 1/100",
    twin=Twin("the distribution is uniform", uniform=True),
)
def one_distribution_suffices(uniform: bool = False) -> Checks:
    space = px.Product(4) if uniform else px.StairStep(px.ByWeight(4), _HALF)
    learner = px.MonotoneDnf(absorb=True)  # dropping redundant terms changes no reply, and merges states
    for target in monotone_functions(4):
        found = px.analyse(learner, target, space)
        for delta in (_HALF, _HUNDREDTH):
            failure = found.failure(learner.bound(len(target.terms), delta))
            yield found.failure().value == 0 and failure.at_most(delta), f"'{target}', delta = {delta}"
