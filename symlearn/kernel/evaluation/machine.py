"""Evaluation at the working precision. Terms become closures, since a sum may run a million times."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import NoReturn, cast

from flint import ctx, fmpq

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation import long_sums, matrices
from symlearn.kernel.evaluation.limits import values as limit_values
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.evaluation.measures import MEASURES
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
    Indicator,
    Not,
    Num,
    Quantified,
    Term,
    Var,
    fold_parts,
    sub,
    variables,
)
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.arithmetic import Value
from symlearn.kernel.numbers.rationals import to_fmpq

Point = Mapping[str, int | Fraction | fmpq | Algebraic | Matrix]
Restrictions = Callable[[str, int, int], Matrix]  # (class name, n, d) -> the class on {0..n-1}^d
Scope = dict[str, Value]
Compiled = Callable[[Scope], Value]
Test = Callable[[Scope], bool]
Indices = frozenset[str]  # the variables that are bound around a term
_OUTERMOST: Indices = frozenset()
_EXTREMES = {"maximum": "max", "minimum": "min"}


@dataclass(frozen=True)
class Effort:
    """How far evaluation goes before it gives up. A search passes something cheaper than the default."""

    precisions: tuple[int, ...] = (128, 512, 2048, 8192, 32768)
    terms: int = 10_000_000  # of all sums and products together
    restrictions: Restrictions | None = None


class Machine:
    """Its closures serve any number of points: call them on the scope that `start` returns for each.

    They raise Undefined only for a part of their own term that is reached, and Imprecise if a higher
    precision might decide.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> machine = Machine(Effort())
    >>> total = machine.compile(parse_term("sum(i/(x + 1), (i, 1, 3))"))
    >>> [total(machine.start({"x": x})) for x in (0, 1)]
    [6, 3]
    """

    def __init__(self, effort: Effort, ties: bool = False) -> None:
        """With `ties`, a ball that is provably an integer becomes that integer, which costs more."""
        self.effort, self.ties = effort, ties
        self.point: Point = {}
        self.terms = effort.terms  # that are left for this point
        self._known: dict[App, Value] = {}  # of parts that are the same in every round of a sum

    def start(self, point: Point) -> Scope:
        self.point, self.terms, self._known = point, self.effort.terms, {}
        return {
            name: x.value() if isinstance(x, Algebraic) else x if isinstance(x, fmpq) else to_fmpq(x)
            for name, x in point.items()
            if not isinstance(x, tuple)
        }

    def test(self, formula: Formula, indices: Indices = _OUTERMOST) -> Test:
        if isinstance(formula, Cmp):
            return self.comparison(formula, indices)
        if isinstance(formula, Quantified):
            return self.quantifier(formula, indices)
        if isinstance(formula, Not):
            part = self.test(formula.part, indices)
            return lambda scope: not part(scope)
        parts, join = [self.test(p, indices) for p in formula.parts], all if isinstance(formula, And) else any
        return lambda scope: join(part(scope) for part in parts)

    def comparison(self, formula: Cmp, indices: Indices) -> Test:
        left, right = self.compile(formula.left, indices), self.compile(formula.right, indices)
        difference, signs = sub(formula.left, formula.right), SIGNS[formula.op]
        return lambda scope: real.sign(self._snap(difference, left(scope) - right(scope), scope)) in signs

    def quantifier(self, formula: Quantified, indices: Indices) -> Test:
        """As a long `and` or `or`, from the first index on."""
        if not formula.limits:
            return _declining("a quantifier over the reals cannot be evaluated")
        (index,) = variables(formula.variable)
        body = self.test(formula.body, indices | {index})
        limits = self._limits(formula.limits, "a limit of a range", indices)

        def run(scope: Scope) -> bool:
            first, last = limits(scope)
            for k in range(first, last + 1):
                self.spend(1)
                if body({**scope, index: fmpq(k)}) != formula.every:
                    return not formula.every
            return formula.every

        return run

    def compile(self, term: Term, indices: Indices = _OUTERMOST) -> Compiled:
        if isinstance(term, Num):
            constant = to_fmpq(term.value)
            return lambda _: constant
        if isinstance(term, Var):
            name = term.name
            return lambda scope: scope[name]
        raw = self.application(term, indices)
        run = (lambda scope: self._snap(term, raw(scope), scope)) if self.ties else raw
        if not indices or not indices.isdisjoint(term.free):
            return run

        def once(scope: Scope) -> Value:
            if (found := self._known.get(term)) is None:
                found = self._known[term] = run(scope)
            return found

        return once

    def application(self, term: App, indices: Indices) -> Compiled:
        if limit_values.is_limit(term):
            return self.limit(term)
        if term.op in FOLDS:
            return self.fold(term, indices)
        if term.op in _EXTREMES:
            return self.extreme(term, indices)
        if isinstance(term, Indicator):
            condition = self.test(term.condition, indices)
            return lambda scope: real.ONE if condition(scope) else real.ZERO
        if term.op in MEASURES:
            measure, radius = MEASURES[term.op], [self.compile(arg, indices) for arg in term.args[1:]]
            return lambda scope: measure.value(
                self.matrix(term.args[0], scope, indices), *(part(scope) for part in radius)
            )
        if term.op not in REGISTRY:
            return _declining(f"{term.op} cannot be evaluated at a point")
        parts, settled = [self.compile(arg, indices) for arg in term.args], real.settled
        if term.op not in ("+", "*"):
            function = REGISTRY[term.op]
            return lambda scope: applied(function, [part(scope) for part in parts])
        first, rest, adding = parts[0], parts[1:], term.op == "+"

        def run(scope: Scope) -> Value:
            total = first(scope)
            for part in rest:
                total = settled(total + part(scope)) if adding else real.times(total, part(scope))
            return total

        return run

    def fold(self, term: App, indices: Indices) -> Compiled:
        summand, index, *ends = fold_parts(term)
        body, adding = self.compile(summand, indices | {index}), term.op == "sum"
        limits = self._limits(tuple(ends), f"a limit of a {term.op}", indices)

        def run(scope: Scope) -> Value:
            first, last = limits(scope)
            # Blocks give only a ball, so after a first failure the terms are added if that is affordable.
            if last - first > (self.terms if self.ties else long_sums.LONG):
                ball = long_sums.enclose(
                    term,
                    first,
                    last,
                    lambda part: self.compile(part, indices)(scope),
                    lambda k: body({**scope, index: fmpq(k)}),
                    lambda: self.setback(term),
                )
                if ball is not None:
                    return ball
            self.spend(max(0, last - first + 1))
            inner, total = dict(scope), cast(Value, real.ZERO if adding else real.ONE)
            for k in range(first, last + 1):
                inner[index] = fmpq(k)
                total = real.settled(total + body(inner)) if adding else real.times(total, body(inner))
            return total

        return run

    def limit(self, term: App) -> Compiled:
        """An integral or an infinite series."""

        def run(scope: Scope) -> Value:
            found = limit_values.enclose(limit_values.closed(term, scope), ctx.prec, _constant)
            self.spend(found.work)
            return found.value()

        return run

    def extreme(self, term: App, indices: Indices) -> Compiled:
        each, index, *ends = fold_parts(term)
        body, pick = self.compile(each, indices | {index}), REGISTRY[_EXTREMES[term.op]].value
        limits = self._limits(tuple(ends), f"a limit of a {term.op}", indices)

        def run(scope: Scope) -> Value:
            first, last = limits(scope)
            if first > last:
                raise Undefined(f"the {term.op} over an empty range")
            self.spend(last - first + 1)
            return reduce(pick, (body({**scope, index: fmpq(k)}) for k in range(first, last + 1)))

        return run

    def spend(self, terms: int) -> None:
        self.terms -= terms
        if self.terms < 0:
            raise Undecided(f"sums and products have more than {self.effort.terms:,} terms")

    def setback(self, fold: App) -> None:
        """A block of a long sum had to be narrowed. A search counts that as work."""

    def matrix(self, term: Term, scope: Scope, indices: Indices) -> Matrix:
        match term:
            case Var(name):
                return cast(Matrix, self.point[name])
            case App("dual", (inner,)):
                return matrices.dual(self.matrix(inner, scope, indices))
            case App("restrict", (App(family), App(shape, sizes))) if self.effort.restrictions:
                found = [whole(self.compile(x, indices)(scope), "a grid's size", least=1) for x in sizes]
                n, d = found if shape == "grid" else (2, found[0])
                return self.effort.restrictions(family.removeprefix(CLASS_PREFIX), n, d)
        raise Undecided("no evidence was given for a restricted class")

    def _limits(
        self, ends: tuple[Term, ...], role: str, indices: Indices
    ) -> Callable[[Scope], tuple[int, int]]:
        first, last = (self.compile(end, indices) for end in ends)
        return lambda scope: (whole(first(scope), role), whole(last(scope), role))

    def _snap(self, term: Term, x: Value, scope: Scope) -> Value:
        """Replace a ball by the integer in it, if the term is exactly that integer."""
        if not self.ties or isinstance(x, fmpq) or not x.rad() < fmpq(1, 2**64):
            return x
        nearest = real.integer_inside(x)
        if nearest is None:
            return x
        plain = Machine(self.effort)
        plain.point = self.point
        tied = vanishes(sub(term, int(nearest.p)), self.point, lambda part: plain.compile(part)(scope))
        return nearest if tied else x


def _constant(term: Term) -> Value:
    return Machine(Effort(terms=100_000), ties=True).compile(term)({})


def _declining(reason: str) -> Callable[[Scope], NoReturn]:
    def decline(_: Scope) -> NoReturn:
        raise Undecided(reason)

    return decline
