"""The best-first search, on made-up methods whose goals are told apart by a number."""

from math import inf

from symlearn.claims.prove.methods.plans import Plan
from symlearn.claims.prove.search import Search, Turn
from symlearn.kernel.errors import Undecided
from symlearn.kernel.scalar import logic
from symlearn.kernel.scalar.algebra import variable
from symlearn.kernel.scalar.facts import Fact
from symlearn.kernel.scalar.goals import Goal
from symlearn.runtime.budget import Task

X = variable("x")


def goal(number):
    """True for the numbers from 0 on."""
    return Goal(frozenset(), (), Fact(X**2 + number, ">="))


def number(goal):
    return int(goal.show.expr.terms.get((), 0))


def method(table, asked=None):
    """For each goal's number, the table lists plans by the numbers of the goals that they leave."""

    def propose(asking):
        if asked is not None:
            asked.append(number(asking))
        for holes in table.get(number(asking), ()):
            yield 0, Plan(logic.have, {}, tuple(map(goal, holes)))

    return propose


def searched(*methods, work=inf):
    search = Search(lambda _: [Turn(m, level=1 + k / 2) for k, m in enumerate(methods)])
    return Task(search.steps([goal(0)])).run(work), search


def proof(search, root=0):
    return {root: [proof(search, number(hole)) for hole in search.proofs[goal(root)].holes()]}


def test_every_goal_of_a_plan_must_be_proved():
    assert searched(method({0: [[1, 2]], 1: [[]]}))[0] is False
    done, search = searched(method({0: [[1, 2]], 1: [[]], 2: [[]]}))
    assert done and proof(search) == {0: [{1: []}, {2: []}]}


def test_a_dead_end_gives_way_to_another_plan_or_method():
    assert proof(searched(method({0: [[1], [2]], 2: [[]]}))[1]) == {0: [{2: []}]}
    assert proof(searched(method({0: [[1]]}), method({0: [[]]}))[1]) == {0: []}


def test_a_circle_proves_nothing():
    done, search = searched(method({0: [[1], [0]], 1: [[2]], 2: [[0], [1]]}), work=10**6)
    assert not done and not search.proofs


def test_a_circle_with_a_way_out():
    done, search = searched(method({0: [[1]], 1: [[0]]}), method({1: [[]]}))
    assert done and proof(search) == {0: [{1: []}]}


def test_a_shared_goal_is_worked_on_once():
    asked = []
    assert searched(method({0: [[1, 2]], 1: [[3]], 2: [[3]], 3: [[]]}, asked))[0]
    assert sorted(asked) == [0, 1, 2, 3]


def test_a_plan_that_leaves_a_false_goal_is_dropped():
    asked = []
    assert searched(method({0: [[-5]], -5: [[]]}, asked))[0] is False
    assert asked == [0]


def test_an_endless_descent_does_not_starve_a_later_method():
    assert searched(method({k: [[k + 1]] for k in range(1000)}), method({0: [[]]}), work=10**7)[0]


def test_a_method_that_fails_keeps_its_earlier_plans():
    def failing(asking):
        yield from method({0: [[1]], 1: [[]]})(asking)
        raise Undecided("too large")

    assert searched(failing)[0]


def test_the_obstacle_is_the_goal_that_took_the_work():
    _, search = searched(method({0: [[1, 2]], 1: [[]]}), *[method({})] * 3)
    assert number(search.obstacle(goal(0))) in (0, 2)
    _, search = searched(method({0: [[1]], **{k: [[k + 1]] for k in range(1, 30)}}), work=10**7)
    assert number(search.obstacle(goal(0))) > 1
