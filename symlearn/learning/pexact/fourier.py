"""Theorem 5: thresholds of parities, which approximate with fewer parities than they need to be exact."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm

from symlearn.concepts.finite import members
from symlearn.kernel.errors import InputError, Outcome
from symlearn.kernel.language.terms import And, Formula, Or, Var, add, compare, mul
from symlearn.learning.distributions import proportion
from symlearn.learning.parameters import Number
from symlearn.learning.pexact.boolean import Bits, check_variables, cube, mask
from symlearn.runtime.workers import Worker

MAX_SPECTRUM = 16  # variables
MAX_SEARCHED = 8
_UNAIDED = 3  # the lower bound that needs no search


@dataclass(frozen=True)
class ParityThreshold:
    """True where the weighted sum of parities is positive. A parity is -1 at an odd number of ones.

    >>> odd = ParityThreshold(((0b11, Fraction(-1)),))
    >>> print(odd, odd((0, 1)))
    -1*chi(x1,x2) > 0 True
    """

    weights: tuple[tuple[int, Fraction], ...]  # a parity is the mask of its variables

    def margin(self, point: Sequence[int]) -> Fraction:
        x = mask(point)
        return sum((-w if (x & parity).bit_count() % 2 else w for parity, w in self.weights), Fraction(0))

    def margins(self, n: int) -> list[int]:
        """The margins on the whole cube, up to a positive factor and indexed by mask."""
        scale, table = lcm(*(w.denominator for _, w in self.weights)), [0] * 2**n
        for parity, w in self.weights:
            table[parity] += int(w * scale)
        return _transform(table)

    def __call__(self, point: Sequence[int]) -> bool:
        return self.margin(point) > 0

    def __str__(self) -> str:
        parts = (f"{w}*{parity_text(parity)}" if parity else str(w) for parity, w in self.weights)
        return (" + ".join(parts).replace("+ -", "- ") or "0") + " > 0"


def parity_text(parity: int) -> str:
    return f"chi({','.join(f'x{i + 1}' for i in sorted(members(parity)))})"


def _transform(table: list[int]) -> list[int]:
    """The Walsh-Hadamard transform."""
    for _ in range(len(table).bit_length() - 1):
        pairs = list(zip(table[::2], table[1::2], strict=True))
        table = [a + b for a, b in pairs] + [a - b for a, b in pairs]
    return table


def low_degree(examples: Iterable[tuple[Bits, bool]], n: int, degree: int) -> ParityThreshold:
    """The learner of Linial, Mansour and Nisan: each parity up to the degree, weighted by its correlation.

    True counts as +1 and false as -1. Given each point of the cube once, the weights are the exact
    Fourier coefficients.

    >>> print(low_degree([(x, sum(x) >= 2) for x in cube(3)], 3, degree=1))
    -1/2*chi(x1) - 1/2*chi(x2) - 1/2*chi(x3) > 0
    """
    check_variables(n, most=MAX_SPECTRUM)
    if degree < 0:
        raise InputError(f"the degree must be at least 0, not {degree}")
    table, size = [0] * 2**n, 0
    for point, label in examples:
        if len(point) != n or not set(point) <= {0, 1}:
            raise InputError(f"the example {point} is not a point of {{0,1}}^{n}")
        table[mask(point)] += 1 if label else -1
        size += 1
    sums = _transform(table)
    kept = sorted((s for s in range(2**n) if s.bit_count() <= degree and sums[s]), key=int.bit_count)
    return ParityThreshold(tuple((s, Fraction(sums[s], size)) for s in kept))


def fourier_coefficients(function: Callable[[Bits], bool], n: int) -> dict[int, Fraction]:
    """The coefficients that are not 0, by the mask of their parity.

    >>> fourier_coefficients(lambda x: x[0] != x[1], 2)
    {3: Fraction(-1, 1)}
    """
    check_variables(n, most=MAX_SPECTRUM)
    return dict(low_degree(((x, function(x)) for x in cube(n)), n, n).weights)


@dataclass(frozen=True)
class LeastParities(Outcome):
    lower: int
    upper: int  # the size of the witness, which was evaluated on the whole cube
    witness: ParityThreshold
    error: Fraction  # of the witness under the uniform distribution; a margin of 0 counts as a mistake

    @property
    def relies_on(self) -> tuple[str, ...]:
        return ("z3",) if self.lower > _UNAIDED else ()

    def unaided(self) -> "LeastParities":
        """With only the lower bound that does not rest on Z3's word."""
        return replace(self, lower=min(self.lower, _UNAIDED))


def least_parities(
    function: Callable[[Bits], bool], n: int, *, error: Number = 0, timeout: float = 60
) -> LeastParities:
    """How few parities have a threshold that is wrong on at most this share of the cube.

    The constant counts as a parity. If time runs out, `lower` is below `upper`.

    >>> found = least_parities(all, 2)
    >>> found.lower, found.upper, least_parities(all, 2, error=Fraction(1, 4)).upper
    (3, 3, 1)
    """
    check_variables(n, most=MAX_SEARCHED)
    allowed = proportion(error, "the error", zero=True)
    signs = [0] * 2**n
    for x in cube(n):
        signs[mask(x)] = 1 if function(x) else -1

    def mistakes(threshold: ParityThreshold) -> Fraction:
        return Fraction(sum(s * m <= 0 for s, m in zip(signs, threshold.margins(n), strict=True)), 2**n)

    # The whole spectrum has no error, so some number of its largest coefficients will do.
    spectrum = sorted(fourier_coefficients(function, n).items(), key=lambda item: -abs(item[1]))
    prefixes = (ParityThreshold(tuple(spectrum[: k + 1])) for k in range(len(spectrum)))
    best = next(threshold for threshold in prefixes if mistakes(threshold) <= allowed)
    # The largest coefficient is the best single parity, and two do no better than the heavier of them.
    lower = min(len(best.weights), _UNAIDED)
    if len(best.weights) > lower:
        with Worker(
            _search, signs, int(allowed * 2**n), len(best.weights), timeout, seconds=timeout
        ) as worker:
            worker.finish()
        for found in worker.values:
            if isinstance(found, int):
                lower = found
            elif mistakes(found) <= allowed:
                best = found
    return LeastParities(lower, len(best.weights), best, mistakes(best))


def _search(signs: list[int], mistakes: int, upper: int, seconds: float) -> Iterator[int | ParityThreshold]:
    """Ever better lower bounds and witnesses, from both ends in turn since the middle is hardest."""
    from symlearn.solvers.z3_bridge import Satisfiable, Solver, Unsatisfiable

    deadline, indices = time.monotonic() + seconds, range(len(signs))
    weights, used, wrong = ([Var(f"{stem}{s}") for s in indices] for stem in ("w", "used", "wrong"))

    def unless(flag: Var, formula: Formula) -> Formula:
        return And((compare(flag, ">=", 0), Or((compare(flag, ">=", 1), formula))))

    solver = Solver()
    for x in indices:
        margin = add(*(mul(signs[x] * (-1) ** (x & s).bit_count(), weights[s]) for s in indices))
        solver.add(unless(used[x], compare(weights[x], "==", 0)), unless(wrong[x], compare(margin, ">=", 1)))
    solver.add(compare(add(*wrong), "<=", mistakes))
    lower, ends = _UNAIDED, ["below", "above"]
    while lower < upper and ends:
        size = upper - 1 if ends[0] == "above" else lower
        solver.push()
        solver.add(compare(add(*used), "<=", size))
        match solver.check((deadline - time.monotonic()) / len(ends)):
            case Satisfiable(model):
                values = ((s, model[f"w{s}"]) for s in sorted(indices, key=int.bit_count))
                kept = [(s, w) for s, w in values if isinstance(w, Fraction) and w]
                scale = lcm(*(w.denominator for _, w in kept))
                upper = len(kept)
                yield ParityThreshold(tuple((s, w * scale) for s, w in kept))
            case Unsatisfiable():
                lower = size + 1
                yield lower
            case _:
                del ends[0]
        solver.pop()
        ends.reverse()
