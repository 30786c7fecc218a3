"""Small questions about the shape of a normal form, which `context` asks as it simplifies."""

from flint import fmpq, fmpz

from symlearn.kernel.scalar.algebra import ONE, Atom, Exponent, Expr, primitive

MAX_UNROLLED = 32  # powers, sums and binomials up to this length are written out
MAX_FACTORED_BITS = 64  # a longer integer loses only its prime factors below 10


def is_short(q: fmpq) -> bool:
    return abs(q) <= MAX_UNROLLED


def short_integer(q: fmpq | None) -> int | None:
    return int(q.p) if q is not None and q.q == 1 and is_short(q) else None


def single_power(e: Expr) -> tuple[Atom, Exponent] | None:
    """The atom and the exponent, if a non-zero e is a power of one atom."""
    (m, c), *others = e.terms.items()
    return m[0] if len(m) == 1 and c == 1 and not others else None


def primes(q: fmpq) -> list[tuple[int, int]]:
    """A factorisation of a positive rational, into primes as far as that is cheap."""

    def split(n: fmpz) -> list[tuple[int, int]]:
        smooth = n if n.bit_length() <= MAX_FACTORED_BITS else n.gcd(fmpz(2 * 3 * 5 * 7) ** n.bit_length())
        found = [(int(p), int(k)) for p, k in smooth.factor()]
        return found if n == smooth else [*found, (int(n // smooth), 1)]

    return split(q.p) + [(p, -k) for p, k in split(q.q)]


def common_factor(body: Expr, index: Atom, partial: bool) -> tuple[Expr, Expr]:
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
