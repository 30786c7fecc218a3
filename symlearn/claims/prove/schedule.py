"""Which methods are tried on a goal, and in what order."""

from collections.abc import Sequence
from functools import partial

from symlearn.claims.prove.methods import (
    bounding,
    classes,
    monotonicity,
    polynomial,
    ranges,
    recursion,
    sides,
    substitution,
    telescopes,
    tidying,
)
from symlearn.claims.prove.methods.plans import Method
from symlearn.claims.prove.methods.shapes import is_combinatorial
from symlearn.claims.prove.methods.solver import solver
from symlearn.claims.prove.search import Schedule, Turn
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.scalar.goals import Goal


def schedule(earlier: Sequence[Claim], z3: bool) -> Schedule:
    """`earlier` claims may serve as lemmas."""
    # Each method has two levels: for an elementary goal, and for one with a sum, tail or the like. Those
    # are best bounded first, since each rearrangement of the goal would only meet them again. Then comes
    # its trust.
    table: tuple[tuple[float, float, float, Method], ...] = (
        (0.8, 0.8, 3.0, classes.lemmas),
        (0.8, 0.8, 2.0, tidying.equations),
        (0.9, 0.9, 2.0, tidying.disjunctions),
        (0.9, 0.9, 1.0, polynomial.roots),
        (1.0, 1.0, 2.0, tidying.irrelevant),
        (1.0, 1.0, 2.0, tidying.leftovers),
        (1.0, 1.0, 1.0, polynomial.linear_combination),
        (1.0, 1.0, 1.0, partial(bounding.by_earlier_claims, earlier)),
        (1.0, 1.0, 2.0, partial(tidying.pieces, False)),
        (1.0, 1.0, 2.0, recursion.neighbours),
        (1.05, 1.05, 1.3, polynomial.factors),
        (1.08, 1.5, 1.5, sides.exposure),
        (1.1, 2.4, 1.4, sides.logarithms),
        (1.15, 1.8, 1.5, monotonicity.thresholds),
        (1.2, 1.1, 1.0, tidying.contradiction),
        (1.2, 1.3, 1.0, tidying.relations),
        (1.2, 2.4, 1.0, sides.powers),
        (1.2, 1.4, 1.0, recursion.rounding),
        (1.45, 1.05, 1.0, recursion.residues),
        (1.25, 1.8, 1.0, monotonicity.derivatives),
        (1.3, 2.4, 1.0, monotonicity.scaled_derivatives),
        (1.3, 1.1, 1.0, bounding.by_hypotheses),
        (1.3, 1.1, 1.0, partial(bounding.by_estimates, False)),
        (1.3, 1.1, 1.0, bounding.by_shares),
        (1.3, 2.0, 1.0, sides.hypotheses),
        (1.3, 2.0, 1.0, sides.inversion),
        (1.35, 1.35, 1.3, partial(tidying.pieces, True)),
        (1.4, 2.0, 1.0, ranges.bisection),
        (1.4, 1.3, 1.0, ranges.values),
        (1.4, 1.2, 1.0, recursion.induction),
        (1.4, 1.3, 1.0, recursion.unfolding),
        (1.5, 2.6, 1.0, substitution.compounds),
        (1.5, 2.4, 1.0, sides.exponentials),
        (1.6, 2.2, 1.0, substitution.atoms),
        (1.6, 3.0, 1.0, substitution.infinity),
        (1.42, 3.0, 1.0, ranges.sections),
        (1.5, 2.8, 1.0, partial(bounding.by_estimates, True)),
        (1.7, 1.4, 1.0, telescopes.telescoping),
        (1.8, 1.8, 1.0, polynomial.quadratic_combination),
        (1.9, 1.6, 1.0, ranges.edges),
        (2.3, 3.0, 1.0, sides.contraposition),
        (2.6, 3.0, 1.0, polynomial.higher_combination),
        (3.0, 3.0, 1.0, ranges.long_bisection),
        *([(0.8, 0.8, 1.0, solver)] if z3 else []),
    )
    orders = [
        sorted((Turn(levels[kind], trust, method) for *levels, trust, method in table), key=lambda t: t.level)
        for kind in (0, 1)
    ]

    def turns(goal: Goal) -> Sequence[Turn]:
        return orders[is_combinatorial(goal.show.expr)]

    return turns
