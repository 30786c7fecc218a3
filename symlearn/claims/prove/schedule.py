"""Which methods are tried on a goal, and in what order.

tests/benchmarks/tune_schedule.py tunes the numbers. They decide only how soon a proof is found.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from symlearn.claims.prove.methods import (
    bounding,
    budgets,
    classes,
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
from symlearn.claims.prove.search import Schedule, Turn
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
    cost: int = 50


TABLE: Mapping[str, Row] = {
    "linear": Row(polynomial.linear_combination, elementary=0.7, combinatorial=0.7),
    "class lemmas": Row(classes.lemmas, elementary=0.8, combinatorial=0.8, trust=3.0),
    "equations": Row(tidying.equations, elementary=0.8, combinatorial=0.8, trust=2.0),
    "disjunctions": Row(tidying.disjunctions, elementary=0.9, combinatorial=0.9, trust=2.0),
    "shifts": Row(substitution.shifts, elementary=0.9, combinatorial=0.9, algebraic=1.3, trust=2.0),
    "alternatives": Row(hypotheses.alternatives, elementary=0.9, combinatorial=0.9, trust=2.0),
    "few exceptions": Row(hypotheses.few_exceptions, elementary=1.5, combinatorial=1.5, algebraic=1.1),
    "angle sums": Row(identities.angle_sums, elementary=1.3, combinatorial=1.8),
    "pythagoras": Row(identities.pythagoras, elementary=1.2, combinatorial=1.8),
    "inverse functions": Row(identities.inverse_functions, elementary=1.1, combinatorial=1.8, trust=1.5),
    "recurrences": Row(identities.recurrences, elementary=1.35, combinatorial=1.8),
    "tails": Row(covering.covering_tails, elementary=1.15, combinatorial=1.15),
    "covering": Row(partial(covering.covering, 100), elementary=1.8, combinatorial=1.7),
    "long covering": Row(partial(covering.covering, 3000), elementary=3.2, combinatorial=3.2),
    "multiples": Row(polynomial.multiples, elementary=0.85, combinatorial=0.85),
    "termwise": Row(telescopes.termwise, elementary=1.05, combinatorial=1.05, trust=2.0),
    "from infinity": Row(tails.from_infinity, elementary=1.05, combinatorial=1.05, trust=1.3),
    "real roots": Row(polynomial.roots, elementary=0.9, combinatorial=0.9),
    "differences": Row(
        partial(simplices.ordered_differences, 20_000), elementary=1.25, combinatorial=1.8, algebraic=0.95
    ),
    "irrelevant": Row(tidying.irrelevant, elementary=1.0, combinatorial=1.0, trust=2.0),
    "leftovers": Row(tidying.leftovers, elementary=1.0, combinatorial=1.0, trust=2.0),
    "pieces": Row(partial(tidying.pieces, False), elementary=1.0, combinatorial=1.0, trust=2.0),
    "negative bases": Row(recursion.negative_bases, elementary=1.0, combinatorial=1.0, trust=2.0),
    "neighbours": Row(recursion.neighbours, elementary=1.0, combinatorial=1.0, trust=2.0),
    "factors": Row(polynomial.factors, elementary=1.05, combinatorial=1.05, trust=1.3),
    "shares": Row(budgets.shares, elementary=1.02, combinatorial=1.02, trust=1.3),
    "implicit roots": Row(
        hypotheses.implicit_roots, elementary=1.05, combinatorial=1.05, algebraic=1.5, trust=1.5
    ),
    "exposure": Row(sides.exposure, elementary=1.08, combinatorial=1.5, trust=1.5),
    "logarithms": Row(sides.logarithms, elementary=1.1, combinatorial=2.4, trust=1.4),
    "thresholds": Row(monotonicity.thresholds, elementary=1.15, combinatorial=1.8, trust=1.5),
    "contradiction": Row(tidying.contradiction, elementary=1.2, combinatorial=1.1),
    "relations": Row(tidying.relations, elementary=1.2, combinatorial=1.3),
    "powers": Row(sides.powers, elementary=1.2, combinatorial=2.4),
    "rounding": Row(recursion.rounding, elementary=1.2, combinatorial=1.4),
    "residues": Row(recursion.residues, elementary=1.45, combinatorial=1.05),
    "closed forms": Row(telescopes.closed_forms, elementary=1.2, combinatorial=1.1, trust=2.0),
    "alignment": Row(telescopes.alignment, elementary=1.5, combinatorial=1.1),
    "derivatives": Row(monotonicity.derivatives, elementary=1.25, combinatorial=1.8),
    "scaled derivatives": Row(monotonicity.scaled_derivatives, elementary=1.3, combinatorial=2.4),
    "hypotheses": Row(bounding.by_hypotheses, elementary=1.3, combinatorial=1.1),
    "estimates": Row(partial(bounding.by_estimates, False), elementary=1.3, combinatorial=1.1),
    "series": Row(bounding.by_series, elementary=0.95, combinatorial=0.95, trust=2.0),
    "restatement": Row(sides.hypotheses, elementary=1.3, combinatorial=2.0),
    "inversion": Row(sides.inversion, elementary=1.3, combinatorial=2.0),
    "implied ranges": Row(hypotheses.implied_ranges, elementary=1.3, combinatorial=1.6, trust=1.3),
    "all pieces": Row(partial(tidying.pieces, True), elementary=1.35, combinatorial=1.35, trust=1.3),
    "bisection": Row(ranges.bisection, elementary=1.4, combinatorial=2.0),
    "values": Row(ranges.values, elementary=1.4, combinatorial=1.3),
    "induction": Row(recursion.induction, elementary=1.4, combinatorial=1.2),
    "unfolding": Row(recursion.unfolding, elementary=1.4, combinatorial=1.3),
    "sections": Row(ranges.sections, elementary=1.42, combinatorial=3.0),
    "root variables": Row(radicals.root_variables, elementary=1.7, combinatorial=2.6, algebraic=1.1),
    "means": Row(radicals.means, elementary=1.7, combinatorial=2.6, algebraic=1.02),
    "root tangents": Row(radicals.tangents, elementary=1.7, combinatorial=2.6, algebraic=1.02),
    "homogeneous": Row(hypotheses.homogenised, elementary=2.2, combinatorial=3.0, algebraic=1.1),
    "compounds": Row(substitution.compounds, elementary=1.5, combinatorial=2.6),
    "exponentials": Row(sides.exponentials, elementary=1.5, combinatorial=2.4),
    "elementary estimates": Row(partial(bounding.by_estimates, True), elementary=1.5, combinatorial=2.8),
    "atoms": Row(substitution.atoms, elementary=1.6, combinatorial=2.2),
    "infinity": Row(substitution.infinity, elementary=1.6, combinatorial=3.0),
    "telescopes": Row(telescopes.telescoping, elementary=1.7, combinatorial=1.4),
    "quadratic": Row(polynomial.quadratic_combination, elementary=1.8, combinatorial=1.8, algebraic=1.2),
    "squares": Row(partial(squares.squares, [0]), elementary=2.2, combinatorial=2.6, algebraic=1.22),
    "long differences": Row(
        partial(simplices.ordered_differences, 600_000), elementary=2.6, combinatorial=3.0, algebraic=1.2
    ),
    "edges": Row(ranges.edges, elementary=1.9, combinatorial=1.6),
    "contraposition": Row(sides.contraposition, elementary=2.3, combinatorial=3.0),
    "higher squares": Row(partial(squares.squares, [1, 2]), elementary=3.0, combinatorial=3.5, algebraic=1.6),
    "higher": Row(polynomial.higher_combination, elementary=2.6, combinatorial=3.0),
    "long bisection": Row(ranges.long_bisection, elementary=3.0, combinatorial=3.0),
}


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
