"""Each search against its definition."""

from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

import symlearn as sl
from symlearn.dimensions.finite.results import MistakeTree
from symlearn.kernel.checks.finite_dimensions import TITLES
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.evaluation import matrices


def subsets(rows):
    return (s for size in range(len(rows[0]) + 1) for s in combinations(range(len(rows[0])), size))


def teaching_size(row, rows):
    return next(len(s) for s in subsets(rows) if sum(all(r[j] == row[j] for j in s) for r in rows) == 1)


def recursive_teaching(rows):
    sizes = [teaching_size(row, rows) for row in rows]
    rest = [row for row, size in zip(rows, sizes, strict=True) if size > min(sizes)]
    return max(min(sizes), recursive_teaching(rest) if rest else 0)


DEFINITIONS = {
    "vc": matrices.vc,
    "dual_vc": lambda rows: matrices.vc(matrices.dual(rows)),
    "littlestone": matrices.littlestone,
    "teaching": lambda rows: max(teaching_size(row, rows) for row in rows),
    "recursive_teaching": recursive_teaching,
}


def random_classes(count, rows=30, columns=8):
    rng = np.random.default_rng(count)
    for _ in range(count):
        yield sl.FiniteClass(rng.random((rng.integers(1, rows), rng.integers(1, columns))) < rng.random())


@pytest.mark.parametrize("measure", TITLES)
def test_against_the_definition(measure):
    for concepts in random_classes(150):
        found = getattr(sl, f"{measure}_dimension")(concepts)
        assert found.value == DEFINITIONS[measure](concepts.rows), concepts.rows
        assert bool(verify(found.certificate).unchecked) == bool(found.relies_on)


@pytest.mark.parametrize("neighbourhoods", ["closed", "open"])
def test_sparse_graphs_against_the_definition(neighbourhoods):
    for seed in range(12):
        graph = (
            nx.barabasi_albert_graph(120, 1 + seed % 4, seed)
            if seed % 2
            else nx.gnm_random_graph(90, 260, seed)
        )
        concepts = sl.FiniteClass.from_graph(nx.complement(graph) if seed == 4 else graph, neighbourhoods)
        assert sl.vc_dimension(concepts).value == matrices.vc(concepts.rows)


def test_growth_against_the_definition():
    for concepts in random_classes(120):
        rows = concepts.rows
        for row in sl.growth_function(concepts, 99):
            sizes = (len({tuple(r[j] for j in s) for r in rows}) for s in subsets(rows) if len(s) == row.size)
            assert row.value == max(sizes) == len(concepts.restrict(row.points)) <= row.sauer
            assert len(row.points) == row.size


def test_witnesses_use_the_names():
    graph = nx.florentine_families_graph()
    inside = {v: {v, *graph[v]} for v in graph}
    for found in (sl.vc_dimension(graph), sl.dual_vc_dimension(graph)):
        assert len(found.witnesses) == 8
        for labels, name in found.witnesses.items():
            assert labels == "".join("01"[x in inside[name]] for x in found.shattered)

    def depth(tree, path):
        if isinstance(tree, MistakeTree):
            return 1 + min(
                depth(tree.zero, {**path, tree.point: False}), depth(tree.one, {**path, tree.point: True})
            )
        assert all((x in inside[tree]) == label for x, label in path.items())
        return 0

    assert depth(sl.littlestone_dimension(graph).tree, {}) == 3
    for name, lesson in sl.teaching_dimension(graph).teaching_sets.items():
        assert [v for v in graph if all((x in inside[v]) == label for x, label in lesson.items())] == [name]


@pytest.mark.parametrize("timeout", [1e-9, 0.002])
def test_a_timeout_gives_true_bounds_with_a_certificate(timeout):
    concepts = sl.FiniteClass(np.random.default_rng(1).integers(0, 2, (60, 16)))
    for measure in TITLES:
        function = getattr(sl, f"{measure}_dimension")
        found = function(concepts, timeout=timeout)
        assert found.lower <= function(concepts).value <= found.upper
        verify(found.certificate)
    for rough, exact in zip(
        *(sl.growth_function(concepts, 6, timeout=t) for t in (timeout, 600)), strict=True
    ):
        assert len(concepts.restrict(rough.points)) == rough.lower <= exact.value <= rough.upper


def test_bounds_that_differ_have_no_value():
    found = sl.vc_dimension(list(product((0, 1), repeat=5)), timeout=1e-9)
    with pytest.raises(sl.Undecided, match="from 1 to 5"):
        _ = found.value


def test_a_formula_must_be_restricted_first():
    with pytest.raises(sl.InputError, match="restrict"):
        sl.littlestone_dimension(sl.thresholds())
    assert sl.littlestone_dimension(sl.thresholds().restrict(range(7))).value == 3
