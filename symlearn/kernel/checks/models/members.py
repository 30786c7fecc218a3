"""The first layer of grounding: the values of numbers, vectors and functions, and of their sequences."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace

from symlearn.kernel.checks.models.folding import (
    Vector,
    applied,
    both,
    equal,
    negation,
    partial_terms,
    plus,
    relation,
)
from symlearn.kernel.checks.models.frames import Frame, NeedsIndex, offset
from symlearn.kernel.checks.models.functions import sample_of
from symlearn.kernel.checks.models.model import Member, Model, Quadratic, Sample, recurrent
from symlearn.kernel.checks.models.truth import Truth
from symlearn.kernel.errors import Rejected, Undecided, Undefined
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import INFINITY, Sort, is_integer
from symlearn.kernel.language.terms import (
    TRUE,
    ZERO,
    Formula,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    fresh,
    term,
    variables,
)

MAX_WORK = 1_000_000  # terms grounded
_SETTLING = 2  # indices past the last that is listed, after which every rest applies


class Members(ABC):
    """With `exact`, a grounded term is undefined only where the claim's own term is."""

    def __init__(self, claim: Claim, model: Model, truth: Truth, exact: bool, most: int = MAX_WORK) -> None:
        self.claim, self.model, self.truth, self.exact = claim, model, truth, exact
        self.work, self.most = 0, most
        self.conditions: dict[Formula, None] = {}  # what must hold for this to be a model, in order
        self.reached: dict[Member, Vector] = {}
        self.abstract: set[str] = set()  # variables that take no witness, as for members of a recurrence
        self._recurrent = recurrent(claim, model)
        self._open: set[Member] = set()
        self._stand_ins: dict[tuple[str, int, str | None], Vector] = {}
        self._offsets: list[tuple[str, int]] = []  # of the abstract members met so far
        self._reserved, self._used = set(claim.sorts), set[str]()

    @abstractmethod
    def vector(self, node: Term, frame: Frame) -> Vector:
        """The coordinates of a vector, or a number as one coordinate."""

    @abstractmethod
    def formula(self, node: Formula, frame: Frame) -> Formula: ...

    def number(self, node: Term, frame: Frame) -> Term:
        (found,) = self.vector(node, frame)
        return found

    def spend(self) -> None:
        self.work += 1
        if self.work > self.most:
            raise Undecided("the claim is too large to write out in this model")

    def symbol(self, stem: str, frame: Frame) -> str:
        """A name for a bound variable."""
        self._used.add(name := fresh(stem, [*self._reserved, *frame.symbols]))
        return name

    def reserve(self, stem: str) -> str:
        """A name that nothing else has or will have."""
        self._reserved.add(name := fresh(stem, self._reserved | self._used))
        return name

    def require(self, condition: Formula, frame: Frame) -> None:
        if frame.varies(condition):
            raise NeedsIndex("a condition on the model depends on a bound variable")
        self.conditions[condition] = None

    def decide(self, condition: Formula, frame: Frame) -> bool:
        """Evaluate a closed condition. Guess any other, and require that the guess is right."""
        if not variables(condition):
            try:
                return self.truth.holds(condition)
            except Undefined as problem:
                raise Undecided(str(problem)) from None
        if frame.varies(condition):
            raise NeedsIndex("a choice depends on a bound variable")
        if condition not in self.conditions and negation(condition) not in self.conditions:
            self.require(condition if self.model.guess(condition) else negation(condition), frame)
        return condition in self.conditions

    def whole(self, node: Term, frame: Frame) -> Term | None:
        """An index or a limit, as a literal if it is closed. None if it has no value that is an integer."""
        found = self.number(node, frame)
        if variables(found):
            if frame.varies(*partial_terms(found)):  # the grounded term need not keep it
                raise NeedsIndex("an index or a limit may have no value")
            if not is_integer(node, {*self.claim.integers, *frame.bound} - frame.reals):
                self.require(relation(applied("floor", found), "==", found), frame)
            return found
        try:
            exact = self.truth.value(found)
            if exact is None and not self.truth.holds(relation(applied("floor", found), "==", found)):
                return None
        except Undefined:
            if self.exact:
                return None
            raise
        if exact is None and (exact := self.truth.value(applied("floor", found))) is None:
            raise Undecided("an index or a limit is too large")
        return Num(exact) if exact.denominator == 1 else None

    def at_least(self, x: Term, bound: Term | int, frame: Frame) -> bool:
        least, limit = frame.least(x), term(bound)
        if frame.varies(x):
            return least is not None and isinstance(limit, Num) and least >= limit.value
        return self.decide(relation(x, ">=", limit), frame)

    def member(self, name: str, indices: Vector, frame: Frame) -> Member | None:
        """The member, if its indices are literal. Otherwise it must come after all that are listed."""
        literal = tuple(int(i.value) for i in indices if isinstance(i, Num))
        if len(literal) == len(indices):
            return Member(name, literal)
        last = self.model.last_indices(name)
        if last and not any(self.at_least(i, k + 1, frame) for i, k in zip(indices, last, strict=True)):
            raise NeedsIndex(f"an index of {name} may be one that is listed")
        return None

    def checked(self, numbers: Vector) -> Vector:
        """A number of the model that has no value must not pass for a fault of the claim."""
        try:
            for x in numbers:
                if not variables(x):
                    self.truth.value(x)
                elif self.exact:
                    self.require(relation(x, "==", x), Frame())
        except Undefined as problem:
            raise Rejected(f"a number in the model has no value: {problem}") from None
        return numbers

    def width(self, name: str) -> int:
        return self.model.dimension if self.claim.sorts[name].sort == Sort.VECTOR else 1

    def entry(self, name: str, indices: Vector, frame: Frame) -> Vector:
        shift = offset(indices[0], frame.endless) if name in self._recurrent else None
        if shift is not None and self.claim.sorts[name].sort != Sort.INT:
            return self._stand_in(name, shift, frame)
        member = self.member(name, indices, frame)
        if member is not None:
            return self._entry(member)
        if name in self._recurrent:
            raise NeedsIndex(f"{name} is given by a recurrence")
        found = self._rest(name, indices, frame)
        if self.exact and frame.varies(*found):
            raise NeedsIndex(f"the rest of {name} might have no value")
        return self._typed(name, found, frame)

    def _typed(self, name: str, found: Vector, frame: Frame) -> Vector:
        self.checked(found)
        integers = [symbol for symbol, least in frame.symbols.items() if least is not None]
        if self.claim.sorts[name].sort == Sort.INT and not is_integer(found[0], integers):
            self.require(relation(applied("floor", found[0]), "==", found[0]), frame)
        return found

    def _entry(self, member: Member) -> Vector:
        if member not in self.reached:
            demand(member not in self._open, f"{member} is defined by itself")
            self._open.add(member)
            try:
                found = self.model.entry(member) or self._unlisted(member)
            finally:
                self._open.remove(member)
            self.reached[member] = self._typed(member.name, found, Frame())
        return self.reached[member]

    def _unlisted(self, member: Member) -> Vector:
        name, index = member
        demand(bool(index), f"the model has no value for {name}")
        if name in self._recurrent:
            last = self._last(name)
            if index[0] <= last:
                return (ZERO,) * self.width(name)
            if Member(name, (index[0] - 1,)) not in self.reached:
                for k in range(last + 1, index[0]):  # in order, so that the recursion stays shallow
                    self._entry(Member(name, (k,)))
        return self._rest(name, tuple(map(term, index)), Frame())

    def _last(self, name: str) -> int:
        last = self.model.last_indices(name)
        if last is None:
            raise Rejected(f"the recurrence for {name} has no first member")
        return last[0]

    def _rest(self, name: str, indices: Vector, frame: Frame) -> Vector:
        inner = frame.declaring(self.claim.sorts[name].indices, indices)
        rest = self.model.rest.get(name) or (ZERO,) * self.width(name)
        return tuple(x for part in rest for x in self.vector(part, inner))

    def sample(self, name: str, point: Vector, frame: Frame) -> Sample:
        """The value and the gradient of a function."""
        if isinstance(f := self.model.functions[name], Quadratic):
            self.checked((f.height, *f.slope, *f.curvature))
            return sample_of(f, point)
        if frame.varies(*point):
            raise NeedsIndex(f"{name} is known only at some points")
        listed = self.model.samples(name, point)
        closed = (row for row in listed if not any(map(variables, (*point, *row.at))))
        equals = (row for row in closed if self.decide(equal(row.at, point), frame))
        found = next((row for row in listed if row.at == point), None) or next(equals, None)
        if found is None:
            raise Rejected(f"the model does not give {name} at a point where it is needed")
        self.checked((*found.at, found.value, *found.gradient))
        return found

    # Under an endless `all`, the members of a recurrence are variables, of which some facts are known.

    def _stand_in(self, name: str, shift: int, frame: Frame) -> Vector:
        key = name, shift, frame.endless
        if key not in self._stand_ins:
            names = [self.reserve(f"{name}_") for _ in range(self.width(name))]
            self._stand_ins[key] = tuple(map(Var, names))
            self.abstract.update(names)
        self._offsets.append((name, shift))
        return self._stand_ins[key]

    @property
    def _settled(self) -> int:
        """The index from which the invariant holds."""
        lasts = filter(None, map(self.model.last_indices, self.claim.sorts))
        return max(self._last(self._recurrent[0]), *map(max, lasts)) + _SETTLING

    def _invariant(self, index: Term, frame: Frame) -> Formula:
        names = self.claim.sorts[self._recurrent[0]].indices
        return self.formula(self.model.invariant, frame.declaring(names, (index,)))

    def _equation(self, name: str, shift: int, frame: Frame) -> Formula:
        index = plus(Var(frame.endless or ""), shift)
        rule = self._rest(name, (index,), frame)
        return equal(self._stand_in(name, shift, frame), rule)

    def _closed(self, premise: Formula, body: Formula, frame: Frame) -> Formula:
        """The body, for all values of the abstract members that meet the premise."""
        found: Formula = body if premise == TRUE else Or((negation(premise), body))
        own = [x for (_, _, symbol), row in self._stand_ins.items() if symbol == frame.endless for x in row]
        for x in reversed(own):
            found = Quantified(True, found, x) if variables(x) <= variables(found) else found
        return found

    def endlessly(self, ground: Callable[[Frame], Formula], frame: Frame, start: int) -> Formula:
        """Ground the body of an `all` from `start` on. If it meets a recurrence, the result implies it."""
        before = len(self._offsets)
        try:
            found = ground(frame)
            met = sorted(set(self._offsets[before:]), key=lambda m: (m[1], self._recurrent.index(m[0])))
            if not met:
                return found
            if start + met[0][1] <= self._settled:
                raise NeedsIndex("the recurrence has not yet taken over")
            t, shifts = Var(frame.endless or ""), range(met[0][1] - 1, met[-1][1] + 1)
            facts = [self._invariant(plus(t, shift), frame) for shift in shifts]
            return self._closed(both([*facts, *(self._equation(*m, frame) for m in met)]), found, frame)
        finally:
            del self._offsets[before:]

    def induction(self) -> Iterator[Formula]:
        """The conditions under which the recurrences define every member, and keep the invariant."""
        if not self._stand_ins:
            return
        for name in self._recurrent:
            self._entry(Member(name, (self._settled,)))
        yield self._invariant(term(self._settled), Frame())
        t = self.symbol("t", Frame())
        frame = replace(Frame().opening(t, self._settled + 1), endless=t)
        equations = []
        for k, name in enumerate(self._recurrent):
            self._offsets.clear()
            self._rest(name, (Var(t),), frame)
            earlier = all(c < 0 or (c == 0 and other in self._recurrent[:k]) for other, c in self._offsets)
            demand(earlier, f"the recurrence for {name} uses a member that does not come before")
            equations.append(self._equation(name, 0, frame))
        self._offsets.clear()
        before, after = self._invariant(plus(Var(t), -1), frame), self._invariant(Var(t), frame)
        demand(all(c <= 0 for _, c in self._offsets), "the invariant mentions a later member")
        step = self._closed(both([before, *equations]), after, frame)
        yield Quantified(True, step, Var(t), (term(self._settled + 1), INFINITY))
