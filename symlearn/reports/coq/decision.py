"""Decide here what Coq's `lra` will be asked, so that no file holds a linear step that it would refuse.

As in `lra`, each monomial is an unknown of its own. So is each function's value, by its text.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from symlearn.kernel.language.terms import OPPOSITE, And, Cmp, Formula, Not, sub
from symlearn.kernel.scalar.algebra import ONE, Expr, primitive, variable
from symlearn.kernel.scalar.facts import Condition, Fact, fact, join
from symlearn.reports.coq.shapes import evaluated
from symlearn.reports.coq.syntax import Names, text
from symlearn.solvers.simplex import Farkas, solve_exactly


def condition(formula: Formula, names: Names, truth: bool = True) -> Condition:
    """The formula or its negation, in comparisons of polynomials by > and >=."""
    if isinstance(formula, Not):
        return condition(formula.part, names, not truth)
    if not isinstance(formula, Cmp):
        return join(
            isinstance(formula, And) == truth, (condition(part, names, truth) for part in formula.parts)
        )
    e = evaluated(sub(formula.left, formula.right), lambda leaf: variable(text(leaf, names)))
    op = formula.op if truth else OPPOSITE[formula.op]
    if op in ("==", "!="):
        side = ">=" if op == "==" else ">"
        return join(op == "==", (Fact(e, side), Fact(-e, side)))
    return fact(e, op)


def _cases(conditions: Sequence[Condition]) -> Iterator[list[Fact]]:
    if not conditions:
        yield []
    elif isinstance(first := conditions[0], Fact):
        yield from ([first, *others] for others in _cases(conditions[1:]))
    elif first.every:
        yield from _cases([*first.parts, *conditions[1:]])
    else:
        yield from (case for part in first.parts for case in _cases([part, *conditions[1:]]))


def _row(e: Expr) -> Expr:
    scale, whole = primitive(e) if e.terms else (1, e)
    return whole if scale > 0 else -whole


def _conflict(facts: list[Fact]) -> bool:
    facts = [*facts, Fact(ONE, ">")]  # the constant is one more unknown, which is positive
    rows = [_row(known.expr).terms for known in facts]
    columns = sorted({m for row in rows for m in row})
    matrix = np.array([[int(row[m].p) if m in row else 0 for m in columns] for row in rows], dtype=object)
    return isinstance(
        solve_exactly(matrix, np.array([known.op == ">" for known in facts]), tidy=False), Farkas
    )


def impossible(conditions: Sequence[Condition]) -> bool:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> [impossible([condition(parse_formula(f), {"x": "x"})]) for f in ("1 < x^2 < 1/2", "x^2 < 0")]
    [True, False]
    """
    return all(map(_conflict, _cases(conditions)))
