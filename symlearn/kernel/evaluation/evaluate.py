"""Evaluate terms and formulas at a point. An answer is certain; else Undefined or Undecided is raised."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.machine import Effort as Effort
from symlearn.kernel.evaluation.machine import Machine, Scope
from symlearn.kernel.evaluation.machine import Point as Point
from symlearn.kernel.evaluation.machine import Restrictions as Restrictions
from symlearn.kernel.language.terms import Formula, Term
from symlearn.kernel.numbers.arithmetic import Imprecise
from symlearn.kernel.numbers.rationals import to_fraction

T = TypeVar("T")
FULL = Effort()


def holds(formula: Formula, point: Point, effort: Effort = FULL) -> bool:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> holds(parse_formula("floor(log2(x)) == 30 and sqrt(2)^2 == 2"), {"x": 2**31 - 1})
    True
    """
    return _rising(lambda machine, scope: machine.test(formula)(scope), point, effort)


def admissible(given: Sequence[Formula], point: Point, effort: Effort = FULL) -> bool:
    """Whether every hypothesis holds. A false one excuses undefined terms in the others."""

    def attempt(machine: Machine, scope: Scope) -> bool:
        problems: list[Undecided | Undefined] = []
        for hypothesis in given:
            try:
                if not machine.test(hypothesis)(scope):
                    return False
            except (Undecided, Undefined) as problem:
                problems.append(problem)
        if problems:
            raise min(problems, key=lambda p: (not isinstance(p, Imprecise), isinstance(p, Undefined)))
        return True

    return _rising(attempt, point, effort)


def value(term: Term, point: Point, effort: Effort = FULL, bits: int = 60) -> Fraction | arb:
    """The exact value if it is a rational of moderate size, or else a ball accurate to so many bits."""

    def attempt(machine: Machine, scope: Scope) -> Fraction | arb:
        found = machine.compile(term)(scope)
        if isinstance(found, fmpq):
            return to_fraction(found)
        if found.rel_accuracy_bits() < bits and ctx.prec < effort.precisions[-1]:
            raise Imprecise("the ball is too wide")
        return found

    return _rising(attempt, point, effort)


def is_undefined(term: Term, point: Point, effort: Effort = FULL) -> bool:
    """The evaluator's verdict on this very term."""
    try:
        _rising(lambda machine, scope: machine.compile(term)(scope), point, effort)
    except Undefined:
        return True
    return False


def _rising(attempt: Callable[[Machine, Scope], T], point: Point, effort: Effort) -> T:
    for precision in effort.precisions:
        with ctx.workprec(precision):
            # Balls never settle a tie, so after a first failure exact tests are tried too.
            machine = Machine(effort, ties=precision != effort.precisions[0])
            try:
                return attempt(machine, machine.start(point))
            except Imprecise as problem:
                reason = str(problem)
    raise Undecided(reason)
