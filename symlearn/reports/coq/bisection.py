"""The rules that halve a box until intervals settle each part, directly or by the mean value form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from symlearn.kernel.language.terms import And, App, Cmp, Not, Or, Term, Var, app, substitute
from symlearn.kernel.numbers.intervals import exactly
from symlearn.kernel.scalar.algebra import variable
from symlearn.kernel.scalar.goals import Goal
from symlearn.reports.coq.calculus import continuous, slope, with_slope
from symlearn.reports.coq.enclosures import Enclosure
from symlearn.reports.coq.scope import Scope
from symlearn.reports.coq.shapes import number, shape, stated
from symlearn.reports.coq.signs import DIGITS
from symlearn.reports.coq.statements import OutOfReach
from symlearn.reports.coq.steps import Lambda, Step, block, new_variable
from symlearn.reports.coq.work import Work

MAX_BOXES = 24


class _Split(NamedTuple):
    name: str
    lower: _Split | None = None
    upper: _Split | None = None


def _parsed(preorder: Iterator[str]) -> _Split | None:
    return _Split(name, _parsed(preorder), _parsed(preorder)) if (name := next(preorder)) else None


def _side(scope: Scope, name: str) -> Enclosure:
    found = scope.ranges(DIGITS).range(variable(name))
    if not found.interval.bounded:
        raise OutOfReach(f"no reason was found for a bound on {name}")
    return found


def _ends(x: Enclosure) -> tuple[fmpq, fmpq]:
    return x.interval.low.value, x.interval.high.value


def _enclosed(scope: Scope, term: Term) -> Enclosure:
    e, equal = scope.normal(term)
    ranges = scope.ranges(DIGITS)
    found = ranges.range(e)
    if not found.interval.bounded:
        raise OutOfReach("no reason was found for a bound in a bisection")
    return ranges.enclosed(term, found.interval.short(), [found.low, equal], [found.high, equal])


def _slopes(work: Work, f: Term, name: str, low: Term, high: Term) -> tuple[Enclosure, Step]:
    """Bounds on the derivative strictly between the ends, and why it exists and has them."""
    x, d, text = Var(name), Var("d"), new_variable(name)
    moved = work.scope.binding(name, text)
    inside = [moved.assumed(side) for side in (Cmp("<", low, x), Cmp("<", x, high))]
    inner = work.within(moved.knowing(*((why.formula, why) for why in inside)))
    derivative, why = slope(inner, f, name)
    found = _enclosed(inner.scope, derivative)
    least, greatest = map(number, _ends(found))
    between = And((Cmp("<=", least, d), Cmp("<=", d, greatest)))
    met = inner.scope.linear(substitute(between, {"d": derivative}), found.low, found.high)
    return found, block(inside, with_slope(inner, Lambda(name, f), why, Lambda("d", between), met), [text])


def _by_mean_value(work: Work, goal: Goal) -> Step | None:
    """Move each variable in turn to the middle of its side. The slopes bound what each move changes."""
    f, change, reasons = shape(goal.show.expr), exactly(fmpq(0)), list[Step | None]()
    for name in sorted(goal.show.expr.free):
        side = _side(work.scope, name)
        x, (low, high) = Var(name), _ends(side)
        a, c, b = map(number, (low, (low + high) / 2, high))
        if low == high:
            continue
        scope, centred = work.scope, substitute(f, {name: c})
        ends = scope.linear(Cmp("<=", a, x), side.low), scope.linear(Cmp("<=", x, b), side.high)
        inside = scope.linear(And((Cmp("<", a, c), Cmp("<", c, b))))
        continuities = [continuous(work, f, name, end) for end in (c, x)]
        slopes, why = _slopes(work, f, name, a, b)
        right, left = (
            Cmp("<=", App("+", (centred, App("*", (number(d), App("+", (x, app("neg", c))))))), f)
            for d in _ends(slopes)
        )
        form = Or((And((Cmp("<=", x, c), left)), And((Cmp("<=", c, x), right))))
        reasons += [scope.by(form, "mean_value_form", inside, *ends, *continuities, why), *ends]
        change = change.plus(slopes.interval.times(side.interval.plus(exactly(-(low + high) / 2))))
        f = centred
    middle = _enclosed(work.scope, f)
    if middle.interval.low.value + change.low.value <= 0:
        return None
    return work.scope.linear(stated(goal.show), middle.low, *reasons)


def _covered(work: Work, goal: Goal, tree: list[str]) -> Step:
    """Follow the tree. Where these intervals are wider than the kernel's, go on halving the longest side."""
    wanted, too_many = stated(goal.show), f"a bisection into over {MAX_BOXES} boxes is not translated"
    if tree.count("") > MAX_BOXES:
        raise OutOfReach(too_many)
    spare = iter(range(MAX_BOXES - tree.count("")))

    def settled(inner: Work) -> Step | None:
        if inner.scope.plainly(wanted) or inner.scope.conflict:
            return inner.show(wanted)
        with suppress(OutOfReach):
            return _by_mean_value(inner, goal)
        return None

    def width(inner: Work, name: str) -> fmpq:
        low, high = _ends(_side(inner.scope, name))
        return high - low

    def within(inner: Work, split: _Split | None) -> Step:
        if split is None:
            if why := settled(inner):
                return why
            if next(spare, None) is None or not goal.show.expr.free:
                raise OutOfReach(too_many)
            split = _Split(max(sorted(goal.show.expr.free), key=lambda name: width(inner, name)))
        low, high = _ends(_side(inner.scope, split.name))
        on = Cmp("<=", Var(split.name), number((low + high) / 2))
        lower = inner.supposing(on, lambda half: within(half, split.lower))
        upper = inner.supposing(Not(on), lambda half: within(half, split.upper))
        return inner.scope.by(wanted, "by_cases", lower, upper)

    return within(work, _parsed(iter(tree)))


def bisect(work: Work, goal: Goal, tree: list[str]) -> Step:
    return _covered(work, goal, tree)


def taylor(work: Work, goal: Goal, name: str, order: int, tree: list[bool]) -> Step:
    """Only models of the first order are translated, so more boxes are needed than the certificate has."""
    return _covered(work, goal, [name if halved else "" for halved in tree])
