"""Cover the range of one variable with ranges on which the conclusion is plain, as `least` does."""

from collections.abc import Iterator

from flint import arb, fmpq

from symlearn.claims.prove.methods.plans import DEAD_ENDS, Proposal, step
from symlearn.claims.prove.methods.ranges import has_tight_end
from symlearn.claims.prove.methods.sampling import Point, seen
from symlearn.kernel.evaluation.range_truth import Judge
from symlearn.kernel.language.parser import Scope, parse_formula
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import FOLDS, App, Cmp, Formula, Not, Or, Term, add, app, conjunction, mul
from symlearn.kernel.numbers.intervals import End
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.algebra import (
    ONE,
    Atom,
    Exponent,
    Expr,
    Monomial,
    raised,
    together,
    total,
    variable,
)
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.kernel.scalar.ranges import EFFORT, ranges, truth_on

_Range = tuple[fmpq | None, fmpq | None]  # None is infinite
_SUM_COST = 20  # how many times dearer a range is, if a sum must be enclosed on it
_SLOWLY_VARYING = ("var", "poly", "root", "ln")
_FAR = 2**40
_FARTHEST = 2**512  # where an endless range is given up
_FINEST = 2**40  # a real range is not cut below this share of its size


def covering_tails(goal: Goal) -> Iterator[Proposal]:
    """For a tail in one variable this is the method of choice, and so comes early."""
    if any(a.free and a.op in ("binom_ge", "hypergeom_ge") for a in goal.show.expr.atoms):
        yield from _covering(goal, tries=200)


def short_covering(goal: Goal) -> Iterator[Proposal]:
    return _covering(goal, tries=300)


def long_covering(goal: Goal) -> Iterator[Proposal]:
    return _covering(goal, tries=3000)


def _covering(goal: Goal, tries: int) -> Iterator[Proposal]:
    """Judge at most so many ranges."""
    if len(goal.show.expr.free) != 1 or any(a.op in ("dual", "vc") for a in goal.show.expr.inside):
        return
    (name,) = goal.show.expr.free
    if name not in goal.integers and (0 in seen(goal, goal.show.expr) or has_tight_end(goal, name)):
        return
    bodies = [a.args[0] for a in goal.show.expr.inside if a.op in FOLDS]
    if any(b.op not in _SLOWLY_VARYING for body in bodies for b in body.inside if b.free):
        return  # such a sum is enclosed term by term, which on an endless range never ends
    tries //= _SUM_COST if bodies else 1
    whole, known = name in goal.integers, goal.context.range(variable(name))
    low, high = map(_closed, known.whole() if whole else known.short())
    if high is None and _stays_at_its_mean(goal, name):
        return
    holds = text(_condition(goal, name))
    judge = Judge(parse_formula(holds, Scope([name])), name, whole, EFFORT)
    if (bodies or _ends_well(judge, low, high)) and (cuts := _cuts(judge, (low, high), whole, tries)):
        ends = ["-oo" if low is None else str(low), *("oo" if end is None else str(end) for end in cuts)]
        yield 0, step(goal, ranges, name=name, holds=holds, ends=ends, cites=sorted(judge.lemmas))
    else:
        yield 0, None


def _stays_at_its_mean(goal: Goal, name: str) -> bool:
    """Whether, far out, a tail is cut well within one deviation of its mean.

    Each enclosure there takes seconds and cannot be paused, so such a goal is left to the other methods.
    """
    far = Point(0, goal.integers).moved(name, arb(_FAR))
    for a in goal.show.expr.inside:
        if a.op in ("binom_ge", "sauer") and a.free == {name}:
            n, cut = far.value(a.args[0]), far.value(a.args[-1])
            p = arb(1) / 2 if a.op == "sauer" else far.value(a.args[1])
            variance, gap = n * p * (1 - p), cut - n * p
            if variance > _FAR**0.5 and gap * gap < variance / 2:
                return True
    return False


def _closed(end: End) -> fmpq | None:
    return None if end.infinite else end.value


def _ends_well(judge: Judge, low: fmpq | None, high: fmpq | None) -> bool:
    """Whether each endless part is settled far enough out. If not, the work on the rest would be wasted."""
    far = [fmpq(2**8), fmpq(_FAR), fmpq(_FARTHEST)]
    try:
        above = high is not None or any(truth_on(judge, x, None) == "true" for x in far)
        return above and (low is not None or any(truth_on(judge, None, -x) == "true" for x in far))
    except DEAD_ENDS:
        return False


def _cuts(judge: Judge, everything: _Range, whole: bool, tries: int) -> list[fmpq | None]:
    """The upper ends of ranges on which the condition is true; none, if it is false or hard somewhere."""
    pending, cuts = [everything], list[fmpq | None]()
    for _ in range(tries):
        low, high = pending.pop()
        judge.lemmas.clear()  # only an endless range cites any, and that comes last
        try:
            truth = truth_on(judge, low, high)
        except DEAD_ENDS:
            return []
        if truth == "true":
            cuts.append(high)
            if not pending:
                return cuts
        elif truth is None and (middle := _middle(low, high, whole)) is not None:
            pending += [(middle + 1 if whole else middle, high), (low, middle)]
        else:
            return []
    return []


def _middle(low: fmpq | None, high: fmpq | None, whole: bool) -> fmpq | None:
    """Where to cut a range: by ratio if it is long, and else in half. None if it is not worth cutting."""
    if low is None:
        mirrored = fmpq(0) if high is None else _middle(-high, None, whole)
        return None if mirrored is None else -mirrored
    reach = abs(low) + 4
    if high is None:
        return low + reach * 2 ** (int(reach.ceil()).bit_length() // 8) if reach < _FARTHEST else None
    if low >= 0 and high > 16 * reach:
        return fmpq((reach * high).floor().isqrt())
    if whole:
        return fmpq(((low + high) / 2).floor())
    return (low + high) / 2 if (high - low) * _FINEST > abs(low) + abs(high) + fmpq(1, _FINEST) else None


def _condition(goal: Goal, name: str) -> Formula:
    """The conclusion, unless a hypothesis that is more than a bound on the variable fails."""
    guards = [f for f in goal.facts if f.expr.free == {name} and (f.op == "!=" or not _is_bound(f.expr))]
    if not guards:
        return _comparison(goal.show)
    return Or((Not(conjunction(map(_comparison, guards))), _comparison(goal.show)))


def _is_bound(e: Expr) -> bool:
    return all(a.op == "var" and k == 1 for m in e.terms for a, k in m)


def _comparison(known: Fact) -> Cmp:
    """With the parts that count against it on the right, so that the two sides can be compared in ratio."""
    parts = _grouped(known.expr)
    left = [part for sign, part in parts if sign > 0]
    return Cmp(known.op, add(*left), add(*(part for sign, part in parts if sign < 0)))


def _folded(e: Expr) -> Term:
    """The normal form with what it multiplied out gathered again, as interval arithmetic needs."""
    return add(*(part if sign > 0 else app("neg", part) for sign, part in _grouped(e)))


def _grouped(e: Expr) -> list[tuple[int, Term]]:
    """Signed summands, each a polynomial times the functions that its terms share."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for m, c in e.terms.items():
        shared = tuple((a, k) for a, k in m if a.free and a.op != "var")
        own = tuple(power for power in m if power not in shared)
        groups.setdefault(shared or m, {})[own if shared else ()] = c
    found = []
    for shared, terms in groups.items():
        leading = max(terms, key=lambda m: sum(k for a, k in m if a.op == "var"))
        sign = 1 if terms[leading] > 0 else -1
        weight = Expr(terms) * sign
        found.append((sign, mul(*([] if weight == ONE else [as_term(weight)]), *_factors(shared))))
    return found


def _factors(m: Monomial) -> list[Term]:
    """All the exponentials become one."""
    exponent = total(a.args[0] * to_fmpq(k) for a, k in m if a.op == "exp")
    others = [_power(a, k) for a, k in m if a.op != "exp"]
    return [*others, app("exp", _exponent(exponent))] if exponent.terms else others


def _exponent(e: Expr) -> Term:
    """With one constant for each varying part, so that n*ln(9) - n*ln(10) is n times one number."""
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for m, c in e.terms.items():
        varying = tuple(power for power in m if power[0].free)
        groups.setdefault(varying, {})[tuple(power for power in m if not power[0].free)] = c
    return add(*(mul(as_term(Expr(terms)), *_factors(varying)) for varying, terms in groups.items()))


def _power(a: Atom, k: Exponent) -> Term:
    if not a.args or a.op in FOLDS:
        return as_term(raised(a, k))
    base = _folded(a.args[0]) if a.op in ("root", "poly") else _call(a)
    return base if k == 1 else app("^", base, k)


def _call(a: Atom) -> Term:
    """A tail is turned to the side on which its threshold moves less."""
    if a.op == "binom_ge":
        n, p, t = a.args
        others = together(n - t)
        chance = p.rational
        often = len(p.terms) > 1 if chance is None else 2 * chance > 1
        if (t.free and not others.free) or (often and bool(t.free) == bool(others.free)):
            return app("binom_le", *map(_folded, (n, together(ONE - p), others)))
    if a.op == "hypergeom_ge":
        size, marked, n, t = a.args
        if len((others := together(n - t)).terms) < len(t.terms) or len((size - marked).terms) < len(
            marked.terms
        ):
            return app("hypergeom_le", *map(_folded, (size, together(size - marked), n, others)))
    return App(a.op, tuple(map(_folded, a.args)))
