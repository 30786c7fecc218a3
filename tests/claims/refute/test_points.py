import math
from fractions import Fraction
from itertools import combinations, permutations, product
from pathlib import Path

import pytest
from flint import ctx
from hypothesis import given
from hypothesis import strategies as st

from symlearn.claims.refute import classes, estimates
from symlearn.claims.refute.refuter import Refuter, ask_z3
from symlearn.claims.refute.shrink import simplest
from symlearn.claims.statements import open_claim
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.readers.claim_files import read_claim_files

ROOT = Path(__file__).parents[3]
FALSE = {
    e.name: e.claim for e in read_claim_files([Path(__file__).with_name("false_claims.toml")])[0].entries
}
PRINTED = [
    e for file in read_claim_files([ROOT / "symlearn/papers"]) for e in file.entries if e.expect == "refuted"
]
# One of each kind; tests/benchmarks/test_refutation.py runs them all.
KINDS = """
    cosh-too-strong kearns-saul-too-strong pinsker-moved narrow-bump chernoff-range-too-wide
    tangent-line-strict loglog-is-constant log-below-a-small-power basel-rounded harmonic-very-far
    binomial-mode binomial-mean-deviation hoeffding-two-sided winnow-ceiling six-variables pell
    pole-at-a-fraction pole-at-e pole-inside-a-sum solved-for-an-exponential tuned-rate on-the-sphere
    tie-at-the-threshold dual-at-most-double exact-shape large-dimension threshold-functions
    discs-like-halfplanes
""".split()  # noqa: SIM905


def search(claim, work=7_000_000):
    """Bounded by work and not by time, so that a busy machine finds the same."""
    return Refuter(claim).run(work)


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_fault_is_found(name):
    assert verify(search(FALSE[name]).certificate).statement.endswith(FALSE[name].sentence())


@pytest.mark.parametrize("name", ["pole-at-a-cubic-root", "golden-tie", "cauchy-schwarz-strict"])
def test_z3_finds_points_on_a_variety(name):
    assert verify(ask_z3(FALSE[name], 200_000).certificate).unchecked == ()


def test_a_jump_waits_for_every_variable_of_its_argument():
    assert search(open_claim("ceil(min(x, y)) < y + 1"), work=50_000) is None


def test_z3_finds_a_matrix():
    claim = open_claim("vc(dual(H)) <= vc(H)", ["concepts(H) == 3"], classes=["H"])
    assert len(ask_z3(claim, 200_000).point["H"]) == 3


@pytest.mark.parametrize("entry", PRINTED, ids=lambda entry: entry.name)
def test_each_error_of_the_papers_has_a_counterexample_to_check_by_eye(entry):
    found = search(entry.claim).certificate
    values = found["point" if entry.claim.is_scalar else "model"].values()
    assert len(str(list(values))) < (40 if entry.claim.is_scalar and not entry.claim.classes else 200)


@pytest.mark.parametrize(
    ("show", "hypotheses", "point"),
    [
        ("2^n >= n^2", ["n >= 1"], {"n": 3}),
        ("n < 123456", [], {"n": 123456}),
        ("ln(n) < 100", ["n >= 1"], {"n": 3 * 10**43}),
        ("not 3.14 < x < 3.15", [], {"x": Fraction(22, 7)}),
        ("ceil(log2(n)) <= log2(n) + 0.999", ["n >= 1"], {"n": 2049}),
        ("ln(1 - x) > -100", ["x < 1"], {"x": 1 - Fraction(1, 3 * 10**43)}),
    ],
)
def test_a_counterexample_is_the_simplest(show, hypotheses, point):
    assert search(open_claim(show, hypotheses, integers=["n"] * ("n" in point))).point == point


def test_a_false_instance_is_preferred_to_an_undefined_one():
    assert search(open_claim("1/x < 5")).certificate["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("show", "hypotheses"),
    [
        ("ln(x*y) == ln(x) + ln(y)", ["x > 0", "y > 0"]),
        ("y >= 0", ["sqrt(y) == x"]),
        ("x >= 0", ["sqrt(y) == x"]),
    ],
)
def test_ties_and_spurious_roots_refute_nothing(show, hypotheses):
    refuter = Refuter(open_claim(show, [*hypotheses, "y >= 0"]))
    assert refuter.run(150_000) is None
    assert refuter.admissible


def test_the_counterexample_does_not_depend_on_how_the_work_is_divided():
    claim = FALSE["pinsker-moved"]
    refuter = Refuter(claim)
    while (found := refuter.run(777)) is None:
        assert not refuter.finished
    assert found.certificate == search(claim).certificate


def test_instances_are_counted_once():
    refuter = Refuter(open_claim("n^2 >= n", ["1 <= n <= 7"], integers=["n"]))
    assert refuter.run(80_000) is None
    assert refuter.instances == 7


@given(st.fractions(0, 5, max_denominator=60), st.fractions(Fraction(1, 60), 1, max_denominator=60))
def test_no_fraction_of_an_interval_has_a_smaller_denominator(low, width):
    ends = to_fmpq(low), to_fmpq(low + width)
    found = simplest(to_fmpq(low + width * Fraction(500, 1009)), False, lambda x: ends[0] <= x <= ends[1])
    assert found.q == next(q for q in range(1, 61) if math.ceil(low * q) <= (low + width) * q)


def test_every_class_on_three_points_is_tried_in_some_order_of_its_points():
    def canonical(rows):
        return min(sorted("".join(row[i] for i in order) for row in rows) for order in permutations(range(3)))

    cube = ["".join(bits) for bits in product("01", repeat=3)]
    tried = list(map(canonical, classes.all_classes(3)))
    assert all(canonical(rows) in tried for size in range(1, 9) for rows in combinations(cube, size))


def test_a_class_is_built_for_every_shape_that_counting_allows():
    for points, d in product(range(1, 6), range(6)):
        for size in range(2**d, sum(math.comb(points, k) for k in range(d + 1)) + 1):
            rows = classes.of_shape(size, points, d)
            assert [MEASURES[name].of(rows) for name in ("concepts", "points", "vc", "littlestone")] == [
                size,
                points,
                d,
                d,
            ]


@pytest.mark.parametrize(
    "source",
    [
        "sum(ln(k)/k - 1/100, (k, 1, 1500))",
        "sum(binomial(1400, k)*(-1/9)^(2*k)*(k - 3), (k, 1, 1500))",
        "sum(3^k/factorial(k), (k, 1, 1500))",
        "prod(1 - 7/(2*k), (k, 1, 1500))",
    ],
)
def test_estimates_of_sums_are_close(source):
    def ball(term):
        return to_fmpq(x) if isinstance(x := value(term, {}), Fraction) else x

    with ctx.workprec(128):
        ratio = estimates.fold(parse_term(source), 1, 1500, ball) / ball(parse_term(source))
    assert abs(ratio - 1) < 1e-9
