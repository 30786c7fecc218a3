"""The second layer of grounding: random variables, and the E, Var and Pr that remove them.

A finite law is gone through outcome by outcome. Any other leaves a named draw, which is then integrated.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from symlearn.kernel.checks.models import laws
from symlearn.kernel.checks.models.expectations import Expectations
from symlearn.kernel.checks.models.folding import (
    NO_VALUE,
    Vector,
    applied,
    both,
    either,
    minus,
    negation,
    one_if,
    plus,
    power,
    relation,
    times,
)
from symlearn.kernel.checks.models.frames import Frame, NeedsIndex, offset
from symlearn.kernel.checks.models.members import Members
from symlearn.kernel.checks.models.model import Atom, JointLaw, Member
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evidence import demand
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import ONE, ZERO, App, Formula, Num, Term, Var, app, term, variables

T = TypeVar("T")


class Own(NamedTuple):
    """A source of chance that only members of one name use: one member, or a count over a range of them."""

    name: str
    indices: Vector
    counted: bool = False

    @property
    def literal(self) -> bool:
        return not self.counted and all(isinstance(i, Num) for i in self.indices)


class Undrawn(Exception):
    """A finite law was met whose outcome is not yet fixed."""

    def __init__(self, key: Hashable, probabilities: Vector) -> None:
        self.key, self.probabilities = key, probabilities

    def depends_on(self, symbol: str) -> bool:
        return isinstance(self.key, Own) and any(symbol in variables(i) for i in self.key.indices)


def _chance(law: JointLaw, values: dict[Member, Term]) -> Term:
    """The probability that the members take these values."""
    agree = (
        both(relation(law.values[m][k], "==", x) for m, x in values.items())
        for k in range(len(law.probabilities))
    )
    return plus(*(times(p, one_if(same)) for p, same in zip(law.probabilities, agree, strict=True)))


class Randomness(Members):
    @cached_property
    def draws(self) -> dict[str, tuple[Hashable, App]]:
        """For the name of each draw, whose it is and its law."""
        return {}

    @cached_property
    def faults(self) -> list[tuple[Member | None, str, App]]:
        """The members that were met with a parameter out of range: each with its name and its law."""
        return []

    def _distribution(self, probabilities: Vector) -> Iterator[Formula]:
        yield from (relation(p, ">", 0) for p in self.checked(probabilities))
        yield relation(plus(*probabilities), "==", 1)

    def _independent(self, members: list[Member]) -> list[Member]:
        found = [member for member in members if member.name in self.claim.independent]
        for name, index in found:
            demand(
                bool(index) or not self.claim.sorts[name].indices, f"the members of {name} are independent"
            )
        return found

    def law_conditions(self, independence: bool = True) -> Iterator[Formula]:
        """The laws are laws, and what the claim calls independent is so."""
        listed = Counter(member for law in self.model.laws for member in law.values)
        demand(all(count == 1 for count in listed.values()), "a random variable has two laws")
        demand(len(self._independent(list(self.model.coupled))) <= 1, "independent variables share a draw")
        for atoms in self.model.each.values():
            yield from self._distribution(tuple(atom.probability for atom in atoms))
        for law in self.model.laws:
            yield from self._distribution(law.probabilities)
            for name, at in law.values:  # a listed member has its fixed law, even if it is not reached
                if self.claim.sorts[name].law and len(at) == len(self.claim.sorts[name].indices):
                    with suppress(Undrawn):
                        self.random(name, tuple(map(term, at)), Frame())
            members = self._independent(list(law.values))
            # The products then add up to 1 over these outcomes, so they vanish at all other values.
            for k in range(len(law.probabilities)) if independence and len(members) > 1 else ():
                values = {member: self.checked(law.values[member])[k] for member in members}
                apart = times(*(_chance(law, {member: x}) for member, x in values.items()))
                yield relation(_chance(law, values), "==", apart)

    def in_range(self, condition: Formula, frame: Frame) -> bool:
        """Whether some parameters have values, and are allowed."""
        if variables(condition):
            return self.decide(condition, frame)
        try:
            return self.truth.holds(condition)
        except Undefined:
            return False

    def random(self, name: str, indices: Vector, frame: Frame) -> Term:
        declared, member = self.claim.sorts[name], self.member(name, indices, frame)
        law = declared.law
        if law is not None:
            inner = frame.declaring(declared.indices, indices)
            law = App(law.op, tuple(self.number(arg, inner) for arg in law.args))
            if not self.in_range(laws.in_range(law), frame):
                self.faults.append((member, name, law))
                return NO_VALUE
        keys = [Member(name)] if member is None else [member, Member(name)]
        for key in keys:
            if joint := self.model.law(key):
                self._marginal(joint, key, law, frame)
                return self.checked(joint.values[key])[_outcome(joint, joint.probabilities, frame)]
        if law is not None and not laws.two_points(law):
            return self._continuous(Own(name, indices), law, keys, frame)
        atoms = self.model.each.get(name, (Atom(ONE, ZERO),)) if law is None else laws.two_points(law)
        if self.exact:
            atoms = tuple(atom for atom in atoms if self.decide(relation(atom.probability, ">", 0), frame))
        probabilities, values = zip(*atoms, strict=True)
        return self.checked(values)[_outcome(Own(name, indices), probabilities, frame)]

    def _marginal(self, joint: JointLaw, key: Member, law: App | None, frame: Frame) -> None:
        if law is not None:
            demand(bool(laws.two_points(law)), f"the law of {key.name} is not on two points")
            for probability, value in laws.two_points(law):
                self.require(relation(_chance(joint, {key: value}), "==", probability), frame)

    def _continuous(self, own: Own, law: App, keys: list[Member], frame: Frame) -> Term:
        centre, scale, draw = laws.standardised(law)
        sign = next((self.model.coupled[key] for key in keys if key in self.model.coupled), None)
        allowed = (None, 1, -1) if draw.op in laws.SYMMETRIC else (None, 1)
        demand(sign in allowed, f"the draw of {own.name} cannot have the sign {sign}")
        if frame.varies(draw) or (sign is None and any(variables(i) & frame.inner for i in own.indices)):
            raise NeedsIndex(f"each member of {own.name} has a draw of its own")
        if (
            self.exact
            and draw.op == "binomial"
            and not self.decide(relation(times(draw.args[1], minus(1, draw.args[1])), ">", 0), frame)
        ):
            return times(*draw.args)  # all its mass is at one point
        return plus(centre, times(sign or 1, scale, self._draw(own if sign is None else "coupled", draw)))

    def _draw(self, owner: Hashable, draw: App) -> Var:
        name = next((name for name, known in self.draws.items() if known == (owner, draw)), None)
        if name is None:
            self.draws[name := self.reserve("w")] = owner, draw
        return Var(name)

    def counts(self, law: Undrawn, symbol: str, first: Term, last: Term, frame: Frame) -> tuple[Term, Term]:
        """How many of a range of independent members with one law on two points take each value."""
        key, outer = law.key, (other for other in frame.drawn if isinstance(other, Own))
        shift = offset(key.indices[0], symbol) if isinstance(key, Own) and len(key.indices) == 1 else None
        if not isinstance(key, Own) or shift is None or len(law.probabilities) != 2 or self.exact:
            raise NeedsIndex("the members cannot be counted")
        if frame.varies(first, last, *law.probabilities) or any(other.name == key.name for other in outer):
            raise NeedsIndex("the members that would be counted are not alike")
        length = applied("max", 0, plus(minus(last, first), 1))
        ends = plus(first, shift), plus(last, shift)
        count = self._draw(Own(key.name, ends, counted=True), app("binomial", length, law.probabilities[1]))
        return minus(length, count), count

    def outcomes(self, ground: Callable[[Frame], T], frame: Frame) -> Iterator[tuple[Term, T, Frame]]:
        """The result at each outcome of the finite laws that it meets, with the probability of that."""
        pending = [(ONE, replace(frame, inner=frozenset(), drawn={}))]
        while pending:
            weight, current = pending.pop()
            try:
                found = ground(current)
            except Undrawn as law:
                branches = [
                    (times(weight, p), current.drawing(law.key, k)) for k, p in enumerate(law.probabilities)
                ]
                pending += reversed(branches)  # type: ignore[arg-type]
            else:
                yield weight, found, current

    def _integrator(self, body: Term | Formula, frame: Frame) -> Expectations:
        """Members whose indices are not literal might be one and the same, so only one may occur."""
        used = {name: self.draws[name] for name in variables(body) & self.draws.keys()}
        owners = [
            key for key in (*frame.drawn, *(owner for owner, _ in used.values())) if isinstance(key, Own)
        ]
        for owner in owners:
            if not owner.literal and sum(other.name == owner.name for other in owners) > 1:
                raise NeedsIndex(f"two members of {owner.name} might be the same")
        return Expectations(
            {name: draw for name, (_, draw) in used.items()}, partial(self.decide, frame=frame)
        )

    def _mean(self, body: Term, frame: Frame) -> Term:
        integrator = self._integrator(body, frame)
        if not integrator.draws:
            return body
        with suppress(Undecided, Undefined):
            short = integrator.mean(body)
            if not self.exact or (not variables(short) and self.truth.holds(relation(short, "==", short))):
                return short
        # The claim says nothing of a free random variable that would make an expectation infinite.
        free = any(self.claim.sorts[name].law is None for name in self.claim.named(Sort.RANDOM))
        if self.exact and (free or len(integrator.among(body)) > 1):
            raise Undecided("it is not clear whether an expectation has a value")
        return integrator.by_definition(body)

    def expectation(self, body: Term, frame: Frame, variance: bool = False) -> Term:
        found = list(self.outcomes(partial(self.number, body), frame))
        mean = plus(*(times(weight, self._mean(x, inner)) for weight, x, inner in found))
        if not variance:
            return mean
        return plus(
            *(times(weight, self._mean(power(minus(x, mean), 2), inner)) for weight, x, inner in found)
        )

    def surely(self, event: Formula, frame: Frame) -> Iterator[Formula]:
        """One condition for each outcome. The event holds almost surely if all of them hold."""
        # A model's own probabilities are positive, but that of a `bernoulli` variable may be 0 or 1.
        declared = (self.claim.sorts[name].law for name in variables(event) & self.claim.sorts.keys())
        degenerate = any(law is not None and law.op == "bernoulli" for law in declared)
        for weight, found, inner in self.outcomes(partial(self.formula, event), frame):
            if self._integrator(found, inner).draws:
                found = relation(self._mean(one_if(negation(found)), inner), "==", 0)
            yield either((relation(weight, "==", 0), found)) if degenerate else found


def _outcome(key: Hashable, probabilities: Vector, frame: Frame) -> int:
    if len(probabilities) == 1:
        return 0
    if key not in frame.drawn:
        raise Undrawn(key, probabilities)
    return frame.drawn[key]
