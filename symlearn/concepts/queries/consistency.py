"""Does a class have a concept that fits labelled points?"""

from typing import Any

from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.consistency.answers import Answer, Sample
from symlearn.concepts.consistency.engines import decide
from symlearn.concepts.deadlines import TIMEOUT, deadline_after
from symlearn.kernel.language.terms import TRUE
from symlearn.solvers.smtlib import to_smt2


def consistent(
    concepts: ConceptClass,
    positive: Any = (),
    negative: Any = (),
    *,
    engine: str = "auto",
    timeout: float = TIMEOUT,
) -> Answer:
    """Find a concept that contains the positive points and no negative one, or a few points that none fits.

    >>> from symlearn.concepts.catalogue import halfspaces
    >>> consistent(halfspaces(2), positive=[(0, 0), (2, 1)], negative=[(3, 3)]).concept((1, 1))
    True
    >>> consistent(halfspaces(1), positive=[0, 3, 9], negative=[1, 20]).verdict
    'inconsistent'
    """
    family, deadline = family_of(concepts), deadline_after(timeout)
    return decide(family, engine, Sample.of(positive, negative, concepts.dimension), (), deadline)[0]


def query(concepts: ConceptClass, sample: Sample) -> str:
    """The whole question as an SMT-LIB script.

    >>> query(ConceptClass("x >= t", vars=["x"]), Sample.of([3], [], 1)).splitlines()[-2]
    '(assert (>= 3.0 t))'
    """
    where = [] if concepts.family.where == TRUE else [concepts.family.where]
    constraints = map(concepts.constraint, sample.points, sample.labels.tolist())
    return to_smt2([*where, *constraints], comment=f"sat if the points are consistent with {concepts!r}")
