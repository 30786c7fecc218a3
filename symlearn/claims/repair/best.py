"""Enclose the best constant in a claim, between a value that is proved and one that is refuted."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Literal

from symlearn.claims.cautions import claim_warnings
from symlearn.claims.refute.models.evidence import carried_over
from symlearn.claims.repair.beyond import constant_beyond, failure_beyond
from symlearn.claims.repair.dials import Dial
from symlearn.claims.repair.trials import THOROUGH, Guess, Trials, established
from symlearn.claims.results import IllDefined
from symlearn.claims.settle import settle
from symlearn.claims.values import Values
from symlearn.kernel.checks.verify import verify
from symlearn.kernel.errors import InputError, Outcome, Undecided, excerpt, suggestion
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.claims import Claim, read_claim
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import And, Num, subterms, variables
from symlearn.notation.numbers import decimal_text, rounded_text
from symlearn.notation.spelling import standard_name
from symlearn.runtime.workers import Worker

MAX_DIGITS = 12
_NEAR_EXPONENTS, _FAR_EXPONENTS = (0, 1, -1, 2, -2), (3, -3, 6, -6, 12, -12)
_MOST_LANDMARKS = 6
_NUDGES = (Fraction(101, 100), Fraction(99, 100))
_NUMBERS = (Declared(Sort.INT), Declared(Sort.REAL))
_GRACE = 0.5  # seconds


@dataclass(frozen=True, kw_only=True)
class Best(Outcome):
    """The claim is proved at `holds_at` and refuted at `fails_at`; either is None if none was found.

    It is an enclosure only if `beyond`: the claim also fails at every value further on than `fails_at`, or
    at every positive one when `fails_at` is positive and the smallest is sought.
    """

    direction: Literal["largest", "smallest"] | None = None
    holds_at: Fraction | None = None
    fails_at: Fraction | None = None
    counterexample: Values | None = None  # at `fails_at`
    beyond: bool = False
    partly_undefined: bool = False  # at some of the values further on it has no value, and is not false
    conjecture: Fraction | None = None  # nearer than `holds_at`, and neither proved nor refuted
    relies_on: tuple[str, ...] = ()
    reason: str = ""
    warnings: tuple[str, ...] = ()
    certificates: dict[str, Json] = field(default_factory=dict, repr=False)

    @property
    def verdict(self) -> Literal["enclosed", "unknown"]:
        return "enclosed" if self.beyond else "unknown"

    @property
    def lower(self) -> Fraction | None:
        """A certified lower bound on the best constant, if there is one."""
        return self.holds_at if self.direction == "largest" else self.fails_at if self.beyond else None

    @property
    def upper(self) -> Fraction | None:
        """A certified upper bound on the best constant, if there is one."""
        return self.holds_at if self.direction == "smallest" else self.fails_at if self.beyond else None


def best(claim: Claim, name: str, digits: int, seconds: float, strict: bool = False) -> Best:
    """The constant is one of the claim's variables. Decimals have at most so many significant digits.

    >>> found = best(read_claim({"real": ["c", "x"], "show": "x^2 + c >= x"}), "c", 3, 60)
    >>> found.direction, found.holds_at, found.fails_at, found.beyond
    ('smallest', Fraction(1, 4), Fraction(249, 1000), True)
    """
    name = standard_name(name)
    if name in claim.named(Sort.CONSTANT):  # its best value is wanted, and not just any
        claim = _declared_real(claim, name)
    parameters = (
        part for own in claim.sorts.values() for part in (own.law, *own.properties) if part is not None
    )
    mentioned = variables(And((*claim.given, claim.show))).union(*map(variables, parameters))
    used = {x for x in mentioned if claim.sorts.get(x) in _NUMBERS}
    if name not in used:
        raise InputError(f"the claim does not mention a number {excerpt(name)}{suggestion(name, used)}")
    if not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must be from 1 to {MAX_DIGITS}")
    with Worker(_enclosures, claim, name, digits, seconds, strict, seconds=seconds + _GRACE) as worker:
        worker.finish()
    found: Best = worker.values[-1] if worker.values else Best()
    reason = "" if found.beyond else found.reason or worker.interruption or "time ran out"
    return replace(found, reason=reason, warnings=(*claim_warnings(claim), *found.warnings))


def _declared_real(claim: Claim, name: str) -> Claim:
    table = claim.table
    moved = {"exists": [x for x in table["exists"] if x != name], "real": [*table.get("real", []), name]}
    return read_claim({**table, **moved, "given": [f"{name} > 0", *table.get("given", [])]})


def _fixed(claim: Claim, name: str, x: Fraction) -> Claim:
    sorts = {key: [other for other in claim.table.get(key, []) if other != name] for key in ("int", "real")}
    return read_claim({**claim.table, **sorts, "let": {**claim.table.get("let", {}), name: decimal_text(x)}})


def _enclosures(claim: Claim, name: str, digits: int, seconds: float, strict: bool) -> Iterator[Best]:
    """Each supersedes the one before."""
    trials, whole = Trials(claim, seconds, strict=strict), name in claim.integers
    dial = Dial(partial(_fixed, claim, name), Fraction(0), None if whole else digits)
    ladder = _ladder(claim, whole)
    with suppress(Undecided):
        if (start := _straddle(dial, trials, ladder) or _second_look(dial, trials, ladder)) is None:
            yield Best(reason=_why_no_edge(dial, trials, ladder))
            return
        dial.false, far = start
        found = Best(direction="largest" if far < dial.false else "smallest")
        if claim.is_scalar and len(claim.variables) == 1:  # each guess is then one evaluation
            found = replace(found, warnings=_other_end(name, dial, trials, ladder, far))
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
        elif trials.is_undefined(dial.claim(dial.false)):
            edge = f"{name} = {decimal_text(dial.false)}"
            yield replace(
                found, reason=f"it holds up to the edge of its domain: at {edge} a term has no value"
            )
        else:
            yield replace(found, reason="it is not shown to fail at every value further on")
            yield from _closed(found, claim, name, dial, trials)


def _closed(found: Best, claim: Claim, name: str, dial: Dial, trials: Trials) -> Iterator[Best]:
    """The enclosure, if the counterexample at `fails_at` is proved to serve for every value further on."""
    if (edge := found.fails_at) is None:
        return
    if (refuted := trials.models.get(dial.claim(edge))) is not None:
        further = constant_beyond(claim, name, edge, found.direction == "largest")
        carried = carried_over(refuted.certificate, further)
        if carried is not None:
            yield from _refuted_beyond(found, carried.certificate, trials.strict)
            return
        if not all(own in _NUMBERS for own in claim.sorts.values()):  # or else the model is only a point
            result = settle(further, max(1, trials.left), strict=trials.strict)
            yield from _refuted_beyond(found, result.certificate, trials.strict)
            return
    for gaps in (False, True):
        further = failure_beyond(
            claim, name, edge, found.direction == "largest", dial.claim(edge), trials, gaps
        )
        result = settle(further, max(1, trials.left / 2), strict=trials.strict)
        if established(result) and result.certificate:
            yield _enclosed(replace(found, partly_undefined=gaps), result.certificate, result.relies_on)
        if not isinstance(result, IllDefined):
            return


def _refuted_beyond(found: Best, certificate: Json | None, strict: bool) -> Iterator[Best]:
    if certificate and certificate.get("verdict") == "refuted":
        checked = verify(certificate)
        trusted = (*checked.lemmas, "z3") if checked.unchecked else checked.lemmas
        if not (strict and checked.unchecked):
            yield _enclosed(found, certificate, trusted)


def _enclosed(found: Best, certificate: Json, relies_on: tuple[str, ...]) -> Best:
    trusted = tuple(dict.fromkeys((*found.relies_on, *relies_on)))
    return replace(
        found, beyond=True, relies_on=trusted, certificates={**found.certificates, "beyond": certificate}
    )


def _ladder(claim: Claim, whole: bool) -> list[Fraction]:
    """The values to try: plain ones, those beside the claim's own numbers, far ones and negative ones."""
    near, far = ([Fraction(10) ** k for k in own] for own in (_NEAR_EXPONENTS, _FAR_EXPONENTS))
    numbers = dict.fromkeys(t.value for t in subterms(And((*claim.given, claim.show))) if isinstance(t, Num))
    landmarks = [x for x in numbers if min(far) < abs(x) < max(far)][:_MOST_LANDMARKS]
    if whole:
        beside = [Fraction(2), *(x + step for x in landmarks for step in (1, -1))]
    else:
        beside = [Fraction(1, 2), *(Fraction(rounded_text(x * k, 3)) for x in landmarks for k in _NUDGES)]
    every = (*near, beside[0], *far, *beside[1:], Fraction(0), *(-x for x in (*near, *far)))
    return [x for x in dict.fromkeys(every) if x.denominator == 1 or not whole]


def _straddle(dial: Dial, trials: Trials, ladder: list[Fraction]) -> tuple[Fraction, Fraction] | None:
    """A value that is refuted, and the nearest that is plausible.

    Only if there is no such pair does a value without meaning serve, since refuted ones may lie before it.
    """
    for tried, undefined in (*((ladder[:k], False) for k in range(2, len(ladder) + 1)), (ladder, True)):
        guesses = {x: trials.guess(dial.claim(x)) for x in tried}
        false = [
            x for x in tried if guesses[x] is Guess.FALSE and trials.is_undefined(dial.claim(x)) == undefined
        ]
        if pairs := [(a, b) for a in false for b in tried if guesses[b] is Guess.PLAUSIBLE]:
            pair = min(pairs, key=lambda ends: abs(ends[0] - ends[1]))
            if trials.guess(dial.claim(pair[1]), THOROUGH) is not Guess.FALSE:
                return pair
    return None


def _second_look(dial: Dial, trials: Trials, ladder: list[Fraction]) -> tuple[Fraction, Fraction] | None:
    """The same, if a longer search refutes one of the plainest values."""
    for x in ladder[: len(_NEAR_EXPONENTS)]:
        if dial.claim(x) not in trials.witnesses and trials.guess(dial.claim(x), THOROUGH) is Guess.FALSE:
            return _straddle(dial, trials, ladder)
    return None


def _refuted(dial: Dial, trials: Trials, x: Fraction) -> bool:
    return trials.guess(dial.claim(x)) is Guess.FALSE and not trials.is_undefined(dial.claim(x))


def _why_no_edge(dial: Dial, trials: Trials, ladder: list[Fraction]) -> str:
    if not any(_refuted(dial, trials, x) for x in ladder):
        return "no value that was tried is refuted"
    if all(_refuted(dial, trials, x) for x in ladder):
        return "every value that was tried is refuted, from -1e12 to 1e12"
    return "every value that was tried is refuted, or leaves the claim undefined or without instances"


def _other_end(
    name: str, dial: Dial, trials: Trials, ladder: list[Fraction], far: Fraction
) -> tuple[str, ...]:
    """A warning if the claim fails on both sides of a plausible value, as for a two-sided interval."""
    upwards = far > dial.false
    for x in ladder:
        if x > 0 and x != far and (x > far) == upwards and _refuted(dial, trials, x):
            side = f"{name} {'>=' if upwards else '<='} {decimal_text(far)}"
            return (f"the claim also fails at {name} = {decimal_text(x)}; for that end, assume {side}",)
    return ()


def _with_refutation(found: Best, dial: Dial, trials: Trials) -> Best:
    if found.conjecture is not None and dial.claim(found.conjecture) in trials.witnesses:
        found = replace(found, conjecture=None)
    if dial.false == found.fails_at or trials.is_undefined(claim := dial.claim(dial.false)):
        return found
    if (evidence := trials.refutation(claim)) is None:
        return found
    certificates = {**found.certificates, "fails": evidence.certificate}
    return replace(
        found, fails_at=dial.false, counterexample=trials.shown(claim, evidence), certificates=certificates
    )
