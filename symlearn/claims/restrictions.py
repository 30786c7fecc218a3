"""Compute the restricted classes that a claim mentions, and keep the evidence for the kernel."""

from copy import copy
from typing import TYPE_CHECKING

from symlearn.kernel.checks.restrictions import grid
from symlearn.kernel.errors import InputError, Undecided, excerpt
from symlearn.kernel.evaluation.matrices import Matrix
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.terms import And, App, subterms

if TYPE_CHECKING:
    from symlearn.concepts.queries.splittings import Splittings

MAX_CELLS = 20_000_000  # splittings times points
_SECONDS = 600.0  # the worker's deadline comes first
_SECONDS_PER_POINT = 1 / 16
_SAMPLED_CELLS = 4_000_000
_Key = tuple[str, int, int]


class Recorder:
    """The `restrictions` of an evaluation. It remembers which it was asked for.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> recorder = Recorder(read_claim({"show": "vc(restrict(thresholds, grid(2, 1))) == 1"}))
    >>> sorted(recorder("thresholds", 2, 1)), len(recorder.evidence)
    (['00', '01', '11'], 1)
    """

    def __init__(self, claim: Claim) -> None:
        self.claim, self._used = claim, dict[_Key, None]()
        terms = subterms(And((*claim.given, claim.show)))
        self.needed = any(isinstance(term, App) and term.op == "restrict" for term in terms)
        self._known: dict[_Key, tuple[Matrix, Splittings]] = {}
        self._too_large: dict[_Key, int] = {}  # with the allowance that did not suffice

    def fresh(self) -> "Recorder":
        """One that has been asked for nothing, but knows all that this one does."""
        other = copy(self)
        other._used = {}
        return other

    def __call__(self, name: str, side: int, dimension: int) -> Matrix:
        rows = self._rows((name, side, dimension), _SECONDS, MAX_CELLS)
        self._used[name, side, dimension] = None
        return rows

    def sampled(self, name: str, side: int, dimension: int, most_points: int) -> Matrix:
        """For a search, which must not spend its time on one large grid."""
        key = name, side, dimension
        if key not in self._known:
            failed = (key for key, allowed in self._too_large.items() if most_points < 2 * allowed)
            beyond = any(name == other and side >= n and dimension >= d for other, n, d in failed)
            if beyond or max(side, dimension) > most_points or side**dimension > most_points:
                raise Undecided("a grid is too large for this stage of the search")
        try:
            return self._rows(key, _SECONDS_PER_POINT * most_points, _SAMPLED_CELLS)
        except Undecided:
            self._too_large[key] = most_points
            raise

    @property
    def evidence(self) -> list[Json]:
        return [
            {
                "class": name,
                "side": n,
                "dimension": d,
                "splittings": self._known[name, n, d][1].certificate(_SECONDS),
            }
            for name, n, d in self._used
        ]

    def _rows(self, key: _Key, seconds: float, cells: int) -> Matrix:
        # Most claims have no class, and need not wait for these to load.
        from symlearn.concepts.classes import ConceptClass
        from symlearn.concepts.queries.splittings import splittings, strings

        if key not in self._known:
            name, side, dimension = key
            points = grid(side, dimension)
            try:
                found = splittings(
                    ConceptClass.of(self.claim.family(name, dimension)), points, timeout=seconds
                )
            except InputError as problem:
                raise Undecided(str(problem)) from None
            if not 0 < len(found) * len(points) <= cells:
                raise Undecided(f"{excerpt(name)} has {len(found):,} splittings of grid({side}, {dimension})")
            self._known[key] = tuple(strings(found.labels)), found
        return self._known[key][0]
