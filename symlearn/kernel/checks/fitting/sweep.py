"""A lower bound on the errors of a class whose concepts each look along one line, as stumps and intervals do.

Along its line a concept changes its label only so often, and one pass finds the best such labelling.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from symlearn.kernel.checks.geometry.samples import Examples, weighted_sums
from symlearn.kernel.checks.vc.choices import cases, pinned, selectors
from symlearn.kernel.checks.vc.runs import Changes, changes, coordinate
from symlearn.kernel.language.families import Family
from symlearn.kernel.language.terms import Formula, variables
from symlearn.kernel.numbers.polynomials import Polynomial, whole

MAX_CASES = 2000

_Turns = tuple[int, "_Turns"] | None  # the places at which the label changes, the last first


@dataclass(frozen=True)
class Line:
    """With these values of some parameters, the formula sees the point only through `along`."""

    values: dict[str, Fraction]
    formula: Formula
    along: Polynomial
    allowed: Changes


@dataclass(frozen=True)
class Swept:
    """No concept on the line makes fewer `errors` than the labelling that has these points `inside`."""

    errors: int
    inside: list[int]


def lines_of(family: Family) -> list[Line] | None:
    """Split on the parameters of which few values matter, until each case has one coordinate; else None.

    >>> from symlearn.kernel.language.families import built_in
    >>> len(lines_of(built_in("stumps", ["x", "y"]))), lines_of(built_in("boxes", ["x", "y"]))
    (5, None)
    """
    waiting, found, confined = [family.formula], list[Line](), pinned(family)
    seen: dict[Formula, dict[str, Fraction]] = {family.formula: {}}
    while waiting:
        part = Family(family.vars, formula := waiting.pop())
        if (along := coordinate(part)) is not None and (allowed := changes(part)) is not None:
            found.append(Line(seen[formula], formula, along, allowed))
            continue
        finite = selectors(part) | {x: confined[x] for x in variables(formula) & confined.keys()}
        if not finite or len(seen) > MAX_CASES:
            return None
        for case, value in cases(part, name := min(finite), finite[name]).items():
            if case not in seen:
                seen[case] = seen[formula] | {name: value}
                waiting.append(case)
    return found


def sweeps(family: Family, line: Line, examples: Examples) -> Iterator[Swept]:
    """The best labelling for each label that a concept may have far to the left."""
    along, allowed = line.along, line.allowed
    columns = dict(zip(family.vars, examples.columns, strict=True))
    places = weighted_sums(dict(zip(along, whole(list(along.values())), strict=True)), columns, len(examples))
    order = sorted(range(len(examples)), key=places.__getitem__)
    ties = [list(tie) for _, tie in groupby(order, places.__getitem__)]
    for first in {left for left, _ in allowed}:
        most = max(k for (left, _), k in allowed.items() if left == first)
        yield _best(ties, examples.labels, first, min(most, len(ties)))


def _best(ties: list[list[int]], labels: list[bool], first: bool, most: int) -> Swept:
    """Points that tie get one label. Entry k is the best way so far that has changed the label k times."""
    errors, turns = [0] * (most + 1), list[_Turns]([None])
    for _ in range(most):
        turns.append((0, turns[-1]))
    for place, tie in enumerate(ties):
        unlike = sum(labels[i] != first for i in tie)
        for k in reversed(range(most + 1)):
            if k and errors[k - 1] < errors[k]:
                errors[k], turns[k] = errors[k - 1], (place, turns[k - 1])
            errors[k] += len(tie) - unlike if k % 2 else unlike
    k = errors.index(fewest := min(errors))
    inside, end, turn = list[int](), len(ties), turns[k]
    for label in (first != (j % 2 == 1) for j in reversed(range(k + 1))):
        start, turn = turn or (0, None)
        if label:
            inside += (i for tie in ties[start:end] for i in tie)
        end = start
    return Swept(fewest, inside)
