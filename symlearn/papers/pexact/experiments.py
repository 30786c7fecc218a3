"""The audit's rows for the statements of the paper that are about algorithms."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from symlearn.papers.experiments import Experiment, Outside, Trial
from symlearn.papers.pexact import models, separations, staged

_Check = Callable[[], models.Checks]


def _trial(check: _Check, scope: str) -> Trial:
    runs = 0
    for runs, (holds, instance) in enumerate(check(), 1):
        if not holds:
            return Trial("refuted", runs, instance)
    return Trial("tested", runs, f"{runs:,} instance(s): {scope}")


def _tested(statement: str, check: _Check, summary: str, scope: str) -> Experiment:
    name = f"run-{check.__name__.replace('_', '-')}"
    return Experiment(name, statement, summary, partial(_trial, check, scope), "tested")


def _refuted(
    statement: str, check: _Check, summary: str, fault: Literal["error", "gap", "implicit"], repair: str
) -> Experiment:
    return replace(
        _tested(statement, check, summary, "none breaks it"), expect="refuted", fault=fault, repair=repair
    )


# fmt: off
STATEMENTS: tuple[Experiment | Outside, ...] = (
    _tested("Introduction", models.singletons,
            "Despite the remark, an infinite class can be exactly learnable: singletons take two queries.",
            "powers of 7"),
    Outside("outside-intervals-not-exact", "Introduction",
            "That no learner finds a real interval exactly is about all algorithms on an infinite domain."),
    Outside("outside-figure-1", "Figure 1", "It summarises Theorems 1 and 3 to 7; see their rows."),
    _refuted("Definition 1", models.induced_is_defined,
             "A wrong hypothesis has an induced distribution of counterexamples.",
             "implicit", 'Answer "yes" when the mistakes have probability 0.'),
    _tested("Definition 1", models.counting_is_exact,
            "The oracle's weights, found by counting, are those of the induced distribution.",
            "all pairs of monotone functions of 3 variables, under a product distribution"),
    Outside("outside-definition-2", "Definition 2",
            "Whether an error falls faster than every polynomial cannot be seen at any one size."),
    _tested("Example 1", models.cross_off_bound,
            "ceil(log2(l/delta)) counterexamples suffice with probability 1 - delta.",
            "the exact failure probability, for l from 1 to 7 and five values of delta"),
    _refuted("Example 1", models.cross_off_bound_rounded_down, "So does that number rounded down.",
             "implicit", "Round up."),
    _refuted("Example 1", models.all_ones_refutes,
             "The point 1^n is a counterexample to a hypothesis that lacks a relevant variable.",
             "error", "Keep a set of candidate variables, and reply with it, less one of the hypothesis."),
    _refuted("Example 1", models.every_learner_needs_l, "An adversary can force any learner to l queries.",
             "error", "It holds for proper learners when l < n. For any learner, some target costs n."),
    _tested("Example 1", models.repaired_adversary,
            "The repaired adversary refutes any l monotone conjunctions; any learner can be given n replies.",
            "every sequence of queries, and minimax, up to 4 variables"),
    _tested("Theorem 1", models.exact_is_pexact,
            "An exact learner keeps its bound under the PExact oracle, with no error: so also PAExact.",
            "exact analysis of two learners on all their targets of 3 variables, under skewed weights"),
    _tested("Theorem 1", models.pac_by_rejection, "Rejection sampling gives a PAC learner.",
            "seeded runs at epsilon = delta = 1/10, of which at most a tenth may fail"),
    _refuted("Theorem 1", models.rejection_reaches_any_epsilon,
             "That simulation of a PAExact learner reaches every epsilon.",
             "gap", "In the distribution-free case, boost the learner."),
    _tested("Theorem 1", models.pac_by_boosting, "Boosting takes a learner below its own error.",
            "seeded runs at epsilon = 1/50, delta = 1/10, of which at most a tenth may fail"),
    _tested("Lemma 2", models.stairs_one_query,
            "The weights sum to 1, and the worst query strays with probability exactly delta/N.",
            "N from 2 to 8 and five values of delta, each over every set of mistakes"),
    _tested("Lemma 2", models.stairs_whole_run,
            "A run of at most N counterexamples strays with probability at most delta, even if it adapts.",
            "the exact probability for the wrapped perceptron on 3 variables"),
    _tested("Theorem 3", models.wrapper_is_ordered,
            "The wrapper gets no counterexample twice, and the inner learner sees an ordered oracle.",
            "seeded runs of the perceptron on the monotone functions of 3 variables"),
    _refuted("Theorem 3", models.stairs_cover_repeats, "Lemma 2 covers the inner learner's whole run.",
             "gap", "Take the ratio delta/max(N, M), where M bounds the inner learner's queries."),
    _tested("Theorem 3", models.repaired_stairs_cover_repeats, "With the ratio delta/max(N, M) it does.",
            "the exact probability for N = 2, M up to 6 and five values of delta"),
    _tested("Theorem 4", separations.blum_is_pac, "Blum's class is PAC learnable.",
            "the exact failure probability for 6-bit seeds, under skewed weights"),
    _tested("Theorem 4", separations.reduction_keeps_confidence,
            "A PExact learner for delta/2 fails against the ordered oracle with probability at most delta.",
            "exact analysis of a randomised learner on the monotone functions of 2 variables"),
    _tested("Theorem 4", separations.blum_by_halving,
            'The theorem must mean "efficiently": halving learns the class in k + 1 queries.',
            "every 5-bit seed"),
    Outside("outside-hardness", "Theorem 4",
            "Hardness is an assumption: one-way functions in the paper, a pseudorandom SHAKE-256 here."),
    _tested("Theorem 5", separations.low_degree_error,
            "The low-degree learner's error is at most the Fourier weight above its degree.",
            "every function of 3 variables at every degree"),
    _tested("Theorem 5", separations.approximation_is_cheaper,
            "A threshold needs fewer parities to approximate a function than to represent it.",
            "small DNFs at an error of 1/4; lower bounds above 3 rest on Z3's word"),
    Outside("outside-ac0", "Theorem 5",
            "The bounds of Krause and Pudlak and of Linial, Mansour and Nisan are cited and asymptotic."),
    _tested("Theorem 6", separations.lightest_are_terms,
            "The lightest counterexamples are exactly the terms of the minimal DNF.",
            "all 168 monotone functions of 4 variables, with ties broken in two ways"),
    _tested("Theorem 6", separations.figure_2_confidence,
            "Under the stairs for delta, Figure 2 finds the minimal DNF with probability 1 - delta.",
            "the exact probability for all 168 functions, at delta = 1/2 and 1/100"),
    _refuted("Theorem 6", separations.one_distribution_gives_minimal,
             "One distribution, fixed before delta as Definition 1 demands, gives that for every delta.",
             "gap", "Build it for 1/2. The output is always equivalent, though perhaps not minimal."),
    _tested("Theorem 6", separations.one_distribution_suffices,
            "Under the stairs for 1/2 the output is always exact, within size + ceil(log2(1/delta)) queries "
            "with probability 1 - delta.",
            "exact analysis for all 168 functions, at delta = 1/2 and 1/100"),
    _refuted("Theorem 7", staged.printed_stage,
             "With m as in Figure 3, a stage fails with probability at most delta/ln(n).",
             "error", "Bracket m as Theorem 8 does, and give each of the ceil(ln(n)) stages an equal share."),
    _tested("Theorem 7", staged.repaired_stage, "With the repaired m it does.", "the same distribution"),
    _tested("Theorem 7", staged.figure_3_confidence,
            "With either m, the error is within n^(-ln(ln(n))) with probability 1 - delta.",
            "the exact failure probability at n = 3 and n = 16"),
    _tested("Theorem 7", staged.figure_3_runs,
            "The error never rises and ends within its bound, after at most 2*ceil(ln(n)) + 1 rounds.",
            "seeded runs on 16 to 64 variables"),
    _tested("Theorem 7", staged.reductions, "So it does for general conjunctions and for k-DNF.",
            "a seeded run for each conjunction, and each 2-DNF of two terms, on 3 variables"),
    _refuted("Theorem 8", staged.memoriser_is_accurate,
             "Any routine that fits its examples and keeps what was right will do.",
             "gap", "Take hypotheses from the class, run one more stage, and share delta among ceil(ln(n))."),
    _tested("Theorem 8", staged.closure_confidence, "So repaired, it meets its bound with chance 1 - delta.",
            "the exact failure probability for all intervals of 4 points, under skewed weights"),
    _tested("Theorem 9", staged.booster_confidence,
            "Boosting a one-sided PAC learner meets (n*size)^(-ceil(ln(n*size))) with probability 1 - delta.",
            "the exact failure probability for rays on 3 points"),
    _tested("Theorem 9", staged.interval_runs, "So it does for real intervals, given a parameter n.",
            "seeded runs at n = 10 under a piecewise uniform density"),
)
# fmt: on
