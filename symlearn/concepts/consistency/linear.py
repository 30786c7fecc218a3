"""The linear engine: a class with a lifting fits the points if some weights meet one row for each."""

from collections.abc import Sequence

import numpy as np

from symlearn.concepts.consistency.answers import Found, Sample
from symlearn.concepts.consistency.proofs import sum_json
from symlearn.concepts.lifting import condition_rows, lift
from symlearn.kernel.checks.geometry.lifting import Lifting
from symlearn.kernel.language.terms import TRUE
from symlearn.solvers.simplex import Solution, separate


def search(form: Lifting, sample: Sample, start: Sequence[int], deadline: float) -> Found:
    """
    >>> from symlearn.kernel.checks.geometry.lifting import lifting
    >>> from symlearn.kernel.language.families import built_in
    >>> search(lifting(built_in("thresholds", ["x"])), Sample.of([1], [0, 2], 1), (), float("inf")).support
    [0, 2]
    """
    lifted, signs = lift(form, sample.points), np.where(sample.labels, np.int8(1), np.int8(-1))[:, None]
    # Only a radius needs the rows again as they were, and copying many rows is slow.
    rows = np.multiply(lifted.rows, signs, out=None if form.radius else lifted.rows)
    strict = sample.labels == form.strict
    if form.conditions:
        extra, extra_strict = condition_rows(form)
        rows, strict = np.vstack([rows, extra]), np.append(strict, extra_strict)
    found = separate(rows, strict, start=start, deadline=deadline)
    if isinstance(found, Solution):
        return Found(lifted.concept(found.weights), [i for i in found.support if i < len(sample)])
    conflict, conditions = list(found.multipliers), list(range(len(sample), len(rows)))
    points = [i for i in conflict if i < len(sample)]
    if len(conflict) - len(points) < len(conditions):
        # No row of the conflict can go, unless a condition that it does not use takes its place.
        for suspect in list(points):
            rest = [i for i in points if i != suspect]
            kept = rest + conditions
            if not isinstance(separate(rows[kept], strict[kept], deadline=deadline, tidy=False), Solution):
                points = rest
    if form.family.where != TRUE or any(i < len(sample) and i not in points for i in conflict):
        return Found(None, points)  # the multipliers are not those of the kernel's facts
    listed = sorted(points, key=lambda i: not sample.labels[i])
    scales = {i: abs(lifted.scale(i, sample.points[i])) for i in listed}
    return Found(None, points, sum_json([found.multipliers[i] * scale for i, scale in scales.items()]))
