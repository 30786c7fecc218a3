"""The value of `restrict(C, grid)`, which is taken only from a checked list of its splittings."""

from collections.abc import Sequence
from itertools import product

from symlearn.kernel.checks.geometry.splittings import restriction
from symlearn.kernel.errors import Rejected, Undecided, excerpt
from symlearn.kernel.evaluation.evaluate import Restrictions
from symlearn.kernel.evaluation.matrices import Matrix, matrix
from symlearn.kernel.evidence import Json, demand, field
from symlearn.kernel.language.claims import Claim

MAX_POINTS = 10_000
MAX_DIMENSION = 64


def grid(side: int, dimension: int) -> list[tuple[int, ...]]:
    """
    >>> grid(2, 2)
    [(0, 0), (0, 1), (1, 0), (1, 1)]
    """
    if dimension > MAX_DIMENSION or side > MAX_POINTS or side**dimension > MAX_POINTS:
        raise Undecided(f"a grid is limited to {MAX_POINTS:,} points and {MAX_DIMENSION} dimensions")
    return list(product(range(side), repeat=dimension))


def replay(claim: Claim, evidence: Sequence[Json]) -> tuple[Restrictions, tuple[str, ...]]:
    """The restricted classes that the evidence establishes, and its steps that rest on Z3's word.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> replay(read_claim({"show": "1 < 2"}), [])[0]("balls", 3, 2)
    Traceback (most recent call last):
    symlearn.kernel.errors.Rejected: there is no evidence for 'balls' on grid(3, 2)
    """
    known, unchecked = dict[tuple[str, int, int], Matrix](), list[str]()
    for entry in evidence:
        name, side, dimension = (
            field(entry, "class", str),
            field(entry, "side", int),
            field(entry, "dimension", int),
        )
        demand(side >= 1 and dimension >= 1, "a grid needs a positive side and dimension")
        points, found = grid(side, dimension), restriction(field(entry, "splittings", dict))
        demand(found.family == claim.family(name, dimension), f"the splittings are not by {excerpt(name)}")
        demand(list(found.points) == points, f"the splittings are not of grid({side}, {dimension})")
        demand(bool(found.labellings), f"the class {excerpt(name)} has no concept")
        known[name, side, dimension] = matrix(found.labellings)
        unchecked += found.unchecked

    def restricted(name: str, side: int, dimension: int) -> Matrix:
        if (name, side, dimension) not in known:
            raise Rejected(f"there is no evidence for {excerpt(name)} on grid({side}, {dimension})")
        return known[name, side, dimension]

    return restricted, tuple(unchecked)
