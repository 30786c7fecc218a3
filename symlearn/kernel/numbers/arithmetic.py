"""Real arithmetic at the working precision: exact while that is affordable, and in balls after.

A comparison of balls that is False only means "not certain", so none is ever negated here.
An operation outside its domain raises NoValue, which is no verdict on anyone's term.
"""

from flint import arb, ctx, fmpq

from symlearn.kernel.errors import NoValue, Undecided

Value = fmpq | arb

ZERO, ONE, TWO = fmpq(0), fmpq(1), fmpq(2)
_EXACT_BITS_PER_PRECISION_BIT = 32


class Imprecise(Undecided):
    """A higher precision might decide it."""


def affordable(bits: int) -> bool:
    """FLINT aborts the process on a huge result, so sizes are estimated first."""
    return bits <= _EXACT_BITS_PER_PRECISION_BIT * ctx.prec


def settled(x: Value) -> Value:
    """Keep a result small and finite. FLINT's NaN would otherwise vanish in NaN^0."""
    if isinstance(x, fmpq):
        return x if affordable(x.height_bits()) else arb(x)
    if not x.is_finite():
        raise Imprecise("a value is too large or too close to a pole to enclose")
    return x


def equals(x: Value, exact: fmpq) -> bool:
    return isinstance(x, fmpq) and x == exact


def sign(x: Value) -> int:
    if x > 0:
        return 1
    if x < 0:
        return -1
    if x == 0:
        return 0
    raise Imprecise("two values are equal or too close to tell apart")


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise NoValue(problem)


def times(x: Value, y: Value) -> Value:
    return ZERO if equals(x, ZERO) or equals(y, ZERO) else settled(x * y)


def divide(x: Value, y: Value) -> Value:
    require(sign(y) != 0, "division by zero")
    return ZERO if equals(x, ZERO) else settled(x / y)


def floor(x: Value) -> fmpq:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    whole = x.floor().unique_fmpz() if abs(x) < arb(2) ** ctx.prec else None
    if whole is None:
        raise Imprecise("a value is too close to an integer, or too large, to round")
    return fmpq(whole)


def integer_inside(x: arb) -> fmpq | None:
    """The integer in a narrow ball of moderate size. FLINT's own test aborts on one as small as exp(-10^200).

    >>> integer_inside(arb(3) + arb(-(10**200)).exp()), integer_inside(arb(1) / 3)
    (3, None)
    """
    if not (abs(x) < 2**64 and x.rad() < ONE / 4):
        return None
    nearest = (x.mid() + ONE / 2).floor().unique_fmpz()
    return fmpq(nearest) if nearest is not None and x.contains(nearest) else None


def integer(x: Value, role: str) -> int:
    whole = floor(x)
    require(sign(x - whole) == 0, f"{role} is not an integer")
    return int(whole.p)


def natural(x: Value, role: str) -> int:
    require(sign(x) >= 0, f"{role} is negative")
    return integer(x, role)


def complement(p: Value) -> Value:
    require(sign(p) >= 0 and sign(1 - p) >= 0, "a probability is outside [0, 1]")
    return 1 - p


def _root(x: fmpq, degree: int) -> fmpq | None:
    if degree > x.height_bits():
        return None
    root = fmpq(x.p.root(degree), x.q.root(degree))
    return root if root**degree == x else None


def _whole_power(x: Value, n: int) -> Value:
    if n < 0:
        return divide(ONE, _whole_power(x, -n))
    if equals(x, -ONE):
        return -ONE if n % 2 else ONE
    if isinstance(x, fmpq) and affordable(x.height_bits() * n):
        return x**n
    if n.bit_length() > 4 * ctx.prec:
        raise Imprecise("an exponent is too large")
    ball = arb(x)
    # FLINT's power is NaN on a ball around zero.
    return arb(0, abs(ball).upper() ** n) if ball.contains(0) else ball**n


def power(x: Value, y: Value) -> Value:
    if equals(y, ZERO) or equals(x, ONE):
        return ONE
    if equals(x, ZERO):
        require(sign(y) >= 0, "a negative power of zero")
        return ZERO if sign(y) else ONE
    if isinstance(y, fmpq) and y.q == 1:
        return settled(_whole_power(x, int(y.p)))
    if sign(x) == 0:
        return power(ZERO, y)
    if sign(x) < 0:
        return power(x, fmpq(integer(y, "the exponent of a negative base")))
    if isinstance(x, fmpq) and isinstance(y, fmpq) and (root := _root(x, int(y.q))) is not None:
        return power(root, fmpq(y.p))
    return settled(arb(x) ** arb(y))


def sqrt(x: Value) -> Value:
    require(sign(x) >= 0, "the square root of a negative number")
    return power(x, ONE / 2)


def ln(x: Value) -> Value:
    require(sign(x) > 0, "the logarithm of a number that is not positive")
    return ZERO if equals(x, ONE) else arb(x).log()


def log(x: Value, base: Value) -> Value:
    result = divide(ln(x), ln(base))
    if isinstance(x, fmpq) and isinstance(result, arb) and abs(result) < 2**32:
        whole = integer_inside(result)
        if whole is not None and equals(power(base, whole), x):
            return whole
    return result


def maximum(best: Value, *others: Value) -> Value:
    for x in others:
        best = x if x >= best else best if best >= x else arb(best).max(arb(x))
    return best
