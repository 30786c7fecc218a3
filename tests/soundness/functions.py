"""Each function of the claim language, written straight from its definition in the manual."""

from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from math import comb, factorial

from .reals import (
    add,
    at_most,
    bounded,
    divide,
    ends,
    exact,
    exp,
    floor,
    integer,
    interval,
    iv,
    ln,
    moderate,
    monotone,
    mp,
    multiply,
    natural,
    need,
    power,
    sign,
    subtract,
)

ZERO, ONE, TWO = Fraction(0), Fraction(1), Fraction(2)
MAX_COUNT = 400


def total(values):
    return reduce(add, values, ZERO)


def maximum(x, y):
    if ends(x)[0] >= ends(y)[1]:
        return x
    if ends(y)[0] >= ends(x)[1]:
        return y
    return (interval(x) + interval(y) + abs(interval(x) - interval(y))) / 2


def log(x, base):
    found = divide(ln(x), ln(base))
    nearest = round(ends(found)[0])
    if exact(x) and exact(base) and abs(nearest) < 200 and base**nearest == x:
        return Fraction(nearest)
    return found


def count(x):
    return at_most(natural(x), MAX_COUNT)


def binomial(n, k):
    k, n = integer(k), count(n)
    return Fraction(comb(n, k) if k >= 0 else 0)


def sauer(n, d):
    d, n = integer(d), count(n)
    return Fraction(sum(comb(n, k) for k in range(n + 1) if k <= d))


def probability(p):
    need(sign(p) >= 0 and sign(subtract(ONE, p)) >= 0)
    return p


def tail(masses, t, side):
    """The mass of the outcomes 0, 1, ... that equal t or lie on this side of it."""
    return total(mass for k, mass in enumerate(masses) if sign(subtract(Fraction(k), t)) in (0, side))


def binomial_masses(n, p):
    q, n = subtract(ONE, probability(p)), count(n)
    return [
        multiply(Fraction(comb(n, k)), multiply(power(p, Fraction(k)), power(q, Fraction(n - k))))
        for k in range(n + 1)
    ]


def hypergeometric_masses(items, marked, draws):
    items, marked, draws = count(items), count(marked), count(draws)
    need(marked <= items and draws <= items)
    ways = [comb(marked, k) * comb(items - marked, draws - k) for k in range(draws + 1)]
    return [Fraction(number, sum(ways)) for number in ways]


def x_ln_ratio(x, y):
    """x ln(x/y), where 0 ln(0/y) is 0."""
    return ZERO if sign(x) == 0 else multiply(x, ln(divide(x, y)))


def kl(p, q):
    p, q = probability(p), probability(q)
    return add(x_ln_ratio(p, q), x_ln_ratio(subtract(ONE, p), subtract(ONE, q)))


def entropy(p):
    p = probability(p)
    return divide(-add(x_ln_ratio(p, ONE), x_ln_ratio(subtract(ONE, p), ONE)), ln(TWO))


def through(at_zero, function):
    """The function, with its exact value at 0."""
    return lambda x: at_zero if exact(x) and x == 0 else function(x)


sin = through(ZERO, lambda x: iv.sin(bounded(x)))
cos = through(ONE, lambda x: iv.cos(bounded(x)))
erfc = through(ONE, lambda x: monotone(mp.erfc, x))


def in_unit_range(x):
    need(sign(add(ONE, x)) >= 0 and sign(subtract(ONE, x)) >= 0)
    return x


def gamma(x):
    need(sign(x) > 0)
    if exact(x) and x.denominator == 1:
        return moderate(Fraction(factorial(count(x) - 1)))
    return iv.gamma(bounded(x, MAX_COUNT))


def polygamma(k, x):
    """Each derivative of ln(gamma) is monotone on the positive numbers."""
    need(sign(x) > 0)
    order = at_most(natural(k), 20)
    return monotone(lambda z: mp.psi(order, z), x)


def lambertw(x):
    need(sign(add(x, exp(-ONE))) >= 0)
    return monotone(lambda z: mp.lambertw(z).real, x)


def dual(rows):
    return frozenset(zip(*sorted(rows), strict=True))


def points(rows):
    return len(next(iter(rows)))


def vc(rows):
    subsets = (s for size in range(points(rows) + 1) for s in combinations(range(points(rows)), size))
    return max(len(s) for s in subsets if len({tuple(row[k] for k in s) for row in rows}) == 2 ** len(s))


def littlestone(rows):
    splits = ([{row for row in rows if row[k] == label} for label in "01"] for k in range(points(rows)))
    return max((1 + min(map(littlestone, halves)) for halves in splits if all(halves)), default=0)


def rademacher(rows):
    signs = list(product("01", repeat=points(rows)))
    best = (max(sum(1 if a == b else -1 for a, b in zip(s, row, strict=True)) for row in rows) for s in signs)
    return Fraction(sum(best), points(rows) * len(signs))


def near(one, other, radius):
    distance = Fraction(sum(a != b for a, b in zip(one, other, strict=True)), len(one))
    return sign(subtract(radius, distance)) >= 0


def subclasses(rows):
    return (some for size in range(1, len(rows) + 1) for some in combinations(sorted(rows), size))


def covering(rows, radius):
    need(sign(radius) >= 0)
    covers = (s for s in subclasses(rows) if all(any(near(h, c, radius) for c in s) for h in rows))
    return Fraction(min(map(len, covers)))


def packing(rows, radius):
    need(sign(radius) >= 0)
    apart = (s for s in subclasses(rows) if not any(near(*pair, radius) for pair in combinations(s, 2)))
    return Fraction(max(map(len, apart)))


FUNCTIONS = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "^": power,
    "neg": lambda x: -x,
    "e": lambda: exp(ONE),
    "pi": lambda: +iv.pi,
    "exp": exp,
    "ln": ln,
    "log": log,
    "log2": lambda x: log(x, TWO),
    "sqrt": lambda x: power(x, ONE / 2),
    "abs": abs,
    "sign": lambda x: Fraction(sign(x)),
    "max": lambda *xs: reduce(maximum, xs),
    "min": lambda *xs: -reduce(maximum, [-x for x in xs]),
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "sinh": lambda x: divide(subtract(exp(x), exp(-x)), TWO),
    "cosh": lambda x: divide(add(exp(x), exp(-x)), TWO),
    "tanh": lambda x: divide(subtract(exp(x), exp(-x)), add(exp(x), exp(-x))),
    "sin": sin,
    "cos": cos,
    "tan": lambda x: divide(sin(x), cos(x)),
    "asin": through(ZERO, lambda x: monotone(mp.asin, in_unit_range(x))),
    "acos": lambda x: monotone(mp.acos, in_unit_range(x)),
    "atan": through(ZERO, lambda x: monotone(mp.atan, x)),
    "erf": through(ZERO, lambda x: monotone(mp.erf, x)),
    "erfc": erfc,
    "Phi": lambda x: divide(erfc(divide(-x, power(TWO, ONE / 2))), TWO),
    "gamma": gamma,
    "polygamma": polygamma,
    "lambertw": through(ZERO, lambertw),
    "factorial": lambda n: moderate(Fraction(factorial(count(n)))),
    "binomial": binomial,
    "sauer": sauer,
    "binom_le": lambda n, p, t: tail(binomial_masses(n, p), t, -1),
    "binom_ge": lambda n, p, t: tail(binomial_masses(n, p), t, 1),
    "hypergeom_le": lambda items, marked, n, t: tail(hypergeometric_masses(items, marked, n), t, -1),
    "hypergeom_ge": lambda items, marked, n, t: tail(hypergeometric_masses(items, marked, n), t, 1),
    "kl": kl,
    "entropy": entropy,
    # A finite class is a frozenset of rows, and a row is a tuple of "0" and "1".
    "dual": dual,
    "concepts": lambda rows: Fraction(len(rows)),
    "points": lambda rows: Fraction(points(rows)),
    "vc": lambda rows: Fraction(vc(rows)),
    "littlestone": lambda rows: Fraction(littlestone(rows)),
    "rademacher": rademacher,
    "covering": covering,
    "packing": packing,
}
