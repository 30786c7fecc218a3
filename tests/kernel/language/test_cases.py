"""The evaluator, which shares no code with the reduction, is its twin."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

import symlearn as sl
from symlearn.kernel.errors import InputError, Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language import cases
from symlearn.kernel.language.expansion import degree
from symlearn.kernel.language.families import parse_family
from symlearn.kernel.language.parser import parse_formula
from symlearn.kernel.language.terms import Cmp, comparisons

SHAPES = [
    *["({} + {})", "({} - {})", "({}*{})", "({}/{})", "abs({})", "sqrt({})", "max({}, {})"] * 2,
    *["min({}, {}, {})", "sign({})", "({})^2", "({})^(-1)", "({})^(1/2)", "({})^(-3/2)", "({})^0", "(-{})"],
]
JOINS = ["{}", "{}", "not ({})", "{} or {}", "{} and {}", "not ({} and {}) or {}"]
CONDITIONS = [None, "a > 0", "a <= 0", "a != 0", "1 <= a", "a > -2"]


def term(rng, depth):
    if depth == 0 or rng.random() < 0.2:
        return rng.choice(["x", "x", "a", "a", "0", "1", "2", "(-1)"])
    shape = rng.choice(SHAPES)
    return shape.format(*(term(rng, depth - 1) for _ in range(shape.count("{}"))))


def formula(rng):
    join = rng.choice(JOINS)
    count, ops = join.count("{}"), ["<", "<=", "==", "!=", ">=", ">"]
    return join.format(
        *(f"{term(rng, 2 + (count == 1))} {rng.choice(ops)} {term(rng, 1)}" for _ in range(count))
    )


def defined_and_true(written, point):
    try:
        return holds(written, point)
    except Undefined:
        return False


def compare_at_small_points(seed):
    """How many points were compared."""
    rng, compared = Random(seed), 0
    try:
        family = parse_family(formula(rng), ["x"], rng.choice(CONDITIONS))
    except InputError:  # past the limit on degrees
        return 0
    assert all(degree(part.left) >= 0 for part in comparisons(family.formula))
    for x, a in product([-1, 0, Fraction(1, 4), 1, 4], [-1, 0, 1, 2]):
        if holds(family.where, {"a": a}):
            concept = sl.ConceptClass.of(family).concept(dict.fromkeys(family.parameters, a))
            try:
                expected = defined_and_true(family.written, {"x": x, "a": a})
                printed = defined_and_true(parse_formula(str(concept)), {"x": x})
            except Undecided:
                continue
            assert holds(family.formula, {"x": x, "a": a}) == expected == printed, (family, x, a)
            compared += 1
    return compared


def test_random_formulas_keep_their_meaning_and_print_it():
    assert sum(map(compare_at_small_points, range(25))) > 150


@pytest.mark.parametrize(
    ("written", "where"),
    [
        ("(x - a)^2/p^2 + (y - b)^2/q^2 <= 1", "p > 0 and q > 0"),
        ("sqrt((x - a)^2 + (y - b)^2) <= r", "r > 0"),
    ],
)
def test_a_sign_in_the_condition_leaves_one_comparison(written, where):
    assert isinstance(parse_family(written, ["x", "y"], where).formula, Cmp)


def test_a_concept_prints_in_the_form_of_its_class():
    diamond = sl.ConceptClass("abs(x - a) + abs(y - b) <= r", ["x", "y"]).concept(a=1, b=-2, r=3)
    assert str(diamond) == "abs(x - 1) + abs(y + 2) <= 3"
    assert diamond.labels([(1, 1), (2, 1)]).tolist() == [True, False]


def test_an_undefined_point_is_outside_and_so_inside_the_complement():
    hyperbolas = sl.ConceptClass("1/x > a", ["x"])
    assert not hyperbolas.concept(a=0)(0) and sl.complement(hyperbolas).concept(a=0)(0)


@pytest.mark.parametrize(
    "written",
    [
        "exp(abs(x)) > a",
        "x^(1/3) > a",
        "abs(x)^a > 1",
        " + ".join(f"abs(x - a{k})" for k in range(40)) + " < 1",
    ],
)
def test_other_functions_and_too_many_cases_are_refused(written, monkeypatch):
    monkeypatch.setattr(cases, "MAX_SIZE", 20_000)
    with pytest.raises(InputError):
        parse_family(written, ["x"])
