"""Parameters of which only finitely many values matter."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from flint import fmpq_poly

from symlearn.kernel.language.expansion import conjuncts, expand, negation
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import (
    FALSE,
    OPPOSITE,
    SIGNS,
    TRUE,
    And,
    Cmp,
    Formula,
    Not,
    Num,
    Or,
    comparisons,
    conjunction,
    disjunction,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction

Values = dict[str, list[Fraction]]


def _roots(part: Cmp) -> list[Fraction] | None:
    """Where the two sides, in one name, are equal. None if they always are, or may be at an irrational."""
    p = {len(m): to_fmpq(c) for m, c in expand(sub(part.left, part.right)).items()}
    if not p:
        return None
    factors = [f for f, _ in fmpq_poly([p.get(k, 0) for k in range(max(p) + 1)]).factor()[1]]
    return [to_fraction(-f[0] / f[1]) for f in factors] if all(f.degree() == 1 for f in factors) else None


def pinned(family: Family) -> Values:
    """The values of each parameter that a conjunct of the condition confines by equations in it alone.

    >>> from symlearn.kernel.language.families import parse_family
    >>> list(map(int, pinned(parse_family("a*x > b", ["x"], "a^2 == 1 or a == 5"))["a"]))
    [-1, 1, 5]
    """
    found: Values = {}
    for part in conjuncts(family.where):
        options = part.parts if isinstance(part, Or) else (part,)
        if len(names := variables(part)) == 1:
            roots = [_roots(x) if isinstance(x, Cmp) and x.op == "==" else None for x in options]
            if None not in roots:
                found.setdefault(min(names), sorted({x for own in roots for x in own or ()}))
    return found


def selectors(family: Family) -> Values:
    """For each parameter that the formula only compares with numbers, a value in each range between those.

    >>> from symlearn.kernel.language.families import parse_family
    >>> list(map(str, selectors(parse_family("j == 1 and x > t or j > 2", ["x"]))["j"]))
    ['0', '1', '3/2', '2', '3']
    """
    cuts: dict[str, set[Fraction]] = {
        name: set() for name in sorted(variables(family.formula) - set(family.vars))
    }
    for part in set(comparisons(family.formula)):
        names = variables(part) & cuts.keys()
        roots = _roots(part) if names and len(variables(part)) == 1 else None
        for name in names:
            if roots is None:
                del cuts[name]
            else:
                cuts[name].update(roots)
    return {name: _samples(sorted(roots)) for name, roots in cuts.items()}


def _samples(cuts: list[Fraction]) -> list[Fraction]:
    if not cuts:
        return [Fraction(0)]
    return sorted([cuts[0] - 1, *cuts, *((a + b) / 2 for a, b in pairwise(cuts)), cuts[-1] + 1])


def cases(family: Family, name: str, values: list[Fraction]) -> dict[Formula, Fraction]:
    """The different formulas that these values of the parameter leave, each with one of its values."""
    return {settled(substitute(family.formula, {name: Num(x)}), {}): x for x in values}


def settled(formula: Formula, truths: Mapping[Formula, bool]) -> Formula:
    """With these comparisons decided, and those that have no name in them."""
    match formula:
        case Cmp() if truths and formula in truths:
            return TRUE if truths[formula] else FALSE
        case Cmp(op, left, right) if not (variables(left) or variables(right)):
            one, other = (expand(side).get((), 0) for side in (left, right))
            return TRUE if (one > other) - (one < other) in SIGNS[op] else FALSE
        case Cmp():
            return formula
        case Not(part):
            return negation(settled(part, truths))
    neutral, decisive = (TRUE, FALSE) if isinstance(formula, And) else (FALSE, TRUE)
    parts = []
    for part in formula.parts:
        if (found := settled(part, truths)) == decisive:
            return decisive
        if found != neutral:
            parts.append(found)
    if len(parts) > 1 and not set(parts).isdisjoint(map(opposite, parts)):
        return decisive
    return conjunction(parts) if isinstance(formula, And) else disjunction(parts)


def opposite(formula: Formula) -> Formula:
    """The negation, which for a comparison is a comparison."""
    if isinstance(formula, Cmp):
        return Cmp(OPPOSITE[formula.op], formula.left, formula.right)
    return negation(formula)
