"""Both bounds at once, for a class whose concepts each look along one line."""

from contextlib import suppress
from fractions import Fraction

import numpy as np

from symlearn.concepts.concept import Concept
from symlearn.concepts.consistency.answers import Realized, Sample
from symlearn.concepts.consistency.engines import decide
from symlearn.concepts.deadlines import check_time
from symlearn.concepts.fitting.conflicts import Finder
from symlearn.kernel.checks.fitting.sweep import Line, Swept, lines_of, sweeps
from symlearn.kernel.checks.geometry.samples import read_examples
from symlearn.kernel.errors import Undecided
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Num, substitute


def sweep(finder: Finder, deadline: float) -> int:
    """The kernel's lower bound, or 0. If a concept gives the best labelling, the finder is offered it."""
    lower, family = 0, finder.family
    with suppress(Undecided):
        if lines := lines_of(family):
            examples, found = read_examples(finder.sample.json(), family), list[tuple[Line, Swept]]()
            for line in lines:
                check_time(deadline)
                found += ((line, swept) for swept in sweeps(family, line, examples))
            line, best = min(found, key=lambda pair: pair[1].errors)
            lower = best.errors
            _offer(finder, line, best.inside, deadline)
    return lower


def _offer(finder: Finder, line: Line, inside: list[int], deadline: float) -> None:
    family, labels = finder.family, np.zeros(len(finder.sample), bool)
    labels[inside] = True
    where = substitute(family.where, {name: Num(x) for name, x in line.values.items()})
    case, sample = Family(family.vars, line.formula, where), Sample(finder.sample.points, labels)
    if isinstance(answer := decide(case, "auto", sample, (), deadline)[0], Realized):
        unused = dict.fromkeys(family.parameters, Fraction(0))
        finder.offer(Concept(family, {**unused, **line.values, **answer.parameters}))
