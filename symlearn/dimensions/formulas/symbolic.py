"""Ask Z3: about given points, and about points that are unknowns themselves."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, pairwise

from symlearn.concepts.specialise import specialise
from symlearn.dimensions.formulas.labellings import Found, Refuted, hardest_first
from symlearn.dimensions.formulas.parts import together
from symlearn.dimensions.formulas.shapes import shapes
from symlearn.kernel.checks.shattering import Parameters, Point, Subject
from symlearn.kernel.checks.vc.parts import parts_of
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.expansion import conjuncts, expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import (
    And,
    Cmp,
    Formula,
    Not,
    Num,
    Term,
    Var,
    add,
    compare,
    comparisons,
    disjunction,
    map_comparisons,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.numbers.polynomials import Monomial
from symlearn.solvers.z3_bridge import Model, Satisfiable, Solver, Unknown

_PER_ROUND = 3  # labellings that are added to the query at once
_JOINED_FROM = 6  # points; for more, the labellings of a union or intersection come from its parts
_PATIENCE = 2.0  # seconds for one labelling of points that are only a guess


def _model(solver: Solver, seconds: float) -> Model | None:
    answer = solver.check(seconds)
    if isinstance(answer, Unknown):
        raise Undecided(answer.reason)
    return answer.model if isinstance(answer, Satisfiable) else None


def realise(
    family: Family, points: Sequence[Point], labellings: Iterable[str], seconds: float = math.inf
) -> Iterator[tuple[str, Parameters | None]]:
    """Each labelling with parameters that give it, or with None. The time is for each.

    >>> from symlearn.kernel.language.families import built_in
    >>> list(realise(built_in("thresholds", ["x"]), [(0,), (1,)], ["10"]))
    [('10', None)]
    """
    inside = [specialise(family.formula, dict(zip(family.vars, map(Num, p), strict=True))) for p in points]
    solver, names = Solver(), family.parameters
    solver.add(family.where)
    for labels in labellings:
        solver.push()
        solver.add(*(part if label == "1" else Not(part) for part, label in zip(inside, labels, strict=True)))
        model = _model(solver, seconds)
        solver.pop()
        yield labels, None if model is None else {name: model.get(name, Fraction(0)) for name in names}


def attempt(family: Family, points: Sequence[Point], patience: int, seconds: float) -> Found | list[str]:
    """Witnesses for all labellings, or the first few labellings that have none."""
    witnesses, missed = dict[str, Parameters](), list[str]()
    for labels, parameters in realise(family, points, hardest_first(len(points)), seconds):
        if parameters is not None:
            witnesses[labels] = parameters
        elif len(missed := [*missed, labels]) == patience:
            break
    return missed or Found(tuple(points), witnesses)


def candidates(subject: Subject, size: int, tries: int = 7) -> Iterator[list[Point]]:
    """Sets of small integer points that get the hardest labellings.

    >>> from symlearn.kernel.language.families import built_in
    >>> list(candidates(Subject(built_in("boxes", ["x", "y"])), 5))
    []
    """
    family = subject.family
    for points in shapes(size, len(family.vars), tries):
        if all(map(subject.admits, points)):
            with suppress(Undecided):
                answers = realise(family, points, islice(hardest_first(size), 2 * size + 2), _PATIENCE)
                if all(parameters is not None for _, parameters in answers):
                    yield points


def probe(subject: Subject, size: int, tries: int = 7) -> Found | None:
    """The first of the candidates that is shattered.

    >>> from symlearn.kernel.language.families import built_in
    >>> len(probe(Subject(built_in("boxes", ["x", "y"])), 4).witnesses)
    16
    """
    family = subject.family
    joined = size > _JOINED_FROM and len(parts_of(family).families) > 1
    for points in candidates(subject, size, tries):
        with suppress(Undecided):
            found = together(family, points) if joined else attempt(family, points, 1, _PATIENCE)
            if isinstance(found, Found):
                return found
    return None


def decide(subject: Subject, size: int) -> Found | Refuted | None:
    """Let Z3 choose the points. A labelling joins the query only once some choice has missed it.

    >>> from symlearn.kernel.language.families import built_in
    >>> decide(Subject(built_in("intervals", ["x"])), 3).reason
    'Z3 finds that no 3 points, taken in order, have the labelling 101'
    """
    family, solver, posed = subject.family, Solver(), dict[str, dict[str, Var]]()
    unknowns = [{x: Var(f"x{i}_{k}") for k, x in enumerate(family.vars)} for i in range(size)]
    solver.add(*(substitute(subject.domain, point) for point in unknowns))

    def pose(labels: str) -> dict[str, Var]:
        own = posed[labels] = {name: Var(f"p{len(posed)}_{k}") for k, name in enumerate(family.parameters)}
        parts = (family.formula if label == "1" else Not(family.formula) for label in labels)
        solver.add(substitute(family.where, own))
        solver.add(*(substitute(part, own | point) for part, point in zip(parts, unknowns, strict=True)))
        return own

    solver.add(*_order(family, unknowns, pose))
    while (model := _model(solver, math.inf)) is not None:
        values = [[model.get(x.name, Fraction(0)) for x in point.values()] for point in unknowns]
        points = [tuple(x if isinstance(x, Fraction) else x.lower for x in point) for point in values]
        found = attempt(family, points, _PER_ROUND, math.inf)
        if isinstance(found, Found):
            return found if all(map(subject.admits, points)) else None
        if not (new := [labels for labels in found if labels not in posed]):
            return None  # Z3's points are irrational, and their rational neighbours fail
        for labels in new:
            pose(labels)
    return Refuted(f"Z3 finds that no {size} points, taken in order, have {listing(list(posed))}")


def _order(
    family: Family, unknowns: list[dict[str, Var]], pose: Callable[[str], dict[str, Var]]
) -> Iterator[Formula]:
    """Renumbering a shattered set keeps it shattered, so the points may be taken in an order of our choice.

    For an intersection, that is the order of the parts that leave each point out when it alone is left out,
    and likewise for a union. Otherwise it is the order of the first coordinate.
    """
    size, first = len(unknowns), family.vars[0]
    for rest, own in ("10", "01") if len(family.vars) > 1 else ():
        if len(parts := conjuncts(normal(family.formula, rest == "1"))) > 2:
            for i, point in enumerate(unknowns):
                values = pose(rest * i + own + rest * (size - i - 1)) | point
                yield disjunction(
                    And((compare(Var(f"k{i}"), "==", k), Not(substitute(part, values))))
                    for k, part in enumerate(parts)
                )
            yield from (compare(Var(f"k{i}"), "<=", Var(f"k{i + 1}")) for i in range(size - 1))
            return
    yield from (compare(p[first], "<" if len(p) == 1 else "<=", q[first]) for p, q in pairwise(unknowns))


def listing(labellings: Sequence[str]) -> str:
    """
    >>> listing(["01", "10"])
    'the labellings 01, 10'
    """
    if len(labellings) > 4 or not labellings:
        return f"all of {len(labellings) or 'their'} labellings"
    return f"the {'labellings' if len(labellings) > 1 else 'labelling'} {', '.join(labellings)}"


def linearised(family: Family) -> Family | None:
    """A larger class in which each monomial is an unknown of its own, if none mixes the two kinds of name.

    >>> from symlearn.kernel.language.families import parse_family
    >>> linearised(parse_family("a^3 <= x^2 + y^2", ["x", "y"])).vars
    ('u1', 'u2')
    """
    parts = comparisons(And((family.formula, family.where)))
    expanded = {part: expand(sub(part.left, part.right)) for part in parts}
    monomials = dict.fromkeys(m for p in expanded.values() for m in p if m)
    kinds = {m: {name in family.vars for name in m} for m in monomials}
    if any(len(kind) > 1 for kind in kinds.values()) or {True} not in kinds.values():
        return None
    names = {m: f"u{k}" for k, m in enumerate(monomials)}

    def unknown(monomial: Monomial) -> list[Term]:
        return [Var(names[monomial])] if monomial else []

    def flat(part: Cmp) -> Formula:
        return compare(add(*(mul(c, *unknown(m)) for m, c in expanded[part].items())), part.op, 0)

    squares = (compare(Var(names[m]), ">=", 0) for m in names if m[::2] == m[1::2] and kinds[m] == {False})
    where = And(tuple(chain([map_comparisons(family.where, flat)], squares)))
    features = tuple(names[m] for m in names if kinds[m] == {True})
    return Family(features, map_comparisons(family.formula, flat), where)


def refute_linearised(subject: Subject, size: int) -> Refuted | None:
    """
    >>> from symlearn.kernel.language.families import parse_family
    >>> refute_linearised(Subject(parse_family("a^2 <= x^2 + y^2 <= b^2", ["x", "y"])), 3) is None
    False
    """
    larger = linearised(subject.family)
    if larger and isinstance(decide(Subject(larger), size), Refuted):
        return Refuted(f"Z3 finds that no {size} points are shattered, even with each monomial free to vary")
    return None
