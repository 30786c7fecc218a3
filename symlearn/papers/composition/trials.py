"""The runs behind the audit's rows. Each is seeded, and most compare with a brute-force count."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from symlearn.concepts.catalogue import halfspaces, thresholds
from symlearn.concepts.classes import ConceptClass
from symlearn.concepts.splittings.listing import splittings
from symlearn.kernel.errors import Undecided
from symlearn.learning.composition.adversaries import lower_bound, random_concept
from symlearn.learning.composition.bounds import dimensions, sauer
from symlearn.learning.composition.consistency import Asked, Replayed, as_pac, from_exact, from_pac
from symlearn.learning.composition.exact import base_learner, compose
from symlearn.learning.composition.figure2 import figure2
from symlearn.learning.composition.grid import Example, Grid, Point
from symlearn.learning.composition.hypotheses import Composition
from symlearn.learning.composition.regions import Function, Inequality, Region
from symlearn.learning.composition.results import Run
from symlearn.learning.composition.sampled import learn_noisy, learn_occam, learn_statistical
from symlearn.learning.composition.teachers import STRATEGIES, Scanner
from symlearn.papers.experiments import Trial

_LINE, _PLANE = thresholds(), halfspaces(2)
_CASES = ((_LINE, 63), (_PLANE, 6))
_CROSS = "(2*x1 + x2 >= 20 and x1 - 3*x2 < -9) or (2*x1 + x2 < 20 and x1 - 3*x2 >= -9)"

Check = tuple[str, bool]  # a run with both sides' values, and whether the statement held


def _judged(checks: Iterable[Check], what: str) -> Trial:
    runs = 0
    for runs, (detail, held) in enumerate(checks, 1):
        if not held:
            return Trial("refuted", runs, detail)
    return Trial("tested", runs, f"Held on {runs} runs: {what}.")


def _likely(runs: Sequence[Run], what: str) -> Trial:
    """A statement that allows some failures is not refuted by a few."""
    errors = [run.quantities["error"] for run in runs]
    if failures := sum(not error.holds for error in errors):
        raise Undecided(f"{failures} of {len(runs)} runs missed the bound")
    worst = max(error.value or 0 for error in errors)
    return Trial("tested", len(runs), f"Held on {len(runs)} runs: {what}. The largest error was {worst}.")


def _threshold(t: int) -> Inequality:
    return Inequality.of(["x"], {("x",): 1, (): -t})


def _targets(count: int) -> Iterator[tuple[ConceptClass, Grid, list[Inequality], Function, str, int]]:
    """Random tables over one to three random concepts, against each oracle in turn."""
    rng = Random(0)
    for seed, (concepts, side) in product(range(count), _CASES):
        grid, m = Grid(concepts.vars, side), 1 + seed // 3 % 3
        parts = [random_concept(base_learner(concepts, side), grid, rng) for _ in range(m)]
        table = {bits: rng.random() < 0.5 for bits in product((False, True), repeat=m)}
        table[(False,) * m] = not table[(True,) * m]
        labels = {x: table[tuple(g(x) for g in parts)] for x in grid}
        yield concepts, grid, parts, labels.__getitem__, STRATEGIES[seed % 3], seed


def _composed(count: int, held: Callable[[Run, int, int, int], tuple[str, bool]], **options: Any) -> Trial:
    """`held` gets the run, m, q and D. The size is not passed on, so that nothing but the run is measured."""

    def checks() -> Iterator[Check]:
        for concepts, grid, parts, target, oracle, seed in _targets(count):
            run = compose(concepts, grid.side, target, oracle=oracle, seed=seed, **options)
            detail, good = held(run, len(parts), int(run.parameters["q"] or 0), dimensions(concepts)[0])
            yield f"A function of {', '.join(map(str, parts))}, oracle {oracle}, seed {seed}: {detail}.", good

    return _judged(checks(), "functions of 1 to 3 thresholds on {0..62} or halfplanes on a 6 x 6 grid")


def _count(run: Run, name: str) -> int:
    return int(run.quantities[name].value or 0)


def _within(name: str, value: int, bound: int) -> Check:
    return f"{name} = {value}, against {bound}", value <= bound


def _samples(count: int) -> Iterator[tuple[ConceptClass, int, list[Point], set[tuple[bool, ...]]]]:
    rng = Random(0)
    for _, (concepts, side) in product(range(count), _CASES):
        points = rng.sample(list(Grid(concepts.vars, side)), 4)
        yield concepts, side, points, set(map(tuple, splittings(concepts, points).labels.tolist()))


def claim2(pac: bool) -> Trial:
    def checks() -> Iterator[Check]:
        for concepts, side, points, possible in _samples(2):
            learner = base_learner(concepts, side)
            routine = from_pac(as_pac(learner), "1/1000") if pac else from_exact(learner)
            for labels in product((False, True), repeat=len(points)):
                found = routine(examples := list(zip(points, labels, strict=True)))
                right = all(found(x) == y for x, y in examples) if found else labels not in possible
                yield f"On {examples} the routine gave {found}.", right

    return _judged(checks(), "every labelling of 4 random points, for thresholds and halfplanes")


def figure1() -> Trial:
    def checks() -> Iterator[Check]:
        for concepts, side, points, possible in _samples(4):
            learner = base_learner(concepts, side)
            for splitter in (Asked(from_exact(learner)), Replayed(learner)):
                for point in points:
                    splitter.add(point)
                found = sorted(splitter.labellings)
                yield f"On {points}: {len(found)} splittings of {len(possible)}.", found == sorted(possible)

    return _judged(checks(), "4 random points, against the list of all their splittings")


def step8() -> Trial:
    def held(run: Run, *_: int) -> Check:
        steps: Any = run.transcript
        pairs = [(step, steps[:k]) for k, step in enumerate(steps) if step.partner]
        good = all(
            not a.label and any(b.point == a.partner and b.label for b in before) for a, before in pairs
        )
        return "a restart's partner was not an earlier positive counterexample", good

    return _composed(9, held, variant="printed")


def _scripted(points: Sequence[int], target: Function, side: int) -> Callable[[Function], Point | None]:
    """These counterexamples, and then always the first."""
    script, rest = iter(points), Scanner(target, Grid(("x",), side), "first", Random(0))
    return lambda hypothesis: (x,) if (x := next(script, None)) is not None else rest(hypothesis)


def claim3_printed() -> Trial:
    def routine(examples: Sequence[Example]) -> Region | None:
        return next((h for h in map(_threshold, (3, 2, 1)) if all(h(x) == y for x, y in examples)), None)

    def target(point: Point) -> bool:
        return point != (1,)

    reply, tables = _scripted([0, 1, 0, 2, 3], target, 4), list[Composition]()

    def oracle(hypothesis: Composition) -> Point | None:
        tables.append(hypothesis)
        return reply(hypothesis)

    compose(_LINE, 4, target, oracle=oracle, variant="printed", consistency=routine)
    checks = (
        _within(f"t = {len(h.concepts)}, V = 1 and the entries", len(h.cells), len(h.concepts))
        for h in tables
        if h.concepts
    )
    start = "The thresholds 1, 2 and 3 on {0..3}, with the target 1011: "
    return _judged(((f"{start}{detail}.", held) for detail, held in checks), "one target")


def claim3_repaired() -> Trial:
    def held(run: Run, *_: int) -> Check:
        t = _count(run, "hypotheses")
        return _within("cells", _count(run, "cells"), sauer(t, len(run.hypothesis.vars)))

    return _composed(9, held)


class _Given:
    """Hypotheses that no restart changes."""

    def __init__(self, hypotheses: list[Region]) -> None:
        self.hypotheses, self.labellings = hypotheses, list[tuple[bool, ...]]()

    def add(self, point: Point, deadline: float) -> None:
        pass


def claim4() -> Trial:
    def checks() -> Iterator[Check]:
        for concepts, grid, parts, target, oracle, seed in _targets(18):
            rng, learner = Random(seed), base_learner(concepts, grid.side)
            given: list[Region] = [*parts, *(random_concept(learner, grid, rng) for _ in range(seed % 5))]
            run = figure2(Scanner(target, grid, oracle, rng), grid.vars, [_Given(given)], "printed")
            detail, held = _within("counterexamples", len(run.steps), sauer(len(given), len(grid.vars)))
            yield f"With {given}: {run.restarts} restarts; {detail}.", held and not run.restarts

    return _judged(checks(), "the target's own concepts among up to 4 others")


def _against_print(run: Run, name: str, setting: str) -> Trial:
    found = run.quantities[name]
    m, q = run.parameters["m"], run.parameters["q"]
    detail = f"{setting}, m = {m}, q = {q}: {found.value} against {found.bound}."
    return _judged([(detail, bool(found.holds))], setting)


def tightest(examples: Sequence[Example]) -> Region | None:
    """A consistency routine for thresholds: the least positive point.

    >>> tightest([((1,), False), ((7,), True)])
    Inequality('x >= 7')
    """
    h = _threshold(min((x for (x,), label in examples if label), default=10**9))
    return h if all(h(x) == label for x, label in examples) else None


def claim5_any_routine() -> Trial:
    def last(hypothesis: Function) -> Point | None:
        return next(((x,) for x in range(30, -1, -1) if hypothesis((x,)) != (x >= 1)), None)

    run = compose(_LINE, 31, "x >= 1", oracle=last, consistency=tightest)
    return _against_print(run, "points_as_printed", "|Q| for x >= 1 on {0..30} with the tightest fit")


def claim5_sorted() -> Trial:
    oracle = _scripted([24, 11, 23, 14, 19, 12, 18, 13, 17, 15, 17, 16], _threshold(17), 25)
    run = compose(_LINE, 25, "x >= 17", oracle=oracle, variant="printed", consistency="sorted")
    return _against_print(run, "points_as_printed", "|Q| for x >= 17 on {0..24} with bisection")


def claim5_repaired() -> Trial:
    return _composed(18, lambda run, m, q, _: _within("|Q|", _count(run, "points"), 2 * m * (q - 1)))


def claim6() -> Trial:
    return _composed(9, lambda run, m, q, vc: _within("t", _count(run, "hypotheses"), (2 * m * q) ** vc))


def theorem2_printed() -> Trial:
    target = "100 <= x <= 333 or 600 <= x <= 777"
    run = compose(_LINE, 1023, target, oracle="adversarial", variant="printed")
    return _against_print(run, "queries_as_printed", f"Queries for {target} on {{0..1022}} with bisection")


def theorem2_repaired(variant: str) -> Trial:
    def held(run: Run, m: int, q: int, vc: int) -> Check:
        p = (2 * m * q) ** (vc * len(run.hypothesis.vars))
        return _within(
            "queries", run.queries, m * q * (p + 1) if variant == "printed" else p + m * (q - 1) + 1
        )

    return _composed(9, held, variant=variant)


def wider_class(learner: str) -> Trial:
    def held(run: Run, m: int, q: int, vc: int) -> Check:
        checks = [
            _within("|Q|", _count(run, "points"), 2 * m * (q - 1)),
            _within("t", _count(run, "hypotheses"), sauer(2 * m * (q - 1), vc)),
            _within("queries", run.queries, _count(run, "cells") + m * (q - 1) + 1),
        ]
        return "; ".join(detail for detail, _ in checks), all(good for _, good in checks)

    return _composed(9, held, learner=learner)


def theorem5() -> Trial:
    runs = ((m, d, lower_bound(m, d)) for m in range(1, 8) for d in range(1, min(m, 3) + 1))
    checks = (
        (f"m = {m}, d = {d}: {run.queries} queries.", run.queries >= Fraction(m, d) ** d)
        for m, d, run in runs
    )
    return _judged(checks, "Figure 2 against the adversary, for m up to 7 and d up to 3")


def lemma7() -> Trial:
    runs = [
        learn_occam(_PLANE, 32, "5*x1 - 3*x2 >= 17", epsilon="0.1", delta="0.05", seed=k) for k in range(5)
    ]
    return _likely(runs, "a halfplane on a 32 x 32 grid, epsilon = 1/10")


def noise(model: str) -> Trial:
    runs = [learn_noisy(_PLANE, 16, _CROSS, r=16, s=4000, eta="0.1", model=model, seed=k) for k in range(3)]
    return _likely(
        runs, "two halfplanes on a 16 x 16 grid, eta = beta = 1/10, r = 16, s = 4,000, a greedy adversary"
    )


def statistical() -> Trial:
    runs = (learn_statistical(_PLANE, 16, _CROSS, r=10, s=2000, seed=k).quantities["error"] for k in range(4))
    checks = ((f"Seed {k}: {x.value} against {x.bound}.", bool(x.holds)) for k, x in enumerate(runs))
    return _judged(checks, "two halfplanes on a 16 x 16 grid, with the worst answers within the tolerance")
