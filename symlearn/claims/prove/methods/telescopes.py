"""Bound a sum, term by term, by one that telescopes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import permutations

from flint import fmpq, fmpq_poly

from symlearn.claims.prove.methods.monotonicity import moved
from symlearn.claims.prove.methods.plans import (
    DEAD_ENDS,
    Plan,
    Proposal,
    by_new_lemma,
    each,
    new_name,
    step,
    then,
)
from symlearn.claims.prove.methods.recursion import cut
from symlearn.claims.prove.methods.sampling import likely
from symlearn.claims.prove.methods.shapes import (
    COMBINATORIAL,
    at,
    is_hard,
    is_inequality,
    is_polynomial,
    is_smooth,
    is_transcendental,
)
from symlearn.claims.prove.methods.tidying import atoms
from symlearn.kernel.language.terms import FOLDS
from symlearn.kernel.scalar import discrete, logic
from symlearn.kernel.scalar.algebra import (
    ONE,
    ZERO,
    Atom,
    Expr,
    coefficients,
    factor,
    product,
    raised,
    together,
    total,
    variable,
)
from symlearn.kernel.scalar.calculus import derivative
from symlearn.kernel.scalar.context import PLAIN, Context
from symlearn.kernel.scalar.display import as_term
from symlearn.kernel.scalar.facts import fact
from symlearn.kernel.scalar.goals import Goal

_SHORT = 4  # terms; SymPy may take minutes to integrate more
_EXACT_TERMS = (0, 1, 2, 5)  # at the start of a sum, where its terms may not be monotone


@lru_cache(maxsize=64)
def _guesses(goal: Goal, a: Atom, name: str) -> tuple[Expr, ...]:
    found = []
    with suppress(*DEAD_ENDS):
        for guess in _telescopes(goal, a, name):
            found.append(guess)
    return tuple(dict.fromkeys(found))


def _weighted_sums(e: Expr, a: Atom) -> dict[Atom, Expr]:
    """The sums over the same range as this one in which e is linear, with their weights."""
    same = (b for b in e.atoms if b.op == "sum" and b.args[2:] == a.args[2:])
    return {b: parts[0] for b in same if (parts := logic.linear(e, b))}


def _general_term(goal: Goal, a: Atom, name: str) -> Expr:
    """What those sums add to the conclusion at the index of this name."""
    i, weights = variable(name), _weighted_sums(goal.show.expr, a)
    f = total(w * PLAIN.substitute(b.args[0], {logic.proper(b.args[1]): i}) for b, w in weights.items())
    return Context(goal.integers | {name}, [*goal.facts, fact(i - a.args[2], ">=")]).simplify(together(f))


def _telescopes(goal: Goal, a: Atom, name: str) -> Iterator[Expr]:
    """Guesses at a lower bound on the partial sums of the conclusion's terms."""
    e, i, f = goal.show.expr, variable(name), _general_term(goal, a, name)
    yield ZERO
    yield from (value * i for end in a.args[2:] if (value := at(goal, f, name, end)) is not None)
    if any(b.op in COMBINATORIAL for b in f.atoms):  # no calculus applies, so give each term an equal share
        rest = PLAIN.substitute(e, dict.fromkeys(_weighted_sums(e, a), ZERO))
        yield together(-rest * i / _count(goal, a, rest))
    if _has_tails(f):
        return
    if (after := at(goal, f, name, i + 1)) is not None and name not in (ratio := together(after / f)).free:
        yield together(f / (ratio - 1))
        return
    if any(b.op == "exp" and name in b.free for b in f.atoms):
        yield from (f * -c for c in (fmpq(5, 4), 2, 4))
    if _plain_integral(f, name) is None:
        from symlearn.solvers.summation import antidifference  # SymPy is slow to load

        if exact := antidifference(as_term(f), name):
            yield together(PLAIN.expr(exact))
            return
    if (integral := _integral(f, name)) is not None:
        yield from _shifted(integral, name)


def _has_tails(e: Expr) -> bool:
    """Sums of these have no closed form, and are dear to sample."""
    return any(a.free and a.op in ("sauer", "binom_ge", "hypergeom_ge") for a in e.atoms)


def _count(goal: Goal, a: Atom, bound: Expr) -> Expr:
    """The number of terms; or the bound's algebraic factor, if that seems to be at least as large."""
    exact = a.args[3] - a.args[2] + 1
    stated = product(part**k for part, k in factor(bound)[1].items() if not is_transcendental(part))
    return stated if is_transcendental(bound) and likely(goal, fact(stated - exact, ">=")) else exact


def _plain_integral(f: Expr, name: str) -> Expr | None:
    """The commonest ones, for which SymPy need not be loaded."""
    found = _logarithm_integral(f, name)
    return _power_integral(f, name) if found is None else found


def _logarithm_integral(f: Expr, name: str) -> Expr | None:
    """Of a constant plus a multiple of ln(u), for a u that is linear in the index."""
    moving = [a for a in f.atoms if name in a.free]
    if len(moving) != 1 or moving[0].op != "ln":
        return None
    (a,), i = moving, variable(name)
    outer, inner = logic.linear(f, a), logic.linear(a.args[0], logic.proper(i))
    if outer is None or inner is None:
        return None
    return together(outer[0] * (a.args[0] * raised(a) / inner[0] - i) + outer[1] * i)


def _power_integral(f: Expr, name: str) -> Expr | None:
    """Of a power of the index, unless it is a monomial, whose sums have a closed form."""
    i = variable(name)
    degree = together(derivative(f, name) * i / f) if is_smooth(f, name) else i
    if name in degree.free or degree.rational in range(20):
        return None
    return f * i * PLAIN.apply("ln", i) if degree == -ONE else f * i / (degree + 1)


@lru_cache(maxsize=64)
def _integral(f: Expr, name: str) -> Expr | None:
    if (found := _plain_integral(f, name)) is not None or not is_smooth(f, name) or len(f.terms) > _SHORT:
        return found
    from symlearn.solvers.summation import antiderivative

    guess = antiderivative(as_term(f), name)
    return None if guess is None else PLAIN.expr(guess)


def _shifted(integral: Expr, name: str) -> Iterator[Expr]:
    """The integral test by left ends, right ends and midpoints."""
    for shift in (fmpq(0), fmpq(1), fmpq(1, 2)):
        yield PLAIN.substitute(together(integral), {name: variable(name) - shift})


def _termwise(a: Atom, name: str, partial_sum: Expr, goal: Goal) -> Plan | None:
    return step(goal, discrete.termwise, target=raised(a), name=name, partial=partial_sum)


def termwise(goal: Goal) -> Iterator[Proposal]:
    """Compare sums over one range term by term."""
    sums = [a for a in goal.show.expr.atoms if a.op == "sum"]
    if len(sums) > 1 and len({a.args[2:] for a in sums}) == 1:
        yield 0, _termwise(sums[0], new_name(goal, "k"), ZERO, goal)


def _linear_sums(goal: Goal) -> list[Atom]:
    e = goal.show.expr
    return [a for a in e.atoms if a.op == "sum" and logic.linear(e, a) and is_inequality(goal)]


def telescoping(goal: Goal) -> Iterator[Proposal]:
    name = new_name(goal, "k")
    for a in _linear_sums(goal):
        yield from ((0, _termwise(a, name, guess, goal)) for guess in _guesses(goal, a, name))


def cut_telescoping(goal: Goal) -> Iterator[Proposal]:
    """Keep the first terms or the last one exact, and bound the others."""
    name = new_name(goal, "k")
    for a in _linear_sums(goal):
        body, index, first, last = a.args
        longer = () if _has_tails(body) else (first + 1, first + 4, first + 19)
        for after in (first, *longer, last - 1):
            ends = (first, after) if after == last - 1 else (after + 1, last)
            rest, first_step = PLAIN.apply("sum", body, index, *ends).lone, cut(goal, a, after)
            if rest and first_step:
                for guess in _guesses(goal, a, name):
                    yield 1, then(first_step, partial(_termwise, rest, name, guess))


def integral_test(goal: Goal) -> Iterator[Proposal]:
    """Compare each term of a monotone sum with its integral over the unit before, or after, its index.

    The first terms may be kept exact.
    """
    name = new_name(goal, "k")
    for a in _linear_sums(goal):
        f = _general_term(goal, a, name)
        if not _looks_like_an_integral(goal, a, f) or (integral := _integral(f, name)) is None:
            continue
        body, index, first, last = a.args
        for lead in _EXACT_TERMS:
            if (rest := PLAIN.apply("sum", body, index, first + lead, last).lone) is None:
                continue
            for shift in (1, 0):
                compared = partial(_by_integral, rest, name, together(integral), shift)
                plan = then(cut(goal, a, first + lead - 1), compared) if lead else compared(goal)
                yield min(lead, 2), plan


def _looks_like_an_integral(goal: Goal, a: Atom, f: Expr) -> bool:
    """Whether the terms f and the bound, if it moves with the last index, both have functions.

    The steps of an algebraic telescope are easy as they stand.
    """
    moving = [b for b in goal.show.expr.atoms if b.op != "sum" and b.free & a.args[3].free]
    return is_transcendental(f) and (not moving or any(map(is_hard, moving)))


def _by_integral(a: Atom, name: str, integral: Expr, shift: int, goal: Goal) -> Plan | None:
    """The step of the telescope says that the integral F lies on one side of its tangent at the index.

    As a lemma about any two points, that follows from the sign of F'' by moving one of them.
    """
    i, other = variable(name), new_name(goal, "y")
    y, way = variable(other), -1 if shift else 1
    gap = derivative(integral, name) * (y - i) - PLAIN.substitute(integral, {name: y}) + integral
    lowest = a.args[2] - shift
    parameters = gap.free | lowest.free
    given = [known for known in goal.facts if known.expr.free <= parameters]
    given += [fact(i - lowest, ">="), fact(y - lowest, ">="), fact((y - i) * way, ">=")]

    def by_tangent(part: Goal) -> Plan | None:
        e = part.show.expr
        if not (new := e.free - goal.free) or part.show.op != ">=" or not is_transcendental(e):
            return None
        index = variable(min(new))
        values, start = {name: index, other: index + way}, partial(moved, name=name, anchor=y, rising=way < 0)
        return by_new_lemma(part, given, fact(together(gap) * way, ">="), values, start)

    return each(_termwise(a, name, PLAIN.substitute(integral, {name: i - shift}), goal), by_tangent)


def _closed_form(a: Atom) -> Expr | None:
    """The value of a sum of polynomial or geometric terms, or of a product of equal factors."""
    body, index, first, last = a.args
    name = logic.proper(index)
    if name not in body.free:
        return body * (last - first + 1) if a.op == "sum" else PLAIN.apply("^", body, last - first + 1)
    if a.op != "sum" or not is_smooth(body, name):
        return None
    if name not in (ratio := together(PLAIN.substitute(body, {name: index + 1}) / body)).free:
        before = together(body / (ratio - 1))
    elif all(b == name or name not in b.free for b in body.atoms) and is_polynomial(body):
        before = _faulhaber(body, name)
    else:
        return None
    return together(PLAIN.substitute(before, {name: last + 1}) - PLAIN.substitute(before, {name: first}))


def _faulhaber(body: Expr, index: Atom) -> Expr:
    """The partial sums of a polynomial: those of i^k are B(i)/(k + 1), for Bernoulli's B of degree k + 1."""
    return total(
        part * raised(index, j) * c / (int(k) + 1)
        for k, part in coefficients(body, index).items()
        for j, c in enumerate(fmpq_poly.bernoulli_poly(int(k) + 1).coeffs())
    )


def closed_forms(goal: Goal) -> Iterator[Proposal]:
    """Replace a sum by its value, unless the goal is only to show that value."""
    for a in atoms(goal):
        if a.op in FOLDS and not (
            goal.show.op == "==" and a in goal.show.expr.atoms and _alone(goal.show.expr, a)
        ):
            with suppress(*DEAD_ENDS):
                if (value := _closed_form(a)) is not None:
                    yield 0, step(goal, logic.rewrite, target=raised(a), value=value)
                    return


def _alone(e: Expr, a: Atom) -> bool:
    return logic.linear(e, a) is not None and all(b == a or b.op not in FOLDS for b in e.inside)


def alignment(goal: Goal) -> Iterator[Proposal]:
    """Cut a sum to the range of another, so that the two can be compared term by term."""
    sums = [a for a in goal.show.expr.atoms if a.op == "sum"]
    for a, b in permutations(sums, 2):
        (first, last), (other_first, other_last) = a.args[2:], b.args[2:]
        if first != other_first and likely(goal, fact(other_first - first, ">=")):
            yield 0, cut(goal, a, other_first - 1)
        elif first == other_first and last != other_last and likely(goal, fact(last - other_last, ">=")):
            yield 0, cut(goal, a, other_last)
