"""A model of a given shape, whose numbers are unknowns. It makes them up as grounding asks for them."""

from contextlib import suppress
from fractions import Fraction
from random import Random

from symlearn.claims.refute.models.recurrences import recurrences
from symlearn.claims.refute.models.shapes import Atoms, Rule, Shape
from symlearn.kernel.checks.models.folding import HALF, Vector, minus, negative, plus, power, times
from symlearn.kernel.checks.models.laws import SYMMETRIC, two_points
from symlearn.kernel.checks.models.model import Atom, Index, JointLaw, Member, Model, Quadratic, Sample
from symlearn.kernel.errors import Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort, holds
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.sorts import Sort
from symlearn.kernel.language.terms import ONE, ZERO, Formula, Num, Term, Var, substitute, variables

_QUICK = Effort((128,), terms=1000)
_EVERYWHERE = 10**9  # as the last index that is listed
_TRIALS = 16  # points at which a guess is tried
_COUNTS = {Atoms.ONE: 1, Atoms.THREE: 3, Atoms.FOUR: 4}


class Sketch(Model):
    def __init__(self, claim: Claim, shape: Shape) -> None:
        super().__init__(shape.dimension)
        self.claim, self.shape, self.fixed = claim, shape, dict(shape.fixed)
        self.unknowns: dict[str, bool] = {}  # in order of appearance, with whether each is an integer
        self.guesses, self._vectors = 0, 0
        self._joint: JointLaw | None = None
        sizes = [int(x) for x in self.fixed.values()]
        self._horizon = _EVERYWHERE if shape.margin is None else max([0, *sizes]) + shape.margin
        for name in claim.named(Sort.FUNCTION):
            rows = () if shape.sampled else (self._row(f"{name} {role}") for role in ("slope", "curvature"))
            self.functions[name] = [] if shape.sampled else Quadratic(self.unknown(f"{name} height"), *rows)
        if shape.margin is not None:
            self.rest = recurrences(claim, endless=True, tight=shape.rule is Rule.TIGHT)
        for name, own in claim.sorts.items():
            if own.sort == Sort.RANDOM:
                self._prepare_law(name)
            elif own.indices and name not in self.rest and (shape.margin is not None or not shape.listed):
                self.rest[name] = tuple(self._rule(name, j) for j in range(self._width(name)))

    def unknown(self, name: str, whole: bool = False) -> Var:
        self.unknowns.setdefault(name, whole)
        return Var(name)

    def _row(self, name: str, length: int | None = None) -> Vector:
        return tuple(self.unknown(f"{name} {j}") for j in range(length or self.dimension))

    def _width(self, name: str) -> int:
        return self.dimension if self.claim.sorts[name].sort == Sort.VECTOR else 1

    def _rule(self, name: str, coordinate: int) -> Term:
        own, rule = self.claim.sorts[name], self.shape.rule
        if rule in (Rule.ZERO, Rule.TIGHT):
            return ZERO
        whole, t = own.sort == Sort.INT, Var(own.indices[0])
        size = self.unknown(f"{name} size {coordinate}", whole)
        if rule is Rule.LINEAR:
            return plus(size, times(self.unknown(f"{name} step {coordinate}", whole), t))
        if whole or rule in (Rule.CONSTANT, Rule.SPIKE):
            return size
        if rule is Rule.ALTERNATING:
            return plus(size, times(self.unknown(f"{name} swing {coordinate}"), power(-1, t)))
        rate = self.unknown(f"{name} rate")
        return times(size, power(t, rate) if rule is Rule.POWER else power(rate, t))

    def last_indices(self, name: str) -> Index | None:
        own = self.claim.sorts[name]
        if self.shape.listed and own.indices:
            return (self._horizon,) * len(own.indices)
        if self.shape.rule is Rule.SPIKE and own.indices and own.sort != Sort.RANDOM:
            return (1,) * len(own.indices)
        return super().last_indices(name)

    def _is_listed(self, member: Member) -> bool:
        if self.shape.listed:
            return all(i <= self._horizon for i in member.at)
        return not member.at or (self.shape.rule is Rule.SPIKE and set(member.at) == {1})

    def entry(self, member: Member) -> Vector | None:
        if (found := super().entry(member)) or not self._is_listed(member):
            return found
        name, sort = member.name, self.claim.sorts[member.name].sort
        if name in self.fixed:
            found = (Num(self.fixed[name]),)
        elif sort != Sort.VECTOR:
            found = (self.unknown(str(member), sort == Sort.INT),)
        elif member.at or any(isinstance(f, Quadratic) for f in self.functions.values()):
            found = self._row(str(member))
        else:  # a rotation puts the k-th vector in the first k coordinates
            self._vectors += 1
            found = self._row(str(member), min(self._vectors, self.dimension))
            found += (ZERO,) * (self.dimension - len(found))
        self.entries.setdefault(name, {})[member.at] = found
        return found

    def samples(self, name: str, wanted: Vector) -> list[Sample]:
        listed = super().samples(name, wanted)
        if all(row.at != wanted for row in listed):
            label = f"{name} sample {len(listed)}"
            listed.append(Sample(wanted, self.unknown(f"{label} value"), self._row(f"{label} gradient")))
        return listed

    def _probabilities(self, label: str) -> Vector:
        atoms = self.shape.atoms
        if atoms in (Atoms.SYMMETRIC, Atoms.FAIR):
            return HALF, HALF
        if atoms is Atoms.TRIDENT:
            p = self.unknown(f"{label} probability")
            return p, minus(1, times(2, p)), p
        free = self._row(f"{label} probability", n - 1) if (n := _COUNTS.get(atoms, 2)) > 1 else ()
        return (minus(1, plus(*free)), *free)

    def _values(self, label: str, probabilities: Vector) -> Vector:
        if self.shape.atoms is Atoms.SYMMETRIC:
            return negative(a := self.unknown(f"{label} value")), a
        if self.shape.atoms is Atoms.TRIDENT:
            return negative(a := self.unknown(f"{label} value")), ZERO, a
        if self.shape.atoms is Atoms.CENTRED:
            width = self.unknown(f"{label} width")
            return negative(times(probabilities[1], width)), times(probabilities[0], width)
        return self._row(f"{label} value", len(probabilities))

    def _prepare_law(self, name: str) -> None:
        """The laws that do not wait for a member to be reached."""
        own, shape = self.claim.sorts[name], self.shape
        together = shape.coupling != 0 and name not in self.claim.independent
        if own.law is None:
            by_rule = not shape.listed or (shape.margin is not None and shape.rule is not Rule.ZERO)
            if own.indices and by_rule and not together:
                probabilities = self._probabilities(name)
                self.each[name] = tuple(map(Atom, probabilities, self._values(name, probabilities)))
        elif together and not two_points(own.law):
            opposite = shape.coupling < 0 and own.law.op in SYMMETRIC
            self.coupled[Member(name)] = -1 if opposite and self.coupled else 1
            if opposite and len(own.indices) == 1:
                self.coupled[Member(name, (2,))] = -self.coupled[Member(name)]

    def law(self, member: Member) -> JointLaw | None:
        own, free = self.claim.sorts[member.name], member.name not in self.claim.independent
        whole_sequence = bool(own.indices) and not member.at
        if self.shape.listed:
            wanted = not whole_sequence and self._is_listed(member)
        else:
            wanted = not member.at and (not whole_sequence or (free and self.shape.coupling != 0))
        if (found := super().law(member)) or not wanted:
            return found
        if own.law is not None:
            return self._named_together(member) if free and self.shape.coupling else None
        if free:
            return self._dependent(member)
        return self._factor(member) or self._alone(member)

    def _alone(self, member: Member) -> JointLaw:
        label = member.name if self.shape.alike else str(member)
        probabilities = self._probabilities(label)
        self.laws.append(law := JointLaw(probabilities, {member: self._values(label, probabilities)}))
        return law

    @property
    def _mixed(self) -> bool:
        """Whether the dependent variables are functions of two independent ones."""
        free = [name for name in self.claim.named(Sort.RANDOM) if self.claim.sorts[name].law is None]
        independent = [name in self.claim.independent for name in free]
        return any(independent) and not all(independent) and self.shape.atoms in (Atoms.TWO, Atoms.FAIR)

    def _shared(self) -> JointLaw:
        if self._joint is None:
            probabilities = self._probabilities("the first law")
            if self._mixed:
                probabilities = tuple(
                    times(p, q) for p in probabilities for q in self._probabilities("the second law")
                )
            self.laws.append(joint := JointLaw(probabilities, {}))
            self._joint = joint
        return self._joint

    def _dependent(self, member: Member) -> JointLaw:
        law = self._shared()
        law.values[member] = self._values(str(member), law.probabilities)
        return law

    def _factor(self, member: Member) -> JointLaw | None:
        if not self._mixed:
            return None
        law = self._shared()
        taken = sum(other.name in self.claim.independent for other in law.values)
        if taken >= 2:
            return None
        low, high = self._row(f"{member} value", 2)
        law.values[member] = (low, high, low, high) if taken else (low, low, high, high)
        return law

    def _named_together(self, member: Member) -> JointLaw | None:
        """Variables with one law on two points are equal or, if its two points are as likely, opposite."""
        own = self.claim.sorts[member.name]
        if own.law is None or any(x in own.indices or self.claim.sorts[x].indices for x in own.law.free):
            return None
        scalars = {x: (self.entry(Member(x)) or (ONE,))[0] for x in own.law.free}
        if not (atoms := two_points(substitute(own.law, scalars))):
            return None
        probabilities, values = zip(*atoms, strict=True)
        law = next((x for x in self.laws if x.probabilities == probabilities and x is not self._joint), None)
        if law is None or any(other.name in self.claim.independent for other in law.values):
            self.laws.append(law := JointLaw(probabilities, {}))
        law.values[member] = values[::-1] if self.shape.coupling < 0 and len(law.values) % 2 else values
        return law

    def guess(self, condition: Formula) -> bool:
        """True if it can be, unless this is the guess that the shape flips."""
        random, seen = Random(0), set()
        for _ in range(_TRIALS):
            point = {
                name: Fraction(
                    random.randint(-2, 12), 1 if self.unknowns.get(name) else random.choice((2, 7, 12))
                )
                for name in sorted(variables(condition))
            }
            with suppress(Undecided, Undefined):
                seen.add(holds(condition, point, _QUICK))
        self.guesses += 1
        if self.guesses - 1 == self.shape.flipped:
            return False
        return True in seen or not seen
