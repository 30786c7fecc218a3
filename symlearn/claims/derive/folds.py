"""What is worth knowing of the sums, products and maxima in a goal: their signs, and how they are related."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from flint import fmpq_poly

from symlearn.claims.derive.context import Context, Effort
from symlearn.claims.derive.facts import Fact, Lead
from symlearn.claims.derive.shapes import degree_of_power_sum, is_plain, mentions, offset, singled_out
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.sorts import is_vector
from symlearn.kernel.language.terms import (
    FOLDS,
    ZERO,
    App,
    Cmp,
    Formula,
    Quantified,
    Term,
    Var,
    add,
    app,
    compare,
    fresh,
    nodes,
    sub,
    substitute,
    variables,
)
from symlearn.kernel.logic.normal import expand, normal_term, term_of
from symlearn.kernel.logic.sums import each, over, term_at

_MAX_PEELED = 3


def throughout(context: Context, fold: App, op: str) -> Fact | None:
    """That each term of the fold compares so with 0."""
    home, goal = context.home(fold), each(fold, Cmp(op, fold.args[0], ZERO))

    def derive() -> Fact | None:
        return home.prove(goal, Effort.SIDE) if _may_have_a_sign(home, fold.args[0]) else None

    return home.once(("throughout", goal), derive)


def _may_have_a_sign(context: Context, term: Term) -> bool:
    """An inner product has none, unless the squares are there to bound it or an inequality speaks of it."""
    factors = {term_of(a) for m in expand(term).terms for a, k in m if k == 1}
    mixed = (x for x in factors if isinstance(x, App) and x.op == "dot" and not mentions(x, "grad", "sum"))
    loose = [x for x in mixed if not all(app("dot", u, u) in factors for u in x.args)]
    if not loose:
        return True
    parts = (x for fact in context.facts() for x in nodes(fact.formula))
    stated = (x for x in parts if isinstance(x, App) and x.op == "dot")
    spoken_of = [variables(x) for x in stated]
    return all(any(_stems(x) <= names for names in spoken_of) for x in loose)


def _stems(product: App) -> frozenset[str]:
    return frozenset().union(*(variables(u.args[0]) for u in product.args if isinstance(u, App)))


def summed(context: Context, fold: App, op: str, terms: Fact | None) -> Fact | None:
    """From each term's comparison with 0, the sum's."""
    return terms and context.knowing(terms).by("termwise", of=fold, relation=op)


def not_negative(context: Context, fold: App) -> Fact | None:
    """That no term is negative."""
    return throughout(context, fold, ">=")


def sign(context: Context, fold: App) -> Iterator[Fact]:
    if is_vector(fold) or is_plain(fold) or degree_of_power_sum(fold) is not None:
        return
    weak = not_negative(context, fold)
    strict = weak and throughout(context, fold, ">")
    if fold.op == "sum" and weak:
        found = summed(context, fold, ">", strict) or summed(context, fold, ">=", weak)
    elif fold.op == "sum":
        negated = app("sum", app("neg", fold.args[0]), *fold.args[1:])
        found = summed(context, negated, ">=", not_negative(context, negated))
    else:
        found = weak and _closed_under_products(context, fold, "x > 0" if strict else "x >= 0")
        small = weak and throughout(context, app("sum", sub(1, fold.args[0]), *fold.args[1:]), ">=")
        yield from filter(None, [small and _closed_under_products(context, fold, "0 <= x <= 1")])
    if found:
        yield found


def _closed_under_products(context: Context, fold: App, condition: str) -> Fact | None:
    """A condition on x that holds of 1 and of each factor holds of the product, by induction."""
    first, last = fold.args[2:]
    k = Var(context.session.new_name("k"))
    now, before, factor = over(fold, first, k), over(fold, first, sub(k, 1)), term_at(fold, k)
    goal = Quantified(True, substitute(parse_formula(condition), {"x": now}), k, (sub(first, 1), last))

    def step(here: Context, _: Formula) -> Fact | None:
        earlier = here.by("instance", of=replace(goal, limits=(sub(first, 1), sub(k, 1))), at=sub(k, 1))
        own = here.prove(substitute(parse_formula(condition), {"x": factor}), Effort.SIDE)
        given = ["x == p*q", condition.replace("x", "p"), condition.replace("x", "q")]
        return here.law(
            given, condition, [here.by("peel", of=now, last=True), earlier, own], x=now, p=before, q=factor
        )

    def base(here: Context, _: Formula) -> Fact | None:
        return here.law(["x == 1"], condition, [here.by("empty", of=now)], x=now)

    def inside(inner: Context, body: Formula) -> Fact | None:
        return inner.cases(compare(k, "<", first), body, base, step)

    every = context.within("induction", inside, of=goal, name=k.name)
    return every and context.knowing(every).by("instance", of=goal, at=last)


def term_below_sum(context: Context, fold: App) -> Fact | None:
    """Where no term is negative, each is at most the sum."""
    if fold.op != "sum" or is_vector(fold) or is_plain(fold) or not not_negative(context, fold):
        return None
    home, i = context.home(fold), Var(fresh("i", variables(fold)))

    def inside(inner: Context, _: Formula, j: Term) -> Fact | None:
        head, tail = over(fold, fold.args[2], j), over(fold, add(j, 1), fold.args[3])
        before = over(fold, fold.args[2], sub(j, 1))
        facts = [inner.by("split", of=fold, after=j), inner.by("peel", of=head, last=True)]
        facts += [summed(inner, part, ">=", not_negative(inner, part)) for part in (before, tail)]
        given = ["s == h + t", "h == b + x", "b >= 0", "t >= 0"]
        return inner.law(given, "x <= s", facts, s=fold, h=head, t=tail, b=before, x=term_at(fold, j))

    goal = Quantified(True, Cmp("<=", term_at(fold, i), fold), i, fold.args[2:])
    return home.once(("term below sum", fold), lambda: home.for_all(goal, inside))


def extreme(context: Context, fold: App) -> Fact | None:
    home = context.home(fold)
    found = home.once(("extreme", fold), lambda: home.by("extreme", of=fold))
    return found or context.once(("extreme", fold), lambda: context.by("extreme", of=fold))


def written_out(context: Context, fold: App) -> Iterator[Fact]:
    """A fold that is empty, or has a few terms."""
    length = offset(fold.args[3], fold.args[2])
    if fold.op in FOLDS and (length is None or length < 0):
        if found := context.by("empty", of=fold):
            yield found
    elif length is not None and 0 <= length < 8 and (found := context.by("peel", of=fold, last=True)):
        yield found
        yield from written_out(context, over(fold, fold.args[2], normal_term(sub(fold.args[3], 1))))


def single_term(context: Context, fold: App) -> Iterator[Fact | None]:
    """A sum whose terms are 0 but at one index."""
    first, last = fold.args[2:]
    if fold.op == "sum" and (place := next(singled_out(fold.args[0], fold.args[1]), None)) is not None:
        yield context.by("split", of=fold, after=place)
        yield context.by("peel", of=over(fold, first, place), last=True)
        for rest in (over(fold, first, sub(place, 1)), over(fold, add(place, 1), last)):
            yield summed(context, rest, "==", throughout(context, rest, "=="))


def closed_form(context: Context, fold: App) -> Lead | None:
    """Faulhaber's formula for a sum of powers."""
    if (d := degree_of_power_sum(fold)) is None:
        return None
    primitive = fmpq_poly.bernoulli_poly(d + 1) / (d + 1)
    value = " + ".join(f"({c})*((n + 1)^{k} - m^{k})" for k, c in enumerate(primitive.coeffs()) if c and k)
    statement, (first, last) = f"sum(i^{d}, (i, m, n)) == {value}", fold.args[2:]

    def derive() -> Fact | None:
        if d == 0:
            return context.by("count", first=first, last=last)
        return context.law(["m <= n + 1"], statement, [], m=first, n=last)

    return Lead(substitute(parse_formula(statement), {"m": first, "n": last}), derive)


def related(context: Context, listed: Sequence[App]) -> Iterator[Fact]:
    """Between folds of the same terms over different ranges."""
    for a, b in combinations(listed, 2):
        if a.op != b.op or is_vector(a) != is_vector(b):
            continue
        i = Var(fresh("i", variables(a) | variables(b)))
        for by in (0, 1, -1):
            if expand(term_at(a, add(i, by))) == expand(term_at(b, i)):
                yield from context.once(("related", a, b), partial(aligned, context, a, b, by)) or ()
                break


def aligned(context: Context, a: App, b: App, by: int) -> list[Fact]:
    """Equations that link two folds, where the term of `a` at i + by is that of `b` at i."""
    found = []
    if by:
        found.append(context.by("reindex", of=a, by=add(by), reverse=False))
        a = over(b, normal_term(sub(a.args[2], by)), normal_term(sub(a.args[3], by)))
    low, high = (offset(x, y) for x, y in zip(a.args[2:], b.args[2:], strict=True))
    if low is not None and high is not None and abs(low) + abs(high) <= _MAX_PEELED:
        both = over(a, a.args[2] if low < 0 else b.args[2], a.args[3] if high > 0 else b.args[3])
        found += [fact for fold in (a, b) for fact in peeled_to(context, both, *fold.args[2:])]
    elif low == 0 and a.op in FOLDS:
        found.append(context.by("split", of=a, after=b.args[3]) or context.by("split", of=b, after=a.args[3]))
    return list(filter(None, found))


def peeled_to(context: Context, fold: App, first: Term, last: Term) -> Iterator[Fact]:
    """Take off terms until the fold has this range, which is inside its own by a constant at each end."""
    while True:
        low, high = fold.args[2:]
        at_end = bool(offset(high, last))
        if not (at_end or offset(low, first)) or not (found := context.by("peel", of=fold, last=at_end)):
            return
        yield found
        fold = (
            over(fold, low, normal_term(sub(high, 1)))
            if at_end
            else over(fold, normal_term(add(low, 1)), high)
        )


def compared(context: Context, listed: Sequence[App]) -> Iterator[Fact]:
    """Of two sums over one range, the one whose terms are plainly the larger."""
    sums = [x for x in listed if x.op == "sum" and not is_vector(x) and not is_plain(x)]
    for a, b in ((a, b) for a in sums for b in sums if a != b and a.args[2:] == b.args[2:]):
        i = Var(fresh("i", variables(a) | variables(b)))
        difference = app("sum", sub(term_at(a, i), term_at(b, i)), i, *a.args[2:])
        if found := summed(context, difference, ">=", not_negative(context, difference)):
            yield found
