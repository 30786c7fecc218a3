import pickle

import networkx as nx
import numpy as np
import pytest

import symlearn as sl
from symlearn.kernel.evaluation import matrices


@pytest.mark.parametrize("shape", [(1, 1), (9, 3), (20, 70), (70, 9)])
def test_every_way_to_build_a_class_agrees(shape):
    table = np.random.default_rng(0).integers(0, 2, shape)
    rows = ["".join(map(str, row)) for row in table]
    sets = [np.flatnonzero(row).tolist() for row in table]
    built = [sl.FiniteClass(x) for x in (table, table.astype(bool), table * 1.0, table.tolist(), rows)]
    for found in [
        *built,
        sl.FiniteClass.from_sets(sets, range(shape[1])),
        pickle.loads(pickle.dumps(built[0])),
    ]:
        assert found == built[0] and hash(found) == hash(built[0])
        assert found.rows == matrices.matrix(rows) and found.merged == len(rows) - len(found)
        assert found.dual().rows == matrices.dual(found.rows)
        assert found.dual().dual().rows == matrices.dual(matrices.dual(found.rows))
        assert sl.FiniteClass(found.labels) == found


def test_names_survive_merging_restriction_and_the_dual():
    found = sl.FiniteClass(["110", "110", "011", "010"], points="pqr", names="abcd")
    assert (found.names, found.merged) == (("a", "c", "d"), 1)
    small = found.restrict("rq")
    assert (small.points, small.names, small.rows) == (("r", "q"), ("a", "c"), ("01", "11"))
    assert (found.dual().points, found.dual().names) == (found.names, found.points)


def test_neighbourhoods():
    star = nx.star_graph(["hub", "a", "b"])
    assert sl.FiniteClass.from_graph(star).rows == ("111", "110", "101")
    assert sl.FiniteClass.from_graph(star, "open").rows == ("011", "100")
    assert sl.FiniteClass.from_graph(nx.DiGraph([(0, 1)]), "open").rows == ("01", "00")


@pytest.mark.parametrize(
    ("rows", "word"),
    [
        ([], "at least one"),
        ([[]], "at least one"),
        ([[0, 1], [1]], "one length"),
        ([[0, 2]], "row 0, column 1"),
        (["0x"], "column 1"),
        ([[0.5]], "0.5"),
        ([[None]], "None"),
        ([0, 1], "rows"),
        ("0101", "rows"),
        ([{0, 1}], "from_sets"),
        (nx.path_graph(2), "from_graph"),
    ],
)
def test_bad_rows_are_refused(rows, word):
    with pytest.raises(sl.InputError, match=word):
        sl.FiniteClass(rows)


def test_bad_names_and_sizes_are_refused():
    for call, word in [
        (lambda: sl.FiniteClass(["01"], points="aa"), "different"),
        (lambda: sl.FiniteClass(["01"]).restrict([7]), "not a point"),
        (lambda: sl.FiniteClass.from_masks([4], "ab"), "below"),
        (lambda: sl.FiniteClass.from_masks([-1], "ab"), "at least 0"),
        (lambda: sl.FiniteClass.from_graph(nx.empty_graph(60_000)), "limit"),
    ]:
        with pytest.raises(sl.InputError, match=word):
            call()
