"""Figure 3 (Theorem 7), and its reductions to general conjunctions and to k-DNF."""

from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from math import comb
from operator import or_

from symlearn.concepts.finite import members
from symlearn.kernel.errors import InputError
from symlearn.learning.distributions import proportion
from symlearn.learning.oracles import OutsideClass
from symlearn.learning.parameters import Number, ceiling, check_count
from symlearn.learning.pexact.boolean import (
    FALSE,
    TRUE,
    Bits,
    Dnf,
    Term,
    check_variables,
    mask,
    monomial,
)
from symlearn.learning.pexact.staged import Staged, occam_plan

MAX_FEATURES = 5_000  # terms that a k-DNF may choose from


class _Elimination:
    """A summary is the mask of the new variables that are 1 in every counterexample."""

    def merge(self, left: int, right: int) -> int:
        return left & right


@dataclass(frozen=True)
class _Literals(_Elimination):
    """The new variables are the old ones and, unless `monotone`, their negations."""

    n: int
    monotone: bool

    def summarise(self, hypothesis: Dnf, point: Bits) -> int:
        if hypothesis(point):
            kind = "monotone conjunction" if self.monotone else "conjunction"
            raise OutsideClass(f"a counterexample is negative, so the target is not a {kind}")
        ones = mask(_sized(point, self.n))
        return ones if self.monotone else ones | (2**self.n - 1 ^ ones) << self.n

    def improve(self, hypothesis: Dnf, summary: int) -> Dnf:
        ones, zeros = next(iter(hypothesis.terms), (-1, -1))
        return monomial(ones & summary & 2**self.n - 1, zeros & summary >> self.n)


class _Terms(_Elimination):
    """The dual: a new variable is the negation of a term, and their conjunction is the negated target."""

    def __init__(self, n: int, terms: list[Term], kind: str) -> None:
        self.terms, self.kind = terms, kind
        self.falsified = [[0, 0] for _ in range(n)]  # the terms that a variable's value makes false
        for j, term in enumerate(terms):
            for bit in (0, 1):
                for i in members(term[bit]):
                    self.falsified[i][bit] |= 1 << j

    def summarise(self, hypothesis: Dnf, point: Bits) -> int:
        if not hypothesis(point):
            raise OutsideClass(f"a counterexample is positive, so the target is not a {self.kind}")
        values = zip(self.falsified, _sized(point, len(self.falsified)), strict=True)
        return reduce(or_, (terms[bit] for terms, bit in values))

    def improve(self, hypothesis: Dnf, summary: int) -> Dnf:
        kept = frozenset(self.terms[j] for j in members(summary))
        return Dnf(kept if hypothesis == TRUE else kept & hypothesis.terms)


def _sized(point: Bits, n: int) -> Bits:
    if len(point) != n:
        raise InputError(f"the learner has {n} variables, but a counterexample has {len(point)}")
    return point


def _figure_3(first: Dnf, fitter: _Literals | _Terms, n: int, delta: Number, as_printed: bool) -> Staged:
    stages, batch = occam_plan(n, "n*ln(2)", delta)
    if as_printed:
        batch = ceiling("ln(n)*n*ln(2) + ln(ln(n)/delta)", n=n, delta=proportion(delta, "delta"))
    return Staged(first, fitter, stages, batch, n, f"{n}^-ln(ln({n}))")


def parallel_conjunctions(
    n: int, delta: Number, *, monotone: bool = True, as_printed: bool = False
) -> Staged:
    """Figure 3. `as_printed` takes its batch size, with which a single stage can miss its confidence.

    >>> learner = parallel_conjunctions(200, "1/100")
    >>> learner.stages, learner.batch, learner.processors
    (6, 769, 153800)
    """
    check_variables(n)
    return _figure_3(FALSE, _Literals(n, monotone), n if monotone else 2 * n, delta, as_printed)


def parallel_dnf(
    n: int, k: int, delta: Number, *, monotone: bool = False, as_printed: bool = False
) -> Staged:
    """Figure 3 on a new variable for each term of at most k literals. It starts from the constant true.

    >>> parallel_dnf(4, 2, "1/10", monotone=True).width
    10
    """
    check_variables(n)
    check_count(k, "k", 1, n)
    signs = (1,) if monotone else (0, 1)
    kind = f"monotone {k}-DNF" if monotone else f"{k}-DNF"
    if sum(comb(n, size) * len(signs) ** size for size in range(1, k + 1)) > MAX_FEATURES:
        raise InputError(f"a {kind} on {n} variables has more than {MAX_FEATURES:,} terms to choose from")
    terms = [
        (
            sum(s << i for i, s in zip(chosen, on, strict=True)),
            sum(1 - s << i for i, s in zip(chosen, on, strict=True)),
        )
        for size in range(1, k + 1)
        for chosen in combinations(range(n), size)
        for on in product(signs, repeat=size)
    ]
    return _figure_3(TRUE, _Terms(n, terms, kind), len(terms), delta, as_printed)
