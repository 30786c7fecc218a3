"""Normal forms as their author would write them: factored, with powers, and in the claim's own terms."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import FOLDS, App, Term, Var, app
from symlearn.kernel.numbers.rationals import to_fmpq, to_fraction
from symlearn.kernel.scalar.algebra import (
    ONE,
    Atom,
    Exponent,
    Expr,
    Monomial,
    factor,
    raised,
    together,
    total,
)
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.shapes import single_power
from symlearn.notation.tidy import product_of, sum_of

_MOST_SPLITS = 60  # sums that are taken apart in several ways, for one formula
_MOST_PHRASES = 2  # that are tried on one sum


class Phrase(NamedTuple):
    """A term that the reader knows, with its normal form."""

    expr: Expr
    term: Term


class _Product(NamedTuple):
    constant: fmpq
    powers: Mapping[Expr, int]
    phrases: tuple[Term, ...] = ()


def _length(parts: Sequence[Term]) -> int:
    return len(text(sum_of(parts)))


def _power(base: Term, k: Exponent) -> Term:
    if k < 0:
        return app("/", 1, _power(base, -k))
    return base if k == 1 else app("sqrt", base) if k == Fraction(1, 2) else app("^", base, k)


def _grouped(e: Expr, key: Callable[[Monomial], Hashable]) -> list[Expr]:
    groups: dict[Hashable, dict[Monomial, fmpq]] = {}
    for m, c in sorted(e.terms.items()):
        groups.setdefault(key(m), {})[m] = c
    return [Expr(terms) for terms in groups.values()]


def _order(m: Monomial) -> tuple[Exponent, Monomial]:
    return -sum(k for a, k in m if a.op == "var"), m


def _transcendental(m: Monomial) -> Monomial:
    return tuple((a, k) for a, k in m if a.op not in ("var", "poly") and a.free)


def _cofactor(m: Monomial, divisor: Monomial) -> Monomial | None:
    """The quotient, if it has no new pole."""
    powers = dict(m)
    for a, k in divisor:
        own = powers.get(a, 0)
        if not (0 < k <= own or own <= k < 0):
            return None
        powers[a] = left if (left := own - k).denominator != 1 else int(left)
    return tuple((a, k) for a, k in powers.items() if k)


def _multiples(e: Expr, divisor: Expr) -> tuple[Expr, Expr]:
    """q and r with e = q*divisor + r, where each term of q*divisor is one of e."""
    leading, rest, found = max(divisor.terms), dict(e.terms), []
    for m, c in sorted(e.terms.items()):
        if m in rest and (quotient := _cofactor(m, leading)) is not None:
            multiple = Expr({quotient: c / divisor.terms[leading]})
            terms = (multiple * divisor).terms
            if len(terms) > 1 and all(rest.get(n) == d for n, d in terms.items()):
                found.append(multiple)
                rest = {n: d for n, d in rest.items() if n not in terms}
    return total(found), Expr(rest)


def _without(whole: _Product, phrase: Phrase) -> _Product | None:
    """The product with the highest power of the phrase that it contains taken out."""
    constant, powers = factor(phrase.expr)
    times = [int(Fraction(whole.powers.get(part, 0), k)) for part, k in powers.items()]
    if not times or min(times) * max(times) <= 0:
        return None
    n = min(times, key=abs)
    left = {part: k - n * powers.get(part, 0) for part, k in whole.powers.items()}
    taken = (*whole.phrases, _power(phrase.term, n))
    return _Product(whole.constant / constant**n, {part: k for part, k in left.items() if k}, taken)


class Phrasebook:
    """Writes each normal form in the shortest way that it finds. The value is always the same.

    >>> from symlearn.kernel.language.parser import parse_term
    >>> from symlearn.kernel.scalar.context import PLAIN
    >>> book = Phrasebook([Phrase(PLAIN.expr(parse_term("ln(x) + 1")), Var("L"))])
    >>> text(book.term(PLAIN.expr(parse_term("2^n*(x - 1)^2/(2*x + 4) + y*ln(x) + y"))))
    'y*L + (x - 1)^2*2^n/(2*(x + 2))'
    """

    def __init__(
        self,
        phrases: Iterable[Phrase],
        signs: Callable[[Expr], Collection[int]] = lambda _: (-1, 0, 1),
        variable: Callable[[Atom], Term] = lambda a: Var(str(a)),
    ) -> None:
        """`signs` gives those that a factor may have, so that none is written as a negative number."""
        useful = (phrase for phrase in phrases if phrase.expr.atoms)
        self._phrases = sorted(useful, key=lambda phrase: -len(phrase.expr.key))
        self._signs, self._variable = signs, variable
        self._sums: dict[Expr, list[Term]] = {}
        self._products: dict[Expr, Term] = {}
        self._splits = 0

    def term(self, e: Expr) -> Term:
        return sum_of(self.summands(e))

    def summands(self, e: Expr) -> list[Term]:
        self._splits = 0
        return self._parts(e)

    def _term(self, e: Expr) -> Term:
        return sum_of(self._parts(e))

    def _parts(self, e: Expr) -> list[Term]:
        if len(e.terms) <= 1:
            return [self._product(e)] if e.terms else []
        return min(self._sum(e), [self._product(e)], key=_length)

    def _sum(self, e: Expr) -> list[Term]:
        if e not in self._sums:
            # Recorded first, since a part of e may have e as a factor.
            self._sums[e] = termwise = [
                self._product(Expr({m: e.terms[m]})) for m in sorted(e.terms, key=_order)
            ]
            self._splits += 1
            if self._splits <= _MOST_SPLITS:
                self._sums[e] = min([*self._around_phrases(e), termwise, *self._regrouped(e)], key=_length)
        return self._sums[e]

    def _around_phrases(self, e: Expr) -> Iterator[list[Term]]:
        atoms = set(e.atoms)
        sums = (
            x for x in self._phrases if 1 < len(x.expr.terms) <= len(e.terms) and atoms >= {*x.expr.atoms}
        )
        found = [(x.term, *parts) for x in sums if (parts := _multiples(e, x.expr))[0].terms]
        for phrase, multiple, rest in sorted(found, key=lambda x: len(x[2].terms))[:_MOST_PHRASES]:
            yield [product_of(self._term(multiple), phrase), *self._parts(rest)]

    def _regrouped(self, e: Expr) -> Iterator[list[Term]]:
        counts = Counter(a for m in e.terms for a, _ in m if a.op != "poly")
        shared = max(
            (a for a in sorted(counts) if counts[a] < len(e.terms)), key=counts.__getitem__, default=""
        )
        for groups in (_grouped(e, _transcendental), _grouped(e, lambda m: shared in dict(m))):
            if 1 < len(groups) < len(e.terms):
                yield [part for group in groups for part in self._parts(group)]

    def _product(self, e: Expr) -> Term:
        if e not in self._products:
            best = _Product(*factor(e))
            written = self._assembled(best)
            for phrase in self._phrases:
                other = _without(best, phrase) if phrase.expr.free <= e.free else None
                if other and len(text(shorter := self._assembled(other))) <= len(text(written)):
                    best, written = other, shorter
            self._products[e] = written
        return self._products[e]

    def _assembled(self, whole: _Product) -> Term:
        constant, factors, exponents = whole.constant, list(whole.phrases), []
        for part, k in whole.powers.items():
            if single := single_power(part):
                a, j = single
                if a.op == "exp":
                    exponents.append(a.args[0] * to_fmpq(j * k))
                else:
                    factors.append(_power(self._atom(a), j * k))
                continue
            signs = self._signs(part)
            takes_the_minus = -1 in signs and constant < 0 and k % 2 and min(part.terms.values()) < 0
            if 1 not in signs or takes_the_minus:
                part, constant = -part, -constant if k % 2 else constant
            factors.append(_power(sum_of(self._sum(part)), k))
        return product_of(to_fraction(constant), *factors, *self._exponentials(total(exponents)))

    def _atom(self, a: Atom) -> Term:
        if a.op == "var":
            return self._variable(a)
        if a.op == "root":
            return self._term(a.args[0])
        # In the body of a sum, a phrase's variable might be taken for the index.
        return as_term(raised(a)) if a.op in FOLDS else App(a.op, tuple(map(self._term, a.args)))

    def _exponentials(self, exponent: Expr) -> list[Term]:
        """Factors whose product is exp(exponent). One such as exp(k*ln(b)) is written b^k."""
        counts = Counter(a for m in exponent.terms for a, k in m if a.op == "ln" and k == 1)

        def logarithm(m: Monomial) -> Atom | None:
            return max((a for a, k in m if k == 1 and a in counts), key=counts.__getitem__, default=None)

        def plain(e: Expr) -> Term:
            return App("e") if e.rational == 1 else app("exp", self._term(e))

        bases, factors = dict[Expr, Expr](), []
        for group in _grouped(exponent, logarithm):
            if (a := logarithm(max(group.terms))) is None:
                factors.append(plain(group))
            else:
                k = Expr({tuple(power for power in m if power[0] != a): c for m, c in group.terms.items()})
                bases[k] = a.args[0] * bases.get(k, ONE)
        for k in list(bases):
            if k in bases and -k in bases and max(k.terms.items())[1] > 0:
                bases[k] = together(bases[k] / bases.pop(-k))
        factors += [app("^", self._term(base), self._term(k)) for k, base in bases.items()]
        return min(factors, [plain(exponent)], key=_length) if bases else factors
