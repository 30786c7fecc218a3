"""The statements about algorithms in Bshouty, Jackson and Tamon's paper, and its flaws."""

from pathlib import Path

from symlearn.papers.experiments import Outside, declared
from symlearn.papers.flaws import read_flaws
from symlearn.papers.pexact import models, separations, staged, stairs

FLAWS = read_flaws(Path(__file__).with_name("flaws.toml"))
EXPERIMENTS = declared(models, stairs, separations, staged)
OUTSIDE = (
    Outside(
        "outside-intervals-not-exact",
        "Introduction",
        "That no learner finds a real interval exactly is about all algorithms on an infinite domain.",
    ),
    Outside("outside-figure-1", "Figure 1", "It summarises Theorems 1 and 3 to 7; see their rows."),
    Outside(
        "outside-definition-2",
        "Definition 2",
        "Whether an error falls faster than every polynomial cannot be seen at any one size.",
    ),
    Outside(
        "outside-hardness",
        "Theorem 4",
        "Hardness is an assumption: one-way functions in the paper, a pseudorandom SHAKE-256 here.",
    ),
    Outside(
        "outside-ac0",
        "Theorem 5",
        "The bounds of Krause and Pudlak and of Linial, Mansour and Nisan are cited and asymptotic.",
    ),
)
