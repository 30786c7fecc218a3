"""Enclose the best constant in a claim, between a value that is proved and one that is refuted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Literal

from symlearn.claims.repair.dials import Dial, number_text
from symlearn.claims.repair.trials import THOROUGH, Guess, Trials, established
from symlearn.claims.settle import settle
from symlearn.kernel.checks.counterexample import Instance
from symlearn.kernel.errors import InputError, Outcome, Undecided, excerpt, suggestion
from symlearn.kernel.evaluation.matrices import MEASURES
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.terms import (
    FOLDS,
    And,
    App,
    Cmp,
    Formula,
    Not,
    Num,
    Term,
    map_comparisons,
    substitute,
    variables,
)
from symlearn.runtime.workers import Worker

MAX_DIGITS = 12
_EXPONENTS = (0, 1, -1, 2, -2, 3, -3, 6, -6, 12, -12)


@dataclass(frozen=True, kw_only=True)
class Best(Outcome):
    """The claim is proved at `holds_at` and refuted at `fails_at`; either is None if none was found.

    It is an enclosure only if `beyond`: the claim is also refuted at every value further on than
    `fails_at`, or at every positive one when `fails_at` is positive and the smallest is sought.
    """

    direction: Literal["largest", "smallest"] | None = None
    holds_at: Fraction | None = None
    fails_at: Fraction | None = None
    beyond: bool = False
    conjecture: Fraction | None = None  # nearer than `holds_at`, and neither proved nor refuted
    relies_on: tuple[str, ...] = ()
    reason: str = ""
    certificates: dict[str, Json] = field(default_factory=dict, repr=False)


def best(claim: Claim, name: str, digits: int, seconds: float, strict: bool = False) -> Best:
    """The constant is one of the claim's variables. Decimals have at most so many significant digits.

    >>> found = best(read_claim({"real": ["c", "x"], "show": "x^2 + c >= x"}), "c", 3, 60)
    >>> found.direction, found.holds_at, found.fails_at, found.beyond
    ('smallest', Fraction(1, 4), Fraction(249, 1000), True)
    """
    used = variables(And((*claim.given, claim.show))) - set(claim.classes)
    if name not in used:
        raise InputError(f"the claim does not mention a number {excerpt(name)}{suggestion(name, used)}")
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must be from 1 to {MAX_DIGITS}")
    with Worker(_enclosures, claim, name, digits, seconds, strict, seconds=seconds + 2) as worker:
        worker.finish()
    found: Best = worker.values[-1] if worker.values else Best()
    return (
        found
        if found.beyond and found.holds_at is not None
        else replace(found, reason=found.reason or worker.interruption or "time ran out")
    )


def _fixed(claim: Claim, name: str, x: Fraction) -> Claim:
    sorts = {key: [other for other in claim.table.get(key, []) if other != name] for key in ("int", "real")}
    return read_claim({**claim.table, **sorts, "let": {**claim.table.get("let", {}), name: number_text(x)}})


def _enclosures(claim: Claim, name: str, digits: int, seconds: float, strict: bool) -> Iterator[Best]:
    """Each supersedes the one before."""
    trials, whole = Trials(claim, seconds, strict=strict), name in claim.integers
    dial = Dial(partial(_fixed, claim, name), Fraction(0), None if whole else digits)
    with suppress(Undecided):
        if (start := _straddle(dial, trials, whole)) is None:
            yield Best(reason="no value that was tried is refuted" if not trials.witnesses else _NONE_HOLDS)
            return
        dial.false, far = start
        found = Best(direction="largest" if far < dial.false else "smallest")
        dial.seek(trials, [far])
        yield (found := _with_refutation(found, dial, trials))
        for x, result in dial.proofs(trials):
            if established(result) and result.certificate:
                evidence = {**found.certificates, "holds": result.certificate}
                found = replace(found, holds_at=x, relies_on=result.relies_on, certificates=evidence)
            elif found.conjecture is None or dial.claim(found.conjecture) in trials.witnesses:
                found = replace(found, conjecture=x)
            yield (found := _with_refutation(found, dial, trials))
        found = _with_refutation(found, dial, trials)
        if found.holds_at is None:
            yield replace(found, reason="the claim was not proved at any value")
            return
        yield replace(found, reason="it is not shown to fail at every value further on")
        further = _further(claim, name, found, dial, trials)
        if (
            established(result := settle(further, max(1, trials.left / 2), strict=strict))
            and result.certificate
        ):
            evidence = {**found.certificates, "beyond": result.certificate}
            relies_on = tuple(dict.fromkeys((*found.relies_on, *result.relies_on)))
            yield replace(found, beyond=True, relies_on=relies_on, certificates=evidence)


_NONE_HOLDS = "every value that was tried is refuted, from -1e12 to 1e12"


def _straddle(dial: Dial, trials: Trials, whole: bool) -> tuple[Fraction, Fraction] | None:
    """A value that is refuted, and the nearest that is not. Positive ones are tried first."""
    sizes = [Fraction(10) ** k for k in _EXPONENTS if k >= 0 or not whole]
    tried: list[Fraction] = []
    for x in (
        *sizes[:5],
        Fraction(1, 2) + Fraction(3, 2) * whole,
        *sizes[5:],
        Fraction(0),
        *(-x for x in sizes),
    ):
        tried.append(x)
        guesses = {y: trials.guess(dial.claim(y)) for y in tried}
        false, plausible = (
            [y for y in tried if guesses[y] is kind] for kind in (Guess.FALSE, Guess.PLAUSIBLE)
        )
        if false and plausible:
            pair = min(((a, b) for a in false for b in plausible), key=lambda ends: abs(ends[0] - ends[1]))
            if trials.guess(dial.claim(pair[1]), THOROUGH) is not Guess.FALSE:
                return pair
    return None


def _with_refutation(found: Best, dial: Dial, trials: Trials) -> Best:
    if found.conjecture is not None and dial.claim(found.conjecture) in trials.witnesses:
        found = replace(found, conjecture=None)
    if dial.false == found.fails_at or (evidence := trials.refutation(dial.claim(dial.false))) is None:
        return found
    return replace(found, fails_at=dial.false, certificates={**found.certificates, "fails": evidence})


def _further(claim: Claim, name: str, found: Best, dial: Dial, trials: Trials) -> Claim:
    """That the counterexample at `fails_at` serves for every value further on."""
    if (edge := found.fails_at) is None:
        raise Undecided("no value is refuted")
    point = trials.witnesses[dial.claim(edge)]
    values = {
        x: Num(y) if isinstance(y, Fraction) else y for x, y in point.items() if isinstance(y, Fraction | App)
    }

    def closed(term: Term) -> Term:
        if isinstance(term, App) and term.op in MEASURES and term.free <= point.keys():
            return Num(Fraction(str(Instance(point, trials.effort).value(term))))
        return (
            App(term.op, tuple(map(closed, term.args)))
            if isinstance(term, App) and term.op not in FOLDS
            else term
        )

    own = [part for part in claim.given if variables(part) == {name}]
    failure: Formula = And(
        (*(part for part in claim.given if name in variables(part) and part not in own), Not(claim.show))
    )
    failure = substitute(
        map_comparisons(failure, lambda c: Cmp(c.op, closed(c.left), closed(c.right))), values
    )
    if not variables(failure) <= {name}:
        raise Undecided("the counterexample cannot be written as a term")
    given = [f"{name} {'>=' if found.direction == 'largest' else '<='} {number_text(edge)}", *map(text, own)]
    given += [f"{name} > 0"] * (found.direction == "smallest" and edge > 0)
    return read_claim(
        {"int" if name in claim.integers else "real": [name], "given": given, "show": text(failure)}
    )
