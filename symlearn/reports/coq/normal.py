"""The kernel's normal form again, with the reason why each term equals its own."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import floor
from typing import NamedTuple

from symlearn.kernel.evaluation import formulas
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import (
    FOLDS,
    ZERO,
    App,
    Cmp,
    Num,
    Term,
    Var,
    add,
    app,
    compare,
    comparisons,
    mul,
    sub,
    substitute,
)
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction
from symlearn.kernel.scalar.algebra import (
    ONE,
    Expr,
    as_exponent,
    atom,
    factor,
    inverse,
    lift,
    monomial,
    raised,
    together,
    variable,
)
from symlearn.kernel.scalar.facts import Fact, condition_text
from symlearn.kernel.scalar.shapes import is_short, primes, short_integer, single_power
from symlearn.reports.coq.cases import Case, cases
from symlearn.reports.coq.identities import Equations, is_ring
from symlearn.reports.coq.lemmas import specified
from symlearn.reports.coq.shapes import (
    MAX_EXPONENT,
    against_zero,
    evaluated,
    leaf,
    number,
    power,
    shape,
    summands,
)
from symlearn.reports.coq.signs import Signs
from symlearn.reports.coq.statements import OutOfReach, translated, whole
from symlearn.reports.coq.steps import Piece, Step
from symlearn.reports.coq.syntax import NAMES, Names

Rewriting = tuple[Term, Step]  # what a term equals, and why
_MAX_MULTIPLIED = 40  # the greatest factorial that is worked out


class Normal(NamedTuple):
    expr: Expr
    why: Step  # the term equals the shape of the expression


class Normaliser(Signs):
    def __init__(
        self, names: Names, facts: Mapping[Fact, Step], wholes: Mapping[Term, Step], equations: Equations
    ) -> None:
        super().__init__(names, facts, wholes)
        self.equations = equations
        self._normals: dict[Term, Normal | OutOfReach] = {}

    def fold(self, term: App) -> Normal:
        raise NotImplementedError

    def normal(self, term: Term) -> Normal:
        if term not in self._normals:
            self._normals[term] = OutOfReach("a term is rewritten in a circle")
            try:
                self._normals[term] = self._normal(term)
            except OutOfReach as problem:
                self._normals[term] = problem
        if isinstance(found := self._normals[term], OutOfReach):
            raise OutOfReach(*found.args)
        return found

    def compared(self, wanted: Cmp) -> tuple[Fact, Step]:
        """The comparison as a fact, and why the difference of its sides is that fact's expression."""
        larger, smaller = (wanted.right, wanted.left) if "<" in wanted.op else (wanted.left, wanted.right)
        e, why = self.normal(larger if smaller == ZERO else sub(larger, smaller))
        return Fact(e, wanted.op.replace("<", ">")), why

    def holds(self, wanted: Cmp) -> Step | None:
        """Why the comparison holds, if signs show it."""
        try:
            known, equal = self.compared(wanted)
        except OutOfReach:
            return None
        why = self.shown(known)
        if why is None or why.says == (wanted,):
            return why
        return self.linear(wanted, why, equal)

    def signer(self, term: Term, op: str) -> Step:
        if why := self.holds(against_zero(term, op)):
            return why
        raise OutOfReach(f"no reason was found for {condition_text(Fact(self.normal(term).expr, op))}")

    def whole(self, term: Term) -> Step | None:
        if why := self.ranges().whole(term):
            return why
        e, equal = self.normal(term)
        why = self.ranges().whole(shape(e))
        return why and self.by(Cmp("==", app("floor", term), term), "whole_is", equal, why)

    def rewriting(self, term: Term, value: Term, *proof: Piece) -> Rewriting:
        return value, self.by(Cmp("==", term, value), *proof)

    def through(self, term: Term, rewriting: Rewriting) -> Normal:
        value, why = rewriting
        e, rest = self.normal(value)
        return Normal(
            e, why if value == shape(e) else self.by(Cmp("==", term, shape(e)), "eq_trans", why, rest)
        )

    def _normal(self, term: Term) -> Normal:
        if term in self.equations:
            return self.through(term, self.equations[term])
        if isinstance(term, Var):
            return Normal(variable(term.name), self.same(term))
        if isinstance(term, Num) or is_ring(term):
            return self._polynomial(term)
        if term.op in FOLDS:
            return self.fold(term)
        parts = [self.normal(arg) for arg in term.args]
        args = [part.expr for part in parts]
        plain = App(term.op, tuple(map(shape, args)))
        if plain != term:
            lemma = "f_equal" + ("" if len(args) == 1 else str(len(args)))
            return self.through(
                term, self.rewriting(term, plain, lemma, NAMES[term.op], *(x.why for x in parts))
            )
        if term.op == "inv":
            return self._inverse(term, args[0])
        if rewriting := self._simpler(term, args):
            return self.through(term, rewriting)
        if term.op == "exp":
            ((m, c),) = args[0].terms.items()
            return Normal(raised(atom("exp", monomial(m)), as_exponent(c)), self.same(term))
        if term.op == "root":
            return Normal(raised(atom("root", args[0]), as_exponent(args[1].terms[()])), self.same(term))
        return Normal(raised(atom(term.op, *args)), self.same(term))

    def _polynomial(self, term: Term) -> Normal:
        equations: dict[Term, Rewriting] = {}

        def of_leaf(part: Term) -> Expr:
            e, why = self.normal(part)
            if shape(e) != part:
                equations[part] = shape(e), why
            return e

        e = together(evaluated(term, of_leaf))
        return Normal(e, self.identity(term, shape(e), equations))

    def _inverse(self, term: App, below: Expr) -> Normal:
        if not below.terms:
            raise OutOfReach("a denominator is 0")
        e = together(inverse(below))
        if shape(e) == term:
            return Normal(e, self.same(term))
        unit = self.identity(mul(term.args[0], shape(e)), number(1))
        return Normal(e, self.by(Cmp("==", term, shape(e)), "inverse_is", unit))

    def _simpler(self, term: App, args: Sequence[Expr]) -> Rewriting | None:
        match term.op:
            case "exp":
                return self._exponential(term, args[0])
            case "ln":
                return self._logarithm(term, args[0])
            case "root":
                return self._root(term, args[0], to_fraction(args[1].terms.get((), to_fmpq(0))))
            case "^" if (q := args[1].rational) is not None and _is_multiplied_out(args[0], to_fraction(q)):
                return self._rational_power(term, to_fraction(q))
            case "xlnx":
                if why := self.holds(compare(term.args[0], "==", 0)):
                    return self.rewriting(term, ZERO, "xlnx_zero", why)
                return self.rewriting(term, mul(term.args[0], app("ln", term.args[0])), "eq_refl")
            case "floor" | "ceil":
                return self._rounded(term, args[0])
            case "factorial":
                return self._factorial(term, args[0])
            case "abs" | "max" | "min" | "sign":
                return self._corner(term)
        return next(filter(None, (self._case(term, case) for case in cases(term, args))), None)

    def _instance(self, term: App, when: str, value: str) -> tuple[list[Step], Term] | None:
        values = dict(zip(REGISTRY[term.op].parameters, term.args, strict=True))
        reasons = []
        for need in comparisons(formulas.condition(when)):
            wanted = substitute(need, values)
            if (
                why := self.whole(wanted.right) if wanted == whole(wanted.right) else self.holds(wanted)
            ) is None:
                return None
            reasons.append(why)
        return reasons, substitute(translated(formulas.term(value)), values)

    def _case(self, term: App, case: Case) -> Rewriting | None:
        if (found := self._instance(term, case.when, case.value)) is None:
            return None
        reasons, value = found
        taken = [term.args[REGISTRY[term.op].parameters.index(name)] for name in case.takes]
        return self.rewriting(term, value, *([case.lemma, *taken, *reasons] if case.lemma else ["eq_refl"]))

    def _corner(self, term: App) -> Rewriting | None:
        for when, source in REGISTRY[term.op].cases:
            if found := self._instance(term, when, source):
                reasons, value = found
                return value, self.linear(Cmp("==", term, value), *reasons, specified(self, term))
        return None

    def _rounded(self, term: App, e: Expr) -> Rewriting | None:
        ranges = self.ranges()
        integer = Expr({m: c for m, c in e.terms.items() if ranges.whole(shape(Expr({m: c})))})
        for digits in self.precisions(e):
            found = self.ranges(digits).range(raised(atom(term.op, e)))
            if found.interval.low == found.interval.high:
                value = number(found.interval.low.value)
                return value, self.linear(Cmp("==", term, value), found.low, found.high)
        if not integer.terms or (why := ranges.whole(shape(integer))) is None:
            return None
        rest = shape(e - integer)
        equal = self.linear(Cmp("==", term.args[0], add(shape(integer), rest)))
        proof: list[Piece] = ["eq_trans (f_equal", term.op, equal, f") ({term.op}_shift", rest, why, ")"]
        return self.rewriting(term, add(shape(integer), app(term.op, rest)), *proof)

    def _factorial(self, term: App, e: Expr) -> Rewriting | None:
        n = term.args[0]
        if (q := e.rational) is not None:
            product = app("prod", Var("i"), Var("i"), 1, n)
            return self.rewriting(term, product, "eq_refl") if q <= _MAX_MULTIPLIED else None
        if not (shift := short_integer(e.terms.get(()))) or (integer := self.whole(n)) is None:
            return None
        if shift < 0 and (why := self.holds(compare(0, "<=", n))):
            return self.rewriting(
                term, app("/", app("factorial", add(n, 1)), add(n, 1)), "factorial_up", integer, why
            )
        if shift > 0 and (why := self.holds(compare(1, "<=", n))):
            return self.rewriting(term, mul(app("factorial", sub(n, 1)), n), "factorial_down", integer, why)
        return None

    def _rational_power(self, term: App, k: Fraction) -> Rewriting:
        base = term.args[0]
        if k.denominator == 1:
            n = abs(k.numerator)
            value = app("pow", base if k >= 0 else app("inv", base), n)
            return self.rewriting(term, value, "power_nat" if k >= 0 else "power_negative", base, n)
        reasons = self.signer(base, ">="), self.linear(compare(k, "!=", 0))
        return self.rewriting(term, app("root", base, k), "power_root", *reasons)

    def _exponential(self, term: App, e: Expr) -> Rewriting | None:
        if not e.terms:
            return self.rewriting(term, number(1), "exp_0")
        if len(parts := summands(e)) > 1:
            each = _chained("exp_sum", [["eq_refl"]] * len(parts))
            return self.rewriting(term, mul(*(app("exp", part) for part in parts)), *each)
        ((m, c),) = e.terms.items()
        k, unit = to_fraction(c), app("exp", shape(monomial(m)))
        if (a := monomial(m).lone) and a.op == "ln" and _is_multiplied_out(a.args[0], k):
            base = shape(a.args[0])
            equal = self.linear(Cmp("==", term.args[0], mul(k, leaf(a))))
            return self.rewriting(term, app("root", base, k), "exp_of_ln", self.signer(base, ">"), equal)
        if unit in self.equations:
            equal = self.linear(Cmp("==", term.args[0], mul(k, unit.args[0])))
            value, why = self.equations[unit]
            proof = "eq_trans (eq_sym (root_of_exp", equal, ")) (f_equal2 root", why, "eq_refl)"
            return self.rewriting(term, app("root", value, k), *proof)
        return None

    def _oriented(self, e: Expr, weak: bool) -> list[tuple[Expr, int]]:
        """e as powers of primes, of factors that are positive (if weak, not negative), and of a rest."""
        constant, powers = factor(e)
        known, rest = [(lift(p), k) for p, k in primes(abs(constant))], lift(1 if constant > 0 else -1)
        for part, k in powers.items():
            signs = self.sign(part).signs - {0} if weak or k < 0 else self.sign(part).signs
            if signs in ({1}, {-1}):
                known.append((part * min(signs), k))
                rest = -rest if signs == {-1} and k % 2 else rest
            else:
                rest = rest * part**k
        if rest == -ONE:
            raise OutOfReach("a logarithm or a root has no value")
        return known if rest == ONE else [*known, (together(rest), 1)]

    def _logarithm(self, term: App, e: Expr) -> Rewriting | None:
        if e == ONE:
            return self.rewriting(term, ZERO, "ln_1")
        if not e.terms:
            raise OutOfReach("a logarithm has no value")
        if (
            (single := single_power(e))
            and single[0].op in ("exp", "root")
            and isinstance(inner := term.args[0], App)
        ):
            if single[0].op == "exp":
                return self.rewriting(term, inner.args[0], "ln_exp", inner.args[0])
            base, k = inner.args
            return self.rewriting(term, mul(k, app("ln", base)), "ln_root", k, self.signer(base, ">"))
        if (parts := self._oriented(e, weak=True)) == [(e, 1)]:
            return None
        proofs, values = [], []
        for part, n in parts:
            proof: list[Piece] = ["(has_ln_self", self.signer(shape(part), ">"), ")"]
            value: Term = app("ln", shape(part))
            if n < 0:
                proof, value = ["(has_ln_inv", *proof, ")"], app("neg", value)
            if abs(n) > 1:
                proof, value = ["(has_ln_pow", abs(n), *proof, ")"], mul(abs(n), value)
            proofs.append(proof)
            values.append(value)
        return self.rewriting(
            term, add(*values), "ln_is", self._factored(e, parts), *_chained("has_ln_mult", proofs)
        )

    def _factored(self, e: Expr, parts: Sequence[tuple[Expr, int]]) -> Step:
        equations: dict[Term, Rewriting] = {}
        for part, n in parts:
            reciprocal = app("inv", shape(part))
            if n < 0 and shape((found := self.normal(reciprocal)).expr) != reciprocal:
                equations[reciprocal] = shape(found.expr), found.why
        return self.identity(shape(e), mul(*(power(shape(part), n) for part, n in parts)), equations)

    def _root(self, term: App, e: Expr, k: Fraction) -> Rewriting | None:
        base = term.args[0]
        if not e.terms or e == ONE:
            return self.rewriting(term, base, "root_1" if e.terms else "root_0", Num(k))
        if (single := single_power(e)) and single[0].op in ("exp", "root") and isinstance(base, App):
            scaled = mul(k, base.args[-1])
            lemma: list[Piece] = ["root_of_exp"] if base.op == "exp" else ["root_of_root", base.args[0]]
            return self.rewriting(term, App(base.op, (*base.args[:-1], scaled)), *lemma, self.same(scaled))
        if k.denominator == 1:
            n = abs(k.numerator)
            if k > 0:
                reasons = self.signer(base, ">="), self.linear(compare(k, "==", mul(n, 1)))
                return self.rewriting(term, app("pow", base, n), "root_nat", n - 1, *reasons)
            reasons = self.signer(base, ">"), self.linear(compare(k, "==", app("neg", n)))
            return self.rewriting(term, app("pow", app("inv", base), n), "root_negative", n, *reasons)
        parts = self._oriented(e, weak=True)
        if any(self.holds(compare(0, "<=", shape(part))) is None for part, _ in parts[-1:]):
            parts = self._oriented(e, weak=False)
        if parts != [(e, 1)]:
            return self._split_root(term, e, k, parts)
        if 0 < k < 1:
            return None
        value = mul(app("root", base, floor(k)), app("root", base, k % 1))
        return self.rewriting(
            term, value, "root_plus", base, self.linear(compare(k, "==", add(floor(k), k % 1)))
        )

    def _split_root(self, term: App, e: Expr, k: Fraction, parts: Sequence[tuple[Expr, int]]) -> Rewriting:
        proofs, values = [], []
        for part, n in parts:
            lemma, op = ("(has_root_self", ">=") if n > 0 else ("(has_root_inv", ">")
            proof: list[Piece] = [lemma, Num(k), self.signer(shape(part), op), ")"]
            value = app("root", shape(part), k if n > 0 else app("neg", k))
            proofs.append(proof if abs(n) == 1 else ["(has_root_pow", abs(n), *proof, ")"])
            values.append(power(value, abs(n)))
        return self.rewriting(
            term, mul(*values), "root_is", self._factored(e, parts), *_chained("has_root_mult", proofs)
        )


def _is_multiplied_out(base: Expr, k: Fraction) -> bool:
    return is_short(to_fmpq(k)) or (len(base.terms) < 2 and abs(k) <= MAX_EXPONENT)


def _chained(lemma: str, proofs: Sequence[Sequence[Piece]]) -> list[Piece]:
    found = list(proofs[0])
    for proof in proofs[1:]:
        found = [f"({lemma}", *found, *proof, ")"]
    return found
