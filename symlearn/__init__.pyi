from .claims.api import prove
from .claims.cautions import ClaimWarning
from .claims.least.search import least
from .concepts.catalogue import (
    balls,
    boxes,
    halfspaces,
    intervals,
    polygons,
    polynomials,
    stumps,
    thresholds,
    trees,
)
from .concepts.classes import ConceptClass
from .concepts.consistency.decide import consistent
from .concepts.consistency.degree import least_degree
from .concepts.consistency.oracle import Oracle
from .concepts.finite import FiniteClass
from .concepts.points import exact
from .concepts.splittings.listing import count_splittings, iter_splittings, splittings
from .dimensions.algebra import cells, complement, compose, intersection, one_inclusion_graph, union
from .dimensions.api import (
    dual_vc_dimension,
    growth_function,
    littlestone_dimension,
    recursive_teaching_dimension,
    shatters,
    teaching_dimension,
    vc_dimension,
)
from .kernel.checks.verify import verify
from .kernel.errors import InputError, Rejected, SymlearnError, Undecided
from .reports.pictures.claims import plot_claim
from .reports.pictures.classes import plot_separator, plot_shattering
from .reports.pictures.runs import plot_learned

__version__: str

__all__ = [
    "ClaimWarning",
    "ConceptClass",
    "FiniteClass",
    "InputError",
    "Oracle",
    "Rejected",
    "SymlearnError",
    "Undecided",
    "balls",
    "boxes",
    "cells",
    "complement",
    "compose",
    "consistent",
    "count_splittings",
    "dual_vc_dimension",
    "exact",
    "growth_function",
    "halfspaces",
    "intersection",
    "intervals",
    "iter_splittings",
    "least",
    "least_degree",
    "littlestone_dimension",
    "one_inclusion_graph",
    "plot_claim",
    "plot_learned",
    "plot_separator",
    "plot_shattering",
    "polygons",
    "polynomials",
    "prove",
    "recursive_teaching_dimension",
    "shatters",
    "splittings",
    "stumps",
    "teaching_dimension",
    "thresholds",
    "trees",
    "union",
    "vc_dimension",
    "verify",
]
