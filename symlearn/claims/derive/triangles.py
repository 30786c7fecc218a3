"""The triangle inequality, wherever one vector whose norm is in play is a combination of others."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, permutations

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.shapes import all_unknowns, margin
from symlearn.claims.derive.vectors import bounded_product
from symlearn.kernel.language.sorts import ORIGIN
from symlearn.kernel.language.terms import ZERO, Cmp, Formula, Term, add, app, mul
from symlearn.kernel.logic.normal import as_term, components, expand, normal_term

_MOST_NORMS, _MOST_PARTS, _MOST_WAYS = 5, 3, 2
Combination = frozenset[tuple[Term, Term]]  # coefficients and vectors


def triangles(context: Context, formulas: Sequence[Formula]) -> Iterator[Fact]:
    # A norm of which only the sign is known is the least likely to help.
    bounded = _measured([formula for formula in formulas if not _is_a_sign(formula)])
    directions = {u: {x for _, x in components(expand(u))} for u in (*bounded, *_measured(formulas))}
    for whole, own in islice(directions.items(), _MOST_NORMS):
        others = sorted(
            (u for u in directions if u != whole), key=lambda u: (u not in bounded, len(directions[u] - own))
        )
        for parts in islice(_combinations(whole, others[:_MOST_NORMS]), _MOST_WAYS):
            yield from context.once(("triangle", parts), partial(_triangle, context, parts)) or ()


def _measured(formulas: Sequence[Formula]) -> list[Term]:
    return [x.args[0] for x in all_unknowns(formulas) if x.op == "norm"]


def _is_a_sign(formula: Formula) -> bool:
    compared = margin(formula)
    return compared is not None and compared[1] == ">=" and compared[0].lone is not None


def _combinations(whole: Term, others: Sequence[Term]) -> Iterator[Combination]:
    seen = set[Combination]()
    for size in range(1, _MOST_PARTS + 1):
        for vectors in permutations(others, size):
            if (found := _combination(whole, vectors)) and found not in seen:
                seen.add(found)
                yield found


def _combination(whole: Term, vectors: Sequence[Term]) -> Combination | None:
    """Cancel, by each vector in turn, a component that the later ones lack."""
    rest, found = expand(whole), []
    for place, u in enumerate(vectors):
        later = {x for v in vectors[place + 1 :] for _, x in components(expand(v))}
        left = {x: c for c, x in components(rest) if x not in later}
        ratios = (left[x] * (1 / c.rational) for c, x in components(expand(u)) if c.rational and x in left)
        if (ratio := next(ratios, None)) is None:
            return None
        rest -= ratio * expand(u)
        found.append((as_term(ratio), u))
    return None if rest.terms else frozenset(found)


def _triangle(context: Context, parts: Combination) -> list[Fact]:
    """Each partial sum is at most the one before it plus the length of the next part."""
    found: list[Fact] = []
    total: Term = ORIGIN
    for p, u in sorted(parts, key=repr):
        if not (sign := context.prove(Cmp(">=", p, ZERO), Effort.SIDE)):
            p, u = app("neg", p), app("neg", u)
            sign = context.prove(Cmp(">=", p, ZERO), Effort.SIDE)
        longer = normal_term(add(total, mul(p, u)))
        facts = [sign, context.by("length", of=total), context.by("length", of=u)]
        given = ["c^2 == a^2 + 2*p*x + p^2*b^2", "x <= a*b", "a >= 0", "b >= 0", "p >= 0"]
        lengths = {name: app("norm", v) for name, v in zip("abc", (total, u, longer), strict=True)}
        facts.append(sign and bounded_product(context, total, u))
        if not (fact := context.law(given, "c <= a + p*b", facts, x=app("dot", total, u), p=p, **lengths)):
            return []
        found.append(fact)
        total = longer
    return found
