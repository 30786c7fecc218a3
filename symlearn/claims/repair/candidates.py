"""Variants of a false claim that a quick search does not refute, each with a guess at how near it is."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import permutations

from symlearn.claims.repair import edits
from symlearn.claims.repair.dials import Dial
from symlearn.claims.repair.omissions import omissions
from symlearn.claims.repair.trials import Guess, Point, Trials
from symlearn.kernel.checks.counterexample import Instance
from symlearn.kernel.errors import InputError, Undecided, Undefined
from symlearn.kernel.evaluation.measures import MEASURES
from symlearn.kernel.language.claims import Claim
from symlearn.kernel.language.printer import text
from symlearn.kernel.language.sorts import Declared, Sort
from symlearn.kernel.language.terms import And, App, Term, Var, subterms, variables
from symlearn.kernel.language.tokens import tokens
from symlearn.notation.numbers import decimal_text, rounded_text

_FACTORS = (2, 10, 1000)
_REACH = (1, 10, 1000, 10**6)  # how far a bound is moved, in units of the counterexample's value
_SHORT_REACH = (1, 10)  # for what may be the length of a sequence, since a long one is slow to search
_CORNER_NODES = 16
# How far each kind of change is from the claim. A constant's distance is the logarithm of its ratio.
_SWAP = 0.02  # one word
_EDGE = 0.05  # one real value is excluded
_RANGE = 0.1
_ORDER = 0.12  # between two integers
_PLUS_ONE = 0.15
_HOLE = 0.3  # one integer is excluded, or a new factor or a number in a hypothesis changes
_FEW_LEFT = 0.8  # most instances are excluded
_IN_THE_HYPOTHESES = "in the hypotheses"


@dataclass(frozen=True)
class Edit:
    distance: float
    change: str
    claim: Claim
    where: str


@dataclass(frozen=True)
class Turn:
    distance: float
    change: Callable[[Fraction], str]
    dial: Dial
    where: str

    @property
    def claim(self) -> Claim:
        return self.dial.claim(self.dial.plausible[-1])


Candidate = Edit | Turn


def candidates(claim: Claim, trials: Trials) -> Iterator[Candidate]:
    """The cheapest to find come first. `trials` must know a counterexample.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"real": ["x"], "show": "floor(x) >= x"})
    >>> trials = Trials(claim, 60)
    >>> trials.guess(claim), next(candidates(claim, trials)).change
    (<Guess.FALSE: 1>, 'write ceil for floor')
    """
    trials.surround(claim)
    trials.shrinking, subjects = False, _subjects(claim)
    values = _values(subjects, trials.witnesses[claim], trials)
    yield from _rewordings(claim, trials)
    yield from _omitted(claim, trials)
    yield from _constants(claim, trials)
    yield from _ranges(claim, trials, subjects, values)
    trials.shrinking = True
    yield from _corners(claim, trials, subjects) if len(subjects) > 1 else ()


def _plausible(trials: Trials, distance: float, change: str, claim: Claim, where: str) -> list[Edit]:
    return [Edit(distance, change, claim, where)] if trials.guess(claim) is Guess.PLAUSIBLE else []


def _rewordings(claim: Claim, trials: Trials) -> Iterator[Edit]:
    for place, new in edits.swaps(claim):
        yield from _plausible(
            trials, _SWAP, f"write {new} for {place.text}", place.replaced(new), place.where
        )
    for larger in edits.larger_sides(claim):
        if _is_number(larger.text):  # it is turned like any other number
            continue
        # A probability is at most anything plus 1, which repairs nothing.
        idle = larger.replaced("1")
        for distance, change, new in (
            (_PLUS_ONE, "add 1 to the larger side", f"{larger.text} + 1"),
            (_PLUS_ONE - _SWAP, "round the larger side up", f"ceil({larger.text})"),
        ):
            found = _plausible(trials, distance, change, larger.replaced(new), larger.where)
            if found and trials.guess(idle) is Guess.FALSE:
                yield from found


def _is_number(source: str) -> bool:
    return [token.kind for token in tokens(source)] == ["number", "end"]


def _omitted(claim: Claim, trials: Trials) -> Iterator[Edit]:
    for change, variant in omissions(claim):
        yield from _plausible(trials, _RANGE, change, variant, _IN_THE_HYPOTHESES)


def _constants(claim: Claim, trials: Trials) -> Iterator[Turn]:
    # Near the best constant for a sequence, counterexamples are too long to find.
    digits = 2 if _has_sequences(claim) else 3

    def turns(old: Fraction, place: edits.Place, form: str, wording: str, extra: float) -> Iterator[Turn]:
        def written(x: Fraction) -> str:
            return form.replace("#", f"({decimal_text(x)})" if "/" in decimal_text(x) else decimal_text(x), 1)

        # The 1 of 1 + x and the 2 of x^2 are part of a formula's shape, so they stay integers.
        whole = form == "#" and old.denominator == 1 and (old == 1 or place.is_exponent)
        rising, falling = ([_round(old * Fraction(k) ** sign) for k in _FACTORS] for sign in (1, -1))
        for ladder in ([old + 1, old + 10], [old - 1] if old > 1 else []) if whole else (rising, falling):
            dial = Dial(lambda x: place.replaced(written(x)), old, None if whole else digits)
            with suppress(InputError):  # a grid's dimension, for one, cannot be just any number
                if x := dial.seek(trials, ladder):
                    distance = abs(math.log(x / old)) + extra
                    yield Turn(
                        distance, lambda x: wording.replace("#", decimal_text(x), 1), dial, place.where
                    )

    for old, place in edits.numbers(claim):
        if Fraction(1, 10**12) < old < 10**100:
            yield from turns(
                old, place, "#", f"write # for {place.text}", _HOLE if place.key == "given" else 0
            )
    for larger in edits.larger_sides(claim):
        if not larger.text[0].isdigit():
            form = f"#*{edits.as_factor(larger.text)}"
            yield from turns(Fraction(1), larger, form, "multiply the larger side by #", _HOLE)
    for exponent in edits.bare_exponents(claim):
        yield from turns(Fraction(1), exponent, f"#*{exponent.text}", "multiply the exponent by #", 0)


def _has_sequences(claim: Claim) -> bool:
    return any(own.indices for own in claim.sorts.values())


def _round(x: Fraction) -> Fraction:
    return Fraction(rounded_text(x, 2))


def _subjects(claim: Claim) -> dict[Term, bool]:
    """What a new hypothesis may bound, and whether each is an integer."""
    numbers = (Declared(Sort.INT), Declared(Sort.REAL))
    found: dict[Term, bool] = {
        Var(x): own.sort == Sort.INT for x, own in claim.sorts.items() if own in numbers
    }
    for term in subterms(And((*claim.given, claim.show))):
        if isinstance(term, App) and term.op in MEASURES and term.free and term.free <= set(claim.classes):
            found[term] = MEASURES[term.op].integer
    return found


def _values(subjects: dict[Term, bool], point: Point, trials: Trials) -> dict[Term, Fraction]:
    """Rounded, if they are irrational."""
    found: dict[Term, Fraction] = {}
    for term in (term for term in subjects if variables(term) <= point.keys()):
        with suppress(Undecided, Undefined, OverflowError):
            x = Instance(point, trials.effort).value(term)
            x = x if isinstance(x, Fraction) else Fraction(f"{float(x):.12e}")
            found |= {term: x} if abs(x) < 10**100 else {}
    return found


def _assumed(trials: Trials, distance: float, claim: Claim, *hypotheses: str) -> list[Edit]:
    return _plausible(
        trials,
        distance,
        f"assume {' and '.join(hypotheses)}",
        edits.assuming(claim, *hypotheses),
        _IN_THE_HYPOTHESES,
    )


def _ranges(
    claim: Claim, trials: Trials, subjects: dict[Term, bool], values: dict[Term, Fraction]
) -> Iterator[Candidate]:
    def bounded(name: str, op: str, x: Fraction) -> Claim:
        return edits.assuming(claim, f"{name} {op} {decimal_text(x)}")

    def wording(name: str, op: str, x: Fraction) -> str:
        return f"assume {name} {op} {decimal_text(x)}"

    for term, x in values.items():
        name, whole, short = text(term), subjects[term], len(str(x)) < 12
        hole = (
            _assumed(trials, _HOLE if whole else _EDGE, claim, f"{name} != {decimal_text(x)}")
            if short
            else []
        )
        edges = list[Edit]()
        for op, sign in ((">", 1), ("<", -1)):
            if (
                short
                and not whole
                and (edge := _assumed(trials, _RANGE, claim, f"{name} {op} {decimal_text(x)}"))
            ):
                edges += edge
                continue
            dial = Dial(partial(bounded, name, f"{op}="), x, None if whole else 2, partial(bounded, name, op))
            reach = _SHORT_REACH if whole and _has_sequences(claim) else _REACH
            steps = (sign * k * max(Fraction(1), abs(x)) for k in reach)
            if dial.seek(trials, (x + step if whole else _round(x + step) for step in steps)) is not None:
                distance = _FEW_LEFT if whole and sign < 0 else _RANGE
                yield Turn(distance, partial(wording, name, f"{op}="), dial, _IN_THE_HYPOTHESES)
        # At the end of a range, x > 0 says what x != 0 does.
        yield from edges if len(edges) == 1 else hole
    for term in subjects if claim.named(Sort.CONSTANT) else ():
        # It fails at values that depend on the constants, so they are very large or very small.
        for bound in (">= 1", "<= 1") if term not in values and not subjects[term] else ():
            yield from _assumed(trials, _RANGE, claim, f"{text(term)} {bound}")
    for (a, x), (b, y) in permutations(values.items(), 2):
        if x <= y and subjects[a] == subjects[b]:
            yield from _assumed(
                trials,
                _ORDER if subjects[a] else _FEW_LEFT,
                claim,
                f"{text(a)} {'>=' if x < y else '>'} {text(b)}",
            )


def _corners(claim: Claim, trials: Trials, subjects: dict[Term, bool]) -> Iterator[Edit]:
    """Raise several lower bounds at once, each just past a counterexample, breadth first."""
    waiting, seen = deque([(claim, dict[Term, str]())]), set[Claim]()
    for _ in range(_CORNER_NODES):
        if not waiting:
            return
        false, bounds = waiting.popleft()
        for term, x in _values(subjects, trials.witnesses[false], trials).items():
            if len(str(x)) < 8:
                bound = f">= {x + 1}" if subjects[term] else f"> {decimal_text(x)}"
                more = {**bounds, term: f"{text(term)} {bound}"}
                hypotheses = [more[subject] for subject in subjects if subject in more]
                variant = edits.assuming(claim, *hypotheses)
                if variant not in seen and trials.guess(variant) is Guess.FALSE:
                    waiting.append((variant, more))
                elif variant not in seen and trials.guess(variant) is Guess.PLAUSIBLE:
                    yield from _assumed(trials, _RANGE, claim, *hypotheses) if len(more) > 1 else ()
                    return
                seen.add(variant)
