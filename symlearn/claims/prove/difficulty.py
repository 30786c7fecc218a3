"""A guess at how hard a goal is, which orders the search."""

import math
from collections.abc import Collection

from symlearn.kernel.scalar.algebra import Atom, Expr
from symlearn.kernel.scalar.calculus import SMOOTH
from symlearn.kernel.scalar.goals import Goal

_WEIGHTS = {"var": 0, "poly": 0.3, "root": 1.5, "ln": 2.5, "exp": 3, "floor": 4, "ceil": 4, "factorial": 5}
_SMOOTH_WEIGHT, _OTHER_WEIGHT = 3, 8
_REPEATED, _UNUSED = 0.6, 0.8


def _weight(op: str) -> float:
    return _WEIGHTS.get(op, _SMOOTH_WEIGHT if op in SMOOTH else _OTHER_WEIGHT)


def _functions(e: Expr, known: Collection[Atom] = ()) -> float:
    # A product of exponentials is one function, and a second function of a kind adds less than the first.
    products = {tuple(a for a, _ in m if a.op == "exp" and a.free) for m in e.terms}
    lesser = {a for atoms in products for a in atoms} - {atoms[0] for atoms in products if atoms}
    total, met = 0.0, set()
    for a in sorted((a for a in e.inside if a.free and a not in lesser), key=lambda a: -len(a.free)):
        weight = 0 if a in known else _weight(a.op) * (1 + len(a.free) / 4)
        total += weight * (_REPEATED if a.op in met else 1)
        met.add(a.op)
    return total


def difficulty(goal: Goal) -> float:
    e, kinds = goal.show.expr, {a.op for a in goal.show.expr.inside}
    # A hypothesis about functions that the conclusion lacks must still be put to use.
    unused = max(
        (_functions(f.expr, [a for a in f.expr.inside if a.op in kinds]) for f in goal.facts), default=0
    )
    clutter = sum(0.1 + 0.1 * len(f.expr.inside) for f in goal.facts) + len(goal.given) - len(goal.facts)
    return 1 + _functions(e) + _UNUSED * unused + len(e.free) + math.pow(len(e.terms), 0.7) / 4 + clutter / 2


def size(goal: Goal) -> int:
    """The terms and functions of the goal, to which the work of a step is roughly proportional."""
    return sum(len(known.expr.terms) + len(known.expr.inside) for known in (*goal.facts, goal.show))
