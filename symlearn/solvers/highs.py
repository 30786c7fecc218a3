"""Linear programs in floats, by HiGHS. Nothing here is trusted."""

import math
import time
from dataclasses import dataclass

import highspy
import numpy as np
from numpy.typing import NDArray

from symlearn.kernel.errors import Undecided
from symlearn.solvers.integers import Floats, Indices

_TOLERANCE = 1e-9
_STEPS_PER_LINE = 20  # pivots for each row and column, after which a program counts as too hard
_Status = highspy.HighsModelStatus


@dataclass(frozen=True)
class Optimum:
    values: Floats  # of the columns
    prices: Floats  # of the rows


class Program:
    """Minimise `costs @ y` subject to `matrix @ y == target` and y >= 0. A solve starts from the last basis.

    HiGHS refuses entries of 10^15 and ignores those below 10^-9, so the caller scales them to about 1.

    >>> program = Program(np.array([1.0]))
    >>> program.add(np.array([[1.0], [0.5]]), costs=np.array([3.0, 1.0]))
    >>> program.solve().values.tolist()
    [0.0, 2.0]
    """

    def __init__(self, target: Floats) -> None:
        self._highs = highs = highspy.Highs()
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("presolve", "off")
        highs.setOptionValue("threads", 1)
        highs.setOptionValue("primal_feasibility_tolerance", _TOLERANCE)
        highs.setOptionValue("dual_feasibility_tolerance", _TOLERANCE)
        none = np.zeros(0, np.int32)
        _check(highs.addRows(len(target), target, target, 0, none, none, np.zeros(0)))
        self._owns_pool = True

    def add(self, columns: Floats, costs: Floats) -> None:
        """Each row of `columns` becomes a column."""
        which, rows = np.nonzero(columns)
        self.add_sparse(np.searchsorted(which, np.arange(len(columns))), rows, columns[which, rows], costs)

    def add_sparse(self, starts: Indices, rows: Indices, entries: Floats, costs: Floats) -> None:
        """Column j has the `entries` from `starts[j]` on, each in one of the `rows`."""
        bounds = np.zeros(len(costs)), np.full(len(costs), np.inf)
        _check(
            self._highs.addCols(len(costs), costs, *bounds, len(rows), _int32(starts), _int32(rows), entries)
        )

    def allow(self, columns: Indices, allowed: NDArray[np.bool_]) -> None:
        """A column that is not allowed stays at 0."""
        upper = np.where(allowed, np.inf, 0.0)
        _check(self._highs.changeColsBounds(len(columns), _int32(columns), np.zeros(len(columns)), upper))

    def charge(self, columns: Indices, costs: Floats) -> None:
        _check(self._highs.changeColsCost(len(columns), _int32(columns), costs))

    def solve(self, deadline: float = math.inf) -> Optimum | None:
        """None if there seems to be no optimum, or floats cannot tell. Past the deadline, raise Undecided."""
        highs, left = self._highs, deadline - time.monotonic()
        if left <= 0:
            raise Undecided("time ran out")
        highs.setOptionValue("time_limit", highs.getRunTime() + left)  # its clock adds up all solves
        steps = 1000 + _STEPS_PER_LINE * (highs.getNumRow() + highs.getNumCol())
        highs.setOptionValue("simplex_iteration_limit", min(steps, 2**31 - 1))
        self._run()
        if (status := highs.getModelStatus()) == _Status.kTimeLimit:
            raise Undecided("time ran out")
        if status != _Status.kOptimal:
            return None
        found = highs.getSolution()
        return Optimum(np.array(found.col_value), np.array(found.row_dual))

    def _run(self) -> None:
        """HiGHS keeps one pool of threads, and fails any run that asks for a pool of another size."""
        highs = self._highs
        failed = highs.run() == highspy.HighsStatus.kError
        if self._owns_pool and failed and highs.getModelStatus() == _Status.kNotset:
            self._owns_pool = False
            highs.setOptionValue("threads", 0)  # whatever the host program chose
            highs.run()
        elif self._owns_pool:
            highspy.Highs.resetGlobalScheduler(False)  # leave the host program free to choose


def _int32(indices: Indices) -> NDArray[np.int32]:
    return np.asarray(indices, np.int32)


def _check(status: highspy.HighsStatus) -> None:
    if status == highspy.HighsStatus.kError:
        raise Undecided("HiGHS refused a linear program")
