"""Reading is linear. With `pytest -s`, this prints the figures of docs/performance.md."""

import numpy as np
import pytest

READ = """
import sys, time
from pathlib import Path
from symlearn.readers.tables import edges, matrices, points
read = {"sample": points.read_sample, "matrix": matrices.read_matrix, "graph": edges.read_graph}[sys.argv[1]]
started = time.process_time()
read(Path(sys.argv[2]))
print(time.process_time() - started)
"""
FORMATS = {  # the reader, and the form of a row
    "CSV": ("sample", "%d,%.4f,%.4f,%.4f,%d"),
    "libsvm": ("sample", "%d 1:%.4f 2:%.4f 3:%.4f 4:%d"),
    "matrix": ("matrix", "%d,%d,%d,%d,%d"),
    "edges": ("graph", "%d %d"),
}


def table(kind, rows):
    rng = np.random.default_rng(0)
    if kind == "edges":
        return rng.integers(0, rows // 5, (rows, 2))
    cells = rng.integers(0, 2, (rows, 5)).astype(float)
    if kind != "matrix":
        cells[:, 1:4] = rng.normal(0, 100, (rows, 3))
    return cells


@pytest.mark.parametrize("kind", FORMATS)
def test_ten_times_the_rows_cost_about_ten_times_as_much(kind, tmp_path, metered):
    (reader, form), path, costs = FORMATS[kind], tmp_path / "table", []
    for rows in 100, 10**5, 10**6:
        np.savetxt(path, table(kind, rows), fmt=form)
        lines, _, megabytes = metered("-c", READ, reader, path)
        costs.append((float(lines[0]), megabytes))
    small, large = np.array(costs[1:]) - costs[0]
    for rows, (seconds, megabytes) in ("10^5", small), ("10^6", large):
        print(f"\n{kind}, {rows} rows: {seconds:.2f} s, {megabytes:.0f} MB", end="")
    assert large[0] < 18 * small[0] and large[1] < 13 * small[1]
