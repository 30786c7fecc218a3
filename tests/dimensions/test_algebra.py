from itertools import product

import networkx as nx
import pytest

import symlearn as sl

POINTS = range(5)
RAYS = sl.ConceptClass("x >= t", "x", where="t > 1")
GAPS = sl.ConceptClass("t <= u <= t + 1", "u")


@pytest.mark.parametrize(
    ("operation", "meaning"),
    [
        (sl.union, lambda p, q: p or q),
        (sl.intersection, lambda p, q: p and q),
        (lambda c, d: sl.intersection(c, sl.complement(d)), lambda p, q: p and not q),
        (lambda c, d: sl.compose(["01", "10"], c, d), lambda p, q: p != q),
        (lambda c, d: sl.compose(lambda p, q: p <= q, c, d), lambda p, q: q or not p),
        (lambda c, d: sl.compose([], c, d), lambda p, q: False),
    ],
)
@pytest.mark.usefixtures("z3_in_process")
def test_operations_commute_with_restriction(operation, meaning):
    first, second = RAYS.restrict(POINTS), GAPS.restrict(POINTS)
    pairs = product(first.labels.tolist(), second.labels.tolist())
    expected = sl.FiniteClass([list(map(meaning, c, d)) for c, d in pairs])
    assert operation(first, second) == expected == operation(RAYS, GAPS).restrict(POINTS)


def test_a_parameter_is_not_captured_by_a_variable():
    both = sl.union(sl.ConceptClass("t_2 >= a", "t_2"), GAPS)
    assert both.vars == ("t_2",) and len(both.parameters) == 2


def test_cells_of_space_and_of_points():
    discs = [sl.balls(2).concept(c1=a, c2=b, r=2) for a, b in [(0, 0), (2, 0), (1, 2)]]
    for points, count in [(None, 8), ([(0, 0), (9, 9), (8, 8)], 2)]:
        found = sl.cells(discs, points)
        assert len(found) == count
        assert all("".join("01"[g(x)] for g in discs) == pattern for pattern, x in found.items())


def test_the_one_inclusion_graph_of_all_sets_is_the_cube():
    assert nx.is_isomorphic(sl.one_inclusion_graph(list(product((0, 1), repeat=3))), nx.hypercube_graph(3))


def test_classes_that_do_not_match_are_refused():
    for call, word in [
        (lambda: sl.union(), "at least one"),
        (lambda: sl.union(RAYS, sl.balls(2)), "number of variables"),
        (lambda: sl.union(RAYS, sl.FiniteClass(["0"])), "restrict"),
        (lambda: sl.union(sl.FiniteClass(["00"]), sl.FiniteClass(["0"])), "same points"),
        (lambda: sl.compose(["0"], RAYS, RAYS), "2 0s and 1s"),
        (lambda: sl.compose(min, *[sl.FiniteClass(["00", "01", "10", "11"])] * 12), "limit"),
    ]:
        with pytest.raises(sl.InputError, match=word):
            call()
