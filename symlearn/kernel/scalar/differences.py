"""The sign of a polynomial, by writing ordered variables as sums of their differences.

This is the successive difference substitution of Yang Lu (2006). On a box it starts from Bernstein's form.
"""

from collections.abc import Iterator
from itertools import accumulate, cycle, islice, permutations, product
from math import comb, factorial, prod
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.kernel.evidence import demand
from symlearn.kernel.scalar.algebra import Atom, Expr
from symlearn.kernel.scalar.domains import defined
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.order import inequality

MAX_WALLS, MAX_DEGREE, MAX_ROUNDS = 24, 200, 40
MAX_TERMS = 3_000_000  # over all the forms of one step


class Form(NamedTuple):
    """A polynomial in variables that are not negative. In each of the sets, some variable is not zero."""

    polynomial: fmpq_mpoly
    nonzero: frozenset[frozenset[int]]


def coordinates(walls: list[Expr]) -> tuple[list[Atom], fmpq_mat]:
    """The n atoms of n + 1 affine expressions, and the matrix that gives 1 and the atoms from them."""
    atoms = sorted({a for wall in walls for a in wall.atoms})
    columns = [(), *(((a, 1),) for a in atoms)]
    demand(len(walls) == len(columns), "a simplex has one more wall than it has variables")
    demand(all(m in columns for wall in walls for m in wall.terms), "a wall must be affine")
    matrix = fmpq_mat([[wall.terms.get(m, fmpq(0)) for m in columns] for wall in walls])
    demand(matrix.det() != 0, "the walls of a simplex must be independent")
    return atoms, matrix.inv()


class Subdivision:
    """The conclusion as a polynomial in the walls of some simplices, homogeneous in those of each."""

    def __init__(self, goal: Goal, simplices: list[list[Expr]]) -> None:
        e, self.strict = inequality(goal), goal.show.op == ">"
        walls = [wall for simplex in simplices for wall in simplex]
        demand(0 < len(walls) <= MAX_WALLS, f"there must be from 1 to {MAX_WALLS} walls")
        demand(
            all(isinstance(k, int) and k > 0 for m in e.terms for _, k in m), "the rule needs a polynomial"
        )
        self.ring = fmpq_mpoly_ctx.get(("y", len(walls)), "lex")
        powers = [dict(m) for m in e.terms]
        rows: list[list[int]] = [[] for _ in powers]
        images, groups, degrees, met = list[fmpq_mpoly](), list[range](), list[int](), list[Atom]()
        for simplex in simplices:
            atoms, back = coordinates(simplex)
            group = range(len(images), len(images) + len(simplex))
            own = [[int(m.get(a, 0)) for a in atoms] for m in powers]
            degree = max(map(sum, own), default=0)
            for row, exponents in zip(rows, own, strict=True):
                row += [degree - sum(exponents), *exponents]  # the first is a power of 1
            for weights in back.tolist():
                parts = (self.ring.gen(j) * c for j, c in zip(group, weights, strict=True))
                images.append(sum(parts, self.ring.constant(0)))
            groups, degrees, met = [*groups, group], [*degrees, degree], met + atoms
        demand(len(met) == len(set(met)) and set(e.atoms) <= set(met), "each variable needs one simplex")
        demand(max(degrees) <= MAX_DEGREE, "the degree is too high")
        self.terms = prod(comb(d + len(group) - 1, d) for d, group in zip(degrees, groups, strict=True))
        demand(self.terms <= MAX_TERMS, "the polynomial is too large")
        whole = self.ring.from_dict(dict(zip(map(tuple, rows), e.terms.values(), strict=True))).compose(
            *images
        )
        used = {j for j, degree in enumerate(whole.degrees()) if degree > 0}
        self.walls = [walls[j] for j in sorted(used)]  # the others need no sign
        self.groups = [kept for group in groups if len(kept := sorted(used.intersection(group))) > 1]
        # The walls of a simplex never all vanish, since 1 is a combination of them.
        nonzero = [
            *map(frozenset, groups),
            *(frozenset([j]) for j, w in enumerate(walls) if goal.context.signs(w) == {1}),
        ]
        self.start = Form(whole, _least(nonzero))

    def settled(self, form: Form) -> bool:
        """No coefficient is negative; and for a strict conclusion, some term is always positive."""
        if any(c < 0 for c in form.polynomial.coeffs()):
            return False
        if not self.strict:
            return True
        supports = {frozenset(j for j, k in enumerate(row) if k) for row in form.polynomial.monoms()}
        return all(any(support.issubset(chosen) for support in supports) for chosen in product(*form.nonzero))

    def ordered(self, form: Form, group: list[int]) -> Iterator[Form]:
        """For each order of the variables: the least is y0, the next is y0 + y1, and so on."""
        for order in permutations(group):
            images = list(self.ring.gens())
            for old, image in zip(order, accumulate(map(self.ring.gen, group)), strict=True):
                images[old] = image
            parts = {old: group[: place + 1] for place, old in enumerate(order)}
            nonzero = [frozenset(j for old in some for j in parts.get(old, [old])) for some in form.nonzero]
            yield Form(form.polynomial.compose(*images), _least(nonzero))

    def rounds(self, most_terms: int) -> Iterator[list[Form]]:
        """The forms still open at first, and after each round. A round orders the walls of one simplex."""
        forms, terms = [] if self.settled(self.start) else [self.start], 0
        yield forms
        for group in cycle(self.groups):
            terms += len(forms) * factorial(len(group)) * self.terms
            demand(terms <= most_terms, "the subdivision is too large")
            parts = (part for form in forms for part in self.ordered(form, group) if not self.settled(part))
            forms = list({(str(part.polynomial), part.nonzero): part for part in parts}.values())
            yield forms


def _least(sets: list[frozenset[int]]) -> frozenset[frozenset[int]]:
    return frozenset(some for some in sets if not any(other < some for other in sets))


def differences(goal: Goal, simplices: list[list[Expr]], rounds: int) -> list[Goal]:
    """After so many rounds no form is open, so the conclusion holds wherever no wall is negative."""
    demand(0 <= rounds <= MAX_ROUNDS, f"there may be from 0 to {MAX_ROUNDS} rounds")
    subdivision = Subdivision(goal, simplices)
    demand([] in islice(subdivision.rounds(MAX_TERMS), rounds + 1), "the coefficients do not show the sign")
    signs = [check for wall in subdivision.walls for check in goal.asking(fact(wall, ">="))]
    return [*defined(goal, *(wall for simplex in simplices for wall in simplex)), *signs]
