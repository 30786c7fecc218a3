"""Solve the equations among a problem's hypotheses, so that the unknowns that are left move freely."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import cast

import numpy as np

from symlearn.claims.refute.landmarks import solve
from symlearn.claims.refute.models.program import Program
from symlearn.kernel.checks.models.folding import applied, both, either, negation, one_if, relation
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.terms import (
    BINDERS,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Quantified,
    Term,
    Var,
    conjuncts,
    substitute,
    subterms,
    variables,
)

_LARGEST = 1500  # parts of an equation that is solved by undoing its operations
_LARGEST_CONDITION = 50_000
_DEEPEST = 250
_CANDIDATES = 6  # unknowns that are tried for one equation
_PENALTIES = {"/": 10, "^": 1, "sqrt": 100, "ln": 300, "exp": 300}


class Placing:
    """Puts terms for unknowns, and works out what is rational. Shared parts stay shared."""

    def __init__(self, values: Mapping[str, Term]) -> None:
        self.values, self._known = values, dict[Term, Term]()

    def term(self, term: Term) -> Term:
        if isinstance(term, Var):
            return self.values.get(term.name, term)
        if isinstance(term, Num) or term.free.isdisjoint(self.values):
            return term
        if term not in self._known:
            self._known[term] = found = self._placed(term)
            if isinstance(found, App) and found.depth > _DEEPEST:
                raise Undecided("a term is nested too deeply")
        return self._known[term]

    def _placed(self, term: App) -> Term:
        if isinstance(term, Indicator):
            return one_if(self.formula(term.condition, _LARGEST_CONDITION))
        if term.op in BINDERS:
            return substitute(term, self.values)
        return applied(term.op, *map(self.term, term.args))

    def formula(self, formula: Formula, largest: float = float("inf")) -> Formula:
        match formula:
            case Cmp(op, left, right):
                x, y = self.term(left), self.term(right)
                if size(x) + size(y) > largest:
                    raise Undecided("a condition is too large")
                return relation(x, op, y)
            case Not(part):
                return negation(self.formula(part, largest))
            case Quantified():
                return substitute(formula, self.values)
        return (both if isinstance(formula, And) else either)(self.formula(p, largest) for p in formula.parts)


def size(term: Term) -> int:
    return term.size if isinstance(term, App) else 1


def _vanishing(term: Term) -> list[Term]:
    """The terms that are all 0 exactly when this norm or sum of squares is; none if it is neither."""
    match term:
        case App("abs", (x,)) | App("^", (x, Num(2))):
            return _vanishing(x) or [x]
        case App("sqrt", (x,)):
            return _vanishing(x)
        case App("+", args) if all(found := list(map(_vanishing, args))):
            return [x for own in found for x in own]
    return []


def _parts(given: Sequence[Formula]) -> Iterator[Formula]:
    for part in conjuncts(And(tuple(given))):
        match part:
            case Cmp("==" | "<=", x, Num(0)) | Cmp("==" | ">=", Num(0), x) if zeros := _vanishing(x):
                yield from (Cmp("==", y, ZERO) for y in zeros)
            case _:
                yield part


def _residuals(sides: tuple[Term, Term], guards: Sequence[Term] = ()) -> list[bool]:
    """At each of some points where all the terms have values, whether the sides agree."""
    names = sorted(frozenset().union(*map(variables, (*sides, *guards))))
    program = Program(names)
    slots = [program.slot(x) for x in (*sides, *guards)]
    random = np.random.default_rng(0)
    points = random.uniform(0, 1, (len(names), 48)) * random.choice([0.3, 1, 1, 3, -1], (len(names), 48))
    values = program.run(points, safe=False)
    left, right, *others = (np.broadcast_to(values[k], 48) for k in slots)
    defined = np.isfinite([left, right, *others]).all(axis=0)
    return cast(list[bool], np.isclose(left[defined], right[defined], rtol=1e-9, atol=1e-12).tolist())


def _ugliness(term: Term) -> int:
    def penalty(x: App) -> int:
        root = x.op == "^" and not (isinstance(x.args[1], Num) and x.args[1].value.denominator == 1)
        return _PENALTIES["sqrt"] if root else _PENALTIES.get(x.op, 0)

    return max((penalty(x) for x in subterms(term) if isinstance(x, App) and x.free), default=0)


def _solution(equation: Cmp, free: Sequence[str], random: Random | None) -> tuple[str, Term] | None:
    """An unknown that stands alone is best, and then a late one whose value is rational in the others."""
    sides = equation.left, equation.right
    for side, other in (sides, sides[::-1]):
        if isinstance(side, Var) and side.name in free and side.name not in variables(other):
            return side.name, other
    if sum(map(size, sides)) > _LARGEST:
        return None
    names = [name for name in reversed(free) if name in variables(equation)][:_CANDIDATES]
    found = [(name, _refolded(x)) for name in names for x in solve(name, *sides)]
    if random:
        random.shuffle(found)
    for name, term in sorted(found, key=lambda pair: _ugliness(pair[1])):
        placing = Placing({name: term})
        if any(_residuals((placing.term(sides[0]), placing.term(sides[1])), [term])):
            return name, term
    return None


def _refolded(term: Term) -> Term:
    if not isinstance(term, App) or isinstance(term, Indicator) or term.op in BINDERS:
        return term
    args = list(map(_refolded, term.args))
    return (
        applied("sqrt", args[0])
        if term.op == "^" and args[1] == applied("/", 1, 2)
        else applied(term.op, *args)
    )


def eliminate(
    given: Sequence[Formula], unknowns: Sequence[str], seed: int
) -> tuple[dict[str, Term], list[Formula]]:
    """Some of the unknowns as terms in the others, and the hypotheses that are left, in those others.

    >>> from symlearn.kernel.language.parser import parse_formula
    >>> from symlearn.kernel.language.printer import text
    >>> solved, left = eliminate([parse_formula("x + y == 1 and z == 2*y and z > 0")], ["x", "y", "z"], 0)
    >>> text(solved["z"]), list(map(text, left))
    ('2*(-x + 1)', ['2*(-x + 1) > 0'])
    """
    solved: dict[str, Term] = {}
    kept: list[Formula] = []
    random = Random(seed) if seed else None
    for part in _parts(given):
        equation = Placing(solved).formula(part) if isinstance(part, Cmp) and part.op == "==" else None
        if not isinstance(equation, Cmp) or not variables(equation):
            kept.append(part)
            continue
        try:
            if all(agree := _residuals((equation.left, equation.right))) and agree:
                continue  # an identity, which the kernel will see for itself
            found = _solution(equation, [name for name in unknowns if name not in solved], random)
        except Undecided:
            found = None
        if found is None:
            kept.append(part)
            continue
        placing = Placing(dict([found]))
        solved = {name: placing.term(term) for name, term in solved.items()} | dict([found])
        if size(found[1]) < _LARGEST and found[1] not in (equation.left, equation.right):
            kept += _domain(found[1])
    placing = Placing(solved)
    return solved, [placing.formula(part) for part in kept]


def _domain(term: Term) -> Iterator[Formula]:
    """The conditions under which its quotients, roots and logarithms have values, innermost first."""
    for part in reversed(list(dict.fromkeys(subterms(term)))):
        if isinstance(part, App) and part.op in ("sqrt", "ln") and part.free:
            yield Cmp(">=" if part.op == "sqrt" else ">", part.args[0], ZERO)
        elif isinstance(part, App) and part.op == "/" and variables(part.args[1]):
            yield Cmp("!=", part.args[1], ZERO)
