"""The result of a claim as text and as JSON."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import cast

from symlearn.claims.results import (
    Comparison,
    Entry,
    IllDefined,
    Irrational,
    Number,
    Proved,
    Refuted,
    Result,
    Unsettled,
)
from symlearn.claims.values import Value, Values
from symlearn.kernel.checks.counterexample import coordinate_json
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.printer import text, trusted_text
from symlearn.kernel.language.terms import Cmp, Var, add, app, mul, term
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import counted, fraction_text, trimmed
from symlearn.reports.tables import clipped

_LONGEST_TERM = 200
_LONGEST_FRACTION = 16
_MOST_CELLS = 1000


def _clipped(shown: str) -> str:
    return clipped(shown, _LONGEST_TERM)


def _decimal_text(shown: str) -> str:
    return _clipped(trimmed(shown))


def value_text(x: Value) -> str:
    """A coordinate, as the claim language reads it back if it is rational.

    >>> [value_text(x) for x in (Fraction(1, 9), 1 - Fraction(3, 10**300), ("01", "10"))]
    ['1/9', '1 - 3/1e300', '{01, 10}']
    """
    if isinstance(x, tuple):
        if len(x) * len(x[0]) > _MOST_CELLS:
            return f"a class of {len(x):,} concepts on {len(x[0]):,} points (its rows are in the JSON)"
        return "{" + ", ".join(x) + "}"
    if not isinstance(x, Irrational):
        return fraction_text(x)
    if x.root is None:
        return f"{_clipped(x.equals or '')} ≈ {_decimal_text(x.decimal)}"
    parts = []
    for k, c in reversed(list(enumerate(x.root.coefficients))):
        power = app("^", Var("t"), k) if k > 1 else Var("t")
        part = term(abs(c)) if k == 0 else power if abs(c) == 1 else mul(abs(c), power)
        if c:
            parts.append(part if c > 0 else app("neg", part))
    return f"the root of {text(add(*parts))} near {_decimal_text(x.decimal)}"


def point_text(values: Values) -> str:
    """
    >>> point_text({"n": 1, "p": Fraction(1, 9)})
    'n = 1, p = 1/9'
    """
    return ", ".join(f"{name} = {value_text(x)}" for name, x in values.items())


def _number_text(x: Number) -> str:
    short = x.exact is not None and len(rational_text(x.exact)) <= _LONGEST_FRACTION
    if x.exact is not None and short and x.exact.denominator == 1:
        return f"= {x.exact}"
    if short:
        return f"= {x.exact} {'=' if Fraction(x.decimal) == x.exact else '≈'} {_decimal_text(x.decimal)}"
    return f"≈ {_decimal_text(x.decimal)}"


def _sides_text(failure: Comparison) -> str:
    return f"left side {_number_text(failure.left)}, right side {_number_text(failure.right)}"


def details(result: Result) -> list[str]:
    """What a reader needs besides the verdict, a line for each fact.

    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"real": ["x"], "show": "x < 2^x"})
    >>> details(Unsettled(claim=claim, reason="time ran out", instances=1200))
    ['time ran out', 'held on 1,200 exact instances']
    """
    lines = [f"at {point_text(result.counterexample)}"] if result.counterexample else []
    match result:
        case Proved():
            if result.constants:
                lines.append("with " + ", ".join(f"{name} = {x}" for name, x in result.constants.items()))
            if result.remark:
                lines.append(result.remark)
        case Refuted(failures=failures):
            alone = isinstance(result.claim.show, Cmp)
            lines += [_sides_text(f) if alone else f"{_clipped(f.text)}: {_sides_text(f)}" for f in failures]
        case IllDefined():
            lines.append(f"{_clipped(result.term)} has no value: {result.reason}")
        case Unsettled():
            lines.append(result.reason)
            if result.subgoal:
                lines.append(f"could not show: {_clipped(result.subgoal)}")
            lines.append(f"held on {counted(result.instances, 'exact instance')}")
    if result.relies_on:
        lines.append(f"relies on: {trusted_text(result.relies_on)}")
    return lines


def explanation(result: Result) -> list[str]:
    """The proof, if there is one, as lines of mathematics."""
    from symlearn.reports.explain import explain  # it loads the proof kernel, which `--help` does not need

    return explain(result.certificate) if isinstance(result, Proved) and result.certificate else []


def headline(entry: Entry, result: Result) -> str:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"show": "1 < 2"})
    >>> headline(Entry("order", claim, expect="refuted"), Proved(claim=claim))
    'order: proved, but was expected to be refuted'
    """
    remark = ""
    if entry.expect and not entry.as_expected(result):
        remark = f", but was expected to be {entry.expect}"
    elif entry.expect == "refuted":
        remark = ", as expected"
    return f"{entry.name}: {result.verdict}{remark}"


def tally(verdicts: Iterable[str]) -> str:
    """
    >>> tally(["refuted", "proved", "proved"])
    '2 proved, 1 refuted'
    """
    return ", ".join(f"{count} {verdict}" for verdict, count in sorted(Counter(verdicts).items()))


def _value_json(x: Value) -> object:
    if not isinstance(x, Irrational):
        return coordinate_json(x if isinstance(x, tuple) else Fraction(x))
    exactly = {"equals": x.equals} if x.root is None else cast(Json, coordinate_json(x.root))
    return {**exactly, "decimal": x.decimal}


def _number_json(x: Number) -> Json:
    return {"decimal": x.decimal, "exact": None if x.exact is None else rational_text(x.exact)}


def result_json(entry: Entry, result: Result, explain: bool = False) -> Json:
    """
    >>> from symlearn.kernel.language.claims import read_claim
    >>> claim = read_claim({"int": ["n"], "show": "n > 0"})
    >>> result_json(Entry("sign", claim), Refuted(claim=claim, counterexample={"n": 0}))["counterexample"]
    {'n': '0'}
    """
    values = result.counterexample
    reply: Json = {
        "name": entry.name,
        "verdict": result.verdict,
        "seconds": round(result.seconds, 3),
        "counterexample": None if values is None else {name: _value_json(x) for name, x in values.items()},
        "relies_on": list(result.relies_on),
        "claim": entry.claim.sentence(),
        "expect": entry.expect,
        "warnings": list(result.warnings),
    }
    match result:
        case Proved():
            reply |= {"vacuous": result.vacuous, "constants": result.constants}
            return {**reply, "explanation": explanation(result)} if explain else reply
        case Refuted():
            sides = [
                {"comparison": f.text, "left": _number_json(f.left), "right": _number_json(f.right)}
                for f in result.failures
            ]
            return {**reply, "failures": sides}
        case IllDefined():
            return {**reply, "term": result.term, "reason": result.reason}
    return {
        **reply,
        "reason": result.reason,
        "instances": result.instances,
        "subgoal": result.subgoal or None,
    }
