"""Both sides of a claim as one variable moves. The kernel evaluates every point."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from random import Random
from typing import TypeGuard, cast

from flint import arb

from symlearn.claims.model_instances import ModelInstance
from symlearn.claims.refute.refuter import Refuter
from symlearn.claims.results import Irrational, Proved, Refuted, Result, Unsettled, Values
from symlearn.claims.statements import with_constants
from symlearn.kernel.checks.counterexample import Coordinate, Instance
from symlearn.kernel.errors import InputError, Undecided, Undefined, excerpt, suggestion
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.parser import parse_term
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Sort, is_random, is_vector
from symlearn.kernel.language.terms import (
    And,
    App,
    Cmp,
    Formula,
    Term,
    comparisons,
    conjuncts,
    sub,
    variables,
)
from symlearn.kernel.numbers.rationals import to_fmpq
from symlearn.runtime.budget import SECOND

_EFFORT = Effort((128, 512, 4096), terms=200_000)
_STEPS = 128  # of the finest grid
_INTEGERS = (5, 10, 3, 2, 20, 100, 1, 1000, 0, -1)
_REALS = tuple(map(Fraction, ("1/4", "1/2", "1/10", "3/4", "1/100", "1", "2", "5", "100", "0", "-1/2", "-2")))


@dataclass(frozen=True)
class Reading:
    """`state` is "holds", "refuted", "undefined", "outside" or "unknown". Decimals outrange floats."""

    x: Fraction
    state: str
    left: Decimal | None = None
    right: Decimal | None = None
    gap: Decimal | None = None  # right minus left, with its own significant digits


@dataclass(frozen=True)
class Profile:
    comparison: Cmp
    variable: str
    fixed: Values
    anchor: Reading  # the counterexample, if there is one
    readings: tuple[Reading, ...]


def _numbers(claim: Claim) -> list[str]:
    return [name for name in (*claim.reals, *claim.integers) if not claim.sorts[name].indices]


def check_variable(claim: Claim, along: str | None) -> None:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> check_variable(read_claim({"real": ["eps"], "show": "eps > 0"}), "esp")
    Traceback (most recent call last):
    symlearn.kernel.errors.InputError: 'esp' is not a numeric variable of the claim; did you mean 'eps'?
    """
    if along is not None and along not in (names := _numbers(claim)):
        raise InputError(f"{excerpt(along)} is not a numeric variable of the claim{suggestion(along, names)}")


def profiles(result: Result, along: str | None = None) -> Iterator[Profile]:
    """Ever finer profiles, so that a worker that is killed leaves one. None if no variable can move.

    By default the variable is one along which the claim changes from false to true.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"int": ["n"], "given": ["n >= 1"], "show": "2^n >= n^2"})
    >>> *_, found = profiles(Refuted(claim=claim, counterexample={"n": 3}))
    >>> [reading.state for reading in found.readings[:4]]
    ['holds', 'holds', 'refuted', 'holds']
    """
    if result.claim.named(Sort.CONSTANT):
        yield from _at_constants(result, along)
        return
    claim, failed = result.claim, [f.text for f in result.failures] if isinstance(result, Refuted) else []
    parts = list(comparisons(claim.show) if claim.is_scalar else filter(_has_sides, conjuncts(claim.show)))
    if not parts:
        return
    part = next((p for p in parts if text(p) in failed), max(parts, key=lambda p: len(variables(p))))
    if (start := _point(result) if claim.is_scalar else _model(result, part)) is None:
        return
    values, model = start
    # In a model, a number may also act through a law.
    names = [along] if along else [x for x in _numbers(claim) if x in variables(part) or model]
    best = None
    for name in names:
        line = _Line(claim, part, values, name, model)
        low, high, changes = line.window()
        if low < high and (best is None or changes):
            best = line, low, high
            yield line.profile(low, high, 8)
            if changes or result.counterexample is None:
                break
    if best:
        line, low, high = best
        yield from (line.profile(low, high, steps) for steps in (_STEPS // 4, _STEPS))


def _has_sides(formula: Formula) -> TypeGuard[Cmp]:
    """Whether it compares two numbers."""
    return isinstance(formula, Cmp) and not (is_random(formula) or is_vector(formula.left))


def _at_constants(result: Result, along: str | None) -> Iterator[Profile]:
    """At the constants of the proof. Without a proof, each is 1."""
    names = result.claim.named(Sort.CONSTANT)
    chosen = result.constants if isinstance(result, Proved) else dict.fromkeys(names, "1")
    claim = with_constants(result.claim, chosen)
    own: Result = Unsettled(claim=claim, reason="")
    if result.counterexample is not None:
        if (found := (refuter := Refuter(claim)).run(SECOND)) is None:
            return
        values = refuter.scene(found).values()
        own = Refuted(claim=claim, certificate=found.certificate, counterexample=values)
    for profile in profiles(own, along):
        yield replace(profile, fixed={**{name: Fraction(x) for name, x in chosen.items()}, **profile.fixed})


def _point(result: Result) -> tuple[Values, None] | None:
    values = _inside(result.claim) if result.counterexample is None else result.counterexample
    return None if values is None else (values, None)


def _model(result: Result, part: Cmp) -> tuple[Values, ModelInstance] | None:
    """The counterexample, or else a model in which the sides differ."""
    claim = result.claim
    if result.counterexample is not None and result.certificate:
        return result.counterexample, ModelInstance(claim, result.certificate, _EFFORT)
    # With the conclusion kept, a counterexample is a model even if this part is only about numbers.
    false = And((Cmp("!=" if part.op == "==" else "==", part.left, part.right), claim.show))
    refuter = Refuter(read_claim({**claim.table, "show": text(false)}))
    if (found := refuter.run(SECOND)) is None:
        return None
    return refuter.scene(found).values(), ModelInstance(claim, found.certificate, _EFFORT)


def _inside(claim: Claim) -> Values | None:
    """A plain point at which the claim holds."""
    rng = Random(0)
    for attempt in range(0 if claim.classes else 600):
        width = 1 + attempt // 4
        point = {name: Fraction(rng.choice(_INTEGERS[:width])) for name in claim.integers}
        point |= {name: rng.choice(_REALS[:width]) for name in claim.reals}
        with suppress(Undecided):
            if Instance(point, _EFFORT).verdict(claim) == "holds":
                return dict(point)
    return None


def _coordinate(values: Values, name: str) -> Coordinate:
    x = values[name]
    if not isinstance(x, Irrational):
        return x if isinstance(x, tuple) else Fraction(cast(Fraction, x))
    return x.root or (t if isinstance(t := parse_term(x.equals or x.decimal), App) else Fraction(x.decimal))


class _Line:
    """The points that differ from a given one in a single variable."""

    def __init__(
        self, claim: Claim, part: Cmp, values: Values, name: str, model: ModelInstance | None
    ) -> None:
        self.model = model
        self.claim, self.part, self.name, self.whole = claim, part, name, name in claim.integers
        self.fixed = {other: x for other, x in values.items() if other != name}
        self.point = {other: _coordinate(values, other) for other in ([name] if model else values)}
        own = values[name]
        self.start = (
            Fraction(own.decimal) if isinstance(own, Irrational) else cast(Fraction, self.point[name])
        )
        self.least = Fraction(10 if self.whole else 0)  # the shortest reach of a window
        self.known: dict[Fraction, Reading] = {}

    def instance(self, x: Fraction) -> Instance | ModelInstance:
        if self.model:
            return self.model if x == self.start else self.model.moved(self.name, x)
        return Instance(self.point if x == self.start else {**self.point, self.name: x}, _EFFORT)

    def state(self, x: Fraction) -> str:
        try:
            return self.instance(x).verdict(self.claim)
        except Undecided:
            return "unknown"

    def read(self, x: Fraction) -> Reading:
        if x not in self.known:
            found, left, right = Reading(x, self.state(x)), self.part.left, self.part.right
            if found.state in ("holds", "refuted"):
                a, b, gap = (_decimal(self.instance(x), t) for t in (left, right, sub(right, left)))
                found = replace(found, left=a, right=b, gap=gap)
            self.known[x] = found
        return self.known[x]

    def window(self) -> tuple[Fraction, Fraction, bool]:
        """A range within the hypotheses, and whether the claim changes its truth there."""
        size, off = abs(self.start) or Fraction(1), abs(self.start - round(self.start))
        scale = off if 0 < off < Fraction(1, 1000) else size  # 1 - 1e-30 is seen on the scale of 1e-30
        ladder = sorted({self.rounded(scale * Fraction(2) ** k) for k in range(-8, 7)} - {Fraction(0)})
        (below, left), (above, right) = (self.walk(sign, ladder) for sign in (-1, 1))
        changes = [step for step in (left, right) if step]
        reach = max(3 * min(changes), scale / 4) if changes else 4 * scale
        reach = self.rounded(max(reach, self.least))
        return self.start - min(below, reach), self.start + min(above, reach), bool(changes)

    def rounded(self, x: Fraction) -> Fraction:
        return Fraction(round(x)) if self.whole else x

    def walk(self, sign: int, ladder: list[Fraction]) -> tuple[Fraction, Fraction | None]:
        """How far the hypotheses hold in one direction, and the first step at which the truth changes."""
        own, inside, change = self.state(self.start), Fraction(0), None
        pending, halvings = list(ladder), 0
        while pending and halvings < 8 and (change is None or inside < max(3 * change, self.least)):
            step = pending.pop(0)
            state = self.state(self.start + sign * step)
            if state in ("outside", "unknown"):  # close in on the boundary
                finer = {self.rounded(inside + (step - inside) * k / 4) for k in (1, 2, 3)}
                pending, halvings = [*sorted(finer - {inside, step}), step], halvings + 2
                continue
            inside, change = step, change or (step if state != own else None)
        return (inside if halvings else ladder[-1]), change

    def profile(self, low: Fraction, high: Fraction, steps: int) -> Profile:
        places = {self.start, *(self.rounded(low + (high - low) * k / steps) for k in range(steps + 1))}
        readings = tuple(map(self.read, sorted(places)))
        return Profile(self.part, self.name, self.fixed, self.read(self.start), readings)


def _decimal(instance: Instance | ModelInstance, term: Term) -> Decimal | None:
    with suppress(Undecided, Undefined, InvalidOperation):  # the last, for an exponent of 19 digits
        found = instance.value(term, 30)
        ball = arb(to_fmpq(found)) if isinstance(found, Fraction) else found
        return Decimal(0 if ball.contains(0) else ball.mid().str(15, radius=False, more=True))
    return None
