"""Build normal forms from terms, simplifying as far as the signs known in a context allow.

Undefined is raised only for an expression that has no value at any point of the context.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from math import factorial

from flint import fmpq, fmpz

from symlearn.kernel.errors import Undecided, Undefined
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
    fresh,
)
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar import definitions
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
    primitive,
    product,
    raised,
    together,
    total,
    variable,
)
from symlearn.kernel.scalar.facts import NEVER, Condition, Fact, fact, join
from symlearn.kernel.scalar.signs import Signs, closed_value

MAX_UNROLLED = 32  # powers, sums and binomials up to this length are written out
Values = Mapping[str, Expr]
_NONE: Values = {}


class Context(Signs):
    def __init__(self, integers: frozenset[str], facts: Iterable[Fact]) -> None:
        super().__init__(integers, facts)
        self._reducibles: dict[Atom, bool] = {}

    def expr(self, term: Term, values: Values = _NONE) -> Expr:
        if isinstance(term, Num):
            return lift(to_fmpq(term.value))
        if isinstance(term, Var):
            return values[term.name] if term.name in values else variable(term.name)
        if term.op in FOLDS:
            body, index, *limits = term.args
            inner = variable(fresh("i", term.free.union(*(v.free for v in values.values()))))
            try:
                summand = PLAIN.expr(body, {**values, index.name: inner} if isinstance(index, Var) else {})
            except Undefined:  # the sum itself is defined if it is empty
                raise Undecided("the body of a sum or product has no value") from None
            return self.apply(term.op, summand, inner, *(self.expr(limit, values) for limit in limits))
        args = [self.expr(arg, values) for arg in term.args]
        if term.op in ("min", "max"):
            return reduce(lambda x, y: self.apply(term.op, x, y), args)
        return self.apply(term.op, *args)

    def condition(self, formula: Formula, truth: bool = True, values: Values = _NONE) -> Condition:
        """A condition that holds wherever the formula evaluates to `truth`."""
        if isinstance(formula, Not):
            return self.condition(formula.part, not truth, values)
        if isinstance(formula, Cmp):
            try:
                difference = self.expr(formula.left, values) - self.expr(formula.right, values)
            except Undefined:
                return NEVER
            return fact(difference, formula.op if truth else OPPOSITE[formula.op])
        parts = (self.condition(part, truth, values) for part in formula.parts)
        return join(isinstance(formula, And) == truth, parts)

    def apply(self, op: str, *args: Expr) -> Expr:
        match op:
            case "+":
                return total(args)
            case "*":
                return product(args)
            case "neg":
                return -args[0]
            case "/":
                return args[0] / args[1]
            case "e":
                return exponential(ONE)
        if op.startswith(CLASS_PREFIX):
            raise Undecided("a restricted class can only be checked over a finite range")
        args = tuple(map(together, args))
        if op in ("exp", "ln"):
            return exponential(args[0]) if op == "exp" else self.logarithm(args[0])
        if op == "^" and (q := args[1].rational) is not None and (len(args[0].terms) < 2 or _short(q)):
            return self.power(args[0], as_exponent(q))
        if op in FOLDS:
            return self._fold(op, *args)
        for case in definitions.cases(op):
            values = dict(zip(case.parameters, args, strict=True))
            if self.shows(self.condition(case.condition, True, values)):
                return self.expr(case.value, values)
        made = atom(op, *args)
        if not made.free and isinstance(value := closed_value(made), fmpq):
            return lift(value)
        return self._discrete(made)

    def _discrete(self, a: Atom) -> Expr:
        if a.op in ("floor", "ceil"):
            low, high = self.range(raised(a))
            whole = Expr({m: c for m, c in a.args[0].terms.items() if self.is_integer(Expr({m: c}))})
            if low == high:
                return lift(low.value)
            return whole + self.apply(a.op, a.args[0] - whole) if whole.terms else raised(a)
        if a.op == "factorial" and (shift := _small((n := a.args[0]).terms.get((), fmpq(0)))) and n.atoms:
            if shift < 0:
                return self.apply(a.op, n + 1) / (n + 1)
            if -1 not in self.signs(n - 1):
                return self.apply(a.op, n - 1) * n
        if a.op == "binomial":
            n, k = a.args
            for size in (_small(k.rational), _small((n - k).rational)):
                if size is not None and size >= 0:
                    return product(n - i for i in range(size)) / factorial(size)
        if a.op == "sauer" and (size := _small(a.args[1].rational)) is not None:
            return total(self.apply("binomial", a.args[0], lift(k)) for k in range(size + 1))
        return raised(a)

    def _fold(self, op: str, body: Expr, index: Expr, first: Expr, last: Expr) -> Expr:
        name, combine = index.atoms[0], total if op == "sum" else product
        if 1 not in self.signs(last - first + 1):
            return combine([])
        if (count := _small(together(last - first + 1).rational)) is not None:
            return combine(self.substitute(body, {name: first + k}) for k in range(count))
        canonical = variable(fresh("i", (body.free - {name}) | first.free | last.free))
        body, common = together(PLAIN.substitute(body, {name: canonical})), ONE
        if op == "sum":
            # An empty sum has a value even where its terms have none.
            occupied = -1 not in self.signs(last - first)
            common, body = _common_factor(body, canonical.atoms[0], occupied)
            a = body.lone
            if (
                occupied
                and a
                and a.op == "binomial"
                and a.args[1] == canonical
                and not canonical.free & a.args[0].free
            ):
                return common * (
                    self.apply("sauer", a.args[0], last) - self.apply("sauer", a.args[0], first - 1)
                )
        made = atom(op, body, canonical, first, last)
        value = None if made.free else closed_value(made)
        return common * (lift(value) if isinstance(value, fmpq) else raised(made))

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

    def logarithm(self, e: Expr) -> Expr:
        known, rest = self._oriented(e, weak=True)  # where ln(e) is defined, no factor is zero
        if not e.terms or rest == -ONE:
            raise Undefined("the logarithm of a number that is not positive")
        return total(self._logarithm(part) * k for part, k in [*known, (rest, 1)])

    def _logarithm(self, e: Expr) -> Expr:
        if (q := e.rational) is not None:
            return total(raised(atom("ln", lift(p))) * k for p, k in _primes(q))
        if (single := _single(e)) and single[0].op in ("exp", "root"):
            a, k = single
            return (a.args[0] if a.op == "exp" else self.logarithm(a.args[0])) * to_fmpq(k)
        return raised(atom("ln", e))

    def power(self, e: Expr, k: Exponent) -> Expr:
        if k.denominator == 1 or not e.terms:
            return e**k.numerator
        known, rest = self._oriented(e, weak=True)
        if rest != ONE:  # a factor that vanishes would hide the sign of the others
            known, rest = self._oriented(e, weak=False)
        if rest == -ONE:
            raise Undefined("a fractional power of a negative number")
        return product(self._root(part, k * j) for part, j in [*known, (rest, 1)])

    def _root(self, e: Expr, k: Exponent) -> Expr:
        if (q := e.rational) is not None:
            return product(raised(atom("root", lift(p)), k * j) for p, j in _primes(q))
        if (single := _single(e)) and single[0].op in ("exp", "root"):
            return raised(single[0], single[1] * k)
        return raised(atom("root", e), k)

    def _rebuilt(
        self, e: Expr, touched: Callable[[Atom], bool], image: Callable[[Atom, Exponent], Expr]
    ) -> Expr:
        if not any(map(touched, e.atoms)):
            return e
        parts = (
            product(
                [
                    *(image(a, k) for a, k in m if touched(a)),
                    Expr({tuple(p for p in m if not touched(p[0])): c}),
                ]
            )
            for m, c in e.terms.items()
        )
        return together(total(parts))

    def _power_of(self, a: Atom, k: Exponent, args: list[Expr]) -> Expr:
        if a.op == "exp":
            return exponential(together(args[0] * to_fmpq(k)))
        return self.power(args[0], k) if a.op in ("root", "poly") else self.apply(a.op, *args) ** int(k)

    def substitute(self, e: Expr, values: Values) -> Expr:
        """Replace variables, or atoms outside the bodies of sums. An `exp` or `root` goes with its powers."""

        def touched(a: Atom) -> bool:
            return not a.free.isdisjoint(values) or any(b in values for b in a.inside())

        def image(a: Atom, k: Exponent) -> Expr:
            if a in values:
                return self.power(values[a], k)
            if a.op not in FOLDS:
                return self._power_of(a, k, [self.substitute(arg, values) for arg in a.args])
            body, index, *limits = a.args
            inner = variable(fresh("i", a.free.union(*(v.free for v in values.values()))))
            outer = {name: v for name, v in values.items() if name in a.free}
            try:
                body = PLAIN.substitute(body, {**outer, index.atoms[0]: inner})
            except Undefined:
                raise Undecided("the body of a sum or product has no value") from None
            return self._power_of(a, k, [body, inner, *(self.substitute(x, values) for x in limits)])

        return self._rebuilt(e, touched, image)

    def simplify(self, e: Expr) -> Expr:
        return self._rebuilt(e, self._reducible, self._simplified_power)

    def _simplified_power(self, a: Atom, k: Exponent) -> Expr:
        keep = 2 if a.op in FOLDS else 0  # what is known of a variable says nothing of an index of that name
        return self._power_of(a, k, [*a.args[:keep], *map(self.simplify, a.args[keep:])])

    def _reducible(self, a: Atom) -> bool:
        if a not in self._reducibles:
            k = Fraction(1, 2) if a.op == "root" else -1 if a.op == "poly" else 1
            self._reducibles[a] = bool(a.args) and self._simplified_power(a, k) != raised(a, k)
        return self._reducibles[a]


def exponential(e: Expr) -> Expr:
    parts = []
    for m, c in e.terms.items():
        inner = monomial(m)
        if (a := inner.lone) and a.op == "ln" and (len(a.args[0].terms) == 1 or _short(c)):
            parts.append(PLAIN.power(a.args[0], as_exponent(c)))
        else:
            parts.append(raised(atom("exp", inner), as_exponent(c)))
    return product(parts)


def _common_factor(body: Expr, index: Atom, partial: bool) -> tuple[Expr, Expr]:
    """Take out what every term has, and is free of the index; only if `partial`, what may have no value."""
    if not body.terms:
        return body, ONE
    scale, body = primitive(body)
    shared = {
        (a, k)
        for a, k in frozenset.intersection(*map(frozenset, body.terms))
        if index not in a.free and (partial or a.op == "pi" or (a.op == "var" and k > 0))
    }
    rest = {tuple(power for power in m if power not in shared): c for m, c in body.terms.items()}
    return Expr({tuple(sorted(shared)): scale}), Expr(rest)


def _short(q: fmpq) -> bool:
    return abs(q) <= MAX_UNROLLED


def _small(q: fmpq | None) -> int | None:
    return int(q.p) if q is not None and q.q == 1 and _short(q) else None


def _single(e: Expr) -> tuple[Atom, Exponent] | None:
    (m, c), *others = e.terms.items()
    return m[0] if len(m) == 1 and c == 1 and not others else None


def _primes(q: fmpq) -> list[tuple[int, int]]:
    """A factorisation of a positive rational, into primes as far as that is cheap."""

    def split(n: fmpz) -> list[tuple[int, int]]:
        smooth = n if n.bit_length() <= 64 else n.gcd(fmpz(2 * 3 * 5 * 7) ** n.bit_length())
        return [(int(p), int(k)) for p, k in smooth.factor()] + [(int(n // smooth), 1)] * (n != smooth)

    return split(q.p) + [(p, -k) for p, k in split(q.q)]


PLAIN = Context(frozenset(), ())
