"""A claim under one shape, as a problem about finitely many numbers.

A quantifier that must hold is replaced by some of its instances, and one that must fail by an unknown
witness. So a solution is only a guess, until the kernel has seen it.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from symlearn.claims.refute.landmarks import solve
from symlearn.claims.refute.models.equations import Placing, eliminate, size
from symlearn.claims.refute.models.shapes import Shape
from symlearn.claims.refute.models.sketch import Sketch
from symlearn.claims.refute.views import View
from symlearn.kernel.checks.models.folding import Vector, both, either, negation, plus, relation, times
from symlearn.kernel.checks.models.grounding import Grounder
from symlearn.kernel.checks.models.model import Atom, JointLaw, Member, Model, Quadratic, Sample
from symlearn.kernel.checks.models.truth import Truth, prenex
from symlearn.kernel.errors import SymlearnError
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Sort, is_infinite
from symlearn.kernel.language.terms import (
    ONE,
    TRUE,
    ZERO,
    And,
    Cmp,
    Formula,
    Not,
    Num,
    Quantified,
    Term,
    Var,
    bound_name,
    comparisons,
    conjuncts,
    nodes,
    variables,
)
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.display import as_term

_QUICK = Effort((128, 512), terms=10_000)
_SIZES = tuple(map(Fraction, ("1/200", "1/10", "1/2", "1", "3", "12")))
_REALS = (ZERO, *(Num(sign * x) for x in _SIZES for sign in (1, -1)))
_FAR = (0, 1, 2, 10, 100)  # past the first index of an endless range
_NUDGE = Fraction(1, 10**4)
_MOST_EDGES = 12
_LARGEST_TIDIED = 300  # parts


class Problem:
    """Raises Undecided or Rejected if the claim cannot be grounded under the shape."""

    def __init__(self, claim: Claim, shape: Shape, most: int, places: Sequence[Fraction] = ()) -> None:
        """`places` are reals at which earlier solutions broke a hypothesis."""
        self.places = places
        self.claim, self.shape, self.sketch = claim, shape, Sketch(claim, shape)
        self.witnesses: list[Vector] = []
        self.relaxed = False  # whether a hypothesis was weakened
        self.grounder = Grounder(claim, self.sketch, Truth(_QUICK), exact=False, most=most)

    def build(self) -> None:
        grounded, unknowns = self.grounder.grounded(independence=False), self.sketch.unknowns
        given = [self._relaxed(part, True) for part in (*grounded.conditions, *grounded.given)]
        show = self._relaxed(grounded.show, False)
        equations = (x for x in conjuncts(And(tuple(given))) if isinstance(x, Cmp) and x.op == "==")
        self._has_roots = any(not isinstance(x.left, Var) and not isinstance(x.right, Var) for x in equations)
        reals = [name for name, whole in unknowns.items() if not whole]
        self.solved, given = eliminate(given, reals, self.shape.seed)
        given, show = (
            [part for part in dict.fromkeys(given) if part != TRUE],
            Placing(self.solved).formula(show),
        )
        used = frozenset().union(*map(variables, (*given, show, *self.solved.values())))
        integers = tuple(name for name, whole in unknowns.items() if whole and name in used)
        self.view = View(integers, tuple(name for name in reals if name in used), tuple(given), show)
        self.size = sum(size(c.left) + size(c.right) for c in comparisons(And((*given, show))))

    def varies_with(self, shape: Shape) -> bool:
        """Whether the shape, which differs only in a flipped guess or in its seed, can be another problem."""
        guessed = shape.flipped is None or shape.flipped < self.sketch.guesses
        return guessed and (shape.seed == 0 or self._has_roots)

    def _relaxed(self, formula: Formula, wanted: bool) -> Formula:
        match formula:
            case Cmp():
                return formula
            case Not(part):
                return negation(self._relaxed(part, not wanted))
            case Quantified() if wanted:
                self.relaxed = True
                if any(bound_name(part) in self.grounder.abstract for part in nodes(formula)):
                    return TRUE  # the recurrence was chosen to meet it
                return both(self._relaxed(part, True) for part in _instances(formula, self.places))
            case Quantified():
                form = prenex(formula, self.claim.named(Sort.CONSTANT))
                if any(name in self.grounder.abstract for name in form.names):
                    return TRUE
                label = f"witness {len(self.witnesses)}"
                row = tuple(self.sketch.unknown(f"{label} {x}", x in form.integers) for x in form.names)
                self.witnesses.append(row)
                return form.at(row)
        join = both if isinstance(formula, And) else either
        return join(self._relaxed(part, wanted) for part in formula.parts)

    def filled(self, values: Mapping[str, Term], tidy: bool) -> tuple[Model, list[Vector]]:
        """The model and the witnesses at a solution. An unknown that did not matter becomes 0 or 1/4."""
        idle = {name: Num(Fraction(1, 4)) if "probability" in name else ZERO for name in self.sketch.unknowns}
        free = Placing({**idle, **values})
        placing = Placing({**free.values, **{name: free.term(term) for name, term in self.solved.items()}})

        def put(term: Term) -> Term:
            return _tidied(placing.term(term)) if tidy else placing.term(term)

        def row(terms: Vector) -> Vector:
            return tuple(map(put, terms))

        sketch = self.sketch
        model = Model(sketch.dimension, coupled=sketch.coupled)
        model.entries = {
            name: {at: row(x) for at, x in sorted(own.items())} for name, own in sketch.entries.items()
        }
        unknown_parts = Placing({name: put(Var(name)) for name in idle if name not in self.claim.sorts})
        model.rest = {name: tuple(map(unknown_parts.term, rest)) for name, rest in sketch.rest.items()}
        model.each = {name: tuple(Atom(*row(atom)) for atom in atoms) for name, atoms in sketch.each.items()}
        for law in sketch.laws:
            values_of = {member: row(x) for member, x in law.values.items()}
            model.laws.append(JointLaw(row(law.probabilities), values_of))
        for name, f in sketch.functions.items():
            if isinstance(f, Quadratic):
                model.functions[name] = replace(
                    f, height=put(f.height), slope=row(f.slope), curvature=row(f.curvature)
                )
            else:
                model.functions[name] = list(
                    dict.fromkeys(Sample(row(x.at), put(x.value), row(x.gradient)) for x in f)
                )
        for name, own in self.claim.sorts.items():
            if (
                own.sort in (Sort.INT, Sort.REAL, Sort.VECTOR)
                and not own.indices
                and not model.entry(Member(name))
            ):
                fixed = Num(sketch.fixed[name]) if name in sketch.fixed else ZERO
                model.entries[name] = {(): (fixed,) * self.grounder.width(name)}
        return model, list(map(row, self.witnesses))


def _tidied(term: Term) -> Term:
    """Its normal form, if that is shorter."""
    with suppress(SymlearnError):
        if 1 < size(term) < _LARGEST_TIDIED:
            return min(term, as_term(PLAIN.expr(term)), key=lambda x: len(text(x)))
    return term


def _instances(formula: Quantified, learnt: Sequence[Fraction]) -> Iterator[Formula]:
    name = bound_name(formula) or ""
    if not formula.limits:
        yield from _real_instances(formula, [*_REALS, *map(Num, learnt)])
        return
    if is_infinite(formula.limits[0]):
        end = ONE if is_infinite(formula.limits[1]) else formula.limits[1]
        places = [plus(end, -k) for k in _FAR]
    elif is_infinite(formula.limits[1]):
        places = [plus(formula.limits[0], k) for k in _FAR]
    else:  # a shorter range is left to the shapes that list their members
        first, last = formula.limits
        places = [first, plus(first, 1), last]
        yield relation(first, "<", last)
    for place in dict.fromkeys(places):
        yield Placing({name: place}).formula(formula.body)


def _real_instances(formula: Formula, places: list[Term]) -> Iterator[Formula]:
    """Several variables in a row, as a vector gives, move along each axis and along the diagonal."""
    names = []
    while isinstance(formula, Quantified) and not formula.limits:
        names.append(bound_name(formula) or "")
        formula = formula.body
    if len(names) == 1:
        places = [*places, *islice(_edges(formula, names[0]), _MOST_EDGES)]
    for moved in dict.fromkeys((*((name,) for name in names), tuple(names))):
        for place in dict.fromkeys(places):
            yield Placing({name: place if name in moved else ZERO for name in names}).formula(formula)


def _edges(body: Formula, name: str) -> Iterator[Term]:
    """Just beside the values at which a guard or an indicator changes, or a term turns."""
    last = list(comparisons(body))[-1:]
    bound = {bound_name(part) for part in nodes(body)}
    for part in dict.fromkeys(nodes(body)):
        if (
            isinstance(part, Cmp)
            and part not in last
            and name in variables(part)
            and bound.isdisjoint(variables(part))
        ):
            for root in solve(name, part.left, part.right):
                yield from (root, times(1 - _NUDGE, root), times(1 + _NUDGE, root))
