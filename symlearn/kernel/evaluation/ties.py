"""An exact test that a term built from algebraic numbers is zero."""

from collections.abc import Callable, Mapping
from functools import reduce
from itertools import product

from flint import ctx, fmpq, fmpq_mat, fmpq_poly

from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.language.terms import App, Term, Var
from symlearn.kernel.numbers.algebraic import MAX_DEGREE, Algebraic, polynomial_at
from symlearn.kernel.numbers.arithmetic import Value


def _companion(p: fmpq_poly) -> fmpq_mat:
    """A matrix whose eigenvalues are the roots."""
    n = p.degree()
    matrix = fmpq_mat(n, n)
    for i in range(n):
        matrix[i, n - 1] = -p[i] / p[n]
        if i:
            matrix[i, i - 1] = 1
    return matrix


def _kronecker(a: fmpq_mat, b: fmpq_mat) -> fmpq_mat:
    pairs = list(product(range(a.nrows()), range(b.nrows())))
    return fmpq_mat([[a[i, k] * b[j, m] for k, m in pairs] for i, j in pairs])


def _combine(op: str, p: fmpq_poly, q: fmpq_poly) -> fmpq_poly:
    """The eigenvalues of a Kronecker sum or product are the sums or products of the eigenvalues."""
    if p.degree() * q.degree() > MAX_DEGREE:
        raise Undecided("an algebraic number has too high a degree")
    a, b = _companion(p), _companion(q)
    return (_kronecker(a, b) if op == "*" else _kronecker(a, b**0) + _kronecker(a**0, b)).charpoly()


def _power(p: fmpq_poly, exponent: fmpq) -> fmpq_poly:
    """A polynomial that the power of each root solves."""
    if max(abs(exponent.p), exponent.q) * p.degree() > MAX_DEGREE or (exponent < 0 and p[0] == 0):
        raise Undecided("an algebraic number has too high a degree")
    raised = (_companion(p) ** int(abs(exponent.p))).charpoly()
    raised = fmpq_poly(raised.coeffs()[::-1]) if exponent < 0 else raised
    return raised(fmpq_poly([0] * int(exponent.q) + [1]))


def vanishes(term: Term, point: Mapping[str, object], value: Callable[[Term], Value]) -> bool:
    """Whether the term is certainly zero: its ball meets no other root of a polynomial that it solves."""

    def solved_by(node: Term) -> fmpq_poly:
        ball = value(node)
        if isinstance(ball, fmpq):
            return fmpq_poly([-ball, 1])
        match node:
            case Var(name) if isinstance(root := point[name], Algebraic):
                whole = fmpq_poly(list(root.coefficients))
            case App("+" | "*" as op, args):
                whole = reduce(lambda p, q: _combine(op, p, q), map(solved_by, args))
            case App("neg", (x,)):
                whole = solved_by(x)(fmpq_poly([0, -1]))
            case App("abs", (x,)):
                whole = (p := solved_by(x)) * p(fmpq_poly([0, -1]))
            case App("min" | "max", args):
                whole = reduce(lambda p, q: p * q, map(solved_by, args))
            case App("/", (x, y)):
                whole = _combine("*", solved_by(x), _power(solved_by(y), fmpq(-1)))
            case App("sqrt", (x,)):
                whole = _power(solved_by(x), fmpq(1, 2))
            case App("^", (x, y)) if isinstance(exponent := value(y), fmpq):
                whole = _power(solved_by(x), exponent)
            case _:
                raise Undecided("the term is not algebraic")
        factors = [f for f, _ in whole.factor()[1] if polynomial_at(f, ball).contains(0)]
        return reduce(lambda p, q: p * q, factors)

    try:
        p = solved_by(term) if ctx.prec <= 2048 else None
    except (Undecided, Undefined):
        return False
    return p is not None and p.degree() == 1 and p[0] == 0
