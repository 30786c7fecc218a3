"""The fewest errors that any concept of a class makes on labelled points."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from symlearn.concepts.bounds import Bounds
from symlearn.concepts.classes import ConceptClass, family_of
from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Sample
from symlearn.concepts.consistency.engines import choose
from symlearn.concepts.deadlines import TIMEOUT, deadline_after, share
from symlearn.concepts.finite import members
from symlearn.concepts.fitting.branching import Tree
from symlearn.concepts.fitting.conflicts import ByCases, ByQueries, Conflict, Finder
from symlearn.concepts.fitting.linear import ByProgram
from symlearn.concepts.fitting.sweeping import sweep
from symlearn.kernel.checks.fitting.fewest_errors import CHECKERS
from symlearn.kernel.checks.reals import real_json
from symlearn.kernel.errors import Undecided
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.language.families import Family, family_json

_FINDERS: dict[str, type[Finder]] = {"linear": ByProgram, "cases": ByCases, "z3": ByQueries}
_SEARCHING = 0.75  # of the time; the rest is for the kernel's check
_SWEEPING = 0.6  # of the search's time, at most. The kernel's check repeats the sweep
_GUESSING = 0.4  # of the search's time, at most


@dataclass(frozen=True)
class Fit(Bounds):
    """No concept makes fewer than `lower` errors, and `concept` makes `upper`. The kernel has checked both.

    `positive` and `negative` are the positions, in each argument, of the points that it gets wrong.
    """

    concept: Concept
    positive: tuple[int, ...]
    negative: tuple[int, ...]
    engine: str
    certificate: Json = field(repr=False, compare=False)

    def _subject(self) -> str:
        return "fewest errors"


def fit(
    concepts: ConceptClass,
    positive: Any = (),
    negative: Any = (),
    *,
    engine: str = "auto",
    timeout: float = TIMEOUT,
) -> Fit:
    """A concept that gets the fewest points wrong. If time runs out, the bounds differ.

    >>> found = fit(ConceptClass("x >= t", vars=["x"]), positive=[1, 5, 6, 7], negative=[2, 3])
    >>> found.value, found.positive, found.negative
    (1, (0,), ())
    """
    family, deadline = family_of(concepts), deadline_after(timeout)
    return fewest_errors(family, Sample.of(positive, negative, len(family.vars)), engine, deadline)


def fewest_errors(family: Family, sample: Sample, engine: str, deadline: float) -> Fit:
    """Raises Undecided only if there is no time to find any concept."""
    used, deadline = choose(family, engine), share(deadline, _SEARCHING)
    order = np.argsort(~sample.labels, kind="stable")  # as a certificate numbers the points
    finder = _FINDERS[used](family, sample := sample.take(order), used)
    finder.begin(deadline)
    tree, swept = Tree(finder), sweep(finder, share(deadline, _SWEEPING))
    if swept < finder.errors:
        with suppress(Undecided):
            finder.improve(share(deadline, _GUESSING))
    if swept < finder.errors:
        with suppress(Undecided):
            tree.begin(deadline)
            tree.grow(deadline)
    return _result(finder, tree, swept)


def _result(finder: Finder, tree: Tree, swept: int) -> Fit:
    if (concept := finder.concept) is None:
        raise Undecided("no concept was found")
    lower, numbers = max(tree.lower, swept), dict[Conflict, int]()
    nodes = (
        "sweep"
        if swept > tree.lower
        else [
            x if isinstance(x, int) else [numbers.setdefault(c, len(numbers)) for c in x]
            for x in tree.nodes(lower)
        ]
    )
    evidence = certificate(
        "fewest-errors",
        **{"class": family_json(finder.family)},
        **finder.sample.json(),
        parameters={name: real_json(x) for name, x in concept.parameters.items()},
        lower=lower,
        upper=finder.errors,
        conflicts=[
            {"positive": x.positive, "negative": x.negative, "refutation": x.refutation} for x in numbers
        ],
        tree=nodes,
    )
    relies_on = ("z3",) if CHECKERS["fewest-errors"](evidence).unchecked else ()
    wrong, inside = sorted(members(finder.wrong)), finder.positive.bit_count()
    positive, negative = (
        tuple(i for i in wrong if i < inside),
        tuple(i - inside for i in wrong if i >= inside),
    )
    return Fit(
        lower,
        finder.errors,
        "a concept makes so many",
        relies_on,
        concept,
        positive,
        negative,
        finder.engine,
        evidence,
    )
