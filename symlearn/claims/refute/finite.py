"""Search for finite classes that refute a claim.

A claim sees a class only through a few measures, so classes with equal measures share one numeric search.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import cast

from symlearn.claims.refute import classes, solver
from symlearn.claims.refute.cases import Case, Hit, Setting
from symlearn.claims.refute.views import View
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.evaluation.matrices import Matrix, dual
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.terms import (
    And,
    App,
    Cmp,
    Indicator,
    Num,
    Term,
    Var,
    add,
    app,
    indicator,
    map_comparisons,
    mul,
    substitute,
    subterms,
    term,
)

_SIZES = ("concepts", "points", "vc")
_MOST_QUERIES = 8
_FEASIBLE = parse_formula(
    "0 <= vc <= 14 and 1 <= points <= 5000 and vc <= points and 2^vc <= concepts <= 20000"
    " and concepts*points <= 3000000 and concepts <= sauer(points, vc)"
)


def _transposed(measure: App) -> bool:
    return sum(isinstance(t, App) and t.op == "dual" for t in subterms(measure)) % 2 == 1


def _filled(view: View, known: Mapping[App, Term]) -> View:
    def put(part: Term) -> Term:
        if not isinstance(part, App) or not part.free:
            return part
        if part in known:
            return known[part] if part.args[1:] == () else put(known[part])  # a radius may hold a measure
        if isinstance(part, Indicator):
            return indicator(map_comparisons(part.condition, lambda c: Cmp(c.op, put(c.left), put(c.right))))
        return App(part.op, tuple(map(put, part.args)))

    return view.mapped(put)


class ClassSearch:
    def __init__(self, view: View, setting: Setting) -> None:
        self.view, self.setting, self.names = view, setting, setting.claim.classes
        nodes = dict.fromkeys(subterms(And((*setting.claim.given, setting.claim.show))))
        self.measures = [
            t for t in nodes if isinstance(t, App) and t.op in MEASURES and not t.free.isdisjoint(self.names)
        ]
        self._by_shape = all(m.op in (*_SIZES, "littlestone") for m in self.measures)
        self.visits = Counter[Case]()  # how many choices of classes have led to each case
        self._cases: dict[tuple[Term, ...], Case] = {}

    def _case(self, profile: tuple[Term, ...]) -> Case:
        if profile not in self._cases:
            known = dict(zip(self.measures, profile, strict=True))
            self._cases[profile] = Case(_filled(self.view, known), self.setting)
        return self._cases[profile]

    def case_of(self, chosen: tuple[Matrix, ...]) -> Case:
        self.setting.budget.work += sum(10 + len(rows) * len(rows[0]) / 4 for rows in chosen)
        point = dict(zip(self.names, chosen, strict=True))
        return self._case(tuple(self._measured(measure, point) for measure in self.measures))

    def _measured(self, measure: App, point: Mapping[str, Matrix]) -> Term:
        def at(*radius: Term) -> Fraction:
            return cast(Fraction, value(App(measure.op, (measure.args[0], *radius)), point))

        if not MEASURES[measure.op].has_radius:
            return Num(at())
        # Distances are multiples of 1/points, so the measure is a step function of the radius.
        radius, points = measure.args[1], cast(Fraction, value(app("points", measure.args[0]), point))
        sizes = [at(Num(k / points)) for k in range(int(points) + 1)]
        drops = [
            (Num(k / points), new - old) for k, (old, new) in enumerate(pairwise(sizes), 1) if new != old
        ]
        steps = (mul(drop, indicator(Cmp(">=", radius, start))) for start, drop in drops)
        return add(mul(0, app("sqrt", radius)), sizes[0], *steps)  # a negative radius has no value

    def by_classes(self) -> Iterator[Hit | None]:
        """Try small, structured and random classes."""
        random, seen = self.setting.random, set[int]()
        opened: list[tuple[Case, tuple[Matrix, ...]]] = []
        for chosen in classes.tuples_of_classes(len(self.names), random):
            yield None
            self.setting.budget.work += 5
            if (key := hash(tuple(map(frozenset, chosen)))) not in seen:
                seen.add(key)
                case = self.case_of(chosen)
                self.visits[case] += 1
                if self.visits[case] == 1:
                    opened.append((case, chosen))
                case, tried = opened[-1] if self.visits[case] == 1 else random.choice(opened)
                yield from (hit and replace(hit, classes=tried) for hit in case.hits(300))

    def by_shapes(self) -> Iterator[Hit | None]:
        """Search for sizes and a dimension at which the claim fails, and then build a class that has them."""
        if not self._by_shape:
            return
        dimensions = [m for m in self.measures if m.op not in _SIZES[:2]]
        flipped = {name: any(_transposed(m) for m in dimensions if name in m.free) for name in self.names}
        if any(_transposed(m) != flipped[min(m.free)] for m in dimensions):
            return  # the construction does not control the dimension of the dual
        sizes = {name: [f"{size} of {name}" for size in _SIZES] for name in self.names}
        known: dict[App, Term] = {}
        for measure in self.measures:
            name = min(measure.free)
            rows, columns, dimension = map(Var, sizes[name])
            if _transposed(measure) != flipped[name]:
                rows, columns = columns, rows
            known[measure] = {"concepts": rows, "points": columns}.get(measure.op, dimension)
        view = _filled(self.view, known)
        feasible = [
            substitute(_FEASIBLE, dict(zip(_SIZES, map(Var, own), strict=True))) for own in sizes.values()
        ]
        integers = (*(size for own in sizes.values() for size in own), *view.integers)
        tried = set[tuple[Matrix, ...]]()
        for hit in Case(
            replace(view, integers=integers, given=(*feasible, *view.given)), self.setting
        ).hits():
            yield None
            if hit is None or len(tried) > 8:
                continue
            hit.allow_shrinking()
            place = dict(hit.shrunk().place)
            built = [classes.of_shape(*(int(place.pop(size).p) for size in own)) for own in sizes.values()]
            chosen = tuple(
                dual(rows) if flip else rows for rows, flip in zip(built, flipped.values(), strict=True)
            )
            tried.add(chosen)
            case = self.case_of(chosen)
            yield Hit(case, place, hit.state, chosen) if case.probe.read(place).state is hit.state else None

    def by_z3(self, steps: int) -> Iterator[Hit]:
        """Ask for matrices of each small shape at which the claim would fail."""
        failures, queries = dict[Case, Hit | None](), 0
        for shape in solver.shapes() if len(self.names) == 1 and self._by_shape else ():
            case = self._case(tuple(term(_measure_of_shape(measure, *shape)) for measure in self.measures))
            failures[case] = failures.get(case) or next(filter(None, case.hits(500)), None)
            if hit := failures[case]:
                if rows := solver.find_matrix(*shape, steps=steps):
                    yield replace(hit, classes=(rows,))
                queries += 1
            if queries >= _MOST_QUERIES or self.setting.budget.work > steps / 2:
                return

    def fewer(self, hit: Hit) -> Hit:
        """The same failure, with as few points and concepts as the budget finds."""
        for k in range(len(hit.classes)):
            while (less := self._without_some(hit, k)) is not None:
                hit = less
        return hit

    def _without_some(self, hit: Hit, k: int) -> Hit | None:
        for rows in classes.smaller(hit.classes[k]):
            if self.setting.budget.spent:
                break
            chosen = (*hit.classes[:k], rows, *hit.classes[k + 1 :])
            if (case := self.case_of(chosen)).probe.read(hit.place).state is hit.state:
                return replace(hit, case=case, classes=chosen)
        return None


def _measure_of_shape(measure: App, concepts: int, points: int, vc: int, dual_vc: int) -> int:
    """The Littlestone dimension is only guessed; the kernel finds out if the guess was wrong."""
    if _transposed(measure):
        concepts, points, vc = points, concepts, dual_vc
    return {"concepts": concepts, "points": points}.get(measure.op, vc)
