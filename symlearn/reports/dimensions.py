"""Dimensions and their witnesses, as text and as JSON."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from symlearn.concepts.bounds import Bounds
from symlearn.dimensions.finite.results import FiniteVC, Growth, Littlestone, MistakeTree, Net, Teaching
from symlearn.kernel.checks.finite_dimensions import AT_A_RADIUS, TITLES, range_text
from symlearn.kernel.checks.shattering import Point, point_text
from symlearn.kernel.evidence import Json
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import counted
from symlearn.reports.tables import table

if TYPE_CHECKING:
    from symlearn.dimensions.formulas.results import Witnesses

_SHOWN = 16  # lines of one witness in the text
_MOST_LISTED = 12  # points whose labellings are all listed
_SOURCES = {"z3": "Z3's word", "search": "an exhaustive search"}


def _some(lines: Iterable[str], total: int) -> Iterator[str]:
    yield from (f"    {line}" for line in islice(lines, _SHOWN))
    if total > _SHOWN:
        yield f"    and {total - _SHOWN:,} more"


def _set(names: Iterable[object]) -> str:
    return f"{{{', '.join(map(str, names))}}}"


def _headline(measure: str, bounds: Bounds) -> str:
    title = (TITLES | AT_A_RADIUS)[measure]
    if isinstance(bounds, Net):
        title += f" at radius {rational_text(bounds.radius)}"
    return f"{title[0].upper()}{title[1:]}: {range_text(bounds.lower, bounds.upper)}"


def bounds_json(bounds: Bounds) -> Json:
    """
    >>> bounds_json(Bounds(1, 2, "why", ()))
    {'lower': 1, 'upper': 2, 'reason': 'why', 'relies_on': ()}
    """
    return {key: getattr(bounds, key) for key in ("lower", "upper", "reason", "relies_on")}


def points_json(points: Sequence[Point]) -> list[list[str]]:
    """
    >>> points_json([(1, 2)])
    [['1', '2']]
    """
    return [[rational_text(x) for x in point] for point in points]


def witnesses_json(points: Sequence[Point], witnesses: Witnesses) -> Json | None:
    """The concept for each labelling, or None if they are too many to list.

    >>> import symlearn as sl
    >>> found = sl.vc_dimension(sl.thresholds())
    >>> list(witnesses_json(found.shattered, found.witnesses))
    ['0', '1']
    """
    return {labels: str(x) for labels, x in witnesses.items()} if len(points) <= _MOST_LISTED else None


def witness_lines(points: Sequence[Point], witnesses: Witnesses) -> Iterator[str]:
    """The first labellings, each with its concept.

    >>> import symlearn as sl
    >>> found = sl.vc_dimension(sl.thresholds())
    >>> len(list(witness_lines(found.shattered, found.witnesses)))
    2
    """
    if len(points) > _MOST_LISTED:
        return iter([f"    the 2^{len(points)} labellings are not listed"])
    return _some((f"{labels}  {witnesses[labels]}" for labels in witnesses), 2 ** len(points))


def formula_lines(
    measure: str, bounds: Bounds, points: Sequence[Point], witnesses: Witnesses
) -> Iterator[str]:
    """The VC dimension of a formula.

    >>> import symlearn as sl
    >>> found = sl.vc_dimension(sl.thresholds())
    >>> next(formula_lines("vc", found, found.shattered, found.witnesses))
    'VC dimension: 1'
    """
    yield _headline(measure, bounds)
    names = ", ".join(witnesses.subject.family.vars)
    yield f"  at least {bounds.lower}: ({names}) in {_set(map(point_text, points))} is shattered"
    yield from witness_lines(points, witnesses)
    yield f"  at most {bounds.upper}: {bounds.reason}"
    if bounds.relies_on:
        yield f"  The upper bound rests on {', '.join(_SOURCES.get(x, x) for x in bounds.relies_on)}."


def _tree_json(tree: MistakeTree | Hashable) -> Json:
    if not isinstance(tree, MistakeTree):
        return {"concept": tree}
    return {"point": tree.point, "0": _tree_json(tree.zero), "1": _tree_json(tree.one)}


def _lesson(points: Mapping[Hashable, bool]) -> str:
    return ", ".join(f"{point} → {label:d}" for point, label in points.items()) or "no point"


def _paths(tree: MistakeTree | Hashable, path: Mapping[Hashable, bool]) -> Iterator[str]:
    if isinstance(tree, MistakeTree):
        yield from _paths(tree.zero, {**path, tree.point: False})
        yield from _paths(tree.one, {**path, tree.point: True})
    else:
        yield f"{_lesson(path)}: concept {tree}"


def finite_json(result: FiniteVC | Littlestone | Teaching | Net) -> Json:
    """
    >>> from symlearn.dimensions.api import littlestone_dimension
    >>> finite_json(littlestone_dimension(["0", "1"]))["tree"]
    {'point': 0, '0': {'concept': 0}, '1': {'concept': 1}}
    """
    witness: Json
    if isinstance(result, FiniteVC):
        witness = {"shattered": result.shattered, "witnesses": result.witnesses}
    elif isinstance(result, Net):
        witness = {"radius": rational_text(result.radius), "members": result.members}
    elif isinstance(result, Littlestone):
        witness = {"tree": _tree_json(result.tree)}
    else:
        sets = result.teaching_sets and [
            {"concept": name, "points": list(points), "labels": "".join("01"[x] for x in points.values())}
            for name, points in result.teaching_sets.items()
        ]
        witness = {"hardest": result.hardest, "teaching_sets": sets}
    return bounds_json(result) | witness


def finite_lines(measure: str, result: FiniteVC | Littlestone | Teaching | Net, whole: bool) -> Iterator[str]:
    """With `whole`, the first lines of the witness too.

    >>> from symlearn.dimensions.api import vc_dimension
    >>> print(*finite_lines("vc", vc_dimension(["0", "1"]), False), sep="\\n")
    VC dimension: 1
      at least 1: the points {0} are shattered
      at most 1: there are no more points
    """
    yield _headline(measure, result)
    lower, upper = f"  at least {result.lower}: ", f"  at most {result.upper}: {result.reason}"
    if isinstance(result, FiniteVC):
        chosen, other = ("concepts", "point") if measure == "dual_vc" else ("points", "concept")
        yield f"{lower}the {chosen} {_set(result.shattered)} are shattered"
        lines = (f"{labels}  {other} {name}" for labels, name in result.witnesses.items())
        yield from _some(lines, len(result.witnesses)) if whole else ()
        yield upper
    elif isinstance(result, Net):
        members = [f"concept {name}" for name in result.members]
        kind = "cover" if measure == "covering" else "packing"
        yield f"  the best {kind} found has {counted(len(members), 'concept')}"
        yield from _some(members, len(members)) if whole else ()
    elif isinstance(result, Littlestone):
        root = f", which starts at point {result.tree.point}" if isinstance(result.tree, MistakeTree) else ""
        yield f"{lower}a mistake tree of that depth{root}"
        yield from _some(_paths(result.tree, {}), 2**result.lower) if whole else ()
        yield upper
    else:
        hardest = result.hardest
        whom = (
            f"concept {hardest[0]} apart"
            if len(hardest) == 1
            else f"any of {len(hardest):,} concepts from the rest"
        )
        yield f"{lower}by exhaustive search, no smaller set tells {whom}"
        yield upper
        sets = result.teaching_sets or {}
        yield from _some((f"concept {x}: {_lesson(sets[x])}" for x in sets), len(sets)) if whole else ()


def growth_json(rows: Sequence[Growth], points: Callable[..., Sequence[object]] = tuple) -> list[Json]:
    """
    >>> from symlearn.dimensions.api import growth_function
    >>> growth_json(growth_function(["0", "1"], 1))[0]["sauer"]
    2
    """
    return [
        {"size": row.size, **bounds_json(row), "sauer": row.sauer, "points": points(row.points)}
        for row in rows
    ]


def growth_lines(rows: Sequence[Growth], method: str = "by exhaustive search") -> Iterator[str]:
    """
    >>> from symlearn.dimensions.api import growth_function
    >>> list(growth_lines(growth_function(["0", "1"], 1)))[-1].split()
    ['1', '2', '2']
    """
    yield f"Growth function, {method}:"
    cells = [(x.size, x.lower if x.exact else f"{x.lower} to {x.upper}", x.sauer) for x in rows]
    yield from (f"  {line}" for line in table([("points", "labellings", "Sauer"), *cells], ">>>"))
