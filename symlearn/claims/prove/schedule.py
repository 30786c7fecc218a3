"""Which methods are tried on a goal, and in what order.

tests/benchmarks/tune_schedule.py tunes the numbers. They decide only how soon a proof is found.
"""

from collections.abc import Sequence
from typing import NamedTuple

from symlearn.claims.prove.methods import (
    bounding,
    budgets,
    classes,
    contact,
    covering,
    hypotheses,
    identities,
    monotonicity,
    polynomial,
    radicals,
    ranges,
    recursion,
    sides,
    simplices,
    squares,
    substitution,
    tails,
    telescopes,
    tidying,
)
from symlearn.claims.prove.methods.plans import Method
from symlearn.claims.prove.methods.shapes import is_combinatorial, is_transcendental
from symlearn.claims.prove.search import PROPOSAL_WORK, Schedule, Turn
from symlearn.kernel.scalar.goals import Goal


class Row(NamedTuple):
    """A method, with its level for each kind of goal. A method of lower level is tried earlier.

    A combinatorial goal has a sum, tail or the like. Those are best bounded first, since each rearrangement
    of the goal would only meet them again. An algebraic goal has no function but roots, and by default
    takes the level of an elementary one. `trust` and `cost` are as in `Turn`.
    """

    method: Method
    elementary: float
    combinatorial: float
    algebraic: float | None = None
    trust: float = 1.0
    cost: int = PROPOSAL_WORK


TABLE = (
    Row(polynomial.linear_combination, elementary=0.7, combinatorial=0.7),
    Row(classes.lemmas, elementary=0.8, combinatorial=0.8, trust=3.0, cost=3000),
    Row(tidying.equations, elementary=0.8, combinatorial=0.8, trust=2.0),
    Row(polynomial.multiples, elementary=0.85, combinatorial=0.85),
    Row(tidying.disjunctions, elementary=0.9, combinatorial=0.9, trust=2.0),
    Row(substitution.shifts, elementary=0.9, combinatorial=0.9, algebraic=1.3, trust=2.0),
    Row(hypotheses.alternatives, elementary=0.9, combinatorial=0.9, trust=2.0),
    Row(polynomial.roots, elementary=0.9, combinatorial=0.9),
    Row(tidying.plain_conflicts, elementary=0.95, combinatorial=0.95),
    Row(bounding.by_series, elementary=0.95, combinatorial=0.95, trust=2.0, cost=2000),
    Row(recursion.negative_bases, elementary=1.0, combinatorial=1.0, trust=2.0),
    Row(tidying.irrelevant, elementary=1.0, combinatorial=1.0, trust=2.0),
    Row(tidying.leftovers, elementary=1.0, combinatorial=1.0, trust=2.0),
    Row(tidying.pieces, elementary=1.0, combinatorial=1.0, trust=2.0),
    Row(monotonicity.counted_thresholds, elementary=1.0, combinatorial=1.0, trust=3.0),
    Row(recursion.neighbours, elementary=1.0, combinatorial=1.0, trust=2.0),
    Row(bounding.absorbed_logarithms, elementary=1.01, combinatorial=1.8, trust=1.5, cost=1500),
    Row(budgets.shares, elementary=1.02, combinatorial=1.02, trust=1.3),
    Row(telescopes.termwise, elementary=1.05, combinatorial=1.05, trust=2.0),
    Row(tails.from_infinity, elementary=1.05, combinatorial=1.05, trust=1.3),
    Row(polynomial.factors, elementary=1.05, combinatorial=1.05, trust=1.3),
    Row(hypotheses.implicit_roots, elementary=1.05, combinatorial=1.05, algebraic=1.5, trust=1.5),
    Row(contact.remainders, elementary=1.04, combinatorial=3.0, trust=1.5, cost=2000),
    Row(sides.only_logarithms, elementary=1.07, combinatorial=2.4, trust=1.5),
    Row(sides.exposure, elementary=1.08, combinatorial=1.5, trust=1.5),
    Row(identities.lambert, elementary=1.1, combinatorial=1.8, trust=1.5),
    Row(sides.logarithms, elementary=1.1, combinatorial=2.4, trust=1.4),
    Row(covering.covering_tails, elementary=1.15, combinatorial=1.15, cost=4000),
    Row(monotonicity.thresholds, elementary=1.15, combinatorial=1.8, trust=1.5),
    Row(identities.pythagoras, elementary=1.2, combinatorial=1.8, cost=2000),
    Row(tidying.relations, elementary=1.2, combinatorial=1.3),
    Row(sides.irrational_constants, elementary=1.2, combinatorial=2.4, algebraic=1.25),
    Row(sides.powers, elementary=1.2, combinatorial=2.4),
    Row(recursion.rounding, elementary=1.2, combinatorial=1.4),
    Row(telescopes.closed_forms, elementary=1.2, combinatorial=1.1, trust=2.0),
    Row(simplices.few_differences, elementary=1.25, combinatorial=1.8, algebraic=0.95),
    Row(monotonicity.derivatives, elementary=1.25, combinatorial=1.8),
    Row(identities.angle_sums, elementary=1.3, combinatorial=1.8, cost=2000),
    Row(tidying.contradiction, elementary=1.3, combinatorial=1.1),
    Row(monotonicity.scaled_derivatives, elementary=1.3, combinatorial=2.4),
    Row(bounding.by_hypotheses, elementary=1.3, combinatorial=1.1),
    Row(bounding.by_estimates, elementary=1.3, combinatorial=1.1, cost=1000),
    Row(sides.hypotheses, elementary=1.3, combinatorial=2.0),
    Row(sides.inversion, elementary=1.3, combinatorial=2.0),
    Row(hypotheses.implied_ranges, elementary=1.3, combinatorial=1.6, trust=1.3),
    Row(identities.recurrences, elementary=1.35, combinatorial=1.8),
    Row(tidying.all_pieces, elementary=1.35, combinatorial=1.35, trust=1.3),
    Row(ranges.bisection, elementary=1.4, combinatorial=2.0, cost=1000),
    Row(ranges.values, elementary=1.4, combinatorial=1.3),
    Row(recursion.induction, elementary=1.4, combinatorial=1.4, cost=2000),
    Row(recursion.unfolding, elementary=1.4, combinatorial=1.3),
    Row(contact.contact, elementary=1.41, combinatorial=3.0, trust=1.2, cost=2000),
    Row(ranges.sections, elementary=1.42, combinatorial=3.0, cost=1000),
    Row(covering.short_covering, elementary=1.43, combinatorial=1.7, cost=6000),
    Row(recursion.residues, elementary=1.45, combinatorial=1.05, cost=2000),
    Row(hypotheses.few_exceptions, elementary=1.5, combinatorial=1.5, algebraic=1.1),
    Row(telescopes.alignment, elementary=1.5, combinatorial=1.1, cost=2000),
    Row(substitution.compounds, elementary=1.5, combinatorial=2.6),
    Row(sides.exponentials, elementary=1.5, combinatorial=2.4),
    Row(bounding.by_elementary_estimates, elementary=1.5, combinatorial=2.8, cost=1500),
    Row(substitution.atoms, elementary=1.6, combinatorial=2.2),
    Row(substitution.infinity, elementary=1.6, combinatorial=3.0),
    Row(radicals.root_variables, elementary=1.7, combinatorial=2.6, algebraic=1.1),
    Row(radicals.means, elementary=1.7, combinatorial=2.6, algebraic=1.02),
    Row(radicals.tangents, elementary=1.7, combinatorial=2.6, algebraic=1.02, cost=1000),
    Row(telescopes.integral_test, elementary=1.7, combinatorial=1.25, trust=1.5, cost=3000),
    Row(telescopes.telescoping, elementary=1.7, combinatorial=1.4, cost=1500),
    Row(polynomial.quadratic_combination, elementary=1.8, combinatorial=1.8, algebraic=1.08),
    Row(telescopes.cut_telescoping, elementary=1.9, combinatorial=1.6, cost=1500),
    Row(ranges.edges, elementary=1.9, combinatorial=1.6),
    Row(hypotheses.homogenised, elementary=2.2, combinatorial=3.0, algebraic=1.1, cost=2000),
    Row(squares.squares, elementary=2.2, combinatorial=2.6, algebraic=1.22, cost=5000),
    Row(identities.inverse_angles, elementary=2.2, combinatorial=3.0, cost=4000),
    Row(sides.contraposition, elementary=2.3, combinatorial=3.0),
    Row(simplices.many_differences, elementary=2.6, combinatorial=3.0, algebraic=1.2, cost=1000),
    Row(polynomial.higher_combination, elementary=2.6, combinatorial=3.0, cost=2000),
    Row(squares.higher_squares, elementary=3.0, combinatorial=3.5, algebraic=1.6, cost=5000),
    Row(ranges.long_bisection, elementary=3.0, combinatorial=3.0, cost=20000),
    Row(covering.long_covering, elementary=3.2, combinatorial=3.2, cost=80000),
)


def schedule(rows: Sequence[Row]) -> Schedule:
    def ordered(levels: Sequence[float]) -> list[Turn]:
        turns = (
            Turn(row.method, level, row.trust, row.cost) for row, level in zip(rows, levels, strict=True)
        )
        return sorted(turns, key=lambda turn: turn.level)

    elementary = ordered([row.elementary for row in rows])
    combinatorial = ordered([row.combinatorial for row in rows])
    algebraic = ordered([row.algebraic or row.elementary for row in rows])

    def turns(goal: Goal) -> Sequence[Turn]:
        if is_combinatorial(goal.show.expr):
            return combinatorial
        return elementary if is_transcendental(goal.show.expr) else algebraic

    return turns
