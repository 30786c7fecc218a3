import highspy
import pytest
from flint import fmpq

from symlearn.solvers.cones import cancelling


def host_solves(threads):
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", threads)
    solver.addVar(0, 1)
    return solver.run() == highspy.HighsStatus.kOk


@pytest.mark.parametrize("size", [fmpq(1), fmpq(10**15), fmpq(10**40), fmpq(1, 10**20)])
def test_entries_of_any_size(size):
    vectors = [{"x": size, "y": fmpq(1)}, {"x": -size}, {"y": fmpq(-2)}, {"z": fmpq(1)}]
    assert cancelling(vectors, [True, False, False, True]) == {0: 1, 1: 1, 2: fmpq(1, 2)}
    assert cancelling(vectors[1:], [True, True, True]) is None


def test_a_host_program_may_use_highs_with_threads_of_its_own():
    try:
        for _ in ("before the host", "after it"):
            assert cancelling([{"x": fmpq(1)}, {"x": fmpq(-1)}], [True, False]) == {0: 1, 1: 1}
            assert host_solves(threads=3)
    finally:
        highspy.Highs.resetGlobalScheduler(True)
