from itertools import product
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from symlearn.learning.composition.grid import Grid
from symlearn.learning.composition.pieces import segments, trapezoids
from symlearn.learning.composition.regions import Inequality, read_region
from symlearn.learning.composition.teachers import STRATEGIES, Counter, Scanner, teacher

XY = ("x", "y")
coefficients = st.integers(-9, 9)
lines = st.builds(
    lambda a, b, c, strict: Inequality.of(XY, {("x",): a, ("y",): b, (): c}, strict),
    coefficients, coefficients, st.integers(-40, 40), st.booleans(),
)  # fmt: skip


@given(st.lists(lines, max_size=4), st.integers(1, 9))
def test_trapezoids_partition_the_grid(parts, side):
    pieces = [[piece[k] for k in range(piece.count)] for piece in trapezoids(parts, Grid(XY, side))]
    assert sorted(x for piece in pieces for x in piece) == list(product(range(side), repeat=2))
    assert all(piece == sorted(piece) and len({h(x) for x in piece}) == 1 for piece in pieces for h in parts)


@given(
    st.lists(st.tuples(st.integers(1, 3), st.integers(-3, 40)), max_size=4), st.integers(-2, 2), st.booleans()
)
def test_segments_partition_the_line(roots, shift, strict):
    h = read_region(
        "*".join(["1", *(f"({a}*x - ({b}))" for a, b in roots)]) + f" {'>' if strict else '>='} {shift}",
        ["x"],
    )
    pieces = [[piece[k] for k in range(piece.count)] for piece in segments([h], Grid(("x",), 30))]
    assert [x for piece in pieces for (x,) in piece] == list(range(30))
    assert all(len(set(map(h, piece))) == 1 for piece in pieces)


@settings(max_examples=25)
@given(lines, lines, lines)
def test_the_engines_agree(f, g, h):
    grid, target = Grid(XY, 8), read_region(f"{f} and {g}", XY)
    wrong = [x for x in grid if h(x) != target(x)]
    for strategy in STRATEGIES:
        solver = teacher(target, grid, strategy, Random(0), "z3")
        for engine in (
            Scanner(target, grid, strategy, Random(0)),
            Counter(target, grid, strategy, Random(0), None),
            solver,
        ):
            found = engine(h)
            assert found in (wrong[: 1 if strategy == "first" else None] or [None])
            if wrong and strategy == "adversarial":
                assert abs(h.values([found])[0]) <= 2 * abs(h.values(wrong)).min()
