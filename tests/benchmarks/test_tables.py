"""Reading a table is linear in time and memory. With `pytest -s`, this prints the figures."""

import random

READ = """
import pathlib, sys
from symlearn.readers.tables.points import read_sample
print(len(read_sample(pathlib.Path(sys.argv[1]))[0].lines))
"""


def test_ten_times_the_rows_cost_about_ten_times_as_much(tmp_path, metered):
    rng, path, costs = random.Random(0), tmp_path / "points.csv", []
    for rows in 10**5, 10**6:
        lines = (f"{k},{rng.random():.6f},{rng.gauss(0, 9):.4f},{rng.randrange(2)}\n" for k in range(rows))
        path.write_text("id,x,y,label\n" + "".join(lines))
        [count], seconds, megabytes = metered("-c", READ, path)
        print(f"\n{rows:,} rows: {seconds:.1f} s of CPU, {megabytes:.0f} MB")
        assert int(count) == rows
        costs.append((seconds, megabytes))
    assert all(large < 15 * small for small, large in zip(*costs, strict=True))
