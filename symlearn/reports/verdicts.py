"""The result of a claim as text and as JSON."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from symlearn.claims.results import (
    Comparison,
    Entry,
    IllDefined,
    Number,
    Proved,
    Refuted,
    Result,
    Unsettled,
)
from symlearn.kernel.evidence import Json
from symlearn.kernel.language.printer import trusted_text
from symlearn.kernel.language.terms import Cmp
from symlearn.kernel.numbers.rationals import rational_text
from symlearn.notation.numbers import counted, trimmed
from symlearn.reports.counterexamples import LONGEST_TERM, values_json
from symlearn.reports.counterexamples import point_text as point_text
from symlearn.reports.tables import clipped

_LONGEST_FRACTION = 16


def _clipped(shown: str) -> str:
    return clipped(shown, LONGEST_TERM)


def _decimal_text(shown: str) -> str:
    return _clipped(trimmed(shown))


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
            if result.remark:
                lines.append(result.remark)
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
        "counterexample": None if values is None else values_json(values),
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
