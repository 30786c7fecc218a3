"""Signs of factors, roots in one variable, and positive combinations of the hypotheses."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement
from math import comb, prod

from symlearn.claims.prove.methods.plans import Plan, Proposal, having, step
from symlearn.claims.prove.methods.sampling import seen
from symlearn.claims.prove.methods.shapes import is_inequality
from symlearn.claims.prove.methods.tidying import split
from symlearn.kernel.scalar import logic, order
from symlearn.kernel.scalar.algebra import (
    ONE,
    Expr,
    Monomial,
    coefficients,
    factor,
    lift,
    monomial,
    product,
    raised,
    together,
)
from symlearn.kernel.scalar.facts import Fact, fact
from symlearn.kernel.scalar.goals import Goal, within
from symlearn.solvers.cones import cancelling

_MAX_PRODUCTS = 1500
_SHORT = 4  # terms in a divisor


def factors(goal: Goal) -> Iterator[Proposal]:
    powers, context = factor(goal.show.expr)[1], goal.context
    # An exponential that some term lacks is better left for logarithms.
    uneven = {
        a for m in goal.show.expr.terms for a in goal.show.expr.atoms if a.op == "exp" and a not in dict(m)
    }
    powers = {part: k for part, k in powers.items() if len(part.terms) > 1 or part.atoms[0] not in uneven}
    if list(powers.values()) in ([], [1]):
        return
    definite = {part: k for part, k in powers.items() if context.signs(part) in ({1}, {-1})}
    if definite:
        by = product((part * min(context.signs(part))) ** k for part, k in definite.items())
        poles = {a for a in goal.show.expr.atoms if a.op == "poly" and a.args[0] in definite}
        if poles.isdisjoint(together(goal.show.expr / by).atoms):
            yield 0, step(goal, order.scale, by=by)
        else:  # a denominator with a root does not cancel, so show the sign of the numerator
            sign = prod(min(context.signs(part)) ** abs(k) for part, k in definite.items())
            rest = product(part**k for part, k in factor(goal.show.expr)[1].items() if part not in definite)
            yield 0, having(goal, [fact(rest * factor(goal.show.expr)[0] * sign, goal.show.op)])
        return
    if goal.show.op == "==":
        yield from (
            (0, step(goal, logic.have, claim=Fact(part, "=="))) for part, k in powers.items() if k > 0
        )
        return
    needs = []
    for part, k in sorted(powers.items(), key=lambda item: len(item[0].key)):
        strict, signs = goal.show.op != ">=" and k > 0, seen(goal, part)
        if k % 2 == 0 or goal.show.op == "!=":
            needs += [Fact(part, "!=")] if strict else []
        elif signs >= {-1, 1}:
            yield 0, split(goal, Fact(part, ">="))
            return
        else:
            needs.append(fact(part, ("<" if -1 in signs else ">") + ("" if strict else "=")))
    yield 0, having(goal, [need for need in needs if not context.shows(need)])


def roots(goal: Goal) -> Iterator[Proposal]:
    for name in sorted(goal.show.expr.free or goal.free):
        if order.univariate(goal.show.expr, name) is not None:
            yield 0, step(goal, order.roots, name=name)


def premises(goal: Goal) -> list[Fact]:
    """The hypotheses and the ranges of the atoms, as inequalities."""
    known = [*goal.facts, goal.show.opposite]
    pieces = {
        raised(a, k if a.op in ("exp", "root") else 1 if k > 0 else -1): None
        for f in known for m in f.expr.terms for a, k in m
    }  # fmt: skip
    ranges = [side for piece in pieces for side in within(piece, goal.context.range(piece).short())]
    found = [side for side in ranges if all(c.height_bits() < 80 for c in side.expr.terms.values())]
    found += [*goal.facts, *(Fact(-f.expr, f.op) for f in goal.facts if f.op == "==")]
    return [f for f in dict.fromkeys(found) if f.op != "!="]


def _degree(e: Expr) -> float:
    return max((sum(abs(float(k)) for a, k in m if a.free) for m in e.terms), default=0)


def _squares(goal: Goal) -> list[Expr]:
    """Sums and differences of two monomials whose squares occur in the conclusion."""
    halves: list[Monomial] = [
        tuple((a, k // 2) for a, k in m) for m in goal.show.expr.terms if all(k % 2 == 0 for _, k in m)
    ]
    bases = list(
        dict.fromkeys(
            [ONE, *map(monomial, halves), *(raised(a) for a in goal.show.expr.atoms if a.op == "var")]
        )
    )[:8]
    return [*bases[1:], *(p + q * sign for p, q in combinations(bases, 2) for sign in (1, -1))]


def _combination(goal: Goal, size: int) -> Plan | None:
    if goal.show.op == "==":
        return None
    basic, denial = premises(goal), goal.show.opposite
    denials = [denial, Fact(-denial.expr, "==")] if denial.op == "==" else [denial]
    if size > 1 and comb(len(basic) + size, size) > _MAX_PRODUCTS:
        return None
    top = max(_degree(f.expr) for f in (*basic, denial)) + (1 if size > 1 else 0)
    parts: list[tuple[Fact, ...]] = [
        p for n in range(size + 1) for p in combinations_with_replacement(basic, n)
    ]
    multipliers = [(), *((f,) for f in basic if size > 1)]
    parts += [(*p, f) for p in multipliers for f in denials]
    squares = [Fact(e, ">=") for e in _squares(goal)] if size > 1 else []
    parts += [(*p, f, f) for p in multipliers for f in squares]
    parts = [p for p in parts if sum(_degree(f.expr) for f in p) <= top]
    strict = [all(f.op == ">" for f in p) for p in parts]
    weights = cancelling([product(f.expr for f in p).terms for p in parts], strict)
    if weights is None:
        return None
    products = [[lift(weight), *(f.expr for f in parts[j])] for j, weight in weights.items()]
    return step(goal, order.combination, products=products)


def linear_combination(goal: Goal) -> Iterator[Proposal]:
    # A monomial of the conclusion must be cancelled by a hypothesis, or be an atom with a range.
    stated = {m for known in goal.facts for m in known.expr.terms}
    if all(m in stated or len(m) < 2 for m in goal.show.expr.terms) and any(
        len(f.expr.atoms) > 1 for f in goal.facts
    ):
        yield 0, _combination(goal, 1)


def quadratic_combination(goal: Goal) -> Iterator[Proposal]:
    yield 0, _combination(goal, 2)


def higher_combination(goal: Goal) -> Iterator[Proposal]:
    yield 0, _combination(goal, min(5, max(3, int(_degree(goal.show.expr))))) or _combination(goal, 3)


def multiples(goal: Goal) -> Iterator[Proposal]:
    """The conclusion is a multiple of one hypothesis, plus what is plainly not negative."""
    e, context = goal.show.expr, goal.context
    for known in goal.facts if is_inequality(goal) else ():
        shared = sorted(set(known.expr.atoms).intersection(e.atoms), key=lambda a: (-len(a), a))
        for a in shared[:2] if known.op != "!=" and len(known.expr.atoms) > 1 else ():
            ours, theirs = coefficients(e, a), coefficients(known.expr, a)
            if ours.keys() == theirs.keys() and len(theirs[top := max(theirs)].terms) <= _SHORT:
                ratio = together(ours[top] / theirs[top])
                if known.op == "==" or -1 not in context.signs(ratio):
                    rest = together(e - ratio * known.expr)
                    if -1 not in context.signs(rest):
                        products = [
                            [ratio, known.expr],
                            [goal.show.opposite.expr],
                            *([[rest]] if rest.terms else []),
                        ]
                        yield 0, step(goal, order.combination, products=products)
