"""`pytest tests/benchmarks/test_splittings.py -s` prints the figures of docs/performance.md, in CPU time.

SageMath takes part if passagemath-polyhedra, passagemath-flint and passagemath-graphs are installed.
"""

import itertools
import math
import random
import time

import pytest
import z3

import symlearn as sl
from symlearn.concepts.splittings.jobs import Job
from symlearn.kernel.checks.verify import verify


def grid(side, dimension):
    return list(itertools.product(range(side), repeat=dimension))


def scattered(count, dimension, size):
    rng = random.Random(0)
    return [[rng.randint(-size, size) for _ in range(dimension)] for _ in range(count)]


WORKLOADS = {
    "8 x 8 grid": (grid(8, 2), 1),
    "50 points in the plane": (scattered(50, 2, 1000), 1),
    "30 points in space": (scattered(30, 3, 100), 1),
    "conics on the 4 x 4 grid": (grid(4, 2), 2),
    "50 points with 30 digits": (scattered(50, 2, 10**30), 1),
}


def timed(function, repeats=1):
    best = math.inf
    for _ in range(repeats):
        started = time.process_time()
        result = function()
        best = min(best, time.process_time() - started)
    return result, best


def by_z3(rows):
    """Figure 1 on one incremental solver. A witness is reused, and the first label is fixed by symmetry."""
    solver, unknowns = z3.SimpleSolver(), z3.Reals([f"w{i}" for i in range(len(rows[0]))])
    sums = [z3.Sum([a * w for a, w in zip(row, unknowns, strict=True) if a]) for row in rows]
    sides = [{1: total >= 1, -1: total <= -1} for total in sums]

    def leaves(k, signs):
        if k == len(rows):
            return 1
        found = 0
        for sign in (1, -1)[: k + 1]:
            solver.push()
            solver.add(sides[k][sign])
            if signs[k] * sign > 0:
                found += leaves(k + 1, signs)
            elif solver.check() == z3.sat:
                model = solver.model()
                point = [model.eval(w, model_completion=True).as_fraction() for w in unknowns]
                scale = math.lcm(*(x.denominator for x in point))
                point = [int(x * scale) for x in point]
                found += leaves(k + 1, [sum(map(int.__mul__, row, point)) for row in rows])
            solver.pop()
        return found

    return 2 * leaves(0, [0])


def by_sage(rows):
    from sage.geometry.hyperplane_arrangement.arrangement import HyperplaneArrangements
    from sage.rings.rational_field import QQ

    # The slice on which the first row is 1 has half the chambers, in one dimension less.
    first, *rest = rows
    space = HyperplaneArrangements(QQ, tuple(f"w{i}" for i in range(len(first) - 1)))
    return 2 * len(
        space([[1, *(a - b for a, b in zip(row[1:], first[1:], strict=True))] for row in rest]).regions()
    )


@pytest.mark.parametrize("name", WORKLOADS)
@pytest.mark.parametrize("peer", [by_z3, by_sage])
def test_against_a_peer(peer, name):
    if peer is by_sage:
        pytest.importorskip("sage.all__sagemath_polyhedra")
        by_sage([[1, 0], [1, 1]])  # loads it
    points, degree = WORKLOADS[name]
    concepts = sl.polynomials(len(points[0]), degree=degree)
    rows = [list(map(math.prod, itertools.combinations_with_replacement([1, *p], degree))) for p in points]

    def witnesses():
        batches = Job.of(concepts.family, points, "linear", 600, None).batches()
        return sum(len(part.weights) for batch in batches for part in batch.parts())

    expected, theirs = timed(lambda: peer(rows))
    count, labels = timed(lambda: len(sl.splittings(concepts, points).labels), 5)
    witnessed, both = timed(witnesses, 5)
    print(
        f"\n{name}: {count:,} splittings, {peer.__name__} {theirs:.1f} s; "
        f"labels {labels * 1000:.1f} ms ({theirs / labels:,.0f}x); "
        f"with every witness {both * 1000:.1f} ms ({theirs / both:,.0f}x)"
    )
    assert count == witnessed == expected
    assert theirs / labels > 150 and theirs / both > 50


@pytest.mark.parametrize(("dimension", "expected", "most"), [(6, 15_028_134, 3), (7, 8_378_070_864, 60)])
def test_counting_threshold_functions(dimension, expected, most):
    count, seconds = timed(lambda: sl.count_splittings(sl.halfspaces(dimension), grid(2, dimension)))
    print(f"\nthe {dimension}-cube: {count:,} in {seconds:.1f} s")
    assert count == expected and seconds < most  # OEIS A000609


def test_certifying_the_5_cube():
    certificate, made = timed(lambda: sl.splittings(sl.halfspaces(5), grid(2, 5)).certificate())
    verified, checked = timed(lambda: verify(certificate))
    print(f"\nthe 5-cube: certified in {made:.1f} s, verified in {checked:.1f} s")
    assert "94,572" in verified.statement and not verified.unchecked


def test_streaming_a_million(metered, tmp_path):
    table = tmp_path / "points.csv"
    table.write_text("x,y,z\n" + "".join("{},{},{}\n".format(*p) for p in scattered(146, 3, 1000)))
    lines, seconds, megabytes = metered(
        "-m", "symlearn", "splits", table, "--class", "halfspaces", "--jobs", 1
    )
    listed = sum(line[:146].isdigit() for line in lines)
    print(f"\n{listed:,} splittings printed in {seconds:.1f} s and {megabytes:.0f} MB")
    assert listed > 10**6 and megabytes < 500
