"""The statements about algorithms in Bshouty's composition paper, and its flaws."""

from pathlib import Path

from symlearn.papers.composition import consistency, figure2, sampled
from symlearn.papers.experiments import Outside, declared
from symlearn.papers.flaws import read_flaws

FLAWS = read_flaws(Path(__file__).with_name("flaws.toml"))
EXPERIMENTS = declared(consistency, figure2, sampled)
OUTSIDE = (
    Outside(
        "outside-cited-models",
        "Section 2.2",
        "That exact and statistical-query learning imply PAC learning, and the error floor eta/(1 - eta), "
        "are cited, and concern every learner.",
    ),
    Outside(
        "outside-range-of-concepts",
        "Section 3",
        "A definition. Our copy has concepts map into {0,1}^n, where {0,1} is meant.",
    ),
    Outside(
        "outside-polynomial-time",
        "Theorem 4",
        "Polynomial time, here and in Theorems 2 and 3, is asymptotic. Runs measure only queries and cells.",
    ),
    Outside(
        "outside-every-distribution",
        "Lemma 7",
        "The lemma is cited, and covers every class and distribution.",
    ),
    Outside(
        "outside-sample-sizes",
        "Section 4.1",
        "The paper's own sizes cannot be drawn: two halfplanes with eta = beta = 1/10 and delta = 1/20 need "
        "r = 2,843,667 and an s of 51 digits. The runs of Figure 3 use far smaller ones.",
    ),
)
