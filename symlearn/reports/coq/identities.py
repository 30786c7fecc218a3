"""Identities of the normal form. Each is checked here first, in the very form that Coq's `field` is given."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import gcd, lcm

from symlearn.kernel.language.terms import ONE, App, Cmp, Not, Num, Or, Term, Var, app, compare, mul
from symlearn.kernel.scalar import algebra
from symlearn.kernel.scalar.algebra import Expr, coefficients, total, variable
from symlearn.reports.coq.shapes import evaluated, power, shape
from symlearn.reports.coq.statements import OutOfReach
from symlearn.reports.coq.steps import Piece, Place, Step

Equations = Mapping[Term, tuple[Term, Step]]  # a leaf, what it equals, and why
Signer = Callable[[Term, str], Step]  # why a term compares so with 0


def is_ring(term: Term) -> bool:
    return isinstance(term, Num) or (isinstance(term, App) and term.op in ("+", "*", "neg", "pow", "/"))


def constant_divisor(term: Term) -> Fraction | None:
    return term.value if isinstance(term, Num) and term.value else None


def split_exponent(term: Term) -> tuple[Fraction, Term]:
    """The coefficient and the rest of a summand."""
    match term:
        case Num(value):
            return value, ONE
        case App("*", (Num(value), *others)):
            return value, mul(*others)
    return Fraction(1), term


class _Abstraction:
    """The identity with a variable for each leaf, so that Coq can rewrite nothing inside one."""

    def __init__(self, place: Place, equations: Equations) -> None:
        self.place, self.equations = place, dict(equations)
        self.variables: dict[Term, Var] = {}
        self.hypotheses: list[tuple[Cmp, Step]] = []
        self.relations: list[tuple[Term, Cmp, Step]] = []  # each with its cofactor

    def abstract(self, term: Term) -> Term:
        match term:
            case Num():
                return term
            case App("/", (top, bottom)) if constant_divisor(bottom) is None:
                return mul(self.abstract(top), self.abstract(app("inv", bottom)))
            case App(op, args) if is_ring(term):
                return App(op, tuple(map(self.abstract, args)))
        return self.variables.setdefault(term, Var(f"v{len(self.variables)}"))

    def value(self, term: Term) -> Expr:
        def of_leaf(leaf: Term) -> Expr:
            name = self.abstract(leaf)
            if leaf in self.equations:
                return self.value(self.equations[leaf][0])
            return variable(str(name.name if isinstance(name, Var) else name))

        return evaluated(term, of_leaf)

    def open_leaves(self, op: str) -> list[App]:
        return [x for x in self.variables if isinstance(x, App) and x.op == op and x not in self.equations]

    def look_inside(self) -> None:
        """Meet the leaves under each reciprocal and root."""
        seen = 0
        while seen < len(self.variables):
            seen = len(self.variables)
            for leaf in (*self.open_leaves("inv"), *self.open_leaves("root")):
                self.value(leaf.args[0])

    def share_bases(self) -> None:
        """Write the exponentials of one monomial as powers of one, and likewise the roots of one number."""
        groups: dict[tuple[str, Term], dict[App, Fraction]] = {}
        for leaf in self.open_leaves("exp"):
            k, rest = split_exponent(leaf.args[0])
            groups.setdefault(("exp", rest), {})[leaf] = k
        for leaf in self.open_leaves("root"):
            groups.setdefault(("root", leaf.args[0]), {})[leaf] = split_exponent(leaf.args[1])[0]
        for (op, rest), members in groups.items():
            top = gcd(*(k.numerator for k in members.values())) if op == "exp" else 1
            unit = Fraction(top, lcm(*(k.denominator for k in members.values())))
            base = app("root", rest, unit) if op == "root" else app("exp", _scaled(unit, rest))
            self.abstract(base)
            self.equations.pop(app("inv", base), None)  # or it would be its own definition
            for leaf, k in members.items():
                if leaf != base and (op == "root" or len(members) > 1):
                    self.equations[leaf] = self._as_power(leaf, base, int(k / unit))

    def _as_power(self, leaf: App, base: App, n: int) -> tuple[Term, Step]:
        power(base, n)  # within the limit
        value = app("pow", base if n > 0 else app("inv", base), abs(n))
        inner, unit = leaf.args[-1], base.args[-1]
        multiple = mul(abs(n), unit)
        why = self.place.linear(Cmp("==", inner, multiple if n > 0 else app("neg", multiple)))
        lemma: list[Piece] = ["exp_times" if n > 0 else "exp_over", abs(n)]
        if leaf.op == "root":
            lemma = ["root_times", leaf.args[0], n - 1]
        self.value(value)
        return value, self.place.by(Cmp("==", leaf, value), *lemma, why)

    def reduced(self, difference: Expr, signer: Signer) -> Expr:
        """Clear denominators and divide by the equations of roots, from the outermost leaf inwards."""
        multiplier, reciprocals = algebra.ONE, []
        for leaf in sorted(
            (*self.open_leaves("inv"), *self.open_leaves("root")), key=lambda x: -self._height(x)
        ):
            symbol = self.value(leaf)
            parts = coefficients(difference, symbol.atoms[0])
            degree, inner = int(max(parts, default=0)), self.value(leaf.args[0])
            if leaf.op == "inv" and degree:
                difference = total(part * inner ** (degree - int(k)) for k, part in parts.items())
                multiplier *= symbol**degree
                reciprocals.append(leaf)
            elif leaf.op == "root" and degree >= (n := split_exponent(leaf.args[1])[0].denominator):
                quotient = algebra.ZERO
                for k in range(degree, n - 1, -1):
                    if (part := parts.pop(k, None)) is not None:
                        quotient += part * symbol ** (k - n)
                        parts[k - n] = parts.get(k - n, algebra.ZERO) + part * inner
                difference = total(part * symbol ** int(k) for k, part in parts.items())
                self._relate(leaf, n, shape(quotient * multiplier), signer)
        if not difference.terms:
            for leaf in reciprocals:
                below = leaf.args[0]
                self.hypotheses.append((compare(self.abstract(below), "!=", 0), signer(below, "!=")))
                self.hypotheses.append(
                    (Cmp("==", self.abstract(leaf), app("inv", self.abstract(below))), self.place.same(leaf))
                )
        return difference

    @staticmethod
    def _height(leaf: App) -> int:
        """Above that of every leaf in its argument, whichever unit those share."""

        def height(term: Term) -> int:
            if not isinstance(term, App) or not (is_ring(term) or term.op in ("inv", "root")):
                return 0
            return max(map(height, term.args)) + int(not is_ring(term))

        return height(leaf)

    def _relate(self, root: App, n: int, cofactor: Term, signer: Signer) -> None:
        equation = Cmp("==", app("pow", root, n), root.args[0])
        unit = self.place.linear(Cmp("==", ONE, mul(n, root.args[1])))
        why = self.place.by(equation, "root_cancels", n - 1, signer(root.args[0], ">="), unit)
        self.relations.append(
            (cofactor, Cmp("==", self.abstract(equation.left), self.abstract(equation.right)), why)
        )

    def proof(self, left: Term, right: Term) -> Step:
        used = [(leaf, *self.equations[leaf]) for leaf in list(self.variables) if leaf in self.equations]
        defined = [(Cmp("==", self.abstract(leaf), self.abstract(value)), why) for leaf, value, why in used]
        hypotheses = [(equation, why) for _, equation, why in self.relations] + self.hypotheses + defined
        body: Cmp | Or = Cmp("==", self.abstract(left), self.abstract(right))
        for hypothesis, _ in reversed(hypotheses):
            body = Or((Not(hypothesis), body))
        names = [v.name for v in self.variables.values()]
        tactic: list[Piece] = [
            "clear; intros",
            *names,
            *(f"r{k}" for k in range(len(self.relations))),
            "; intros;",
        ]
        for k, (cofactor, _, _) in enumerate(self.relations):
            tactic += ["apply (modulo", cofactor, f"r{k}); clear r{k};"]
        tactic.append("subst; algebra")
        general = Place({name: name for name in names}).tactic(
            [f"forall {' '.join(names)} : R,", body], *tactic
        )
        return self.place.by(
            Cmp("==", left, right), general, *self.variables, *(why for _, why in hypotheses)
        )


def _scaled(k: Fraction, term: Term) -> Term:
    if term == ONE or k == 1:
        return term if k == 1 else Num(k)
    return mul(k, *(term.args if isinstance(term, App) and term.op == "*" else [term]))


def identity(place: Place, left: Term, right: Term, signer: Signer, equations: Equations) -> Step:
    """Why two terms are equal, given that each leaf which is not in normal form has an equation."""
    if left == right:
        return place.same(left)
    if left in equations and equations[left][0] == right:
        return equations[left][1]
    abstraction = _Abstraction(place, equations)
    if not (abstraction.value(left) - abstraction.value(right)).terms:
        return abstraction.proof(left, right) if equations else place.linear(Cmp("==", left, right))
    abstraction.look_inside()
    abstraction.share_bases()
    if abstraction.reduced(abstraction.value(left) - abstraction.value(right), signer).terms:
        raise OutOfReach("an identity of the normal form has no reason among those of a field")
    return abstraction.proof(left, right)
