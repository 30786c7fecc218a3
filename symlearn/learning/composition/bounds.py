"""Upper bounds on the two dimensions, and the paper's sample sizes as exact integers."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any

from symlearn.concepts.classes import ConceptClass
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.errors import Outcome
from symlearn.kernel.language.families import degree
from symlearn.kernel.language.terms import comparisons, sub
from symlearn.learning.composition.grid import whole_number
from symlearn.learning.distributions import proportion
from symlearn.learning.oracles import noise_rate
from symlearn.learning.parameters import ceiling

MAX_BITS = 10_000  # a larger number is reported as None
MAX_DIMENSION = 10**6


def sauer(n: int, d: int) -> int:
    """
    >>> sauer(4, 2)
    11
    """
    return sum(comb(n, k) for k in range(min(n, d) + 1))


def power(base: int, exponent: int) -> int | None:
    """
    >>> power(2, 3), power(2, 10**9)
    (8, None)
    """
    return int(base**exponent) if (base - 1).bit_length() * exponent <= MAX_BITS else None


def dimensions(concepts: ConceptClass) -> tuple[int, int]:
    """At least D, the VC dimension, and V, that of the dual class. The formula's shape decides both.

    >>> from symlearn.concepts.catalogue import balls, halfspaces, thresholds
    >>> dimensions(thresholds()), dimensions(halfspaces(2)), dimensions(balls(2))
    ((1, 1), (3, 2), (3, 3))
    """
    if form := lifting(concepts.family):
        # A weight that is always positive, or a feature that is constant, is one degree of freedom less.
        size, constant = len(form.features), any(list(feature) == [()] for feature in form.features)
        return size - (not form.slots[0]), size - constant
    # Goldberg and Jerrum: s comparisons of degree d in k parameters shatter at most 2k log2(8eds) points.
    parts = list(comparisons(concepts.family.formula))
    bits = (22 * len(parts) * max([1, *(degree(sub(p.left, p.right)) for p in parts)])).bit_length()
    return 2 * len(concepts.parameters) * bits, 2 * concepts.dimension * bits


def occam_size(vc: int, epsilon: Any, delta: Any) -> int:
    """Lemma 7's number of examples, with logarithms to base 2.

    >>> occam_size(3, "0.1", "0.05")
    1899
    """
    return ceiling(
        "4/epsilon*(2*D*log2(13/epsilon) + log2(2/delta))",
        D=whole_number(vc, "the VC dimension", 0, MAX_DIMENSION),
        epsilon=proportion(epsilon, "epsilon"),
        delta=proportion(delta, "delta"),
    )


@dataclass(frozen=True)
class Sizes(Outcome):
    """Equations (1), (2) and (4). A size is None if it is undefined, or has more than about 3,000 digits."""

    lambda_: Fraction
    r: int | None
    s: int | None


def paper_sizes(
    size: int, vc: int, dual_vc: int, *, eta: Any, beta: Any, delta: Any, printed: bool = True
) -> Sizes:
    """The sizes that section 4.1 asks for, with logarithms to base 2 and d = r^(vc*dual_vc) cells.

    As printed, lambda is beta*eta/16, which is 0 without noise. The repair is beta/16.

    >>> paper_sizes(2, 3, 2, eta="0.1", beta="0.1", delta="0.05").r
    2843667
    """
    eta, beta, delta = noise_rate(eta), proportion(beta, "beta", one=True), proportion(delta, "delta")
    m = whole_number(size, "the size m", 1, MAX_DIMENSION)
    vc, dual_vc = (whole_number(k, "a VC dimension", 0, MAX_DIMENSION) for k in (vc, dual_vc))
    slack = beta * (eta if printed else 1) / 16
    if not slack or slack.denominator.bit_length() > MAX_BITS // 20:
        return Sizes(slack, None, None)
    known = {"eta": eta, "delta": delta, "l": slack}
    r = ceiling("8*m/((1 - eta)*l)*(2*D*log2(13*m/l) + log2(6*m/delta))", m=m, D=vc, **known)
    if (cells := power(r, vc * dual_vc)) is None:
        return Sizes(slack, r, None)
    return Sizes(slack, r, ceiling("2*d/(l^3*(1 - eta))*(log2(9/delta) + log2(d))", d=cells, **known))
