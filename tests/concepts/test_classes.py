import pickle
from fractions import Fraction
from itertools import product

import pytest
import sympy

import symlearn as sl
from symlearn.concepts.catalogue import resolve
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.parser import parse_formula

GRID = list(product([-2, Fraction(-1, 2), 0, 1, 10**30], repeat=2))
x, y, a, b = sympy.symbols("x y a b")


@pytest.mark.parametrize(
    "formula",
    [
        "a*x - b*y >= a - b",
        "-(x - a)^2 - (-y*b)^3 < -a^2/4",
        "a <= x < b or not (y != a*b and x - (a - y) > 0)",
        "(a*x)^2 - b^0 == -(-y)*a",
    ],
)
def test_a_concept_its_labels_and_its_text_agree_with_the_formula(formula):
    concepts = sl.ConceptClass(formula, vars=["x", "y"])
    for first, second in product([-1, 0, Fraction(-1, 2), 1], repeat=2):
        concept = concepts.concept(a=first, b=second)
        expected = [
            holds(concepts.family.formula, {"a": first, "b": second, "x": p, "y": q}) for p, q in GRID
        ]
        printed = parse_formula(str(concept))
        assert [holds(printed, {"x": p, "y": q}) for p, q in GRID] == expected
        assert list(map(concept, GRID)) == concept.labels(GRID).tolist() == expected


def test_from_sympy():
    wedges = sl.ConceptClass((x >= a) & (y < b * x / 2), vars=[x, y], where=b > 0)
    assert wedges.concept({a: 0, b: 2}).labels([(1, 0), (1, 1), (-1, -5)]).tolist() == [True, False, False]


def test_the_sign_of_a_sympy_symbol_is_a_condition():
    rays = sl.ConceptClass(x >= sympy.Symbol("t", positive=True), vars=[x])
    assert [sl.consistent(rays, [p]).verdict for p in (0, 1)] == ["inconsistent", "consistent"]


def test_the_dual_swaps_points_and_parameters():
    concepts = sl.ConceptClass("(x - a)^2 <= b*y", vars=["x", "y"])
    for p, q in product(GRID[::3], GRID[::4]):
        assert concepts.concept(a=q[0], b=q[1])(p) == concepts.dual().concept(x=p[0], y=p[1])(q)


def test_restriction():
    assert sl.vc_dimension(sl.intervals().restrict(range(4))).value == 2


def test_pickling():
    concept = sl.balls(2).concept(c1=0, c2=1, r=2)
    assert concept((0, 3)) and pickle.loads(pickle.dumps(concept)) == concept


def test_a_column_named_like_a_built_in_parameter_stays_a_variable():
    assert len(resolve("balls", ["r", "c1"]).parameters) == 3


@pytest.mark.parametrize(
    ("make", "word"),
    [
        (lambda: sl.ConceptClass("exp(x) >= a", ["x"]), "polynomial"),
        (lambda: sl.ConceptClass("d*x + e >= 0", ["x"]), "constants"),
        (lambda: sl.ConceptClass("x^65 >= a", ["x"]), "degree"),
        (lambda: sl.ConceptClass("a*x + b", ["x"]), "condition"),
        (lambda: sl.ConceptClass("x >= a", ["x", "x"]), "twice"),
        (lambda: sl.ConceptClass("x >= a", []), "vars"),
        (lambda: sl.ConceptClass("x >= a", ["x"], where="x > 0"), "variable x"),
        (lambda: sl.ConceptClass(x == a, [x]), "Eq"),
        (lambda: sl.ConceptClass(0.1 * x >= a, [x]), "float"),
        (lambda: sl.ConceptClass(x >= a, [sympy.Symbol("x", real=True)]), "two different"),
        (lambda: sl.ConceptClass(x >= sympy.Symbol("n", integer=True), [x]), "reals"),
        (lambda: sl.ConceptClass("x >= a", ["x"], where="a > 0").concept(a=0), "a > 0"),
        (lambda: sl.thresholds().concept(s=0), "exactly"),
        (lambda: sl.halfspaces(0), "dimension"),
        (lambda: sl.polynomials(100, degree=9), "5,000"),
        (lambda: resolve("ball", ["x"]), "'balls'"),
        (lambda: resolve("a*X + b*y >= 1", ["x", "y"]), "the variable is x"),
        (lambda: resolve("a*u >= 1", ["x"]), "none of the variables"),
        (lambda: resolve("balls", ["x"], where="radius > 1"), "c1, r"),
    ],
)
def test_refusals(make, word):
    with pytest.raises(sl.InputError, match=word):
        make()
