"""Ask Z3 for what sampling misses: points on a variety, irrational points, and matrices of a given shape."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from random import Random

from symlearn.claims.refute.views import View
from symlearn.kernel.evaluation.matrices import Matrix, matrix
from symlearn.kernel.language.terms import (
    ONE,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Or,
    Term,
    Var,
    add,
    app,
    compare,
    map_comparisons,
    mul,
)
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.solvers.z3_bridge import Answer, Satisfiable, Unsatisfiable, solve

_MAX_DEGREE = 32
_MOST_POLES = 20
_SPREAD_POINTS = 40


class _Algebra:
    """Rewrite formulas as polynomial ones in more variables. Other functions become unknowns."""

    def __init__(self, integers: Sequence[str]) -> None:
        self.integers, self.exact = list(integers), True
        self.facts: list[Formula] = []
        self.poles: list[tuple[Term, int]] = []  # a term that must not vanish, and the facts that it needs
        self._terms: dict[Term, Term] = {}

    def formula(self, formula: Formula) -> Formula:
        return map_comparisons(formula, lambda c: Cmp(c.op, self.term(c.left), self.term(c.right)))

    def term(self, term: Term) -> Term:
        if isinstance(term, App) and term not in self._terms:
            self._terms[term] = self._rewrite(term)
        return self._terms.get(term, term)

    def _rewrite(self, term: App) -> Term:
        rewritable = ("+", "*", "neg", "/", "^", "sqrt", "abs", "min", "max", "floor", "ceil", "ln", "log2")
        args = tuple(map(self.term, term.args)) if term.op in rewritable else ()
        name = f"part {len(self._terms)}"  # no variable has such a name
        y = Var(name)
        match term.op, args:
            case "+" | "*" | "neg", _:
                return App(term.op, args)
            case "/", (top, bottom):
                self.poles.append((bottom, len(self.facts)))
                self.facts += [compare(bottom, "!=", 0), compare(mul(y, bottom), "==", top)]
            case "sqrt", (x,):
                self.facts += [compare(y, ">=", 0), compare(mul(y, y), "==", x)]
            case "^", (x, Num(power)) if max(abs(power.numerator), power.denominator) <= _MAX_DEGREE:
                raised = mul(*[x] * abs(power.numerator))
                if power.denominator == 1 and power >= 0:
                    return raised
                if power < 0:
                    self.poles.append((x, len(self.facts)))
                root = mul(*[y] * power.denominator)
                self.facts.append(Cmp("==", root, raised) if power > 0 else Cmp("==", mul(root, raised), ONE))
                if power.denominator > 1:
                    self.facts += [compare(y, ">=", 0), compare(x, ">=", 0)]
            case "abs" | "min" | "max", _:
                options = (*args, app("neg", *args)) if term.op == "abs" else args
                self.facts += [Cmp("<=" if term.op == "min" else ">=", y, x) for x in options]
                self.facts.append(Or(tuple(Cmp("==", y, x) for x in options)))
            case "floor" | "ceil", (x,):
                self.integers.append(name)
                low, high = (y, x) if term.op == "floor" else (x, y)
                self.facts += [Cmp("<=", low, high), Cmp("<", high, add(low, 1))]
            case _:
                self.poles += [(args[0], len(self.facts))] if term.op in ("ln", "log2") else []
                self.exact = False
        return y


def points(view: View, steps: int, spreading: bool) -> Iterator[dict[str, Fraction | Algebraic]]:
    """Points that may refute the claim: where its algebraic part fails, or a denominator vanishes.

    With `spreading`, which takes ten times as long, also other points that meet the hypotheses.
    """
    algebra, names = _Algebra(view.integers), [*view.integers, *view.reals]
    hypotheses = [algebra.formula(hypothesis) for hypothesis in view.given]
    failure = [*hypotheses, Not(algebra.formula(view.show)), *algebra.facts]

    def ask(formulas: Sequence[Formula], share: float) -> Answer:
        return solve(formulas, integers=algebra.integers, work=int(steps * share))

    def point(answer: Answer) -> list[dict[str, Fraction | Algebraic]]:
        found = [answer.model] if isinstance(answer, Satisfiable) else []
        return [{name: model.get(name, Fraction(0)) for name in names} for model in found]

    first = ask(failure, share=1)
    yield from point(first)
    for pole, needs in algebra.poles[:_MOST_POLES]:
        yield from point(ask([*hypotheses, *algebra.facts[:needs], compare(pole, "==", 0)], share=0.2))
    if not spreading or algebra.exact or isinstance(first, Unsatisfiable):
        return
    # Z3 knows nothing of the other functions, so all it can do is spread points over the hypotheses.
    random = Random(0)
    for _ in range(_SPREAD_POINTS):
        pins = [
            compare(
                Var(name),
                random.choice(("<", "==", ">")),
                Fraction(random.randint(-6, 9), random.randint(1, 4)),
            )
            for name in random.sample(names, random.randint(1, min(2, len(names))))
        ]
        yield from point(ask([*failure, *pins], share=0.02))


def _dimension_is(cells: Sequence[Sequence[Formula]], dimension: int) -> Formula:
    def shatters(size: int) -> Formula:
        def shown(columns: tuple[int, ...], signs: tuple[bool, ...]) -> Formula:
            pairs = list(zip(columns, signs, strict=True))
            return Or(tuple(And(tuple(row[j] if s else Not(row[j]) for j, s in pairs)) for row in cells))

        patterns, sets = list(product((False, True), repeat=size)), combinations(range(len(cells[0])), size)
        return Or(tuple(And(tuple(shown(columns, signs) for signs in patterns)) for columns in sets))

    if 2 ** (dimension + 1) > len(cells):
        return shatters(dimension)
    return And((shatters(dimension), Not(shatters(dimension + 1))))


def find_matrix(concepts: int, width: int, vc: int, dual_vc: int, steps: int) -> Matrix | None:
    """A class with so many concepts and distinct points, and these dimensions.

    >>> sorted(find_matrix(4, 2, vc=2, dual_vc=1, steps=10**6))
    ['00', '01', '10', '11']
    """
    names = [[f"cell {i} {j}" for j in range(width)] for i in range(concepts)]
    cells = [[compare(Var(name), ">", 0) for name in row] for row in names]
    columns = list(zip(*cells, strict=True))

    def before(low: Sequence[Formula], high: Sequence[Formula]) -> Formula:
        rest: Formula = Or(())
        for x, y in zip(reversed(low), reversed(high), strict=True):
            rest = Or((And((Not(x), y)), And((Or((Not(x), y)), rest))))
        return rest

    ordered = [before(*pair) for lines in (cells, columns) for pair in pairwise(lines)]
    answer = solve([*ordered, _dimension_is(cells, vc), _dimension_is(columns, dual_vc)], work=steps)
    if not isinstance(answer, Satisfiable):
        return None
    ones = {name for name, x in answer.model.items() if isinstance(x, Fraction) and x > 0}
    return matrix("".join("01"[name in ones] for name in row) for row in names)


def shapes() -> Iterator[tuple[int, int, int, int]]:
    """Small (concepts, points, VC dimension, dual VC dimension) that counting does not rule out."""
    for m, n in sorted(product(range(2, 17), range(2, 9)), key=math.prod):
        for d, v in product(range(1, min(n + 1, m.bit_length())), range(1, min(m + 1, n.bit_length()))):
            if m <= sum(math.comb(n, k) for k in range(d + 1)) and n <= sum(
                math.comb(m, k) for k in range(v + 1)
            ):
                yield m, n, d, v
