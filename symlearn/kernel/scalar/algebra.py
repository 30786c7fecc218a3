"""Rational functions of atoms: the normal form in which proofs compute.

One law holds for every operation here and in `context`: wherever the inputs are defined, the result is
defined and has the right value. The result may be defined at more points, as x/x becomes 1.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from math import floor, lcm

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symlearn.kernel.errors import NoValue, Undecided
from symlearn.kernel.language.terms import FOLDS

MAX_PRODUCT = 250_000  # pairs of terms in one multiplication
MAX_TERMS = 1000
MAX_BITS = 1_000_000
MAX_FACTORED_DEGREE = 40
Exponent = int | Fraction


class Atom(str):
    """A variable or a function's value. As a string it is its own identity, which makes sorting fast.

    Three operators are special. `exp` takes any rational exponent. `root` stands for its argument, which
    is not negative, and takes exponents in (0, 1). `poly` stands for its argument, and takes negative ones.
    """

    op: str
    args: tuple[Expr, ...]
    free: frozenset[str]

    def inside(self) -> Iterator[Atom]:
        for arg in self.args[2:] if self.op in FOLDS else self.args:
            yield from arg.inside
        yield self


Monomial = tuple[tuple[Atom, Exponent], ...]


def atom(op: str, *args: Expr) -> Atom:
    made = Atom(f"{op}({','.join(arg.key for arg in args)})")
    names = [arg.free for arg in args]
    if op in FOLDS:
        names = [names[0] - names[1], *names[2:]]
    made.op, made.args, made.free = op, args, frozenset().union(*names)
    return made


class Expr:
    """A sum of monomials with rational coefficients. Never changed once built."""

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms

    @cached_property
    def key(self) -> str:
        return "+".join(f"{c}{''.join(f'*{a}^{k}' for a, k in m)}" for m, c in sorted(self.terms.items()))

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted({a for m in self.terms for a, _ in m}))

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(a.free for a in self.atoms))

    @property
    def rational(self) -> fmpq | None:
        return None if any(self.terms) else self.terms.get((), fmpq(0))

    @property
    def lone(self) -> Atom | None:
        """The atom that this is, if it is one."""
        return self.atoms[0] if self.atoms and self.terms == {((self.atoms[0], 1),): 1} else None

    @cached_property
    def inside(self) -> tuple[Atom, ...]:
        """All atoms, innermost first, except those in the body of a sum or product."""
        return tuple(dict.fromkeys(b for a in self.atoms for b in a.inside()))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and self.key == other.key

    def __repr__(self) -> str:
        return self.key or "0"

    def __add__(self, other: Expr | fmpq | int) -> Expr:
        return total((self, lift(other)))

    def __neg__(self) -> Expr:
        return Expr({m: -c for m, c in self.terms.items()})

    def __sub__(self, other: Expr | fmpq | int) -> Expr:
        return self + -other

    def __mul__(self, other: Expr | fmpq | int) -> Expr:
        right = lift(other).terms
        if len(self.terms) * len(right) > MAX_PRODUCT:
            raise Undecided("an expression is too large to expand")
        return _collect(
            part for m, c in self.terms.items() for n, d in right.items() for part in _times(m, n, c * d)
        )

    def __truediv__(self, other: Expr | fmpq | int) -> Expr:
        return self * inverse(lift(other))

    def __pow__(self, n: int) -> Expr:
        if n <= 1:
            return self if n == 1 else ONE if n == 0 else inverse(self) ** -n
        if max((c.height_bits() - 1 for c in self.terms.values()), default=0) * n > MAX_BITS or n >> 64:
            raise Undecided("a power is too large to expand")
        half = self ** (n // 2)
        return half * half * self if n % 2 else half * half


def lift(value: Expr | fmpq | int) -> Expr:
    return value if isinstance(value, Expr) else Expr({(): fmpq(value)} if value else {})


ZERO, ONE = lift(0), lift(1)


def variable(name: str) -> Expr:
    made = Atom(name)
    made.op, made.args, made.free = "var", (), frozenset((name,))
    return raised(made)


def raised(a: Atom, k: Exponent = 1) -> Expr:
    """A power of an atom, with the exponent brought into the range that the atom takes."""
    whole = floor(k)
    if a.op == "root" and whole:
        return a.args[0] ** whole * raised(a, k - whole)
    if a.op == "poly" and whole > 0:
        return a.args[0] ** whole
    return Expr({((a, whole if k == whole else k),) if k else (): fmpq(1)})


def monomial(m: Monomial) -> Expr:
    return Expr({m: fmpq(1)})


def _times(m: Monomial, n: Monomial, c: fmpq) -> Iterable[tuple[Monomial, fmpq]]:
    if not m or not n:
        return ((m or n, c),)
    powers, carried = dict(m), []
    for a, k in n:
        k += powers.pop(a, 0)
        if a.op == "root" and k >= 1:
            carried.append(a.args[0])
            k -= 1
        if k:
            powers[a] = k.numerator if k.denominator == 1 else k
    plain = {tuple(sorted(powers.items())): c}
    return (product([Expr(plain), *carried]).terms if carried else plain).items()


def _collect(parts: Iterable[tuple[Monomial, fmpq]]) -> Expr:
    terms: dict[Monomial, fmpq] = {}
    for m, c in parts:
        terms[m] = terms[m] + c if m in terms else c
    return Expr({m: c for m, c in terms.items() if c})


def total(parts: Iterable[Expr]) -> Expr:
    return _collect(item for part in parts for item in part.terms.items())


def product(parts: Iterable[Expr]) -> Expr:
    result = ONE
    for part in parts:
        result = part if result is ONE else result * part
    return result


def primitive(e: Expr) -> tuple[fmpq, Expr]:
    """Write a non-zero e as c*p, where p has coprime integer coefficients and a positive last one."""
    c = fmpq(0)
    for coefficient in e.terms.values():
        c = c.gcd(coefficient)
    c = c if e.terms[max(e.terms)] > 0 else -c
    return c, Expr({m: d / c for m, d in e.terms.items()})


def coefficients(e: Expr, a: Atom) -> dict[Exponent, Expr]:
    """Collect by powers of an atom, which may still occur inside other atoms."""
    groups: dict[Exponent, dict[Monomial, fmpq]] = {}
    for m, c in e.terms.items():
        groups.setdefault(dict(m).get(a, 0), {})[tuple(p for p in m if p[0] != a)] = c
    return {k: Expr(terms) for k, terms in groups.items()}


class _Ring:
    """Polynomials in FLINT, where each atom's least fractional power is a variable."""

    def __init__(self, *polynomials: Expr) -> None:
        self.units = dict.fromkeys(sorted({a for p in polynomials for a in p.atoms}), 1)
        powers = {power for p in polynomials for m in p.terms for power in m}
        for a, k in powers:
            self.units[a] = lcm(self.units[a], k.denominator)
        self.small = all(k * self.units[a] <= MAX_FACTORED_DEGREE for a, k in powers)
        self.ring = fmpq_mpoly_ctx.get(("x", len(self.units)), "lex")

    def enter(self, p: Expr) -> fmpq_mpoly:
        rows = ((dict(m), c) for m, c in p.terms.items())
        return self.ring.from_dict(
            {tuple(int(m.get(a, 0) * u) for a, u in self.units.items()): c for m, c in rows}
        )

    def leave(self, p: fmpq_mpoly) -> Expr:
        def powers(row: Iterable[int]) -> Monomial:
            pairs = zip(self.units.items(), map(int, row), strict=True)
            return tuple((a, Fraction(k, u) if k % u else k // u) for (a, u), k in pairs if k)

        return Expr({powers(row): c for row, c in p.terms()})


def _content(e: Expr) -> tuple[Monomial, Expr]:
    """Take out the least power of each atom, negative ones included."""
    rows = [(dict(m), c) for m, c in e.terms.items()]
    least = {a: min(m.get(a, 0) for m, _ in rows) for a in e.atoms}

    def rest(m: dict[Atom, Exponent]) -> Monomial:
        left = ((a, m.get(a, 0) - low) for a, low in least.items())
        return tuple((a, k.numerator if k.denominator == 1 else k) for a, k in left if k)

    return tuple((a, k) for a, k in least.items() if k), Expr({rest(m): c for m, c in rows})


@lru_cache(maxsize=20_000)
def _fraction(e: Expr) -> tuple[Expr, Monomial]:
    """A numerator without `poly` atoms, and the `poly` atoms that multiply it, in lowest terms."""
    below: dict[Atom, int] = {}
    while poles := [a for a in e.atoms if a.op == "poly"]:
        if len(e.terms) > MAX_TERMS:
            raise Undecided("an expression is too large to put over one denominator")
        groups = coefficients(e, poles[0])
        depth = -int(min(groups))
        e = total(part * poles[0].args[0] ** (depth + int(k)) for k, part in groups.items())
        below[poles[0]] = below.get(poles[0], 0) + depth
    if not e.terms or not below:
        return e, ()
    common, rest = _content(e)
    ring = _Ring(rest, *(a.args[0] for a in below))
    if ring.small:
        top = ring.enter(rest)
        for a in below:
            divisor = ring.enter(a.args[0])
            while below[a] and not (division := divmod(top, divisor))[1]:
                top, below[a] = division[0], below[a] - 1
        e = ring.leave(top) * monomial(common)
    return e, tuple(sorted((a, -k) for a, k in below.items() if k))


def together(e: Expr) -> Expr:
    """Over one denominator. A rational function that is zero comes out as ZERO."""
    if all(a.op != "poly" for a in e.atoms):
        return e
    top, below = _fraction(e)
    return top * monomial(below)


@lru_cache(maxsize=20_000)
def factor(e: Expr) -> tuple[fmpq, dict[Expr, int]]:
    """A constant and integer powers of factors. A power of an `exp` or `root` atom is one factor."""
    top, below = _fraction(e)
    if not top.terms:
        return fmpq(0), {}
    common, rest = _content(top)
    found = [(a.args[0], int(k)) for a, k in below]
    found += [(raised(a, k), 1) if a.op in ("exp", "root") else (raised(a), int(k)) for a, k in common]
    constant, parts = fmpq(1), [(rest, 1)]
    if (
        any(sum(k for _, k in m) not in (0, 1) or len(m) > 1 for m in rest.terms)
        and (ring := _Ring(rest)).small
    ):
        constant, irreducible = ring.enter(rest).factor()
        parts = [(ring.leave(p), int(k)) for p, k in irreducible]
    for part, k in parts:
        scale, part = primitive(part)
        constant *= scale**k
        found += [(part, k)] if part.atoms else []
    powers: dict[Expr, int] = {}
    for part, k in sorted(found, key=lambda item: item[0].key):
        powers[part] = powers.get(part, 0) + k
    return constant, {part: k for part, k in powers.items() if k}


def vanishes(e: Expr) -> bool:
    """Whether it is zero once it is put over one denominator."""
    return not _fraction(e)[0].terms


def inverse(e: Expr) -> Expr:
    constant, powers = factor(e)
    if not constant:
        raise NoValue("division by zero")
    parts = [lift(1 / constant)]
    for part, k in powers.items():
        if len(part.terms) == 1:
            parts += [raised(a, -k * j) for m in part.terms for a, j in m]
        elif k > 0 and (conjugate := _conjugate(part)) and (norm := (part * conjugate).rational):
            parts.append((conjugate * (1 / norm)) ** k)  # since sqrt(2) - 1 would never cancel as a `poly`
        else:
            parts.append(raised(atom("poly", part), -k))
    return product(parts)


def _conjugate(e: Expr) -> Expr | None:
    """For a constant with two terms, their difference."""
    if e.free or len(e.terms) != 2:
        return None
    return Expr({m: c if m == max(e.terms) else -c for m, c in e.terms.items()})


def as_exponent(q: fmpq) -> Exponent:
    return int(q.p) if q.q == 1 else Fraction(int(q.p), int(q.q))
