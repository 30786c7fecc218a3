"""Search for a refutation of labelled points that the kernel can check without Z3.

Each monomial in the parameters counts as an unknown of its own, and disjunctions are split until the
linear inequalities conflict. That is complete for every class whose comparisons are linear in its
parameters, and for every class that has a lifting.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from symlearn.concepts.consistency.answers import Sample
from symlearn.kernel.checks.geometry.facts import Choice, Example, Fact, Inequality, facts
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.expansion import expand, normal
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Cmp
from symlearn.kernel.numbers.polynomials import Monomial, Polynomial, collect, times, whole
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.solvers.integers import Integers, Mask, compact
from symlearn.solvers.rounding import primitive
from symlearn.solvers.simplex import Farkas, Solution, separate

MAX_STEPS = 5000
MAX_DEPTH = 100
_READABLE = 16  # steps


class _Row(NamedTuple):
    terms: dict[Monomial, int]  # `scale` times a product of `power` copies of a fact
    strict: bool
    scale: int = 1
    power: int = 0  # 0 for what needs no fact: the constant is positive, and squares are not negative


def refutation(family: Family, examples: Sequence[Example], deadline: float) -> Json | None:
    """The "refutation" of a certificate, or None if none is found.

    >>> from symlearn.kernel.language.families import built_in
    >>> refutation(built_in("thresholds", ["x"]), [((1,), True), ((2,), False)], float("inf"))
    {'sum': [['1', 0], ['1', 1]]}
    """
    try:
        return _Search(deadline).refute(facts(family, examples), ())
    except Undecided:
        return None


def relaxed_conflict(family: Family, sample: Sample, deadline: float) -> list[int] | None:
    """A few of many points that one weighted sum refutes, if the class is one inequality and there are such.

    >>> from symlearn.kernel.language.families import parse_family
    >>> relaxed_conflict(parse_family("x >= t^2", ["x"]), Sample.of([3, -1], [], 1), float("inf"))
    [1]
    """
    formula = normal(family.formula)
    if not isinstance(formula, Cmp):
        return None
    features = collect(expand(formula.left), set(family.parameters))
    conditions = [
        x for fact in facts(family, []) if isinstance(fact, Inequality) for x in _inequalities(fact)
    ]
    monomials, rows, strict = _system(conditions, list(features))
    lifted = sample.points.values(family.vars, [features.get(m, {}) for m in monomials])
    found = separate(
        np.vstack([lifted * np.where(sample.labels, 1, -1)[:, None], rows]),
        np.append(sample.labels == (formula.op == ">"), strict),
        deadline=deadline,
        tidy=False,
    )
    return None if isinstance(found, Solution) else [i for i in found.multipliers if i < len(sample)]


def _inequalities(fact: Inequality) -> list[_Row]:
    def scaled(p: Polynomial, power: int) -> _Row:
        scale, *coefficients = whole([Fraction(1), *p.values()])
        return _Row(dict(zip(p, coefficients, strict=True)), fact.strict, scale, power)

    p = fact.side
    squared = fact.strict and [len(m) for m in p] == [1]  # r > 0 also says that r^2 > 0
    return [scaled(p, 1), *([scaled(times(p, p), 2)] if squared else [])]


def _system(given: list[_Row], others: Sequence[Monomial] = ()) -> tuple[list[Monomial], Integers, Mask]:
    """The unknowns, the rows and which of them are strict. Those that need no fact come last."""
    monomials = sorted({(), *others}.union(*(x.terms for x in given)))
    inequalities = given + [_Row({m: 1}, not m) for m in monomials if m[::2] == m[1::2]]
    rows = np.array([[x.terms.get(m, 0) for m in monomials] for x in inequalities], dtype=object)
    return monomials, compact(rows), np.array([x.strict for x in inequalities])


class _Search:
    def __init__(self, deadline: float) -> None:
        self.deadline, self.steps = deadline, 0
        self.inequalities = cache(_inequalities)
        self.useful: Counter[Choice] = Counter()  # how often splitting each disjunction has helped

    def refute(self, known: list[Fact], path: tuple[int, ...]) -> Json:
        """`path` lists the disjunctions that have been split on the way here."""
        self.steps += 1
        if self.steps > MAX_STEPS or len(path) > MAX_DEPTH:
            raise Undecided("too many cases")
        given = [
            (i, x)
            for i, fact in enumerate(known)
            if isinstance(fact, Inequality)
            for x in self.inequalities(fact)
        ]
        monomials, rows, strict = _system([x for _, x in given])
        found = separate(rows, strict, deadline=self.deadline, tidy=False)
        if isinstance(found, Solution):
            return self.split(known, dict(zip(monomials, found.weights, strict=True)), path)
        multipliers, free = found.multipliers, range(len(given), len(rows))
        # A short proof will be read, so its sums are rid of facts that a constant or a square can replace.
        for suspect in (
            list(multipliers) if path and self.steps <= _READABLE and 2 < len(multipliers) <= 8 else ()
        ):
            if suspect in multipliers and suspect not in free:
                rest = [*(k for k in multipliers if k != suspect and k not in free), *free]
                if isinstance(less := separate(rows[rest], strict[rest], tidy=False), Farkas):
                    multipliers = {rest[k]: y for k, y in less.multipliers.items()}
        used = [(*given[k], y) for k, y in multipliers.items() if k not in free]
        weights = primitive([y * x.scale for _, x, y in used])
        return {
            "sum": [[rational_text(w), *[i] * x.power] for w, (i, x, _) in zip(weights, used, strict=True)]
        }

    def split(self, known: list[Fact], solution: dict[Monomial, int], path: tuple[int, ...]) -> Json:
        """Split the shortest disjunction that the solution of the inequalities fails."""
        failed = [
            (i, f)
            for i, f in enumerate(known)
            if isinstance(f, Choice) and i not in path and not self.met(f, solution)
        ]
        if not failed:
            raise Undecided("the conflict is not linear")
        index, choice = min(failed, key=lambda item: (len(item[1].parts), -self.useful[item[1]]))
        cases = []
        for new in choice.parts:
            cases.append(self.refute(known + new, (*path, index)))
            if not any(0 <= i - len(known) < len(new) for i in _cited(cases[-1])):
                return _renumbered(cases[-1], len(known), len(new))  # it serves for all cases
        self.useful[choice] += 1
        return {"split": index, "cases": cases}

    def met(self, fact: Fact, solution: dict[Monomial, int]) -> bool:
        if isinstance(fact, Choice):
            return any(all(self.met(x, solution) for x in part) for part in fact.parts)
        inequality = self.inequalities(fact)[0]
        return sum(c * solution.get(m, 0) for m, c in inequality.terms.items()) >= inequality.strict


def _cited(step: Json) -> Iterator[int]:
    if "split" in step:
        yield step["split"]
        for case in step["cases"]:
            yield from _cited(case)
    else:
        yield from (index for _, *factors in step["sum"] for index in factors)


def _renumbered(step: Json, first: int, gap: int) -> Json:
    """The step once `gap` facts that it does not cite, from the number `first` on, have been removed."""

    def moved(index: int) -> int:
        return index if index < first else index - gap

    if "split" in step:
        return {"split": moved(step["split"]), "cases": [_renumbered(x, first, gap) for x in step["cases"]]}
    return {"sum": [[weight, *map(moved, factors)] for weight, *factors in step["sum"]]}
