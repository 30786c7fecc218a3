"""Go through the shapes of a claim in rounds, each of which reaches further and looks harder."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count

from symlearn.claims.refute.cases import Setting
from symlearn.claims.refute.confirm import Counterexample
from symlearn.claims.refute.metered import OPERATION
from symlearn.claims.refute.models.constants import Templates
from symlearn.claims.refute.models.evidence import Referee
from symlearn.claims.refute.models.optimiser import Optimiser
from symlearn.claims.refute.models.problems import Problem
from symlearn.claims.refute.models.shapes import Atoms, Shape, Shapes
from symlearn.claims.refute.points import PointSearch
from symlearn.claims.refute.probe import State
from symlearn.claims.refute.views import View
from symlearn.kernel.errors import SymlearnError, Undecided
from symlearn.kernel.language.claims import split_demands
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import FALSE, TRUE, Num, Term, term
from symlearn.runtime.budget import SECOND

_FEW = 6  # unknowns, up to which the exact search is worth a turn
_MANY = 120  # unknowns, past which a shape is given up
_LARGEST = 3000  # parts of a problem for the exact search
_GROUNDING = 15_000  # terms of one problem
_VISIT = 2500  # the work of the exact search on one visit
_PER_TERM = 16  # the work of grounding one term, and of solving equations in it
_SECOND_LOOK = 150_000  # work
_FIRST_ROUND = 5  # problems
_VERDICTS = {State.UNDEFINED: ("undefined", "refuted")}
_EITHER = ("refuted", "undefined")
_MOST_PLACES = 8  # that are learnt for one problem

_Solution = tuple[Mapping[str, Term], tuple[str, ...]]  # values for the unknowns, and the verdicts to try


class _Attack:
    """The searches on one problem."""

    def __init__(self, problem: Problem, setting: Setting) -> None:
        self.problem, self.setting, self.budget = problem, setting, setting.budget
        self.points: PointSearch | None = None
        self.templates: Templates | None = None
        self.optimiser: Optimiser | None = None
        self.visits = 0
        self._exact: Iterator[_Solution | None] = iter(())
        view, claim = problem.view, problem.claim
        if constants := claim.named(Sort.CONSTANT):
            if problem.size <= _LARGEST:
                self.templates = Templates(
                    view, constants, split_demands(claim)[0], self.budget, setting.random
                )
                self._exact = (None if x is None else (x, _EITHER) for x in self.templates.solutions())
            return
        with suppress(Undecided):
            self.optimiser = Optimiser(view, self.budget, seed=setting.random.randrange(2**32))
        if problem.size <= _LARGEST and (len(view.names) <= _FEW or self.optimiser is None):
            self.budget.work += problem.size * len(view.names)
            self.points = PointSearch(view, setting)
            self._exact = self._failures(self.points)

    def _failures(self, points: PointSearch) -> Iterator[_Solution | None]:
        for hit in points.failures():
            found = hit.point(self.problem.claim).items() if hit else ()
            values = {name: term(x) for name, x in found if isinstance(x, Fraction | Term)}
            yield (values, _VERDICTS.get(hit.state, _EITHER)) if hit else None

    def visit(self, descents: int) -> Iterator[_Solution | None]:
        self.visits += 1
        most = self.budget.work + _VISIT * (4 if self.optimiser is None else 1) * min(self.visits, 4)
        for found in self._exact:
            yield found
            if self.budget.work > most and not (self.points and self.points.promising):
                break
        for _ in range(descents if self.optimiser else 0):
            for values in self.optimiser.attempt() if self.optimiser else ():
                yield None if values is None else ({name: Num(x) for name, x in values.items()}, _EITHER)


class ModelSearch:
    def __init__(self, setting: Setting) -> None:
        self.claim, self.setting, self.budget = setting.claim, setting, setting.budget
        self.referee = Referee(self.claim)
        self._attacks: list[_Attack] = []
        self._seen: set[View | tuple[object, ...]] = set()
        self._bases: dict[Shape, Problem] = {}
        self._too_large: list[Shape] = []
        self._extent = 0  # of the last problem whose solution the kernel saw
        self._tried: set[object] = set()
        self._doubtful: list[tuple[Problem, _Solution]] = []

    @property
    def instances(self) -> int:
        return sum(attack.points.instances for attack in self._attacks if attack.points)

    @property
    def admissible(self) -> bool:
        """Whether a model was seen to meet the hypotheses in full."""
        return any(x.points and x.points.admissible and not x.problem.relaxed for x in self._attacks)

    def _problem(self, shape: Shape, places: Sequence[Fraction] = ()) -> Problem | None:
        """None if the shape is hopeless, or makes the same problem as an earlier one."""
        if any(_covers(shape, other) for other in self._too_large):
            return None
        base = self._bases.get(plain := replace(shape, flipped=None, seed=0))
        if shape != plain and (base is None or not base.varies_with(shape)):
            return None
        problem = Problem(self.claim, shape, _GROUNDING, places)
        try:
            problem.build()
        except (SymlearnError, RecursionError):
            if problem.grounder.work > _GROUNDING / 10:
                self._too_large.append(shape)
            return None
        finally:
            self.budget.work += 100 + _PER_TERM * problem.grounder.work
        view = problem.view
        self._bases.setdefault(shape, problem)
        self.budget.work += min(problem.size, _LARGEST) * 4
        if len(view.names) > _MANY:
            self._too_large.append(shape)
        key = view.given, view.show, tuple(problem.sketch.rest.items()), shape.fixed
        if key in self._seen or len(view.names) > _MANY or FALSE in view.given or view.show == TRUE:
            return None
        self._seen.add(key)
        return problem

    def _confirmed(self, problem: Problem, solution: _Solution) -> Counterexample | None:
        values, verdicts = solution
        before = self.referee.work
        try:
            tidy, plain = problem.filled(values, tidy=True), problem.filled(values, tidy=False)
            found = self.referee.confirm(*tidy, verdicts)
            if found is None and not self.referee.asked and tidy[0].entries != plain[0].entries:
                found = self.referee.confirm(*plain, verdicts)  # the kernel may have missed a tie
        except Undecided:
            return None
        self._extent = _extent(problem)
        self.budget.work += (self.referee.work - before) / OPERATION
        if found is None and self.referee.doubtful:
            self._doubtful.append((problem, solution))
        return found

    def _visit(self, attack: _Attack, descents: int) -> Iterator[Counterexample | None]:
        for solution in attack.visit(descents):
            if solution is None or (key := (attack, frozenset(solution[0].items()))) in self._tried:
                yield None
                continue
            self._tried.add(key)
            yield self._confirmed(attack.problem, solution)
            places = [*attack.problem.places, *self.referee.breaches]
            learnt = self.referee.breaches and len(places) <= _MOST_PLACES
            if learnt and (stricter := self._problem(attack.problem.shape, places)):
                self._attacks[self._attacks.index(attack)] = attack = _Attack(stricter, self.setting)
                yield from self._visit(attack, descents)
                return
            if self.referee.doubtful:
                return

    def counterexamples(self) -> Iterator[Counterexample | None]:
        """The first that is found, unless a second look at the smaller shapes finds a shorter one.

        None marks a place to pause.
        """
        for found in self._rounds():
            if found is None:
                yield None
                continue
            most = self.budget.work + _SECOND_LOOK
            smaller = [x for x in self._attacks if _extent(x.problem) < self._extent]
            for attack in sorted(smaller, key=lambda x: _extent(x.problem)) if self.setting.shrinking else ():
                for other in self._visit(attack, descents=4) if self.budget.work < most else ():
                    if other is not None:
                        yield min(found, other, key=lambda x: len(str(x.certificate["model"])))
                    yield None
            yield found

    def _rounds(self) -> Iterator[Counterexample | None]:
        shapes = iter(Shapes(self.claim))
        for turn in count():
            old, wanted = list(self._attacks), len(self._attacks) + _FIRST_ROUND * (turn + 1)
            for shape in shapes:
                self.budget.work += 10
                if shape is not None and (problem := self._problem(shape)):
                    self._attacks.append(attack := _Attack(problem, self.setting))
                    yield from self._visit(attack, descents=2 if turn or not attack.points else 0)
                yield None
                if len(self._attacks) >= wanted:
                    break
            else:
                if not self._doubtful and not any(
                    x.problem.view.names or x.visits < 2 for x in self._attacks
                ):
                    return
            self.budget.work += 100
            yield None
            for rank, attack in enumerate(old):
                if (turn + rank) % (1 + rank // 12) == 0:  # the simpler shapes are visited more often
                    self.budget.work += 10
                    yield from self._visit(attack, descents=3)
            if self._doubtful:  # the oldest and simplest gets a longer try
                self.referee.patience *= 4
                yield self._confirmed(*self._doubtful.pop(0))
                self.referee.patience //= 4
            self.referee.patience = min(self.referee.patience + SECOND // 50, SECOND)


def _extent(problem: Problem) -> int:
    """How many numbers a reader would have to take in."""
    return len(problem.sketch.unknowns)


def _covers(shape: Shape, other: Shape) -> bool:
    """Whether it is at least as large as the other."""

    def kind(x: Shape) -> tuple[object, ...]:
        return x.listed, x.sampled, x.atoms is Atoms.ONE, x.rule, x.coupling

    sizes = zip(shape.fixed, other.fixed, strict=False)
    longer = (shape.margin or 0) >= (other.margin or 0) and all(x >= y for (_, x), (_, y) in sizes)
    simpler_law = shape.atoms.value < other.atoms.value and other.atoms.value > Atoms.CENTRED.value
    return kind(shape) == kind(other) and longer and shape.dimension >= other.dimension and not simpler_law
