"""Views of a claim with fewer variables: sampling never lands on a surface, so it is solved for."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice

from symlearn.claims.refute.landmarks import landmarks, solve
from symlearn.kernel.checks.counterexample import Coordinate, Instance
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.expansion import conjuncts
from symlearn.kernel.language.terms import (
    FOLDS,
    ONE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Num,
    Term,
    Var,
    app,
    map_comparisons,
    sub,
    substitute,
    subterms,
    variables,
)

_MOST_SOLUTIONS = 4
_MOST_EDGES = 24
_LARGEST = 2000  # parts of a term that is put in a variable's place
_RATIONAL = ("+", "*", "neg", "/", "abs", "min", "max", "floor", "ceil", "factorial", "binomial", "sauer")
_QUICK = Effort((128,), terms=100_000)


@dataclass(frozen=True)
class View:
    integers: tuple[str, ...]
    reals: tuple[str, ...]
    given: tuple[Formula, ...]
    show: Formula
    solved: Mapping[str, Term] = field(default_factory=dict)  # the other variables, as terms in these
    vanishing: tuple[Term, ...] = ()  # where one is not zero, or has no value, the solution is spurious

    @classmethod
    def of(cls, claim: Claim) -> "View":
        return cls(claim.integers, claim.reals, claim.given, claim.show)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.integers, *self.reals)

    def mapped(self, change: Callable[[Term], Term]) -> "View":
        def inside(formula: Formula) -> Formula:
            return map_comparisons(formula, lambda c: Cmp(c.op, change(c.left), change(c.right)))

        return replace(
            self,
            given=tuple(map(inside, self.given)),
            show=inside(self.show),
            solved={name: change(term) for name, term in self.solved.items()},
            vanishing=tuple(map(change, self.vanishing)),
        )

    def fixing(self, name: str, term: Term, vanishing: Term) -> "View":
        whole = [sub(Var(name), app("floor", Var(name)))] if name in self.integers else []
        return replace(
            self,
            integers=tuple(other for other in self.integers if other != name),
            reals=tuple(other for other in self.reals if other != name),
            solved={**self.solved, name: Var(name)},
            vanishing=(*self.vanishing, vanishing, *whole),
        ).mapped(lambda inner: substitute(inner, {name: term}))

    def point(self, values: Mapping[str, Fraction]) -> dict[str, Coordinate]:
        """The solved variables join the others, as numbers or as terms without variables."""
        numbers = {name: Num(x) for name, x in values.items()}
        closed = {name: _folded(substitute(term, numbers)) for name, term in self.solved.items()}
        return {
            **values,
            **{x: t.value if isinstance(t, Num) else t for x, t in closed.items() if not isinstance(t, Var)},
        }


def _folded(term: Term) -> Term:
    """The same number, written more shortly."""
    if not isinstance(term, App):
        return term
    with suppress(Undecided, Undefined):
        if not term.free and isinstance(exact := Instance({}, _QUICK).value(term), Fraction):
            return Num(exact)
    if term.op in (*FOLDS, *MEASURES):
        return term
    match term.op, tuple(map(_folded, term.args)):
        case "+" | "*", args:
            kept = tuple(arg for arg in args if arg != (ZERO if term.op == "+" else ONE)) or args[:1]
            return App(term.op, kept) if len(kept) > 1 else kept[0]
        case "/" | "^", (first, second) if second == ONE:
            return first
        case "^", (base, Num(power)) if power == Fraction(1, 2):
            return app("sqrt", base)
        case "exp", (power,) if power == ONE:
            return App("e")
        case op, args:
            return App(op, args)
    return term


def _small(term: Term) -> bool:
    return not isinstance(term, App) or (term.size <= _LARGEST and term.depth <= 30)


def _solutions(view: View, equation: Cmp) -> Iterator[tuple[str, Term]]:
    """Those for one variable. A real one is best, and then one that stands alone on its side."""
    sides = (equation.left, equation.right)
    alone = [side.name for side in sides if isinstance(side, Var)]
    for name in sorted((*alone, *reversed(view.reals)), key=view.integers.__contains__):
        if name in variables(equation) and (terms := list(filter(_small, solve(name, *sides)))):
            yield from ((name, term) for term in terms)
            return


def solved_views(view: View) -> list[View]:
    """The view with its equations solved where that can be done, once for each choice of their roots.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"real": ["x", "y"], "given": ["x^2 + y^2 == 1"], "show": "y < 1"})
    >>> [view.point({"x": Fraction(3, 5)})["y"] for view in solved_views(View.of(claim))]
    [Fraction(4, 5), Fraction(-4, 5)]
    """

    def descend(current: View) -> Iterator[View]:
        parts = conjuncts(And(current.given))
        for part in parts:
            if isinstance(part, Cmp) and part.op == "==" and (found := list(_solutions(current, part))):
                rest = replace(current, given=tuple(other for other in parts if other != part))
                for name, term in found:
                    yield from descend(rest.fixing(name, term, sub(part.left, part.right)))
                return
        yield current

    return list(islice(descend(view), _MOST_SOLUTIONS))


def _may_be_irrational(term: Term) -> bool:
    def rational(node: App) -> bool:
        whole = node.op == "^" and isinstance(node.args[1], Num) and node.args[1].value.denominator == 1
        return whole or node.op in _RATIONAL

    return any(isinstance(node, App) and not rational(node) for node in subterms(term))


def edge_views(view: View) -> Iterator[View]:
    """A real variable at an irrational landmark or constant, where a claim may fail and nowhere near.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"real": ["x"], "show": "exp(x) != 3"})
    >>> [view.point({}) for view in edge_views(View.of(claim))]
    [{'x': App(op='ln', args=(Num(value=Fraction(3, 1)),))}]
    """
    marks = landmarks(view.names, view.given, view.show)
    closed = [t for t in subterms(And((*view.given, view.show))) if isinstance(t, App) and not t.free]
    constants = [
        x for t in closed if t.op not in ("grid", "cube", "restrict", "dual") for x in (t, app("/", 1, t))
    ]
    pairs = [(name, t) for name in view.reals for t in (*marks[name].bounds, *marks[name].turns)]
    pairs += [(name, t) for t in constants for name in view.reals]
    useful = (pair for pair in dict.fromkeys(pairs) if _small(pair[1]) and _may_be_irrational(pair[1]))
    for name, term in islice(useful, _MOST_EDGES):
        yield view.fixing(name, term, app("*", 0, term))
