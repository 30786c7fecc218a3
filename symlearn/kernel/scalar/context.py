"""Build normal forms from terms, simplifying as far as the signs known in a context allow.

A method named `try_...` returns None if what it was given has no value at any point of the context. That
answer closes goals, so it has few sources: a test of the arguments of an operation that is reached, and the
evaluator's verdict on a constant. It never comes from an exception. The body of a sum that may be empty
and every auxiliary expression go through the methods without `try_`, which raise NoValue and close nothing.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import chain
from math import factorial

from flint import fmpq

from symlearn.kernel.errors import NoValue, Undecided
from symlearn.kernel.evaluation import formulas
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.terms import (
    CLASS_PREFIX,
    FOLDS,
    OPPOSITE,
    And,
    Cmp,
    Formula,
    Not,
    Num,
    Term,
    Var,
    fold_parts,
    fresh,
)
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import definitions, symmetries
from symlearn.kernel.scalar.algebra import (
    ONE,
    Atom,
    Exponent,
    Expr,
    as_exponent,
    atom,
    factor,
    lift,
    monomial,
    product,
    raised,
    together,
    total,
    vanishes,
    variable,
)
from symlearn.kernel.scalar.facts import NEVER, Condition, Fact, fact, join, mapped
from symlearn.kernel.scalar.shapes import common_factor, is_short, primes, short_integer, single_power
from symlearn.kernel.scalar.signs import Signs, closed_value

Values = Mapping[str, Expr]
_NONE: Values = {}
_ON_CLASSES = (*MEASURES, "dual", "restrict", "grid", "cube")
_EMPTY_BODY = "the body of a sum or product has no value"


def _valued(e: Expr | None, problem: str = "an expression has no value") -> Expr:
    if e is None:
        raise NoValue(problem)
    return e


def _every(parts: Iterable[Expr | None]) -> list[Expr] | None:
    """All of the parts, unless one has no value."""
    found = []
    for part in parts:
        if part is None:
            return None
        found.append(part)
    return found


def _whole_power(e: Expr | None, k: int) -> Expr | None:
    return None if e is None or (k < 0 and vanishes(e)) else e**k


class Context(Signs):
    def __init__(self, integers: frozenset[str], facts: Iterable[Fact]) -> None:
        super().__init__(integers, facts)
        self._reducibles: dict[Atom, bool] = {}

    def expr(self, term: Term, values: Values = _NONE) -> Expr:
        return _valued(self.try_expr(term, values))

    def apply(self, op: str, *args: Expr) -> Expr:
        return _valued(self.try_apply(op, *args))

    def power(self, e: Expr, k: Exponent) -> Expr:
        return _valued(self.try_power(e, k))

    def substitute(self, e: Expr, values: Values) -> Expr:
        return _valued(self.try_substitute(e, values))

    def simplify(self, e: Expr) -> Expr:
        return _valued(self.try_simplify(e))

    def condition(self, formula: Formula, truth: bool = True, values: Values = _NONE) -> Condition:
        """A condition that holds wherever the formula evaluates to `truth`."""
        if isinstance(formula, Not):
            return self.condition(formula.part, not truth, values)
        if isinstance(formula, Cmp):
            sides = _every(self.try_expr(side, values) for side in (formula.left, formula.right))
            op = formula.op if truth else OPPOSITE[formula.op]
            return NEVER if sides is None else fact(sides[0] - sides[1], op)
        parts = (self.condition(part, truth, values) for part in formula.parts)
        return join(isinstance(formula, And) == truth, parts)

    def instance(self, condition: Condition, values: Values) -> Condition:
        """A condition that holds wherever this one does with these values for its variables or atoms."""
        return mapped(condition, lambda e: self.try_substitute(e, values))

    def try_expr(self, term: Term, values: Values = _NONE) -> Expr | None:
        if isinstance(term, Num):
            return lift(to_fmpq(term.value))
        if isinstance(term, Var):
            return values[term.name] if term.name in values else variable(term.name)
        if term.op in FOLDS:
            body, index, *limits = fold_parts(term)
            inner = variable(fresh("i", term.free.union(*(v.free for v in values.values()))))
            summand = _valued(PLAIN.try_expr(body, {**values, index: inner}), _EMPTY_BODY)
            ends = _every(self.try_expr(limit, values) for limit in limits)
            return None if ends is None else self.try_apply(term.op, summand, inner, *ends)
        if term.op not in REGISTRY and term.op not in _ON_CLASSES and not term.op.startswith(CLASS_PREFIX):
            raise Undecided(f"{term.op} has no normal form among numbers")
        if (args := _every(self.try_expr(arg, values) for arg in term.args)) is None:
            return None
        if term.op in ("min", "max"):
            return reduce(lambda x, y: self.apply(term.op, x, y), args)
        return self.try_apply(term.op, *args)

    def try_apply(self, op: str, *args: Expr) -> Expr | None:
        match op:
            case "+":
                return total(args)
            case "*":
                return product(args)
            case "neg":
                return -args[0]
            case "/":
                return None if vanishes(args[1]) else args[0] / args[1]
            case "e":
                return exponential(ONE)
        if op.startswith(CLASS_PREFIX):
            raise Undecided("a restricted class can only be checked over a finite range")
        args = tuple(map(together, args))
        if op in ("exp", "ln"):
            return exponential(args[0]) if op == "exp" else self._try_logarithm(args[0])
        if op == "^" and (q := args[1].rational) is not None and (len(args[0].terms) < 2 or is_short(q)):
            return self.try_power(args[0], as_exponent(q))
        if op in FOLDS:
            return self._try_fold(op, *args)
        for case in definitions.cases(op):
            values = dict(zip(case.parameters, args, strict=True))
            if self.shows(self.condition(case.condition, True, values)):
                return self.try_expr(case.value, values)  # it has a value wherever the function does
        if op in REGISTRY and (symmetry := REGISTRY[op].symmetry):
            source, x = symmetries.reduction(op, symmetry, args[0], self.is_integer)
            if x != args[0]:
                return self.try_expr(formulas.term(source), {"x": x})
        return self._try_constant(atom(op, *args), self._discrete)

    def _meets(self, condition: str, values: Values) -> bool:
        def plain(known: Condition) -> bool:  # by ranges alone, since they may still be narrowing
            if isinstance(known, Fact):
                return self.range(known.expr).signs <= known.signs
            return (all if known.every else any)(map(plain, known.parts))

        return plain(PLAIN.condition(formulas.condition(condition), True, values))

    def _try_constant(self, a: Atom, otherwise: Callable[[Atom], Expr]) -> Expr | None:
        """Ask the evaluator about an atom without variables."""
        found = None if a.free else closed_value(a)
        if isinstance(found, fmpq):
            return lift(found)
        return None if isinstance(found, str) and found == "undefined" else otherwise(a)

    def _discrete(self, a: Atom) -> Expr:
        """Take integers out of floor and ceil, and write out factorials and binomials that are short."""
        if a.op in ("floor", "ceil"):
            low, high = self.range(raised(a))
            whole = Expr({m: c for m, c in a.args[0].terms.items() if self.is_integer(Expr({m: c}))})
            if low == high:
                return lift(low.value)
            return whole + self.apply(a.op, a.args[0] - whole) if whole.terms else raised(a)
        if a.op == "factorial" and (n := a.args[0]).atoms and (shift := short_integer(n.terms.get(()))):
            if shift < 0:
                return self.apply(a.op, n + 1) / (n + 1)
            if -1 not in self.signs(n - 1):
                return self.apply(a.op, n - 1) * n
        if a.op == "binomial":
            n, k = a.args
            for size in (short_integer(k.rational), short_integer((n - k).rational)):
                if size is not None and size >= 0:
                    return product(n - i for i in range(size)) / factorial(size)
        if a.op == "sauer" and (size := short_integer(a.args[1].rational)) is not None:
            return total(self.apply("binomial", a.args[0], lift(k)) for k in range(size + 1))
        return raised(a)

    def _try_fold(self, op: str, body: Expr, index: Expr, first: Expr, last: Expr) -> Expr | None:
        name, combine = index.atoms[0], total if op == "sum" else product
        if 1 not in self.signs(last - first + 1):
            return combine([])
        if (count := short_integer(together(last - first + 1).rational)) is not None:
            reached = _every(self.try_substitute(body, {name: first + k}) for k in range(count))
            return None if reached is None else combine(reached)
        canonical = variable(fresh("i", (body.free - {name}) | first.free | last.free))
        body, common = together(_valued(PLAIN.try_substitute(body, {name: canonical}), _EMPTY_BODY)), ONE
        if op == "sum":
            # An empty sum has a value even where its terms have none.
            occupied = -1 not in self.signs(last - first)
            common, body = common_factor(body, canonical.atoms[0], occupied)
            a = body.lone
            binomials = a and a.op == "binomial" and a.args[1] == canonical
            if occupied and a and binomials and not canonical.free & a.args[0].free:
                # Some binomial(n, i) is reached, and sauer(n, d) has the same domain.
                ends = _every(self.try_apply("sauer", a.args[0], end) for end in (last, first - 1))
                return None if ends is None else common * (ends[0] - ends[1])
        rest = self._try_constant(atom(op, body, canonical, first, last), raised)
        return None if rest is None else common * rest

    def _oriented(self, e: Expr, weak: bool) -> tuple[list[tuple[Expr, int]], Expr]:
        """Split e into powers of factors that are positive (if weak, not negative) and a rest."""
        constant, powers = factor(e)
        known, rest = [(lift(abs(constant)), 1)], lift(1 if constant > 0 else -1)
        for part, k in powers.items():
            signs = self.signs(part) - {0} if weak or k < 0 else self.signs(part)
            if signs in ({1}, {-1}):
                known.append((part * min(signs), k))
                rest = -rest if signs == {-1} and k % 2 else rest
            else:
                rest = rest * part**k
        return known, together(rest)

    def _try_logarithm(self, e: Expr) -> Expr | None:
        known, rest = self._oriented(e, weak=True)  # where ln(e) is defined, no factor is zero
        if not e.terms or rest == -ONE:  # e is nowhere positive
            return None
        return total(self._logarithm(part) * k for part, k in [*known, (rest, 1)])

    def _logarithm(self, e: Expr) -> Expr:
        if (q := e.rational) is not None:
            return total(raised(atom("ln", lift(p))) * k for p, k in primes(q))
        if (single := single_power(e)) and single[0].op in ("exp", "root"):
            a, k = single
            return (a.args[0] if a.op == "exp" else _valued(self._try_logarithm(a.args[0]))) * to_fmpq(k)
        return raised(atom("ln", e))

    def try_power(self, e: Expr, k: Exponent) -> Expr | None:
        if k.denominator == 1 or vanishes(e):
            return _whole_power(e, k.numerator)
        known, rest = self._oriented(e, weak=True)
        if rest != ONE:  # a factor that vanishes would hide the sign of the others
            known, rest = self._oriented(e, weak=False)
        if rest == -ONE:  # e is negative everywhere
            return None
        return product(self._root(part, k * j) for part, j in [*known, (rest, 1)])

    def _root(self, e: Expr, k: Exponent) -> Expr:
        if (q := e.rational) is not None:
            return product(raised(atom("root", lift(p)), k * j) for p, j in primes(q))
        if (single := single_power(e)) and single[0].op in ("exp", "root"):
            return raised(single[0], single[1] * k)
        return raised(atom("root", e), k)

    def _try_rebuilt(
        self, e: Expr, touched: Callable[[Atom], bool], image: Callable[[Atom, Exponent], Expr | None]
    ) -> Expr | None:
        if not any(map(touched, e.atoms)):
            return e
        parts = []
        for m, c in e.terms.items():
            if (images := _every(image(a, k) for a, k in m if touched(a))) is None:
                return None
            parts.append(product([*images, Expr({tuple(p for p in m if not touched(p[0])): c})]))
        return together(total(parts))

    def _try_power_of(self, a: Atom, k: Exponent, arguments: Iterable[Expr | None]) -> Expr | None:
        """A power of the atom with other arguments."""
        if (args := _every(arguments)) is None:
            return None
        if a.op == "exp":
            return exponential(together(args[0] * to_fmpq(k)))
        if a.op in ("root", "poly"):
            return self.try_power(args[0], k)
        return _whole_power(self.try_apply(a.op, *args), int(k))

    def try_substitute(self, e: Expr, values: Values) -> Expr | None:
        """Replace variables, or atoms outside the bodies of sums. An `exp` or `root` goes with its powers."""

        def touched(a: Atom) -> bool:
            return not a.free.isdisjoint(values) or any(b in values for b in a.inside())

        def image(a: Atom, k: Exponent) -> Expr | None:
            if a in values:
                return self.try_power(values[a], k)
            if a.op not in FOLDS:
                return self._try_power_of(a, k, (self.try_substitute(arg, values) for arg in a.args))
            body, index, *limits = a.args
            inner = variable(fresh("i", a.free.union(*(v.free for v in values.values()))))
            outer = {name: v for name, v in values.items() if name in a.free}
            body = _valued(PLAIN.try_substitute(body, {**outer, index.atoms[0]: inner}), _EMPTY_BODY)
            return self._try_power_of(a, k, [body, inner, *(self.try_substitute(x, values) for x in limits)])

        return self._try_rebuilt(e, touched, image)

    def try_simplify(self, e: Expr) -> Expr | None:
        return self._try_rebuilt(e, self._reducible, self._try_simplified_power)

    def _try_simplified_power(self, a: Atom, k: Exponent) -> Expr | None:
        keep = 2 if a.op in FOLDS else 0  # what is known of a variable says nothing of an index of that name
        return self._try_power_of(a, k, chain(a.args[:keep], map(self.try_simplify, a.args[keep:])))

    def _reducible(self, a: Atom) -> bool:
        if a not in self._reducibles:
            k = Fraction(1, 2) if a.op == "root" else -1 if a.op == "poly" else 1
            self._reducibles[a] = bool(a.args) and self._try_simplified_power(a, k) != raised(a, k)
        return self._reducibles[a]


def exponential(e: Expr) -> Expr:
    """A product with a factor for each term, in which exp(c*ln(u)) is u^c."""
    parts = []
    for m, c in e.terms.items():
        inner = monomial(m)
        if (a := inner.lone) and a.op == "ln" and (len(a.args[0].terms) == 1 or is_short(c)):
            parts.append(PLAIN.power(a.args[0], as_exponent(c)))
        else:
            parts.append(raised(atom("exp", inner), as_exponent(c)))
    return product(parts)


PLAIN = Context(frozenset(), ())
