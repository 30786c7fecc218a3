"""Everything that the kernel takes on trust, against exact evaluation."""

from contextlib import suppress
from fractions import Fraction
from itertools import combinations, cycle, islice, product
from random import Random

import pytest

from symlearn.kernel.errors import Undecided
from symlearn.kernel.evaluation.evaluate import Effort, admissible, holds
from symlearn.kernel.evaluation.machine import Machine
from symlearn.kernel.language.terms import And, Cmp, app, compare, sub
from symlearn.kernel.scalar.library import LEMMAS, lemma_claim

TINY = Fraction(1, 10**30)


def draw(rng, name):
    if name == "N":
        return rng.randint(0, 45)
    if name in "nkdK":
        return rng.choice([rng.randint(-2, 6), rng.randint(0, 40)])
    unit = Fraction(rng.randint(0, 12), 12)
    return (
        unit if name in "pq" or rng.random() < 0.3 else Fraction(rng.randint(-8, 60), rng.choice([1, 1, 7]))
    )


def nearly(formula, point):
    """Whether it holds, or is a tie that balls cannot settle."""
    with suppress(Undecided):
        return holds(formula, point, Effort((128, 256)))
    if isinstance(formula, And):
        return all(nearly(part, point) for part in formula.parts)
    return isinstance(formula, Cmp) and holds(
        compare(app("abs", sub(formula.left, formula.right)), "<", TINY), point
    )


@pytest.mark.parametrize("name", [name for name in LEMMAS if not lemma_claim(name).classes])
def test_a_numeric_lemma_is_defined_and_true(name):
    claim, rng = lemma_claim(name), Random(name)
    drawn = ({x: draw(rng, x) for x in claim.variables} for _ in range(4000))
    inside = list(islice((point for point in drawn if admissible(claim.given, point)), 120))
    assert len(inside) > 30
    assert [point for point in inside if not nearly(claim.show, point)] == []


def small_classes():
    """Every class on up to 4 points. Flipping columns changes the dual, so none is left out for symmetry."""
    for size in range(1, 5):
        rows = ["".join(bits) for bits in product("01", repeat=size)]
        yield from (chosen for count in range(1, len(rows) + 1) for chosen in combinations(rows, count))


@pytest.mark.parametrize("name", [name for name in LEMMAS if lemma_claim(name).classes])
def test_a_lemma_about_classes_holds_for_small_ones(name):
    every = list(small_classes())
    radii = cycle(Fraction(k, 12) for k in range(13))
    points = ({"H": rows, "x": next(radii)} for rows in every[:273] + every[273::97])
    assert all(holds(lemma_claim(name).show, point) for point in points)


def has_sorted_columns(rows):
    """By their counts of ones. Some order of the points gives that, and no measure depends on the order."""
    ones = [column.count("1") for column in zip(*rows, strict=True)]
    return ones == sorted(ones)


def test_sauer_shelah_and_assouad_hold_for_every_class_on_four_points():
    every, both = list(small_classes()), And((lemma_claim("sauer-shelah").show, lemma_claim("assouad").show))
    assert len(every) == 3 + 15 + 255 + 65535
    machine = Machine(Effort())
    test = machine.test(both)
    assert all(test(machine.start({"H": rows})) for rows in every if has_sorted_columns(rows))
