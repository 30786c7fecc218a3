"""The models and learners of Bshouty, Jackson and Tamon, "Exploring Learnability Between Exact and PAC",
and exact analysis of any learner's runs. The names below are the public interface."""

from symlearn.learning.distributions import Distribution
from symlearn.learning.machines import Chance, Machine, Run, Stop, run
from symlearn.learning.oracles import SampledOracle
from symlearn.learning.pexact.adversary import WorstCase, worst_case
from symlearn.learning.pexact.analysis import Analysis, Bounds, analyse
from symlearn.learning.pexact.blum import BlumConcept, Earliest
from symlearn.learning.pexact.boolean import Dnf, cube
from symlearn.learning.pexact.fourier import fourier_coefficients, least_parities, low_degree
from symlearn.learning.pexact.generic import closure_learner, one_sided_booster, staged_learner
from symlearn.learning.pexact.intervals import Density, Intervals, interval_booster
from symlearn.learning.pexact.learners import CrossOff, Halving, MonotoneDnf, Perceptron
from symlearn.learning.pexact.optimal import optimal_queries
from symlearn.learning.pexact.oracles import ConjunctionAdversary, OrderedOracle, PExactOracle
from symlearn.learning.pexact.orders import ByWeight, Descending, StairStep
from symlearn.learning.pexact.parallel import parallel_conjunctions, parallel_dnf
from symlearn.learning.pexact.simulations import (
    Remembering,
    boosted_pac,
    exact_from_pexact,
    imitation,
)
from symlearn.learning.pexact.spaces import Product, Subset, error
from symlearn.learning.pexact.staged import Staged, run_parallel

__all__ = [
    "Analysis", "BlumConcept", "Bounds", "ByWeight", "Chance", "ConjunctionAdversary", "CrossOff",
    "Density", "Descending", "Distribution", "Dnf", "Earliest", "Halving", "Intervals", "Machine",
    "MonotoneDnf", "OrderedOracle", "PExactOracle", "Perceptron", "Product", "Remembering", "Run",
    "SampledOracle", "Staged", "StairStep", "Stop", "Subset", "WorstCase", "analyse", "boosted_pac",
    "closure_learner", "cube", "error", "exact_from_pexact", "fourier_coefficients", "imitation",
    "interval_booster", "least_parities", "low_degree", "one_sided_booster", "optimal_queries",
    "parallel_conjunctions", "parallel_dnf", "run", "run_parallel", "staged_learner", "worst_case",
]  # fmt: skip
