"""Experiments on Section 4: Lemma 7 and Figure 3. They are seeded, and each error is exact."""

from fractions import Fraction
from random import Random

from symlearn.concepts.catalogue import halfspaces, intervals, polynomials
from symlearn.learning.composition import (
    Run,
    base_learner,
    from_exact,
    learn_noisy,
    learn_statistical,
    occam_size,
)
from symlearn.learning.composition.consistency import from_solver
from symlearn.learning.composition.world import World
from symlearn.learning.oracles import Examples
from symlearn.papers.experiments import Checks, Twin, experiment, rarely_above

_PLANE = halfspaces(2)
_CROSS = "(2*x1 + x2 >= 20 and x1 - 3*x2 < -9) or (2*x1 + x2 < 20 and x1 - 3*x2 >= -9)"
_EPSILON = _ETA = _BETA = Fraction(1, 10)
_DELTA = Fraction(1, 20)
_CROSSED = "two halfplanes on a 16 x 16 grid, eta = beta = 1/10, r = 16, s = 4,000, a greedy adversary"
_FEW_CELLS = Twin("only two examples are split", r=2)


@experiment(
    "Section 4",
    "The paper gives no tolerance. With tolerance tau, the error exceeds that of the best table by "
    "at most 3 tau for each cell.",
    on="two halfplanes on a 16 x 16 grid, with the worst answers within tau = 1/5000",
    twin=Twin("the answers stray by 50 tau", strays=50),
)
def statistical_queries(strays: int = 1) -> Checks:
    tau = Fraction(1, 5000)
    for seed in range(4):
        run = learn_statistical(_PLANE, 16, _CROSS, r=10, s=2000, tolerance=strays * tau, seed=seed)
        bound = Fraction(run.parameters["best_table"] or 0) + 3 * tau * len(run.transcript)
        yield _error(run) <= bound, f"Seed {seed}: an error of {run.error}, against {bound}."


@experiment(
    "Lemma 7",
    "A concept that fits M(epsilon, delta) examples has an error of at most epsilon.",
    on="a halfplane on a 32 x 32 grid, epsilon = 1/10",
    twin=Twin("it draws four examples", count=4),
)
def lemma7(count: int | None = None) -> Checks:
    world, errors = World(_PLANE, 32, "5*x1 - 3*x2 >= 17"), []
    for seed in range(5):
        examples = Examples(world.label, world.distribution, Random(seed))
        fitted = from_solver(_PLANE)(examples.sample(count or occam_size(3, _EPSILON, _DELTA)))
        errors.append(world.error(fitted) if fitted else Fraction(1))
    return rarely_above(errors, _EPSILON, _DELTA)


def _error(run: Run) -> Fraction:
    return Fraction(1) if run.error is None else run.error


def _near_the_floor(runs: list[Run]) -> Checks:
    return rarely_above(list(map(_error, runs)), _ETA / (1 - _ETA) + _BETA, _DELTA)


def _crossed(model: str, r: int) -> Checks:
    return _near_the_floor(
        [learn_noisy(_PLANE, 16, _CROSS, r=r, s=4000, eta=_ETA, model=model, seed=seed) for seed in range(3)]
    )


@experiment(
    "Figure 3",
    "Far below the paper's sample sizes, the error is already within eta/(1 - eta) + beta, against an "
    "adversary that sees the whole sample.",
    on=_CROSSED,
    twin=_FEW_CELLS,
)
def figure3_sample_noise(r: int = 16) -> Checks:
    return _crossed("sample", r)


@experiment(
    "Figure 3",
    "So it is against an adversary that corrupts one example at a time.",
    on=_CROSSED,
    twin=_FEW_CELLS,
)
def figure3_online_noise(r: int = 16) -> Checks:
    return _crossed("online", r)


@experiment(
    "Figure 3",
    "So it is with a consistency routine whose hypotheses come from a wider class.",
    on="two intervals on {0..31}, fitted by the signs of parabolas, with r = 12 and s = 2,000",
    twin=Twin("only one example is split", r=1),
)
def figure3_wider_class(r: int = 12) -> Checks:
    routine, target = from_exact(base_learner(polynomials(1, 2), 32)), "4 <= x < 12 or 20 <= x < 28"
    return _near_the_floor(
        [
            learn_noisy(intervals(), 32, target, r=r, s=2000, eta=_ETA, consistency=routine, seed=seed)
            for seed in range(2)
        ]
    )
