"""Rules that rest on the mean value theorem. The kernel differentiates, and demands smoothness."""

from collections.abc import Iterator
from functools import lru_cache

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.evidence import demand
from symlearn.kernel.functions.record import Derivative
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import comparisons, fresh, sub, substitute
from symlearn.kernel.numbers.intervals import Interval, between, exactly
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import (
    ONE,
    ZERO,
    Atom,
    Expr,
    coefficients,
    raised,
    together,
    total,
    variable,
)
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import Condition, Fact, as_formula, fact
from symlearn.kernel.scalar.goals import Goal, goals, within
from symlearn.kernel.scalar.logic import bounds, linear, proper, shadow
from symlearn.kernel.scalar.order import inequality
from symlearn.kernel.scalar.signs import Signs

_BUILT_IN = ("var", "exp", "ln", "root", "poly")
SMOOTH = (*_BUILT_IN, *(name for name, f in REGISTRY.items() if f.derivative and name not in _BUILT_IN))
Box = dict[Expr, Interval]


def _recorded(a: Atom, name: str) -> tuple[Derivative, dict[str, Expr]]:
    """The derivative in the record of the atom's function, and the values of its parameters."""
    found = REGISTRY[a.op].derivative if a.op in REGISTRY else None
    if found is None or any(name in arg.free for arg in a.args[:-1]):
        raise Rejected(f"{a.op} cannot be differentiated")
    return found, dict(zip(REGISTRY[a.op].parameters, a.args, strict=True))


@lru_cache(maxsize=20_000)
def derivative(e: Expr, name: str) -> Expr:
    """It is right wherever the facts of `smoothness` hold."""
    parts = []
    for a in e.atoms:
        if name in a.free:
            # The logarithmic derivative of the atom; its k-th power has k times that.
            weighted = Expr({m: c * to_fmpq(k) for m, c in e.terms.items() for b, k in m if b == a})
            if a.op in _BUILT_IN:
                below = {"exp": [], "ln": [raised(a), *a.args], "var": [raised(a)]}.get(a.op, a.args)
            else:
                known, values = _recorded(a, name)
                weighted, below = weighted / raised(a) * PLAIN.expr(formulas.term(known.formula), values), []
            weighted = weighted * (derivative(a.args[-1], name) if a.args else ONE)
            for divisor in below:
                weighted = weighted / divisor
            parts.append(weighted)
    return together(total(parts))


def smoothness(e: Expr, name: str) -> Iterator[Fact]:
    """Where all of these hold, and the parts without the variable are defined, e is analytic in it."""
    for a, k in sorted({power for m in e.terms for power in m if name in power[0].free}):
        recorded = None if a.op in _BUILT_IN else _recorded(a, name)
        for arg in a.args:
            yield from smoothness(arg, name)
        if recorded:
            known, values = recorded
            for need in comparisons(formulas.condition(known.where)):
                yield fact(PLAIN.expr(sub(need.left, need.right), values), need.op)
        if a.op in ("ln", "root"):
            yield Fact(a.args[0], ">")
        if k < 0 and a.op != "exp":
            yield Fact(a.args[0] if a.op == "poly" else raised(a), "!=")


def _at(e: Expr, name: str, value: Expr) -> Expr:
    return PLAIN.substitute(e, {name: value})


def _limit(goal: Goal, name: str, end: Expr) -> tuple[list[Goal], Expr]:
    """The conclusion's limit at one end of an interval on which it is smooth, and what that rests on."""
    demand(name not in end.free, "an end of the interval cannot depend on the variable")
    e, checks = goal.show.expr, defined(goal, end)
    for a in e.atoms:
        # c(x)*ln(u)^k tends to 0 where the linear u and the analytic c both vanish.
        if a.op == "ln" and linear(a.args[0], proper(variable(name))) and _at(a.args[0], name, end) == ZERO:
            parts = coefficients(e, a)
            e = parts.pop(0, ZERO)
            for k, c in parts.items():
                demand(k > 0 and _at(c, name, end) == ZERO, "a logarithm has no limit at the end")
                for need in smoothness(c, name):
                    checks += goal.asking(Fact(_at(need.expr, name, end), need.op))
    return checks + defined(goal, substitute(as_term(e), {name: as_term(end)})), _at(e, name, end)


def throughout(goal: Goal, name: str, inside: list[Condition], show: Fact) -> list[Goal]:
    """Smoothness, and a sign, for all real values of the variable in an open interval."""
    integers, given = goal.integers - {name}, [*shadow(goal, name), *inside]
    needs = [*dict.fromkeys(smoothness(goal.show.expr, name)), show]
    return [check for need in needs for check in goals(integers, given, need)]


def monotone(goal: Goal, name: str, anchor: Expr, rising: bool, strict: bool, kept: list[Fact]) -> list[Goal]:
    """The conclusion holds at the anchor, and only improves from there to the variable's value.

    The anchor is below the variable if `rising`, and else above. Facts in `kept` hold all the way.
    """
    e, x, sign = inequality(goal), variable(name), 1 if rising else -1
    checks, start = _limit(goal, name, anchor)
    checks += goal.asking(fact((x - anchor) * sign, ">" if strict else ">="))
    far = [b for _, b in bounds(goal, proper(x)) if ("<" if rising else ">") in b.op]
    inside: list[Condition] = [
        fact((x - anchor) * sign, ">"),
        *(fact((b.value - x) * sign, ">") for b in far),
    ]
    on_the_way = variable(
        fresh(name, goal.free.union(goal.integers, anchor.free, *(f.expr.free for f in kept)))
    )
    way = (fact((on_the_way - anchor) * sign, ">"), fact((x - on_the_way) * sign, ">"))
    for known in kept:
        moved = substitute(as_term(known.expr), {name: as_term(on_the_way)})
        wider = Goal(goal.integers, (*goal.given, *way), goal.show)
        checks += [*defined(wider, moved), *wider.asking(fact(PLAIN.expr(moved), known.op))]
    slope = fact(derivative(e, name) * sign, ">" if strict else ">=")
    checks += throughout(goal, name, [*inside, *kept], slope)
    return checks + goal.asking(fact(start, ">=" if strict else goal.show.op))


def concave(goal: Goal, name: str, low: Expr, high: Expr) -> list[Goal]:
    """A concave function is least at an end of its interval."""
    e, x = inequality(goal), variable(name)
    checks = [*goal.asking(fact(x - low, ">=")), *goal.asking(fact(high - x, ">="))]
    bend = fact(derivative(derivative(e, name), name), "<=")
    checks += throughout(goal, name, [fact(x - low, ">"), fact(high - x, ">")], bend)
    for end in (low, high):
        needs, value = _limit(goal, name, end)
        checks += [*needs, *goal.asking(fact(value, goal.show.op))]
    return checks


def starting_box(goal: Goal) -> Box:
    return {variable(name): goal.context.range(variable(name)) for name in sorted(goal.free)}


def halves(box: Box, name: str) -> tuple[Box, Box]:
    x = variable(name)
    demand(x in box and box[x].bounded, f"{name} has no bounded range to bisect")
    low, high = box[x]
    middle = (low.value + high.value) / 2
    return {**box, x: box[x].meet(between(low.value, middle))}, {
        **box,
        x: box[x].meet(between(middle, high.value)),
    }


def settles(goal: Goal, box: Box) -> bool:
    """Whether the box lies outside a hypothesis or inside the conclusion."""
    e, inside = goal.show.expr, Signs(frozenset(), (), box)
    if inside.range(e).signs <= goal.show.signs or any(
        not inside.range(f.expr).signs & f.signs for f in goal.facts
    ):
        return True
    moving = {x: side for x, side in box.items() if x.free <= e.free}
    rough = any(a.free and a.op not in SMOOTH for a in e.inside)
    if rough or not all(side.bounded for side in moving.values()):
        return False
    # The mean value form, whose excess shrinks with the square of the width.
    centre = {x: (side.low.value + side.high.value) / 2 for x, side in moving.items()}
    found = Signs(frozenset(), (), {x: exactly(c) for x, c in centre.items()}).range(e)
    for x, side in moving.items():
        if not all(inside.range(need.expr).signs <= need.signs for need in smoothness(e, proper(x))):
            return False
        found = found.plus(inside.range(derivative(e, proper(x))).times(side.plus(exactly(-centre[x]))))
    return found.signs <= goal.show.signs


def bisect(goal: Goal, tree: list[str]) -> list[Goal]:
    """The tree lists, in preorder, the variable that halves each box, or "" for a box that is settled."""
    boxes = [starting_box(goal)]
    for name in tree:
        demand(bool(boxes), "the bisection tree is too long")
        box = boxes.pop()
        if name:
            boxes += reversed(halves(box, name))
        elif not settles(goal, box):
            sides = (as_formula(side) for x in box for side in within(x, box[x]))
            raise Rejected(f"interval arithmetic does not settle the box {', '.join(map(text, sides))}")
    demand(not boxes, "the bisection tree leaves a box out")
    return []
