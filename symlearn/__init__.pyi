from .claims import values
from .claims.api import prove
from .claims.cautions import ClaimWarning
from .claims.least.search import Least, least
from .claims.repair.best import Best
from .claims.repair.search import Repair
from .claims.results import IllDefined, Proved, Refuted
from .concepts.bounds import Bounds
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
from .concepts.consistency.answers import Impossible, PossibleLabels, Realized
from .concepts.finite import FiniteClass
from .concepts.fitting.errors import Fit, fit
from .concepts.fitting.margin import Widest, widest
from .concepts.points import exact
from .concepts.queries.consistency import consistent
from .concepts.queries.degree import least_degree
from .concepts.queries.oracle import Oracle
from .concepts.queries.splittings import count_splittings, iter_splittings, splittings
from .dimensions.algebra import cells, complement, compose, intersection, one_inclusion_graph, union
from .dimensions.api import (
    covering_number,
    dual_vc_dimension,
    growth_function,
    littlestone_dimension,
    packing_number,
    rademacher_average,
    recursive_teaching_dimension,
    shatters,
    teaching_dimension,
    vc_dimension,
)
from .dimensions.finite.results import Net
from .dimensions.formulas.results import NotShattered, Shattered
from .kernel.checks.verify import verify
from .kernel.errors import InputError, Rejected, SymlearnError, Undecided
from .kernel.evidence import Verified
from .library import Sizes, best, check, explain, export, repair, samples
from .papers.audit import Audit, audit
from .reports.coq.folders import Exported
from .reports.pictures.claims import plot_claim
from .reports.pictures.classes import plot_separator, plot_shattering
from .reports.pictures.runs import plot_learned
from .runtime.unknown import Unknown

__version__: str

__all__ = [
    "Audit",
    "Best",
    "Bounds",
    "ClaimWarning",
    "ConceptClass",
    "Exported",
    "FiniteClass",
    "Fit",
    "IllDefined",
    "Impossible",
    "InputError",
    "Least",
    "Net",
    "NotShattered",
    "Oracle",
    "PossibleLabels",
    "Proved",
    "Realized",
    "Refuted",
    "Rejected",
    "Repair",
    "Shattered",
    "Sizes",
    "SymlearnError",
    "Undecided",
    "Unknown",
    "Verified",
    "Widest",
    "audit",
    "balls",
    "best",
    "boxes",
    "cells",
    "check",
    "complement",
    "compose",
    "consistent",
    "count_splittings",
    "covering_number",
    "dual_vc_dimension",
    "exact",
    "explain",
    "export",
    "fit",
    "growth_function",
    "halfspaces",
    "intersection",
    "intervals",
    "iter_splittings",
    "least",
    "least_degree",
    "littlestone_dimension",
    "one_inclusion_graph",
    "packing_number",
    "plot_claim",
    "plot_learned",
    "plot_separator",
    "plot_shattering",
    "polygons",
    "polynomials",
    "prove",
    "rademacher_average",
    "recursive_teaching_dimension",
    "repair",
    "samples",
    "shatters",
    "splittings",
    "stumps",
    "teaching_dimension",
    "thresholds",
    "trees",
    "union",
    "values",
    "vc_dimension",
    "verify",
    "widest",
]
