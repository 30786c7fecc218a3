"""Upper bounds on the two dimensions, and the paper's sample sizes as exact integers."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb

from symlearn.concepts.classes import ConceptClass
from symlearn.dimensions.api import vc_dimension
from symlearn.kernel.checks.shattering import Subject
from symlearn.kernel.checks.vc_bounds import derived
from symlearn.kernel.errors import Outcome
from symlearn.learning.distributions import proportion
from symlearn.learning.oracles import noise_rate
from symlearn.learning.parameters import Number, ceiling, time_left, whole_number

MAX_BITS = 10_000  # a larger number is reported as None
MAX_DIMENSION = 10**6
VC_SECONDS = 5


def sauer(n: int, d: int) -> int:
    """The subsets of at most d of n points: the most labellings that a class of VC dimension d gives them.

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
    """At least D, the VC dimension, and V, that of the dual class: the kernel's bounds from the formula.

    >>> from symlearn.concepts.catalogue import balls, boxes, halfspaces, thresholds
    >>> dimensions(thresholds()), dimensions(halfspaces(2)), dimensions(balls(2)), dimensions(boxes(2))[0]
    ((1, 1), (3, 2), (3, 3), 4)
    """
    if not concepts.parameters:  # one concept shatters no point, and may part two
        return 0, 1
    primal, dual = (derived(Subject(concepts.family, dual).family) for dual in (False, True))
    return min(bound.value for bound in primal.values()), min(bound.value for bound in dual.values())


def best_vc(concepts: ConceptClass, deadline: float) -> tuple[int, tuple[str, ...]]:
    """The upper bound of `vc_dimension` after a short search, and ("z3",) if it rests on Z3's word."""
    found = vc_dimension(concepts, timeout=min(VC_SECONDS, time_left(deadline) / 4))
    return found.upper, ("z3",) if "z3" in found.relies_on else ()


def occam_size(vc: int, epsilon: Number, delta: Number) -> int:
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
    size: int, vc: int, dual_vc: int, *, eta: Number, beta: Number, delta: Number, printed: bool = True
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
