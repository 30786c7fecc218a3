"""With `pytest -s`, this prints the figures of docs/performance.md."""

import time
from pathlib import Path

import numpy as np
import pytest
import z3

import symlearn as sl
from symlearn.readers.tables.options import Reading
from symlearn.readers.tables.points import read_sample

Z3_SECONDS = 20


def seconds(job, runs=3):
    """The result and the least CPU time."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        result = job()
        times.append(time.process_time() - started)
    return result, min(times)


def separable(count, dimension):
    rng = np.random.default_rng(0)
    points = rng.integers(-1000, 1001, (count, dimension))
    return points, points @ rng.integers(1, 1000, dimension) >= 17


def ours(points, labels):
    concepts, positive, negative = sl.halfspaces(points.shape[1]), points[labels], points[~labels]
    return seconds(lambda: sl.consistent(concepts, positive, negative))


class Peer:
    """What one would write with Z3 alone. Only `check` is timed."""

    def __init__(self, dimension):
        self.weights, self.solver = z3.RealVector("w", dimension + 1), z3.SimpleSolver()
        self.solver.set(timeout=1000 * Z3_SECONDS)

    def add(self, point, label):
        value = z3.Sum([c * w for c, w in zip([1, *point], self.weights, strict=True)])
        self.solver.add(value >= 1 if label else value <= -1)

    def check(self):
        return seconds(self.solver.check, runs=1)


@pytest.mark.parametrize(("count", "dimension"), [(20_000, 2), (1000, 5), (1000, 10)])
def test_against_z3(count, dimension):
    points, labels = separable(count, dimension)
    peer = Peer(dimension)
    for point, label in zip(points.tolist(), labels, strict=True):
        peer.add(point, label)
    (status, theirs), (answer, taken) = peer.check(), ours(points, labels)
    print(
        f"\n{count:,} in R^{dimension}: {taken:.4f} s; Z3 {status} in {theirs:.1f} s; {theirs / taken:,.0f}x"
    )
    assert answer.verdict == "consistent" and theirs > 100 * taken


@pytest.mark.parametrize("flips", [0, 100])
def test_time_grows_in_step_with_the_points(flips):
    times = []
    for count in (100_000, 1_000_000):
        points, labels = separable(count, 10)
        labels[:flips] ^= True
        answer, taken = ours(points, labels)
        print(f"\n{count:,} in R^10, {answer.verdict}: {taken:.3f} s")
        assert answer.verdict == ("inconsistent" if flips else "consistent")
        times.append(taken)
    assert times[0] < 0.5 and times[1] < 13 * times[0]


def test_breast_cancer():
    def job():
        _, sample = read_sample(
            Path(__file__).parent.parent / "data/breast_cancer.csv", Reading(positive=("malignant",))
        )
        return sl.consistent(
            sl.halfspaces(30), *(sample.points.take(sample.labels == x) for x in (True, False))
        )

    answer, taken = seconds(job)
    digits = len(str(max(map(abs, answer.parameters.values()))))
    print(f"\nbreast cancer, read and decided: {taken:.3f} s, coefficients of up to {digits} digits")
    assert answer.verdict == "consistent" and taken < 2


def test_the_oracle_against_incremental_z3_and_against_starting_afresh():
    points, labels = separable(1000, 5)
    concepts, stream = sl.halfspaces(5), list(zip(points.tolist(), labels, strict=True))

    def warm():
        oracle = sl.Oracle(concepts)
        for point, label in stream:
            oracle.add(**{"positive" if label else "negative": [point]})
            assert oracle.check().verdict == "consistent"

    def cold():
        for n in range(1, len(stream) + 1):
            sl.consistent(concepts, points[:n][labels[:n]], points[:n][~labels[:n]])

    peer, theirs = Peer(5), 0
    for point, label in stream:
        if theirs < Z3_SECONDS:
            peer.add(point, label)
            theirs += peer.check()[1]
    taken, afresh = seconds(warm)[1], seconds(cold, runs=1)[1]
    print(f"\n1,000 adds and checks: {taken:.2f} s; afresh {afresh:.2f} s")
    print(f"incremental Z3: {theirs:.1f} s for the first {len(peer.solver.assertions())}")
    assert taken < min(afresh, theirs)
