"""The dimensions of a class. Past the timeout, in seconds, each returns bounds.

A finite class may be a FiniteClass, its rows, or a networkx graph, which stands for its closed
neighbourhoods. The solvers load only when a formula needs them.
"""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.deadlines import TIMEOUT, check_time, deadline_after, share
from symlearn.concepts.finite import FiniteClass
from symlearn.concepts.points import as_points, rational
from symlearn.dimensions.finite import measures
from symlearn.dimensions.finite.nets import net
from symlearn.dimensions.finite.results import FiniteVC, Growth, Littlestone, Net, Teaching
from symlearn.kernel.checks.shattering import Subject
from symlearn.kernel.errors import InputError, located
from symlearn.kernel.evaluation.metric import rademacher

if TYPE_CHECKING:
    from symlearn.concepts.consistency.answers import Unknown
    from symlearn.dimensions.formulas.results import NotShattered, Shattered
    from symlearn.dimensions.formulas.vc import FormulaVC


def as_finite(concepts: Any) -> FiniteClass:
    """
    >>> as_finite([[0, 1], [1, 1]])
    <FiniteClass of 2 concepts on 2 points>
    """
    if isinstance(concepts, ConceptClass):
        raise InputError("this needs a finite class; restrict the class to points with .restrict(points)")
    if isinstance(concepts, FiniteClass):
        return concepts
    return FiniteClass.from_graph(concepts) if hasattr(concepts, "adjacency") else FiniteClass(concepts)


def _vc(concepts: Any, timeout: float, dual: bool) -> FiniteVC | FormulaVC:
    if not isinstance(concepts, ConceptClass):
        return measures.vc(as_finite(concepts), deadline_after(timeout), dual)
    from symlearn.dimensions.formulas.vc import vc

    return vc(Subject(concepts.family, dual), deadline_after(timeout))


def vc_dimension(concepts: Any, *, timeout: float = TIMEOUT) -> FiniteVC | FormulaVC:
    """The size of the largest set of points that gets every labelling, for a formula or a finite class.

    >>> vc_dimension(ConceptClass("(x - a)^2 + (y - b)^2 <= r^2", vars=["x", "y"])).value
    3
    >>> vc_dimension(["000", "001", "100", "111"]).shattered
    (0, 2)
    """
    return _vc(concepts, timeout, dual=False)


def dual_vc_dimension(concepts: Any, *, timeout: float = TIMEOUT) -> FiniteVC | FormulaVC:
    """The most concepts whose Venn diagram has a point in every cell.

    >>> dual_vc_dimension(["01010101", "00110011", "00001111"]).value
    3
    """
    return _vc(concepts, timeout, dual=True)


def shatters(
    concepts: ConceptClass, points: Any, *, dual: bool = False, timeout: float = TIMEOUT
) -> Shattered | NotShattered | Unknown:
    """A concept for every labelling of the points, or a labelling that has none and the reason.

    With `dual`, each point lists values for `concepts.parameters`.

    >>> shatters(ConceptClass("a <= x <= b", vars=["x"]), [1, 2, 3]).labelling
    '101'
    """
    from symlearn.dimensions.formulas.points import shatters

    if not isinstance(concepts, ConceptClass):
        raise InputError(
            "expected a ConceptClass; a finite class shatters n points if .restrict has 2^n rows"
        )
    subject = Subject(concepts.family, dual)
    return shatters(subject, list(as_points(points, len(subject.family.vars))), deadline_after(timeout))


def littlestone_dimension(concepts: Any, *, timeout: float = TIMEOUT) -> Littlestone:
    """The most mistakes that an adversary can force on the best online learner.

    >>> littlestone_dimension(["000", "001", "011", "111"]).value
    2
    """
    return measures.littlestone(as_finite(concepts), deadline_after(timeout))


def teaching_dimension(concepts: Any, *, timeout: float = TIMEOUT) -> Teaching:
    """The most labelled points that it takes to single out a concept.

    >>> teaching_dimension(["100", "010", "001", "000"]).value
    3
    """
    return measures.teaching(as_finite(concepts), deadline_after(timeout))


def recursive_teaching_dimension(concepts: Any, *, timeout: float = TIMEOUT) -> Teaching:
    """The same if the easiest concept is taught first, and then removed.

    >>> recursive_teaching_dimension(["100", "010", "001", "000"]).value
    1
    """
    return measures.teaching(as_finite(concepts), deadline_after(timeout), recursive=True)


def growth_function(concepts: Any, up_to: int, *, timeout: float = TIMEOUT) -> tuple[Growth, ...]:
    """The most labellings of 1, 2, ... points, up to so many or all, each beside Sauer's bound.

    For a formula the points may lie anywhere, and a row's bounds may differ however long it has.

    >>> [(row.size, row.value, row.sauer) for row in growth_function(["000", "001", "011"], 3)]
    [(1, 2, 2), (2, 3, 3), (3, 3, 4)]
    """
    if not isinstance(up_to, Integral) or up_to < 1:
        raise InputError("the number of points must be a positive integer")
    if isinstance(concepts, ConceptClass):
        from symlearn.dimensions.formulas.growth import growth
        from symlearn.dimensions.formulas.vc import vc

        deadline = deadline_after(timeout)
        return tuple(growth(vc(Subject(concepts.family), share(deadline, 0.4)), int(up_to), deadline))
    finite = as_finite(concepts)
    return tuple(measures.growth(finite, min(int(up_to), len(finite.points)), deadline_after(timeout)))


def rademacher_average(concepts: Any, *, timeout: float = TIMEOUT) -> Fraction:
    """How well the best concept correlates with random signs, on average, with the labels as -1 and 1.

    It is exact, or else Undecided is raised.

    >>> rademacher_average(["000", "001", "011", "111"])
    Fraction(2, 3)
    """
    return rademacher(as_finite(concepts).rows, partial(check_time, deadline_after(timeout)))


def covering_number(concepts: Any, radius: Any, *, timeout: float = TIMEOUT) -> Net:
    """The fewest concepts such that each differs from one of them on at most this share of the points.

    >>> covering_number(["000", "001", "011", "111"], "1/3").value
    2
    """
    return net(as_finite(concepts), "covering", as_radius(radius), deadline_after(timeout))


def packing_number(concepts: Any, radius: Any, *, timeout: float = TIMEOUT) -> Net:
    """The most concepts of which any two differ on more than this share of the points.

    >>> packing_number(["000", "001", "011", "111"], "1/3").value
    2
    """
    return net(as_finite(concepts), "packing", as_radius(radius), deadline_after(timeout))


def as_radius(radius: object) -> Fraction:
    """
    >>> as_radius("0.25")
    Fraction(1, 4)
    """
    with located("the radius"):
        if not 0 <= (found := rational(radius)) <= 1:
            raise InputError("it is a share of the points, and so must be from 0 to 1")
    return found
