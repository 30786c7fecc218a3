"""Run with `pytest tests/benchmarks/test_dimensions.py -s`. Times are CPU seconds."""

import json
import resource
import time
from itertools import combinations, count

import numpy as np
import pytest

import symlearn as sl

GRAPH = """
import json, sys, time
import networkx as nx
from symlearn import vc_dimension
graph = nx.barabasi_albert_graph(10_000, int(sys.argv[1]), seed=1)
start = time.process_time()
found = vc_dimension(graph)
seconds = time.process_time() - start
chosen = set(found.shattered)
assert len({frozenset(chosen & {v, *graph[v]}) for v in graph}) == 2**found.value
print(json.dumps([found.value, seconds]))
"""


def cpu():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@pytest.mark.parametrize("attachments", [2, 3, 5])
def test_barabasi_albert_graph_of_10000_nodes(metered, attachments):
    (line,), _, megabytes = metered("-c", GRAPH, attachments)
    value, seconds = json.loads(line)
    print(f"\n{attachments} edges per node: VC dimension {value}, {seconds:.2f} s, {megabytes:.0f} MB")
    assert seconds < 1 and megabytes < 500


def by_itertools(rows):
    columns = list(zip(*rows, strict=True))

    def shatters_some(size):
        return any(len(set(zip(*some, strict=True))) == 2**size for some in combinations(columns, size))

    return next(size for size in count() if not shatters_some(size + 1))


@pytest.mark.parametrize(("shape", "seed"), [((130, 24), 0), ((130, 24), 1), ((100, 24), 0)])
def test_random_matrix_against_itertools(shape, seed):
    rows = np.random.default_rng(seed).integers(0, 2, shape).tolist()
    sl.vc_dimension([[0], [1]])
    start = cpu()
    value = sl.vc_dimension(rows).value
    middle = cpu()
    assert value == by_itertools(rows)
    ours, theirs = middle - start, cpu() - middle
    print(f"\n{shape}: VC dimension {value}, {ours:.4f} s against {theirs:.2f} s: {theirs / ours:.0f}x")
    assert theirs / ours > (100 if shape[0] == 130 else 10)


@pytest.mark.parametrize(
    ("name", "concepts", "expected"),
    [
        ("discs", sl.balls(2), 3),
        ("boxes in R^20", sl.boxes(20), 40),
        ("20 intervals", sl.intervals(20), 40),
        ("quadrilaterals", sl.polygons(4), 9),
        ("octagons", sl.polygons(8), 17),
        ("stumps in R^10", sl.stumps(10), 6),
        ("cubes", sl.ConceptClass("a <= x <= a + s and b <= y <= b + s and c <= z <= c + s", "x,y,z"), 5),
    ],
)
def test_formula(name, concepts, expected):
    start = cpu()
    assert sl.vc_dimension(concepts, timeout=300).value == expected
    print(f"\n{name}: {cpu() - start:.1f} s, all processes together")
