"""What each step of a proof of format 2 rests on, and which steps are only bookkeeping."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from symlearn.kernel.language.sorts import is_scalar
from symlearn.kernel.language.terms import (
    TRUE,
    ZERO,
    And,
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
    conjuncts,
)
from symlearn.kernel.logic.normal import normal, term_of
from symlearn.kernel.logic.replay import Derivation, Step
from symlearn.kernel.logic.theorems import assumptions, instantiated
from symlearn.kernel.scalar.algebra import lift
from symlearn.kernel.scalar.replay import Replay
from symlearn.notation.respelling import finite_quantity, margin_of
from symlearn.notation.tidy import tidy
from symlearn.reports.proofs.roles import is_routine

LINEARITY = "using the linearity of expectation"
# These only restate what they are given. Each has the words, if any, that say it was used.
RESTATING = {
    "logic": "",
    "equal": "",
    "rewrite": "",
    "indicator": "",
    "count": "",
    "empty": "",
    "peel": "taking off an end term",
    "split": "splitting the range",
    "reindex": "shifting the index",
    "swap": "exchanging the sums",
    "linear": LINEARITY,
    "mean-of-sum": LINEARITY,
    "cut": "splitting the range",
    "shift": "shifting the index",
    "reverse": "reversing the limits",
    "combination": "using linearity",
}


class Summand(NamedTuple):
    """A fact `margin op 0` that a combination multiplies by a weight."""

    weight: Term
    margin: Term
    premise: Formula


def _is_bare_sign(formula: Formula) -> bool:
    """Whether it says that a sum of terms of one sign has that sign, or that a probability is at most 1."""
    if not isinstance(formula, Cmp) or formula.op == "==" or (margin := margin_of(formula)) is None:
        return False
    match formula:
        case Cmp(">=", App("^", (base, Num(k))), zero) if zero == ZERO and k == 2:
            return not (isinstance(base, App) and base.op == "norm")  # which vector it is, is a proof's idea
    match term_of(event) if (event := (lift(1) - margin).lone) else None:
        case Indicator() | App("E", (Indicator(),)):
            return True
    if (cancelled := margin_of(tidy(formula))) is not None and not cancelled.terms:
        return True
    return len({c > 0 for c in margin.terms.values()}) <= 1


def _is_slight(formula: Formula, signs_matter: bool = False) -> bool:
    """Whether it only gives a sign, a range of plain numbers, or the finiteness of a quantity."""
    if _is_finiteness(formula):
        return True
    match formula:
        case And(parts) | Or(parts):
            return all(_is_slight(x, signs_matter) for x in parts)
        case Not(part) | Quantified(_, part):
            return _is_slight(part, signs_matter)
    return is_scalar(formula) or (not signs_matter and _is_bare_sign(formula))


def _is_finiteness(formula: Formula) -> bool:
    """Whether all that it says, perhaps under conditions, is that some quantities are finite."""
    match formula:
        case And(parts):
            return bool(parts) and all(map(_is_finiteness, parts))
        case Or(parts):
            return any(map(_is_finiteness, parts))
        case Quantified(_, part):
            return _is_finiteness(part)
    return finite_quantity(formula) is not None


@dataclass(eq=False)
class Known:
    """A formula that a step shows or, with no step, that is assumed."""

    formula: Formula
    step: Step | None = None
    origin: "Known | None" = None  # the step whose block assumes it; none for a hypothesis of the claim
    premises: dict[Formula, list["Known"]] = field(default_factory=dict)
    inner: list["Known"] = field(default_factory=list)  # what the goal of its block rests on
    lemma: Replay | Derivation | None = None
    depth: int = 0  # how many blocks are around it
    chosen: dict[str, "Known"] = field(default_factory=dict)  # the step that chose each witness in scope
    signs_matter: bool = False  # they do if the claim itself is about a sign

    @property
    def rule(self) -> str:
        return self.step.rule if self.step else ""

    @cached_property
    def direct(self) -> list["Known"]:
        return list(dict.fromkeys(x for own in self.premises.values() for x in own))

    @cached_property
    def summands(self) -> list[Summand]:
        """The parts of a sum of facts with weights, if the step is a lemma of the form w*h + ... >= 0."""
        if not (
            self.step and isinstance(self.lemma, Replay) and isinstance(show := self.lemma.claim.show, Cmp)
        ):
            return []
        values, found = self.step.choices["values"], []
        facts = {x.left: x for x in self.lemma.claim.given if isinstance(x, Cmp) and x.right == ZERO}
        for part in show.left.args if isinstance(show.left, App) and show.left.op == "+" else (show.left,):
            match part:
                case App("*", (Var() as w, Var() as h)) if h in facts:
                    weight, margin = instantiated(w, values), instantiated(h, values)
                    found.append(Summand(weight, margin, instantiated(facts[h], values)))
                case App():
                    return []
        return found if show.right == ZERO and "<" not in show.op else []

    @cached_property
    def is_cauchy_schwarz(self) -> bool:
        """Whether it is x^2 <= f*w from the signs of f - 2*m*x + m^2*w, which are those of squares."""
        if not isinstance(self.lemma, Replay) or self.lemma.unchecked:
            return False
        match self.lemma.claim.show:
            case Cmp("<=", App("^", (Var(), Num(k))), App("*", (Var(), Var()))) if k == 2:
                sources = worth_lines(self.direct)
                return bool(sources) and all(x.is_of_squares for x in sources)
        return False

    @cached_property
    def is_of_squares(self) -> bool:
        """Whether it says, with no help, that a norm, or a sum or a mean of terms, is not negative."""
        below = _closure(self.below, 0)
        is_unaided = not any(x.is_assumed and not x.is_slight for x in below)
        return self.rule == "length" or (self.rule in ("termwise", "expectation") and is_unaided)

    @cached_property
    def is_algebra(self) -> bool:
        """Whether it is a lemma about numbers that an author would leave to the reader."""
        if not isinstance(self.lemma, Replay) or self.lemma.unchecked or (self.lemma.instances or 0) > 1:
            return False
        return is_routine(self.lemma, self.lemma.roots)

    @cached_property
    def is_slight(self) -> bool:
        return _is_slight(self.formula, self.signs_matter)

    @cached_property
    def is_evident(self) -> bool:
        """Whether it is only a finiteness, or a sign that follows from assumptions and signs alone."""
        if not self.is_slight or self.step is None:
            return False
        if _is_finiteness(self.formula):
            return True
        is_deep = (self.lemma is not None and not self.is_algebra) or self.step.inference.cited
        return not is_deep and all(x.is_assumed for x in worth_lines((*self.direct, *self.inner)))

    @cached_property
    def is_assumed(self) -> bool:
        """Whether it is an assumption, or an instance of one."""
        return self.step is None or (self.rule == "instance" and all(x.is_assumed for x in self.weighty))

    @cached_property
    def restates(self) -> bool:
        return self.rule in RESTATING or (
            self.rule == "expectation" and self.is_equation and not self.weighty
        )

    @property
    def is_equation(self) -> bool:
        return isinstance(self.formula, Cmp) and self.formula.op == "=="

    @cached_property
    def weighty(self) -> list["Known"]:
        """The nearest facts below it that are worth a line."""
        return worth_lines(self.direct)

    @cached_property
    def is_argued(self) -> bool:
        """Whether something in its block does more than restate."""
        return any(x.has_argument for x in _closure(self.inner, self.depth + 1))

    @cached_property
    def has_argument(self) -> bool:
        if self.step is None or self.restates or self.rule in ("instance", "termwise", "obtain", "witness"):
            return False
        if self.is_evident:
            return False
        if self.step.inference.block:
            return self.is_argued or (self.rule == "induction" and not self.is_slight)
        if self.is_algebra:
            return len(self.weighty) > 1 or not (self.is_equation or self.summands or self.is_slight)
        return True

    @cached_property
    def has_line(self) -> bool:
        if self.has_argument:
            return True
        if self.rule in ("", "instance", "obtain"):
            is_argued = self.rule == "instance" and any(x.has_argument for x in self.weighty)
            return is_argued or not self.is_slight
        return (
            self.rule in ("termwise", "witness")
            and bool(self.weighty)
            and not (self.is_evident or self.is_equation)
        )

    @cached_property
    def below(self) -> list["Known"]:
        """What it rests on outside its own block."""
        outside = (
            y for x in _closure(self.inner, self.depth + 1) for y in (x, *x.below) if y.depth <= self.depth
        )
        return list(
            dict.fromkeys([*self.direct, *(x for x in self.inner if x.depth <= self.depth), *outside])
        )

    @cached_property
    def devices(self) -> list[str]:
        """The bookkeeping, between it and the facts with lines, that a reader should hear of."""
        hidden = (x for x in (*self.direct, *self.inner) if not x.has_line and not x.is_slight)
        found = [RESTATING.get(self.rule, ""), *(word for x in hidden for word in x.devices)]
        if self.rule == "termwise" and not self.has_line:
            found.append("comparing term by term")
        if self.rule == "expectation" and self.restates:
            found.append(LINEARITY)
        if isinstance(self.lemma, Replay) and self.is_algebra and self.has_line:
            found += _devices(self.lemma)
        return [word for word in dict.fromkeys(found) if word]


def _devices(lemma: Replay) -> Iterator[str]:
    for inference, _ in lemma.inferences.values():
        if inference.rule in ("cases", "either"):
            yield "splitting into cases"
        elif inference.rule == "both_sides":
            power = "squaring" if inference.choices["exponent"] == 2 else "taking a power"
            yield {"ln": "taking logarithms", "exp": "exponentiating"}.get(
                inference.choices["function"], power
            )


def _closure(roots: Iterable[Known], depth: int) -> list[Known]:
    """All that they rest on within one block."""
    found, pending = dict[Known, None](), list(roots)
    while pending:
        if (known := pending.pop()) not in found and known.depth >= depth:
            found[known] = None
            pending += known.below
    return list(found)


def worth_lines(facts: Iterable[Known]) -> list[Known]:
    """Each fact that is worth a line stands for itself, and any other for those that it rests on."""
    return list(dict.fromkeys(y for x in facts for y in ([x] if x.has_line else _through(x))))


def _through(known: Known) -> list[Known]:
    if known.is_evident or known.rule == "obtain":
        return []
    return worth_lines(known.below) if known.inner else known.weighty


_Scope = ChainMap[Formula, Known]


def _learn(scope: _Scope, known: Known) -> None:
    for part in conjuncts(normal(known.formula)):
        if part not in scope:
            scope[part] = known


def _providers(scope: _Scope, formula: Formula) -> Iterator[Known]:
    """The facts by which the kernel takes a formula in normal form as known."""
    if formula in scope:
        yield scope[formula]
    elif isinstance(formula, And):
        for part in formula.parts:
            yield from _providers(scope, part)
    elif isinstance(formula, Or):
        yield from next((_providers(scope, part) for part in formula.parts if _holds(scope, part)), ())


def _holds(scope: _Scope, formula: Formula) -> bool:
    if formula in scope or not isinstance(formula, And | Or):
        return formula in scope
    return (all if isinstance(formula, And) else any)(_holds(scope, part) for part in formula.parts)


def _is_about_signs(proof: Derivation) -> bool:
    return _is_slight(proof.statement.show) and not is_scalar(proof.statement.show)


def _trace(
    steps: Sequence[Step], scope: _Scope, proof: Derivation, depth: int, chosen: dict[str, Known]
) -> None:
    signs_matter = _is_about_signs(proof)
    for step in steps:
        fact = partial(Known, chosen=chosen, signs_matter=signs_matter)
        premises = {x: list(_providers(scope, normal(x))) for x in step.inference.premises}
        lemma = proof.used[step.choices["source"]] if step.rule == "lemma" else None
        same = normal(step.shows) == normal(step.inference.conclusion)
        parts = list(conjuncts(step.shows if same else step.inference.conclusion))
        facts = [fact(part, step, premises=premises, lemma=lemma, depth=depth) for part in parts]
        if (block := step.inference.block) and facts:
            facts, inside = (
                [fact(step.shows if same else step.inference.conclusion, step, depth=depth)],
                scope.new_child(),
            )
            facts[0].premises = premises
            for assumed in (part for formula in block.assumed for part in conjuncts(formula)):
                _learn(inside, fact(assumed, origin=facts[0], depth=depth + 1))
            _trace(step.inner, inside, proof, depth + 1, chosen)
            facts[0].inner = list(dict.fromkeys(_providers(inside, normal(block.goal))))
        for known in facts:
            _learn(scope, known)
        if step.rule == "obtain" and facts:
            whole = fact(step.inference.conclusion, step, premises=premises, depth=depth)
            chosen = {**chosen, step.choices["name"]: next((x for x in facts if x.has_line), whole)}


def conclusions(proof: Derivation) -> list[Known]:
    """The facts that give the conclusion. What only shows a term to have a value is not below them."""
    scope = _Scope()
    # A hypothesis is assumed where it has a value, and the proof shows that it has one.
    for formula in (*proof.statement.given, *assumptions(proof.statement)):
        for part in conjuncts(formula):
            if normal(part) != TRUE:
                _learn(scope, Known(part, signs_matter=_is_about_signs(proof)))
    _trace(proof.steps, scope, proof, 0, {})
    return list(dict.fromkeys(_providers(scope, normal(proof.statement.show))))
