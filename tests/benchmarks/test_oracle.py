"""Exact answers beside HiGHS in floats. With `pytest -s`, this prints the figures of docs/performance.md."""

import time
from itertools import combinations_with_replacement
from pathlib import Path

import highspy
import numpy as np
import pytest

import symlearn as sl
from symlearn.readers.tables.options import Reading
from symlearn.readers.tables.points import read_sample

DATA = Path(__file__).parent.parent / "data"
PEER_SECONDS = 10
LEAST_SECONDS = 0.03  # rounding and checking an answer take some milliseconds, however small the data
BIG = 100  # the "big M" of the mixed programs, against a gap of 1; they miss margins that are thinner
GAP = 1e-4  # by which a box leaves out a point, on coordinates from 0 to 1


def seconds(job, runs=3):
    times = []
    for _ in range(runs):
        started = time.process_time()
        result = job()
        times.append(time.process_time() - started)
    return result, min(times)


def table(name, positive, negative=(), columns=slice(None)):
    """Integer points, and their labels."""
    _, sample = read_sample(DATA / f"{name}.csv", Reading(positive=(positive,), negative=negative))
    scale = np.lcm.reduce(sample.points.denominators)
    return (sample.points.numerators * (scale // sample.points.denominators)[:, None])[
        :, columns
    ], sample.labels


def pixels():
    """Random points of the size of the digits data, labelled by a box."""
    points = np.random.default_rng(0).integers(0, 17, (1000, 64))
    return points, (points[:, :6] > 1).all(axis=1)


class Model:
    """Rows `sum(coefficient * variable) >= bound`. Only solving them is timed."""

    def __init__(self):
        self.highs = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("time_limit", float(PEER_SECONDS))

    def variables(self, count, binary=False, cost=0.0):
        found = np.arange(first := self.highs.getNumCol(), first + count, dtype=np.int32)
        self.highs.addVars(
            count, np.full(count, 0 if binary else -np.inf), np.full(count, 1 if binary else np.inf)
        )
        self.highs.changeColsCost(count, found, np.full(count, cost))
        self.highs.changeColsIntegrality(count, found, np.full(count, binary, np.uint8))
        return found

    def row(self, variables, coefficients, bound):
        self.highs.addRow(bound, np.inf, len(variables), np.int32(variables), np.float64(coefficients))

    def solve(self):
        _, taken = seconds(self.highs.run, runs=1)
        return self.highs.modelStatusToString(self.highs.getModelStatus()), taken


def unit(points):
    return (points - points.min(axis=0)) / np.ptp(points, axis=0)


def lifted(points, degree=1):
    columns = [np.ones(len(points)), *unit(points).T]
    return np.column_stack([np.prod(x, axis=0) for x in combinations_with_replacement(columns, degree)])


def polynomial_model(points, labels, degree):
    model, rows = Model(), lifted(points, degree) * np.where(labels, 1, -1)[:, None]
    weights = model.variables(rows.shape[1])
    for row in rows:
        model.row(weights, row, 1)
    return model


def polygon_model(points, labels, sides):
    model, rows = Model(), lifted(points)
    weights = [model.variables(rows.shape[1]) for _ in range(sides)]
    for row in rows[labels]:
        for own in weights:
            model.row(own, row, 0)
    for row in rows[~labels]:
        model.row(chosen := model.variables(sides, binary=True), np.ones(sides), 1)
        for own, used in zip(weights, chosen, strict=True):
            model.row([*own, used], [*-row, -BIG], 1 - BIG)
    return model


def box_model(points, labels, _):
    model, rows = Model(), np.hstack([unit(points), 1 - unit(points)])
    ends = model.variables(rows.shape[1])
    for row in rows[labels]:
        for end, x in zip(ends, row, strict=True):
            model.row([end], [1], x)
    for row in rows[~labels]:
        model.row(chosen := model.variables(len(row), binary=True), np.ones(len(row)), 1)
        for end, used, x in zip(ends, chosen, row, strict=True):
            model.row([end, used], [-1, -2], GAP - x - 2)
    return model


SETS = {
    "breast cancer": lambda: table("breast_cancer", "benign"),
    "iris": lambda: table("iris", "versicolor"),
    "pixels": pixels,
}
CLASSES = {
    "halfspaces": (sl.halfspaces, polynomial_model, 1),
    "quadrics": (lambda d: sl.polynomials(d, 2), polynomial_model, 2),
    "two halfspaces": (lambda d: sl.polygons(2, d), polygon_model, 2),
    "boxes": (sl.boxes, box_model, None),
}


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("name", SETS)
def test_consistency_against_highs(name, kind):
    if (name, kind) == ("pixels", "two halfspaces"):
        pytest.skip("too hard to be timed")
    (points, labels), (make, model, size) = SETS[name](), CLASSES[kind]
    status, theirs = model(points, labels, size).solve()
    concepts = make(points.shape[1])
    answer, taken = seconds(lambda: sl.consistent(concepts, points[labels], points[~labels]), runs=2)
    print(f"\n{name}, {kind}: {answer.verdict} in {taken:.3f} s; HiGHS {status} in {theirs:.3f} s")
    assert answer.verdict != "unknown" and taken < max(3 * theirs, LEAST_SECONDS)


@pytest.mark.parametrize(
    "data",
    [
        ("iris", "versicolor", ("virginica",), [0, 1]),
        ("breast_cancer", "benign", (), [20, 24]),
        ("breast_cancer", "benign", (), slice(20, 30)),
    ],
    ids=["iris-2", "breast-cancer-2", "breast-cancer-10"],
)
def test_fewest_errors_against_highs(data):
    points, labels = table(*data)
    model, rows = Model(), lifted(points) * np.where(labels, 1, -1)[:, None]
    weights = model.variables(rows.shape[1])
    for row, wrong in zip(rows, model.variables(len(rows), binary=True, cost=1.0), strict=True):
        model.row([*weights, wrong], [*row, 100 * BIG], 1)
    status, theirs = model.solve()
    found, taken = seconds(
        lambda: sl.fit(sl.halfspaces(points.shape[1]), points[labels], points[~labels]), runs=1
    )
    print(f"\n{data[0]}, {points.shape}: {found.value} in {taken:.2f} s; HiGHS {status} in {theirs:.1f} s")
    assert taken < 3 * theirs


def test_the_best_stump():
    points, labels = SETS["breast cancer"]()
    found, taken = seconds(lambda: sl.fit(sl.stumps(30), points[labels], points[~labels]), runs=1)
    wrong = [((column >= t) != labels).sum() for column in points.T for t in column]
    print(f"\nbreast cancer, stumps: {found.value} in {taken:.1f} s")
    assert found.value == min(*wrong, len(labels) - max(wrong))


def test_verifying_costs_no_more_than_solving(measure, tmp_path):
    rng = np.random.default_rng(0)
    points = rng.integers(-100_000, 100_001, (100_000, 10))
    rows = np.column_stack([points / 1000, points @ rng.integers(1, 1000, 10) >= 17])
    np.savetxt(tmp_path / "d.csv", rows, fmt=["%.3f"] * 10 + ["%d"], delimiter=",")
    reply, solving, _ = measure(
        "consistent", tmp_path / "d.csv", "--class", "halfspaces", "--certificate", tmp_path / "c.json"
    )
    verified, verifying, _ = measure("verify", tmp_path / "c.json")
    print(
        f"\n100,000 rows of 10 decimals: solved and written in {solving:.1f} s, verified in {verifying:.1f} s"
    )
    assert reply["verdict"] == "consistent" and verified["results"][0]["valid"] and verifying < solving
