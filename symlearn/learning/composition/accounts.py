"""Hold a run of Figure 2 to its bounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from symlearn.learning.composition.base import Bisection, Learner
from symlearn.learning.composition.bounds import dimensions, power, sauer
from symlearn.learning.composition.cells import MAX_BITS
from symlearn.learning.composition.cutting_plane import CuttingPlane
from symlearn.learning.composition.figure2 import Learned
from symlearn.learning.composition.grid import Domain
from symlearn.learning.composition.halving import Halving
from symlearn.learning.composition.results import Quantity


@dataclass(frozen=True)
class Shape:
    """The labellings come from a class of dimension `vc`, and a hypothesis is a function of so many
    `voters` from a class of dual dimension `dual_vc`, if that is known."""

    vc: int
    dual_vc: int | None
    voters: int = 1


def shape(learner: Learner) -> Shape:
    """
    >>> from symlearn.learning.composition.grid import Grid
    >>> shape(Bisection.start(Grid(("x",), 9), ((("x",), 1),)))
    Shape(vc=1, dual_vc=1, voters=1)
    """
    match learner:
        case Bisection():
            return Shape(1, 1)
        case CuttingPlane(features=features):
            return Shape(features.size - features.signed, features.size - 1)
        case Halving():
            return Shape(*dimensions(learner.concepts), learner.voters)
    raise TypeError("only the built-in learners have a known shape")


def _most_cells(shapes: Sequence[Shape], counts: Sequence[int], grid: Domain) -> int:
    """Sauer's lemma in the dual: t concepts make at most sauer(t, V) cells, and those of classes multiply."""
    pairs = zip(shapes, counts, strict=True)
    each = (
        grid.size if s.dual_vc is None else sauer(min(t * s.voters, grid.size), s.dual_vc) for s, t in pairs
    )
    return min(grid.size, prod(each)) if shapes else grid.size


def account(
    learned: Learned,
    shapes: Sequence[Shape],
    grid: Domain,
    m: int | None,
    q: int,
    variant: str,
    routine: str,
    trusted: bool,
) -> dict[str, Quantity]:
    """`shapes` is empty if the hypothesis class is unknown, and m is None if the target's size is.

    m is `trusted` if it is known to be no less than that size.
    """
    replayed = routine == "replay"
    points, t, queries = len(learned.points), len(learned.arrangement.concepts), len(learned.steps) + 1
    countable = grid.scannable and t * grid.size <= MAX_BITS
    cells = len(learned.arrangement.split(grid.points)[0]) if countable else None
    promised = m * (q - 1) if replayed and m is not None else None
    restarts = learned.restarts if promised is None else promised
    p = _most_cells(shapes, [sauer(2 * restarts, s.vc) for s in shapes], grid)
    named = "restarts" if promised is None else "m(q - 1)"
    if replayed and variant != "printed":
        total = Quantity(queries, p + restarts + 1, f"most cells + {named} + 1")
    else:
        total = Quantity(queries, (p + 1) * (restarts + 1), f"(most cells + 1)({named} + 1)")
    found = {
        "restarts": Quantity(learned.restarts, promised, "m(q - 1)"),
        "points": Quantity(points, 2 * restarts, f"2 {named}"),
        "hypotheses": Quantity(t, sum(sauer(points, s.vc) for s in shapes) or None, "sauer(|Q|, D)"),
        "cells": Quantity(
            cells, _most_cells(shapes, learned.counts[: len(shapes)], grid), "sauer(t, V), or |X|"
        ),
        "queries": total,
    }
    if m and (variant == "printed" or not replayed):
        caveat = "" if trusted else "the target may need more concepts than the size that was given"
        if routine not in ("replay", "sorted", "pac"):
            caveat = "the paper builds the consistency routine from the learner"
        found["points_as_printed"] = Quantity(points, 2 * q * m, "2qm, Claim 5", caveat=caveat)
        if len(shapes) == 1 and shapes[0].voters == 1 and shapes[0].dual_vc is not None:
            printed = power(2 * m * q, shapes[0].vc * shapes[0].dual_vc)
            caveat = caveat or ("" if variant == "printed" else "this variant is not the paper's Figure 2")
            found["queries_as_printed"] = Quantity(queries, printed, "(2mq)^(DV), Theorem 2", caveat=caveat)
    return found
