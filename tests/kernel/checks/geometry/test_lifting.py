"""The kernel trusts a lifting when it counts splittings, so it must neither lose nor gain a labelling."""

from fractions import Fraction
from random import Random

import pytest

import symlearn as sl
from symlearn.kernel.checks.geometry.lifting import lifting
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.language.families import parse_family

DISTANCE = "(x - a)^2 + (y - b)^2"


@pytest.mark.parametrize(
    ("formula", "where"),
    [
        ("y > m*x + q", None),
        ("not (a*x^2 + b*x*y < 1)", "a >= 0 and a + b == 1"),
        (f"{DISTANCE} <= r^2", "r > 0"),
        (f"{DISTANCE} > r*r", None),
        (f"{DISTANCE} <= s", "s >= 0"),
        ("x^2 - 2*a*x + a^2 + 4*(y - b)^2 < r^2", None),
        ("y >= (x - a)^2 + c", None),
        ("x^2 + y^2 <= r^2", None),
    ],
)
def test_recognised(formula, where):
    assert lifting(parse_family(formula, ["x", "y"], where)) is not None


@pytest.mark.parametrize(
    ("formula", "where"),
    [
        (f"{DISTANCE} <= 1", None),
        (f"{DISTANCE} <= r^2", "r <= 1"),
        (f"{DISTANCE} <= r^2", "a > 0"),
        (f"{DISTANCE} <= s", "s >= 1"),
        (f"{DISTANCE} <= s", "s < 0"),
        (f"{DISTANCE} <= -r^2", None),
        (f"{DISTANCE} - x^2*y^2 <= r^2", None),
        ("a*x + a^2*y >= 1", None),
        ("a*x + b*y == 1", None),
        ("a*x + b*y >= 1", "a*b > 0"),
        ("a*x + b*y >= 1", "a > 0 or b > 0"),
    ],
)
def test_near_misses_are_not(formula, where):
    assert lifting(parse_family(formula, ["x", "y"], where)) is None


STEMS = ["0", "a*x + b*y", f"{DISTANCE} - r^2", f"{DISTANCE} - s", "(x - a)^2 - r^2", "r^2"]
TERMS = (
    "c 1 -1 x y^2 -x^2 s -2*s r^2 -3*r^2 r^2*x a*x*y b*x^2 c*x a*b a^2 a^3 a*b*y 0*c (x-a)^2 -(y-b)^2 "
    "(x-a)*(y-b) (x-y-a)^2 (x*y-b)^2 (a*x-1)^2 (x-a-b)^2 a*(x-b)"
)
CONDITIONS = "r>0 r>=0 r<0 r>1 r^2>0 s>0 s>=0 s<0 a>0 a==1 a==b a+b<=1 c<0 a>z>b 0<a<0 1<0"


def test_random_liftings_give_answers_that_hold_for_the_formula():
    """Both kinds of certificate are checked against the formula itself, with no lifting."""
    rng, verdicts = Random(0), []
    while len(verdicts) < 300:
        side = " + ".join([rng.choice(STEMS), *rng.sample(TERMS.split(), rng.randint(0, 2))])
        where = rng.choice(CONDITIONS.split()) if rng.random() < 0.5 else None
        concepts = sl.ConceptClass(f"{side} {rng.choice(['<', '<=', '>', '>='])} 0", ["x", "y"], where)
        for _ in range(4) if lifting(concepts.family) else ():
            unit, sides = rng.choice([1, Fraction(1, 3), 10**30]), ([], [])
            for _ in range(rng.randint(0, 5)):
                rng.choice(sides).append((rng.randint(-2, 2) * unit, rng.randint(-2, 2) * unit))
            answer = sl.consistent(concepts, *sides, engine="linear")
            assert not verify(answer.certificate).unchecked
            verdicts.append(answer.verdict)
    assert min(map(verdicts.count, ["consistent", "inconsistent"])) > 60
