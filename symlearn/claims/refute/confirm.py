"""Have the kernel confirm a guess, and describe what goes wrong there."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx

from symlearn.claims.restrictions import Recorder
from symlearn.claims.results import Comparison, Irrational, Number, Values
from symlearn.kernel.checks.counterexample import Coordinate, Instance, coordinate_json
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Outcome, Rejected, Undecided, Undefined
from symlearn.kernel.evaluation.evaluate import Effort
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.evidence import Json, certificate
from symlearn.kernel.functions.registry import REGISTRY
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import FOLDS, App, Cmp, Formula, Not, Or, Term, Var, subterms
from symlearn.kernel.numbers.algebraic import Algebraic
from symlearn.kernel.numbers.rationals import to_fmpq

_DIGITS = (6, 9, 12, 16, 24, 48, 96, 400, 2000)


@dataclass(frozen=True)
class Counterexample(Outcome):
    certificate: Json
    point: Mapping[str, Coordinate]  # empty if the certificate has a model instead
    unchecked: tuple[str, ...]


def confirm(
    claim: Claim, point: Mapping[str, Coordinate], known: Recorder, verdict: str | None = None
) -> Counterexample | None:
    """The certificate for a point, if the kernel accepts it. A guess at the verdict saves an evaluation.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"real": ["x"], "show": "x^2 >= x"})
    >>> confirm(claim, {"x": Fraction(1, 2)}, Recorder(claim)).certificate["point"]
    {'x': '1/2'}
    """
    recorder = known.fresh()
    with suppress(Rejected, Undecided, Undefined, InputError):
        if verdict is None or recorder.needed:
            verdict = Instance(point, Effort((128, 512, 2048), restrictions=recorder)).verdict(claim)
        if verdict in ("refuted", "undefined"):
            written = {name: coordinate_json(point[name]) for name in claim.variables}
            found = certificate("counterexample", claim=claim.table, verdict=verdict, point=written)
            found |= {"restrictions": recorder.evidence} if recorder.needed else {}
            return Counterexample(found, point, verify(found).unchecked)
    return None


class Scene:
    """What a reader needs to see of a counterexample."""

    def __init__(self, claim: Claim, found: Counterexample, recorder: Recorder) -> None:
        self.claim, self.point = claim, found.point
        self.instance = Instance(found.point, Effort(restrictions=recorder))

    def values(self) -> Values:
        shown: Values = {}
        for name in self.claim.variables:
            x = self.point[name]
            if isinstance(x, Algebraic):
                shown[name] = Irrational(self._decimal_of(Var(name)), root=x)
            elif isinstance(x, App):
                shown[name] = Irrational(self._decimal_of(x), equals=text(x))
            else:
                shown[name] = int(x) if isinstance(x, Fraction) and name in self.claim.integers else x
        return shown

    def failures(self) -> tuple[Comparison, ...]:
        """The comparisons that make the claim false, with enough digits to tell their sides apart."""
        return tuple(map(self._compared, self._deciding(self.claim.show, False)))

    def undefined(self) -> tuple[str, str]:
        """The smallest term that has no value, and why."""
        formula, cause = next((f, c) for f in (*self.claim.given, self.claim.show) if (c := self._cause(f)))
        terms = dict.fromkeys(subterms(formula))
        numeric = (t for t in terms if isinstance(t, App) and t.op in (*REGISTRY, *FOLDS, *MEASURES))
        closed = sorted((t for t in numeric if t.free <= self.point.keys()), key=lambda t: t.size)
        return next((text(t) for t in closed if self._cause(t) == cause), "a term"), cause

    def _cause(self, node: Formula | App) -> str:
        try:
            self.instance.value(node, 0) if isinstance(node, App) else self.instance.holds(node)
        except (Undefined, Undecided) as problem:
            return str(problem) if isinstance(problem, Undefined) else ""
        return ""

    def _deciding(self, formula: Formula, truth: bool) -> Iterator[Cmp]:
        if isinstance(formula, Cmp):
            yield formula
        elif isinstance(formula, Not):
            yield from self._deciding(formula.part, not truth)
        elif isinstance(formula, Or) == truth:  # one part settles it
            earlier = (p for p in formula.parts[:-1] if self.instance.holds(p) == truth)
            yield from self._deciding(next(earlier, formula.parts[-1]), truth)
        else:
            for part in formula.parts:
                yield from self._deciding(part, truth)

    def _value(self, term: Term, digits: int) -> Fraction | arb:
        return self.instance.value(term, digits * 10 // 3 + 8)

    def _decimal_of(self, term: Term) -> str:
        return _decimal(self._value(term, 12), 12)

    def _compared(self, part: Cmp) -> Comparison:
        terms, tied = (part.left, part.right), False
        sides = [self._value(side, 12) for side in terms]
        for digits in _DIGITS:
            if digits > 12:
                if tied := self.instance.holds(Cmp("==", *terms)):
                    break
                sides = [self._value(side, digits) for side in terms]
            if _distinct(sides, digits):
                break
        left, right = (
            Number(_decimal(x, 6 if tied else digits), x if isinstance(x, Fraction) else None) for x in sides
        )
        return Comparison(text(part), part.op, left, right)


def _ball(x: Fraction | arb) -> arb:
    return arb(to_fmpq(x)) if isinstance(x, Fraction) else x


def _distinct(sides: list[Fraction | arb], digits: int) -> bool:
    with ctx.workprec(4 * digits + 64):
        apart = not _ball(sides[0]).overlaps(_ball(sides[1]))
    return apart and _decimal(sides[0], digits) != _decimal(sides[1], digits)


def _decimal(x: Fraction | arb, digits: int) -> str:
    with ctx.workprec(4 * digits + 64):
        ball = _ball(x)
        return "0" if ball.contains(0) else ball.mid().str(digits, radius=False, more=True)
