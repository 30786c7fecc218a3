"""Measures of a class as terms: their values, their domains, and what proofs know of them."""

from fractions import Fraction
from itertools import combinations

import pytest

from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import Rejected, Undefined
from symlearn.kernel.evaluation.evaluate import value
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.terms import Var, app
from symlearn.kernel.numbers.intervals import exactly
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.kernel.scalar.context import PLAIN
from symlearn.kernel.scalar.domains import gaps
from symlearn.kernel.scalar.facts import condition_text

H, CHAIN = Var("H"), ("000", "001", "011", "111")


@pytest.mark.parametrize(
    ("radius", "covering", "packing"),
    [("0", 4, 4), ("1/pi", 4, 4), ("1/3", 2, 2), ("sqrt(2)^2/3", 1, 2), ("1/e", 2, 2), ("10^(10^9)", 1, 1)],
)
def test_numbers_at_a_radius(radius, covering, packing):
    found = [value(app(op, H, parse_term(radius)), {"H": CHAIN}) for op in ("covering", "packing")]
    assert found == [covering, packing]


@pytest.mark.parametrize("op", ["covering", "packing"])
def test_a_negative_radius_is_outside_the_domain(op):
    term = app(op, H, Var("r"))
    with pytest.raises(Undefined):
        value(term, {"H": CHAIN, "r": Fraction(-1, 10**9)})
    assert [condition_text(gap) for _, gap in gaps(term, frozenset())] == ["r < 0"]


@pytest.mark.parametrize("op", MEASURES)
def test_what_proofs_know_holds_for_each_class_on_two_points(op):
    term = app(op, H, Fraction(1, 2)) if MEASURES[op].has_radius else app(op, H)
    e, rows = PLAIN.expr(term), ["00", "01", "10", "11"]
    values = [value(term, {"H": chosen}) for size in range(1, 5) for chosen in combinations(rows, size)]
    assert not any(PLAIN.range(e).meet(exactly(to_fmpq(x))).empty for x in values)
    assert PLAIN.is_integer(e) == all(x.denominator == 1 for x in values)


def test_a_claim_may_use_them():
    claim = {"class": ["H"], "real": ["r"], "show": "covering(H, r) <= 1 + rademacher(dual(H))"}
    evidence = {"format": 1, "kind": "counterexample", "claim": claim}
    for radius, verdict in (("0", "refuted"), ("-1", "undefined")):
        assert verify({**evidence, "point": {"H": list(CHAIN), "r": radius}, "verdict": verdict}).statement
    with pytest.raises(Rejected, match="holds"):
        verify({**evidence, "point": {"H": list(CHAIN), "r": "1"}, "verdict": "refuted"})
