"""Theorem 4: a class after Blum's, which is easy in the PAC model and, we assume, hard in the exact one.

A k-bit seed is the root of a binary tree of depth k: a hash of a node gives its two children. Leaf i has a
point of the domain, which holds i and the nodes to the right of the path to it. That point is positive if
the leaf is odd, and all other points are negative. So one positive example gives away every later leaf.

That it gives away no earlier leaf is the assumption that SHAKE-256 is a pseudorandom generator. Nothing
here proves or tests it, and at the sizes that can be listed every seed can simply be tried.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import shake_256

from symlearn.kernel.errors import InputError
from symlearn.learning.distributions import proportion
from symlearn.learning.oracles import ExampleOracle, OutsideClass
from symlearn.learning.parameters import MAX_EXAMPLES, Number, ceiling, check_count
from symlearn.learning.pexact.spaces import Subset

MAX_SEED = 256  # bits
MAX_LISTED_SEED = 14  # bits of a seed whose leaves are listed


@lru_cache(maxsize=2**15)
def _children(node: int, k: int) -> tuple[int, int]:
    digest = int.from_bytes(shake_256(k.to_bytes(2) + node.to_bytes(32)).digest(64))
    return digest % 2**k, (digest >> 256) % 2**k


def _descend(node: int, k: int, level: int, index: int) -> tuple[int, int]:
    """From the node at this level of the path to a leaf: the nodes on its right, as digits, and the leaf."""
    digits = 0
    for place in reversed(range(k - level)):
        left, right = _children(node, k)
        digits, node = (digits << k, right) if index >> place & 1 else (digits << k | right, left)
    return digits, node


@dataclass(frozen=True)
class BlumConcept:
    """A point is a number of n = k*(k + 1) bits: the index of a leaf, then k bits for each level.

    >>> concept = BlumConcept(3, seed=5)
    >>> concept.n, [concept(concept.point(i)) for i in range(8)].count(True) == len(concept.positives)
    (12, True)
    """

    k: int
    seed: int

    def __post_init__(self) -> None:
        check_count(self.k, "k", 1, MAX_SEED)
        check_count(self.seed, "the seed", 0, 2**self.k - 1)

    @property
    def n(self) -> int:
        return self.k * (self.k + 1)

    def point(self, index: int) -> int:
        """The one point with this index that can be positive."""
        check_count(index, "the index", 0, 2**self.k - 1)
        return index << self.k**2 | _descend(self.seed, self.k, 0, index)[0]

    def __call__(self, point: int) -> bool:
        index, digits = divmod(point, 1 << self.k**2)
        expected, leaf = _descend(self.seed, self.k, 0, index)
        return 0 <= index < 2**self.k and digits == expected and leaf % 2 == 1

    @cached_property
    def positives(self) -> frozenset[int]:
        return frozenset(filter(self, map(self.point, _indices(self.k))))


def _indices(k: int) -> range:
    if k > MAX_LISTED_SEED:
        raise InputError(f"the leaves can be listed only up to k = {MAX_LISTED_SEED}")
    return range(2**k)


@dataclass(frozen=True, repr=False)
class Onwards:
    """What one positive example gives away: the target from its index on. Before that it says false."""

    k: int
    example: int

    @property
    def index(self) -> int:
        return self.example >> self.k**2

    def _positive(self, index: int) -> int | None:
        """The positive point with this index, if there is one."""
        k = self.k
        if not self.index < index < 2**k:
            return self.example if index == self.index else None
        below = (index ^ self.index).bit_length() - 1  # levels under the one where the paths part
        digits, leaf = _descend((self.example >> below * k) % 2**k, k, k - below, index)
        shared = self.example % 2 ** (k * k) >> (below + 1) * k << (below + 1) * k
        return index << k * k | shared | digits if leaf % 2 else None

    def __call__(self, point: int) -> bool:
        return self._positive(point >> self.k**2) == point

    @cached_property
    def positives(self) -> frozenset[int]:
        found = map(self._positive, _indices(self.k)[self.index :])
        return frozenset(point for point in found if point is not None)

    def __repr__(self) -> str:
        return f"the leaves from {self.index} on"


@dataclass(frozen=True)
class Earliest:
    """The learner that keeps the positive example with the least index.

    As a PAC learner it needs few examples. In descending order it needs a query for each positive point.

    >>> concept = BlumConcept(3, seed=5)
    >>> Earliest(3).ask(min(concept.positives)).positives == concept.positives
    True
    """

    k: int

    def start(self) -> None:
        return None

    def ask(self, state: int | None) -> Onwards | Subset[int]:
        return Subset(frozenset()) if state is None else Onwards(self.k, state)

    def update(self, state: int | None, point: int) -> int:
        if state is not None and point >> self.k**2 >= state >> self.k**2:
            raise OutsideClass("the target is not in Blum's class")
        return point

    def pac(self, examples: ExampleOracle[int], epsilon: Number, delta: Number) -> Onwards | Subset[int]:
        """Under any distribution: after ln(1/delta)/epsilon examples, the mass before the least is small."""
        sample = (examples() for _ in range(self.sample_size(epsilon, delta)))
        return self.ask(min((point for point, label in sample if label), default=None))

    @staticmethod
    def sample_size(epsilon: Number, delta: Number) -> int:
        size = ceiling("-ln(delta)/x", x=proportion(epsilon, "epsilon"), delta=proportion(delta, "delta"))
        if size > MAX_EXAMPLES:
            raise InputError(f"epsilon is so small that it takes more than {MAX_EXAMPLES:,} examples")
        return size
