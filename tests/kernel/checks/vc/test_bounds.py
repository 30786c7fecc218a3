"""The rules for upper bounds, against the labellings that random members give random points."""

from fractions import Fraction
from itertools import combinations, product
from math import comb
from random import Random

import pytest

import symlearn as sl
from symlearn.kernel.checks.fitting.sweep import lines_of, sweeps
from symlearn.kernel.checks.geometry.samples import Examples
from symlearn.kernel.checks.geometry.splittings import labeller
from symlearn.kernel.checks.vc.counting import growth
from symlearn.kernel.checks.vc.parts import unions_are_all
from symlearn.kernel.checks.vc_bounds import RULES, derived
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Rejected
from symlearn.kernel.evaluation.evaluate import holds
from symlearn.kernel.language.families import built_in, parse_family

SIDES = [
    *[
        "x - {}",
        "{} - x",
        "y - {}",
        "{} - y",
        "x + y - {} + {}",
        "{} - x - y",
        "x^2 + {}*x + {}",
        "{}*x + {}",
    ],
    *["{}*x + {}*y + {}", "y - {}*x - {}", "{} - 1", "{}*(x - {})", "x^2 + y^2 - {}", "{}*x*y - 1"],
    *["abs(x) - {}", "{}*max(x, y) + {}", "{}/x - y", "sqrt(y) - {}", "sign(x - {})"],
    *["{}*max(0, x + {}*y) + {}", "min(x, 2*x - {}) - max({}, {}*x)"],
]
JOINS = [
    "{}",
    "{} and {}",
    "{} or {}",
    "{} and {} and {} and {}",
    "{} or {} or {}",
    "{} and {} or not ({} or {})",
]
CONDITIONS = [None, None, None, "a > 0", "a^2 == 1", "(a == 0 or a == 2) and b^2 == b"]


def random_family(rng):
    def comparison():
        side = rng.choice(sides)
        return f"{side.format(*rng.choices('aabbcdf', k=side.count('{}')))} {rng.choice(ops)} 0"

    sides, ops = (
        rng.choice([SIDES, SIDES[:6], rng.sample(SIDES, 2)]),
        rng.choice([[">="], [">", ">=", "=="], ["=="], ["<", ">="]]),
    )
    join = rng.choice(JOINS)
    return parse_family(
        join.format(*(comparison() for _ in range(join.count("{}")))), "xy", rng.choice(CONDITIONS)
    )


def compare_with_members(seed, members=150):
    """The rules that were sharp."""
    rng = Random(seed)
    family, points = random_family(rng), rng.sample(list(product(range(-3, 4), repeat=2)), 7)
    label, rows = labeller(family.formula, family, points), set()
    for _ in range(members):
        values = {name: Fraction(rng.randint(-7, 7), 2) for name in family.parameters}
        values |= {name: Fraction(rng.randint(-1, 2)) for name in values if rng.random() < 0.4}
        if holds(family.where, values):
            rows.add(label(values))
    if not rows:
        return set()
    bound = growth(family)
    for size in (1, 2, 3, 4, 7):
        for places in combinations(range(7), size):
            ones = [part.count("1") for part in {tuple(row[i] for i in places) for row in rows}]
            assert len(ones) <= bound(size).total, family
            assert sum(0 < k < size for k in ones) <= bound(size).varied, family
            assert size < 2 or ones.count(size // 2) <= bound(size).balanced, family
    examples = Examples(
        [list(column) for column in zip(*points, strict=True)], [x == "1" for x in rng.choice(sorted(rows))]
    )
    if lines := lines_of(family):
        assert min(x.errors for line in lines for x in sweeps(family, line, examples)) == 0, family
    value, bounds = sl.vc_dimension(sorted(rows)).value, derived(family)
    assert all(value <= bound.value for bound in bounds.values()), family
    return {rule for rule, bound in bounds.items() if bound.value == value}


def test_no_bound_is_below_what_members_give():
    assert set().union(*map(compare_with_members, range(40))) >= {"runs", "features", "counting"}


@pytest.mark.parametrize(
    ("rule", "formula", "where", "value"),
    [
        ("runs", "a <= x <= b or x >= c", None, 3),
        ("runs", "x <= a or b <= x <= c or x >= d", None, 4),
        ("runs", "x^2 + a*x + b <= 0", None, 2),
        ("runs", "c*x^2 + a*x + b <= 0", None, 3),
        ("runs", "s*(x + y) >= t or x + y == u", None, 4),
        ("runs", "x >= a or y >= b", None, None),
        ("widths", "a <= x <= a + s and b <= y <= b + 2*s", None, 3),
        ("widths", "a <= x <= a + s and b <= y <= b + 1 - s", None, 4),
        ("widths", "a <= x <= a + s and b <= y <= b + t", None, 4),
        ("widths", "a <= x <= a + 1 and b <= y <= b + t", None, 3),
        ("widths", "a <= x <= a + s and b <= y <= b + s and c <= z <= c + s", None, 5),
        ("widths", "a <= x <= a + s and b <= y <= b + s and x <= c", None, None),
        ("convex", "a*x + b*y > c or d*x + f*y > g", None, 5),
        ("convex", "a*x + b*y > c and d*x + f*z > g", None, None),
        ("convex", "a*x + b*y > c and (x > d or y > f)", None, None),
        ("lines", "y == a*x + b or y == c*x + d", None, 5),
        ("lines", "f*y == a*x + b or y == c*x + d", None, 7),
        ("lines", "y == a*x + b", None, None),
        ("lines", "y == a*x + b or y == c*x + d or y > f", None, None),
        ("lines", "y == a*x + b or y == c*x^2 + d", None, None),
        ("roots", "x == a or x^2 == b", None, 3),
        ("roots", "x == a or c*x == b", None, None),
        ("roots", "x == a or y == b", None, None),
        ("runs", "x < t and a > 0 or x >= t and b > 0", None, 2),
        ("runs", "x < t and a > 0 or x == t and b > 0 or x > t and c > 0", None, 3),
        ("runs", "x < t and a > 0 or s <= x <= u and b > 0 or x >= t and c > 0", None, 4),
        ("monotone", "max(0, x - a) >= t", None, 1),
        ("monotone", "v*max(0, x - a) >= t", None, 2),
        ("monotone", "sign(x - a)/v >= t", None, 2),
        ("monotone", "max(a*x + b*y, (a*x + b*y)/10 + c) < min(1, -a*x - b*y)", None, 3),
        ("monotone", "max(x - a, a - x) >= t", None, None),
        ("monotone", "max(0, x - a) >= max(0, x - b) + t", None, None),
        ("monotone", "u*max(0, x - a) + v*max(0, x - b) >= t", None, None),
        ("monotone", "max(0, x - a)*max(0, x - b) >= t", None, None),
        ("monotone", "max(x + y, x + 2*y) >= t", None, None),
        ("monotone", "max(0, x - a)^2 >= t", None, None),
        ("monotone", "1/max(b, x - a) >= t", None, None),
        ("monotone", "sqrt(x - a) <= t", None, None),
        ("monotone", "sign(x - a) == t", None, None),
        ("features", "abs(x) + abs(y) <= r", None, 1),
        ("features", "(a*x + b*y)/sqrt(x^2 + y^2) >= t", None, 3),
        ("features", "a*abs(x) >= b*abs(y) + c*abs(x)", None, 2),
        ("features", "a <= abs(x)*u <= b", "u == 1", 2),
        ("features", "abs(x) >= a or max(y, z) >= b", None, 2),
        ("features", "x >= a or sqrt(y) >= b", None, None),
        ("features", "not (1/x >= a)", None, None),
        ("features", "abs(x - a) <= r", None, None),
        ("dependence", "sign(a*x + b*y + c) >= 0", None, 3),
        ("dependence", "sign(a*x + b*y + c) >= t", None, None),
        ("counting", "a*x + b*y + c*z > 1", "a^2 == a and b^2 == b and c == 0", 2),
        ("counting", "a*x + b*y + c*z > 1", "a^2 == a and b^2 == b or c == 0", 3),
    ],
)
def test_each_rule_beside_formulas_that_just_miss_it(rule, formula, where, value):
    bound = RULES[rule](parse_family(formula, "xyz", where))
    assert (bound and bound.value) == value


@pytest.mark.parametrize("dimension", [1, 2, 3, 4, 5, 9, 10])
def test_stumps_have_the_bound_of_sperners_theorem(dimension):
    family = built_in("stumps", [f"x{k}" for k in range(dimension)])
    assert RULES["counting"](family).value == max(n for n in range(12) if comb(n, n // 2) <= 2 * dimension)


@pytest.mark.parametrize(("names", "depth", "value"), [("x", 3, 8), ("xy", 1, 3), ("xyz", 1, 4)])
def test_a_test_and_its_negation_count_once_in_a_tree(names, depth, value):
    assert RULES["counting"](built_in(f"trees:{depth}", names)).value == value


def test_a_composition_stays_near_the_product_of_sauers_bounds():
    parity = sl.compose(lambda *bits: sum(bits) % 2, *[sl.boxes(3)] * 5)
    assert RULES["counting"](parity.family).value < 2 * 6 * 5 * 3  # 2dm*log2(m), rounded up


def test_unions_against_listing_them():
    rng = Random(0)
    outcomes = set()
    for _ in range(300):
        size = rng.randint(0, 4)
        sets = [
            [rng.getrandbits(size) & rng.getrandbits(size) for _ in range(rng.randint(0, 6))]
            for _ in range(3)
        ]
        unions = {a | b | c for a, b, c in product(*sets)}
        outcomes.add(found := unions_are_all(sets, size))
        assert found == (len(unions) == 2**size)
    assert outcomes == {True, False}


LEFT, RIGHT = [{"a": "0"}, {"a": "1/2"}], [{"b": "1"}, {"b": "1/2"}]
PARTS = {
    "format": 1, "kind": "shattered", "class": {"vars": ["x"], "formula": "a <= x <= b"},
    "points": [["0"], ["1"]], "witnesses": "parts", "parts": [LEFT, RIGHT],
}  # fmt: skip


@pytest.mark.parametrize(
    "change",
    [
        {"parts": [LEFT]},
        {"parts": [RIGHT, LEFT]},
        {"parts": [LEFT, RIGHT[1:]]},
        {"parts": [[{"a": "0"}, {"a": "2"}], RIGHT]},
        {"points": [["0"], ["1"], ["1/2"]]},
        {"class": PARTS["class"] | {"where": "a > 0"}},
        {"class": PARTS["class"] | {"where": "a < b"}},
        {"class": PARTS["class"] | {"where": "c^2 < 0"}, "parts": [LEFT, RIGHT, []]},
        {"class": {"vars": ["x"], "formula": "a <= x <= b and x > 0"}, "parts": [LEFT, RIGHT, [{}]]},
        {"class": {"vars": ["x"], "formula": "a <= x <= a + b"}},
    ],
)
def test_near_misses_of_shattering_by_parts(change):
    assert not verify(PARTS).unchecked
    with pytest.raises(Rejected):
        verify(PARTS | change)
