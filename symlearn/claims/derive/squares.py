"""The Cauchy-Schwarz inequality, derived each time from a square that is never negative."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact
from symlearn.claims.derive.folds import not_negative, summed
from symlearn.claims.derive.shapes import is_plain
from symlearn.kernel.language.sorts import is_vector
from symlearn.kernel.language.terms import (
    ONE,
    ZERO,
    App,
    Cmp,
    Num,
    Term,
    Var,
    add,
    app,
    fresh,
    mul,
    sub,
)
from symlearn.kernel.logic.normal import as_term, expand
from symlearn.kernel.logic.sums import term_at
from symlearn.kernel.numbers.rationals import to_fraction
from symlearn.kernel.scalar.algebra import monomial, primitive

# The least point of the quadratic; and, should it be linear after all, a point where it would be negative.
_DISCRIMINANT = (
    "f >= 0",
    "w >= 0",
    "w == 0 or f - 2*(x/w)*x + (x/w)^2*w >= 0",
    "x == 0 or f - 2*((f + 1)/x)*x + ((f + 1)/x)^2*w >= 0",
)


def discriminant(
    context: Context,
    f: Term,
    x: Term,
    w: Term,
    signs: Sequence[Fact | None],
    at: Callable[[Term], Fact | None],
) -> Fact | None:
    """x^2 <= f*w, where `signs` show f >= 0 and w >= 0, and `at(m)` that f - 2*m*x + m^2*w >= 0."""
    facts = [*signs, at(app("/", x, w)), at(app("/", add(f, 1), x))]
    return context.law(_DISCRIMINANT, "x^2 <= f*w", facts, f=f, x=x, w=w)


def of_vectors(context: Context, u: Term, v: Term) -> Fact | None:
    """dot(u, v)^2 <= dot(u, u)*dot(v, v)."""
    signs = [context.by("length", of=u), context.by("length", of=v)]
    products = app("dot", u, u), app("dot", u, v), app("dot", v, v)
    return discriminant(context, *products, signs, lambda m: context.by("length", of=sub(u, mul(m, v))))


def among_sums(context: Context, listed: Sequence[App]) -> Iterator[Fact]:
    """For three sums over one range, where the square of one's term is the product of the others'."""
    sums = [x for x in listed if x.op == "sum" and not is_vector(x)]
    for limits in dict.fromkeys(x.args[2:] for x in sums):
        group = [x for x in sums if x.args[2:] == limits]
        outer = [x for x in group if not_negative(context, x)]
        for f, w in combinations(dict.fromkeys([*outer, app("sum", ONE, Var("i"), *limits)]), 2):
            for x in group:
                if x not in (f, w) and not is_plain(x) and _degrees_match(f, x, w):
                    yield from filter(None, [_of_sums(context, f, x, w)])


def _degrees_match(f: App, x: App, w: App) -> bool:
    """Whether x's term can be the geometric mean of the others', to judge by the powers of its factors."""
    i = Var(fresh("i", f.free | x.free | w.free))
    gap: dict[Term, Fraction] = defaultdict(Fraction)
    for fold, power in ((f, 1), (w, 1), (x, -2)):
        for base, k in _powers(term_at(fold, i), Fraction(power)):
            gap[base] += k
    return not any(gap.values())


def _powers(term: Term, k: Fraction) -> Iterator[tuple[Term, Fraction]]:
    match term:
        case Num():
            pass
        case App("*" | "abs" | "neg", parts):
            yield from (power for part in parts for power in _powers(part, k))
        case App("/", (top, bottom)):
            yield from (*_powers(top, k), *_powers(bottom, -k))
        case App("sqrt", (base,)):
            yield from _powers(base, k / 2)
        case App("^", (base, Num(exponent))):
            yield from _powers(base, k * exponent)
        case App("dot", (u, v)) if u == v:
            yield app("norm", u), 2 * k
        case App("exp", (x,)):
            for m, c in expand(x).terms.items():
                yield app("exp", as_term(monomial(m))), k * to_fraction(c)
        case _ if (e := expand(term)).terms:
            yield as_term(primitive(e)[1]), k  # whatever its sign and spelling


def _of_sums(context: Context, f: App, x: App, w: App) -> Fact | None:
    home = context.home(add(f, x, w))

    def derive() -> Fact | None:
        index = home.index(*x.args[2:])
        a, b, c = (term_at(fold, index.variable) for fold in (f, x, w))
        if not (tight := index.inner.prove(Cmp("==", mul(b, b), mul(a, c)), Effort.SIDE)):
            return None
        facts = [tight, *(index.inner.prove(Cmp(">=", part, ZERO), Effort.SIDE) for part in (a, c))]

        def at(m: Term) -> Fact | None:
            mean, y, law = add(a, mul(m, m, c)), mul(2, m, b), index.inner.law
            sign = law(["a >= 0", "c >= 0"], "a + t^2*c >= 0", facts[1:], a=a, c=c, t=m)
            gap = sub(mul(a, c), mul(b, b))
            squares = law(["d == 0"], "s^2 + 4*t^2*d >= 0", [tight], s=sub(a, mul(m, m, c)), t=m, d=gap)
            each = law(["x >= 0", "y^2 <= x^2"], "y <= x", [sign, squares], x=mean, y=y)
            return index.summed(add(a, mul(-2, m, b), mul(m, m, c)), ">=", each)

        signs = [summed(home, fold, ">=", not_negative(home, fold)) for fold in (f, w)]
        return discriminant(home, f, x, w, signs, at)

    return home.once(("cauchy-schwarz", f, x, w), derive)
