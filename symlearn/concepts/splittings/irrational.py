"""The splittings of algebraic points by a linear class.

Each true region survives in a fine enough rounding, which also has thin false ones. A labelling is kept if
some weights give it with more room than the rounding takes, and the kernel's count says when none is missing.
"""

from fractions import Fraction

import numpy as np
from flint import ctx

from symlearn.concepts.deadlines import check_time
from symlearn.concepts.lifting import Lifted, condition_rows
from symlearn.concepts.splittings.witnessed import Witnessed
from symlearn.kernel.checks.geometry.algebraic_splittings import FieldPoints
from symlearn.kernel.checks.geometry.lifting import Lifting
from symlearn.kernel.checks.geometry.samples import Parameters
from symlearn.kernel.errors import Undecided
from symlearn.solvers.arrangements.pieces import pieces
from symlearn.solvers.integers import Integers, compact
from symlearn.solvers.simplex import Solution, separate

_ROUNDINGS = (20, 60, 240, 1000)  # bits after the point


def count(form: Lifting, points: FieldPoints, deadline: float) -> int:
    total = Fraction(0)
    for part in points.summands(form):
        check_time(deadline)
        total += part
    return int(total)


def splittings(form: Lifting, points: FieldPoints, deadline: float) -> Witnessed:
    wanted, found = count(form, points, deadline), dict[str, Parameters]()
    (conditions, strict), width = condition_rows(form), len(form.features)
    for bits in _ROUNDINGS:
        rows = _rounded(form, points, bits)
        # Each entry is off by at most 1, which is less than these rows around each point allow for.
        steps = (width + 1) * np.vstack([np.eye(width, dtype=int), -np.eye(width, dtype=int)])
        around = Lifted(form, (rows[:, None] + steps).reshape(-1, width))
        piece = next(pieces(rows, conditions, strict, deadline))
        for negative in (
            (row for x in piece.chambers() for row in x.negative()[:, piece.conditions :]) if piece else ()
        ):
            if "".join("10"[x] for x in negative.tolist()) not in found:
                signs = np.repeat(np.where(negative, -1, 1), len(steps))[:, None]
                system = np.vstack([around.rows * signs, conditions])
                if isinstance(
                    answer := separate(system, np.ones(len(system), bool), deadline=deadline), Solution
                ):
                    values = around.concept(answer.weights).parameters
                    found[points.labels(form.family, values)] = values
        if len(found) == wanted:
            labels = np.array([[x == "1" for x in row] for row in found], dtype=bool)
            return Witnessed(form.family, list(found.values()), labels, form.family)
    raise Undecided("a region is too thin to find")


def _rounded(form: Lifting, points: FieldPoints, bits: int) -> Integers:
    """The features of each point times 2^bits, to within 1 if the coefficients are not huge."""
    with ctx.workprec(precision := 4 * bits + 256):
        columns = [
            [
                int((points.enclosure(x, precision) * 2**bits).mid().floor().unique_fmpz() or 0)
                for x in points.values(feature)
            ]
            for feature in form.features
        ]
    return compact(np.array(columns, dtype=object).T)
