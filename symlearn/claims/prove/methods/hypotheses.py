"""Put nonlinear hypotheses to use: as roots, as ranges, and to make a conclusion homogeneous."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import cast

from flint import acb, fmpq, fmpq_poly

from symlearn.claims.prove.methods.plans import (
    DEAD_ENDS,
    Plan,
    Proposal,
    each,
    forgetting,
    having,
    step,
    then,
)
from symlearn.claims.prove.methods.sampling import likely, sample, seen
from symlearn.claims.prove.methods.shapes import (
    degree,
    is_affine,
    is_inequality,
    is_polynomial,
    monomial_degree,
    symbol,
)
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.scalar import logic, order
from symlearn.kernel.scalar.algebra import ZERO, Expr, coefficients, lift, together, total, variable
from symlearn.kernel.scalar.facts import Fact, fact
from symlearn.kernel.scalar.goals import Goal

_MAX_ROOT = 6
_MODERATE = 20  # a variable that stays below this on the sample is probably bounded


def implicit_roots(goal: Goal) -> Iterator[Proposal]:
    """Read y^2 == u as y == sqrt(u), and likewise for other powers, so that y can be eliminated."""
    for known in goal.facts:
        for name in sorted(known.expr.free - goal.integers) if known.op == "==" else ():
            parts = coefficients(known.expr, symbol(name))
            k = max(parts)
            if (
                parts.keys() != {0, k}
                or not 1 < k <= _MAX_ROOT
                or any(name in c.free for c in parts.values())
            ):
                continue
            x, signs = variable(name), goal.context.signs(variable(name))
            if signs >= {-1, 1}:
                yield 2, split(goal, fact(x, ">="))
                continue
            try:
                sign = -1 if -1 in signs else 1
                root = (
                    goal.context.power(together(-parts[0] / parts[k]) * sign ** int(k), 1 / Fraction(k))
                    * sign
                )
            except DEAD_ENDS:
                continue
            yield 0, _substituted(goal, name, root, sign, int(k))


def _substituted(goal: Goal, name: str, root: Expr, sign: int, k: int) -> Plan | None:
    equation = fact((variable(name) - root) * sign, "==")
    plan = then(step(goal, logic.have, claim=equation), lambda rest: step(rest, logic.eliminate, name=name))
    by_powers = partial(step, right=root * sign, function="power", exponent=k)
    return each(plan, lambda part: by_powers(part, order.both_sides) if part.show == equation else None)


def _real_roots(known: Fact, name: str) -> list[float]:
    polynomial = order.univariate(known.expr, name)
    return _roots_of(polynomial) if polynomial and polynomial.degree() > 1 else []


def _roots_of(polynomial: fmpq_poly) -> list[float]:
    isolated = cast(list[tuple[acb, int]], polynomial.numer().complex_roots())
    return sorted(float(z.real) for z, _ in isolated if z.imag.is_zero())


def _outwards(x: float, sign: int) -> Expr:
    """A short number a little beyond x, in the direction of the sign."""
    return lift(fmpq(ceil(8 * x) if sign > 0 else floor(8 * x), 8))


def _confined(goal: Goal, name: str) -> bool:
    """Whether a hypothesis bounds a sum of terms of top degree, among them a power of the variable."""
    for known in goal.facts:
        top = {m: c for m, c in known.expr.terms.items() if monomial_degree(m) == degree(known.expr) > 1}
        signs = {c > 0 for c in top.values()}
        bounding = len(signs) == 1 if known.op == "==" else signs == {False} and known.op != "!="
        if bounding and len(known.expr.free) > 1 and any(len(m) == 1 and m[0][0] == name for m in top):
            return True
    return False


def _implied_bounds(goal: Goal, name: str) -> Iterator[Fact]:
    x, whole = variable(name), name in goal.integers
    roots = [root for known in goal.facts for root in _real_roots(known, name)]
    places = [float(point.value(x).mid()) for point in sample(goal)] if _confined(goal, name) else []
    for sign, end in zip((-1, 1), goal.context.range(x), strict=True):
        for root in roots if end.infinite or whole else ():
            claim = fact((_outwards(root, sign) - x) * sign, ">=")
            if (left := goal.asking(claim)) and all(step(rest, order.roots, name=name) for rest in left):
                yield claim
                break
        else:
            if end.infinite and places and max(map(abs, places)) < _MODERATE:
                yield fact(x * -sign + ceil(max(map(abs, places))), ">=")


def implied_ranges(goal: Goal) -> Iterator[Proposal]:
    """Bound the variables that only nonlinear hypotheses confine, for the methods that need a range."""
    yield 0, having(goal, [claim for name in sorted(goal.free) for claim in _implied_bounds(goal, name)])


def few_exceptions(goal: Goal) -> Iterator[Proposal]:
    """A lower bound on an integer can fail only below the conclusion's last root, at few values."""
    if len(goal.show.expr.free) == 1 and goal.free <= goal.integers and len(goal.free) > 1:
        name = min(goal.show.expr.free)
        if (polynomial := order.univariate(goal.show.expr, name)) and polynomial.leading_coefficient() > 0:
            for root in _roots_of(polynomial)[-1:]:
                yield 0, split(goal, fact(variable(name) - ceil(root), ">="))


def consequences(goal: Goal, known: Fact) -> list[Fact]:
    """An upper bound on abs or max is one on each alternative, and likewise a lower bound on min."""
    for a in known.expr.atoms if known.op in (">", ">=") else ():
        parts = logic.linear(known.expr, a) if a.op in ("abs", "max", "min") else None
        if parts and goal.context.signs(parts[0]) == ({1} if a.op == "min" else {-1}):
            alternatives = (a.args[0], -a.args[0]) if a.op == "abs" else a.args
            return [fact(parts[0] * x + parts[1], known.op) for x in alternatives]
    return []


def alternatives(goal: Goal) -> Iterator[Proposal]:
    """Replace such a hypothesis by its two consequences, which needs no cases in the rest of the proof."""
    for known in goal.facts:
        if (claims := consequences(goal, known)) and not set(known.expr.atoms) <= set(goal.show.expr.inside):
            yield 0, then(having(goal, claims), partial(forgetting, known))
            return


def _by_degree(e: Expr) -> dict[Fraction, Expr]:
    found: dict[Fraction, Expr] = {}
    for m, c in e.terms.items():
        own = monomial_degree(tuple((a, k) for a, k in m if a.free))
        found[own] = found.get(own, ZERO) + Expr({m: c})
    return found


def homogenised(goal: Goal) -> Iterator[Proposal]:
    """Where a hypothesis compares two forms, multiply the terms by powers of their ratio, to one degree."""
    e = goal.show.expr
    if not is_inequality(goal) or not is_polynomial(e) or len(ours := _by_degree(e)) < 2:
        return
    for known in goal.facts:
        theirs = _by_degree(known.expr)
        if len(theirs) != 2 or len(known.expr.free) < 2 or known.op == "!=" or is_affine(known.expr):
            continue
        low, high = sorted(theirs)
        steps = {d: (d - min(ours)) / (high - low) for d in ours}
        most = _MAX_ROOT if all(len(part.terms) == 1 for part in theirs.values()) else 1
        if any(k.denominator > most for k in steps.values()) or seen(goal, theirs[low]) not in ({1}, {-1}):
            continue
        ratio = together(-theirs[high] / theirs[low])
        for kept in sorted(set(steps.values()), reverse=True):  # the terms that stay as they are
            bound = together(
                total(part * goal.context.power(ratio, kept - steps[d]) for d, part in ours.items())
            )
            if likely(goal, fact(e - bound, ">=")) and likely(goal, fact(bound, goal.show.op)):
                yield 0, _without(goal, known, bound)
                break


def _without(goal: Goal, known: Fact, bound: Expr) -> Plan | None:
    """Use the hypothesis to reach the bound, and show that without it."""
    main = goal.asking(fact(bound, goal.show.op))
    plan = step(goal, order.exceeds, bound=bound, strict=False)
    return each(plan, lambda part: forgetting(known, part) if part in main else None)
