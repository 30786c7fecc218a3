"""Rid a formula of abs, min, max, sign, sqrt and division, by cases on the signs of polynomials.

The result holds exactly where the formula is defined and true. Certificates cite its comparisons by
their position, so the result for a given formula must never change.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce

from symlearn.kernel.errors import InputError
from symlearn.kernel.language.expansion import conjuncts, degree, expand, is_polynomial, negation
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    FALSE,
    ONE,
    SIGNS,
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Term,
    add,
    app,
    comparisons,
    conjunction,
    disjunction,
    mul,
    sub,
    subterms,
    variables,
)

MAX_SIZE = 400_000  # parts, of all the comparisons that are looked at on the way
_MAX_POWER = 64
_TOO_MANY = "the class has too many cases of abs, min, max, sign, sqrt and division"
_PIECEWISE = ("min", "max", "sign")
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", "!=": "!=", ">=": "<=", ">": "<"}

Signs = frozenset[int]
_ANY = frozenset((-1, 0, 1))
RELATIONS = {frozenset(signs): op for op, signs in SIGNS.items()}


def polynomial_formula(formula: Formula, given: Formula = TRUE) -> Formula:
    """The formula in polynomials alone, wherever `given` holds. A polynomial one is returned as it is.

    >>> text(polynomial_formula(parse_formula("abs(x - a) <= r")))
    '(x - a) - r <= 0 and -(x - a) - r <= 0'
    >>> text(polynomial_formula(parse_formula("x/a < 1"), given=parse_formula("a > 0")))
    'x - 1*a < 0'
    """
    if is_polynomial(formula):
        return formula
    try:
        # The cases follow the shape of the terms, so take the shape that a certificate's text will have.
        return _Cases(_known_signs(parse_formula(text(given)))).truth(parse_formula(text(formula)), True)
    except RecursionError:
        raise InputError(_TOO_MANY) from None


def _known_signs(given: Formula) -> dict[Term, Signs]:
    """What the conjuncts that compare a term with a number say of that term's sign."""
    known: dict[Term, Signs] = {}
    for part in conjuncts(given):
        if isinstance(part, Cmp):
            for term, op, other in (
                (part.left, part.op, part.right),
                (part.right, _MIRRORED[part.op], part.left),
            ):
                if isinstance(other, Num):
                    signs = _sum_signs(frozenset(SIGNS[op]), frozenset([_sign(other.value)]))
                    known[term] = known.get(term, _ANY) & signs
    return known


def _sign(x: Fraction) -> int:
    return (x > 0) - (x < 0)


def _sum_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(s for a in first for b in second for s in (_ANY if a * b < 0 else [a or b]))


def _product_signs(first: Signs, second: Signs) -> Signs:
    return frozenset(a * b for a in first for b in second)


def _all(parts: Iterable[Formula]) -> Formula:
    kept = [part for part in parts if part != TRUE]
    return FALSE if FALSE in kept else conjunction(kept)


def _any(parts: Iterable[Formula]) -> Formula:
    kept = [part for part in parts if part != FALSE]
    return TRUE if TRUE in kept else disjunction(kept)


def _plus(*parts: Term) -> Term:
    return add(*(part for part in parts if part != ZERO))


def _times(*parts: Term) -> Term:
    return ZERO if ZERO in parts else mul(*(part for part in parts if part != ONE))


def _minus(term: Term) -> Term:
    return Num(-term.value) if isinstance(term, Num) else app("neg", term)


def _product(factors: Mapping[Term, int]) -> Term:
    return _times(*(x if k == 1 else app("^", x, k) for x, k in factors.items()))


def _replaced(term: Term, old: App, new: Term) -> Term:
    if not isinstance(term, App) or term.size <= old.size:
        return new if term == old else term
    return App(term.op, tuple(_replaced(x, old, new) for x in term.args))


def _applications(term: Term, ops: tuple[str, ...]) -> Iterator[App]:
    return (part for part in subterms(term) if isinstance(part, App) and part.op in ops)


def _standard(term: Term) -> Term:
    """With no abs, and only whole positive exponents. Any other function is refused."""
    if is_polynomial(term) or not isinstance(term, App):
        return term
    match term.op, term.args:
        case "abs", (x,):
            return app("max", inner := _standard(x), _minus(inner))
        case "^", (base, Num(n)) if n.denominator <= 2 and abs(n) <= _MAX_POWER:
            root = _standard(base) if n.denominator == 1 else app("sqrt", _standard(base))
            power = app("^", root, abs(n.numerator))
            return power if n >= 0 else app("/", 1, power)
        case op, _ if op not in ("+", "neg", "*", "/", "sqrt", *_PIECEWISE):
            degree(term)  # raises, with the reason
    return App(term.op, tuple(map(_standard, term.args)))


class _Cases:
    def __init__(self, known: Mapping[Term, Signs]) -> None:
        self.known, self.size = known, 0

    def truth(self, formula: Formula, wanted: bool) -> Formula:
        """Where the formula is defined and has this truth value. Each part guards those on its right."""
        if is_polynomial(formula):
            return formula if wanted else Not(formula)
        if isinstance(formula, Cmp):
            found = self.compare(_standard(sub(formula.left, formula.right)), formula.op)
            return _all([self.domain(formula), found if wanted else negation(found)])
        if isinstance(formula, Not):
            return self.truth(formula.part, not wanted)
        if isinstance(formula, And) == wanted:
            return _all(self.truth(part, wanted) for part in formula.parts)
        cases, passed = [], list[Formula]()
        for part in formula.parts:
            cases.append(_all([*passed, self.truth(part, wanted)]))
            if any(self.domain(c) != TRUE for c in comparisons(part)):
                passed.append(self.truth(part, not wanted))
        return _any(cases)

    def domain(self, comparison: Cmp) -> Formula:
        inside = dict.fromkeys(
            _applications(_standard(sub(comparison.left, comparison.right)), ("/", "sqrt"))
        )
        return _all(self.compare(term.args[-1], "!=" if term.op == "/" else ">=") for term in inside)

    def signs(self, term: Term) -> Signs:
        """Signs that include the term's own, wherever it is defined."""
        found = _ANY
        match term:
            case Num(value):
                found = frozenset([_sign(value)])
            case App("+", args):
                found = reduce(_sum_signs, map(self.signs, args))
            case App("*", args):
                found = reduce(_product_signs, map(self.signs, args))
            case App("neg", (x,)):
                found = frozenset(-s for s in self.signs(x))
            case App("^", (x, Num(n))):
                found = frozenset(s ** int(n) for s in self.signs(x))
            case App("sqrt", (x,)):
                found = frozenset(map(abs, self.signs(x)))
        return found & self.known.get(term, _ANY)

    def compare(self, term: Term, op: str) -> Formula:
        """A formula that is `term op 0` wherever the term is defined."""
        self.size += term.size if isinstance(term, App) else 1
        if self.size > MAX_SIZE:
            raise InputError(_TOO_MANY)
        plain = is_polynomial(term)
        if plain and not variables(term) and degree(term) <= _MAX_POWER:
            term = Num(expand(term).get((), Fraction(0)))
        signs = self.signs(term)
        if signs <= set(SIGNS[op]) or signs.isdisjoint(SIGNS[op]):
            return TRUE if signs <= set(SIGNS[op]) else FALSE
        if plain:
            return Cmp(op, term, ZERO)
        if piecewise := next(_applications(term, _PIECEWISE), None):
            return self.by_pieces(term, op, piecewise)
        top, bottom = _fraction(term)
        if bottom or top != term:
            return self.by_denominator(top, op, bottom)
        return self.by_squaring(term, op, max(_applications(term, ("sqrt",)), key=lambda x: x.size))

    def by_pieces(self, term: Term, op: str, node: App) -> Formula:
        def given(value: Term) -> Formula:
            return self.compare(_replaced(term, node, value), op)

        if node.op == "sign":
            cases = {sign: given(Num(Fraction(sign))) for sign in (-1, 0, 1)}
            held = frozenset(sign for sign, case in cases.items() if case == TRUE)
            if set(cases.values()) == {TRUE, FALSE}:
                return self.compare(node.args[0], RELATIONS[held])
            return _any(
                _all([self.compare(node.args[0], RELATIONS[frozenset([sign])]), case])
                for sign, case in cases.items()
            )
        slopes = self.slopes(term, node) - {0}
        if op not in ("==", "!=") and len(slopes) == 1:
            # A monotone function of a maximum is the greatest, or the least, of its values at the arguments.
            greatest = (node.op == "max") == (1 in slopes)
            return (_any if greatest == (op[0] == ">") else _all)(map(given, node.args))
        first, *others = node.args
        rest = app(node.op, *others) if len(others) > 1 else others[0]
        chosen = self.compare(sub(first, rest), ">=" if node.op == "max" else "<=")
        return _any([_all([chosen, given(first)]), _all([negation(chosen), given(rest)])])

    def slopes(self, term: Term, node: App) -> Signs:
        """The directions in which the term may move as the node's value grows, through all real numbers."""
        if not isinstance(term, App) or term.size <= node.size:
            return frozenset([int(term == node)])
        inner = [self.slopes(x, node) for x in term.args]
        moving = [k for k, slopes in enumerate(inner) if slopes != {0}]
        if not moving or term.op in ("+", "min", "max"):
            return frozenset([0]).union(*inner)
        if term.op == "neg":
            return frozenset(-s for s in inner[0])
        if len(moving) == 1 and (term.op == "*" or (term.op == "/" and moving == [0])):
            fixed = [x for k, x in enumerate(term.args) if k not in moving]
            if not any(node in subterms(x) for x in fixed):
                return reduce(_product_signs, map(self.signs, fixed), inner[moving[0]])
        return _ANY

    def by_denominator(self, top: Term, op: str, bottom: Mapping[Term, int]) -> Formula:
        """Only the factors with an odd exponent can turn an inequality round."""
        odd = _times(*(x for x, k in bottom.items() if k % 2))
        if op in ("==", "!="):
            return self.compare(top, op)
        cases = ((">=", op), ("<", _MIRRORED[op]))
        return _any(_all([self.compare(odd, side), self.compare(top, turned)]) for side, turned in cases)

    def by_squaring(self, term: Term, op: str, root: App) -> Formula:
        """a + b*sqrt(u) has the sign of a if a^2 > b^2*u, and that of b if a^2 < b^2*u."""
        if op in ("==", "!="):
            equal = _all(self.compare(term, side) for side in (">=", "<="))
            return equal if op == "==" else negation(equal)
        if op in ("<", ">"):
            return negation(self.compare(term, ">=" if op == "<" else "<="))
        a, b = _in_root(term, root)
        excess = _plus(_times(a, a), _minus(_times(b, b, root.args[0])))
        a_agrees, b_agrees = self.compare(a, op), self.compare(b, op)
        by_a = a_agrees if b_agrees == TRUE else _all([a_agrees, self.compare(excess, ">=")])
        return _any([by_a, _all([b_agrees, self.compare(excess, "<=")])])


def _fraction(term: Term) -> tuple[Term, Counter[Term]]:
    """A numerator, and the factors of a denominator. A square root is not looked into."""
    if not isinstance(term, App) or term.op == "sqrt" or is_polynomial(term):
        return term, Counter()
    tops, bottoms = zip(*map(_fraction, term.args), strict=True)
    match term.op, term.args:
        case "+", _:
            common = reduce(Counter[Term].__or__, bottoms)
            scaled = (
                x if common == d else _times(x, _product(common - d))
                for x, d in zip(tops, bottoms, strict=True)
            )
            return App("+", tuple(scaled)), common
        case "/", _:
            return _times(tops[0], _product(bottoms[1])), bottoms[0] + _factors(tops[1])
        case "^", (_, Num(n)):
            return App("^", tops), +Counter({x: k * int(n) for x, k in bottoms[0].items()})
    return App(term.op, tops), sum(bottoms, Counter[Term]())


def _factors(term: Term) -> Counter[Term]:
    match term:
        case App("*", args):
            return sum(map(_factors, args), Counter[Term]())
        case App("^", (base, Num(n))):
            return +Counter({x: k * int(n) for x, k in _factors(base).items()})
    return Counter([term])


def _in_root(term: Term, root: App) -> tuple[Term, Term]:
    """The a and b of term = a + b*root, in which the root no longer occurs."""

    def multiplied(x: tuple[Term, Term], y: tuple[Term, Term]) -> tuple[Term, Term]:
        (a, b), (c, d) = x, y
        return _plus(_times(a, c), _times(b, d, root.args[0])), _plus(_times(a, d), _times(b, c))

    if term == root:
        return ZERO, ONE
    if not isinstance(term, App) or root not in subterms(term):
        return term, ZERO
    parts = [_in_root(x, root) for x in term.args]
    match term.op, term.args:
        case "+", _:
            return _plus(*(a for a, _ in parts)), _plus(*(b for _, b in parts))
        case "neg", _:
            return _minus(parts[0][0]), _minus(parts[0][1])
        case "^", (_, Num(n)):
            parts = [parts[0]] * int(n)
    unit: tuple[Term, Term] = (ONE, ZERO)
    found = reduce(multiplied, parts, unit)
    if any(isinstance(x, App) and x.size > MAX_SIZE for x in found):
        raise InputError(_TOO_MANY)
    return found
