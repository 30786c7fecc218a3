"""Bisect a box, or split a range into parts that other methods can take."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby

from symlearn.claims.prove.methods.monotonicity import divisors
from symlearn.claims.prove.methods.plans import Plan, Proposal, step, then
from symlearn.claims.prove.methods.sampling import Point, sample, seen
from symlearn.claims.prove.methods.shapes import is_inequality, is_smooth, is_transcendental, limits, symbol
from symlearn.claims.prove.methods.tidying import open_conditions, split
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import calculus, discrete, taylor
from symlearn.kernel.scalar.algebra import Expr, lift, raised, together, variable
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal

_MAX_DEPTH = 22
_ORDER = 14  # of Taylor models


def _bisected(goal: Goal, boxes: int) -> Plan | None:
    start = calculus.starting_box(goal)
    names = [name for name in sorted(goal.show.expr.free) if start[variable(name)].bounded]
    if not 1 <= len(names) <= 3 or 0 in seen(goal, goal.show.expr):
        return None
    tree, pending = list[str](), [(start, 0)]
    while pending:
        box, depth = pending.pop()
        if calculus.settles(goal, box):
            tree.append("")
        elif depth > _MAX_DEPTH * len(names) or len(tree) > boxes:
            return None
        else:
            tree.append(names[depth % len(names)])
            pending += [(half, depth + 1) for half in reversed(calculus.halves(box, tree[-1]))]
    return Plan(calculus.bisect, {"tree": tree}, ())


def has_tight_end(goal: Goal, name: str) -> bool:
    """Whether the margin vanishes at an end of the range, which no box can then settle."""
    ends = (*limits(goal, symbol(name), below=True), *limits(goal, symbol(name), below=False))
    point = Point(0, goal.integers)
    return any(point.moved(name, point.value(end)).sign(goal.show.expr) == 0 for end in ends if not end.free)


def bisection(goal: Goal) -> Iterator[Proposal]:
    names = goal.show.expr.free
    if len(names) == 1:
        if not has_tight_end(goal, min(names)):
            yield 0, _bisected(goal, 60)
            yield 0, by_taylor_models(goal, min(names), 120)
    elif all(goal.context.range(variable(name)).bounded for name in names):
        yield 0, _bisected(goal, 40)


def by_taylor_models(goal: Goal, name: str, most: int) -> Plan | None:
    e, start, x = goal.show.expr, calculus.starting_box(goal), variable(name)
    if not (is_inequality(goal) and start[x].bounded and is_smooth(e, name)) or 0 in seen(goal, e):
        return None
    tree, pending = list[bool](), [(start, 0)]
    while pending:
        box, depth = pending.pop()
        tree.append(not (taylor.is_positive(e, box[x], _ORDER) or calculus.settles(goal, box)))
        if tree[-1]:
            if depth > _MAX_DEPTH or len(tree) > most:
                return None
            pending += [(half, depth + 1) for half in reversed(calculus.halves(box, name))]
    return Plan(taylor.taylor, {"name": name, "order": _ORDER, "tree": tree}, ())


def long_bisection(goal: Goal) -> Iterator[Proposal]:
    if all(goal.context.range(variable(name)).bounded for name in goal.show.expr.free):
        names = goal.show.expr.free
        yield 0, by_taylor_models(goal, min(names), 1500) if len(names) == 1 else None
        yield 0, _bisected(goal, 1500)


def _simplest(low: float, high: float) -> Expr:
    """A short fraction near the middle of the interval."""
    middle = Fraction((low + high) / 2)
    guesses = (middle.limit_denominator(2**k) for k in range(60))
    return lift(to_fmpq(next((x for x in guesses if abs(x - middle) <= (high - low) / 4), middle)))


def _cut_at(x: Expr, cuts: list[Expr], goal: Goal) -> Plan | None:
    plan = split(goal, fact(x - cuts[0], ">=")) if cuts else None
    return then(plan, partial(_cut_at, x, cuts[1:])) or plan


def sections(goal: Goal) -> Iterator[Proposal]:
    """In one variable, cut wherever the slope keeps its sign. The ends are then monotone, and each other
    part has one turning point: a point of equality, or else one that bisection can take."""
    e = goal.show.expr
    if len(e.free) != 1 or not is_smooth(e, name := min(e.free)) or not is_transcendental(e):
        return
    x = variable(name)
    points = sorted(sample(goal), key=lambda point: float(point.value(x).mid()))
    for form in (e, *(together(e / divisor) for divisor in divisors(goal, name))):
        slopes = [
            (point.sign(calculus.derivative(form, name)), float(point.value(x).mid())) for point in points
        ]
        runs = [
            [place for _, place in run] for _, run in groupby((s for s in slopes if s[0]), lambda s: s[0])
        ]
        if 1 < len(runs) < 8:
            first, *middle, last = runs
            spans = [
                (max(first[0], first[-1] - 2 - abs(first[-1])), first[-1]),
                *((run[0], run[-1]) for run in middle),
                (last[0], min(last[-1], last[0] + 2 + abs(last[0]))),
            ]
            yield 0, _cut_at(x, [_simplest(*span) for span in spans], goal)


def values(goal: Goal) -> Iterator[Proposal]:
    """Try each value of an integer that has few."""
    for a in dict.fromkeys([*goal.show.expr.inside, *map(symbol, sorted(goal.free))]):
        if a in goal.integers or a.op in ("floor", "ceil"):
            low, high = side = goal.context.range(raised(a))
            if side.bounded and high.value - low.value <= (300 if len(goal.free) == 1 else 8):
                yield 0, step(goal, discrete.values, target=raised(a))


def edges(goal: Goal) -> Iterator[Proposal]:
    """Split off the least values of an integer, an end of a real range, or a case of a definition."""
    e = goal.show.expr
    for a in e.inside:
        for question in open_conditions(goal, a):
            if seen(goal, question.expr) & question.signs:
                yield 0, split(goal, question)
    for name in sorted(e.free):
        x, lows = variable(name), limits(goal, symbol(name), below=True)
        if name in goal.integers:
            for low in lows:
                for count in (1, 4, 16) if len(e.free) == 1 else (1,):
                    yield 1, split(goal, fact(x - low - count, ">="))
        else:
            yield from ((1.5, split(goal, fact(x - end, ">"))) for end in lows)
            yield from (
                (1.5, split(goal, fact(x - end, "<"))) for end in limits(goal, symbol(name), below=False)
            )
            yield from ((2.5, split(goal, fact(x - c, ">="))) for c in (0, 1))
