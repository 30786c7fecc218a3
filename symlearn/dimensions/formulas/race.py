"""Close the bounds on the VC dimension of a formula: cheap methods in turn, then the others side by side."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain

from symlearn.concepts.deadlines import share
from symlearn.dimensions.formulas import descent, radon, symbolic
from symlearn.dimensions.formulas.labellings import MAX_LISTED, Found, Refuted
from symlearn.dimensions.formulas.linear import independent_points
from symlearn.dimensions.formulas.members import by_members
from symlearn.dimensions.formulas.orders import by_orders
from symlearn.dimensions.formulas.parts import by_parts
from symlearn.kernel.checks.shattering import Subject
from symlearn.kernel.checks.vc.spans import Bound
from symlearn.kernel.checks.vc_bounds import each_bound, warren
from symlearn.kernel.errors import InputError, Undecided
from symlearn.kernel.language.expansion import degree
from symlearn.kernel.language.terms import ONE, TRUE, And, comparisons, sub, substitute
from symlearn.runtime.workers import Worker, next_done

Method = Callable[[Subject, int], Found | Refuted | None]


@dataclass(frozen=True)
class Ceiling:
    rule: str  # of the kernel, or "z3"
    bound: Bound


@dataclass
class _Runner:
    method: Method
    finds: bool  # if not, it goes on to larger sizes when it fails
    niceness: int
    size: int = 0  # the last that it was given
    worker: Worker[Found | Refuted] | None = None


def _degree(subject: Subject, fixed: tuple[str, ...] = ()) -> int:
    whole = And((subject.family.formula, subject.family.where, subject.domain))
    parts = comparisons(substitute(whole, dict.fromkeys(fixed, ONE)))
    return max((degree(sub(part.left, part.right)) for part in parts), default=0)


def _has_interior(subject: Subject) -> bool:
    """Floats never land on an equation."""
    family = subject.family
    equations = [c.op == "==" for c in comparisons(And((family.where, subject.domain)))]
    return not any(equations) and any(c.op not in ("==", "!=") for c in comparisons(family.formula))


def _attempt(method: Method, niceness: int, subject: Subject, size: int) -> Iterator[Found | Refuted]:
    if sys.platform != "win32":
        os.nice(niceness)
    if (result := method(subject, size)) is not None:
        yield result


def _opening(subject: Subject) -> Iterator[Found | Ceiling]:
    """Fixed amounts of work, so that an easy class gets the same answer in every run."""
    family = subject.family
    found, bound = independent_points(subject), None
    for rule, other in each_bound(family):
        if bound is None or other.value < bound.value:
            yield Ceiling(rule, bound := other)
        if found and len(found.points) == bound.value:
            break
    if found is None:
        ((_, parameters),) = symbolic.realise(family, (), [""])
        if parameters is None:
            raise InputError("the class has no concept: no parameters meet its condition")
        found = Found((), {"": parameters})
    yield found
    upper, lower = bound.value if bound else 0, len(found.points)
    for larger in chain(by_members(subject), by_parts(subject, upper)) if lower < upper else ():
        yield larger
        if (lower := max(lower, len(larger.points))) == upper:
            return
    for larger in by_orders(subject, lower, upper):
        lower = len(larger.points)
        yield larger
    methods: list[Method] = [symbolic.probe] if _degree(subject, family.vars) <= 1 else []
    if _has_interior(subject) and _degree(subject) > 1:
        methods.append(partial(descent.descend, tries=3))
    for size in range(lower + 1, min(upper, MAX_LISTED) + 1):
        # Each size costs as much as all before it, so one is skipped if the next looks as good.
        skippable = symbolic.probe in methods and 4 < size < min(upper, 10)
        if skippable and any(symbolic.candidates(subject, size + 1)):
            continue
        found = next((x for method in methods if isinstance(x := method(subject, size), Found)), None)
        if found is None:
            return
        yield found


def _runners(subject: Subject) -> list[_Runner]:
    """When cores are short, the method likeliest to finish gets most of the time, and comes first."""
    family, linear = subject.family, _degree(subject) <= 1
    combination = len(set(comparisons(family.formula))) > 1
    runners = [_Runner(symbolic.decide, finds=True, niceness=0 if linear else 10 if combination else 3)]
    if _has_interior(subject):
        runners.append(_Runner(descent.descend, finds=True, niceness=6 if linear or combination else 0))
    if not linear:
        runners.append(_Runner(partial(symbolic.probe, tries=40), finds=True, niceness=6))
        runners += [
            _Runner(method, finds=False, niceness=0) for method in (radon.refute, symbolic.refute_linearised)
        ]
    return sorted(runners, key=lambda runner: runner.niceness)


def close_bounds(
    subject: Subject, deadline: float, strict: bool = False, jobs: int | None = None
) -> tuple[Found, Ceiling]:
    """The largest shattered set and the least upper bound that are found in the time.

    With `strict`, no bound rests on Z3's word. At most `jobs` methods run at once.

    >>> from symlearn.kernel.language.families import built_in
    >>> found, ceiling = close_bounds(Subject(built_in("intervals:2", ["x"])), time.monotonic() + 100)
    >>> len(found.points), ceiling.bound.value, ceiling.rule
    (4, 4, 'runs')
    """
    with Worker(_opening, subject, seconds=share(deadline, 0.7) - time.monotonic()) as opening:
        opening.finish()
    sets = [x for x in opening.values if isinstance(x, Found)]
    ceilings = [x for x in opening.values if isinstance(x, Ceiling)]
    if not sets and subject.family.where != TRUE:
        raise Undecided(f"{opening.interruption} before any parameters were found that meet the condition")
    nothing = Found((), {"": dict.fromkeys(subject.family.parameters, Fraction(0))})
    found = max(sets, key=lambda x: len(x.points), default=nothing)
    ceiling = ceilings[-1] if ceilings else Ceiling("warren", warren(subject.family))
    checked, runners = ceiling, _runners(subject)
    try:
        while sizes := range(len(found.points) + 1, ceiling.bound.value + 1):
            if not (active := _assign(runners, subject, sizes, deadline, jobs or len(runners))):
                break
            runner = active[worker := next_done(list(active))]
            runner.worker = None
            if worker.error and not isinstance(worker.error, Undecided):
                raise worker.error
            if worker.error or worker.interruption:
                runners.remove(runner)
            for result in worker.values:
                if isinstance(result, Found):
                    found = result
                else:
                    ceiling = Ceiling("z3", Bound(runner.size - 1, result.reason))
    finally:
        for runner in runners:
            if runner.worker:
                runner.worker.stop()
    if len(found.points) > ceiling.bound.value:
        raise Undecided(f"a checked shattered set contradicts the upper bound ({ceiling.bound.reason})")
    return found, checked if strict else ceiling


def _assign(
    runners: list[_Runner], subject: Subject, sizes: range, deadline: float, jobs: int
) -> dict[Worker[Found | Refuted], _Runner]:
    """Stop the work whose size is no longer in question, and give idle methods their next sizes."""
    for runner in runners:
        if runner.worker and runner.size not in sizes:
            runner.worker.stop()
            runner.worker = None
    for runner in runners:
        size = sizes.start if runner.finds else max(sizes.start, runner.size + 1)
        seconds = (deadline - time.monotonic()) * min(jobs / len(runners), 1)  # so that each gets a turn
        idle = not runner.worker and sum(other.worker is not None for other in runners) < jobs
        if idle and runner.size < size <= min(sizes.stop - 1, MAX_LISTED + 1) and seconds > 0:
            runner.size = size
            runner.worker = Worker(_attempt, runner.method, runner.niceness, subject, size, seconds=seconds)
    return {runner.worker: runner for runner in runners if runner.worker}
