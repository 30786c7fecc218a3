"""The audit's rows for the statements about algorithms. The faults and repairs are model-labelled."""

from functools import partial

from symlearn.papers.composition import trials
from symlearn.papers.experiments import Experiment, Outside

_REPLAY = "Let CON replay the base learner on Q in the order of arrival; then |Q| <= 2m(q - 1)."

STATEMENTS: tuple[Experiment | Outside, ...] = (
    Outside(
        "outside-cited-models", "Section 2.2",
        "That exact and statistical-query learning imply PAC learning, and the error floor eta/(1 - eta), "
        "are cited, and concern every learner.",
    ),
    Outside(
        "outside-range-of-concepts", "Section 3",
        "A definition. Our copy has concepts map into {0,1}^n, where {0,1} is meant.",
    ),
    Experiment(
        "run-claim2-pac", "Claim 2",
        "A PAC learner, repeated to amplify its success, fits exactly the labellings that the class has.",
        partial(trials.claim2, pac=True), "tested",
    ),
    Experiment(
        "run-claim2-replay", "Claim 2",
        "An exact learner, replayed on the points, fits exactly the labellings that the class has.",
        partial(trials.claim2, pac=False), "tested",
    ),
    Experiment(
        "run-figure1", "Figure 1",
        "With C = H and a routine that never errs, it lists every splitting once.",
        trials.figure1, "tested",
    ),
    Experiment(
        "run-claim3-as-printed", "Claim 3",
        "The table has at most t^V entries.",
        trials.claim3_printed, "refuted", "error", "At most sauer(t, V), which is at most t^V + 1.",
    ),
    Experiment(
        "run-claim3-repaired", "Claim 3",
        "The hypotheses cut the domain into at most sauer(t, V) cells.",
        trials.claim3_repaired, "tested",
    ),
    Experiment(
        "run-figure2-step8", "Figure 2",
        "A counterexample in a filled cell is negative, and an earlier positive one shares its cell.",
        trials.step8, "tested",
    ),
    Experiment(
        "run-claim4", "Claim 4",
        'Once every g_i is among the hypotheses, no restart occurs, and "yes" comes after at most '
        "sauer(t, V) counterexamples.",
        trials.claim4, "tested",
    ),
    Experiment(
        "run-claim5-any-routine", "Claim 5",
        "|Q| <= 2qm, whichever consistent hypotheses CON returns.",
        trials.claim5_any_routine, "refuted", "error", _REPLAY,
    ),
    Experiment(
        "run-claim5-sorted-replay", "Claim 5",
        "|Q| <= 2qm, if CON replays the base learner on Q in sorted order.",
        trials.claim5_sorted, "refuted", "error", _REPLAY,
    ),
    Experiment(
        "run-claim5-repaired", "Claim 5",
        "|Q| <= 2m(q - 1), if CON replays the base learner in the order of arrival.",
        trials.claim5_repaired, "tested",
    ),
    Experiment(
        "run-claim6", "Claim 6",
        "t <= (2mq)^D, with Claim 5 repaired.",
        trials.claim6, "tested",
    ),
    Experiment(
        "run-theorem2-as-printed", "Theorem 2",
        "Figure 2 asks at most p = (2mq)^(DV) queries. The proof counts one table, but restarts refill it.",
        trials.theorem2_printed, "refuted", "error",
        "The bound is mq(p + 1) for the figure as drawn, and p + m(q - 1) + 1 if A survives restarts.",
    ),
    Experiment(
        "run-theorem2-as-drawn", "Theorem 2",
        "Figure 2 as drawn, with Claim 5 repaired, learns exactly within mq(p + 1) queries.",
        partial(trials.theorem2_repaired, "printed"), "tested",
    ),
    Experiment(
        "run-theorem2-repaired", "Theorem 2",
        "If A survives restarts, it learns exactly within p + m(q - 1) + 1 queries.",
        partial(trials.theorem2_repaired, "repaired"), "tested",
    ),
    Experiment(
        "run-theorem3", "Theorem 3",
        "With the halving algorithm, whose majorities are outside the class, and the repairs of Theorem 2: "
        "|Q| and t keep their bounds, and the queries are at most the cells + m(q - 1) + 1.",
        partial(trials.wider_class, "halving"), "tested",
    ),
    Experiment(
        "run-theorem4", "Theorem 4",
        "The same with randomised halving, whose coins are fixed so that it can be replayed.",
        partial(trials.wider_class, "random-halving"), "tested",
    ),
    Outside(
        "outside-polynomial-time", "Theorem 4",
        "Polynomial time, here and in Theorems 2 and 3, is asymptotic. Runs measure only queries and cells.",
    ),
    Experiment(
        "run-theorem5", "Theorem 5",
        "On the subsets of [m] of size at most d, an adversary forces (m/d)^d queries.",
        trials.theorem5, "tested",
    ),
    Experiment(
        "run-statistical-queries", "Section 4",
        "The paper gives no tolerance. With tolerance tau, the error exceeds that of the best table by "
        "at most 3 tau for each cell.",
        trials.statistical, "tested",
    ),
    Experiment(
        "run-lemma7", "Lemma 7",
        "A concept that fits M(epsilon, delta) examples has an error of at most epsilon.",
        trials.lemma7, "tested",
    ),
    Outside(
        "outside-every-distribution", "Lemma 7",
        "The lemma is cited, and covers every class and distribution.",
    ),
    Experiment(
        "run-figure3-sample-noise", "Figure 3",
        "The error is at most eta/(1 - eta) + beta against an adversary that sees the whole sample.",
        partial(trials.noise, "sample"), "tested",
    ),
    Experiment(
        "run-figure3-online-noise", "Figure 3",
        "The same against an adversary that corrupts one example at a time.",
        partial(trials.noise, "online"), "tested",
    ),
    Outside(
        "outside-sample-sizes", "Section 4.1",
        "The paper's own sizes cannot be drawn: two halfplanes with eta = beta = 1/10 and delta = 1/20 need "
        "r = 2,843,667 and an s of 51 digits. The runs of Figure 3 use far smaller ones.",
    ),
)  # fmt: skip
