"""Choose simplices around the linear hypotheses, on which ordered differences show a polynomial's sign."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice, product

from flint import fmpq, fmpq_mat

from symlearn.claims.prove.methods.plans import DEAD_ENDS, Plan, Proposal, step
from symlearn.claims.prove.methods.polynomial import premises
from symlearn.claims.prove.methods.shapes import is_affine
from symlearn.kernel.scalar.algebra import ONE, Atom, Expr, raised
from symlearn.kernel.scalar.differences import MAX_ROUNDS, Form, Subdivision, coordinates, differences
from symlearn.kernel.scalar.goals import Goal

_MAX_SUBSETS, _MAX_CHOICES = 120, 4


def _components(atoms: list[Atom], walls: list[Expr]) -> list[list[Atom]]:
    """The atoms with all that the walls link them to, in groups that no wall joins."""
    groups = [{a} for a in atoms]
    for wall in walls:
        linked = set(wall.atoms).union(*(group for group in groups if not group.isdisjoint(wall.atoms)))
        groups = [*(group for group in groups if group.isdisjoint(linked)), linked]
    return sorted(sorted(group) for group in groups if not group.isdisjoint(atoms))


def _simplices(atoms: list[Atom], walls: list[Expr]) -> list[list[Expr]]:
    """Independent sets of the walls: first those that imply most of the others, and so lose least."""
    columns = [(), *(((a, 1),) for a in atoms)]

    def matrix(rows: list[Expr]) -> fmpq_mat:
        return fmpq_mat([[row.terms.get(m, fmpq(0)) for m in columns] for row in rows])

    walls, filling = [*sorted(walls, key=lambda wall: -len(wall.atoms)), ONE], list[Expr]()
    rank = matrix(walls).rank()
    for a in atoms:  # a direction in which nothing is known; the conclusion must not depend on it
        if matrix([*walls, *filling, raised(a)]).rank() > rank + len(filling):
            filling.append(raised(a))
    implied = {}
    for chosen in islice(combinations(walls, rank), _MAX_SUBSETS):
        with suppress(*DEAD_ENDS):
            weights = matrix(walls) * coordinates([*chosen, *filling])[1]
            implied[chosen] = sum(min(row) >= 0 for row in weights.tolist())
    best = sorted(implied, key=lambda chosen: -implied[chosen])
    exact = best and implied[best[0]] == len(walls)
    return [[*chosen, *filling] for chosen in best[: 1 if exact else _MAX_CHOICES]]


def _joined(simplices: Sequence[list[Expr]]) -> list[list[Expr]]:
    """Those that have 1 as a wall are cones, whose product is one cone. Its variables can be compared."""
    cone = [wall for simplex in simplices if ONE in simplex for wall in simplex if wall != ONE]
    bounded = [simplex for simplex in simplices if ONE not in simplex]
    return [[*cone, ONE], *bounded] if cone else bounded


def _hopeless(form: Form) -> bool:
    """Whether it is negative at the centre of its simplex, or near a vertex."""
    coefficients = form.polynomial.coeffs()
    return bool(coefficients) and min(sum(coefficients), coefficients[0], coefficients[-1]) < 0


def _subdivided(goal: Goal, simplices: list[list[Expr]], most_terms: int) -> Plan | None:
    with suppress(*DEAD_ENDS):
        subdivision = Subdivision(goal, simplices)
        if any(-1 in goal.context.signs(wall) for wall in subdivision.walls):
            return None
        for rounds, forms in enumerate(islice(subdivision.rounds(most_terms), MAX_ROUNDS // 3)):
            if not forms:
                return step(goal, differences, simplices=simplices, rounds=rounds)
            if any(map(_hopeless, forms)):
                break
    return None


def _ordered_differences(goal: Goal, most_terms: int) -> Iterator[Proposal]:
    e = goal.show.expr
    if goal.show.op not in (">", ">=") or not e.free:
        return
    if not all(isinstance(k, int) and k > 0 for m in e.terms for _, k in m):
        return
    walls = list(dict.fromkeys(f.expr for f in premises(goal) if is_affine(f.expr) and f.expr.atoms))
    groups = _components(list(e.atoms), walls)
    if sum(map(len, groups)) <= 12:
        options = [_simplices(group, [w for w in walls if w.atoms[0] in group]) for group in groups]
        plans = (
            _subdivided(goal, _joined(chosen), most_terms)
            for chosen in islice(product(*options), _MAX_CHOICES)
        )
        yield 0, next(filter(None, plans), None)


def few_differences(goal: Goal) -> Iterator[Proposal]:
    return _ordered_differences(goal, most_terms=20_000)


def many_differences(goal: Goal) -> Iterator[Proposal]:
    return _ordered_differences(goal, most_terms=600_000)
