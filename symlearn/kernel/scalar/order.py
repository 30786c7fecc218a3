"""Rules of ordered fields, and the two that close polynomial goals."""

from collections import Counter
from itertools import filterfalse, pairwise
from typing import cast

from flint import acb, arb, ctx, fmpq, fmpq_poly

from symlearn.kernel.errors import Rejected
from symlearn.kernel.evidence import demand
from symlearn.kernel.numbers import arithmetic as real
from symlearn.kernel.numbers.algebraic import polynomial_at
from symlearn.kernel.scalar.algebra import Expr, product, together, total
from symlearn.kernel.scalar.context import PLAIN, Context
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import Fact, fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.signs import product_signs

MAX_ROOTS_DEGREE = 400


def inequality(goal: Goal) -> Expr:
    demand(goal.show.op in (">", ">="), "the rule needs an inequality")
    return goal.show.expr


def scale(goal: Goal, by: Expr) -> list[Goal]:
    """Divide the conclusion by something positive."""
    main = goal.asking(fact(goal.show.expr / by, goal.show.op))
    return [*defined(goal, by), *goal.asking(fact(by, ">")), *main]


def exceeds(goal: Goal, bound: Expr, strict: bool) -> list[Goal]:
    """The conclusion's expression is at least the bound, which has the right sign."""
    above = goal.asking(fact(inequality(goal) - bound, ">" if strict else ">="))
    return [*defined(goal, bound), *goal.asking(fact(bound, ">=" if strict else goal.show.op)), *above]


def tighten(goal: Goal) -> list[Goal]:
    """An integer above -1 is not negative."""
    demand(goal.context.is_integer(inequality(goal)), "the conclusion is not about an integer")
    return goal.asking(
        fact(goal.show.expr + 1, ">") if goal.show.op == ">=" else fact(goal.show.expr - 1, ">=")
    )


def both_sides(goal: Goal, right: Expr, function: str, exponent: int) -> list[Goal]:
    """Read the conclusion as `left op right`, and apply ln, exp or a power to both sides."""
    sides = [together(goal.show.expr + right), right]
    if function == "power":
        demand(1 <= exponent <= 64, "the exponent must be from 1 to 64")
        # For an inequality, only the larger side needs a sign.
        signed = [fact(side, ">=") for side in (sides[:1] if goal.show.op in (">", ">=") else sides)]
        images = [side**exponent for side in sides]
    else:
        demand(function in ("ln", "exp"), "the function must be ln, exp or power")
        signed = [fact(side, ">") for side in sides if function == "ln"]
        images = [PLAIN.apply(function, side) for side in sides]
    checks = [*defined(goal, right), *(check for sign in signed for check in goal.asking(sign))]
    return checks + goal.asking(
        fact(images[0] - images[1], goal.show.op), *filterfalse(goal.context.shows, signed)
    )


def combination(goal: Goal, products: list[list[Expr]]) -> list[Goal]:
    """Were the conclusion false, products that are not negative would have an impossible sum."""
    context = Context(goal.integers, (*goal.facts, goal.show.opposite))
    signs = [product_signs((context.signs(e), k) for e, k in Counter(part).items()) for part in products]
    for number, found in enumerate(signs, 1):
        demand(-1 not in found, f"product {number} may be negative")
    possible = {1} if {1} in signs else {0, 1}
    demand(not possible & PLAIN.signs(together(total(map(product, products)))), "the sum is no contradiction")
    return defined(goal, *{e: None for part in products for e in part})


def univariate(e: Expr, name: str) -> fmpq_poly | None:
    degrees = {m[0][1] if m else 0: c for m, c in e.terms.items()}
    if set(e.atoms) - {name} or not all(0 <= k <= MAX_ROOTS_DEGREE for k in degrees):
        return None
    return fmpq_poly([degrees.get(k, fmpq(0)) for k in range(int(max(degrees, default=0)) + 1)])


def roots(goal: Goal, name: str) -> list[Goal]:
    """Polynomials in one variable keep their signs between their roots, so test each root and each gap."""
    known: list[Fact] = [*goal.facts, goal.show.opposite]
    tests = [(p, f.signs) for f in known if (p := univariate(f.expr, name)) is not None]
    factors = {str(f): f for p, _ in tests if p for f, _ in p.factor()[1]}.values()
    with ctx.workprec(512):
        # FLINT isolates all roots, and gives the real ones an imaginary part of exactly zero.
        isolated = [
            (z, f) for f in factors for z, _ in cast(list[tuple[acb, int]], f.numer().complex_roots())
        ]
        found = sorted(((z.real, f) for z, f in isolated if z.imag.is_zero()), key=lambda root: root[0].mid())
        balls = [x for x, _ in found] or [arb(0)]
        demand(all(a < b for a, b in pairwise(balls)), "two roots are too close to tell apart")
        ends = [balls[0] - 1 - abs(balls[0]), balls[-1] + 1 + abs(balls[-1])]
        gaps = [(x, None) for x in (*ends, *((a + b) / 2 for a, b in pairwise(balls)))]
        for x, root_of in (*found, *gaps):
            if all(_sign(p, x, root_of) in allowed for p, allowed in tests):
                raise Rejected(f"the conclusion may fail near {name} = {x.str(6, radius=False)}")
    return []


def _sign(p: fmpq_poly, x: arb, root_of: fmpq_poly | None) -> int:
    return 0 if root_of is not None and not p % root_of else real.sign(polynomial_at(p, x))
