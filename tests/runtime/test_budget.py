from functools import cache, lru_cache

from symlearn.runtime import budget
from symlearn.runtime.budget import Task
from symlearn.runtime.caches import clear_caches


def steps(*costs):
    yield from costs
    return "done"


def test_what_a_step_overspends_comes_out_of_later_grants():
    task = Task(steps(100, 1))
    assert [task.run(30) for _ in range(4)] == [None, None, None, "done"]
    assert (task.spent, task.finished, task.run(0)) == (101, True, "done")


def test_an_outer_search_is_charged_for_an_inner_one():
    inner = Task(steps(5, 5, 5))

    def outer():
        early = yield from inner.within(7)
        return early, inner.spent, (yield from inner.rest())

    task = Task(outer())
    assert (task.run(100), task.spent) == ((None, 10, "done"), 15)


def test_only_bounded_caches_are_cleared(monkeypatch):
    bounded, table = lru_cache(maxsize=4)(abs), cache(abs)
    for name, function in (("bounded", bounded), ("table", table)):
        monkeypatch.setattr(budget, name, function, raising=False)
        function(-1)
    clear_caches()
    assert (bounded.cache_info().currsize, table.cache_info().currsize) == (0, 1)
