"""Each form of learner runs under the tools of both papers."""

from dataclasses import replace

import pytest

import symlearn as sl
from symlearn.learning import composition as cp
from symlearn.learning import pexact as px
from symlearn.learning.oracles import OutsideClass

POINTS = [(x,) for x in range(15)]
TARGETS = [sl.thresholds().concept(t=t) for t in range(16)]
BISECTION = cp.base_learner(sl.thresholds(), 15)


def test_the_limit_of_a_base_learner_is_its_worst_case():
    worst = px.worst_case(BISECTION, TARGETS, POINTS)
    assert worst.upper == BISECTION.limit == 5 and worst.mistaken is None
    assert px.analyse(BISECTION, TARGETS[3], px.Distribution(POINTS)).failure(BISECTION.limit).value == 0


def test_a_run_ends_at_the_limit():
    queries = px.run(BISECTION, px.OrderedOracle(TARGETS[15], POINTS)).queries
    assert px.run(replace(BISECTION, limit=queries), px.OrderedOracle(TARGETS[15], POINTS)).queries == queries
    with pytest.raises(OutsideClass, match="no hypothesis left"):
        px.run(replace(BISECTION, limit=queries - 1), px.OrderedOracle(TARGETS[15], POINTS))


@pytest.mark.parametrize("learner", [px.CrossOff(), lambda oracle: px.run(px.CrossOff(), oracle).hypothesis])
def test_a_machine_or_a_function_gives_a_consistency_routine(learner):
    examples = [((1, 1, 0), True), ((1, 0, 1), True), ((0, 1, 1), False)]
    for routine in (cp.from_exact(learner), cp.from_pac(cp.as_pac(learner))):
        assert routine(examples) == px.Dnf.parse("x1")
        assert routine([*examples, ((1, 0, 0), False)]) is None
