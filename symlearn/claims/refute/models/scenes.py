"""What a reader needs to see of a counterexample that is a model."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import cast

from symlearn.claims import values as shown
from symlearn.claims.refute.confirm import Counterexample, Scene
from symlearn.claims.restrictions import Recorder
from symlearn.kernel.checks.models.check import read_witnesses
from symlearn.kernel.checks.models.folding import Vector
from symlearn.kernel.checks.models.frames import Frame
from symlearn.kernel.checks.models.functions import sample_of
from symlearn.kernel.checks.models.grounding import Grounder
from symlearn.kernel.checks.models.model import Member, Quadratic, read_model
from symlearn.kernel.checks.models.truth import Truth
from symlearn.kernel.errors import SymlearnError, Undefined
from symlearn.kernel.language.claims import Claim, split_demands
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Sort, is_infinite, is_random, is_vector
from symlearn.kernel.language.terms import (
    BINDERS,
    ONE,
    ZERO,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Or,
    Quantified,
    Term,
    Var,
    app,
    bound_name,
    children,
    fresh,
    indicator,
    sub,
    substitute,
    variables,
)

_MOST_SCANNED = 2000  # instances of a range
_MOST_SHOWN = 4  # comparisons that fail together
_Node = Term | Formula


class ModelScene(Scene):
    def __init__(self, claim: Claim, found: Counterexample, recorder: Recorder) -> None:
        super().__init__(claim, found, recorder)
        self.model = read_model(claim, found.certificate["model"])
        self.witnesses = read_witnesses(claim, found.certificate)
        # The kernel has checked the certificate, so a quantifier without a witness holds.
        self.truth = Truth(proved=lambda _: True, witnesses=self.witnesses, concluding=True)
        self.grounder = Grounder(claim, self.model, self.truth, found.certificate["verdict"] == "undefined")
        self.grounder.grounded()

    def at_model(self, term: Term) -> Term:
        """A number of the claim, as a term without variables other than the constants."""
        return self.grounder.number(term, Frame())

    def values(self) -> shown.Values:
        names = (name for name, own in self.claim.sorts.items() if own.sort != Sort.CONSTANT)
        return {name: self._meaning(name) for name in names}

    def _number(self, x: Term) -> shown.Scalar:
        if variables(x):
            return shown.Expression(text(x))
        found = self.instance.value(x, 48)
        if isinstance(found, Fraction):
            return int(found) if found.denominator == 1 else found
        return shown.Irrational(self._decimal_of(x), equals=text(x) if len(text(x)) < 200 else None)

    def _vector(self, row: Vector) -> shown.Vector:
        return shown.Vector(tuple(map(self._number, row)))

    def _entry(self, name: str, row: Vector) -> shown.Scalar | shown.Vector:
        if self.claim.sorts[name].sort != Sort.VECTOR:
            return self._number(row[0])
        return shown.Expression(text(row[0])) if is_vector(row[0]) else self._vector(row)

    def _meaning(self, name: str) -> shown.Value:
        own = self.claim.sorts[name]
        if own.sort == Sort.FUNCTION:
            return self._function(name)
        if own.sort == Sort.RANDOM:
            return self._random(name)
        zero = (ZERO,) * self.grounder.width(name)
        if not own.indices:
            found = self._entry(name, self.model.entry(Member(name)) or zero)
            return Fraction(found) if isinstance(found, int) and own.sort == Sort.REAL else found
        listed = self.model.entries.get(name, {})
        rest = self.model.rest.get(name)
        reached = {
            at: row for (other, at), row in self.grounder.reached.items() if other == name and not rest
        }
        entries = {at: self._entry(name, row) for at, row in sorted({**reached, **listed}.items())}
        ruled = rest or not entries or self._has_endless_range(name)
        return shown.Table(own.indices, entries, self._entry(name, rest or zero) if ruled else None)

    def _has_endless_range(self, name: str) -> bool:
        def endless(node: _Node) -> bool:
            limits = children(node)[2:] if bound_name(node) else ()
            here = any(isinstance(x, App) and is_infinite(x) for x in limits) and name in variables(node)
            return here or any(map(endless, children(node)))

        return any(map(endless, (*self.claim.given, self.claim.show)))

    def _function(self, name: str) -> shown.Formula | shown.Samples:
        f = self.model.functions[name]
        if isinstance(f, Quadratic):
            stem = fresh("u", self.claim.sorts)
            names = (
                [stem]
                if self.model.dimension == 1
                else [f"{stem}{j + 1}" for j in range(self.model.dimension)]
            )
            return shown.Formula(tuple(names), text(sample_of(f, tuple(map(Var, names))).value))
        rows = (shown.Sample(self._vector(x.at), self._number(x.value), self._vector(x.gradient)) for x in f)
        return shown.Samples(tuple(rows))

    def _outcomes(self, probabilities: Vector, values: Vector, beside: tuple[str, ...] = ()) -> shown.Law:
        pairs = zip(map(self._number, values), map(self._number, probabilities), strict=True)
        return shown.Law(tuple(pairs), beside)

    def _law(self, member: Member) -> shown.Law | shown.NamedLaw:
        if joint := self.model.law(member):
            beside = tuple(str(other) for other in joint.values if other != member)
            return self._outcomes(joint.probabilities, joint.values[member], beside)
        own = self.claim.sorts[member.name]
        if own.law is None:
            return self._outcomes(*zip(*self.model.each.get(member.name, [(ONE, ZERO)]), strict=True))
        law: Term = own.law
        with suppress(SymlearnError):
            if member.at or variables(law).isdisjoint(own.indices):
                frame = Frame().declaring(
                    own.indices[: len(member.at)], tuple(Num(Fraction(i)) for i in member.at)
                )
                law = App(own.law.op, tuple(self.grounder.number(x, frame) for x in own.law.args))
        return shown.NamedLaw(text(law), self.model.coupled.get(member, 0))

    def _random(self, name: str) -> shown.Value:
        own, whole = self.claim.sorts[name], Member(name)
        if not own.indices:
            return self._law(whole)
        listed = [*(member for law in self.model.laws for member in law.values), *self.model.coupled]
        entries = {
            member.at: self._law(member) for member in sorted(listed) if member.name == name and member.at
        }
        ruled = not entries or whole in listed or name in self.model.each or self._has_endless_range(name)
        rest = self._law(whole) if ruled else None
        return shown.Table(own.indices, entries, rest, same=self.model.law(whole) is not None)

    def _holds(self, formula: Formula, frame: Frame) -> bool:
        if is_random(formula):
            return all(map(self.truth.holds, self.grounder.surely(formula, frame)))
        return self.truth.holds(self.grounder.formula(formula, frame))

    def _frames(self, binder: _Node, frame: Frame) -> Iterator[Frame]:
        """Those of the instances of a binder that can be gone through."""
        name, limits = bound_name(binder) or "", cast(Vector, children(binder)[2:])
        if not limits:
            width = self.model.dimension if is_vector(children(binder)[1]) else 1
            used = sum(len(value) for key, value in frame.bound.items())
            rows = (row[used : used + width] for row in self.witnesses)
            yield from (frame.binding(name, row) for row in rows if len(row) == width)
        elif not is_infinite(limits[0]) and isinstance(first := self.grounder.whole(limits[0], frame), Num):
            last = None if is_infinite(limits[1]) else self.grounder.whole(limits[1], frame)
            length = int(last.value - first.value) + 1 if isinstance(last, Num) else _MOST_SCANNED
            yield from (
                frame.binding(name, (Num(first.value + k),)) for k in range(min(length, _MOST_SCANNED))
            )

    def failures(self) -> tuple[shown.Comparison, ...]:
        """None are shown where the sides depend on constants."""
        found = []
        with suppress(SymlearnError):
            for part, frame in islice(self._deciding_at(self.claim.show, False, Frame()), _MOST_SHOWN):
                sides = (self.grounder.number(side, frame) for side in (part.left, part.right))
                if variables(grounded := Cmp(part.op, *sides)):
                    break
                found.append(replace(self._compared(grounded), text=_placed(part, frame.bound)))
        return tuple(found)

    def _deciding_at(self, formula: Formula, truth: bool, frame: Frame) -> Iterator[tuple[Cmp, Frame]]:
        if is_random(formula):
            yield Cmp("==", app("Pr", indicator(formula)), ONE), frame
        elif isinstance(formula, Cmp):
            apart = Cmp(formula.op, app("norm", sub(formula.left, formula.right)), ZERO)
            yield apart if is_vector(formula.left) else formula, frame
        elif isinstance(formula, Not):
            yield from self._deciding_at(formula.part, not truth, frame)
        elif not self.claim.named(Sort.CONSTANT):
            if isinstance(formula, Quantified):
                parts = ((formula.body, inner) for inner in self._frames(formula, frame))
                one_settles = formula.every != truth
            else:
                parts, one_settles = (
                    ((part, frame) for part in formula.parts),
                    isinstance(formula, Or) == truth,
                )
            for part, inner in parts:
                if not one_settles or self._holds(part, inner) == truth:
                    yield from self._deciding_at(part, truth, inner)
                    if one_settles:
                        return

    def undefined(self) -> tuple[str, str]:
        for _, name, own in self.grounder.faults:
            if self.claim.sorts[name].sort == Sort.FUNCTION:
                return f"{name}: {text(own)}", "the argument of a property is negative or has no value"
        for formula in (*split_demands(self.claim)[1], self.claim.show):
            if found := self._culprit(formula, Frame()):
                return found
        return "a term", "it has no value, whatever the constants are"

    def _problem(self, node: _Node, frame: Frame) -> str:
        """Why a term or formula has no value; nothing if it has one, or if that cannot be told."""
        try:
            if isinstance(node, Num | Var | App):
                for _, row, _ in self.grounder.outcomes(
                    lambda inner: self.grounder.vector(node, inner), frame
                ):
                    for x in row:
                        if not variables(x):
                            self.truth.value(x)
            elif self.claim.named(Sort.CONSTANT):
                return next(filter(None, (self._problem(part, frame) for part in children(node)[:2])), "")
            else:
                self._holds(node, frame)
        except Undefined as problem:
            return str(problem)
        except SymlearnError:
            pass
        return ""

    def _culprit(self, node: _Node, frame: Frame) -> tuple[str, str] | None:
        """The innermost part that has no value, and why."""
        if isinstance(node, Num | Var) or not (problem := self._problem(node, frame)):
            return None
        parts = [(part, frame) for part in children(node)]
        if bound_name(node):
            instances = () if isinstance(node, App) and node.op == "integral" else self._frames(node, frame)
            parts = [*parts[2:], *((children(node)[0], inner) for inner in islice(instances, 200))]
        for part, inner in parts:
            if not (isinstance(part, App) and is_infinite(part)) and (found := self._culprit(part, inner)):
                return found
        return _placed(node, frame.bound), self._reason(node, frame, problem)

    def _reason(self, node: _Node, frame: Frame, problem: str) -> str:
        """Grounding writes 1/0 for a term that has no value for a reason of its own."""
        if problem != "division by zero" or isinstance(node, Indicator):
            return problem
        if isinstance(node, App) and node.op in ("entry", "vector", "random"):
            if any(self.grounder.whole(i, frame) is None for i in node.args[1:]):
                return "an index is not an integer"
            laws = (law for _, name, law in self.grounder.faults if Var(name) == node.args[0])
            return next((f"a parameter of {text(law)} is out of range" for law in laws), problem)
        if isinstance(node, Quantified) or (isinstance(node, App) and node.op in BINDERS):
            limits = [x for x in cast(Vector, children(node)[2:]) if not is_infinite(x)]
            if any(self.grounder.whole(x, frame) is None for x in limits):
                return "a limit is not an integer"
            if isinstance(node, App) and node.op in ("maximum", "minimum"):
                return f"the {node.op} over an empty range"
        return problem


def _placed(node: _Node, bound: Mapping[str, Vector]) -> str:
    """Its text, with the values of the numbers that are bound around it."""
    own = {name: row for name, row in bound.items() if name in variables(node)}
    numbers = {name: row[0] for name, row in own.items() if len(row) == 1 and not _is_vector_in(name, node)}
    rest = [f"{name} = ({', '.join(map(text, row))})" for name, row in own.items() if name not in numbers]
    return " at ".join([text(substitute(node, numbers)), *rest])


def _is_vector_in(name: str, node: _Node) -> bool:
    return node == app("vector", Var(name)) or any(_is_vector_in(name, part) for part in children(node))
