"""Sums of squares times hypotheses, found by a semidefinite program (the Positivstellensatz)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from flint import fmpq

from symlearn.claims.prove.methods.plans import Plan, Proposal, step
from symlearn.claims.prove.methods.polynomial import premises
from symlearn.claims.prove.methods.shapes import degree, is_polynomial, monomial_degree, units
from symlearn.kernel.scalar import order
from symlearn.kernel.scalar.algebra import ONE, Expr, lift, monomial, primitive, product, total
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal

_MAX_BASIS = 36  # monomials in one square
_MAX_UNKNOWNS = 2500
_MAX_PRODUCTS = 200
_STRICT = "strict"  # the key of the equation that gives the strict products a total weight of 1


def _monomials(pieces: Sequence[Expr], top: Fraction, exact: bool, most: int) -> list[Expr] | None:
    """The products of the pieces up to this degree, or of just this degree. None if there are too many."""
    found = [ONE] if top >= 0 else []
    for piece in pieces:
        for base in list(found):
            # A power of a root may come out as its argument, which the other pieces give.
            while (base := base * piece) and piece.atoms[0] in base.atoms and degree(base) <= top:
                found.append(base)
                if len(found) > 4 * most:
                    return None
    found = [m for m in found if not exact or degree(m) == top]
    return found if len(found) <= most else None


def _is_homogeneous(e: Expr) -> bool:
    inner = (a.args[0] for a in e.atoms if a.op == "root")
    return len(set(map(monomial_degree, e.terms))) <= 1 and all(map(_is_homogeneous, inner))


def _reducible(m: Expr, equations: Sequence[Expr]) -> bool:
    """Whether an equation's leading monomial divides it, so that a square can do without it."""
    powers = dict(next(iter(m.terms)))
    leading = (
        max(h.terms, key=lambda n: (monomial_degree(n), [(-ord(a[0]), a, k) for a, k in n]))
        for h in equations
    )
    return any(n and all(powers.get(a, 0) >= k for a, k in n) for n in leading)


def _products(known: Sequence[Fact], denial: Fact, top: Fraction) -> list[tuple[Fact, ...]]:
    """Products of distinct inequalities within the degree, the shortest first."""
    every = [*known, denial] if denial.op in (">", ">=") else known
    found: list[tuple[Fact, ...]] = []
    for count in range(5):
        more = [p for p in combinations(every, count) if sum(degree(f.expr) for f in p) <= top]
        if len(found) + len(more) > _MAX_PRODUCTS or not more:
            break
        found += more
    return found


def _plain(known: Fact) -> Fact:
    """Of a root of a number, only the sign is needed. Its digits would spoil the rounding."""
    is_root = not known.expr.free and [a.op for a in known.expr.atoms] == ["root"]
    return Fact(monomial(max(known.expr.terms)), ">") if is_root else known


def _certificate(goal: Goal, extra: int) -> Plan | None:
    """Refute the conclusion's denial in a degree so much above the highest of the goal."""
    denial = goal.show.opposite
    known = list(dict.fromkeys(_plain(f) for f in premises(goal) if is_polynomial(f.expr)))
    equations = list(
        dict.fromkeys(primitive(f.expr)[1] for f in (*known, denial) if f.op == "==" and f.expr.atoms)
    )
    known = [f for f in known if f.op != "=="]
    stated = [*equations, *(f.expr for f in (*known, denial))]
    pieces, top = units(stated), max(map(degree, stated)) + extra
    exact = bool(denial.expr.atoms) and all(map(_is_homogeneous, stated))

    parts = _products(known, denial, top)
    bases = []
    for part in parts:
        basis = _monomials(pieces, (top - sum(degree(f.expr) for f in part)) / 2, exact, _MAX_BASIS)
        if basis is None:
            return None
        bases.append([m for m in basis if not _reducible(m, equations)])
    multiples = [
        (h, m)
        for h in equations
        for m in _monomials(pieces, top - degree(h), exact, _MAX_UNKNOWNS // 4) or ()
    ]
    if sum(len(basis) ** 2 for basis in bases) / 2 + len(multiples) > (
        _MAX_UNKNOWNS / 2 if extra else _MAX_UNKNOWNS
    ):
        return None
    strict = _strict_products(parts, known, denial, top, exact)
    if not strict:
        return None

    from symlearn.solvers.semidefinite import Block, sum_of_squares  # SciPy is slow to load

    factors = [product(f.expr for f in part) for part in parts]
    blocks: list[Block] = [
        [[(p * q * g).terms for q in basis] for p in basis] for g, basis in zip(factors, bases, strict=True)
    ]
    blocks += [[[{**product(part).terms, _STRICT: fmpq(1)}]] for part in strict]
    found = sum_of_squares({_STRICT: fmpq(1)}, blocks, [(h * m).terms for h, m in multiples])
    if found is None:
        return None
    products = []
    for others, basis, squares in zip(
        [*([f.expr for f in part] for part in parts), *strict],
        [*bases, *[[ONE]] * len(strict)],
        found.blocks,
        strict=True,
    ):
        for weight, coefficients in squares:
            size, root = primitive(total(m * c for m, c in zip(basis, coefficients, strict=True)))
            products.append([lift(weight * size**2), *others, *([root, root] if root != ONE else [])])
    for h in equations:
        multiple = total(m * c for (g, m), c in zip(multiples, found.free, strict=True) if g == h)
        products += [[multiple, h]] if multiple.terms else []
    return step(goal, order.combination, products=products)


def _strict_products(
    parts: Sequence[tuple[Fact, ...]], known: Sequence[Fact], denial: Fact, top: Fraction, exact: bool
) -> list[list[Expr]]:
    """Products that are positive, of which a contradiction needs one."""
    found = [[f.expr for f in part] for part in parts if all(f.op == ">" for f in part)]
    if denial.op in (">", "!="):
        found.append([denial.expr] * 2)
    if exact:  # fill up the degree with powers of a positive factor
        fillers = [f.expr for f in known if f.op == ">" and degree(f.expr) == 1]
        found += [
            [*part, *[x] * int(top - sum(map(degree, part)))]
            for part in found
            if denial.expr in part or denial.op != ">"
            for x in fillers
        ]
    fitting = (part for part in found if (d := sum(map(degree, part))) == top or (d < top and not exact))
    return [list(part) for part in dict.fromkeys(tuple(sorted(part, key=repr)) for part in fitting)]


def _applies(goal: Goal) -> bool:
    """In one variable, the real roots decide."""
    varying = {a for known in (*goal.facts, goal.show) for a in known.expr.atoms if a.free}
    return is_polynomial(goal.show.expr) and len(varying) > 1


def squares(goal: Goal) -> Iterator[Proposal]:
    if _applies(goal):
        yield 0, _certificate(goal, extra=0)


def higher_squares(goal: Goal) -> Iterator[Proposal]:
    if _applies(goal):
        yield from ((0, _certificate(goal, extra)) for extra in (1, 2))
