"""Evaluate terms and formulas at a point. An answer is certain; else Undefined or Undecided is raised."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar, cast

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation import long_sums, matrices
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.evaluation.ties import vanishes
from symlearn.kernel.evaluation.verdicts import applied, whole
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import (
    CLASS_PREFIX,
    FOLDS,
    SIGNS,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Term,
    Var,
    fold_parts,
    sub,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.arithmetic import Imprecise, Value
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction

Point = Mapping[str, int | Fraction | Algebraic | Matrix]
Restrictions = Callable[[str, int, int], Matrix]  # (class name, n, d) -> the class on {0..n-1}^d
_Scope = dict[str, Value]
_Compiled = Callable[[_Scope], Value]
T = TypeVar("T")


@dataclass(frozen=True)
class Effort:
    """How far evaluation goes before it gives up. A search passes something cheaper than the default."""

    precisions: tuple[int, ...] = (128, 512, 2048, 8192, 32768)
    terms: int = 10_000_000  # of all sums and products together
    restrictions: Restrictions | None = None


FULL = Effort()


def holds(formula: Formula, point: Point, effort: Effort = FULL) -> bool:
    """
    >>> from symlearn.kernel.language.parser import parse_formula
    >>> holds(parse_formula("floor(log2(x)) == 30 and sqrt(2)^2 == 2"), {"x": 2**31 - 1})
    True
    """
    return _rising(lambda run: run.truth(formula), point, effort)


def admissible(given: Sequence[Formula], point: Point, effort: Effort = FULL) -> bool:
    """Whether every hypothesis holds. A false one excuses undefined terms in the others."""

    def attempt(run: _Run) -> bool:
        problems: list[Undecided | Undefined] = []
        for hypothesis in given:
            try:
                if not run.truth(hypothesis):
                    return False
            except (Undecided, Undefined) as problem:
                problems.append(problem)
        if problems:
            raise min(problems, key=lambda p: (not isinstance(p, Imprecise), isinstance(p, Undefined)))
        return True

    return _rising(attempt, point, effort)


def value(term: Term, point: Point, effort: Effort = FULL, bits: int = 60) -> Fraction | arb:
    """The exact value if it is a rational of moderate size, or else a ball accurate to so many bits."""

    def attempt(run: _Run) -> Fraction | arb:
        found = run.value(term)
        if isinstance(found, fmpq):
            return to_fraction(found)
        if found.rel_accuracy_bits() < bits and ctx.prec < effort.precisions[-1]:
            raise Imprecise("the ball is too wide")
        return found

    return _rising(attempt, point, effort)


def is_undefined(term: Term, point: Point, effort: Effort = FULL) -> bool:
    """The evaluator's verdict on this very term."""
    try:
        _rising(lambda run: run.value(term), point, effort)
    except Undefined:
        return True
    return False


def _rising(attempt: Callable[["_Run"], T], point: Point, effort: Effort) -> T:
    for precision in effort.precisions:
        with ctx.workprec(precision):
            try:
                # Balls never settle a tie, so after a first failure exact tests are tried too.
                return attempt(_Run(point, effort, ties=precision != effort.precisions[0]))
            except Imprecise as problem:
                reason = str(problem)
    raise Undecided(reason)


class _Run:
    """One evaluation at one precision. Terms become closures, since a sum may run a million times."""

    def __init__(self, point: Point, effort: Effort, ties: bool) -> None:
        self.point, self.effort, self.ties, self.terms = point, effort, ties, effort.terms
        self.scope: _Scope = {
            name: x.value() if isinstance(x, Algebraic) else to_fmpq(x)
            for name, x in point.items()
            if not isinstance(x, tuple)
        }

    def truth(self, formula: Formula) -> bool:
        match formula:
            case Cmp(op, left, right):
                x, y = self.value(left), self.value(right)
                return real.sign(self.snap(sub(left, right), x - y, self.scope)) in SIGNS[op]
            case Not(part):
                return not self.truth(part)
        return (all if isinstance(formula, And) else any)(map(self.truth, formula.parts))

    def value(self, term: Term) -> Value:
        return self.compile(term, frozenset())(self.scope)

    def snap(self, term: Term, x: Value, scope: _Scope) -> Value:
        """Replace a ball by the integer in it, if the term is exactly that integer."""
        if not self.ties or isinstance(x, fmpq) or not (abs(x) < 2**64 and x.rad() < fmpq(1, 2**64)):
            return x
        nearest = x.unique_fmpz()
        if nearest is None:
            return x
        plain = _Run(self.point, self.effort, ties=False)
        plain.scope = scope
        difference = sub(term, int(nearest))
        return fmpq(nearest) if vanishes(difference, self.point, plain.value) else x

    def compile(self, term: Term, indices: frozenset[str]) -> _Compiled:
        if isinstance(term, Num):
            constant = to_fmpq(term.value)
            return lambda _: constant
        if isinstance(term, Var):
            name = term.name
            return lambda scope: scope[name]
        raw = self.application(term, indices)
        run = (lambda scope: self.snap(term, raw(scope), scope)) if self.ties else raw
        if not indices or not indices.isdisjoint(term.free):
            return run
        known: list[Value] = []  # the same in every round of the sums around it

        def once(scope: _Scope) -> Value:
            if not known:
                known.append(run(scope))
            return known[0]

        return once

    def application(self, term: App, indices: frozenset[str]) -> _Compiled:
        if term.op in FOLDS:
            return self.fold(term, indices)
        if term.op in matrices.MEASURES:
            return lambda scope: fmpq(matrices.MEASURES[term.op](self.matrix(term.args[0], scope)))
        parts, settled = [self.compile(arg, indices) for arg in term.args], real.settled
        if term.op not in ("+", "*"):
            function = REGISTRY[term.op]
            return lambda scope: applied(function, [part(scope) for part in parts])
        first, rest, adding = parts[0], parts[1:], term.op == "+"

        def run(scope: _Scope) -> Value:
            total = first(scope)
            for part in rest:
                total = settled(total + part(scope)) if adding else real.times(total, part(scope))
            return total

        return run

    def fold(self, term: App, indices: frozenset[str]) -> _Compiled:
        summand, index, *limits = fold_parts(term)
        body, adding = self.compile(summand, indices | {index}), term.op == "sum"
        ends = [self.compile(limit, indices) for limit in limits]

        def run(scope: _Scope) -> Value:
            first, last = (whole(end(scope), f"a limit of a {term.op}") for end in ends)
            # Blocks give only a ball, so after a first failure the terms are added if that is affordable.
            if last - first > (self.terms if self.ties else long_sums.LONG):
                ball = long_sums.enclose(
                    term,
                    first,
                    last,
                    lambda part: self.compile(part, indices)(scope),
                    lambda k: body({**scope, index: fmpq(k)}),
                )
                if ball is not None:
                    return ball
            self.terms -= max(0, last - first + 1)
            if self.terms < 0:
                raise Undecided(f"sums and products have more than {self.effort.terms:,} terms")
            inner, total = dict(scope), cast(Value, real.ZERO if adding else real.ONE)
            for k in range(first, last + 1):
                inner[index] = fmpq(k)
                total = real.settled(total + body(inner)) if adding else real.times(total, body(inner))
            return total

        return run

    def matrix(self, term: Term, scope: _Scope) -> Matrix:
        match term:
            case Var(name):
                return cast(Matrix, self.point[name])
            case App("dual", (inner,)):
                return matrices.dual(self.matrix(inner, scope))
            case App("restrict", (App(family), App(shape, sizes))) if self.effort.restrictions:
                found = [whole(self.compile(x, frozenset())(scope), "a grid's size", 1) for x in sizes]
                n, d = found if shape == "grid" else (2, found[0])
                return self.effort.restrictions(family.removeprefix(CLASS_PREFIX), n, d)
        raise Undecided("no evidence was given for a restricted class")
