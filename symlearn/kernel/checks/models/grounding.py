"""Ground a claim in a model: write its formulas as formulas about numbers alone."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from symlearn.kernel.checks.models import functions
from symlearn.kernel.checks.models.folding import (
    NO_VALUE,
    Vector,
    applied,
    both,
    dot,
    either,
    equal,
    negation,
    norm,
    one_if,
    partial_terms,
    relation,
)
from symlearn.kernel.checks.models.frames import Frame
from symlearn.kernel.checks.models.laws import two_points
from symlearn.kernel.checks.models.model import Quadratic
from symlearn.kernel.checks.models.ranges import UNDEFINED, Ranges
from symlearn.kernel.language.claims import split_demands
from symlearn.kernel.language.sorts import MOMENTS, Sort, is_random
from symlearn.kernel.language.terms import (
    BINDERS,
    TRUE,
    ZERO,
    And,
    App,
    Cmp,
    Formula,
    Indicator,
    Not,
    Num,
    Quantified,
    Term,
    Var,
)


class Grounded(NamedTuple):
    """The constants are the only free variables, if the model's numbers have no others."""

    conditions: tuple[Formula, ...]  # under which the model is one
    given: tuple[Formula, ...]
    show: Formula


class Grounder(Ranges):
    """
    >>> from symlearn.kernel.checks.models.model import read_model
    >>> from symlearn.kernel.checks.models.truth import Truth
    >>> from symlearn.kernel.language.claims import read_claim
    >>> from symlearn.kernel.language.printer import text
    >>> claim = read_claim({"vector": ["x[t]"], "show": "norm(sum(x[t], (t, 1, 2))) <= 1"})
    >>> model = read_model(claim, {"dimension": 2, "values": {"x[1]": ["1", "0"], "x[2]": ["0", "1"]}})
    >>> text(Grounder(claim, model, Truth(), exact=False).grounded().show)
    'sqrt(2) <= 1'
    """

    @cached_property
    def _moments(self) -> dict[object, Term]:
        return {}

    def grounded(self, independence: bool = True) -> Grounded:
        """A search that builds its laws as products may leave out the conditions for independence."""
        given = [
            part for hypothesis in split_demands(self.claim)[1] for part in self.whole_formula(hypothesis)
        ]
        show = both(self.whole_formula(self.claim.show))
        properties = {name: self._properties(name, given) for name in self.claim.named(Sort.FUNCTION)}
        found = [*self.induction(), *self.law_conditions(independence)]
        for name, own in properties.items():
            f = self.model.functions[name]
            if isinstance(f, Quadratic):
                found += functions.quadratic_conditions(f, own)
            else:
                found += functions.interpolation_conditions(f, own)
        conditions = (part for part in dict.fromkeys((*found, *self.conditions)) if part != TRUE)
        return Grounded(tuple(conditions), tuple(part for part in given if part != TRUE), show)

    def _properties(self, name: str, given: list[Formula]) -> functions.Properties:
        """A property whose argument is out of range is an undefined hypothesis."""
        found = defaultdict[str, list[Term]](list)
        for own in self.claim.sorts[name].properties:
            size = self.number(own.args[0], Frame()) if own.args else ZERO
            if self.in_range(relation(size, ">=", 0), Frame()):
                found["strongly_convex" if own.op == "convex" else own.op].append(size)
            else:
                self.faults.append((None, name, App(own.op, (size,))))
                given.append(UNDEFINED)
        return found

    def whole_formula(self, node: Formula) -> list[Formula]:
        """Conditions that all hold if, and only if, a hypothesis or the conclusion holds almost surely."""
        return list(self.surely(node, Frame())) if self.exact else [self._surely(node, Frame())]

    def _surely(self, node: Formula, frame: Frame) -> Formula:
        """Countably many events all hold almost surely if each does, which needs no joint outcomes."""
        if not is_random(node):
            return self.formula(node, frame)
        if isinstance(node, And):
            return both(self._surely(part, frame) for part in node.parts)
        if isinstance(node, Quantified) and node.every and node.limits:
            return self.for_all(node, frame, self._surely)
        return both(self.surely(node, frame))

    def formula(self, node: Formula, frame: Frame) -> Formula:
        match node:
            case Cmp(op, left, right):
                u, v = self.vector(left, frame), self.vector(right, frame)
                if len(u) == 1:
                    return relation(u[0], op, v[0])
                return equal(u, v) if op == "==" else negation(equal(u, v))
            case Not(part):
                return negation(self.formula(part, frame))
            case Quantified(every=True):
                return self.for_all(node, frame, self.formula)
            case Quantified():
                return negation(self.for_all(replace(node, body=Not(node.body)), frame, self.formula))
        return (both if isinstance(node, And) else either)(self.formula(part, frame) for part in node.parts)

    def vector(self, node: Term, frame: Frame) -> Vector:
        self.spend()
        match node:
            case Num():
                return (node,)
            case Var(name) | App("vector", (Var(name),)) if name in frame.bound:
                return frame.bound[name]
            case Var(name):
                chosen = name in self.claim.sorts and self.claim.sorts[name].sort != Sort.CONSTANT
                return self.entry(name, (), frame) if chosen else (node,)
            case Indicator():
                return (one_if(self.formula(node.condition, frame)),)
            case App("entry" | "vector" | "random" as op, (Var(name), *rest)):
                indices = tuple(i for index in rest if (i := self.whole(index, frame)) is not None)
                if len(indices) < len(rest):
                    return (NO_VALUE,) * self.width(name)
                return (
                    (self.random(name, indices, frame),)
                    if op == "random"
                    else self.entry(name, indices, frame)
                )
            case App("call" | "grad" as op, (Var(name), point)):
                found = self.sample(name, self.vector(point, frame), frame)
                return (found.value,) if op == "call" else found.gradient
            case App("^", (App("norm", (inner,)), Num(2))):
                return (dot(u := self.vector(inner, frame), u),)
            case App("origin"):
                return (ZERO,) * self.model.dimension
            case App(op) if op in MOMENTS:
                return (self._moment(node, frame),)
            case App(op) if op in BINDERS:
                return (self.integral(node, frame),) if op == "integral" else self.fold(node, frame)
        parts = [self.vector(arg, frame) for arg in node.args]
        if node.op in ("dot", "norm"):
            return (dot(*parts) if node.op == "dot" else norm(*parts),)
        width = max(map(len, parts), default=1)  # a number multiplies or divides each coordinate
        return tuple(applied(node.op, *(u[j % len(u)] for u in parts)) for j in range(width))

    def _moment(self, node: App, frame: Frame) -> Term:
        outer = tuple((name, frame.bound[name]) for name in sorted(node.free & frame.bound.keys()))
        if (node, outer) in self._moments:
            return self._moments[node, outer]
        found = self.expectation(node.args[0], frame, variance=node.op == "Var")
        if self._mixes_laws(node) and frame.varies(*partial_terms(found)):
            # It may be infinite at a value that a witness skips, which puts the model outside the claim.
            self.abstract.update(frame.symbols)
        if not any(frame.varies(*value) for _, value in outer):
            self._moments[node, outer] = found
        return found

    def _mixes_laws(self, moment: App) -> bool:
        """Whether the claim takes it as finite, although a fixed law on more than two points is in it."""
        own = [self.claim.sorts[name].law for name in moment.free & {*self.claim.named(Sort.RANDOM)}]
        return moment.op != "Pr" and None in own and any(law and not two_points(law) for law in own)
