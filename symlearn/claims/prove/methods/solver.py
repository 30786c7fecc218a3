"""Z3's word on a goal, with each atom as a variable. The certificate records it as unchecked."""

from collections.abc import Iterator
from functools import partial

from symlearn.claims.prove.methods.plans import Proposal, step
from symlearn.claims.prove.methods.shapes import is_transcendental
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.terms import Formula, Term, Var, add, app, compare, mul
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.scalar import rules
from symlearn.kernel.scalar.algebra import Atom, Exponent, Expr, raised
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal, within
from symlearn.runtime.workers import run

_WORK = 300_000  # in Z3's units
_PATIENCE = 3.0  # seconds
_MAX_DEGREE = 40


class _Translation:
    """Each power of an atom, other than a natural power, becomes a variable with what is known of it."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.names: dict[Expr, Var] = {}
        self.known: list[Formula] = []

    def power(self, a: Atom, k: Exponent) -> Term:
        if isinstance(k, int) and 1 < k <= _MAX_DEGREE:
            return app("^", self.power(a, 1), k)
        piece = raised(a, k)
        if piece not in self.names:
            new = self.names[piece] = Var(f"v{len(self.names)}")
            if a.op == "root" and k.denominator <= _MAX_DEGREE:
                self.known.append(
                    compare(app("^", new, k.denominator), "==", self.term(a.args[0] ** k.numerator))
                )
            elif k < 0:
                self.known.append(compare(mul(new, self.term(raised(a, -k))), "==", 1))
            self.known += [self.formula(side) for side in within(piece, self.goal.context.range(piece))]
        return self.names[piece]

    def term(self, e: Expr) -> Term:
        return add(*(mul(to_fraction(c), *(self.power(a, k) for a, k in m)) for m, c in e.terms.items()))

    def formula(self, known: Fact) -> Formula:
        return compare(self.term(known.expr), known.op, 0)


class Z3Word:
    """The method. Z3 is limited by its own count of work, which it sometimes ignores. It is then killed, and
    is not asked again, so that the clock can withhold a proof on its word but cannot choose among them."""

    def __init__(self) -> None:
        self.overran = False

    def __call__(self, goal: Goal) -> Iterator[Proposal]:
        if self.overran or is_transcendental(goal.show.expr):
            return
        from symlearn.solvers.z3_bridge import Unsatisfiable, solve  # most proofs never load Z3

        # Only facts: an atom under a disjunction may be undefined, and its equations then false.
        translation = _Translation(goal)
        formulas = [translation.formula(known) for known in (*goal.facts, goal.show.opposite)]
        integers = [new.name for piece, new in translation.names.items() if goal.context.is_integer(piece)]
        for whole in ([], integers) if integers else ([],):
            question = partial(solve, [*formulas, *translation.known], integers=whole, work=_WORK)
            try:
                answer = run(question, seconds=_PATIENCE)
            except Undecided:
                self.overran = True
                return
            if isinstance(answer, Unsatisfiable):
                yield 0, step(goal, rules.z3)
                return
